"""Arithmetic to about 28 digits, for the rare result that 16 digits leave in doubt.

A number is kept as the sum of two floats, which is known as double-double arithmetic.
"""

from typing import NamedTuple

SPLITTER = float((1 << 27) + 1)


class Precise(NamedTuple):
    high: float  # the nearest float
    low: float = 0.0  # what that leaves over


def add(a: Precise, b: Precise) -> Precise:
    total = _exact_sum(a.high, b.high)
    return _exact_sum(total.high, total.low + a.low + b.low)


def subtract(a: Precise, b: Precise) -> Precise:
    return add(a, Precise(-b.high, -b.low))


def multiply(a: Precise, b: Precise) -> Precise:
    product = _exact_product(a.high, b.high)
    return _exact_sum(product.high, product.low + a.high * b.low + a.low * b.high)


def divide(a: Precise, divisor: float) -> Precise:
    estimate = a.high / divisor
    remainder = subtract(a, _exact_product(estimate, divisor))
    return _exact_sum(estimate, remainder.high / divisor)


def exp(x: Precise) -> Precise:
    """e to a power between -100 and 100."""
    # The series is short for a small power, and each squaring then doubles the power.
    squarings = 8
    small = divide(x, float(1 << squarings))
    result = Precise(1.0)
    for n in range(24, 0, -1):
        result = add(Precise(1.0), divide(multiply(result, small), float(n)))
    for _ in range(squarings):
        result = multiply(result, result)
    return result


def sin_and_cos(angle: float) -> tuple[Precise, Precise]:
    """The sine and the cosine of an angle between -π and π, by their series."""
    square = _exact_product(angle, angle)
    sine = Precise(1.0)
    cosine = Precise(1.0)
    for n in range(42, 0, -2):
        sine = subtract(Precise(1.0), divide(multiply(sine, square), float(n * (n + 1))))
        cosine = subtract(Precise(1.0), divide(multiply(cosine, square), float(n * (n - 1))))
    return multiply(sine, Precise(angle)), cosine


def _exact_sum(a: float, b: float) -> Precise:
    """Knuth's way to find what an addition loses in rounding."""
    total = a + b
    kept_of_b = total - a
    kept_of_a = total - kept_of_b
    return Precise(total, (a - kept_of_a) + (b - kept_of_b))


def _exact_product(a: float, b: float) -> Precise:
    """Dekker's way to find what a multiplication loses: products of halves are not rounded."""
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    product = a * b
    lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
    return Precise(product, lost)


def _halves(value: float) -> tuple[float, float]:
    """Two numbers of 26 bits each that add up to the value."""
    spread = value * SPLITTER
    high = spread - (spread - value)
    return high, value - high
