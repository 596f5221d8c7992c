"""Functions of 20.12 fixed-point numbers. Angles are radians, and results are rounded down.

Where it differs from the handheld:
- Of 262,144 sines that were recorded there, three are 1/4096 higher than ours.
- Its logarithms are sometimes 1/4096 away from ours, as for 9 and 12.
"""

import math

from retrovm.devices import elementary
from retrovm.devices.base import ILLEGAL, Device, Layout, clamp, decimal, must_be, service, single
from retrovm.errors import Fault
from retrovm.isa import CELL_MAX, CELL_MIN, quotient

OVERFLOW = "Overflow"
ONE = elementary.ONE
EXP_LIMIT = 20 * ONE  # Beyond this, a power of e either overflows or rounds down to zero.
TOO_LARGE = "but the result must lie between -524288 and 524288"
ANGLE = {"angle": "radians, in 20.12"}


class Maths(Device):
    """Mathematics, in 20.12 fixed point"""

    layout = Layout(0)
    is_translated = True

    @service("angle -- n", arguments=ANGLE)
    def sin(self, angle: int) -> int:
        """The sine of an angle in radians."""
        return math.floor(elementary.sin(angle / ONE) * ONE)

    @service("angle -- n", arguments=ANGLE)
    def cos(self, angle: int) -> int:
        """The cosine of an angle in radians."""
        return math.floor(elementary.cos(angle / ONE) * ONE)

    @service("angle -- n", arguments=ANGLE)
    def tan(self, angle: int) -> int:
        """The tangent of an angle in radians."""
        result = math.floor(elementary.tan(angle / ONE) * ONE)
        if not CELL_MIN <= result <= CELL_MAX:
            raise Fault(OVERFLOW, f"angle is {decimal(angle)}, {TOO_LARGE}")
        return result

    @service("y x -- angle", arguments={"y x": "the point, in any one unit"})
    def atan(self, y: int, x: int) -> int:
        """The direction of a point, from -π to π."""
        return math.floor(elementary.atan2(y, x) * ONE)

    @service("n -- n", arguments={"n": "0 or more, in 20.12"})
    def sqrt(self, n: int) -> int:
        """The square root."""
        if n < 0:
            raise Fault(ILLEGAL, must_be("n", decimal(n), "0 or more"))
        return math.isqrt(n * ONE)

    @service(
        "base power -- n",
        arguments={
            "base": "in 20.12",
            "power": "in 20.12; whole if base is negative, and not negative if base is 0",
        },
    )
    def pow(self, base: int, power: int) -> int:
        """A power, worked out in single precision and rounded toward zero."""
        exponent = single(power / ONE)
        if base == 0:
            if power < 0:
                raise Fault(ILLEGAL, must_be("power", decimal(power), "0 or more if base is 0"))
            return ONE if power == 0 else 0
        if base < 0 and exponent != int(exponent):
            raise Fault(ILLEGAL, must_be("power", decimal(power), "whole if base is negative"))
        magnitude = elementary.single_power(single(abs(base) / ONE), exponent) * ONE
        if magnitude == math.inf:
            raise Fault(ILLEGAL, _power_too_large(base, power))
        if magnitude > CELL_MAX:
            raise Fault(OVERFLOW, _power_too_large(base, power))
        is_negative = base < 0 and int(exponent) % 2 == 1
        return -int(magnitude) if is_negative else int(magnitude)

    @service("n -- n", arguments={"n": "up to about 13.17, in 20.12"})
    def exp(self, n: int) -> int:
        """e to that power."""
        power = clamp(n, -EXP_LIMIT, EXP_LIMIT) / ONE
        result = math.floor(elementary.exp(power) * ONE)
        if result > CELL_MAX:
            raise Fault(OVERFLOW, f"n is {decimal(n)}, {TOO_LARGE}")
        return result

    @service("n -- n", arguments={"n": "more than 0, in 20.12"})
    def log(self, n: int) -> int:
        """The natural logarithm, rounded to nearest."""
        if n <= 0:
            raise Fault(ILLEGAL, must_be("n", decimal(n), "more than 0"))
        return round(elementary.log_of_fixed(n) * ONE)

    @service("a b c -- n", arguments={"a b": "any cells", "c": "any cell but 0"})
    def scale(self, a: int, b: int, c: int) -> int:
        """a × b / c, for any cells, rounded toward zero."""
        if c == 0:
            raise Fault("Division by zero", must_be("c", c, "any other number"))
        result = quotient(a * b, c)
        if not CELL_MIN <= result <= CELL_MAX:
            raise Fault(OVERFLOW, f"{a} × {b} / {c} is {result}, but must fit in a cell")
        return result


def _power_too_large(base: int, power: int) -> str:
    return f"base is {decimal(base)} and power is {decimal(power)}, {TOO_LARGE}"
