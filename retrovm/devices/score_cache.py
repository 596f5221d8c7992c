"""The score that each track last parsed, so that playing it needs no parser.

The cache is in no snapshot, and a restore or the ROM may change a track's text at any time. So each
score is kept with a copy of its text, which is compared before the score is used. A cache of zeros
is valid: it says that the empty text has the empty score.
"""

import mmap

from retrovm.devices import mml
from retrovm.devices.base import MAX_TEXT, on_host
from retrovm.devices.score import EMPTY_SCORE, MAX_SCORE_BYTES
from retrovm.devices.sequencer import TRACKS
from retrovm.media.art import sounds
from retrovm.memory import Memory

# The scores come first, where the sequencer looks for them. These tables have an item a track.
TEXTS = TRACKS * MAX_SCORE_BYTES
TEXT_LENGTHS = TEXTS + TRACKS * MAX_TEXT
ARE_ILLEGAL = TEXT_LENGTHS + 4 * TRACKS  # 1 if the text is not MML
STOCK_NUMBERS = ARE_ILLEGAL + 4 * TRACKS  # one more than the number of a stock song, or else 0
CACHE_BYTES = STOCK_NUMBERS + 4 * TRACKS


def empty_cache_memory() -> Memory:
    """There is room for the longest songs, but only the pages that get used cost anything."""
    memory = Memory(0)
    memory.size = CACHE_BYTES
    memory.view = memoryview(mmap.mmap(-1, CACHE_BYTES, access=mmap.ACCESS_COPY))
    return memory


class ScoreCache:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def text(self, track: int) -> tuple[int, int]:
        """The address and length of its text, in the cache's memory."""
        return TEXTS + MAX_TEXT * track, self.memory.get(TEXT_LENGTHS + 4 * track)

    def is_legal(self, track: int) -> bool:
        return self.memory.get(ARE_ILLEGAL + 4 * track) == 0

    def holds(self, track: int, source: Memory, address: int, length: int) -> bool:
        kept, kept_length = self.text(track)
        return length == kept_length and source.equals(address, length, self.memory, kept)

    def load(self, track: int, source: Memory, address: int, length: int) -> None:
        """Text that is not MML gets the empty score."""
        if not self.holds(track, source, address, length):
            self._parse_from(track, source, address, length)

    def load_stock_song(self, track: int, song: int) -> None:
        if self.memory.get(STOCK_NUMBERS + 4 * track) != song + 1:
            self._parse_stock_song(track, song)

    @on_host
    def _parse_from(self, track: int, source: Memory, address: int, length: int) -> None:
        self._parse(track, source.read(address, length))

    @on_host
    def _parse_stock_song(self, track: int, song: int) -> None:
        self._parse(track, sounds.table("songs.txt")[song])
        self.memory.set(STOCK_NUMBERS + 4 * track, song + 1)

    @on_host
    def _parse(self, track: int, text: bytes) -> None:
        score = mml.parse(text)
        self.memory.write(MAX_SCORE_BYTES * track, score or EMPTY_SCORE)
        self.memory.write(TEXTS + MAX_TEXT * track, text)
        self.memory.set(TEXT_LENGTHS + 4 * track, len(text))
        self.memory.set(ARE_ILLEGAL + 4 * track, int(score is None))
        self.memory.set(STOCK_NUMBERS + 4 * track, 0)
