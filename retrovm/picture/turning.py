"""Sines and cosines in integers, so that a turned sprite has the same pixels on every computer."""

import math

from retrovm.devices.sprites import FULL_TURN

ONE = 1 << 28  # Fractions are multiples of 1 / ONE. A cell times one of them fits in 64 bits.
HALF_TURN, QUARTER_TURN = FULL_TURN // 2, FULL_TURN // 4
PI = round(math.pi * ONE)


def sine(angle: int) -> int:
    angle %= FULL_TURN
    if angle >= HALF_TURN:
        return -_sine_of_first_half(angle - HALF_TURN)
    return _sine_of_first_half(angle)


def cosine(angle: int) -> int:
    return sine(angle + QUARTER_TURN)


def _sine_of_first_half(angle: int) -> int:
    """Taylor's series as far as x¹⁵, summed from its last term."""
    if angle == QUARTER_TURN:
        return ONE
    x = min(angle, HALF_TURN - angle) * PI // HALF_TURN
    square = x * x // ONE
    total = ONE
    for power in range(15, 1, -2):
        total = ONE - total * square // ONE // (power * (power - 1))
    return total * x // ONE
