"""Sorts key presses into buttons, typed text and hotkeys."""

from typing import NamedTuple

from retrovm import charset
from retrovm.input import BACKSPACE, BUTTON_BITS, ENTER
from retrovm.window.hotkeys import HOTKEYS, Hotkey
from retrovm.window.keymap import SHIFTS, Keymap, types_text
from retrovm.window.latch import Latch
from retrovm.window.places import HostKey

_EDITING = {"\r": ENTER, "\n": ENTER, "\b": BACKSPACE}


class Press(NamedTuple):
    """What a key went down as. It stays that until it comes up, even if it is renamed."""

    name: str
    action: str | None


class Keyboard:
    def __init__(self, keymap: Keymap, latch: Latch) -> None:
        self.keymap = keymap
        self.rom_wants_text = False
        self.override: bool | None = None  # The user can force typing on or off.
        self.last_key = ""
        self.lone_select_counts = False  # Select's key is a Shift, so in typing it must be alone.
        self._lone_key: HostKey | None = None  # No other key has gone down since this one.
        self._latch = latch
        self._down: dict[int, Press] = {}  # The index is the key's code.

    @property
    def typing(self) -> bool:
        return self.rom_wants_text if self.override is None else self.override

    def holds(self, action: str) -> bool:
        return any(press.action == action for press in self._down.values())

    def press(self, key: HostKey) -> Hotkey | None:
        """Returns the hotkey, if this is one."""
        if key.code in self._down:
            return None
        self.last_key = str(key)
        self._lone_key = None if self._down else key
        action = None if self.typing and types_text(key.name) else self.keymap.action_of(key)
        self._down[key.code] = Press(key.name, action)
        self._latch.hold(("key", key.code), BUTTON_BITS.get(action or "", 0))
        return HOTKEYS.get(action or "")

    def release(self, code: int) -> None:
        press = self._down.pop(code, None)
        if press and not press.action and self._is_lone_select(code):
            self._latch.hold(("key", code), BUTTON_BITS["select"])
        self._latch.hold(("key", code), 0)

    def _is_lone_select(self, code: int) -> bool:
        key = self._lone_key
        if not (self.lone_select_counts and key and key.code == code):
            return False
        return key.name in SHIFTS and self.keymap.action_of(key) == "select"

    def release_all(self) -> None:
        self._lone_key = None
        for code in list(self._down):
            self.release(code)

    def text(self, text: str, key_code: int) -> None:
        # A key that went down as a button repeats as text if the ROM then asks for some.
        is_button = key_code in self._down and self._down[key_code].action
        if not self.typing or is_button:
            return
        shifted = any(press.name in SHIFTS for press in self._down.values())
        for character in text:
            if character.isascii():
                character = character.lower() if shifted else character.upper()
            code = _EDITING.get(character) or charset.CODES.get(character)
            if code:
                self._latch.type(code)
