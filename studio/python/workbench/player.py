"""Moves along a timeline, a little in each call, so that the page is never kept waiting."""

import time
from collections import deque
from collections.abc import Callable
from itertools import pairwise

from retrovm.debugger.moves import Moves
from retrovm.debugger.points import Stop
from retrovm.debugger.stop_finder import Goal
from retrovm.errors import RetroError
from retrovm.input import IDLE, Controls
from retrovm.session.pacing import SLICE_FRAMES
from retrovm.session.resumable import Interrupted, Result, Resumable, Slices
from retrovm.session.synth import Synth
from workbench.bookmarks import Bookmark, CycleBookmark
from workbench.timeline import Timeline

CALL_SECONDS = 0.015  # No slice begins after this, and a slice takes about 10 ms.
MAX_STEP_FRAMES = 3600  # A step gives up this far beyond the recorded input.

STEPS: dict[str, Callable[..., Resumable[Stop]]] = {
    "word": Moves.word,
    "line": Moves.step,
    "over": Moves.next,
    "out": Moves.finish,
    "frame": Moves.frame,
    "breakpoint": Moves.resume,
}
NO_STOP = Stop("step")


class Player:
    """Each command begins some work, which `go_on` then does."""

    def __init__(self, timeline: Timeline, bookmark: Bookmark) -> None:
        self.timeline, self._machine = timeline, timeline.machine
        self._moves = timeline.debugger.moves
        self._moves.last_frame = lambda: timeline.last_frame + MAX_STEP_FRAMES
        # This is the user's place, for as long as the machine has not come there.
        self.bookmark: Bookmark | None = bookmark
        self.stop = NO_STOP
        # If the stop tells what drew a pixel, this is the pixel and the moment of asking.
        self.question: CycleBookmark | None = None
        self.has_given_up = False  # Whether the last step came to MAX_STEP_FRAMES.
        self.sound: list[bytes] = []
        self._waiting: deque[Controls] = deque()  # No frame has taken these yet.
        self._synth: Synth | None = None
        self._work: Resumable[Stop] | None = Resumable(_interruptible(self._return_to(bookmark)))

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    @property
    def is_searching(self) -> bool:
        """The machine is on its way through moments that are not worth showing."""
        return self._work is not None and not self._work.is_paced

    def go_on(self) -> None:
        work, self._work = self._work, None  # An error ends it.
        if work:
            advance_for_a_call(work)
            if work.is_done:
                self.stop = work.result
            else:
                self._work = work

    def interrupt(self) -> None:
        work, self._work = self._work, None
        if work:
            work.interrupt()

    def play(self, controls: list[Controls]) -> None:
        self.interrupt()
        if self._machine.ending or not controls:
            return
        # Of what there was no time for, each change is still played, so a slow game does not lag.
        held = [self.timeline.tape.controls(self._machine.next_frame - 1), *self._waiting]
        late = [now for before, now in pairwise(held) if now != before or now.typed]
        self._waiting = deque([*late, *controls])
        # Running would leave the program's first word before it looked for a breakpoint there.
        is_new_start = self._machine.cycles == 0 and self.stop.reason != "breakpoint"
        first = self.timeline.debugger.finder.arrival(Goal()) if is_new_start else None
        self._begin(self._play(self._machine.frames + len(controls), first))

    def step(self, name: str, is_backward: bool) -> None:
        if name not in STEPS:
            raise RetroError(f"the steps are {', '.join(STEPS)}")
        self.interrupt()
        if is_backward or not self._machine.ending:
            self._jump(self._step(name, is_backward))

    def seek(self, frame: int) -> None:
        self._jump(self._seek(frame))

    def who_drew(self, x: int, y: int) -> None:
        self._jump(self._who_drew(x, y, self.stop, self.question))

    def _jump(self, slices: Slices[Stop]) -> None:
        self.interrupt()
        self._waiting.clear()
        self._synth = None
        self._begin(slices)

    def _begin(self, slices: Slices[Stop]) -> None:
        self.stop, self.question, self.has_given_up = NO_STOP, None, False
        self._work = Resumable(_interruptible(slices))
        self.bookmark = None

    def _return_to(self, bookmark: Bookmark) -> Slices[Stop]:
        yield False
        if (yield from bookmark.go(self.timeline)):
            self.bookmark = None
            if isinstance(bookmark, CycleBookmark) and bookmark.pixel:
                return (yield from self._who_drew(*bookmark.pixel, NO_STOP, None))
        return NO_STOP

    def _step(self, name: str, is_backward: bool) -> Slices[Stop]:
        stop = yield from STEPS[name](self._moves, reverse=is_backward)
        self.has_given_up = stop.reason == "frame" and name != "frame"
        return stop

    def _who_drew(
        self, x: int, y: int, old_stop: Stop, old_question: CycleBookmark | None
    ) -> Slices[Stop]:
        question = CycleBookmark.of(self.timeline)._replace(pixel=(x, y))
        try:
            stop = yield from self._moves.who_drew(f"pixel[{x},{y}]")
        except RetroError:  # The machine has not moved, so the last answer still holds.
            self.stop, self.question = old_stop, old_question
            raise
        self.question = question if stop.change else None
        return stop

    def _seek(self, frame: int) -> Slices[Stop]:
        """The last frame of a run that has ended shows that ending."""
        end, ending = self.timeline.history.furthest
        frame = min(max(0, frame), self.timeline.last_frame)
        is_to_ending = ending is not None and frame > 0 and frame == end.frames
        yield from self.timeline.history.seek_frame_in_slices(frame + is_to_ending)
        return NO_STOP

    def _play(self, last_frame: int, stop: Stop | None) -> Slices[Stop]:
        machine = self._machine
        synth = self._synth = self._synth or Synth(machine.memory)
        machine.set_player(self._waiting.popleft)
        try:
            while not stop and machine.frames < last_frame:
                yield True
                frame = machine.frames
                stop = self._play_slice()
                if machine.frames > frame:
                    self.sound.append(synth.frame_bytes())
        finally:
            machine.set_player(None)
        return stop or NO_STOP

    def _play_slice(self) -> Stop | None:
        """Each slice is a move of its own, so that even an endless frame sees a new breakpoint."""
        machine, frame = self._machine, self._machine.frames
        is_recorded = frame == machine.next_frame < self.timeline.tape.end
        if is_recorded and self._waiting[0] != IDLE:
            self.timeline.drop_future()
            is_recorded = False
        move = self._moves.frame()
        move.advance(1)
        if is_recorded and machine.next_frame > frame:
            self._waiting.popleft()
        stop = move.interrupt()
        return None if stop.reason in ("frame", "interrupted") else stop


def advance_for_a_call(work: Resumable[Result]) -> None:
    deadline = time.perf_counter() + CALL_SECONDS
    while not work.is_done and time.perf_counter() < deadline:
        work.advance(SLICE_FRAMES)


def _interruptible(slices: Slices[Stop]) -> Slices[Stop]:
    try:
        return (yield from slices)
    except Interrupted:
        return Stop("interrupted")
