"""The 64 stand-in icons: characters of the font, on buttons."""

import numpy as np

from retrovm import charset, stock
from stock_art.shades import Pixels, enlarged, letters

# Where programs give an icon a meaning, such as 45 for more and 57 for no, its sign has it too.
SIGNS = "▤♙⌂▒■╱◎●←→┼─□◇△▽ⒶⒷⓍⓎⓁⓇ✜◷♠♥♦♣★☺♪♫0123☞⚷❦◘↑↓∿=*+/-ABC♫▲▼?⊞○╳↵F⊞↵%&"
# The font has no page, so this icon's sign is drawn here.
PAGE_ICON = 48
PAGE = ["#####...", "#...##..", "#.#.###.", "#.....#.", "#.###.#.", "#.....#.", "#######.", "." * 8]
# A face, its shadow and its sign, in sub-palette 0.
COLOURS = [(4, 1, 15), (10, 1, 15), (5, 1, 15), (7, 1, 15), (8, 7, 14), (6, 4, 14), (2, 1, 15)]


def icons() -> list[Pixels]:
    """Each is 32 pixels square, and its slot shows the 24 at the top left."""
    font = np.array([digit != "0" for digit in stock.unpack_pixels(stock.font())], np.uint8)
    y, x = np.mgrid[:32, :32]
    # A button is all that lies within 4 pixels of a square, which gives it round corners.
    across, down = np.maximum(abs(x - 11.5) - 7, 0), np.maximum(abs(y - 11.5) - 7, 0)
    is_button = across**2 + down**2 < 4**2
    signs = font.reshape(256, 8, 8)[list(charset.encode(SIGNS))]
    signs[PAGE_ICON] = letters(PAGE) == "#"
    made = []
    for number, sign in enumerate(signs):
        face, shadow, ink = COLOURS[(number + 5) % len(COLOURS)]
        pixels = (is_button * np.where(np.roll(is_button, -2, 0), face, shadow)).astype(np.uint8)
        pixels[4:20, 5:21][enlarged(sign, 2) > 0] = ink
        made.append(pixels)
    return made
