"""The text of the help, which fits the screens that a layout shows."""

from itertools import zip_longest
from typing import NamedTuple

from retrovm.input import BUTTON_NAMES
from retrovm.window.hotkeys import HOTKEYS
from retrovm.window.keymap import Keymap, keys_for
from retrovm.window.lettering import shorten

COLUMNS = 30
LABEL_COLUMNS = 15
HOTKEY_COLUMNS, BUTTON_COLUMNS = 16, 13  # These apply when both share one screen.
_SHORT_NAMES = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}


class Row(NamedTuple):
    """Two layers of one line. The keys are written in the colour of the tags on the body."""

    text: str = ""
    keys: str = ""


def buttons_page(keymap: Keymap, last_key: str) -> list[Row]:
    rows = [_wide(name.capitalize(), keys_for(keymap, name)) for name in BUTTON_NAMES]
    return [*rows, _wide("Stylus", ["mouse"]), Row(), *_last_pressed(last_key)]


def hotkeys_page(keymap: Keymap) -> list[Row]:
    return [_wide(hotkey.help, keys_for(keymap, name)) for name, hotkey in HOTKEYS.items()]


def single_page(keymap: Keymap, last_key: str) -> list[Row]:
    """Hotkeys beside buttons, with the first key of each."""
    hotkeys = [
        _narrow(hotkey.help, keys_for(keymap, name), HOTKEY_COLUMNS)
        for name, hotkey in HOTKEYS.items()
    ]
    buttons = [
        _narrow(name.capitalize(), keys_for(keymap, name), BUTTON_COLUMNS) for name in BUTTON_NAMES
    ]
    buttons.append(_narrow("Stylus", ["mouse"], BUTTON_COLUMNS))
    rows = [
        Row(f"{left.text} {right.text}", f"{left.keys} {right.keys}")
        for left, right in zip_longest(hotkeys, buttons, fillvalue=Row())
    ]
    return [*rows, *_last_pressed(last_key)]


def _wide(label: str, keys: list[str]) -> Row:
    names = ", ".join(keys).upper() or "-"
    return Row(label, shorten(" " * LABEL_COLUMNS + names, COLUMNS))


def _narrow(label: str, keys: list[str], columns: int) -> Row:
    """The key is what the reader came for, so the label is cut first."""
    key = _SHORT_NAMES.get(keys[0], keys[0]).upper() if keys else "-"
    key = shorten(key, columns - 4)
    return Row(label[: columns - len(key) - 1].ljust(columns), key.rjust(columns))


def _last_pressed(key: str) -> list[Row]:
    return [Row("Last key, as --keys names it:"), Row(keys=shorten(key, COLUMNS))]
