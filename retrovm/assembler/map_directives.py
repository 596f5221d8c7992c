"""`.tiles` and `.map`. They are stored when the whole source is read, since maps share tiles."""

from collections.abc import Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.art_cache import remembered
from retrovm.assembler.art_data import KINDS, ArtData, halves, refuse, settle, words
from retrovm.assembler.drawn_maps import (
    DrawnMap,
    MapPlace,
    Sheet,
    SheetFile,
    read_map,
    read_sheet,
)
from retrovm.assembler.expressions import Broken, Definition, Expression, Reference
from retrovm.assembler.lexer import Mistake, Report, Token
from retrovm.assembler.map_sharing import DoesNotFit, SharedSet, share
from retrovm.errors import RetroError
from retrovm.formats.png import TILE_SIDE, Colour
from retrovm.formats.tile_packing import MAX_SUB_PALETTES, SUB_PALETTE_SHIFT, TileSet
from retrovm.formats.tiled import NO_TILE
from retrovm.formats.tiled_files import ReadBytes

MAX_FLAGS = 32
PLACE_BYTES = 12


class _SheetLine(NamedTuple):
    name: Token
    definition: Definition
    file: SheetFile
    sheet: Sheet
    digest: str


class _MapLine(NamedTuple):
    name: Token
    definition: Definition
    path: Path
    sheet_key: str | None
    drawn: DrawnMap
    digest: str


class MapDirectives:
    def __init__(self, data: ArtData, read_bytes: ReadBytes) -> None:
        self._data = data
        self._read_bytes = read_bytes
        self._sheets: dict[str, _SheetLine] = {}
        self._maps: list[_MapLine] = []
        self._flag_bits = {"solid": 0}

    def add_sheet(
        self,
        name: Reference,
        definition: Definition,
        path: Path,
        size: tuple[int, int] | None,
        see_through: Colour | None,
    ) -> tuple[int, ...]:
        """Gives the values of its constants, as `add_map` does."""
        width, height = size or (TILE_SIDE, TILE_SIDE)
        if min(width, height) < TILE_SIDE or width % TILE_SIDE or height % TILE_SIDE:
            raise RetroError(f"a tile cannot be {width}x{height}; each side is a multiple of 8")
        file = SheetFile(name.token.text, path, width, height, see_through)
        sheet, digest = remembered(file, self._read_bytes, partial(read_sheet, file))
        self._sheets[name.key] = _SheetLine(name.token, definition, file, sheet, digest)
        return width, height, sheet.length

    def add_map(
        self,
        name: Token,
        definition: Definition,
        path: Path,
        sheet_key: str | None,
        layer_names: list[str],
    ) -> tuple[int, ...]:
        if sheet_key and sheet_key not in self._sheets:
            raise Broken
        question = path, layer_names, self._sheets[sheet_key].file if sheet_key else None
        drawn, digest = remembered(question, self._read_bytes, partial(read_map, *question))
        self._maps.append(_MapLine(name, definition, path, sheet_key, drawn, digest))
        constants: dict[str, int | str] = {
            "width": drawn.place_columns * drawn.tile_width,
            "height": drawn.place_rows * drawn.tile_height,
            "tile_width": drawn.tile_width,
            "tile_height": drawn.tile_height,
        }
        too_many = f"a ROM has {MAX_FLAGS} flags, and other properties of tiles took them all"
        for flag in ["solid", *drawn.flag_names]:
            bit = self._flag_bits.setdefault(flag, len(self._flag_bits))
            constants[f"flag.{flag}"] = 1 << bit if bit < MAX_FLAGS else too_many
        self._data.offer(definition, name, constants)
        return drawn.columns, drawn.rows

    def finish(self, report: Report) -> None:
        waiting: list[_SheetLine | _MapLine] = [*self._sheets.values(), *self._maps]
        for each in waiting:
            each.definition.broken = True  # It stays so if it cannot be stored.
        groups: dict[Hashable, list[_MapLine]] = {}
        for line in self._maps:
            groups.setdefault(line.sheet_key or line.drawn.pictures, []).append(line)
        steps = [partial(self._store_group, lines) for lines in groups.values()]
        steps += [partial(self._store_sheet, line) for line in self._sheets.values()]
        for step in steps:
            try:
                step()
            except Mistake as mistake:
                report.add(mistake)

    def _store_sheet(self, line: _SheetLine) -> None:
        """If a set of maps begins with the sheet, its name is that set's already."""
        if line.sheet.tile_set is None:
            refuse(line.definition, line.sheet.refusal)
        elif line.definition.value is None:
            addresses = self._store_set(line.name, line.sheet.tile_set, line.sheet.palette)
            settle(line.definition, addresses)

    def _store_group(self, lines: list[_MapLine]) -> None:
        source = self._sheets.get(lines[0].sheet_key or "")
        for shared in self._share(lines, source):
            blame = lines[shared.members[0]].name
            start = source if shared.has_start else None
            tiles = self._store_set(blame, shared.tile_set, start.sheet.palette if start else b"")
            if start and start.definition.value is None:
                settle(start.definition, tiles)
            tables: dict[str, dict[MapPlace, int]] = {}
            for index, cells in zip(shared.members, shared.cells, strict=True):
                line, numbering = lines[index], lines[index].drawn.numbering
                if numbering not in tables:
                    choices = shared.choices[numbering].items()
                    tables[numbering] = self._store_choices(
                        line, {place: _as_shown(each, shared.tile_set) for place, each in choices}
                    )
                cells = _as_shown(cells, shared.tile_set)
                self._store_map(line, tiles.start, cells, tables[numbering])

    def _share(self, lines: list[_MapLine], source: _SheetLine | None) -> list[SharedSet]:
        files: dict[Path, list[int]] = {}
        for index, line in enumerate(lines):
            files.setdefault(line.path, []).append(index)
        maps, start = [line.drawn for line in lines], source.sheet.tile_set if source else None
        question = [line.digest for line in lines], source and source.digest
        try:
            return remembered(
                question, self._read_bytes, lambda _: share(maps, [*files.values()], start)
            )[0]
        except DoesNotFit as error:
            last = lines[error.members[-1]]
            names = ", ".join(f"'{lines[index].name.text}'" for index in error.members)
            together = f"with {names} together, " if len(error.members) > 1 else ""
            mend = "use fewer different tiles, name fewer layers, or divide the map"
            raise Mistake(last.name, f"{last.path}: {together}{error}; {mend}") from None

    def _store_set(self, blame: Token, tile_set: TileSet, first_palette: bytes) -> range:
        palettes = first_palette + tile_set.palette_bytes()[len(first_palette) :]
        last_colours = bytes(map(len, tile_set.sub_palettes))
        tiles = tile_set.tile_bytes()
        header: list[int | Expression] = [
            KINDS[".tiles"],
            self._data.shared(blame, palettes),
            self._data.shared(blame, last_colours),
            len(last_colours),
            len(tiles),
            *(0, 0, 0, 0),  # These are the library's.
        ]
        return self._data.append(blame, header, tiles)

    def _store_choices(
        self, line: _MapLine, choices: dict[MapPlace, list[int]]
    ) -> dict[MapPlace, int]:
        """Gives the address of each one's record, in the order of their tiles."""
        area = line.drawn.tile_width * line.drawn.tile_height // TILE_SIDE**2
        choices = {MapPlace(NO_TILE, frozenset()): [0] * area} | choices
        places = sorted(choices, key=lambda place: place.tile)
        cells = [self._data.append(line.name, [], halves(choices[each])).start for each in places]
        return self._store_places(line.name, places, cells)

    def _store_places(
        self, blame: Token, places: list[MapPlace], cells: list[int]
    ) -> dict[MapPlace, int]:
        records = [
            value
            for place, address in zip(places, cells, strict=True)
            for value in (place.tile, self._flags(place.flags), address)
        ]
        return dict(zip(places, self._data.append(blame, records)[::PLACE_BYTES], strict=True))

    def _flags(self, names: Iterable[str]) -> int:
        return sum(1 << self._flag_bits[name] for name in names) % (1 << MAX_FLAGS)

    def _store_map(
        self, line: _MapLine, tiles: int, cells: list[int], choices: dict[MapPlace, int]
    ) -> None:
        drawn = line.drawn
        others = [place for place in dict.fromkeys(drawn.different_places) if place not in choices]
        records = choices | self._store_places(line.name, others, [0] * len(others))
        addresses = [records[place] for place in drawn.different_places]
        places = self._data.append(line.name, [], words([addresses[n] for n in drawn.places]))
        header = [
            *(KINDS[".map"], tiles, drawn.columns, drawn.rows, drawn.tile_width, drawn.tile_height),
            *(drawn.place_columns, drawn.place_rows, places.start),
            *(min(choices.values()), 0 if drawn.choices is None else len(choices)),
        ]
        body = halves([cells[number] for number in drawn.cells])
        settle(line.definition, self._data.append(line.name, header, body))


def _as_shown(cells: list[int], tile_set: TileSet) -> list[int]:
    """The first set on a screen takes the last sub-palettes, so it can copy these as they are."""
    first_sub_palette = MAX_SUB_PALETTES - len(tile_set.sub_palettes)
    return [cell and cell + (first_sub_palette << SUB_PALETTE_SHIFT) for cell in cells]
