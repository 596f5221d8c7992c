"""The pages of the help, which take the place of the screens that a layout shows."""

import math
from typing import NamedTuple

from PIL import Image

from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.input import BUTTON_NAMES
from retrovm.window.hotkeys import HOTKEYS
from retrovm.window.keymap import Keymap, keys_for
from retrovm.window.layout import Rect, ScreenLayout
from retrovm.window.lettering import GLYPH, close_print
from retrovm.window.theme import LIT, NAVY, PRINT, SHELL

MARGIN = 6
GUTTER = 11  # This parts two columns.
GAP = 4  # At least this many pixels part a label from its keys.
LINE_HEIGHT = 12  # Lines move closer together where a page needs that to be whole.
HOTKEY_WIDTHS = (111, 122)
BUTTON_WIDTHS = (78, 54, 90)  # These apply when the buttons share a screen with the hotkeys.
# The Code view's keys share rows, each step back with its step forward.
_CODE_ROWS = {
    "Step a word": ("word_back", "word"),
    "Step a line": ("line_back", "line"),
    "Step over": ("over_back", "over"),
    "Step a frame": ("frame_back", "frame"),
    "Slow motion": ("slow_motion",),
}
_SHORT_NAMES = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}


class HelpEntry(NamedTuple):
    label: str
    keys: tuple[str, ...]


class HelpTable(NamedTuple):
    """Its entries run down each column in turn."""

    entries: tuple[HelpEntry, ...]
    widths: tuple[int, ...] = (WIDTH - 2 * MARGIN,)

    @property
    def rows(self) -> int:
        return math.ceil(len(self.entries) / len(self.widths))

    def draw(self, image: Image.Image, left: int, top: int, line_height: int) -> None:
        rows = self.rows
        for column, width in enumerate(self.widths):
            if column > 0:
                x = left - GUTTER // 2
                image.paste(SHELL.shade, (x - 1, top, x, top + (rows - 1) * line_height + GLYPH))
            for row, entry in enumerate(self.entries[column * rows : (column + 1) * rows]):
                _draw_entry(image, entry, Rect(left, top + row * line_height, width, GLYPH))
            left += width + GUTTER


class HelpPage(NamedTuple):
    screen: Rect
    tables: tuple[HelpTable, ...]

    def draw(self, image: Image.Image) -> None:
        """A line parts each table from the next."""
        left, top = self.screen.x, self.screen.y
        image.paste(NAVY, (left, top, left + WIDTH, top + HEIGHT))
        room = HEIGHT - GAP * (len(self.tables) + 1)
        line_height = min(LINE_HEIGHT, room // sum(table.rows for table in self.tables))
        left, top = left + MARGIN, top + MARGIN
        for table in self.tables:
            if table is not self.tables[0]:
                y = top - (line_height - GAP) // 2 - 1
                image.paste(SHELL.shade, (left, y, left + WIDTH - 2 * MARGIN, y + 1))
            table.draw(image, left, top, line_height)
            top += table.rows * line_height + GAP


def help_pages(layout: ScreenLayout, keymap: Keymap, last_key: str) -> list[HelpPage]:
    def entry(label: str, action: str) -> HelpEntry:
        keys = [_SHORT_NAMES.get(key, key).upper() for key in keys_for(keymap, action)]
        return HelpEntry(label, tuple(keys or ["-"]))

    buttons = tuple(entry(name.capitalize(), name) for name in BUTTON_NAMES)
    hotkeys = tuple(entry(hotkey.help, name) for name, hotkey in HOTKEYS.items())
    hotkeys += tuple(
        HelpEntry(label, ("  ".join(entry(label, name).keys[0] for name in names),))
        for label, names in _CODE_ROWS.items()
    )
    stylus = HelpEntry("Stylus", ("MOUSE",))
    if layout.top == layout.bottom:
        tables = (
            HelpTable((*hotkeys, stylus), HOTKEY_WIDTHS),
            HelpTable(buttons, BUTTON_WIDTHS),
            HelpTable((HelpEntry("Last key", (last_key,)),)),
        )
        return [HelpPage(layout.top, tables)]
    last = HelpTable((HelpEntry("Last key, as --keys names it", ()), HelpEntry("", (last_key,))))
    controls = HelpTable((*buttons, stylus), (WIDTH // 2,))
    return [
        HelpPage(layout.top, (_heading("BUTTONS"), controls, last)),
        HelpPage(layout.bottom, (_heading("HOTKEYS"), HelpTable(hotkeys, HOTKEY_WIDTHS))),
    ]


def _heading(text: str) -> HelpTable:
    return HelpTable((HelpEntry(text, ()),))


def _draw_entry(image: Image.Image, entry: HelpEntry, box: Rect) -> None:
    """The first key is what the reader came for. The label comes next, and then any other keys."""
    keys = close_print(", ".join(entry.keys), WIDTH)
    if close_print(entry.label, WIDTH).width + GAP + keys.width > box.width:
        keys = close_print("".join(entry.keys[:1]), box.width - 3 * GAP)
    image.paste(LIT, (box.x + box.width - keys.width, box.y), keys)
    image.paste(PRINT, (box.x, box.y), close_print(entry.label, box.width - keys.width - GAP))
