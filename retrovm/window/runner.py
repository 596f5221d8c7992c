"""Runs a session at 60 frames a second of real time, whatever the monitor or the host does."""

import time
from collections.abc import Callable

from retrovm.machine import Status
from retrovm.running.session import Session

BEAT_SECONDS = 1 / 60
MAX_BEATS = 6  # after a longer stall, the time is lost rather than made up in a rush
FAST_SPEED = 8


class Runner:
    def __init__(self, session: Session, clock: Callable[[], float] = time.perf_counter) -> None:
        self.speed = 1  # frames to a beat
        self.is_lent = False  # then somebody else runs the frames
        self.finished: Status | None = None  # once the session has reached its frame or label
        self._session = session
        self._clock = clock
        self._last_beat = clock()
        self._owed = 0
        self._idle_frames = 0  # that would have run, had the machine not ended
        self._seen_frames = session.machine.frames

    @property
    def owed(self) -> int:
        """The frames that are due, whoever runs them."""
        frames = self._session.machine.frames
        self._owed = max(0, self._owed - max(0, frames - self._seen_frames))
        self._seen_frames = frames
        return self._owed

    @property
    def spare_seconds(self) -> float:
        """How long there is nothing to do."""
        return 0 if self.owed else max(0, self._last_beat + BEAT_SECONDS - self._clock())

    def run(self) -> int:
        """Run the frames that are due, for about a beat at most. Returns the beats that passed."""
        now = self._clock()
        beats = int((now - self._last_beat) / BEAT_SECONDS)
        self._last_beat += beats * BEAT_SECONDS  # the remainder carries over, so nothing drifts
        self._owed = min(self.owed + beats * self.speed, MAX_BEATS * self.speed)
        self._count_idle_frames(beats * self.speed)
        while self.owed and not self.is_lent and self._clock() - now < BEAT_SECONDS:
            if status := self._session.advance(self._owed):
                self._owed = 0
                if status in ("until", "frames"):
                    self.finished = status
        return min(beats, MAX_BEATS)

    def _count_idle_frames(self, frames: int) -> None:
        """After a halt or a fault, the screens stay until the last frame would have come."""
        machine = self._session.machine
        if not machine.ending or self.is_lent:
            self._idle_frames = 0
            return
        self._idle_frames += frames
        if machine.frames + self._idle_frames >= self._session.last_frame:
            self.finished = machine.ending
