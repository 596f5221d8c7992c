"""Input that is planned ahead: which controls are held over which frames."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from retrovm import charset
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.errors import RetroError, check_range, suggestion
from retrovm.input import BACKSPACE, BUTTON_BITS, ENTER, IDLE, Controls
from retrovm.replay.tape import NO_PLAN, Change, Plan

MAX_FRAME = 2**40
LAST_CHANGE = 4 * MAX_FRAME  # later than any hold's end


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
    """Frames are asked about in order, so whatever has ended is forgotten."""

    def __init__(self, holds: Iterable[Hold] = ()) -> None:
        self.holds = list(holds)
        self._steady = range(0)  # the frames for which `_controls` is known to be right
        self._controls = IDLE
        self._plan = NO_PLAN

    def add(self, start: int, frames: int, controls: Controls) -> None:
        start = check_range("the frame", start, 0, MAX_FRAME)
        frames = check_range("the number of frames", frames, 1, MAX_FRAME)
        self.holds.append(Hold(start, start + frames, controls))
        self._steady, self._plan = range(0), NO_PLAN

    def controls(self, frame: int) -> Controls:
        if frame not in self._steady:
            changes = self._changes(frame)
            _, self._controls = next(changes)
            next_change, _ = next(changes, (LAST_CHANGE, IDLE))
            self._steady = range(frame, next_change)
        return self._controls

    def plan(self, frame: int) -> Plan:
        """One that covers that frame, unless keys are typed in it."""
        if frame >= self._plan.end:
            self._plan = Plan.of(self._changes(frame), LAST_CHANGE)
        return self._plan

    def _changes(self, first: int) -> Iterator[Change]:
        """The controls of that frame, and of each later one in which a hold starts or ends."""
        self.holds = holds = [hold for hold in self.holds if hold.end > first]
        toggled: dict[int, set[int]] = defaultdict(set, {first: set()})
        for index, hold in enumerate(holds):
            toggled[max(first, hold.start)].add(index)
            toggled[hold.end].add(index)
        active: set[int] = set()
        for frame in sorted(toggled):
            active ^= toggled[frame]
            yield (
                frame,
                reduce(Controls.merge, [holds[i].controls for i in sorted(active)] or [IDLE]),
            )
