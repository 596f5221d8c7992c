"""The built-in songs, effects and drums, which are MML in the text files of this folder."""

import re
from functools import cache
from pathlib import Path


@cache
def table(name: str) -> dict[int, bytes]:
    """An entry is its numbers, a name and its MML. Macros above the first one serve them all."""
    text = re.sub(rb"(?m)^;.*", b"", Path(__file__).with_name(name).read_bytes())
    macros, *parts = re.split(rb"(?m)^([0-9,]+) +\S+", text)
    return {
        int(number): b"".join((macros + mml).split())
        for numbers, mml in zip(parts[::2], parts[1::2], strict=True)
        for number in numbers.split(b",")
    }
