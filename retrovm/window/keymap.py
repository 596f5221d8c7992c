"""Which key does what: the defaults, and the TOML file that changes them."""

import os
import re
import string
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from retrovm.errors import RetroError, printable, suggestion
from retrovm.formats.text import split_lines
from retrovm.host.input_files import read_text
from retrovm.system.files import user_folder
from retrovm.window.hotkeys import ALL_HOTKEYS
from retrovm.window.places import PLACES, HostKey

PLACE = "place:"  # Before a key's name, this means where that key is on a US keyboard.

_PUNCTUATION = """space exclamation doublequote pound dollar percent ampersand apostrophe parenleft
    parenright asterisk plus comma minus period slash colon semicolon less equal greater question
    at bracketleft backslash bracketright asciicircum underscore quoteleft braceleft bar braceright
    asciitilde"""
_SIGNS = dict(zip(_PUNCTUATION.split(), ["space", *string.punctuation], strict=True))
_KEYPAD = "0 1 2 3 4 5 6 7 8 9 add subtract multiply divide decimal enter"
_SILENT = """up down left right tab escape pause insert delete home end pageup pagedown
    lctrl rctrl lalt ralt num_up num_down num_left num_right"""

SHIFTS = frozenset({"lshift", "rshift"})
TEXT_KEYS = frozenset(
    [*string.ascii_lowercase, *string.digits, *_SIGNS, *SHIFTS, "enter", "backspace"]
    + [f"num_{name}" for name in _KEYPAD.split()]
)
KEYS = TEXT_KEYS | {*_SILENT.split(), *(f"f{number}" for number in range(1, 13))}
PLACE_KEYS = frozenset(PLACE + place for place in PLACES)
_NAMELESS = re.compile(r"key[0-9]+")  # Letters of other alphabets go by their number.

DEFAULTS = {
    "up": ("up",),
    "down": ("down",),
    "left": ("left",),
    "right": ("right",),
    "a": ("place:z", "space"),
    "b": ("place:x",),
    "x": ("place:a",),
    "y": ("place:s",),
    "l": ("place:q",),
    "r": ("place:w",),
    "start": ("enter",),
    "select": ("rshift",),
} | {name: hotkey.keys for name, hotkey in ALL_HOTKEYS.items()}


@dataclass(frozen=True)
class Keymap:
    actions: dict[str, str]  # From a key's name or place to the name of a button or a hotkey.
    layout: dict[str, str] = field(default_factory=dict)  # From a place to its key's name.

    def on_layout(self, layout: dict[str, str]) -> "Keymap":
        return Keymap(self.actions, layout)

    def action_of(self, key: HostKey) -> str | None:
        """A name counts before a place, so that a file's letters win over the default keys."""
        place = PLACE + key.place if key.place else None
        for spelling in (key.shifted_name, key.name, place):
            if spelling in self.actions:
                return self.actions[spelling]
        return None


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
    chosen: dict[str, str] = {}
    for action, keys in table.items():
        try:
            _bind(chosen, action.lower(), keys)
        except RetroError as error:
            raise RetroError(printable(f"{name}: {error}")) from None
    untouched = DEFAULTS.keys() - {action.lower() for action in table}
    kept = {key: action for action in untouched for key in DEFAULTS[action]}
    return Keymap(kept | chosen)


def keys_for(keymap: Keymap, action: str) -> list[str]:
    """The labels of the keys that do this, as they are printed on the user's keyboard."""
    names = []
    for key, bound_action in keymap.actions.items():
        if bound_action != action:
            continue
        if key in PLACE_KEYS:
            place = key.removeprefix(PLACE)
            name = keymap.layout.get(place, place)
            if name not in keymap.actions:
                # The font has only the letters that have names, so the others go by their place.
                names.append(name if name in KEYS else place)
        else:
            names.append(key)
    return [_SIGNS.get(name, name) for name in names]


def types_text(key: str) -> bool:
    return key in TEXT_KEYS or bool(_NAMELESS.fullmatch(key))


def _bind(keymap: dict[str, str], action: str, keys: object) -> None:
    if action not in DEFAULTS:
        hint = suggestion(action, DEFAULTS) or f"; try {', '.join(DEFAULTS)}"
        raise RetroError(f"there is no button or hotkey '{action[:40]}'{hint}")
    for key in keys if isinstance(keys, list) else [keys]:
        if not isinstance(key, str):
            raise RetroError(f"'{action}' needs a key's name in quotes, or a list of them")
        key = key.lower()
        if key.startswith(PLACE):
            if key not in PLACE_KEYS:
                hint = "a place is named after a letter, digit or sign, as in 'place:comma'"
                raise RetroError(f"{action}: there is no '{key[:40]}'; {hint}")
        elif key not in KEYS and not _NAMELESS.fullmatch(key):
            hint = suggestion(key, sorted(KEYS)) or "; the window's help names any key you press"
            raise RetroError(f"{action}: there is no key '{key[:40]}'{hint}")
        if keymap.setdefault(key, action) != action:
            raise RetroError(f"the key '{key}' is given to both '{keymap[key]}' and '{action}'")
