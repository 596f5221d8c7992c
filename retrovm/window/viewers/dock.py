"""Keeps the panel up to date in its place in the window, without slowing the game."""

import time
from collections.abc import Callable

import numpy as np
from PIL import Image

from retrovm.devices.screens import VIDEO
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.window.layout import VIEWER_PANEL
from retrovm.window.scene import ImagePatch
from retrovm.window.viewers.panel import ViewerPanel

REST_RATIO = 3  # After drawing, the panel rests this many times as long as the drawing took.


class Dock:
    """Points are pixels of the window's layout."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._panel = ViewerPanel()
        self._clock = clock
        self._image = Image.new("RGB", (VIEWER_PANEL.width, VIEWER_PANEL.height))
        self._drawn_video = b""
        self._rests_until = 0.0

    def click(self, x: int, y: int) -> None:
        self._panel.click(x - VIEWER_PANEL.x, y - VIEWER_PANEL.y)
        self._drawn_video = b""

    def refresh(self, memory: Memory, pointer: tuple[int, int] | None) -> list[ImagePatch]:
        """The panel's new picture, or nothing if the last one is to stay."""
        started = self._clock()
        if started < self._rests_until:
            return []
        point = VIEWER_PANEL.nearest(*pointer) if pointer and VIEWER_PANEL.holds(*pointer) else None
        video = memory.read(VIDEO.start, len(VIDEO))
        if video == self._drawn_video and point == self._panel.pointer:
            return []
        self._drawn_video, self._panel.pointer = video, point
        self._image = self._panel.draw(memory)
        patch = ImagePatch(VIEWER_PANEL.x, VIEWER_PANEL.y, np.asarray(self._image.convert("RGBA")))
        now = self._clock()
        self._rests_until = now + REST_RATIO * (now - started)
        return [patch]

    def mark(self, screens: Bytes) -> Bytes:
        return self._panel.mark(screens)

    def paste_on(self, image: Image.Image) -> None:
        image.paste(self._image, (VIEWER_PANEL.x, VIEWER_PANEL.y))
