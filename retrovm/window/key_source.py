"""What the three systems' readers of the keyboard have in common.

pyglet tells only what a key is called, so each system has a reader that finds out which key it is.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pyglet.window import key

from retrovm.window.hotkeys import Hotkey
from retrovm.window.keyboard import Keyboard
from retrovm.window.places import HostKey


def key_name(symbol: int | None, code: int = 0) -> str:
    """pyglet's name for a symbol. A key that it has no name for goes by its number."""
    if symbol and ord("A") <= symbol <= ord("Z"):
        return chr(symbol).lower()
    name = key.symbol_string(symbol or 0).lower().removeprefix("_")
    if symbol and name.startswith("user_key"):
        return f"key{symbol >> 32}"  # pyglet has put its own number for the key there.
    if not symbol or name == str(symbol):
        return f"key{code}"
    return name


class KeySource(ABC):
    """Passes one window's keys and text to the keyboard, and its hotkeys to `on_hotkey`."""

    def __init__(
        self, window: Any, keyboard: Keyboard, on_hotkey: Callable[[Hotkey], None]
    ) -> None:
        self._window, self._keyboard, self._on_hotkey = window, keyboard, on_hotkey
        self._listen()

    @abstractmethod
    def layout(self) -> dict[str, str]:
        """The name of the key at each place, on the layout that is in use now."""

    def release_lost_keys(self) -> None:
        """Let go of the keys that may have come up while the window was not listening."""
        self._keyboard.release_all()

    @abstractmethod
    def _listen(self) -> None:
        """Start to receive the window's key events."""

    def _press(self, pressed: HostKey, with_alt: bool) -> None:
        hotkey = self._keyboard.press(pressed)
        # With Alt, a key is meant for the desktop: Alt-F4 must not reset the machine.
        if hotkey and (not with_alt or pressed.name in ("lalt", "ralt")):
            self._on_hotkey(hotkey)

    def _paste(self) -> None:
        if self._keyboard.typing:
            with suppress(UnicodeError):  # The clipboard holds something that is not text.
                self._keyboard.paste(self._window.get_clipboard_text())


class PygletKeySource(KeySource):
    """For a system on which pyglet's own events serve, once each is matched with its key."""

    def _listen(self) -> None:
        self._window.push_handlers(self)

    @abstractmethod
    def _current_code(self) -> int:
        """The code of the key that caused the event being handled."""

    @abstractmethod
    def _identify(self, symbol: int | None) -> HostKey:
        """The key that caused the event being handled."""

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        self._keyboard.caps_lock = bool(modifiers & key.MOD_CAPSLOCK)
        self._press(self._identify(symbol), bool(modifiers & key.MOD_ALT))
        if symbol == key.V and modifiers & (key.MOD_CTRL | key.MOD_ALT) == key.MOD_CTRL:
            self._paste()
        return True  # Otherwise pyglet would close the window on Escape.

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        self._keyboard.caps_lock = bool(modifiers & key.MOD_CAPSLOCK)
        self._keyboard.release(self._identify(symbol).code)

    def on_text(self, text: str) -> None:
        self._keyboard.text(text, self._current_code())

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE:
            self.on_text("\b")

    on_text_motion_select = on_text_motion
