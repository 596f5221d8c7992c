"""Draws a Tiled map as Tiled does, and cuts the result into the console's cells of 8x8 pixels.

It knowingly differs in two ways. What hangs over the map's edge is cut off, and a pixel that
the pictures leave translucent becomes opaque if it is at least half so, and else transparent.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.formats.map_images import MapImage, MapImages
from retrovm.formats.png import LEAST_OPAQUE, TILE_SIDE
from retrovm.formats.tile_packing import Cell
from retrovm.formats.tiled import ACROSS, DIAGONAL, DOWN, GLOBAL_ID, NO_TINT, MapLayer, TiledMap
from retrovm.formats.tiled_files import errors_in
from retrovm.stock import pack_colour

MAX_CELLS = 1024 * 1024
MAX_PIECES = 8 * MAX_CELLS  # A piece is the part of one tile or image that lies in one cell.
MAX_DIFFERENT_CELLS = 32 * 1024  # This is far beyond a screen's tiles, and only bounds the work.
DRAWN_KINDS = ("tilelayer", "imagelayer")

EMPTY: Cell = (None,) * TILE_SIDE**2


class Drawing(NamedTuple):
    columns: int  # of cells
    rows: int
    cells: list[Cell]  # in reading order
    places: list[tuple[int, ...]]  # for each of Tiled's places, its tiles' numbers, topmost last


class _Piece(NamedTuple):
    image: MapImage
    x: int  # of the image, from the cell's corner
    y: int
    layer: int  # an index into the layers that are drawn


def chosen_layers(tiled_map: TiledMap, layer_names: Sequence[str] = ()) -> list[MapLayer]:
    """The layers of those names, or else all that are visible."""
    if layer_names:
        return tiled_map.layers_named(layer_names, DRAWN_KINDS)
    return [each for each in tiled_map.layers if each.kind in DRAWN_KINDS and None in each.shown_by]


def draw(
    tiled_map: TiledMap, layer_names: Sequence[str] = (), images: MapImages | None = None
) -> Drawing:
    """The layers of those names, or else all that are visible, merged.

    Drawings of one map may share their `images`, so that each tile is cut out once.
    """
    layers = chosen_layers(tiled_map, layer_names)
    with errors_in(tiled_map.path):
        return _draw(tiled_map, layers, images or MapImages(tiled_map))


def draw_tile(tiled_map: TiledMap, number: int, images: MapImages | None = None) -> Drawing:
    """One place that holds only the tile of that number."""
    layer = MapLayer(
        "", "tilelayer", frozenset(), (0, 0), 1, NO_TINT, {(0, 0): number + 1}, None, {}
    )
    place = replace(tiled_map, columns=1, rows=1, first_column=0, first_row=0)
    with errors_in(tiled_map.path):
        return _draw(place, [layer], images or MapImages(tiled_map))


def _draw(tiled_map: TiledMap, layers: list[MapLayer], images: MapImages) -> Drawing:
    width, height = tiled_map.width, tiled_map.height
    columns, rows = -(-width // TILE_SIDE), -(-height // TILE_SIDE)
    if columns * rows > MAX_CELLS:
        raise RetroError(
            f"it makes {columns}x{rows} cells of 8x8, and the limit is {MAX_CELLS:,}; divide it"
        )
    # A map repeats itself, so each stack of pieces is painted once.
    painted: dict[tuple[tuple[_Piece, ...], int, int], Cell] = {}
    cells = []
    for index, pieces in enumerate(_pieces(tiled_map, layers, images, columns, rows)):
        x, y = index % columns * TILE_SIDE, index // columns * TILE_SIDE
        key = pieces, min(TILE_SIDE, width - x), min(TILE_SIDE, height - y)
        cell = painted.get(key)
        if cell is None:
            if len(painted) == MAX_DIFFERENT_CELLS:
                raise RetroError(
                    f"its tiles and images overlap in over {MAX_DIFFERENT_CELLS:,} different "
                    "cells of 8x8, which no screen can hold; draw it with fewer"
                )
            cell = painted[key] = _paint(*key, layers, x, y)
        cells.append(cell)
    return Drawing(columns, rows, cells, _places(tiled_map, layers))


def _places(tiled_map: TiledMap, layers: list[MapLayer]) -> list[tuple[int, ...]]:
    places: list[tuple[int, ...]] = [()] * (tiled_map.columns * tiled_map.rows)
    for layer in layers:
        for (x, y), value in layer.tiles.items():
            column, row = x - tiled_map.first_column, y - tiled_map.first_row
            if 0 <= column < tiled_map.columns and 0 <= row < tiled_map.rows:
                places[row * tiled_map.columns + column] += ((value & GLOBAL_ID) - 1,)
    return places


def _pieces(
    tiled_map: TiledMap, layers: list[MapLayer], images: MapImages, columns: int, rows: int
) -> list[tuple[_Piece, ...]]:
    """For each cell, what shows in it, from the bottom up."""
    stacks: list[tuple[_Piece, ...]] = [()] * (columns * rows)
    known = cache(_piece)
    room = MAX_PIECES
    for index, layer in enumerate(layers):
        with errors_in(f'layer "{layer.name}"') if layer.name else nullcontext():
            for image, x, y in _placed_images(tiled_map, layer, images):
                across, down = _covered(x, image.width, columns), _covered(y, image.height, rows)
                room -= max(1, len(across) * len(down))
                if room < 0:
                    raise RetroError("too many tiles and images overlap; merge some layers")
                for row, column in product(down, across):
                    piece, is_solid = known(
                        image, x - column * TILE_SIDE, y - row * TILE_SIDE, index
                    )
                    at = row * columns + column
                    stacks[at] = piece if is_solid and layer.opacity == 1 else stacks[at] + piece
    return stacks


def _piece(image: MapImage, x: int, y: int, layer: int) -> tuple[tuple[_Piece, ...], bool]:
    """The piece, or none if it is all transparent, and whether it hides the whole cell."""
    rows = image.rows[max(0, -y) : TILE_SIDE - y]
    alphas = b"".join(b"".join(row[max(0, -x) : TILE_SIDE - x]) for row in rows)[3::4]
    return (_Piece(image, x, y, layer),) if any(alphas) else (), alphas.count(255) == len(EMPTY)


def _covered(start: int, length: int, cells: int) -> range:
    return range(max(0, start // TILE_SIDE), min(cells, -(-(start + length) // TILE_SIDE)))


def _placed_images(
    tiled_map: TiledMap, layer: MapLayer, images: MapImages
) -> Iterator[tuple[MapImage, int, int]]:
    """What the layer draws, in order, each with its top left corner in the map's pixels."""
    if layer.node.get("mode", "normal") != "normal":
        raise RetroError("it has a blend mode; set its Blend Mode to Normal")
    left = math.floor(layer.offset[0] + 0.5) - tiled_map.first_column * tiled_map.tile_width
    top = math.floor(layer.offset[1] + 0.5) - tiled_map.first_row * tiled_map.tile_height
    if layer.image:
        image = images.whole(layer.image, layer.tint)
        across, down = range(left, left + 1), range(top, top + 1)
        if int(layer.node.get("repeatx", 0)):
            across = range(left % -image.width, tiled_map.width, image.width)
        if int(layer.node.get("repeaty", 0)):
            down = range(top % -image.height, tiled_map.height, image.height)
        yield from ((image, x, y) for y in down for x in across)

    step_x = -1 if tiled_map.render_order.startswith("left") else 1
    step_y = -1 if tiled_map.render_order.endswith("up") else 1
    tiles: dict[int, tuple[MapImage, int, int]] = {}
    for column, row in sorted(layer.tiles, key=lambda at: (at[1] * step_y, at[0] * step_x)):
        value = layer.tiles[column, row]
        if value not in tiles:
            with errors_in(f"the tile at {column},{row}"):
                if value & (ACROSS | DOWN | DIAGONAL) and any(n % 1 == 0.5 for n in layer.offset):
                    raise RetroError(
                        "it is flipped, and lies halfway between two pixels; "
                        "make the layer's Offset whole numbers"
                    )
                tiles[value] = images.tile(value, layer.tint)
        image, x, y = tiles[value]
        yield image, left + column * tiled_map.tile_width + x, top + row * tiled_map.tile_height + y


def _paint(
    pieces: tuple[_Piece, ...], width: int, height: int, layers: list[MapLayer], left: int, top: int
) -> Cell:
    """The cell at `left` and `top`, of which `width` and `height` lie inside the map."""
    pixels = [bytes(4)] * TILE_SIDE**2  # red, green, blue and alpha
    faded_by: dict[int, MapLayer] = {}
    for image, image_x, image_y, index in pieces:
        layer = layers[index]
        opacity = int(layer.opacity * 256) * 255 >> 8  # Tiled rounds it so.
        is_faded = opacity < 255 or layer.tint[3] < 1
        across = range(max(0, image_x), min(width, image_x + image.width))
        for y in range(max(0, image_y), min(height, image_y + image.height)):
            row = image.rows[y - image_y]
            for x in across:
                pixel, at = row[x - image_x], y * TILE_SIDE + x
                if pixel[3] == opacity == 255:
                    pixels[at] = pixel
                elif pixel[3] and opacity:
                    pixels[at] = _blend(pixel, opacity, pixels[at])
                    if is_faded:
                        faded_by[at] = layer
    for at, layer in faded_by.items():
        if pixels[at][3] < 255:
            raise RetroError(
                f'layer "{layer.name}" is translucent, and nothing lies under its pixel at '
                f"{left + at % TILE_SIDE},{top + at // TILE_SIDE}; make its Opacity and Tint Color "
                "opaque, or give it an opaque layer below, in the same map"
            )
    return tuple(map(_console_colour, pixels))


@lru_cache(maxsize=4096)
def _blend(pixel: bytes, opacity: int, under: bytes) -> bytes:
    """The colour of `pixel` is already multiplied by its alpha, and that of the others is not."""
    share = opacity / 255
    kept = under[3] / 255 * (1 - pixel[3] / 255 * share)
    alpha = pixel[3] / 255 * share + kept
    levels = ((pixel[n] * share + under[n] * kept) / alpha for n in range(3))
    return bytes(min(255, int(level + 0.5)) for level in (*levels, 255 * alpha))


@lru_cache(maxsize=4096)
def _console_colour(pixel: bytes) -> int | None:
    red, green, blue, alpha = pixel
    return (
        int.from_bytes(pack_colour(red, green, blue), "little") if alpha >= LEAST_OPAQUE else None
    )
