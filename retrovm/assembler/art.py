"""The directives that bring in PNG files and Tiled maps. library/art.asm reads what they store."""

import struct
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.directives import MAX_DATA
from retrovm.assembler.expressions import (
    Broken,
    Definition,
    Expression,
    ExpressionParser,
    Reference,
)
from retrovm.assembler.lexer import Cursor, Mistake, Token, host_text
from retrovm.assembler.program import ParsedProgram, Patch, Value
from retrovm.assembler.source_files import SourceFiles
from retrovm.devices import screens, sprites
from retrovm.devices.backgrounds import FLIP_ACROSS, FLIP_DOWN
from retrovm.devices.screens import CHARACTER_BYTES, TILE_BYTES
from retrovm.errors import RetroError, suggestion
from retrovm.formats import png, tiled
from retrovm.formats.png import TILE_SIDE
from retrovm.memory import CELL, RAM_START

SUB_PALETTE, WHOLE_PALETTE = 16, 256  # entries
MAX_CHARACTERS = sprites.LAST_CHARACTER[screens.TOP] + 1
MAX_TILES = 1023  # Tile 0 stays blank, for a map's empty cells.
MAX_CELLS = 1024 * 1024
NOT_LOADED = -1

# Each directive, and the constants that it defines after its name and a dot.
CONSTANTS = {
    ".sprites": ("width", "height", "frames"),
    ".tiles": ("width", "height", "count"),
    ".picture": (),
    ".map": ("columns", "rows"),
}

# The first cell of what each stores, by which the library tells that it was given the right kind.
KINDS = {".sprites": 0x41525400, ".tiles": 0x41525401, ".picture": 0x41525402, ".map": 0x41525403}


class Art(NamedTuple):
    """What one directive stores: a header of cells, and then a body."""

    header: list[int | Expression]
    body: bytes
    constants: tuple[int, ...] = ()


class Tileset(NamedTuple):
    width: int  # of one of Tiled's tiles, in pixels
    height: int
    length: int  # in those tiles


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
        self._string = string
        self._files = files
        self._cursor = Cursor([])
        self._tilesets: dict[str, Tileset | None] = {}  # None for one that has a mistake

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
        }
        try:
            art = readers[directive.word](name, path)
        except RetroError as error:
            raise Mistake(file, f"{error}{_similar_file(path, self._files)}") from None
        except Broken:
            return
        cursor.finish()
        art.header.insert(0, KINDS[directive.word])
        self._store(definition, art, name)
        for constant, value in zip(constants, art.constants, strict=True):
            constant.value, constant.broken = value, False

    def _constant(self, name: Token, field: str) -> Definition:
        token = name._replace(text=f"{name.text}.{field}", word=f"{name.word}.{field}")
        definition = self._define(token, "constant")
        definition.broken = True
        return definition

    def _store(self, definition: Definition, art: Art, name: Token) -> None:
        data = self._program.data
        size = CELL.size * len(art.header) + len(art.body)
        data += bytes(-len(data) % CELL.size)
        if len(data) + size > MAX_DATA:
            raise Mistake(name, f"a ROM holds at most {MAX_DATA >> 20} MiB of data")
        definition.value, definition.size, definition.broken = RAM_START + len(data), size, False
        for cell in art.header:
            expression: Expression = [cell] if isinstance(cell, int) else cell
            self._program.patches.append(Patch(len(data), CELL.size, Value(expression, name)))
            data += bytes(CELL.size)
        data += art.body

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
        address, _ = self._string(picture.palette(entries), name)
        return [address, max(picture.pixels)]

    def _sheet(self, picture: png.Picture, name: Token, tiles: bytes, *shape: int) -> Art:
        """The last two cells of the header are the library's, one for each screen."""
        colours = self._colours(picture, SUB_PALETTE, name)
        return Art([*colours, len(tiles), *shape, NOT_LOADED, NOT_LOADED], tiles, shape)

    def _sprites(self, name: Token, path: Path) -> Art:
        size = self._size()
        picture = self._png(path, SUB_PALETTE)
        width, height = size or (picture.width, picture.height)
        is_too_thin = max(width, height) == 64 and min(width, height) < 32
        if width not in sprites.SIDES or height not in sprites.SIDES or is_too_thin:
            hint = "" if size else "; for a sheet, add the width and the height of one frame"
            raise RetroError(
                f"{path}: a sprite cannot be {width}x{height}; each side is 8, 16, 32 or 64, "
                f"and 64 goes only with 32 or 64{hint}"
            )
        frames = [
            frame.ljust(CHARACTER_BYTES, b"\0")  # Even the smallest takes a whole character.
            for frame in _split(picture.tiles(width, height), width * height // 2)
        ]
        room = MAX_CHARACTERS * CHARACTER_BYTES // len(frames[0])
        if len(frames) > room:
            raise RetroError(
                f"{path}: it has {len(frames)} frames of {width}x{height}, "
                f"and a screen has room for {room}"
            )
        return self._sheet(picture, name, b"".join(frames), width, height, len(frames))

    def _tiles(self, name: Token, path: Path) -> Art:
        key = self._refer(name).key
        self._tilesets[key] = None
        width, height = self._size() or (TILE_SIDE, TILE_SIDE)
        if min(width, height) < TILE_SIDE or width % TILE_SIDE or height % TILE_SIDE:
            raise RetroError(f"a tile cannot be {width}x{height}; each side is a multiple of 8")
        picture = self._png(path, SUB_PALETTE)
        tiles = picture.tiles(width, height)
        if len(tiles) > MAX_TILES * TILE_BYTES:
            raise RetroError(
                f"{path}: it makes {len(tiles) // TILE_BYTES} tiles of 8x8, "
                f"and a screen has room for {MAX_TILES}"
            )
        tileset = Tileset(width, height, len(picture.pixels) // (width * height))
        self._tilesets[key] = tileset
        return self._sheet(picture, name, tiles, *tileset)

    def _picture(self, name: Token, path: Path) -> Art:
        picture = self._png(path, WHOLE_PALETTE)
        picture.check_size(screens.WIDTH, screens.HEIGHT, "a full picture")
        return Art(self._colours(picture, WHOLE_PALETTE, name), picture.pixels)

    def _map(self, name: Token, path: Path) -> Art:
        if not self._cursor.accept(","):
            raise Mistake(name, "after the file's name, add the name that .tiles gave its tiles")
        tiles = self._refer(self._cursor.take("the name of its tiles", "name"))
        if tiles.key not in self._tilesets:
            raise Mistake(tiles.token, f"'{tiles.token.text}' must be named by a .tiles above")
        layer_name = None
        if self._cursor.accept(","):
            layer_name = host_text(self._cursor.take("a layer's name in quotes", "string"))
        layer = tiled.read(path, layer_name, self._files.read_bytes)
        tileset = self._tilesets[tiles.key]
        if tileset is None:
            raise Broken
        _check_fit(layer, tileset, path, tiles.token.text)
        columns = layer.columns * tileset.width // TILE_SIDE
        rows = layer.rows * tileset.height // TILE_SIDE
        if columns * rows > MAX_CELLS:
            raise RetroError(f"{path}: it makes {columns}x{rows} cells; the limit is {MAX_CELLS:,}")
        return Art([[tiles], columns, rows], _cells(layer, tileset), (columns, rows))


def _similar_file(path: Path, files: SourceFiles) -> str:
    """For a file that is missing, the end of a message that offers one with nearly its name."""
    if files.exists(path):
        return ""
    names = files.names_beside(path)
    for name in names:
        if name.lower() == path.name.lower():
            return f"; did you mean '{name}'?"
    return suggestion(path.name, (name for name in names if name.isprintable()))


def _split(data: bytes, length: int) -> list[bytes]:
    return [data[start : start + length] for start in range(0, len(data), length)]


def _check_fit(layer: tiled.TileLayer, tileset: Tileset, path: Path, name: str) -> None:
    if layer.tile_size and layer.tile_size != (tileset.width, tileset.height):
        width, height = layer.tile_size
        raise RetroError(
            f"{path}: its tiles are {width}x{height}, but those of '{name}' are "
            f"{tileset.width}x{tileset.height}; end the .tiles line with {width}, {height}"
        )
    for index, tile in enumerate(layer.tiles):
        if tile and tile.number >= tileset.length:
            y, x = divmod(index, layer.columns)
            raise RetroError(
                f"{path}: the tile at {x},{y} is number {tile.number}, "
                f"but '{name}' has only 0 to {tileset.length - 1}"
            )


def _cells(layer: tiled.TileLayer, tileset: Tileset) -> bytes:
    """As in the console's maps, but the tileset's tiles count from 1, and 0 is an empty cell."""
    across, down = tileset.width // TILE_SIDE, tileset.height // TILE_SIDE
    cells = []
    for row, y, column, x in product(*map(range, (layer.rows, down, layer.columns, across))):
        tile = layer.tiles[row * layer.columns + column]
        if tile is None:
            cells.append(0)
            continue
        # A large tile is flipped as a whole, so its parts change places too.
        flips = 0
        if tile.is_flipped_across:
            x, flips = across - 1 - x, flips | FLIP_ACROSS
        if tile.is_flipped_down:
            y, flips = down - 1 - y, flips | FLIP_DOWN
        cells.append(1 + (tile.number * down + y) * across + x + flips)
    return struct.pack(f"<{len(cells)}H", *cells)
