"""Decides which maps share a set of tiles, and packs each set."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from retrovm.assembler.drawn_maps import DrawnMap, MapPlace
from retrovm.errors import RetroError
from retrovm.formats.tile_packing import Cell, TileSet, pack


class SharedSet(NamedTuple):
    members: list[int]  # indices of its maps
    tile_set: TileSet
    has_start: bool
    cells: list[list[int]]  # for each member, what its different cells have become
    choices: dict[str, dict[MapPlace, list[int]]]  # by the maps' `numbering`


class DoesNotFit(RetroError):
    def __init__(self, members: list[int], cause: str) -> None:
        super().__init__(cause)
        self.members = members


def share(
    maps: Sequence[DrawnMap], files: list[list[int]], start: TileSet | None
) -> list[SharedSet]:
    """`files` has the indices of each file's maps, which stay together.

    A set takes one file after another until a screen could hold no more.
    """
    with suppress(RetroError):
        return [_packed(maps, [index for file in files for index in file], start)]
    sets: list[SharedSet] = []
    for file in files:
        if sets:
            with suppress(RetroError):
                sets[-1] = _packed(maps, sets[-1].members + file, start)
                continue
        sets.append(_packed_alone(maps, file, start))
    return sets


def _packed_alone(maps: Sequence[DrawnMap], file: list[int], start: TileSet | None) -> SharedSet:
    if start:
        with suppress(RetroError):
            return _packed(maps, file, start)
    try:
        return _packed(maps, file, None)
    except RetroError as error:
        raise DoesNotFit(file, str(error)) from None


def _packed(maps: Sequence[DrawnMap], members: list[int], start: TileSet | None) -> SharedSet:
    """A tile that the maps show only merged or rotated is also kept alone, if all such fit."""
    drawings = [maps[index].different_cells for index in members]
    choices = {
        (maps[index].numbering, place): cells
        for index in members
        for place, cells in (maps[index].choices or {}).items()
    }
    try:
        packing = pack([*drawings, *choices.values()], start)
    except RetroError:
        shown: set[Cell] = {cell for drawing in drawings for cell in drawing}
        choices = {key: cells for key, cells in choices.items() if shown.issuperset(cells)}
        packing = pack([*drawings, *choices.values()], start)
    packed: dict[str, dict[MapPlace, list[int]]] = {maps[index].numbering: {} for index in members}
    for (numbering, place), cells in zip(choices, packing.cells[len(members) :], strict=True):
        packed[numbering][place] = cells
    cells_of_members = packing.cells[: len(members)]
    return SharedSet(members, packing.tile_set, start is not None, cells_of_members, packed)
