"""Which key does what: the defaults, and the TOML file that changes them."""

import os
import re
import string
import tomllib
from contextlib import suppress
from pathlib import Path

from retrovm.errors import RetroError, printable, suggestion
from retrovm.files import read_text, split_lines, user_folder
from retrovm.window.hotkeys import HOTKEYS

Keymap = dict[str, str]  # from a key's name to the name of a button or a hotkey

_PUNCTUATION = """space exclamation doublequote pound dollar percent ampersand apostrophe parenleft
    parenright asterisk plus comma minus period slash colon semicolon less equal greater question
    at bracketleft backslash bracketright asciicircum underscore quoteleft braceleft bar braceright
    asciitilde"""
_KEYPAD = "0 1 2 3 4 5 6 7 8 9 add subtract multiply divide decimal enter"
_SILENT = """up down left right tab escape pause insert delete home end pageup pagedown
    lctrl rctrl lalt ralt num_up num_down num_left num_right"""

SHIFTS = frozenset({"lshift", "rshift"})
SYMBOL_KEYS = frozenset([*string.digits, *_PUNCTUATION.split()])
TEXT_KEYS = frozenset(
    [*string.ascii_lowercase, *SYMBOL_KEYS, *SHIFTS, "enter", "backspace"]
    + [f"num_{name}" for name in _KEYPAD.split()]
)
KEYS = TEXT_KEYS | {*_SILENT.split(), *(f"f{number}" for number in range(1, 13))}
_NAMELESS = re.compile(r"key[0-9]+")  # such as the letters of other alphabets

DEFAULTS = {
    "up": ("up",),
    "down": ("down",),
    "left": ("left",),
    "right": ("right",),
    "a": ("z", "space"),
    "b": ("x",),
    "x": ("a",),
    "y": ("s",),
    "l": ("q",),
    "r": ("w",),
    "start": ("enter",),
    "select": ("rshift",),
} | {name: hotkey.keys for name, hotkey in HOTKEYS.items()}


def load(path: Path | None) -> Keymap:
    """From that file; without one, from the user's own if it exists."""
    if path is None:
        with suppress(RetroError):
            own = user_folder("config") / "keys.toml"
            path = own if os.path.lexists(own) else None
    return parse(read_text(path), str(path)) if path else parse("", "")


def parse(text: str, name: str) -> Keymap:
    """What the text does not mention keeps its default keys, less those that the text takes."""
    try:
        table = tomllib.loads("\n".join(split_lines(text.replace("\xa0", " "))))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise RetroError(f'{name}: {cause}; a line should look like a = "z"') from None
    chosen: Keymap = {}
    for action, keys in table.items():
        try:
            _bind(chosen, action.lower(), keys)
        except RetroError as error:
            raise RetroError(printable(f"{name}: {error}")) from None
    untouched = DEFAULTS.keys() - {action.lower() for action in table}
    kept = {key: action for action in untouched for key in DEFAULTS[action]}
    return kept | chosen


def keys_for(keymap: Keymap, action: str) -> list[str]:
    return [key for key in keymap if keymap[key] == action]


def types_text(key: str) -> bool:
    return key in TEXT_KEYS or bool(_NAMELESS.fullmatch(key))


def _bind(keymap: Keymap, action: str, keys: object) -> None:
    if action not in DEFAULTS:
        hint = suggestion(action, DEFAULTS) or f"; try {', '.join(DEFAULTS)}"
        raise RetroError(f"there is no button or hotkey '{action[:40]}'{hint}")
    for key in keys if isinstance(keys, list) else [keys]:
        if not isinstance(key, str):
            raise RetroError(f"'{action}' needs a key's name in quotes, or a list of them")
        key = key.lower()
        if key not in KEYS and not _NAMELESS.fullmatch(key):
            hint = suggestion(key, sorted(KEYS)) or "; the window's help names any key you press"
            raise RetroError(f"{action}: there is no key '{key[:40]}'{hint}")
        if keymap.setdefault(key, action) != action:
            raise RetroError(f"the key '{key}' is given to both '{keymap[key]}' and '{action}'")
