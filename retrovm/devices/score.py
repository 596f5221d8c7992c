"""A score is a parsed song, as numbers that WebAssembly can read too.

It starts with nine cells: the index of each channel's first command, and then the number of all
the commands. The commands follow, one channel after another.
"""

import mmap
from functools import cached_property
from typing import NamedTuple

from retrovm.memory import Memory

CHANNELS = 8
NO_VARIABLE = -1
NO_LINK, TIE, SLIDE = range(3)


class Kind:
    """What a command does. CPython looks plain numbers up faster than an enum's members."""

    NOTE = 0  # the value counts semitones from the C of the channel's octave
    KEY = 1  # the value is a note number
    REST = 2
    SET = 3
    ADD = 4
    MARK = 5  # the start of a repeat
    REPEAT = 6  # the value is the number of passes, or 0 for ever
    LENGTH = 7
    TEMPO = 8
    VARIABLE = 9


class Command(NamedTuple):
    kind: int
    value: int = 0
    variable: int = NO_VARIABLE  # if there is one, it gives the value
    field: int = 0  # the offset in the channel of what is changed, or of a repeat's pass count
    low: int = 0
    high: int = 0
    length: int = 0  # 4 is a quarter note, and 0 the channel's default
    dots: int = 0
    link: int = NO_LINK  # how a note is joined to the next
    place: int = 0  # where a repeat goes back to, or the variable to set


COMMAND_CELLS = len(Command._fields)
COMMAND_BYTES = 4 * COMMAND_CELLS
HEADER_BYTES = 4 * (CHANNELS + 1)

# Macros may make a song's text this long, and no text has more commands than characters.
MAX_EXPANDED = 1 << 17
MAX_SCORE_BYTES = HEADER_BYTES + MAX_EXPANDED * COMMAND_BYTES


class SparseMemory(Memory):
    """A memory of zeros, in which only the pages that get used cost anything."""

    def __init__(self, size: int) -> None:
        self.size = size

    @cached_property
    def view(self) -> memoryview:  # type: ignore[override]
        """It is mapped at its first use, since in a browser a mapping costs all of its size."""
        return memoryview(mmap.mmap(-1, self.size, access=mmap.ACCESS_COPY))


def find_commands(scores: Memory, track: int, channel: int) -> tuple[int, int]:
    """The address and the number of a channel's commands, in a memory with a score a track."""
    score = MAX_SCORE_BYTES * track
    first, end = scores.get_cells(score + 4 * channel, 2)
    return score + HEADER_BYTES + COMMAND_BYTES * first, end - first


def command_at(scores: Memory, commands: int, place: int) -> Command:
    return Command(*scores.get_cells(commands + COMMAND_BYTES * place, COMMAND_CELLS))
