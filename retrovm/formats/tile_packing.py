"""Fits the cells of drawn maps into one screen's tiles and sub-palettes."""

import random
import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from retrovm.devices.backgrounds import FLIP_ACROSS, FLIP_DOWN
from retrovm.errors import RetroError
from retrovm.formats.png import TILE_SIDE

MAX_TILES = 1023  # Tile 0 stays blank, for a map's empty cells.
MAX_SUB_PALETTES = 16
MAX_COLOURS = 15  # in a sub-palette, since entry 0 is transparent
SUB_PALETTE_SHIFT = 12  # in a map's cell
_TRIES = 40

# The 64 pixels of a cell in reading order. Each is a palette entry, or None if it is transparent.
Cell = tuple[int | None, ...]
_Colours = frozenset[int]


class TileSet(NamedTuple):
    tiles: list[bytes]  # each as 64 colour numbers, of which 0 is transparent
    sub_palettes: list[list[int]]  # the entries of each from entry 1, as far as they are in use

    def tile_bytes(self) -> bytes:
        """The tiles as a bank holds them."""
        pixels = b"".join(self.tiles)
        return bytes(a | b << 4 for a, b in zip(pixels[::2], pixels[1::2], strict=True))

    def palette_bytes(self) -> bytes:
        """Sixteen entries for each sub-palette. Those that are not in use are 0."""
        padded = ([0, *entries, *[0] * MAX_COLOURS][:16] for entries in self.sub_palettes)
        return b"".join(struct.pack("<16H", *entries) for entries in padded)


class Packing(NamedTuple):
    tile_set: TileSet
    # Those of each drawing, as in the console's maps. Tiles count from 1 and sub-palettes from 0,
    # and an empty cell is 0.
    cells: list[list[int]]


def colours_of(cell: Cell) -> _Colours:
    return frozenset(colour for colour in cell if colour is not None)


def pack(drawings: Sequence[Sequence[Cell]], start: TileSet | None = None) -> Packing:
    """`start` keeps its tiles and colours where they are, and what else is needed comes after."""
    start = start or TileSet([], [])
    colours = {cell: colours_of(cell) for cells in drawings for cell in dict.fromkeys(cells)}
    sub_palettes = start.sub_palettes + _new_sub_palettes(colours.values(), start.sub_palettes)
    # Where a colour has two entries, the first is used.
    numberings = [
        {None: 0} | {entry: entries.index(entry) + 1 for entry in entries}
        for entries in sub_palettes
    ]
    tiles = list(start.tiles)
    known = _start_cells(start)
    flipped: dict[bytes, int] = {}
    for cell, used in colours.items():
        if not used:
            known[cell] = 0
        elif cell not in known:
            number = next(n for n, each in enumerate(numberings) if used <= each.keys())
            tile = bytes(numberings[number][colour] for colour in cell)
            if tile not in flipped:
                tiles.append(tile)
                flipped |= {pixels: len(tiles) | flip for pixels, flip in _flips(tile).items()}
            known[cell] = flipped[tile] | number << SUB_PALETTE_SHIFT
    if len(tiles) > MAX_TILES:
        raise RetroError(
            f"it needs {len(tiles)} different tiles of 8x8, and a screen has room for {MAX_TILES}"
        )
    cells = [[known[cell] for cell in drawing] for drawing in drawings]
    return Packing(TileSet(tiles, sub_palettes), cells)


def _start_cells(start: TileSet) -> dict[Cell, int]:
    """What the tiles show in the first sub-palette. The first unflipped tile that fits is best."""
    entries = [None, *(start.sub_palettes[0] if start.sub_palettes else [])]
    choices = [
        (flip, number, pixels)
        for number, tile in enumerate(start.tiles, 1)
        for pixels, flip in _flips(tile).items()
    ]
    return {
        tuple(entries[pixel] for pixel in pixels): number | flip
        for flip, number, pixels in sorted(choices, reverse=True)
    }


def _flips(tile: bytes) -> dict[bytes, int]:
    """Each look that a tile can have, and the fewest flips that give it."""
    rows = [tile[start : start + TILE_SIDE] for start in range(0, len(tile), TILE_SIDE)]
    down = b"".join(reversed(rows))
    return {tile[::-1]: FLIP_ACROSS | FLIP_DOWN, down: FLIP_DOWN, down[::-1]: FLIP_ACROSS, tile: 0}


def _new_sub_palettes(groups: Iterable[_Colours], given: list[list[int]]) -> list[list[int]]:
    """Sub-palettes to add, so that each group of colours is whole in one."""
    needed: list[_Colours] = []
    taken = [frozenset(entries) for entries in given]
    for group in sorted(set(groups), key=lambda each: (-len(each), sorted(each))):
        if group and not any(group <= other for other in (*taken, *needed)):
            needed.append(group)
    if needed and len(needed[0]) > MAX_COLOURS:
        raise RetroError(
            f"a cell of 8x8 has {len(needed[0])} colours, and there is room for {MAX_COLOURS}"
        )
    room = MAX_SUB_PALETTES - len(given)
    # Entry 15 is a text colour, so it is taken only if nothing else will do.
    for size in (MAX_COLOURS - 1, MAX_COLOURS):
        chance = random.Random(0)  # The same art must always give the same ROM.
        tries = [_spread(needed, size, room, chance) for _ in range(_TRIES)]
        if fitting := [each for each in tries if each is not None]:
            return [sorted(colours) for colours in min(fitting, key=len)]
    count = len(frozenset().union(*taken, *needed))
    raise RetroError(
        f"its {count} colours do not fit a screen's {MAX_SUB_PALETTES} sub-palettes of "
        f"{MAX_COLOURS}, where each cell of 8x8 takes all its colours from one"
    )


def _spread(
    groups: list[_Colours], size: int, room: int, chance: random.Random
) -> list[_Colours] | None:
    """One try, or None if it takes more than `room` sub-palettes.

    Each begins with a large group, and grows by the group that has most in common with it.
    """
    weights = {group: 1 + chance.random() / 2 for group in groups}
    left = sorted(groups, key=lambda group: -len(group) * weights[group])
    sub_palettes: list[_Colours] = []
    while left:
        if len(sub_palettes) == room:
            return None
        colours, fitting = left[0], left
        while fitting := [
            group for group in fitting if len(colours) < len(colours | group) <= size
        ]:
            scores = [(len(g & colours) + 1) / len(g - colours) * weights[g] for g in fitting]
            colours |= fitting[scores.index(max(scores))]
        sub_palettes.append(colours)
        left = [group for group in left if not group <= colours]
    return sub_palettes
