"""The score that each track last parsed, so that a song is not parsed again for every note.

The cache is in no snapshot, and a restore or the ROM may change a track's text at any time. So each
score is kept with a copy of its text, which is compared before the score is used. A cache of zeros
is valid: it says that the empty text has the empty score. Since no ROM can see the cache, a service
may change it and then fault.
"""

from itertools import accumulate

from retrovm.devices import mml
from retrovm.devices.base import MAX_TEXT, Record, with_fields
from retrovm.devices.score import HEADER_BYTES, MAX_SCORE_BYTES, SparseMemory
from retrovm.devices.sequencer import TRACKS
from retrovm.memory import Memory
from retrovm.stock import sounds

STOCK_TEXTS = [text for _, text in sorted(sounds.table("songs.txt").items())]
# A table of the subset has rows of one length, so the songs are laid end to end.
STOCK_TEXT = b"".join(STOCK_TEXTS)
STOCK_STARTS = list(accumulate(map(len, STOCK_TEXTS), initial=0))


@with_fields
class CacheSlot(Record):
    """What is known of one track's text."""

    length: int
    error_plus_one: int  # The offset of its error; 0 stands for mml.NO_ERROR.
    stock_song_plus_one: int  # The number of the stock song that it is; 0 stands for none.


# The scores come first, where the sequencer looks for them. These tables have an item a track.
TEXTS = TRACKS * MAX_SCORE_BYTES
SLOTS = TEXTS + TRACKS * MAX_TEXT
WORKSPACE = SLOTS + TRACKS * CacheSlot.size()  # the parser's
CACHE_BYTES = WORKSPACE + mml.workspace_bytes(MAX_TEXT)


def empty_cache_memory() -> Memory:
    """There is room for the longest songs, but only the pages that get used cost anything."""
    return SparseMemory(CACHE_BYTES)


class ScoreCache:
    """No text that it is given may be longer than MAX_TEXT."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._parser = mml.Parser(memory, WORKSPACE, MAX_TEXT)

    def text(self, track: int) -> tuple[int, int]:
        """The address and length of its text, in the cache's memory."""
        return TEXTS + MAX_TEXT * track, self._slot(track).length

    def error(self, track: int) -> int:
        """The offset at which its text stops being MML, or mml.NO_ERROR."""
        return self._slot(track).error_plus_one - 1

    def is_legal(self, track: int) -> bool:
        return self.error(track) == mml.NO_ERROR

    def holds(self, track: int, source: Memory, address: int, length: int) -> bool:
        kept, kept_length = self.text(track)
        return length == kept_length and source.equals(address, length, self.memory, kept)

    def find_error(self, source: Memory, address: int, length: int) -> int:
        """What `error` would give for this text. No track's score changes."""
        # Many games define a sound effect anew each time that they play it.
        for track in range(TRACKS):
            if self.holds(track, source, address, length):
                return self.error(track)
        return self._parser.read(source, address, length)

    def load(self, track: int, source: Memory, address: int, length: int) -> None:
        """Text that is not MML gets the empty score."""
        if not self.holds(track, source, address, length):
            source.copy_to(address, length, self.memory, TEXTS + MAX_TEXT * track)
            self._parse(track, length)
            self._slot(track).stock_song_plus_one = 0

    def load_stock_song(self, track: int, song: int) -> None:
        if self._slot(track).stock_song_plus_one != song + 1:
            start = STOCK_STARTS[song]
            length = STOCK_STARTS[song + 1] - start
            for offset in range(length):
                self.memory.set_byte(TEXTS + MAX_TEXT * track + offset, STOCK_TEXT[start + offset])
            self._parse(track, length)
            self._slot(track).stock_song_plus_one = song + 1

    def _slot(self, track: int) -> CacheSlot:
        return CacheSlot.at(self.memory, SLOTS, track)

    def _parse(self, track: int, length: int) -> None:
        """The track's new text is in its place already."""
        self._slot(track).length = length
        error = self._parser.read(self.memory, *self.text(track))
        self._slot(track).error_plus_one = error + 1
        if error == mml.NO_ERROR:
            self._parser.write_score(MAX_SCORE_BYTES * track)
        else:
            self.memory.fill(MAX_SCORE_BYTES * track, HEADER_BYTES, 0)
