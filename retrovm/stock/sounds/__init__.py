"""The built-in songs, effects and drums, which are MML in the text files of this folder."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple


class StockSound(NamedTuple):
    mml: bytes
    peak: float


@cache
def entries(name: str) -> dict[int, StockSound]:
    """Each is its numbers, a name, perhaps a peak, and MML. Macros above the first serve all."""
    text = re.sub(rb"(?m)^;.*", b"", Path(__file__).with_name(name).read_bytes())
    macros, *parts = re.split(rb"(?m)^([0-9,]+) +\S+( +[0-9.]+)?", text)
    return {
        int(number): StockSound(b"".join((macros + mml).split()), float(peak or 1))
        for numbers, peak, mml in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        for number in numbers.split(b",")
    }


@cache
def table(name: str) -> dict[int, bytes]:
    """The MML of each entry."""
    return {number: entry.mml for number, entry in entries(name).items()}
