"""The 128 stand-in sprite characters of the lower screen: an editor's buttons and cursors."""

import numpy as np

from retrovm import charset, stock
from stock_art import shapes
from stock_art.shades import Pixels

BLACK, WHITE = 14, 15  # in sub-palette 0
NUMBERS = [str(number) for number in range(16)]
# The first character of a run, the picture that its labels stand on, their ink, and the labels.
LABELLED = [
    (16, "round", WHITE, list("ABCDEFGHIJKLMNOP")),
    (32, "round", WHITE, NUMBERS),
    (48, "square", BLACK, NUMBERS),
    (64, "square", BLACK, ["BU", "BD", "BF", "SU", "SS", "SD", "SK"]),
    (76, "square", BLACK, ["x1", "x2", "x4", "x8"]),
    (82, "square", BLACK, ["1x1", "1x2", "2x1", "2x2", "4x4"]),
]
MARKERS = {116: "S", 117: "E"}


def characters() -> list[Pixels]:
    pictures = shapes.pictures("editor.txt")
    made = {int(name): picture for name, picture in pictures.items() if name.isdigit()}
    for value in range(1, 16):
        made[value] = np.pad(np.full((14, 14), value, np.uint8), 1)
    for first, button, ink, labels in LABELLED:
        for number, label in enumerate(labels, start=first):
            lettering = _font_letter(label) if len(label) == 1 else _narrow_letters(label)
            made[number] = _labelled(pictures[button], lettering, ink, centre=8)
    for number, label in MARKERS.items():
        made[number] = _labelled(pictures["marker"], _narrow_letters(label), BLACK, centre=10)
    return [made[number] for number in range(128)]


def _font_letter(letter: str) -> shapes.Mask:
    """Without the font's margins, so that it can be centred."""
    font = np.array([digit != "0" for digit in stock.unpack_pixels(stock.font())])
    glyph = font.reshape(256, 8, 8)[charset.encode(letter)[0]]
    rows, columns = np.nonzero(glyph)
    return np.asarray(glyph[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1])


def _narrow_letters(label: str) -> shapes.Mask:
    glyphs = stock.drawings("labels.txt", 7)
    rows = (".".join(glyphs[letter][y] for letter in label) for y in range(7))
    return np.array([[mark == "#" for mark in row] for row in rows])


def _labelled(picture: Pixels, lettering: shapes.Mask, ink: int, centre: int) -> Pixels:
    height, width = lettering.shape
    top, left = centre - (height + 1) // 2, centre - (width + 1) // 2
    pixels = picture.copy()
    pixels[top : top + height, left : left + width][lettering] = ink
    return pixels
