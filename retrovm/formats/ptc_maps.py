"""A Tiled map as the MAP file that a program loads. devices/storage.py gives that file's parts."""

import struct
from dataclasses import replace
from pathlib import Path

from retrovm.devices.backgrounds import SIDE
from retrovm.devices.screens import PALETTE_BYTES, TILE_BYTES
from retrovm.errors import RetroError
from retrovm.formats import map_drawing, tile_packing, tiled
from retrovm.formats.map_drawing import Drawing
from retrovm.formats.png import TILE_SIDE
from retrovm.formats.tile_packing import Cell
from retrovm.formats.tiled_files import ReadBytes, errors_in

MAX_PIXELS = SIDE * TILE_SIDE  # each way


def from_tiled(path: Path, read_bytes: ReadBytes) -> bytes:
    """The top visible layer becomes layer 0, and the others are merged into layer 1."""
    whole = tiled.read(path, read_bytes)
    if max(whole.width, whole.height) > MAX_PIXELS:
        raise RetroError(
            f"{path}: it is {whole.width}x{whole.height} pixels, but a screen's layers hold "
            f"{MAX_PIXELS}x{MAX_PIXELS}, which is {SIDE}x{SIDE} cells; divide it into smaller maps"
        )
    layers = map_drawing.chosen_layers(whole)
    # Only the top layer's shape is wanted, since its colours are taken from the merged drawing.
    shape = [top._replace(opacity=1, tint=tiled.NO_TINT) for top in layers[-1:]]
    parts = (shape, layers[:-1], layers)
    front, back, merged = (map_drawing.draw(replace(whole, layers=part)) for part in parts)
    with errors_in(path):
        tile_set, cells = tile_packing.pack(_blended(front, back, merged))
    used = (bytes([0, *[1] * len(each)]).ljust(16, b"\0") for each in tile_set.sub_palettes)
    return b"".join(
        [
            *(_whole_layer(each, front.columns) for each in cells),
            tile_set.palette_bytes().ljust(PALETTE_BYTES, b"\0"),
            b"".join(used).ljust(256, b"\0"),
            bytes(TILE_BYTES),  # Empty cells show tile 0.
            tile_set.tile_bytes(),
        ]
    )


def _blended(front: Drawing, back: Drawing, merged: Drawing) -> tuple[list[Cell], list[Cell]]:
    """The console blends nothing, so whichever layer shows at a pixel gets the merged colour."""
    fronts, backs = [], []
    for cells in zip(front.cells, back.cells, merged.cells, strict=True):
        pixels = list(zip(*cells, strict=True))
        fronts.append(tuple(None if over is None else both for over, _, both in pixels))
        backs.append(tuple(both if over is None else under for over, under, both in pixels))
    return fronts, backs


def _whole_layer(cells: list[int], columns: int) -> bytes:
    """The cells lie at the top left, and the rest is empty."""
    layer = [0] * SIDE**2
    for index, cell in enumerate(cells):
        layer[index // columns * SIDE + index % columns] = cell
    return struct.pack(f"<{len(layer)}H", *layer)
