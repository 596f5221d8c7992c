"""Turns a text drawing into a sprite: shaded from the top left, with a black outline."""

from functools import cache

import numpy as np

from retrovm import stock
from stock_art import FOLDER
from stock_art.shades import BLACK, FIRST, LAST, SECOND, WARM, WHITE, Letters, Pixels, letters

FILES = ("figures.txt", "things.txt", "craft.txt")
RAMPS = {"b": FIRST, "r": SECOND, "t": WARM, "g": LAST}
EXACT = {"w": WHITE, "k": BLACK} | {digit: int(digit, 16) for digit in "123456789ABC"}


@cache
def _drawings() -> dict[str, list[str]]:
    return {name: rows for file in FILES for name, rows in stock.drawings(file, 14, FOLDER).items()}


def drawing(name: str) -> Letters:
    """16 letters square, with a margin for the outline."""
    return np.pad(letters(_drawings()[name]), 1, constant_values=".")


def moved(shape: Letters, across: int, down: int) -> Letters:
    """What leaves the cell is lost."""
    wide = np.pad(shape, 16, constant_values=".")
    return wide[16 - down : 32 - down, 16 - across : 32 - across]


def recoloured(shape: Letters, old: str, new: str) -> Letters:
    return letters(["".join(row).translate(str.maketrans(old, new)) for row in shape])


def inked(shape: Letters) -> Pixels:
    """Flip and turn a shape before this, so that the light stays at the top left."""
    above, below = moved(shape, 0, 1), moved(shape, 0, -1)
    left, right = moved(shape, 1, 0), moved(shape, -1, 0)
    is_near = (above != ".") | (below != ".") | (left != ".") | (right != ".")
    pixels = np.where(is_near, BLACK, 0).astype(np.uint8)
    is_lit = ((above == ".") | (left == ".")) & (below == shape)
    is_shaded = ((below == ".") | (right == ".")) & (above == shape) & (left == shape)
    for letter, ramp in RAMPS.items():
        pixels[shape == letter] = ramp + 1
        pixels[(shape == letter) & is_shaded] = ramp
        pixels[(shape == letter) & is_lit] = ramp + 2
    for letter, value in EXACT.items():
        pixels[shape == letter] = value
    return pixels
