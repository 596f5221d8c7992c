"""Draws the handheld around the screens, or the strip of text that stands in for it."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageDraw

from retrovm.window.buttons import draw_buttons, draw_tags
from retrovm.window.layout import Rect, ScreenLayout
from retrovm.window.lettering import GLYPH, shorten, write, write_centred
from retrovm.window.theme import BEZEL, HINGE, LIT, POWER, PRINT, RECESS, SHELL, Shades, draw_bevel

DESK = "#14161d"
STRIP_BUTTONS = ("a", "b", "x", "y", "l", "r", "start", "select")


class BodyState(NamedTuple):
    """All that the body shows."""

    title: str
    hint: str
    held: int
    typing: bool
    status: str  # This is a word such as PAUSED, or empty while the machine simply runs.
    keys: tuple[tuple[str, str], ...] = ()  # Each pair is a button and the label of its key.
    slot: int = 1
    caption: str = ""  # This is news that must not hide the screens. It takes the title's place.


@lru_cache(maxsize=8)
def draw(layout: ScreenLayout, shown: BodyState) -> Image.Image:
    """The picture is shared: copy it before drawing on it."""
    if layout.strip:
        image = Image.new("RGB", (layout.width, layout.height), HINGE.shade)
        _strip(image, layout.strip, shown)
    else:
        image = _draw_shell(layout, shown._replace(held=0)).copy()
        draw_buttons(image, layout, shown.held)
    return image


def _strip(image: Image.Image, strip: Rect, shown: BodyState) -> None:
    """As many buttons and their keys as there is room for, then the lamps or else the hint."""
    y = strip.y + 2
    lamps = f"TYPING {shown.status}".strip() if shown.typing else shown.status
    notice = shown.caption or lamps or shown.hint
    end = strip.x + strip.width - 2 - GLYPH * len(notice)
    write(image, end, y, notice, LIT if lamps else PRINT)
    keys = {} if shown.typing else dict(shown.keys)
    x = strip.x + 2
    for name in filter(keys.get, STRIP_BUTTONS):
        button = Rect(x, strip.y + 1, GLYPH * len(name) + 4, strip.height - 2)
        key_x = x + button.width + 2
        x = key_x + GLYPH * len(keys[name]) + 7
        if x > end:
            break
        ImageDraw.Draw(image).rounded_rectangle(button.corners, 3, PRINT)
        write(image, button.x + 2, y, name.upper(), HINGE.shade)
        write(image, key_x, y, keys[name], LIT)


@lru_cache(maxsize=8)
def _draw_shell(layout: ScreenLayout, shown: BodyState) -> Image.Image:
    """All but the buttons, which change far more often."""
    image = Image.new("RGB", (layout.width, layout.height), DESK)
    _SHAPES[layout.arrangement](image, shown)
    draw_bevel(image, layout.meter.grown(3), 3, RECESS)
    for screen in {layout.top, layout.bottom}:
        draw_bevel(image, screen.grown(6), 5, Shades(SHELL.shade, "#22262f", SHELL.shine))
        ImageDraw.Draw(image).rectangle(screen.grown(1).corners, BEZEL)
    # While keys type text they press no buttons, so their tags fade.
    draw_tags(image, layout, dict(shown.keys), HINGE.shine if shown.typing else LIT)
    return image


def _clamshell(image: Image.Image, shown: BodyState) -> None:
    draw_bevel(image, Rect(4, 4, 432, 218), 16, SHELL)
    draw_bevel(image, Rect(4, 234, 432, 218), 16, SHELL)
    for x, width in ((14, 70), (86, 268), (356, 70)):
        _hinge_part(image, Rect(x, 219, width, 18))
    for x in (45, 395):
        _speaker(image, x, 112, 2, 2)
    for x in (20, 410):  # These are the lid's rubber feet.
        draw_bevel(image, Rect(x, 18, 10, 10), 3, HINGE)
    _brand(image, 45, 200)
    write_centred(image, 220, 228, shorten(shown.caption or shown.title, 31), PRINT)
    _power_light(image, 409, 228, shown)
    _lamps(image, [Rect(11, y, 68, 14) for y in (373, 391, 409, 427)], shown)


def _book(image: Image.Image, shown: BodyState) -> None:
    draw_bevel(image, Rect(4, 4, 279, 316), 16, SHELL)
    draw_bevel(image, Rect(293, 4, 279, 316), 16, SHELL)
    for y, height in ((16, 48), (66, 192), (260, 48)):
        _hinge_part(image, Rect(282, y, 12, height))
    for x in (226, 350):
        _speaker(image, x, 233, 4, 1)
    _brand(image, 408, 265)
    draw_bevel(image, Rect(104, 256, 168, 16), 3, HINGE)
    write_centred(image, 188, 264, shorten(shown.caption or shown.title, 20), PRINT)
    _power_light(image, 320, 289, shown)
    _lamps(image, [Rect(x, y, 82, 14) for y in (278, 296) for x in (104, 190)], shown)


def _slab(image: Image.Image, shown: BodyState) -> None:
    draw_bevel(image, Rect(4, 4, 432, 232), 16, SHELL)
    draw_bevel(image, Rect(86, 217, 200, 15), 4, HINGE)
    write_centred(image, 186, 225, shorten(shown.caption or shown.title, 24), PRINT)
    _brand(image, 45, 223)
    _speaker(image, 385, 223, 2, 0)
    _power_light(image, 419, 223, shown)
    _lamps(image, [Rect(11, y, 68, 14) for y in (141, 159, 177, 195)], shown)


_SHAPES = {"stacked": _clamshell, "beside": _book, "top": _slab, "bottom": _slab}


def _hinge_part(image: Image.Image, box: Rect) -> None:
    ImageDraw.Draw(image).rounded_rectangle(box.grown(1).corners, 5, BEZEL)
    draw_bevel(image, box, 4, HINGE)


def _speaker(image: Image.Image, x: int, y: int, across: int, down: int) -> None:
    """A grid of holes that reaches so many holes from its centre, without its corners."""
    for column, row in product(range(-across, across + 1), range(-down, down + 1)):
        is_corner = down > 0 and abs(column) == across and abs(row) == down
        if not is_corner:
            hole = Rect(x - 2 + 8 * column, y - 2 + 8 * row, 4, 4)
            draw_bevel(image, hole, 1, Shades(HINGE.shade, HINGE.shade, SHELL.shine))


def _brand(image: Image.Image, x: int, y: int) -> None:
    write_centred(image, x, y + 1, "retrovm", SHELL.shine)
    write_centred(image, x, y, "retrovm", HINGE.shade)


def _power_light(image: Image.Image, x: int, y: int, shown: BodyState) -> None:
    pen, light = ImageDraw.Draw(image), Rect(x - 5, y - 2, 10, 4)
    pen.rounded_rectangle(light.grown(1).corners, 2, HINGE.shade)
    pen.rounded_rectangle(light.corners, 1, LIT if shown.status else POWER)


def _lamps(image: Image.Image, boxes: list[Rect], shown: BodyState) -> None:
    lamps = [
        (shown.status, LIT) if shown.status else ("RUNNING", SHELL.shine),
        ("TYPING", LIT) if shown.typing else ("BUTTONS", SHELL.shine),
        (f"SLOT {shown.slot}", SHELL.shine),
        (shown.hint, PRINT),
    ]
    for box, (text, colour) in zip(boxes, lamps, strict=True):
        draw_bevel(image, box, 3, RECESS)
        write_centred(image, *box.centre, shorten(text, 8), colour)
