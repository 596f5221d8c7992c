"""Tiles as arrays, and laying them on a screen."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from retrovm.memory import Memory

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.integer]
# Each pixel as a place in its screen's three palettes laid end to end, then the panel's colours.
Canvas = NDArray[np.uint16]


def read_array(memory: Memory, address: int, *shape: int) -> Bytes:
    return np.frombuffer(memory.read(address, math.prod(shape)), np.uint8).reshape(shape)


def unpack(tiles: bytes) -> Bytes:
    """Pixel values, indexed [tile, y, x]."""
    # Each byte is widened to two, and each of those gets one of its two pixels.
    pairs = np.frombuffer(tiles, np.uint8).astype("<u2")
    pixels: Bytes = ((pairs & 15) | (pairs >> 4 << 8)).view(np.uint8)
    return pixels.reshape(-1, 8, 8)


@lru_cache(8)
def in_all_flips(tiles: bytes) -> Bytes:
    """The tiles, then the same flipped across, down, and both ways."""
    plain = unpack(tiles)
    return np.concatenate([plain, plain[:, :, ::-1], plain[:, ::-1], plain[:, ::-1, ::-1]])


def join(grid: Bytes) -> Bytes:
    """One picture from tiles indexed [row, column, y, x]. Rows of 8 pixels move as one number."""
    rows, columns = grid.shape[:2]
    joined = np.ascontiguousarray(grid.view(np.uint64).transpose(0, 2, 1, 3))
    return joined.view(np.uint8).reshape(8 * rows, 8 * columns)


def overlay(canvas: Canvas, pixels: Numbers, is_opaque: NDArray[np.bool_]) -> None:
    """Copy the opaque pixels. Arithmetic is several times as fast at that as a masked copy."""
    canvas += (pixels - canvas) * is_opaque
