"""Where the user is in a run, and the way to that place in another build of the program."""

from contextlib import suppress
from typing import NamedTuple

from retrovm.debugger.remap import moved_line
from retrovm.errors import RetroError
from retrovm.replay.state import Ending
from retrovm.session.resumable import Slices
from retrovm.symbols import LineSpan, SourceMap, SourcePlace, WordSpan
from workbench.timeline import Timeline

# A run that had ended looks so many frames further for its new end, which may never come. What
# follows a mended fault is most often the rest of a game.
FRAMES_TO_NEW_END = {"halted": 3600, "fault": 60}
MAX_ARRIVALS = 500  # At one word in one frame. Counting more would hold up the edit.


class CycleBookmark(NamedTuple):
    """The moment of a link. Cycles alone would not tell apart the frames that use none."""

    frame: int
    cycles: int
    pixel: tuple[int, int] | None = None  # The link goes on from there to what drew this.

    @classmethod
    def of(cls, timeline: Timeline) -> "CycleBookmark":
        """A fault costs no cycle, so one more tells it from the moment just before it."""
        machine = timeline.machine
        return cls(machine.frames, machine.cycles + (machine.ending == "fault"))

    def go(self, timeline: Timeline) -> Slices[bool]:
        """Gives whether the user's place is now the machine's. An early ending leaves it ahead."""
        yield from timeline.history.seek_frame_in_slices(self.frame)
        if timeline.machine.cycles < self.cycles:
            yield from timeline.history.seek_in_slices(self.cycles)
        return CycleBookmark.of(timeline)[:2] >= self[:2]


class EditBookmark(NamedTuple):
    """The moment at which a build was replaced."""

    old: Timeline  # Its machine is free to be moved.
    frame: int
    cycles: int
    address: int | None  # Of the next instruction, if the frame had begun.
    ending: Ending | None

    @classmethod
    def of(cls, timeline: Timeline) -> "EditBookmark":
        machine = timeline.machine
        address = machine.cpu.pc if machine.next_frame > machine.frames else None
        return cls(timeline, machine.frames, machine.cycles, address, machine.ending)

    def go(self, timeline: Timeline) -> Slices[bool]:
        machine, history = timeline.machine, timeline.history
        yield from history.seek_frame_in_slices(self.frame)
        if self.ending:
            yield from history.seek_frame_in_slices(self.frame + FRAMES_TO_NEW_END[self.ending])
            if machine.ending:
                return machine.frames >= self.frame
        elif machine.ending:
            return False
        elif self.address is None or (yield from self._go_to_arrival(timeline, self.address)):
            return True
        elif machine.ending:
            return False
        yield from history.seek_frame_in_slices(self.frame)
        timeline.drop_future(keep_input=True)
        return True

    def _go_to_arrival(self, timeline: Timeline, old_address: int) -> Slices[bool]:
        """Come to the same word as many times as the old build had in this frame."""
        address = _same_word(old_address, self.old, timeline)
        if address is None:
            return False
        yield from self.old.history.seek_frame_in_slices(self.frame)
        arrivals = 0
        while self.old.machine.cycles < self.cycles:
            arrivals += 1
            if arrivals > MAX_ARRIVALS or not (yield from _next_arrival(self.old, old_address)):
                return False
        for _ in range(arrivals):
            if not (yield from _next_arrival(timeline, address)):
                return False
        return True


Bookmark = CycleBookmark | EditBookmark


def _next_arrival(timeline: Timeline, address: int) -> Slices[bool]:
    """Gives False if the frame or the run ends first."""
    machine = timeline.machine
    frame, start = machine.frames, machine.cycles
    while machine.cycles == start or machine.cpu.pc != address:
        yield False
        timeline.history.run(1, until=[address])
        if machine.ending or machine.frames > frame:
            return False
    return True


def _same_word(address: int, old: Timeline, new: Timeline) -> int | None:
    """In a line that was edited, this is its first word."""
    old_map, new_map = old.build.rom.map, new.build.rom.map
    place = old_map.place(address)
    old_words = _words_of_line(old_map, place)
    if place.library or address not in old_words:
        return None
    with suppress(RetroError):  # The line or its file may be gone.
        line = moved_line(place, old.debugger, new.debugger)
        moved = new.debugger.place(f"{place.file}:{line}")
        if moved and (words := _words_of_line(new_map, moved)):
            is_same = old_map.text(place) == new_map.text(moved) and len(words) == len(old_words)
            return words[old_words.index(address) if is_same else 0]
    return None


def _words_of_line(source_map: SourceMap, place: SourcePlace) -> list[int]:
    line = place.source, place.line
    spans: tuple[LineSpan | WordSpan, ...] = (*source_map.spans, *source_map.words)
    return sorted({span.address for span in spans if (span.source, span.line) == line})
