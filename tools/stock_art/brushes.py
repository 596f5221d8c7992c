"""Small tools for painting background tiles. Sizes are in tiles, and offsets in pixels."""

from functools import cache

import numpy as np

from retrovm import stock
from stock_art import FOLDER
from stock_art.shades import BLACK, WHITE, Pixels

TILE = 8
# Backgrounds have one long ramp and two short ones. The colours are those of sub-palette 8.
DARKEST, DARK, DIM, MID, LIGHT, PALE = range(1, 7)
DARK_GREEN, GREEN, LIGHT_GREEN = range(7, 10)
BLUE, LIGHT_BLUE, PALE_BLUE = range(10, 13)
FIXED = {".": 0, "w": WHITE, "k": BLACK} | {f"{value:x}": value for value in range(1, 13)}


def darker(shade: int) -> int:
    if shade == DARKEST:
        return BLACK
    return shade if shade in (DARK_GREEN, BLUE, WHITE, BLACK) else shade - 1


def lighter(shade: int) -> int:
    return shade if shade in (PALE, LIGHT_GREEN, PALE_BLUE, WHITE, BLACK) else shade + 1


@cache
def _drawings() -> dict[str, list[str]]:
    return stock.drawings("textures.txt", TILE, FOLDER) | stock.drawings(
        "props.txt", 2 * TILE, FOLDER
    )


def drawn(name: str, shade: int = MID, columns: int = 1, rows: int = 1) -> Pixels:
    """A drawing from the text files, repeated across and down."""
    values = FIXED | {"-": darker(shade), "+": shade, "#": lighter(shade)}
    pixels = np.array([[values[letter] for letter in row] for row in _drawings()[name]], np.uint8)
    return np.tile(pixels, (rows, columns))


def flat(value: int, columns: int = 1, rows: int = 1) -> Pixels:
    return np.full((rows * TILE, columns * TILE), value, np.uint8)


def over(ground: Pixels, picture: Pixels, down: int = 0) -> Pixels:
    """The picture in the middle of the ground, or that far below it."""
    height, width = picture.shape
    top, left = (ground.shape[0] - height) // 2 + down, (ground.shape[1] - width) // 2
    result = ground.copy()
    np.copyto(result[top : top + height, left : left + width], picture, where=picture != 0)
    return result


def edged(picture: Pixels, top_left: int, bottom_right: int) -> Pixels:
    result = picture.copy()
    result[0, :] = result[:, 0] = top_left
    result[-1, :] = result[:, -1] = bottom_right
    return result


def block(shade: int, columns: int = 1, rows: int = 1, texture: str = "plain") -> Pixels:
    """A raised slab, lit from the top left."""
    return edged(drawn(texture, shade, columns, rows), lighter(shade), darker(darker(shade)))


def framed(picture: Pixels, shade: int) -> Pixels:
    """With a raised border three pixels wide."""
    rows, columns = picture.shape[0] // TILE, picture.shape[1] // TILE
    return over(block(shade, columns, rows), edged(picture[2:-2, 2:-2], darker(shade), shade))


def oval(picture: Pixels, rim: int, shadow: int) -> Pixels:
    """The largest oval that fits, with its rim lit from the top left. The corners are clear."""
    height, width = picture.shape
    y, x = np.mgrid[:height, :width]
    across, down = (2 * x + 1 - width) / width, (2 * y + 1 - height) / height
    radius = across**2 + down**2
    result = picture.copy()
    result[radius > 0.72] = rim
    result[(across + 0.15) ** 2 + (down + 0.2) ** 2 > 0.9] = shadow
    result[radius > 1] = 0
    return result


def turns(picture: Pixels) -> list[Pixels]:
    """Four quarter turns clockwise: up, right, down and left, for a picture that points up."""
    return [np.rot90(picture, -turn) for turn in range(4)]


def half(picture: Pixels, corner: str) -> Pixels:
    """The triangle of a tile at a corner such as "top left". The rest is clear."""
    y, x = np.mgrid[:TILE, :TILE]
    down = y if corner.startswith("top") else TILE - 1 - y
    across = x if corner.endswith("left") else TILE - 1 - x
    result = picture.copy()
    result[across + down >= TILE] = 0
    return result
