"""The window's whole picture: the body, the two screens, and what is written over them."""

import textwrap
from collections import Counter
from typing import NamedTuple

import numpy as np
from PIL import Image

from retrovm.devices.screens import HEIGHT
from retrovm.display import Bytes
from retrovm.window import body
from retrovm.window.help import COLUMNS, Row, buttons_page, hotkeys_page, single_page
from retrovm.window.keymap import Keymap
from retrovm.window.layout import Rect, ScreenLayout
from retrovm.window.lettering import GLYPH, write
from retrovm.window.meter import Reading, draw_lights, draw_line
from retrovm.window.theme import LIT, PRINT

LINE_HEIGHT = 10
MAX_LINES = 18
NO_READING = Reading()
NAVY, MAROON = "#101c30", "#4a0d16"


class Card(NamedTuple):
    """Text over the foot of a screen, or over all of it."""

    screen: Rect
    heading: str
    text: str
    colour: str = NAVY
    covers: bool = False
    keys: str = ""  # These lines are written over the text's own, in another colour.


class ImagePatch(NamedTuple):
    """A rectangle of the picture, with the place of its top left corner."""

    x: int
    y: int
    pixels: Bytes  # These are indexed [y, x, channel].


class Scene(NamedTuple):
    """Everything but the screens' pixels and the meter's lights. Equal scenes look the same."""

    layout: ScreenLayout
    body_state: body.BodyState
    cards: tuple[Card, ...]

    def draw(self, pixels: Bytes, reading: Reading = NO_READING) -> Image.Image:
        image = body.draw(self.layout, self.body_state).copy()
        for patch in [*self.screens(pixels), self.meter(reading)]:
            image.paste(Image.fromarray(patch.pixels), (patch.x, patch.y))
        taken: Counter[Rect] = Counter()
        for card in self.cards:
            height = _draw_card(image, card, taken[card.screen])
            if not card.covers:
                taken[card.screen] += height
        return image

    def meter(self, reading: Reading) -> ImagePatch:
        box = self.layout.meter
        draw = draw_line if self.layout.strip else draw_lights
        return ImagePatch(
            box.x, box.y, np.asarray(draw(box.width, box.height, reading).convert("RGBA"))
        )

    def screens(self, pixels: Bytes) -> list[ImagePatch]:
        """The screens that this layout shows, each in its place."""
        layout, screens = self.layout, []
        if layout.arrangement != "bottom":
            screens.append(ImagePatch(layout.top.x, layout.top.y, pixels[:HEIGHT]))
        if layout.arrangement != "top":
            screens.append(ImagePatch(layout.bottom.x, layout.bottom.y, pixels[HEIGHT:]))
        return screens


def help_cards(layout: ScreenLayout, keymap: Keymap, last_key: str) -> list[Card]:
    if layout.top == layout.bottom:
        return [_page(layout.top, "", single_page(keymap, last_key))]
    return [
        _page(layout.top, "BUTTONS", buttons_page(keymap, last_key)),
        _page(layout.bottom, "HOTKEYS", hotkeys_page(keymap)),
    ]


def _page(screen: Rect, heading: str, rows: list[Row]) -> Card:
    text, keys = ("\n".join(layer) for layer in zip(*rows, strict=True))
    return Card(screen, heading, text, covers=True, keys=keys)


def wrap(text: str) -> list[str]:
    """A line of source is cut and never wrapped, so that its caret stays under the mistake."""
    lines: list[str] = []
    paragraphs = text.split("\n")
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], ""], strict=True):
        if following.strip() == "^":
            lines += _excerpt(paragraph, following.index("^"))
        elif paragraph.strip() != "^":
            lines += textwrap.wrap(paragraph, COLUMNS) or [""]
    return lines


def _excerpt(source: str, column: int) -> list[str]:
    """The part of a line around a column, and a caret under that column."""
    indent = min(len(source) - len(source.lstrip()), column)
    end = max(len(source.rstrip()), column + 1)
    start = max(indent, min(column - COLUMNS // 2, end - COLUMNS))
    shown = source[start : start + COLUMNS]
    if start > indent:
        shown = "..." + shown[3:]
    if end > start + COLUMNS:
        shown = shown[:-3] + "..."
    return [shown, " " * (column - start) + "^"]


def _draw_card(image: Image.Image, card: Card, taken: int) -> int:
    """Draw it above the rows that earlier cards have `taken`, and return its height."""
    lines = [(card.heading, LIT), ("", LIT)] if card.heading else []
    if card.covers and card.text.count("\n") >= MAX_LINES:
        lines = lines[:1]  # A long page of help has no room for a gap below its heading.
    key_lines = enumerate(card.keys.split("\n"), start=len(lines))
    lines += [(line, PRINT) for line in wrap(card.text)]
    line_height = LINE_HEIGHT
    if card.covers:  # A page of help must be whole, so its lines move closer together.
        line_height = min(LINE_HEIGHT, (HEIGHT - GLYPH) // len(lines))
    elif len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [("...", PRINT)]
    screen = card.screen
    height = screen.height if card.covers else min(len(lines) * LINE_HEIGHT + 14, screen.height)
    top = screen.y + max(0, screen.height - taken - height)
    area = (screen.x, top, screen.x + screen.width, top + height)
    behind = image.crop(area)
    image.paste(Image.blend(behind, Image.new("RGB", behind.size, card.colour), 0.94), area)
    for row, (line, colour) in enumerate(lines):
        write(image, screen.x + GLYPH, top + GLYPH + row * line_height, line, colour)
    for row, line in key_lines:
        write(image, screen.x + GLYPH, top + GLYPH + row * line_height, line, LIT)
    return height
