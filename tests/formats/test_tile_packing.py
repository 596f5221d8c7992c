"""Packed cells show what was drawn, in as little room as can be found."""

import random

import numpy as np
import pytest

from retrovm.errors import RetroError
from retrovm.formats.tile_packing import TileSet, pack


def shown(tile_set, cell):
    if cell == 0:
        return (None,) * 64
    pixels = np.array(list(tile_set.tiles[(cell & 1023) - 1])).reshape(8, 8)
    pixels = pixels[:: -1 if cell & 2048 else 1, :: -1 if cell & 1024 else 1]
    return tuple([None, *tile_set.sub_palettes[cell >> 12]][pixel] for pixel in pixels.flat)


def cell_of(colours, chance):
    return (*colours, *chance.choices([None, *colours], k=64 - len(colours)))


@pytest.mark.parametrize("seed", range(4))
def test_cells_from_twelve_overlapping_palettes_fit_and_look_the_same(seed):
    chance = random.Random(seed)
    palettes = [chance.sample(range(60), 14) for _ in range(12)]
    groups = [chance.sample(chance.choice(palettes), chance.randint(2, 9)) for _ in range(200)]
    cells = [(None,) * 64, *(cell_of(group, chance) for group in groups)]
    tile_set, (packed,) = pack([cells])
    assert [shown(tile_set, cell) for cell in packed] == cells
    assert len(tile_set.sub_palettes) <= 16


def test_mirrored_cells_are_one_tile():
    pixels = np.array(cell_of(range(9), random.Random(1))).reshape(8, 8)
    cells = [tuple(pixels[::down, ::across].flat) for down in (1, -1) for across in (1, -1)]
    tile_set, packed = pack([cells[:2], cells[2:]])
    assert (len(tile_set.tiles), packed) == (1, [[1, 1025], [2049, 3073]])


def test_the_start_keeps_its_place():
    start = TileSet([bytes([1] * 64), bytes([2] * 64)], [[50, 60]])
    tile_set, packed = pack([[(60,) * 64, (70,) * 64]], start)
    assert tile_set.tiles[:2] == start.tiles and tile_set.sub_palettes == [[50, 60], [70]]
    assert packed == [[2, 4096 + 3]]


@pytest.mark.parametrize(("count", "size", "longest"), [(30, 5, 10), (48, 5, 15), (2, 15, 15)])
def test_the_last_entry_is_taken_only_in_need(count, size, longest):
    cells = [cell_of(range(n * size, n * size + size), random.Random(n)) for n in range(count)]
    assert max(map(len, pack([cells]).tile_set.sub_palettes)) == longest


def test_too_many_colours():
    cells = [cell_of(range(n * 8, n * 8 + 8), random.Random(n)) for n in range(17)]
    with pytest.raises(RetroError, match="136 colours do not fit"):
        pack([cells])
