"""Runs a session at 60 frames a second of real time, whatever the monitor or the host does."""

import time
from collections.abc import Callable

from retrovm.replay.state import Status
from retrovm.session.session import BaseSession, Session

TICK_SECONDS = 1 / 60  # A tick is the real time of one frame at normal speed.
MAX_TICKS = 6  # After a longer stall, the time is lost rather than made up in a rush.
FAST_SPEED = 8


class FrameRunner:
    def __init__(
        self, session: BaseSession, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.speed = 1  # This many frames run in each tick.
        self.debugger_runs_frames = False
        self.finished: Status | None = None  # This is set at the last frame or at the label.
        self._session = session
        self._clock = clock
        self._last_tick = clock()
        self._frames_due = 0
        self._idle_frames = 0  # This many would have run, had the machine not ended.
        self._seen_frames = session.machine.frames

    @property
    def frames_due(self) -> int:
        """The frames that are due, whoever runs them."""
        frames = self._session.machine.frames
        self._frames_due = max(0, self._frames_due - max(0, frames - self._seen_frames))
        self._seen_frames = frames
        return self._frames_due

    @property
    def is_catching_up(self) -> bool:
        return isinstance(self._session, Session) and self._session.is_catching_up

    @property
    def spare_seconds(self) -> float:
        """How long there is nothing to do."""
        if self.is_catching_up:
            return 0
        return 0 if self.frames_due else max(0, self._last_tick + TICK_SECONDS - self._clock())

    def start_now(self) -> None:
        """Real time begins, with one tick due at once."""
        self._last_tick = self._clock() - TICK_SECONDS

    def forget_delay(self) -> None:
        """Time that has been lost since the last run is not to be made up."""
        self._last_tick = max(self._last_tick, self._clock() - TICK_SECONDS)

    def run(self) -> int:
        """Run the frames that are due, for about a tick at most. Returns the ticks that passed."""
        if isinstance(self._session, Session) and self._session.is_catching_up:
            self._catch_up(self._session)
            return 0
        now = self._clock()
        ticks = int((now - self._last_tick) / TICK_SECONDS)
        self._last_tick += ticks * TICK_SECONDS  # The remainder carries over, so nothing drifts.
        self._frames_due = min(self.frames_due + ticks * self.speed, MAX_TICKS * self.speed)
        self._count_idle_frames(ticks * self.speed)
        deadline, session = now + TICK_SECONDS, self._session
        while self.frames_due and not self.debugger_runs_frames and self._clock() < deadline:
            machine = session.machine
            if status := session.advance(self._frames_due):
                self._frames_due = 0
                if status in ("until", "frames"):
                    self.finished = status
            # A new machine waits for the next turn, which gives it its breakpoints.
            if session.has_hit_break or session.machine is not machine:
                break
        return min(ticks, MAX_TICKS)

    def _catch_up(self, session: Session) -> None:
        """Run at full speed for a tick. Real time begins again afterwards."""
        deadline = self._clock() + TICK_SECONDS
        while session.is_catching_up and not self.finished and self._clock() < deadline:
            if (status := session.catch_up()) in ("until", "frames"):
                self.finished = status
        self._last_tick, self._frames_due = self._clock(), 0

    def _count_idle_frames(self, frames: int) -> None:
        """After a halt or a fault, the screens stay until the last frame would have come."""
        machine = self._session.machine
        if not machine.ending or self.debugger_runs_frames:
            self._idle_frames = 0
            return
        self._idle_frames += frames
        if machine.frames + self._idle_frames >= self._session.last_frame:
            self.finished = machine.ending
