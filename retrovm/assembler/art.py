"""The directives that bring in PNG files and Tiled maps. library/art.asm reads what they store."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm.assembler.art_data import KINDS, ArtData, settle
from retrovm.assembler.expressions import (
    Broken,
    Definition,
    Expression,
    ExpressionParser,
    Reference,
)
from retrovm.assembler.lexer import Cursor, Mistake, Report, Token, host_text
from retrovm.assembler.program import ParsedProgram
from retrovm.assembler.source_files import SourceFiles
from retrovm.devices import screens, sprites
from retrovm.devices.screens import CHARACTER_BYTES
from retrovm.errors import RetroError, suggestion
from retrovm.formats import png
from retrovm.memory import CELL

if TYPE_CHECKING:
    from retrovm.assembler.map_directives import MapDirectives
    from retrovm.assembler.object_tables import ObjectTables

SUB_PALETTE, WHOLE_PALETTE = 16, 256  # entries
MAX_CHARACTERS = sprites.LAST_CHARACTER[screens.TOP] + 1
MAX_SPRITE_SIDE = max(sprites.SIDES)
NOT_LOADED = -1

# Each directive, and the constants that it defines after its name and a dot.
CONSTANTS = {
    ".sprites": ("width", "height", "frames"),
    ".tiles": ("width", "height", "count"),
    ".picture": (),
    ".map": ("columns", "rows"),
    ".objects": ("count",),
}


def is_directive(cursor: Cursor) -> bool:
    """A program may use these words as local names. No such use is followed by a comma."""
    words = [token.word for token in cursor.tokens[cursor.position : cursor.position + 3]]
    return len(words) == 3 and words[0] in CONSTANTS and words[2] == ","


class ArtDirectives:
    def __init__(
        self,
        program: ParsedProgram,
        refer: Callable[[Token], Reference],
        define: Callable[[Token, str], Definition],
        string: Callable[[bytes, Token], list[Expression]],
        files: SourceFiles,
    ) -> None:
        self._program = program
        self._refer = refer
        self._define = define
        self._data = ArtData(program, string)
        self._files = files
        self._cursor = Cursor([])
        self._sheet_keys: set[str] = set()  # of each .tiles, even one that has a mistake
        self._has_maps = False

    # Most programs have no map, and so need not import all that reads one.
    @cached_property
    def _maps(self) -> "MapDirectives":
        from retrovm.assembler.map_directives import MapDirectives

        self._has_maps = True
        return MapDirectives(self._data, self._files.read_bytes)

    @cached_property
    def _object_tables(self) -> "ObjectTables":
        from retrovm.assembler.object_tables import ObjectTables

        return ObjectTables(self._data, self._files.read_bytes)

    def parse(self, cursor: Cursor) -> None:
        self._cursor = cursor
        directive, name = cursor.take("a directive"), cursor.take("a name", "name")
        definition = self._define(name, "data")
        constants = [self._constant(name, field) for field in CONSTANTS[directive.word]]
        definition.broken = True  # It stays so if the rest has a mistake.
        cursor.expect(",")
        file = cursor.take("a file name in quotes", "string")
        try:
            path = self._files.find(file.line.file.folder / host_text(file))
        except RetroError as error:
            raise Mistake(file, str(error)) from None
        readers = {
            ".sprites": self._sprites,
            ".tiles": self._tiles,
            ".picture": self._picture,
            ".map": self._map,
            ".objects": self._objects,
        }
        try:
            values = readers[directive.word](name, definition, path)
        except RetroError as error:
            raise Mistake(file, f"{error}{_similar_file(path, self._files)}") from None
        except Broken:
            return
        cursor.finish()
        definition.broken = False
        for constant, value in zip(constants, values, strict=True):
            constant.value, constant.broken = value, False

    def finish(self, report: Report) -> None:
        if self._has_maps:
            self._maps.finish(report)

    def _constant(self, name: Token, field: str) -> Definition:
        token = name._replace(text=f"{name.text}.{field}", word=f"{name.word}.{field}")
        definition = self._define(token, "constant")
        definition.broken = True
        return definition

    def _size(self) -> tuple[int, int] | None:
        """A width and a height, if the line goes on with anything but a colour."""
        following = self._cursor.tokens[self._cursor.position + 1 :][:1]
        if any(token.kind == "string" for token in following) or not self._cursor.accept(","):
            return None
        values = ExpressionParser(self._cursor, self._refer)
        width = self._program.names.evaluate(values.expression())
        self._cursor.expect(",")
        return width, self._program.names.evaluate(values.expression())

    def _see_through(self) -> png.Colour | None:
        """The colour that the line ends with, if it goes on."""
        if not self._cursor.accept(","):
            return None
        token = self._cursor.take('a colour to see through, such as "#FF00FF"', "string")
        try:
            return png.parse_colour(host_text(token))
        except RetroError as error:
            raise Mistake(token, str(error)) from None

    def _png(self, path: Path, entries: int) -> png.Picture:
        see_through = self._see_through()
        return png.decode(self._files.read_bytes(path), str(path), entries, see_through)

    def _colours(self, picture: png.Picture, entries: int, name: Token) -> list[int | Expression]:
        """Where the palette is, and the last entry in use. Equal palettes get one address."""
        return [self._data.shared(name, picture.palette(entries)), max(picture.pixels)]

    def _sprites(self, name: Token, definition: Definition, path: Path) -> tuple[int, ...]:
        size = self._size()
        picture = self._png(path, SUB_PALETTE)
        width, height = size or (picture.width, picture.height)
        if min(width, height) < 1 or max(width, height) > MAX_SPRITE_SIDE:
            hint = "" if size else "; for a sheet, add the width and the height of one frame"
            raise RetroError(
                f"{path}: a sprite cannot be {width}x{height}; "
                f"each side is from 1 to {MAX_SPRITE_SIDE}{hint}"
            )
        across, down = _padded_size(width, height)
        count = (picture.width // width) * (picture.height // height)
        frame_bytes = across * down // 2
        room = MAX_CHARACTERS * CHARACTER_BYTES // max(frame_bytes, CHARACTER_BYTES)
        if count > room:
            raise RetroError(
                f"{path}: it has {count} frames of {width}x{height}, "
                f"and a screen has room for {room}"
            )
        tiles = picture.padded(width, height, across, down).tiles(across, down)
        frames = [
            frame.ljust(CHARACTER_BYTES, b"\0")  # Even the smallest takes a whole character.
            for frame in _split(tiles, frame_bytes)
        ]
        body = b"".join(frames)
        colours = self._colours(picture, SUB_PALETTE, name)
        # The last two cells of the header are the library's, one for each screen.
        shape = len(body), width, height, count, NOT_LOADED, NOT_LOADED
        body += CELL.pack(across) + CELL.pack(down)
        settle(definition, self._data.append(name, [KINDS[".sprites"], *colours, *shape], body))
        return width, height, count

    def _picture(self, name: Token, definition: Definition, path: Path) -> tuple[int, ...]:
        picture = self._png(path, WHOLE_PALETTE)
        picture.check_size(screens.WIDTH, screens.HEIGHT, "a full picture")
        colours = self._colours(picture, WHOLE_PALETTE, name)
        settle(definition, self._data.append(name, [KINDS[".picture"], *colours], picture.pixels))
        return ()

    def _tiles(self, name: Token, definition: Definition, path: Path) -> tuple[int, ...]:
        reference = self._refer(name)
        self._sheet_keys.add(reference.key)
        return self._maps.add_sheet(reference, definition, path, self._size(), self._see_through())

    def _map(self, name: Token, definition: Definition, path: Path) -> tuple[int, ...]:
        sheet_key = None
        following = self._cursor.tokens[self._cursor.position + 1 :][:1]
        if any(token.kind == "name" for token in following) and self._cursor.accept(","):
            tiles = self._refer(self._cursor.take("the name of its tiles", "name"))
            if tiles.key not in self._sheet_keys:
                raise Mistake(
                    tiles.token,
                    f"'{tiles.token.text}' must be named by a .tiles above; "
                    "a layer's name goes in quotes",
                )
            sheet_key = tiles.key
        return self._maps.add_map(name, definition, path, sheet_key, self._layer_names())

    def _objects(self, name: Token, definition: Definition, path: Path) -> tuple[int, ...]:
        return self._object_tables.add(name, definition, path, self._layer_names())

    def _layer_names(self) -> list[str]:
        names = []
        while self._cursor.accept(","):
            names.append(host_text(self._cursor.take("a layer's name in quotes", "string")))
        return names


def _similar_file(path: Path, files: SourceFiles) -> str:
    """For a file that is missing, the end of a message that offers one with nearly its name."""
    if files.exists(path):
        return ""
    names = files.names_beside(path)
    for name in names:
        if name.lower() == path.name.lower():
            return f"; did you mean '{name}'?"
    return suggestion(path.name, (name for name in names if name.isprintable()))


def _padded_size(width: int, height: int) -> tuple[int, int]:
    """The smallest of the hardware's sizes that holds a frame. 64 goes only with 32 or 64."""
    least = 32 if max(width, height) > 32 else 0
    across, down = (
        min(side for side in sprites.SIDES if side >= max(length, least))
        for length in (width, height)
    )
    return across, down


def _split(data: bytes, length: int) -> list[bytes]:
    return [data[start : start + length] for start in range(0, len(data), length)]
