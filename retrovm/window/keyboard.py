"""Sorts key presses into buttons, typed text and hotkeys."""

from collections.abc import Callable
from typing import NamedTuple

from retrovm.host.typed_text import typed_codes
from retrovm.input import BUTTON_BITS
from retrovm.window.hotkeys import ALL_HOTKEYS, CODE_HOTKEYS, Hotkey
from retrovm.window.keymap import SHIFTS, Keymap, types_text
from retrovm.window.latch import Latch
from retrovm.window.places import HostKey


class Press(NamedTuple):
    """What a key went down as. It stays that until it comes up, even if it is renamed."""

    name: str
    action: str | None


class Keyboard:
    def __init__(self, keymap: Keymap, latch: Latch) -> None:
        self.keymap = keymap
        self.rom_wants_text = False
        self.prefers_buttons = False  # The user has taken the keys back from a ROM that wants text.
        self.is_machine_stopped = False  # It takes no text then, so the Code view has its keys.
        self.caps_lock = False
        self.last_key = ""
        self.lone_select_counts = False  # Select's key is a Shift, so in typing it must be alone.
        self._lone_key: HostKey | None = None  # No other key has gone down since this one.
        self._latch = latch
        self._down: dict[int, Press] = {}  # The index is the key's code.

    @property
    def typing(self) -> bool:
        return self.rom_wants_text and not self.prefers_buttons

    def follow_rom(self, wants_text: bool, shows_caret: bool) -> None:
        """The user's choice of buttons ends when the ROM stops asking, or shows INPUT's caret."""
        self.rom_wants_text = wants_text
        if shows_caret or not wants_text:
            self.prefers_buttons = False

    def holds(self, action: str) -> bool:
        return any(press.action == action for press in self._down.values())

    def press(self, key: HostKey) -> Hotkey | None:
        """Returns the hotkey, if this is one."""
        if key.code in self._down:
            return None
        self.last_key = str(key)
        self._lone_key = None if self._down else key
        action = self.keymap.action_of(key)
        is_step = self.is_machine_stopped and action in CODE_HOTKEYS
        if self.typing and types_text(key.name) and not is_step:
            action = None
        self._down[key.code] = Press(key.name, action)
        self._latch.hold(("key", key.code), BUTTON_BITS.get(action or "", 0))
        return ALL_HOTKEYS.get(action or "")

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
        self._type(text, str.lower if self.caps_lock and not shifted else str.upper)

    def paste(self, text: str) -> None:
        self._type(text.replace("\r\n", "\n"), str if self.caps_lock else str.upper)

    def _type(self, text: str, change_case: Callable[[str], str]) -> None:
        for character in text:
            for code in typed_codes().get(character, ()):
                is_ascii = chr(code).isascii()
                self._latch.type(ord(change_case(chr(code))) if is_ascii else code)
