"""The window's whole picture: the body, the two screens, and what is written over them."""

import textwrap
from typing import NamedTuple

from PIL import Image

from retrovm.display import HEIGHT
from retrovm.input import BUTTON_NAMES
from retrovm.picture import Bytes
from retrovm.window import body
from retrovm.window.hotkeys import HOTKEYS
from retrovm.window.keymap import Keymap, keys_for
from retrovm.window.layout import Box, Layout
from retrovm.window.lettering import GLYPH, shorten, write
from retrovm.window.plastic import LIT, PRINT

COLUMNS = 30
LINE_HEIGHT = 10
MAX_LINES = 18
NAVY, MAROON = "#101c30", "#4a0d16"


class Card(NamedTuple):
    """Text over the foot of a screen, or over all of it."""

    screen: Box
    heading: str
    text: str
    colour: str = NAVY
    covers: bool = False


class Scene(NamedTuple):
    """Everything but the screens' pixels. Equal scenes look the same."""

    layout: Layout
    panel: body.Panel
    cards: tuple[Card, ...]

    def draw(self, pixels: Bytes) -> Image.Image:
        image = body.draw(self.layout, self.panel).copy()
        if self.layout.arrangement != "bottom":
            image.paste(Image.fromarray(pixels[:HEIGHT]), self.layout.top[:2])
        if self.layout.arrangement != "top":
            image.paste(Image.fromarray(pixels[HEIGHT:]), self.layout.bottom[:2])
        for card in self.cards:
            _draw_card(image, card)
        return image


def help_cards(layout: Layout, keymap: Keymap, last_key: str) -> list[Card]:
    def row(label: str, action: str) -> str:
        keys = ", ".join(keys_for(keymap, action)).upper() or "-"
        return shorten(f"{label:<15}{keys}", COLUMNS)

    buttons = [row(name.capitalize(), name) for name in BUTTON_NAMES]
    buttons += ["", "The mouse is the stylus.", "A gamepad works too."]
    hotkeys = [row(hotkey.help, name) for name, hotkey in HOTKEYS.items()]
    hotkeys += ["", "Change keys with --keys FILE.", f"You last pressed: {last_key}"]
    return [
        Card(layout.top, "BUTTONS", "\n".join(buttons), covers=True),
        Card(layout.bottom, "HOTKEYS", "\n".join(hotkeys), covers=True),
    ]


def _draw_card(image: Image.Image, card: Card) -> None:
    lines = [(card.heading, LIT), ("", LIT)] if card.heading else []
    for paragraph in card.text.split("\n"):
        lines += [(line, PRINT) for line in textwrap.wrap(paragraph, COLUMNS) or [""]]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [("...", PRINT)]
    x, y, width, height = card.screen
    top = y if card.covers else y + height - len(lines) * LINE_HEIGHT - 12
    area = (x, top, x + width, y + height)
    behind = image.crop(area)
    image.paste(Image.blend(behind, Image.new("RGB", behind.size, card.colour), 0.94), area)
    for row, (line, colour) in enumerate(lines):
        write(image, x + GLYPH, top + 7 + row * LINE_HEIGHT, line, colour)
