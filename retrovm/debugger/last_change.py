"""Finds the last change of something drawn, without stopping at every write of a long history.

The search is coarse first: checkpoints, then frames, then parts of a frame. Only a short stretch
is gone over write by write. A change that is undone again between two looks is not seen, so the
latest frames are always gone over write by write, since a game may wipe and redraw in each.
"""

from typing import NamedTuple

from retrovm.debugger.accesses import after_writes
from retrovm.debugger.points import Stop, Watchpoint
from retrovm.debugger.screen_targets import ScreenTarget
from retrovm.debugger.stop_finder import Goal, StopFinder
from retrovm.errors import RetroError
from retrovm.machine import Machine
from retrovm.session.history import History
from retrovm.session.resumable import Interrupted, Slices

EXACT_FRAMES = 3  # The latest frames are gone over write by write,
EXACT_CYCLES = 200_000  # but no more of them than this.
RECENT_FRAMES = 300  # These are looked at frame by frame, whatever the checkpoints say.
PARTS = 32
SHORT_CYCLES = 1000


class Stretch(NamedTuple):
    """In cycles. The thing looks as it does now at the end, but not at the start."""

    start: int
    end: int


class LastChange:
    def __init__(self, machine: Machine, history: History, target: ScreenTarget) -> None:
        self._machine, self._history, self._target = machine, history, target
        self._present = machine.snapshot()
        self._look = target.look()
        self._frame_ends: list[int] = []  # of the frames that were last looked at
        self._finder = StopFinder(machine, history)
        self._finder.points[0] = Watchpoint(
            0, target, None, after_writes(machine, target.addresses)
        )

    def go(self) -> Slices[Stop]:
        """Unless it finds the change, the machine is left where it was."""
        try:
            with self._machine.unobserved():
                stop = yield from self._search()
        except Interrupted:
            stop = Stop("interrupted")
        if not stop.change:
            self._machine.restore(self._present)
        if stop.reason == "start":
            raise RetroError(f"{self._target.text} has been as it is since the history began")
        # A device and an instruction may both have changed it in one step.
        return (stop, *stop.also)[-1]._replace(point=None, also=())

    def _search(self) -> Slices[Stop]:
        first, now = self._history.first_cycle, self._present.cycles
        recent, differing, following = self._from_checkpoints()
        stretch = yield from self._by_frames(max(recent, differing), now)

        latest_frames = self._frame_ends[-1 - EXACT_FRAMES :]
        self._machine.restore(self._present)
        exact_from = max(latest_frames[0], now - EXACT_CYCLES)
        stop = yield from self._finder.backward(Goal(), first_cycle=exact_from)
        if stop.reason != "start":
            return stop

        if not stretch and differing >= first:
            stretch = yield from self._by_frames(differing, following)
        if not stretch:  # All checkpoints agree, but something may have come and gone.
            stretch = yield from self._by_frames(first, recent)
        if not stretch:
            return Stop("start")
        start, end = yield from self._narrowed(stretch)
        yield from self._history.seek_in_slices(end)
        return (yield from self._finder.backward(Goal(), first_cycle=start - 1))

    def _from_checkpoints(self) -> tuple[int, int, int]:
        """The cycles of three checkpoints: the one that the recent frames follow, the last at
        which the thing differs (or -1), and the one after that.
        """
        now = self._present.cycles
        recent, differing, following = self._history.first_cycle, -1, now
        for position, data in self._history.samples(self._target.addresses):
            if position.cycles >= now:
                break
            if position.frames <= self._present.frames - RECENT_FRAMES:
                recent = position.cycles
            if self._target.look_of(data) != self._look:
                differing, following = position.cycles, now
            else:
                following = min(following, position.cycles)
        return recent, differing, following

    def _by_frames(self, start: int, end: int) -> Slices[Stretch | None]:
        """The last frame, or part of one, that begins with the thing other than it is now."""
        machine = self._machine
        yield from self._history.seek_in_slices(start)
        self._frame_ends = [machine.cycles]
        stretch = None
        while machine.cycles < end and not machine.ending:
            before, frames = machine.cycles, machine.frames
            differs = self._target.look() != self._look
            yield False
            self._history.run(1, cycles=end - before)
            if differs:
                stretch = Stretch(before, machine.cycles)
            if machine.frames > frames:
                self._frame_ends.append(machine.cycles)
        return stretch

    def _narrowed(self, stretch: Stretch) -> Slices[Stretch]:
        while stretch.end - stretch.start > SHORT_CYCLES:
            part = (stretch.end - stretch.start) // PARTS
            narrower = stretch
            yield from self._history.seek_in_slices(stretch.start)
            while (before := self._machine.cycles) < stretch.end:
                differs = self._target.look() != self._look
                yield from self._history.seek_in_slices(min(before + part, stretch.end))
                if differs:
                    narrower = Stretch(before, self._machine.cycles)
            if narrower == stretch:  # One instruction takes all these cycles.
                break
            stretch = narrower
        return stretch
