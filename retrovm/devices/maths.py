"""Functions of 20.12 fixed-point numbers. Angles are radians, and results are rounded down."""

import math

from retrovm.common.errors import Fault
from retrovm.devices import elementary
from retrovm.devices.base import ILLEGAL, Device, Layout, clamp, service, single
from retrovm.isa import CELL_MAX, CELL_MIN, quotient

OVERFLOW = "Overflow"
ONE = elementary.ONE
EXP_LIMIT = 20 * ONE  # Beyond this, a power of e either overflows or rounds down to zero.


class Maths(Device):
    """Mathematics, in 20.12 fixed point"""

    layout = Layout(0)
    is_translated = True

    @service("angle -- n")
    def sin(self, angle: int) -> int:
        """The sine of an angle in radians."""
        return math.floor(elementary.sin(angle / ONE) * ONE)

    @service("angle -- n")
    def cos(self, angle: int) -> int:
        """Its cosine."""
        return math.floor(elementary.cos(angle / ONE) * ONE)

    @service("angle -- n")
    def tan(self, angle: int) -> int:
        """Its tangent."""
        return _fitting(math.floor(elementary.tan(angle / ONE) * ONE))

    @service("y x -- angle")
    def atan(self, y: int, x: int) -> int:
        """The direction of a point, from -π to π."""
        return math.floor(elementary.atan2(y, x) * ONE)

    @service("n -- n")
    def sqrt(self, n: int) -> int:
        """The square root."""
        if n < 0:
            raise Fault(ILLEGAL)
        return math.isqrt(n * ONE)

    @service("base power -- n")
    def pow(self, base: int, power: int) -> int:
        """A power, worked out in single precision and rounded toward zero."""
        exponent = single(power / ONE)
        if base == 0:
            if power < 0:
                raise Fault(ILLEGAL)
            return ONE if power == 0 else 0
        if base < 0 and exponent != int(exponent):
            raise Fault(ILLEGAL)
        magnitude = elementary.single_power(single(abs(base) / ONE), exponent) * ONE
        if magnitude == math.inf:
            raise Fault(ILLEGAL)
        if magnitude > CELL_MAX:
            raise Fault(OVERFLOW)
        is_negative = base < 0 and int(exponent) % 2 == 1
        return -int(magnitude) if is_negative else int(magnitude)

    @service("n -- n")
    def exp(self, n: int) -> int:
        """e to that power."""
        power = clamp(n, -EXP_LIMIT, EXP_LIMIT) / ONE
        return _fitting(math.floor(elementary.exp(power) * ONE))

    @service("n -- n")
    def log(self, n: int) -> int:
        """The natural logarithm, rounded to nearest."""
        if n <= 0:
            raise Fault(ILLEGAL)
        return round(elementary.log_of_fixed(n) * ONE)

    @service("a b c -- n")
    def scale(self, a: int, b: int, c: int) -> int:
        """a × b / c, for any cells, rounded toward zero."""
        if c == 0:
            raise Fault("Division by zero")
        return _fitting(quotient(a * b, c))


def _fitting(n: int) -> int:
    if not CELL_MIN <= n <= CELL_MAX:
        raise Fault(OVERFLOW)
    return n
