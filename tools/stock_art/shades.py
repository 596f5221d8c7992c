"""Pixel values that look right in every sub-palette of the stock colours."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Letters = NDArray[np.str_]

# Each sub-palette has four ramps of three shades, dark to light. These are their dark ends.
FIRST, SECOND, WARM, LAST = 1, 4, 7, 10
WHITE, BLACK = 13, 14


def letters(rows: list[str]) -> Letters:
    return np.array([list(row) for row in rows])


def enlarged(pixels: Pixels, times: int) -> Pixels:
    return pixels.repeat(times, axis=0).repeat(times, axis=1)


def cut(pixels: Pixels, side: int) -> list[Pixels]:
    """Into squares, in reading order."""
    height, width = pixels.shape
    rows, columns = range(0, height, side), range(0, width, side)
    return [pixels[y : y + side, x : x + side] for y in rows for x in columns]
