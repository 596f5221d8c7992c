"""What Select asks of the window: a press is for the prompt, and a hold for the menu."""

import time
from collections.abc import Callable

from retrovm.input import BUTTON_BITS
from retrovm.window.latch import Latch

HOLD_SECONDS = 1.5
SELECT = BUTTON_BITS["select"]


class SelectButton:
    """It takes nothing from the latch, so the machine sees the button too."""

    def __init__(self, latch: Latch, clock: Callable[[], float] = time.monotonic) -> None:
        self._latch, self._clock = latch, clock
        self._presses = 0
        self._hold_ends: float | None = None

    @property
    def is_held(self) -> bool:
        return bool(self._latch.held & SELECT)

    def take_press(self) -> bool:
        """Whether it has gone down since the last call, however briefly."""
        before, self._presses = self._presses, self._latch.presses[SELECT]
        if self._presses != before:
            self._hold_ends = self._clock() + HOLD_SECONDS
        return self._presses != before

    def take_hold(self) -> bool:
        """This is true once for each press that lasts long enough."""
        if not self.is_held or self._hold_ends is None or self._clock() < self._hold_ends:
            return False
        self._hold_ends = None
        return True
