"""The Code view's colours, and the ways to write and to frame that its parts share."""

from functools import lru_cache

from PIL import Image

from retrovm.window import lettering
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH
from retrovm.window.viewers.view import DIM, RULE, WELL, fill, write_small

TEXT = "#cfdedb"
GREEN, DARK_GREEN = "#9be59a", "#1f4a33"
RED = "#ff5d52"
SELECTED = "#1d2c38"
ROW = 12  # This is the height of a line of text.
HEADING = 13


def write(image: Image.Image, x: int, y: int, text: str, colour: str) -> None:
    image.paste(colour, (x, y), _mask(text))


def write_right(image: Image.Image, right: int, y: int, text: str, colour: str) -> None:
    write(image, right - GLYPH * len(text), y, text, colour)


def write_close(image: Image.Image, box: Rect, text: str, colour: str, right: bool = False) -> None:
    """For prose and names, which need no columns. What does not fit the box ends in two dots."""
    mask = _close_mask(text, box.width)
    image.paste(colour, (box.x + (box.width - mask.width if right else 0), box.y), mask)


def pane(image: Image.Image, box: Rect, heading: str) -> Rect:
    """Draw an empty pane, and give the part of it below the heading."""
    fill(image, box, WELL)
    fill(image, box._replace(height=HEADING - 2), RULE)
    write_small(image, box.x + 4, box.y + 3, heading, DIM)
    return Rect(box.x, box.y + HEADING, box.width, box.height - HEADING)


def scroll_bar(image: Image.Image, box: Rect, first: int, shown: int, total: int) -> None:
    if total > shown:
        height = max(6, box.height * shown // total)
        top = box.y + (box.height - height) * first // (total - shown)
        fill(image, Rect(box.x + box.width - 2, top, 2, height), RULE)


def clamp_scroll(first: int, shown: int, total: int) -> int:
    return max(0, min(first, total - shown))


@lru_cache(maxsize=256)
def _close_mask(text: str, width: int) -> Image.Image:
    for columns in range(min(len(text), width), 2, -1):
        mask = lettering.close_print(lettering.shorten(text, columns), (GLYPH + 1) * columns)
        if mask.width <= width:
            return mask
    return lettering.close_print(text, width)


@lru_cache(maxsize=2048)
def _mask(text: str) -> Image.Image:
    """Most of the text is the same from one picture to the next."""
    mask = Image.new("L", (GLYPH * len(text), GLYPH))
    lettering.write(mask, 0, 0, text, "white")
    return mask
