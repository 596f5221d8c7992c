"""A map from the Tiled editor: a .tmx or .tmj file, or one layer as a .csv."""

import csv
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.formats import tiled_tilesets
from retrovm.formats.text import decode_unchecked, split_lines
from retrovm.formats.tiled_files import (
    Node,
    ReadBytes,
    errors_in,
    is_tiled_file,
    parse,
    tile_values,
)
from retrovm.formats.tiled_tilesets import ImageFile, Properties, Tileset

MAX_PLACES = 512 * 512
MAX_PLACES_OF_ALL_LAYERS = 16 * MAX_PLACES
MAX_NAMES_SHOWN = 10
# A tile's value is its global ID, with these in the top bits.
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
GLOBAL_ID = (1 << 28) - 1
NO_TILE = -1  # the number of an empty place, whose global ID is 0
NO_TINT = (1.0, 1.0, 1.0, 1.0)
_CHUNK_SIDE = 16  # An infinite map grows by squares of this many places.


class MapLayer(NamedTuple):
    """A layer, with all that it takes from the groups around it."""

    name: str
    kind: str  # "tilelayer", "imagelayer" or "objectgroup"
    shown_by: frozenset[str | None]  # its name, those of groups that show it, and None if visible
    offset: tuple[float, float]  # in pixels
    opacity: float
    tint: tuple[float, ...]  # red, green, blue and alpha, each from 0 to 1
    tiles: dict[tuple[int, int], int]  # a value for each column and row that is not empty
    image: ImageFile | None
    node: Node  # as the file has it


@dataclass(eq=False)
class TiledMap:
    path: Path
    read_bytes: ReadBytes  # Pictures and templates are read only when they are needed.
    columns: int
    rows: int
    tile_width: int
    tile_height: int
    tilesets: list[Tileset]
    layers: list[MapLayer]  # from the bottom up
    first_column: int = 0  # An infinite map begins wherever its tiles do.
    first_row: int = 0
    render_order: str = "right-down"

    @property
    def width(self) -> int:
        return self.columns * self.tile_width

    @property
    def height(self) -> int:
        return self.rows * self.tile_height

    def tileset_of(self, number: int) -> Tileset:
        """A tile's number is its global ID less 1."""
        earlier = [tileset for tileset in self.tilesets if tileset.first <= number]
        if not earlier:
            raise RetroError("it is in none of the map's tilesets; erase it")
        tileset = max(earlier, key=lambda tileset: tileset.first)
        if tileset.error:
            raise RetroError(f"{tileset.error}; open the map in Tiled, and locate that tileset")
        return tileset

    def tile_properties(self) -> dict[int, Properties]:
        """The custom properties of each tile that has any, by its number."""
        return {
            tileset.first + tile_id: tile.properties
            for tileset in sorted(self.tilesets, key=lambda tileset: tileset.first)
            for tile_id, tile in tileset.tiles.items()
            if tile.properties
        }

    def layers_named(self, names: Sequence[str], kinds: Sequence[str]) -> list[MapLayer]:
        """The layers of those kinds that have one of the names, or are visible in such a group."""
        layers = [layer for layer in self.layers if layer.kind in kinds]
        known = [*dict.fromkeys(n for each in layers for n in sorted(filter(None, each.shown_by)))]
        for name in names:
            if name not in known:
                what = "object" if "objectgroup" in kinds else "tile"
                others = ", ".join(f'"{other}"' for other in known[:MAX_NAMES_SHOWN])
                mend = f"name one of {others}" if others else "leave out the name"
                raise RetroError(f'{self.path}: it has no {what} layer "{name}"; {mend}')
        return [layer for layer in layers if not layer.shown_by.isdisjoint(names)]


def is_csv(path: Path, read_bytes: ReadBytes) -> bool:
    """Whatever is neither XML nor JSON is taken for CSV."""
    return not is_tiled_file(read_bytes(path))


def read(path: Path, read_bytes: ReadBytes) -> TiledMap:
    data = read_bytes(path)
    with errors_in(path):
        return _map(parse(data, "map"), path, read_bytes)


def read_csv(
    path: Path, read_bytes: ReadBytes, image: ImageFile, tile_width: int, tile_height: int
) -> TiledMap:
    """A map of one layer, whose tileset is that picture."""
    lines = split_lines(decode_unchecked(read_bytes(path)).text.rstrip("\r\n "))
    with errors_in(path):
        rows = _csv_rows(lines)
        _check_size(len(rows[0]) if rows else 0, len(rows))
        tiles = {
            (x, y): value
            for y, row in enumerate(rows)
            for x, written in enumerate(row)
            if (value := _csv_value(written, x, y))
        }
    tileset = Tileset(image.path.name, 0, tile_width, tile_height, image, {})
    layer = _WHOLE_MAP._replace(kind="tilelayer", tiles=tiles)
    return TiledMap(
        path, read_bytes, len(rows[0]), len(rows), tile_width, tile_height, [tileset], [layer]
    )


# The group that holds all others.
_WHOLE_MAP = MapLayer("", "group", frozenset([None]), (0, 0), 1, NO_TINT, {}, None, {})


def _csv_rows(lines: list[str]) -> list[list[str]]:
    delimiter = max(",;\t", key=lines[0].count) if lines else ","
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise RetroError(f"this is not a CSV file ({error}); export the map again") from None
    # Rows that are pasted from a .tmx file all end with a comma, but for the last.
    if rows and rows[0][-1:] == [""] and len(rows[-1]) == len(rows[0]) - 1:
        rows = [row[:-1] if row[-1:] == [""] else row for row in rows[:-1]] + rows[-1:]
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise RetroError(
                f"line {y + 1} has {len(row)} numbers, but line 1 has {len(rows[0])}; "
                "write -1 for an empty place"
            )
    return rows


def _csv_value(written: str, x: int, y: int) -> int:
    """Here tiles count from 0, an empty place is -1, and the flips can make a number negative."""
    with suppress(ValueError):
        number = int(written.strip() or -1)
        if number == -1:
            return 0
        # Tiled sets no fourth flag, so this also finds a small negative number.
        if -(1 << 31) <= number < 1 << 32 and not number & (GLOBAL_ID + 1):
            return number % (1 << 32) + 1
    raise RetroError(
        f"line {y + 1} has '{written[:20]}' in column {x + 1}; "
        "write a tile's number, or -1 for an empty place"
    )


def _map(node: Node, path: Path, read_bytes: ReadBytes) -> TiledMap:
    if node["orientation"] != "orthogonal":
        raise RetroError(
            f"it is {node['orientation'][:20]}, and the console's maps are square grids; "
            "set its Orientation to Orthogonal"
        )
    tile_width, tile_height = int(node["tilewidth"]), int(node["tileheight"])
    if min(tile_width, tile_height) < 1:
        raise ValueError("its tiles have no size")
    layers = list(_layers(node, _WHOLE_MAP, path))
    _fill(layers)
    if int(node.get("infinite", 0)):
        left, top, columns, rows = _bounds(layers)
    else:
        left, top, columns, rows = 0, 0, int(node["width"]), int(node["height"])
    _check_size(columns, rows)
    tilesets = [tiled_tilesets.read(each, path, read_bytes) for each in node.get("tilesets", [])]
    order = str(node.get("renderorder", "right-down"))
    return TiledMap(
        path, read_bytes, columns, rows, tile_width, tile_height, tilesets, layers, left, top, order
    )


def _check_size(columns: int, rows: int) -> None:
    if min(columns, rows) < 1 or columns * rows > MAX_PLACES:
        raise RetroError(
            f"it is {columns}x{rows} tiles, but a map has 1 to {MAX_PLACES:,} in all; resize it"
        )


def _layers(group_node: Node, group: MapLayer, path: Path) -> Iterator[MapLayer]:
    for node in group_node.get("layers", []):
        name, kind = str(node.get("name", "")), node["type"]
        with errors_in(f'layer "{name}"'):
            # Before Tiled had offsets, an image layer had a position.
            position = node if kind == "imagelayer" else {}
            x, y = (float(node.get(f"offset{axis}", position.get(axis, 0))) for axis in "xy")
            opacity = float(node.get("opacity", 1))
            if not math.isfinite(x + y) or not 0 <= opacity <= 1:
                raise ValueError("its offset or opacity is out of range")
            tint = tiled_tilesets.colour(node.get("tintcolor") or "#ffffff")
            is_visible = int(node.get("visible", 1))
            layer = MapLayer(
                name=name,
                kind=kind,
                shown_by=frozenset([name, *(group.shown_by if is_visible else ())]),
                offset=(group.offset[0] + x, group.offset[1] + y),
                opacity=group.opacity * opacity,
                tint=tuple(a * b / 255 for a, b in zip(group.tint, tint, strict=True)),
                tiles={},
                image=tiled_tilesets.image_file(node, path),
                node=node,
            )
        yield from _layers(node, layer, path) if kind == "group" else [layer]


def _fill(layers: list[MapLayer]) -> None:
    """Unpack the tiles of each tile layer."""
    room = MAX_PLACES_OF_ALL_LAYERS
    for layer in layers:
        if layer.kind != "tilelayer":
            continue
        with errors_in(f'layer "{layer.name}"'):
            for chunk in _chunks(layer.node):
                left, top = int(chunk.get("x", 0)), int(chunk.get("y", 0))
                columns, rows = int(chunk["width"]), int(chunk["height"])
                _check_size(columns, rows)
                room -= columns * rows
                if room < 0:
                    raise RetroError(
                        f"the layers have over {MAX_PLACES_OF_ALL_LAYERS:,} places in all; "
                        "merge some, or divide the map"
                    )
                values = tile_values(layer.node, chunk["data"], columns * rows)
                for index, value in enumerate(values):
                    if value & GLOBAL_ID:
                        layer.tiles[left + index % columns, top + index // columns] = value


def _chunks(layer: Node) -> list[Node]:
    """The parts of an infinite map's layer, which may have none, or else the whole layer."""
    data = layer.get("data")
    has_data = data.strip() if isinstance(data, str) else data
    return [layer] if has_data else list(layer.get("chunks", []))


def _bounds(layers: list[MapLayer]) -> tuple[int, int, int, int]:
    """The left, top, columns and rows of the chunks that hold a tile in any layer."""
    chunks = {(x // _CHUNK_SIDE, y // _CHUNK_SIDE) for layer in layers for x, y in layer.tiles}
    if not chunks:
        return 0, 0, 1, 1
    across, down = zip(*chunks, strict=True)
    left, top = min(across), min(down)
    columns, rows = max(across) + 1 - left, max(down) + 1 - top
    return left * _CHUNK_SIDE, top * _CHUNK_SIDE, columns * _CHUNK_SIDE, rows * _CHUNK_SIDE
