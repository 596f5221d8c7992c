"""Functions of 20.12 fixed-point numbers. Angles are radians, and results are rounded down."""

import math
import struct

from retrovm.common.errors import Fault
from retrovm.devices.base import ILLEGAL, Device, Layout, service
from retrovm.isa import CELL_MAX, CELL_MIN, quotient

ONE = 1 << 12
FLOAT = struct.Struct("f")


class Maths(Device):
    """Mathematics, in 20.12 fixed point"""

    layout = Layout(0)

    @service("angle -- n")
    def sin(self, angle: int) -> int:
        """The sine of an angle in radians."""
        return math.floor(math.sin(angle / ONE) * ONE)

    @service("angle -- n")
    def cos(self, angle: int) -> int:
        """Its cosine."""
        return math.floor(math.cos(angle / ONE) * ONE)

    @service("angle -- n")
    def tan(self, angle: int) -> int:
        """Its tangent."""
        return _fitting(math.tan(angle / ONE) * ONE)

    @service("y x -- angle")
    def atan(self, y: int, x: int) -> int:
        """The direction of a point, from -π to π."""
        return math.floor(math.atan2(y, x) * ONE)

    @service("n -- n")
    def sqrt(self, n: int) -> int:
        """The square root."""
        if n < 0:
            raise Fault(ILLEGAL)
        return math.isqrt(n * ONE)

    @service("base power -- n")
    def pow(self, base: int, power: int) -> int:
        """A power, worked out in single precision and rounded toward zero."""
        try:
            result = _single(math.pow(_single(base / ONE), _single(power / ONE)))
            whole = math.trunc(result * ONE)
        except (OverflowError, ValueError):
            raise Fault(ILLEGAL) from None
        return _fitting(abs(whole)) * (-1 if whole < 0 else 1)

    @service("n -- n")
    def exp(self, n: int) -> int:
        """e to that power."""
        return _fitting(math.exp(min(n / ONE, 20)) * ONE)

    @service("n -- n")
    def log(self, n: int) -> int:
        """The natural logarithm, rounded to nearest."""
        if n <= 0:
            raise Fault(ILLEGAL)
        return round(math.log(n / ONE) * ONE)

    @service("a b c -- n")
    def scale(self, a: int, b: int, c: int) -> int:
        """a × b / c, for any cells, rounded toward zero."""
        if c == 0:
            raise Fault("Division by zero")
        return _fitting(quotient(a * b, c))


def _single(value: float) -> float:
    return float(FLOAT.unpack(FLOAT.pack(value))[0])


def _fitting(raw: float) -> int:
    if not CELL_MIN <= raw < CELL_MAX + 1:
        raise Fault("Overflow")
    return math.floor(raw)
