"""The built-in effects and drums, numbered as one list of recordings with the effects first."""

from functools import cache

from retrovm.devices import mml
from retrovm.devices.score import COMMAND_BYTES, HEADER_BYTES
from retrovm.devices.sound import EFFECTS
from retrovm.memory import Memory
from retrovm.stock import sounds

FIRST_DRUM_NOTE = min(sounds.table("drums.txt"))
DRUMS = len(sounds.table("drums.txt"))
ENTRIES = [
    entry
    for name in ("effects.txt", "drums.txt")
    for _, entry in sorted(sounds.entries(name).items())
]
RECORDINGS = len(ENTRIES)
PEAKS = tuple(entry.peak for entry in ENTRIES)


def drum(note: int) -> int:
    """Its recording. Notes beyond the kit go round it again."""
    return EFFECTS + (note - FIRST_DRUM_NOTE) % DRUMS


def scores() -> Memory:
    """It starts with the address of each recording's score."""
    parsed = _parsed()
    memory = Memory(4 * RECORDINGS + sum(map(len, parsed)))
    address = 4 * RECORDINGS
    for recording, score in enumerate(parsed):
        memory.set(4 * recording, address)
        memory.write(address, score)
        address += len(score)
    return memory


def find_commands(scores: Memory, recording: int, channel: int) -> tuple[int, int]:
    """The address and the number of a channel's commands."""
    score = scores.get(4 * recording)
    first, end = scores.get_cells(score + 4 * channel, 2)
    return score + HEADER_BYTES + COMMAND_BYTES * first, end - first


@cache
def _parsed() -> list[bytes]:
    parsed = []
    for entry in ENTRIES:
        score = mml.parse(entry.mml)
        assert score, f"This built-in sound is not MML: {entry.mml!r}"
        parsed.append(score)
    return parsed
