"""Keeps the panel's picture up to date, without slowing the game."""

import time
from collections.abc import Callable

import numpy as np

from retrovm.devices.screens import VIDEO
from retrovm.display import Bytes
from retrovm.input import FRAME
from retrovm.memory import Memory
from retrovm.window.viewers.panel import ViewerPanel

REST_RATIO = 3  # While frames run, the panel rests this many times as long as its drawing took.


class Dock:
    def __init__(self, panel: ViewerPanel, clock: Callable[[], float] = time.perf_counter) -> None:
        self._panel, self._clock = panel, clock
        self._drawn_actions: int | None = None
        self._drawn_video = b""
        self._drawn_frame = 0
        self._rests_until = 0.0

    def refresh(self, memory: Memory, pointer: tuple[int, int] | None) -> "Bytes | None":
        """The panel's new picture as RGBA, or None if the last one is to stay."""
        panel, started, frame = self._panel, self._clock(), memory.get(FRAME)
        # A click is answered at once, and so is a step within a frame.
        is_urgent = panel.actions != self._drawn_actions
        if not is_urgent and frame != self._drawn_frame and started < self._rests_until:
            return None
        video = b"" if panel.shows_code else memory.read(VIDEO.start, len(VIDEO))
        has_changed = panel.code.has_changed() if panel.shows_code else video != self._drawn_video
        if not (is_urgent or has_changed or pointer != panel.pointer):
            return None
        self._drawn_actions, self._drawn_video, self._drawn_frame = panel.actions, video, frame
        panel.pointer = pointer
        picture = np.asarray(panel.draw(memory).convert("RGBA"))
        now = self._clock()
        self._rests_until = now + REST_RATIO * (now - started)
        return picture
