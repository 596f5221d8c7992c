"""A Tiled map's tilesets: what is known of each tile, and where its pixels are."""

from collections.abc import Mapping
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple

from retrovm.errors import RetroError
from retrovm.formats import png
from retrovm.formats.tiled_files import EMBEDDED, Node, ReadBytes, beside, errors_in, parse

Properties = dict[str, bool | int | float | str]


class ImageFile(NamedTuple):
    path: Path
    key_colour: bytes | None = None  # the red, green and blue that Tiled sees through

    def load(self, read_bytes: ReadBytes) -> png.Image:
        try:
            data = read_bytes(self.path)
        except RetroError as error:
            raise RetroError(f"{error}; put the picture there, or locate it in Tiled") from None
        return png.read(data, str(self.path))


class Tile(NamedTuple):
    """What a tileset says of one of its tiles."""

    properties: Properties
    kind: str = ""  # its class
    first_frame: int | None = None  # the tile that its animation starts with
    image: ImageFile | None = None  # in a collection of images
    part: tuple[int, int, int, int] | None = None  # x, y, width and height, if not all that image


class Tileset(NamedTuple):
    name: str
    first: int  # the number of its first tile in the map, which is the global ID less 1
    tile_width: int
    tile_height: int
    image: ImageFile | None  # None for a collection of images
    tiles: Mapping[int, Tile]  # by their IDs in the tileset; a plain tile is left out
    margin: int = 0
    spacing: int = 0
    offset: tuple[int, int] = (0, 0)
    object_alignment: str = "bottomleft"
    is_scaled_to_grid: bool = False
    columns: int = 0  # that its picture had when it was saved, or 0 if it does not say
    file: str | None = None  # its own, if it is not inside the map
    error: str | None = None  # why its file cannot be read, which matters only if it is used


def read(reference: Node, file: Path, read_bytes: ReadBytes) -> Tileset:
    """A tileset that a map or a template holds, or names."""
    first = int(reference["firstgid"]) - 1
    if "source" not in reference:
        return _tileset(reference, first, file)
    path = beside(file, reference["source"])
    try:
        data = read_bytes(path)
        with errors_in(path):
            return _tileset(parse(data, "tileset"), first, path)._replace(file=normpath(path))
    except RetroError as error:
        return Tileset(path.stem, first, 0, 0, None, {}, error=str(error))


def properties(node: Node) -> Properties:
    """A member of a property whose type is a class is named like "door.locked"."""
    listed = node.get("properties") or {}
    if isinstance(listed, dict):  # Tiled wrote this before 1.2.
        return _flattened(listed)
    # JSON writes a float with no fraction as it does a whole number.
    floats = {each["name"]: float(each["value"]) for each in listed if each.get("type") == "float"}
    return _flattened({each["name"]: each["value"] for each in listed} | floats)


def kind(node: Node) -> str:
    return str(node.get("type") or node.get("class") or "")


def image_file(node: Node, file: Path) -> ImageFile | None:
    if not node.get("image"):
        return None
    if node["image"].startswith(EMBEDDED):
        raise RetroError("an image is stored inside the file; save it as a PNG file, and use that")
    key = node.get("transparentcolor")
    return ImageFile(beside(file, node["image"]), colour(key)[:3] if key else None)


def colour(written: str) -> bytes:
    """Red, green, blue and alpha, from Tiled's #RRGGBB or #AARRGGBB."""
    alpha, red, green, blue = bytes.fromhex(written.removeprefix("#")).rjust(4, b"\xff")
    return bytes((red, green, blue, alpha))


def _flattened(values: dict[str, Any], prefix: str = "") -> Properties:
    flat: Properties = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value if isinstance(value, int | float) else str(value)
    return flat


def _tileset(node: Node, first: int, file: Path) -> Tileset:
    listed = node.get("tiles", [])
    if isinstance(listed, dict):  # Tiled wrote this before 1.2.
        listed = [tile | {"id": number} for number, tile in listed.items()]
    tiles = {int(tile["id"]): _tile(tile, file) for tile in listed}
    for number, values in node.get("tileproperties", {}).items():  # It wrote this too.
        tile = tiles.get(int(number), Tile({}))
        tiles[int(number)] = tile._replace(properties=_flattened(values))
    offset = node.get("tileoffset", {})
    alignment = str(node.get("objectalignment", "unspecified"))
    tileset = Tileset(
        name=str(node.get("name", "")),
        first=first,
        tile_width=int(node["tilewidth"]),
        tile_height=int(node["tileheight"]),
        image=image_file(node, file),
        tiles=tiles,
        margin=int(node.get("margin", 0)),
        spacing=int(node.get("spacing", 0)),
        offset=(int(offset.get("x", 0)), int(offset.get("y", 0))),
        object_alignment="bottomleft" if alignment == "unspecified" else alignment,
        columns=int(node.get("columns", 0)),
        is_scaled_to_grid=node.get("tilerendersize") == "grid",
    )
    least = min(tileset.tile_width - 1, tileset.tile_height - 1, tileset.margin, tileset.spacing)
    if tileset.image and least < 0:
        raise ValueError("a tileset's tile size, margin or spacing is too small")
    return tileset


def _tile(node: Node, file: Path) -> Tile:
    frames = node.get("animation")
    part = None
    if "width" in node:
        part = int(node.get("x", 0)), int(node.get("y", 0)), int(node["width"]), int(node["height"])
    first_frame = int(frames[0]["tileid"]) if frames else None
    return Tile(properties(node), kind(node), first_frame, image_file(node, file), part)
