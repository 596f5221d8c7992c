"""The window's whole picture: the body, the two screens, and what is written over them."""

import textwrap
from collections import Counter
from typing import NamedTuple

import numpy as np
from PIL import Image

from retrovm.devices.screens import HEIGHT
from retrovm.display import Bytes
from retrovm.window import body
from retrovm.window.help import HelpPage
from retrovm.window.layout import Rect, ScreenLayout
from retrovm.window.lettering import GLYPH, write
from retrovm.window.meter import Reading, draw_lights, draw_line
from retrovm.window.theme import LIT, NAVY, PRINT

COLUMNS = 30
LINE_HEIGHT = 10
MAX_LINES = 18
NO_READING = Reading()
MAROON = "#4a0d16"


class Card(NamedTuple):
    """Text over the foot of a screen."""

    screen: Rect
    heading: str
    text: str
    colour: str = NAVY


class ImagePatch(NamedTuple):
    """A rectangle of the picture, with the place of its top left corner."""

    x: int
    y: int
    pixels: Bytes  # These are indexed [y, x, channel].


class Scene(NamedTuple):
    """Everything but the screens' pixels and the meter's lights. Equal scenes look the same."""

    layout: ScreenLayout
    body_state: body.BodyState
    cards: tuple[Card | HelpPage, ...]

    def draw(self, pixels: Bytes, reading: Reading = NO_READING) -> Image.Image:
        image = body.draw(self.layout, self.body_state).copy()
        for patch in [*self.screens(pixels), self.meter(reading)]:
            image.paste(Image.fromarray(patch.pixels), (patch.x, patch.y))
        taken: Counter[Rect] = Counter()
        for card in self.cards:
            if isinstance(card, HelpPage):
                card.draw(image)
            else:
                taken[card.screen] += _draw_card(image, card, taken[card.screen])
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
    lines += [(line, PRINT) for line in wrap(card.text)]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [("...", PRINT)]
    screen = card.screen
    height = min(len(lines) * LINE_HEIGHT + 14, screen.height)
    top = screen.y + max(0, screen.height - taken - height)
    area = (screen.x, top, screen.x + screen.width, top + height)
    behind = image.crop(area)
    image.paste(Image.blend(behind, Image.new("RGB", behind.size, card.colour), 0.94), area)
    for row, (line, colour) in enumerate(lines):
        write(image, screen.x + GLYPH, top + GLYPH + row * LINE_HEIGHT, line, colour)
    return height
