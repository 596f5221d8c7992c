"""Passes pyglet's keyboard and mouse events on, in the console's terms."""

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyglet.window import mouse

from retrovm.input import BUTTON_BITS, BUTTON_NAMES
from retrovm.window.hotkeys import Hotkey
from retrovm.window.keyboard import Keyboard
from retrovm.window.keymap import keys_for
from retrovm.window.latch import Latch
from retrovm.window.surface import Surface

if TYPE_CHECKING:
    from retrovm.window.viewers.panel import ViewerPanel

if sys.platform == "win32":
    from retrovm.window.keys_windows import WindowsKeys as HostKeySource
elif sys.platform == "darwin":
    from retrovm.window.keys_macos import MacKeys as HostKeySource
else:
    from retrovm.window.keys_x11 import X11Keys as HostKeySource

# pyglet numbers the lowest row of pixels 1 on Windows, and 0 elsewhere.
LOWEST_ROW = 1 if sys.platform == "win32" else 0
# pyglet has no event for a change of keyboard layout, so we ask this often.
LAYOUT_CHECK_SECONDS = 0.5
ROWS_PER_NOTCH = 3


class Events:
    def __init__(
        self,
        surface: Surface,
        keyboard: Keyboard,
        latch: Latch,
        on_hotkey: Callable[[Hotkey], None],
    ) -> None:
        self._surface, self._keyboard, self._latch = surface, keyboard, latch
        self._keys = HostKeySource(surface.window, keyboard, on_hotkey)
        self._read_layout()
        self.panel: ViewerPanel | None = None  # It is loaded when the viewers first open.
        self._pointer: tuple[float, float] | None = None
        self._wheel = 0.0  # A touchpad turns the wheel by fractions of a notch, which add up here.

    @property
    def pointer(self) -> tuple[int, int] | None:
        """The pixel of the viewers' panel that the pointer is on."""
        return self._pointer and self._surface.viewport.locate_in_panel(*self._pointer)

    def captions(self) -> tuple[tuple[str, str], ...]:
        """Each button that has a key, with the label of its first. This follows the layout."""
        if time.monotonic() >= self._next_layout_check:
            self._read_layout()
        return self._captions

    def on_activate(self) -> None:
        # Full screen can replace the window, and then no event says that the focus has left.
        self._keys.release_lost_keys()

    def on_deactivate(self) -> None:
        self._keyboard.release_all()
        self._latch.release_all()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        if button == mouse.RIGHT:  # A window without the body has no Select to click on.
            self._latch.hold((mouse, button), BUTTON_BITS["select"])
        if button != mouse.LEFT:
            return
        self.on_mouse_motion(x, y)
        layout, point = self._surface.viewport.layout, self._locate(x, y)
        pixel = layout.picture_at(*point)
        if self.panel and pixel and self.panel.click_screen(*pixel):
            return
        if self.panel and self.pointer:
            self.panel.click(*self.pointer)
        elif touch := layout.touch_at(*point):
            self._latch.stylus.set(touch)
        elif name := layout.button_at(*point):
            self._latch.hold(mouse, BUTTON_BITS[name])

    def on_mouse_motion(self, x: float, y: float, *_: int) -> None:
        self._pointer = x, y - LOWEST_ROW

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._pointer = None

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.on_mouse_motion(x, y)
        self._wheel -= up * ROWS_PER_NOTCH
        rows = int(self._wheel)
        self._wheel -= rows
        if self.panel and self.pointer and rows:
            self.panel.scroll(*self.pointer, rows)

    def on_mouse_drag(self, x: float, y: float, *_: int) -> None:
        self.on_mouse_motion(x, y)
        if self._latch.stylus.now:
            screen = self._surface.viewport.layout.bottom
            self._latch.stylus.set(screen.nearest(*self._locate(x, y)))
        elif self.panel and self.pointer:
            self.panel.drag(self.pointer[1])

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if button == mouse.RIGHT:
            self._latch.hold((mouse, button), 0)
        elif button == mouse.LEFT:
            self._latch.stylus.set(None)
            self._latch.hold(mouse, 0)
            if self.panel:
                self.panel.release()

    def _locate(self, x: float, y: float) -> tuple[int, int]:
        return self._surface.viewport.locate(x, y - LOWEST_ROW)

    def _read_layout(self) -> None:
        keymap = self._keyboard.keymap = self._keyboard.keymap.on_layout(self._keys.layout())
        labels = {name: keys_for(keymap, name) for name in BUTTON_NAMES}
        self._captions = tuple((name, keys[0].upper()) for name, keys in labels.items() if keys)
        self._next_layout_check = time.monotonic() + LAYOUT_CHECK_SECONDS
