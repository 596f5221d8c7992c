"""Points at an angle and between two angles, by arithmetic that is the same on every host."""

import math
from typing import NamedTuple

# An angle counts to six decimal places of a degree, so a sector's edges lie this far out.
MARGIN_RADIANS = 0.000_000_5 * math.pi / 180


def _sine(degrees: int) -> float:
    """By its power series, for 0 to 90 degrees."""
    radians = degrees * math.pi / 180
    factor = 1.0
    for power in range(25, 1, -2):
        factor = 1 - factor * radians * radians / (power * (power - 1))
    return radians * factor


_HALF_TURN = [_sine(min(degrees, 180 - degrees)) for degrees in range(180)]
SINES = (*_HALF_TURN, *(-sine for sine in _HALF_TURN))


class Sector(NamedTuple):
    """Whole degrees, clockwise from the right. A sweep of 360 is the whole circle."""

    start: int
    sweep: int

    def contains(self, x: int, y: int) -> bool:
        """The point is measured from the centre, which itself counts as lying at 0 degrees."""
        if self.sweep == 360:
            return True
        if x == 0 and y == 0:
            x = 1
        is_after_start = _is_clockwise_of(self.start, x, y)
        # In a mirror, what comes before the end comes after it.
        is_before_end = _is_clockwise_of(-(self.start + self.sweep), x, -y)
        if self.sweep < 180:
            return is_after_start and is_before_end
        return is_after_start or is_before_end


def between(start: int, end: int) -> Sector:
    return Sector(start, 360 if abs(end - start) >= 360 else (end - start) % 360)


def point_at(degrees: int, radius: int) -> tuple[int, int]:
    """The nearest pixel to that point of a circle, measured from the centre."""
    return round(radius * SINES[(degrees + 90) % 360]), round(radius * SINES[degrees % 360])


def _is_clockwise_of(degrees: int, x: int, y: int) -> bool:
    """Whether the point lies in the half turn that begins at that angle."""
    sine, cosine = SINES[degrees % 360], SINES[(degrees + 90) % 360]
    along, across = x * cosine + y * sine, y * cosine - x * sine
    return across + along * MARGIN_RADIANS >= 0
