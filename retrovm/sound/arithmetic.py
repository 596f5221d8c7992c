"""Powers, sines and Fourier sums, for which WebAssembly has no instructions."""

import math

LARGEST_EXPONENT = 100.0


def power_of_two(exponent: float) -> float:
    """It is right to six digits, which is a five-hundredth of a cent in pitch."""
    exponent = min(max(exponent, -LARGEST_EXPONENT), LARGEST_EXPONENT)
    whole = round(exponent)
    x = (exponent - whole) * math.log(2)
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x / 720)))))
    return math.ldexp(series, whole)


def sine(turns: float) -> float:
    turns -= round(turns)
    if abs(turns) > 0.25:
        turns = math.copysign(0.5, turns) - turns
    angle = math.tau * turns
    term = total = angle
    for power in range(3, 15, 2):
        term *= -angle * angle / (power * (power - 1))
        total += term
    return total


def cosine(turns: float) -> float:
    return sine(0.25 - turns)


def tanh(x: float) -> float:
    return 1 - 2 / (power_of_two(x * (2 / math.log(2))) + 1)


def product(a: tuple[float, float], b: tuple[float, float]) -> tuple[float, float]:
    """Of two complex numbers."""
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


def inverse_fourier(real: list[float], imaginary: list[float]) -> None:
    """Turn the strengths of overtones into samples, in place. The length is a power of two."""
    size = len(real)
    _reverse_index_bits(real)
    _reverse_index_bits(imaginary)
    half = 1
    while half < size:
        step = cosine(0.5 / half), sine(0.5 / half)
        turn = 1.0, 0.0
        for first in range(half):
            low = first
            while low < size:
                high = low + half
                x, y = product((real[high], imaginary[high]), turn)
                real[high], imaginary[high] = real[low] - x, imaginary[low] - y
                real[low], imaginary[low] = real[low] + x, imaginary[low] + y
                low = high + half
            turn = product(turn, step)
        half *= 2


def _reverse_index_bits(values: list[float]) -> None:
    mirrored = 0
    for index in range(1, len(values)):
        # This adds one to `mirrored`, carrying from its top bit downward.
        bit = len(values) // 2
        while mirrored & bit:
            mirrored ^= bit
            bit >>= 1
        mirrored |= bit
        if index < mirrored:
            values[index], values[mirrored] = values[mirrored], values[index]
