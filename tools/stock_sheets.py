"""Draw the numbered sheets of stand-in art, for docs/reference/stock-art.md."""

from pathlib import Path

import numpy as np
from PIL import Image
from stock_art.shades import Pixels, enlarged

from retrovm import stock

FOLDER = Path(__file__).parent.parent / "docs/images"
PAPER, CELL, INK = (34, 38, 48), (84, 100, 108), (220, 224, 232)
GAP, LEFT, TOP = 2, 36, 14
# For each sheet: its banks, a picture's side in tiles, how many pictures there are, how many go
# in a row, and the enlargement.
SHEETS = {
    "sprites": ("SPU", 2, 512, 16, 3),
    "tiles": ("BGU", 1, 1024, 32, 3),
    "lower-sprites": ("SPS", 2, 128, 16, 3),
    "icons": ("SPD", 4, 64, 8, 2),
}


def sub_palette(family: str, number: int) -> int:
    """The one that suits a picture."""
    if family == "BGU":
        return 8 if number % 512 < 256 else 12
    return 2 if family == "SPU" else 0


def pictures(tiles: bytes, side: int) -> Pixels:
    """Square pictures, each of `side` by `side` tiles in reading order."""
    values = np.array([int(digit, 16) for digit in stock.unpack_pixels(tiles)], np.uint8)
    return values.reshape(-1, side, side, 8, 8).swapaxes(2, 3).reshape(-1, 8 * side, 8 * side)


def sheet(name: str) -> Image.Image:
    """A picture's number is that of its row plus that of its column."""
    family, side, count, across, zoom = SHEETS[name]
    palettes = [
        [list(bytes.fromhex(entry)) for entry in row] for row in stock.rows_of("palette.txt")
    ]
    font = pictures(stock.font(), 1) != 0
    size = 8 * side * zoom
    step = size + GAP
    page = np.full((TOP + count // across * step, LEFT + across * step, 3), PAPER, np.uint8)

    def write(text: str, x: int, y: int) -> None:
        page[y : y + 8, x : x + 8 * len(text)][np.hstack([font[ord(c)] for c in text])] = INK

    for number, pixels in enumerate(pictures(stock.stand_ins()[family], side)[:count]):
        row, column = divmod(number, across)
        x, y = LEFT + column * step, TOP + row * step
        colours = np.array([CELL, *palettes[sub_palette(family, number)][1:]])
        page[y : y + size, x : x + size] = colours[enlarged(pixels, zoom)]
        if row == 0:
            write(str(column), x + size // 2 - 4 * len(str(column)), 3)
        if column == 0:
            write(f"{number:4}", 0, y + size // 2 - 4)
    return Image.fromarray(page)


if __name__ == "__main__":
    for name in SHEETS:
        sheet(name).quantize().save(FOLDER / f"stock-{name}.png", optimize=True)
