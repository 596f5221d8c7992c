"""Lets the machine, the window and a front end, such as the prompt or an editor, take turns."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Event
from typing import Protocol

from retrovm.debugger.core import Debugger
from retrovm.debugger.coroutine import Coroutine
from retrovm.debugger.travel import Interrupted, Stop
from retrovm.errors import RetroError
from retrovm.machine import NEVER
from retrovm.session.pacing import SLICE_FRAMES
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


class Turns:
    """A front end moves `debugger`, and calls `idle` for as long as it waits for its user."""

    def __init__(self, session: Session, terminated: Event | None = None) -> None:
        self.session = session
        self.patience = NEVER  # frames after which a move gives up, where no one can press Ctrl-C
        self.interrupted = Event()  # Any thread sets this to stop a move. The front end clears it.
        self.terminated = terminated or Event()  # This stops every move from now on.
        self.window: Window | None = None
        self._front_end: Coroutine | None = None  # when a window has the main thread
        self._next_turn = 0.0
        self._errand: tuple[Callable[[], None], Future[None]] | None = None
        self.debugger = self._new_debugger()

    def renew(self) -> Debugger:
        """Call this when the session has a new machine. The new debugger has no points."""
        self.debugger = self._new_debugger()
        if self.window:
            self.window.lend()
        return self.debugger

    def _new_debugger(self) -> Debugger:
        debugger = Debugger(self.session.machine, self.session.keep_history())
        debugger.travel.attend = self._attend
        debugger.last_frame = self._last_frame
        return debugger

    def run_beside(self, window: Window, front_end: Callable[[], None]) -> None:
        """The front end runs between the window's turns, and outlives the window.

        Call this on the main thread. It closes the window.
        """
        self.window = window
        self._front_end = coroutine = Coroutine(front_end)
        window.lend()

        def goes_on() -> bool:
            coroutine.resume()
            self._run_errand()
            return not coroutine.is_done

        try:
            window.run(goes_on)
        finally:
            window.close()
        self.window = None
        while not coroutine.is_done:
            coroutine.resume()

    def on_main_thread(self, work: Callable[[], None]) -> None:
        """For work that may touch the window, as a restart of the session does."""
        if not self.window:
            work()
            return
        done: Future[None] = Future()
        self._errand = work, done
        self._give_the_window_a_turn()
        done.result()

    def _run_errand(self) -> None:
        if not self._errand:
            return
        (work, done), self._errand = self._errand, None
        try:
            work()
            done.set_result(None)
        except RetroError as error:
            done.set_exception(error)

    def idle(self, wait: Callable[[float], object] = time.sleep) -> None:
        """Give the paused window a turn. Without one, `wait` for at most that many seconds."""
        if self.window:
            self.window.paused = True
            self._give_the_window_a_turn()
        else:
            wait(TURN_SECONDS)

    def arrive(self) -> Stop:
        """With --until, the debugger starts where a run would end."""
        debugger, session = self.debugger, self.session
        label = session.settings.until
        if label is None:
            return Stop("step")
        stop = debugger.frame(max(0, session.stops_count_from - session.machine.frames))
        if stop.reason == "frame" and session.machine.cpu.pc not in debugger.addresses(label):
            stop = debugger.until(label)
        return stop

    def _last_frame(self) -> int:
        """Where a move gives up: at --frames, or a while after the last scripted input."""
        session, now = self.session, self.session.machine.frames
        scripted = max((hold.end for hold in session.machine.script.holds), default=now)
        limit = session.last_frame if now < session.last_frame else NEVER
        waits_from = max(now, scripted, session.stops_count_from)
        return min(limit, waits_from + self.patience)

    def _attend(self, paced: bool) -> int:
        """Between the slices of a move, see to Ctrl-C and the window. See `Travel.attend`."""
        window = self.window
        if self.interrupted.is_set() or self.terminated.is_set():
            raise Interrupted
        if not window:
            return SLICE_FRAMES
        if time.monotonic() > self._next_turn or (paced and not window.frames_due):
            window.paused = not paced
            self._give_the_window_a_turn()
            was_closed = self.window is None
            if was_closed or (paced and window.paused):
                raise Interrupted
            if paced and window.has_input:
                self.debugger.history.drop_future()
        return window.frames_due if paced else SLICE_FRAMES

    def _give_the_window_a_turn(self) -> None:
        assert self._front_end
        self._front_end.pause()
        self._next_turn = time.monotonic() + TURN_SECONDS
