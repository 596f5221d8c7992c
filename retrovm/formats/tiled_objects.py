"""The objects of a Tiled map, with all that they take from their templates and their tiles."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.formats import tiled_tilesets
from retrovm.formats.tiled import GLOBAL_ID, NO_TILE, MapLayer, TiledMap
from retrovm.formats.tiled_files import Node, beside, errors_in, parse
from retrovm.formats.tiled_tilesets import Properties, Tile, Tileset


class MapObject(NamedTuple):
    """Its box is the least that holds it as Tiled shows it, in whole pixels of the map."""

    id: int  # A property whose type is object has this for its value.
    name: str
    kind: str  # its class
    x: int
    y: int
    width: int
    height: int
    tile: int  # its number in the map, or NO_TILE
    properties: Properties


def objects(tiled_map: TiledMap, layer_names: Sequence[str] = ()) -> list[MapObject]:
    """Those of the named layers, or else of every object layer, in the file's order."""
    layers = [layer for layer in tiled_map.layers if layer.kind == "objectgroup"]
    if layer_names:
        layers = tiled_map.layers_named(layer_names, ["objectgroup"])
    templates: dict[str, Node] = {}
    found: list[MapObject] = []
    for layer in layers:
        with errors_in(f'{tiled_map.path}: layer "{layer.name}"'):
            for node in layer.node.get("objects", []):
                with errors_in(f"object {node.get('id', len(found) + 1)}"):
                    source = node.get("template")
                    if source and source not in templates:
                        templates[source] = _template(tiled_map, source)
                    found.append(_object(tiled_map, layer, node, templates.get(source, {})))
    return found


def _template(tiled_map: TiledMap, source: str) -> Node:
    """Its object, with its tile numbered as the map would number it."""
    path = beside(tiled_map.path, source)
    try:
        data = tiled_map.read_bytes(path)
    except RetroError as error:
        raise RetroError(f"{error}; open the map in Tiled, and locate that template") from None
    with errors_in(path):
        template = parse(data, "template")
        node: Node = template["object"]
        if "gid" in node:
            own = tiled_tilesets.read(template["tileset"], path, tiled_map.read_bytes)
            if own.error:
                raise RetroError(f"{own.error}; open the template in Tiled, and locate its tileset")
            first = next((each.first for each in tiled_map.tilesets if each.file == own.file), None)
            if first is None:
                raise RetroError(f'its tileset "{own.name}" is not in the map; add it there')
            node["gid"] = int(node["gid"]) - own.first + first
        return node


def _object(tiled_map: TiledMap, layer: MapLayer, own: Node, template: Node) -> MapObject:
    node = template | own
    number = (int(node.get("gid", 0)) & GLOBAL_ID) - 1
    tile = Tile({})
    width, height = float(node.get("width", 0)), float(node.get("height", 0))
    left = top = 0.0
    if number != NO_TILE:
        tileset = tiled_map.tileset_of(number)
        tile = tileset.tiles.get(number - tileset.first, tile)
        left, top, width, height = _tile_box(tileset, tile, width, height, tiled_map)
    corners = [(x, y) for x in (left, left + width) for y in (top, top + height)]
    if points := node.get("polygon") or node.get("polyline"):
        corners = [(float(point["x"]), float(point["y"])) for point in points]

    angle = math.radians(float(node.get("rotation", 0)))
    cos, sin = math.cos(angle), math.sin(angle)
    x = float(node.get("x", 0)) + layer.offset[0] - tiled_map.first_column * tiled_map.tile_width
    y = float(node.get("y", 0)) + layer.offset[1] - tiled_map.first_row * tiled_map.tile_height
    across = [math.floor(x + a * cos - b * sin + 0.5) for a, b in corners]
    down = [math.floor(y + a * sin + b * cos + 0.5) for a, b in corners]
    if max(map(abs, across + down)) >= 1 << 30:
        raise RetroError("it lies too far from the map; move it")
    return MapObject(
        id=int(own.get("id", 0)),
        name=str(node.get("name", "")),
        kind=tiled_tilesets.kind(own) or tiled_tilesets.kind(template) or tile.kind,
        x=min(across),
        y=min(down),
        width=max(across) - min(across),
        height=max(down) - min(down),
        tile=number,
        properties=tile.properties
        | tiled_tilesets.properties(template)
        | tiled_tilesets.properties(own),
    )


def _tile_box(
    tileset: Tileset, tile: Tile, width: float, height: float, tiled_map: TiledMap
) -> tuple[float, float, float, float]:
    """The left, top, width and height of a tile object, from the point that Tiled stores."""
    own_width, own_height = tileset.tile_width, tileset.tile_height
    if tile.image and (tileset.offset != (0, 0) or not width * height):
        picture = tile.image.load(tiled_map.read_bytes)
        own_width, own_height = tile.part[2:] if tile.part else (picture.width, picture.height)
    width, height = width or own_width, height or own_height
    alignment = tileset.object_alignment
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    left = (tileset.offset[0] / (own_width or 1) - across) * width
    top = (tileset.offset[1] / (own_height or 1) - down) * height
    return left, top, width, height
