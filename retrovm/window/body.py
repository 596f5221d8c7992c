"""Draws the handheld around the screens."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageDraw

from retrovm.input import BUTTON_BITS
from retrovm.window.layout import BARE, BODY, DPAD_HUB, Box, Layout
from retrovm.window.lettering import GLYPH, shorten, write, write_centred

DESK = "#14161d"
BEZEL = "#0b0c10"
PRINT = "#e9f3ef"
LIT = "#ffc94d"


class Plastic(NamedTuple):
    shine: str
    face: str
    shade: str


SHELL = Plastic("#58a7a6", "#35807f", "#1f5458")
HINGE = Plastic("#3f8a8a", "#235e62", "#153c42")
KEY = Plastic("#ffffff", "#e6e0d0", "#a39d8e")
HELD_KEY = Plastic("#d99a21", LIT, "#ffe29a")
ARROWS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Panel(NamedTuple):
    """All that the body shows."""

    title: str
    hint: str
    held: int
    typing: bool
    state: str  # empty while the machine simply runs


@lru_cache(maxsize=8)
def draw(layout: Layout, panel: Panel) -> Image.Image:
    """The picture is shared: copy it before drawing on it."""
    return _clamshell(panel) if layout == BODY else _strip(panel)


def _strip(panel: Panel) -> Image.Image:
    image = Image.new("RGB", (BARE.width, BARE.height), HINGE.face)
    y = BARE.top.height + 2
    lamps = f"{'TYPING' if panel.typing else ''} {panel.state}".strip()
    write(image, 4, y, panel.hint, PRINT)
    write(image, BARE.width - 4 - GLYPH * len(lamps), y, lamps, LIT)
    return image


def _clamshell(panel: Panel) -> Image.Image:
    image = Image.new("RGB", (BODY.width, BODY.height), DESK)
    _shell(image)
    write_centred(image, BODY.width // 2, 228, shorten(panel.title, 31), PRINT)
    _buttons(image, panel.held)
    mode = ("TYPING", LIT) if panel.typing else ("BUTTONS", SHELL.shine)
    state = (panel.state, LIT) if panel.state else ("RUNNING", SHELL.shine)
    for y, (text, colour) in {381: state, 403: mode, 425: (panel.hint, PRINT)}.items():
        _mould(image, Box(11, y - 7, 68, 14), 3, Plastic(BEZEL, HINGE.shade, SHELL.shine))
        write_centred(image, 45, y, shorten(text, 8), colour)
    power = LIT if panel.state else "#8dff8a"
    ImageDraw.Draw(image).rounded_rectangle(Box(404, 226, 10, 4).corners, 1, power)
    return image


def _shell(image: Image.Image) -> None:
    pen = ImageDraw.Draw(image)
    _mould(image, Box(4, 4, 432, 218), 16, SHELL)
    _mould(image, Box(4, 234, 432, 218), 16, SHELL)
    for x, width in ((14, 70), (86, 268), (356, 70)):
        pen.rounded_rectangle(Box(x, 219, width, 18).grown(1).corners, 5, BEZEL)
        _mould(image, Box(x, 219, width, 18), 4, HINGE)
    for screen in (BODY.top, BODY.bottom):
        _mould(image, screen.grown(6), 5, Plastic(SHELL.shade, "#22262f", SHELL.shine))
        pen.rectangle(screen.grown(1).corners, BEZEL)
    for x, column, row in product((45, 395), range(-2, 3), range(-2, 3)):
        if abs(column * row) < 4:  # the speakers' holes
            hole = Box(x - 2 + 8 * column, 110 + 8 * row, 4, 4)
            _mould(image, hole, 1, Plastic(HINGE.shade, HINGE.shade, SHELL.shine))
    for x in (20, 410):  # the lid's rubber feet
        _mould(image, Box(x, 18, 10, 10), 3, HINGE)
    write_centred(image, 45, 201, "retrovm", SHELL.shine)
    write_centred(image, 45, 200, "retrovm", HINGE.shade)


def _buttons(image: Image.Image, held: int) -> None:
    pen = ImageDraw.Draw(image)
    for _, box in BODY.buttons:
        pen.rounded_rectangle(box.grown(1).moved(0, 1).corners, _roundness(box), HINGE.shade)
    for name, box in BODY.buttons:
        down = bool(held & BUTTON_BITS[name])
        box = box.moved(0, down)
        _mould(image, box, _roundness(box), HELD_KEY if down else KEY)
        x, y = box.centre
        if name in ARROWS:
            across, along = ARROWS[name]
            tip = (x + 3 * across, y + 3 * along)
            base = [(x - across + side * along, y - along + side * across) for side in (-4, 4)]
            pen.polygon([tip, *base], HINGE.face)
        else:
            write_centred(image, x + 1, y + 1, name.upper(), HINGE.face)
    pen.rectangle(DPAD_HUB.grown(2).corners, KEY.face)
    pen.ellipse(DPAD_HUB.grown(-5).corners, "#cfc9b9")


def _roundness(box: Box) -> int:
    on_dpad = DPAD_HUB.grown(DPAD_HUB.width).holds(*box.centre)
    return 2 if on_dpad else box.height // 2


def _mould(image: Image.Image, box: Box, radius: int, plastic: Plastic) -> None:
    """A rounded piece, lit from above."""
    pen = ImageDraw.Draw(image)
    left, top, right, bottom = box.corners
    pen.rounded_rectangle((left, top, right, bottom), radius, plastic.shade)
    pen.rounded_rectangle((left, top, right, bottom - 1), radius, plastic.shine)
    pen.rounded_rectangle((left, top + 1, right, bottom - 1), radius, plastic.face)
