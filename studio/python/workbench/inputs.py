"""A run's whole input, which a full tape would forget, and the presses in it."""

from bisect import bisect_left

from retrovm import charset
from retrovm.input import BACKSPACE, BUTTON_BITS, ENTER, IDLE, Controls
from retrovm.replay.tape import Change, Tape

PRESSES_SHOWN = 1000
KEYS_SHOWN = 20
_KEY_NAMES = {ENTER: "⏎", BACKSPACE: "⌫"}


class Inputs:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self.changes: list[Change] = []
        self._presses: list[tuple[int, str]] = []
        self.follow()

    @property
    def latest_presses(self) -> list[tuple[int, str]]:
        return self._presses[-PRESSES_SHOWN:]

    def follow(self) -> None:
        """Call this whenever the tape has been extended or cut."""
        for rows in (self.changes, self._presses):
            while rows and rows[-1][0] >= self._tape.end:
                rows.pop()
        last, before = self.changes[-1] if self.changes else (-1, IDLE)
        first = bisect_left(self._tape.changes, last + 1, key=lambda change: change[0])
        for frame, controls in self._tape.changes[first:]:
            self.changes.append((frame, controls))
            if what := _pressed(before, controls):
                self._presses.append((frame, what))
            before = controls


def _pressed(before: Controls, now: Controls) -> str:
    down = now.buttons & ~before.buttons
    parts = [name.capitalize() for name, bit in BUTTON_BITS.items() if down & bit]
    if now.touch and not before.touch:
        parts.append(f"touch {now.touch[0]},{now.touch[1]}")
    if now.typed:
        keys = (_KEY_NAMES.get(key) or charset.decode([key]) for key in now.typed[:KEYS_SHOWN])
        parts.append(f"type {''.join(keys)}")
    return " + ".join(parts)
