"""One tile layer of a map from the Tiled editor: a .tmx or .tmj file, or an exported .csv."""

import base64
import json
import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from retrovm.errors import RetroError
from retrovm.formats.text import decode_unchecked, split_lines

MAX_PLACES = 512 * 512
MAX_NAMES_SHOWN = 10
# Tiled keeps these in the top bits of a tile's number.
_ACROSS, _DOWN, _DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_NUMBER = (1 << 28) - 1
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
# What the parsers raise for a file that is not as Tiled writes it.
_MALFORMED = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError),
    *(ElementTree.ParseError, zlib.error, struct.error),
)

# A map, a layer or a tileset, with the keys that Tiled's JSON gives it.
Node = dict[str, Any]
ReadBytes = Callable[[Path], bytes]  # It raises RetroError for a file that cannot be read.


class Tile(NamedTuple):
    number: int  # in its tileset, from 0
    is_flipped_across: bool
    is_flipped_down: bool


class TileLayer(NamedTuple):
    columns: int
    rows: int
    tiles: list[Tile | None]  # in reading order; None where the layer is empty
    tile_size: tuple[int, int] | None  # in pixels; a CSV file does not say


def read(path: Path, layer_name: str | None, read_bytes: ReadBytes) -> TileLayer:
    """The layer of that name, or else the only one. A tileset's own file is read too."""
    text = decode_unchecked(read_bytes(path)).text
    try:
        if text.lstrip().startswith(("<", "{")):
            return _layer(_parse(text), layer_name, path.parent, read_bytes)
        if layer_name is not None:
            raise RetroError("a CSV file is one layer, so leave out the layer's name")
        return _exported_csv(text)
    except RetroError as error:
        raise RetroError(f"{path}: {error}") from None
    except _MALFORMED as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:100]
        raise RetroError(f"{path}: this is not a map as Tiled writes one: {cause}") from None


def _exported_csv(text: str) -> TileLayer:
    """Here tiles count from 0, an empty place is -1, and the flips can make a number negative."""
    rows = [line.strip().removesuffix(",").split(",") for line in split_lines(text.strip())]
    _check_size(len(rows[0]) if rows else 0, len(rows))
    tiles: list[Tile | None] = []
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise RetroError(f"line {y + 1} has {len(row)} numbers, but line 1 has {len(rows[0])}")
        for x, written in enumerate(row):
            try:
                value = int(written)
            except ValueError:
                raise RetroError(f"line {y + 1} has '{written[:20]}' for a tile's number") from None
            tiles.append(None if value == -1 else _tile(value, 0, x, y))
    return TileLayer(len(rows[0]), len(rows), tiles, None)


def _parse(text: str) -> Node:
    if text.lstrip().startswith("{"):
        return dict(json.loads(text))
    if "<!ENTITY" in text:  # Tiled writes none, and they can expand without limit.
        raise ValueError("it declares XML entities")
    return _from_xml(ElementTree.fromstring(text.lstrip()))


def _from_xml(element: ElementTree.Element) -> Node:
    node: Node = dict(element.attrib)
    node["type"] = "tilelayer" if element.tag == "layer" else element.tag
    node["tilesets"] = [child.attrib for child in element.findall("tileset")]
    node["layers"] = [_from_xml(child) for child in element if child.tag in ("layer", "group")]
    data = element.find("data")
    if data is not None:
        node |= data.attrib
        if data.get("encoding") == "base64":
            node["data"] = data.text
        elif data.get("encoding") == "csv":
            node["data"] = (data.text or "").split(",")
        else:
            node["data"] = [tile.get("gid", 0) for tile in data.findall("tile")]
    return node


def _layer(whole: Node, name: str | None, folder: Path, read_bytes: ReadBytes) -> TileLayer:
    if whole["orientation"] != "orthogonal":
        raise RetroError("the map's Orientation must be Orthogonal")
    if int(whole.get("infinite", 0)):
        raise RetroError("the map is infinite; turn off Infinite in its properties")
    layer = _choose(list(_tile_layers(whole)), name)
    columns, rows = int(layer["width"]), int(layer["height"])
    _check_size(columns, rows)
    values = _values(layer, columns * rows)
    first = _first_number(whole["tilesets"], values, columns, folder, read_bytes)
    tiles = [
        _tile(value, first, index % columns, index // columns) if value & _NUMBER else None
        for index, value in enumerate(values)
    ]
    return TileLayer(columns, rows, tiles, (int(whole["tilewidth"]), int(whole["tileheight"])))


def _check_size(columns: int, rows: int) -> None:
    if min(columns, rows) < 1 or columns * rows > MAX_PLACES:
        raise RetroError(f"it is {columns}x{rows} tiles, but a map has 1 to {MAX_PLACES:,} in all")


def _tile_layers(group: Node) -> Iterator[Node]:
    for layer in group.get("layers", []):
        if layer["type"] == "tilelayer":
            yield layer
        yield from _tile_layers(layer)


def _choose(layers: list[Node], name: str | None) -> Node:
    if not layers:
        raise RetroError("it has no tile layer")
    chosen = [layer for layer in layers if name in (None, layer.get("name"))]
    if len(chosen) == 1:
        return chosen[0]
    names = ", ".join(f'"{layer.get("name", "")}"' for layer in layers[:MAX_NAMES_SHOWN])
    if name is None:
        raise RetroError(f"it has several tile layers; add the name of one: {names}")
    if chosen:
        raise RetroError(f'it has several tile layers called "{name}"; rename one')
    raise RetroError(f'it has no tile layer "{name}", only {names}')


def _values(layer: Node, count: int) -> list[int]:
    if layer.get("encoding") == "base64":
        data = base64.b64decode(layer["data"])
        if layer.get("compression") in ("zlib", "gzip"):
            data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, 4 * count + 4)
        elif layer.get("compression"):
            raise RetroError("set the map's Tile Layer Format to CSV, or to Base64 with zlib")
        values = [value for (value,) in struct.iter_unpack("<I", data)]
    else:
        values = [int(value) for value in layer["data"]]
    if len(values) != count:
        raise ValueError(f"the layer does not have the {count} tiles that its size asks for")
    return values


def _first_number(
    tilesets: list[Node], values: list[int], columns: int, folder: Path, read_bytes: ReadBytes
) -> int:
    """A map numbers all its tilesets in one series. This is where the layer's own begins."""
    used = [(index, value & _NUMBER) for index, value in enumerate(values) if value & _NUMBER]
    if not used:
        return 1
    by_start = {int(tileset["firstgid"]): tileset for tileset in tilesets}
    first = max((start for start in by_start if start <= used[0][1]), default=None)
    if first is None:
        raise RetroError("the layer has a tile that is in none of the map's tilesets")
    stop = min((start for start in by_start if start > first), default=_NUMBER + 1)
    for index, number in used:
        if not first <= number < stop:
            raise RetroError(
                f"the tile at {index % columns},{index // columns} is from a second tileset; "
                "draw each layer with one"
            )
    _check_tileset(by_start[first], folder, read_bytes)
    return first


def _check_tileset(tileset: Node, folder: Path, read_bytes: ReadBytes) -> None:
    """The map is of use without the tileset's own file, so that may be missing."""
    if "source" in tileset:
        path = folder / tileset["source"]
        try:
            tileset = _parse(decode_unchecked(read_bytes(path)).text)
        except (RetroError, *_MALFORMED):
            return
    if int(tileset.get("margin", 0)) or int(tileset.get("spacing", 0)):
        raise RetroError("its tileset has a margin or spacing; the tiles must lie edge to edge")


def _tile(value: int, first: int, x: int, y: int) -> Tile:
    if value & _DIAGONAL:
        raise RetroError(
            f"the tile at {x},{y} is rotated, and the console can only flip one; "
            "add a rotated copy to the tileset"
        )
    return Tile((value & _NUMBER) - first, bool(value & _ACROSS), bool(value & _DOWN))
