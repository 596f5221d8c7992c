"""Input that is planned ahead: which controls are held over which frames."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from retrovm.common import charset
from retrovm.common.errors import RetroError, check_range, suggestion
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.input import BACKSPACE, BUTTON_BITS, ENTER, IDLE, Controls

MAX_FRAME = 2**40


class Hold(NamedTuple):
    start: int
    end: int  # the first frame without it
    controls: Controls


def pressing(button: str) -> Controls:
    if button.lower() not in BUTTON_BITS:
        hint = suggestion(button.lower(), BUTTON_BITS) or f"; try {', '.join(BUTTON_BITS)}"
        raise RetroError(f"there is no button '{button}'{hint}")
    return Controls(buttons=BUTTON_BITS[button.lower()])


def touching(x: int, y: int) -> Controls:
    return Controls(touch=(check_range("x", x, 0, WIDTH - 1), check_range("y", y, 0, HEIGHT - 1)))


def unescape(text: str) -> str:
    """Enter and Backspace, as they are written on a command line."""
    return re.sub(r"\\([nb\\])", lambda match: {"n": "\n", "b": "\b"}.get(match[1], "\\"), text)


def typing(text: str) -> Controls:
    special = {"\n": ENTER, "\b": BACKSPACE}
    try:
        return Controls(typed=tuple(special.get(key) or charset.encode(key)[0] for key in text))
    except ValueError as error:
        raise RetroError(f"cannot type that: {error}") from None


class Script:
    def __init__(self, holds: Iterable[Hold] = ()) -> None:
        self.holds = list(holds)
        self._steady = range(0)  # the frames for which `_controls` is known to be right
        self._controls = IDLE

    def add(self, start: int, frames: int, controls: Controls) -> None:
        start = check_range("the frame", start, 0, MAX_FRAME)
        frames = check_range("the number of frames", frames, 1, MAX_FRAME)
        self.holds.append(Hold(start, start + frames, controls))
        self._steady = range(0)

    def controls(self, frame: int) -> Controls:
        """Frames are asked for in order, so whatever has ended is forgotten."""
        if frame not in self._steady:
            self.holds = ahead = [hold for hold in self.holds if hold.end > frame]
            self._controls = IDLE
            for hold in ahead:
                if hold.start <= frame:
                    self._controls = self._controls.merge(hold.controls)
            changes = (hold.start if hold.start > frame else hold.end for hold in ahead)
            self._steady = range(frame, min(changes, default=2 * MAX_FRAME))
        return self._controls
