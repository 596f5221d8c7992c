"""Reads the keyboard on X11.

This takes the place of pyglet's handler, which loses a press or a release when a key has been
renamed, loses a dead key when the pointer is over the window, and raises an error when one key
types two characters.
"""

from ctypes import byref, c_int, c_long, c_ubyte, c_uint, c_ulong, cdll, create_string_buffer
from typing import Any

from pyglet.libs.x11 import xlib

from retrovm.window.key_source import KeySource, key_name
from retrovm.window.places import PC_PLACES, HostKey

CODE_OFFSET = 8  # X11 adds this to a PC keyboard's numbers.
CODE_COUNT = 256
CORE_KEYBOARD = 0x100
GROUP_SHIFT = 13  # An event's state holds the number of the layout from this bit up.
STATE_RECORD_BYTES = 18  # Xkb's state record, which starts with that number.
MAX_TEXT_BYTES = 64

_libx11 = cdll.LoadLibrary(xlib._lib._name)  # pyglet has no bindings for the Xkb functions.
_libx11.XCreateIC.restype = xlib.XIC


class X11Keys(KeySource):
    def layout(self) -> dict[str, str]:
        record = (c_ubyte * STATE_RECORD_BYTES)()
        _libx11.XkbGetState(self._window._x_display, CORE_KEYBOARD, record)
        state = record[0] << GROUP_SHIFT
        return {place: self._name(code + CODE_OFFSET, state) for code, place in PC_PLACES.items()}

    def release_lost_keys(self) -> None:
        # A key that is still down must stay so, or its next repeat would count as a press.
        bitmap = (c_ubyte * (CODE_COUNT // 8))()
        _libx11.XQueryKeymap(self._window._x_display, bitmap)
        for code in range(CODE_COUNT):
            byte, bit = divmod(code, 8)
            if not bitmap[byte] & (1 << bit):
                self._keyboard.release(code)

    def _listen(self) -> None:
        # pyglet's windows come and go with full screen, so the composer belongs to the root window.
        self._root = xlib.XDefaultRootWindow(self._window._x_display)
        self._composer = _open_composer(self._window._x_display, self._root)
        for handlers in (self._window._event_handlers, self._window._view_event_handlers):
            handlers[xlib.KeyPress] = self._on_press
            handlers[xlib.KeyRelease] = self._on_release

    def _on_press(self, event: xlib.XEvent) -> None:
        code, state = event.xkey.keycode, event.xkey.state
        # The composer keeps dead keys, and sends what they compose as a press of key 0.
        is_kept = xlib.XFilterEvent(event, self._root)
        text = "" if is_kept else self._text(event)
        if code:
            self._keyboard.caps_lock = bool(state & xlib.LockMask)
            name = self._name(code, state & ~xlib.ShiftMask)
            pressed = HostKey(
                code, name, PC_PLACES.get(code - CODE_OFFSET), self._name(code, state)
            )
            self._press(pressed, bool(state & xlib.Mod1Mask))
            if name == "v" and state & xlib.ControlMask:
                self._paste()
        if not state & (xlib.ControlMask | xlib.Mod1Mask):
            self._keyboard.text(text, code)

    def _on_release(self, event: xlib.XEvent) -> None:
        self._keyboard.release(event.xkey.keycode)
        xlib.XFilterEvent(event, self._root)

    def _name(self, code: int, state: int) -> str:
        symbol, used = c_ulong(), c_uint()
        _libx11.XkbLookupKeySym(self._window._x_display, code, state, byref(used), byref(symbol))
        return key_name(symbol.value, code)

    def _text(self, event: xlib.XEvent) -> str:
        buffer = create_string_buffer(MAX_TEXT_BYTES)
        room = MAX_TEXT_BYTES - 1
        if self._composer:
            xlib.Xutf8LookupString(self._composer, event.xkey, buffer, room, None, byref(c_int()))
        else:
            xlib.XLookupString(event.xkey, buffer, room, None, None)
        return buffer.value.decode(errors="ignore")


def _open_composer(display: Any, window: int) -> Any:
    """An input context, which joins a dead key to the next key. None if the locale has no rules."""
    xlib.XSetLocaleModifiers(b"@im=none")
    method = xlib.XOpenIM(display, None, None, None)
    if not method:
        return None
    style = c_long(xlib.XIMPreeditNothing | xlib.XIMStatusNothing)
    owner = c_ulong(window)
    settings = (b"inputStyle", style, b"clientWindow", owner, b"focusWindow", owner, None)
    context = _libx11.XCreateIC(method, *settings)
    if context:
        xlib.XSetICFocus(context)
    return context
