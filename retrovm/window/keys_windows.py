"""Reads the keyboard on Windows, where each key message carries the key's scan code."""

from collections.abc import Callable
from functools import partial

from pyglet.libs.win32 import _user32, constants, winkey
from pyglet.window import key

from retrovm.window.key_source import PygletKeySource, key_name
from retrovm.window.places import PC_PLACES, HostKey

KEY_MESSAGES = (
    constants.WM_KEYDOWN,
    constants.WM_KEYUP,
    constants.WM_SYSKEYDOWN,
    constants.WM_SYSKEYUP,
)
# The ways in which MapVirtualKeyW converts.
VIRTUAL_KEY_TO_CODE, CODE_TO_VIRTUAL_KEY, VIRTUAL_KEY_TO_CHARACTER = 0, 1, 2
# pyglet learns of these two from raw input, and not from a key message.
SHIFT_CODES = {key.LSHIFT: 42, key.RSHIFT: 54}

Handler = Callable[[int, int, int], int | None]


class WindowsKeys(PygletKeySource):
    _code = 0

    def layout(self) -> dict[str, str]:
        return {place: _name_at(code) for code, place in PC_PLACES.items()}

    def _listen(self) -> None:
        super()._listen()
        handlers = self._window._event_handlers
        for message in KEY_MESSAGES:
            handlers[message] = partial(self._note_code, handlers[message])

    def _note_code(self, handler: Handler, message: int, virtual_key: int, bits: int) -> int | None:
        # The ninth bit tells apart keys that share a scan code, such as the two Enters.
        code = (bits >> 16) & 0x1FF
        # An on-screen keyboard may send no scan code, and some virtual keys have none at all.
        code = code or _user32.MapVirtualKeyW(virtual_key, VIRTUAL_KEY_TO_CODE)
        self._code = code or -virtual_key
        return handler(message, virtual_key, bits)

    def _current_code(self) -> int:
        return self._code

    def _identify(self, symbol: int | None) -> HostKey:
        code = SHIFT_CODES.get(symbol or 0, self._code)
        return HostKey(code, key_name(symbol, code), PC_PLACES.get(code))


def _name_at(code: int) -> str:
    virtual_key = _user32.MapVirtualKeyW(code, CODE_TO_VIRTUAL_KEY)
    character = _user32.MapVirtualKeyW(virtual_key, VIRTUAL_KEY_TO_CHARACTER)
    return key_name(winkey.keymap.get(virtual_key) or winkey.chmap.get(character), virtual_key)
