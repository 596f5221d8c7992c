"""The handheld's colours, and the bevelled shape that its body is drawn with."""

from typing import NamedTuple

from PIL import Image, ImageDraw

from retrovm.window.layout import Rect

BEZEL = "#0b0c10"
NAVY = "#101c30"
PRINT = "#e9f3ef"
LIT = "#ffc94d"
POWER = "#8dff8a"


class Shades(NamedTuple):
    shine: str
    face: str
    shade: str


SHELL = Shades("#58a7a6", "#35807f", "#1f5458")
HINGE = Shades("#3f8a8a", "#235e62", "#153c42")
RECESS = Shades(BEZEL, HINGE.shade, SHELL.shine)


def draw_bevel(image: Image.Image, box: Rect, radius: int, shades: Shades) -> None:
    """A rounded piece, lit from above."""
    pen = ImageDraw.Draw(image)
    left, top, right, bottom = box.corners
    pen.rounded_rectangle((left, top, right, bottom), radius, shades.shade)
    pen.rounded_rectangle((left, top, right, bottom - 1), radius, shades.shine)
    pen.rounded_rectangle((left, top + 1, right, bottom - 1), radius, shades.face)
