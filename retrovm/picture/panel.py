"""Draws the panel over the lower screen."""

import numpy as np

from retrovm.memory import Memory
from retrovm.picture.tiles import Canvas

COLOURS = np.zeros((1, 3), np.uint8)


def draw(canvas: Canvas, memory: Memory) -> None:
    pass
