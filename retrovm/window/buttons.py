"""Draws the buttons on the body, each with a tag that names its key."""

from PIL import Image, ImageDraw

from retrovm.input import BUTTON_BITS
from retrovm.window.layout import Rect, ScreenLayout
from retrovm.window.lettering import GLYPH, small_print, write_centred
from retrovm.window.theme import HINGE, LIT, Shades, draw_bevel

BUTTON = Shades("#ffffff", "#e6e0d0", "#a39d8e")
HELD_BUTTON = Shades("#d99a21", LIT, "#ffe29a")
ARROWS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
TAG_HEIGHT = 12
TAGGED_ABOVE = ("up", "x")
# These tags have another button on one side, so they are narrow and grow the other way.
OUTWARD = {"left": -1, "y": -1, "right": 1, "a": 1}
NARROW_TAG, WIDE_TAG = 24, 56  # A label has this many pixels of room.


def draw_buttons(image: Image.Image, layout: ScreenLayout, held: int) -> None:
    pen = ImageDraw.Draw(image)
    for name, box in layout.buttons:
        pen.rounded_rectangle(box.grown(1).moved(0, 1).corners, _radius(name, box), HINGE.shade)
    for name, box in layout.buttons:
        if held & BUTTON_BITS[name]:
            _draw_button(image, name, box.moved(0, 1), HELD_BUTTON)
        else:
            _draw_button(image, name, box, BUTTON)
    up = dict(layout.buttons)["up"]
    hub = up.moved(0, up.height)
    pen.rectangle(hub.grown(2).corners, BUTTON.face)
    pen.ellipse(hub.grown(-5).corners, "#cfc9b9")


def draw_tags(image: Image.Image, layout: ScreenLayout, keys: dict[str, str], colour: str) -> None:
    """A tag reaches under its button, so that nobody takes it for a neighbour's."""
    if all(keys.get(name, "").lower() == name for name in ARROWS):
        keys = {name: key for name, key in keys.items() if name not in ARROWS} | {"down": "ARROWS"}
    for name, box in layout.buttons:
        if label := keys.get(name):
            _draw_tag(image, name, box, label.replace("_", " "), colour)


def _draw_tag(image: Image.Image, name: str, button: Rect, label: str, colour: str) -> None:
    room = NARROW_TAG if name in OUTWARD else WIDE_TAG
    is_small = len(label) * GLYPH > room or (name in OUTWARD and len(label) > 1)
    small = small_print(label, room)
    width = (small.width if is_small else len(label) * GLYPH) + 4
    x, _ = button.centre
    y = button.y - TAG_HEIGHT if name in TAGGED_ABOVE else button.y + button.height + 1
    overhang = max(0, width - button.width + 3) // 2
    tag = Rect(x - width // 2 + OUTWARD.get(name, 0) * overhang, y, width, TAG_HEIGHT)
    neck = Rect(x - 6, (y + button.y) // 2, 12, TAG_HEIGHT + 3)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle(tag.corners, 3, HINGE.shade)
    pen.rectangle(neck.corners, HINGE.shade)
    if is_small:
        image.paste(colour, (tag.x + 2, tag.y + 4), small)
    else:
        write_centred(image, *tag.centre, label, colour)


def _draw_button(image: Image.Image, name: str, box: Rect, shades: Shades) -> None:
    draw_bevel(image, box, _radius(name, box), shades)
    x, y = box.centre
    if name in ARROWS:
        across, along = ARROWS[name]
        tip = (x + 3 * across, y + 3 * along)
        base = [(x - across + side * along, y - along + side * across) for side in (-4, 4)]
        ImageDraw.Draw(image).polygon([tip, *base], HINGE.face)
    else:
        write_centred(image, x + 1, y + 1, name.upper(), HINGE.face)


def _radius(name: str, box: Rect) -> int:
    return 2 if name in ARROWS else box.height // 2
