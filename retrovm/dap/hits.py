"""Hit counts that hold in both directions of time."""

import operator
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from retrovm.errors import RetroError

_TESTS: dict[str, Callable[[int, int], bool]] = {
    "": operator.eq,
    "=": operator.eq,
    "==": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "%": lambda hit, every: hit % every == 0,
}
_CONDITION = re.compile(r"\s*([=<>]=?|%|)\s*([1-9][0-9]{0,17})\s*")


class HitCondition:
    """It keeps the cycle count of each hit, so a moment has the same number when it comes again."""

    def __init__(self, text: str) -> None:
        match = _CONDITION.fullmatch(text)
        if not match:
            raise RetroError(
                f"'{text}' is no hit count; write 5, >= 5, < 5, or % 5 for every fifth"
            )
        self._test, self._number = _TESTS[match[1]], int(match[2])
        self._moments = array("q")

    def holds_going_forward(self, cycles: int) -> bool:
        del self._moments[bisect_left(self._moments, cycles) :]
        self._moments.append(cycles)
        return self._test(len(self._moments), self._number)

    def holds_going_back(self, cycles: int, is_watchpoint: bool) -> bool:
        """A breakpoint's hit from before the counting began has no number, and is passed over."""
        hit = bisect_right(self._moments, cycles)
        if is_watchpoint:
            hit += 1  # It has stopped just before the moment at which it was counted.
        return hit > 0 and self._test(hit, self._number)
