"""Sorts key presses into buttons, typed text and hotkeys."""

from retrovm import charset
from retrovm.input import BACKSPACE, BUTTON_BITS, ENTER
from retrovm.window.hotkeys import HOTKEYS, Hotkey
from retrovm.window.keymap import SHIFTS, SYMBOL_KEYS, Keymap, types_text
from retrovm.window.latch import Latch

_EDITING = {"\r": ENTER, "\n": ENTER, "\b": BACKSPACE}


class Keyboard:
    def __init__(self, keymap: Keymap, latch: Latch) -> None:
        self.keymap = keymap
        self.rom_wants_text = False
        self.override: bool | None = None
        self.last_key = ""
        self._latch = latch
        self._down: dict[str, str | None] = {}  # each key that is down, and what it went down as

    @property
    def typing(self) -> bool:
        return self.rom_wants_text if self.override is None else self.override

    def holds(self, action: str) -> bool:
        return action in self._down.values()

    def press(self, key: str) -> Hotkey | None:
        """Returns the hotkey, if this is one."""
        if key in self._down:
            return None
        self.last_key = key
        action = None if self.typing and types_text(key) else self.keymap.get(key)
        self._down[key] = action
        self._latch.hold(key, BUTTON_BITS.get(action or "", 0))
        return HOTKEYS.get(action or "")

    def release(self, key: str) -> None:
        # On X11, Shift renames a key while it is down: "comma" may come up as "less".
        renamed = key not in self._down and types_text(key)
        for name in self._down.keys() & (SYMBOL_KEYS if renamed else {key}):
            del self._down[name]
            self._latch.hold(name, 0)

    def release_all(self) -> None:
        for key in list(self._down):
            self.release(key)

    def text(self, text: str) -> None:
        # A key that went down as a button repeats as text if the ROM then asks for some.
        if not self.typing or self._down.get(self.last_key):
            return
        for character in text:
            if character.isascii():
                shifted = self._down.keys() & SHIFTS
                character = character.lower() if shifted else character.upper()
            code = _EDITING.get(character) or charset.CODES.get(character)
            if code:
                self._latch.type(code)
