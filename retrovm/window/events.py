"""Passes pyglet's keyboard and mouse events on, in the console's terms."""

from collections.abc import Callable

from pyglet.window import key, mouse

from retrovm.input import BUTTON_BITS
from retrovm.window.hotkeys import Hotkey
from retrovm.window.keyboard import Keyboard
from retrovm.window.latch import Latch
from retrovm.window.surface import Surface

ALTS = (key.LALT, key.RALT)


def key_name(symbol: int) -> str:
    name = key.symbol_string(symbol).lower().removeprefix("_")
    return f"key{symbol >> 32 or symbol}" if name == str(symbol) or "(" in name else name


class Events:
    def __init__(
        self, surface: Surface, keyboard: Keyboard, latch: Latch, obey: Callable[[Hotkey], None]
    ) -> None:
        self._surface, self._keyboard, self._latch, self._obey = surface, keyboard, latch, obey

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        hotkey = self._keyboard.press(key_name(symbol))
        if hotkey and (symbol in ALTS or not modifiers & key.MOD_ALT):  # Alt-F4 is no reset
            self._obey(hotkey)
        return True  # or pyglet would close the window on Escape

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._keyboard.release(key_name(symbol))

    def on_text(self, text: str) -> None:
        self._keyboard.text(text)

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE:
            self._keyboard.text("\b")

    on_text_motion_select = on_text_motion

    def on_deactivate(self) -> None:
        self._keyboard.release_all()
        self._latch.release_all()
        # On X11 pyglet would take the next press of a key that left while down for a repeat.
        getattr(self._surface.window, "pressed_keys", set()).clear()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        viewport = self._surface.viewport
        point = viewport.locate(x, y)
        if button == mouse.LEFT and viewport.layout.bottom.holds(*point):
            self._latch.stylus.set(viewport.layout.bottom.nearest(*point))
        elif button == mouse.LEFT and (name := viewport.layout.button_at(*point)):
            self._latch.hold(mouse, BUTTON_BITS[name])

    def on_mouse_drag(self, x: float, y: float, *_: int) -> None:
        if self._latch.stylus.now:
            viewport = self._surface.viewport
            self._latch.stylus.set(viewport.layout.bottom.nearest(*viewport.locate(x, y)))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if button == mouse.LEFT:
            self._latch.stylus.set(None)
            self._latch.hold(mouse, 0)
