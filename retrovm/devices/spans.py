"""Runs of columns or rows, for the devices that work on rectangles."""

from typing import NamedTuple

from retrovm.devices.base import clamp


class Span(NamedTuple):
    """Like a `range`, it holds its start but not its stop. The stop is never before the start."""

    start: int
    stop: int

    @property
    def length(self) -> int:
        return self.stop - self.start

    def part(self, start: int, stop: int) -> "Span":
        """As much of start..stop as lies inside this span."""
        return Span(clamp(start, self.start, self.stop), clamp(stop, self.start, self.stop))

    def nth(self, n: int, is_backwards: bool) -> int:
        """A copy that may overlap its source must begin at the end that it moves towards."""
        return self.stop - 1 - n if is_backwards else self.start + n


def clipped(a: int, b: int, size: int) -> Span:
    """From a to b, both included and in either order, without what lies outside 0..size."""
    return Span(clamp(min(a, b), 0, size), clamp(max(a, b) + 1, 0, size))
