"""Sines, logarithms and powers in plain arithmetic, so that every host gives the same results.

Each function brings its argument close to a point where the answer is known, and covers the rest
of the way with a few terms of a Taylor series. That is good to about 15 digits.

For a function of one cell, 15 digits always settle the fixed-point result. Two cells can be
chosen to land far closer to the step between two results, so `atan2` and `single_power` notice
when they are in doubt, and then work the answer out again to about 28 digits. They agree
with a library that always gives the nearest float, which real libraries now and then miss.
"""

import math

from retrovm.devices import precise
from retrovm.devices.base import single
from retrovm.devices.precise import Precise

FRACTION_BITS = 12
ONE = 1 << FRACTION_BITS
LN_2 = 0.6931471805599453

# A quarter turn, in two parts. The first is so short that multiples of it are not rounded.
PI_BEYOND_A_FLOAT = 1.2246467991473532e-16
QUARTER_TURN_HIGH = math.floor(math.pi / 2 * 2**32) / 2**32
QUARTER_TURN_LOW = (math.pi / 2 - QUARTER_TURN_HIGH) + PI_BEYOND_A_FLOAT / 2

# The coefficients of the series for sine and cosine, each named for its power.
S3, S5, S7, S9, S11, S13, S15 = ((-1.0) ** n / math.factorial(2 * n + 1) for n in range(1, 8))
C2, C4, C6, C8, C10, C12, C14, C16 = ((-1.0) ** n / math.factorial(2 * n) for n in range(1, 9))

STEP_BITS = 6
STEPS = 1 << STEP_BITS  # Each table below has this many entries to a unit.
STEP = 1 / STEPS

DOUBT = 2.0**-40  # Quick results are off by well under this much.


def _slow_power_of_two(x: float) -> float:
    result = 1.0
    for n in range(20, 0, -1):
        result = 1 + result * x * LN_2 / n
    return result


def _slow_log(x: float) -> float:
    ratio = (x - 1) / (x + 1)
    series = 0.0
    for n in range(25, 0, -2):
        series = 1 / n + series * ratio * ratio
    return 2 * ratio * series


def _slow_atan(x: float) -> float:
    of_half = x / (1 + math.sqrt(1 + x * x))  # The series is shorter for half the angle.
    series = 0.0
    for n in range(43, 0, -2):
        series = 1 / n - series * of_half * of_half
    return 2 * of_half * series


FIRST_LOG_STEP = STEPS * 3 // 4
POWERS_OF_TWO = tuple(_slow_power_of_two(step / STEPS) for step in range(STEPS))
LOGS = tuple(_slow_log(step / STEPS) for step in range(FIRST_LOG_STEP, 2 * FIRST_LOG_STEP + 1))
ATANS = tuple(_slow_atan(step / STEPS) for step in range(STEPS + 1))


def sin(angle: float) -> float:
    """The sine of an angle of up to a million radians."""
    quarters, rest = _quarter_turns(angle)
    return _sin_after_turns(quarters, rest)


def cos(angle: float) -> float:
    quarters, rest = _quarter_turns(angle)
    return _sin_after_turns(quarters + 1, rest)


def tan(angle: float) -> float:
    quarters, rest = _quarter_turns(angle)
    sine, cosine = _small_sin(rest), _small_cos(rest)
    return -cosine / sine if quarters & 1 else sine / cosine


def _quarter_turns(angle: float) -> tuple[int, float]:
    """The nearest whole number of quarter turns, and the angle that is left over."""
    quarters = round(angle * (2 / math.pi))
    return quarters, angle - quarters * QUARTER_TURN_HIGH - quarters * QUARTER_TURN_LOW


def _sin_after_turns(quarters: int, rest: float) -> float:
    value = _small_cos(rest) if quarters & 1 else _small_sin(rest)
    return -value if quarters & 2 else value


def _small_sin(x: float) -> float:
    """The terms are summed in pairs, which a processor can work on at the same time."""
    x2 = x * x
    x4 = x2 * x2
    early = (S3 + x2 * S5) + x4 * (S7 + x2 * S9)
    late = (S11 + x2 * S13) + x4 * S15
    return x + x * x2 * (early + x4 * x4 * late)


def _small_cos(x: float) -> float:
    x2 = x * x
    x4 = x2 * x2
    early = (C2 + x2 * C4) + x4 * (C6 + x2 * C8)
    late = (C10 + x2 * C12) + x4 * (C14 + x2 * C16)
    return 1 + x2 * (early + x4 * x4 * late)


def atan2(y: int, x: int) -> float:
    """The direction of a point, exact enough to be rounded down to fixed point."""
    if y == 0:
        return math.pi if x < 0 else 0.0
    up, across = float(abs(y)), float(abs(x))
    angle = math.pi / 2 - _atan(across / up) if up > across else _atan(up / across)
    if x < 0:
        angle = math.pi - angle
    if y < 0:
        angle = -angle
    nearest_fixed = round(angle * ONE) / ONE
    if abs(angle - nearest_fixed) < DOUBT:
        return nearest_fixed + _angle_beyond(nearest_fixed, float(y), float(x))
    return angle


def _atan(slope: float) -> float:
    """The angle of a slope between 0 and 1."""
    step = round(slope * STEPS)
    known = step * STEP
    rest = (slope - known) / (1 + slope * known)
    square = rest * rest
    return ATANS[step] + rest * (1 - square * (1 / 3 - square * (1 / 5 - square * (1 / 7))))


def _angle_beyond(angle: float, y: float, x: float) -> float:
    """How far a point's direction is past an angle that is very close to it."""
    sine, cosine = precise.sin_and_cos(angle)
    aside = precise.subtract(
        precise.multiply(cosine, Precise(y)), precise.multiply(sine, Precise(x))
    )
    return aside.high / math.sqrt(x * x + y * y)


def exp(x: float) -> float:
    """e to a power between -100 and 100."""
    steps = round(x * (STEPS / LN_2))
    rest = x - steps * (LN_2 / STEPS)
    known = math.ldexp(POWERS_OF_TWO[steps & (STEPS - 1)], steps >> STEP_BITS)
    series = rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120)))))
    return known + known * series


def log_of_fixed(n: int) -> float:
    """The natural logarithm of n / ONE, for a positive n."""
    # Halving to between 3/4 and 3/2 leaves numbers near 1 alone, so their logs lose no digits.
    halvings = (n * 2 // 3).bit_length()
    x = n << (32 - halvings)  # From here on, numbers have 32 bits of fraction.
    step_size = (1 << 32) // STEPS
    step = (x + step_size // 2) // step_size
    known = step * step_size
    ratio = (x - known) / (x + known)
    square = ratio * ratio
    series = ratio * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))
    return (halvings - FRACTION_BITS) * LN_2 + LOGS[step - FIRST_LOG_STEP] + series


def single_power(base: float, power: float) -> float:
    """A positive fixed-point base to a power, rounded to a float and then to single precision.

    Both arguments are of single precision. A result that is too large for it is infinity, and one
    that is far too small for fixed point is zero.
    """
    if power == 2:  # This is the commonest power, and a float holds its result exactly.
        return single(base * base)
    log = log_of_fixed(int(base * ONE))
    log_of_result = log * power
    if log_of_result > 90:
        return math.inf
    if log_of_result < -10:
        return 0.0
    estimate = exp(log_of_result)
    result = single(estimate * (1 - DOUBT))
    if result == single(estimate * (1 + DOUBT)):
        return result
    return single(precise.exp(precise.multiply(_precise_log(base, log), Precise(power))).high)


def _precise_log(x: float, estimate: float) -> Precise:
    """One step of Newton's method, which doubles the number of correct digits."""
    nearly_one = precise.multiply(Precise(x), precise.exp(Precise(-estimate)))
    return precise.add(Precise(estimate), precise.subtract(nearly_one, Precise(1.0)))
