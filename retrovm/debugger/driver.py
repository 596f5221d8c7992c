"""Runs a front end, such as the prompt or an editor's adapter, between the window's turns.

The front end is a generator, which yields whenever the window may have a turn.
"""

import time
from collections.abc import Callable, Generator, Iterator
from typing import Protocol

from retrovm.debugger.debugger import Debugger
from retrovm.debugger.points import Stop
from retrovm.machine import NEVER
from retrovm.session.pacing import SLICE_FRAMES
from retrovm.session.resumable import Result, Resumable, Slices
from retrovm.session.session import Session

TURN_SECONDS = 0.015  # how long the debugger may keep the window waiting


class Window(Protocol):
    """What the debugger needs of the window's console."""

    paused: bool

    @property
    def frames_due(self) -> int: ...

    @property
    def has_input(self) -> bool: ...

    def lend(self) -> None: ...

    def run(self, goes_on: Callable[[], bool]) -> object: ...

    def close(self) -> None: ...


class Driver:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.max_move_frames = NEVER  # A move gives up after these, where no one can press Ctrl-C.
        self.window: Window | None = None
        self._next_turn = 0.0
        self.debugger = self._new_debugger()

    def renew(self) -> Debugger:
        """Call this when the session has a new machine. The new debugger has no points."""
        self.debugger = self._new_debugger()
        if self.window:
            self.window.lend()
        return self.debugger

    def _new_debugger(self) -> Debugger:
        debugger = Debugger(self.session.machine, self.session.keep_history())
        debugger.moves.last_frame = self._last_frame
        return debugger

    def run(self, front_end: Iterator[None], window: Window | None) -> None:
        """Until the front end is done. It outlives the window, and this closes that."""

        def goes_on() -> bool:
            self._next_turn = time.monotonic() + TURN_SECONDS
            try:
                next(front_end)
            except StopIteration:
                return False
            return True

        if window:
            self.window = window
            window.lend()
            try:
                window.run(goes_on)
            finally:
                window.close()
            self.window = None
        while goes_on():
            pass

    def complete(
        self, work: Resumable[Result], is_interrupted: Callable[[], bool]
    ) -> Generator[None, None, Result]:
        """Run a move or a command to its end. Pausing or closing the window interrupts it too."""
        while not work.is_done:
            window, is_paced = self.window, work.is_paced
            is_early = window and is_paced and not window.frames_due
            if window and (is_early or time.monotonic() > self._next_turn):
                window.paused = not is_paced
                yield
                was_closed = self.window is None
                if was_closed or (is_paced and window.paused):
                    return work.interrupt()
                if is_paced and window.has_input:
                    self.debugger.history.drop_future()
            if is_interrupted():
                return work.interrupt()
            work.advance(window.frames_due if window and is_paced else SLICE_FRAMES)
        return work.result

    def idle(self, wait: Callable[[float], object]) -> Iterator[None]:
        """Give the paused window a turn. Without one, `wait` for at most that many seconds."""
        if self.window:
            self.window.paused = True
            yield
        else:
            wait(TURN_SECONDS)

    def first_stop(self) -> Slices[Stop]:
        """With --until, the debugger starts where a run would end."""
        debugger, session = self.debugger, self.session
        label = session.settings.until
        if label is None:
            return Stop("step")
        frames = max(0, session.stops_count_from - session.machine.frames)
        stop = yield from debugger.moves.frame(frames)
        if stop.reason == "frame" and session.machine.cpu.pc not in debugger.addresses(label):
            stop = yield from debugger.moves.until(label)
        return stop

    def _last_frame(self) -> int:
        """Where a move gives up: at --frames, or a while after the last scripted input."""
        session, now = self.session, self.session.machine.frames
        scripted = max((hold.end for hold in session.machine.script.holds), default=now)
        limit = session.last_frame if now < session.last_frame else NEVER
        waits_from = max(now, scripted, session.stops_count_from)
        return min(limit, waits_from + self.max_move_frames)
