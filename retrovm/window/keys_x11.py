"""Reads the keyboard on X11.

This takes the place of pyglet's handler, which loses a press or a release when a key has been
renamed, and raises an error when one key types two characters.
"""

from ctypes import byref, c_int, c_ubyte, c_uint, c_ulong, cdll, create_string_buffer

from pyglet.libs.x11 import xlib

from retrovm.window.key_source import KeySource, key_name
from retrovm.window.places import PC_PLACES, Key

CODE_OFFSET = 8  # X11 adds this to a PC keyboard's numbers.
CORE_KEYBOARD = 0x100
GROUP_SHIFT = 13  # An event's state holds the number of the layout from this bit up.
STATE_RECORD_BYTES = 18  # Xkb's state record, which starts with that number.
MAX_TEXT_BYTES = 64

_libx11 = cdll.LoadLibrary(xlib._lib._name)  # pyglet has no bindings for the Xkb functions.


class X11Keys(KeySource):
    def layout(self) -> dict[str, str]:
        record = (c_ubyte * STATE_RECORD_BYTES)()
        _libx11.XkbGetState(self._window._x_display, CORE_KEYBOARD, record)
        state = record[0] << GROUP_SHIFT
        return {place: self._name(code + CODE_OFFSET, state) for code, place in PC_PLACES.items()}

    def _listen(self) -> None:
        for handlers in (self._window._event_handlers, self._window._view_event_handlers):
            handlers[xlib.KeyPress] = self._on_press
            handlers[xlib.KeyRelease] = self._on_release

    def _on_press(self, event: xlib.XEvent) -> None:
        code, state = event.xkey.keycode, event.xkey.state
        # The input method keeps dead keys, and sends what they compose as a press of key 0.
        is_kept = xlib.XFilterEvent(event, event.xany.window)
        text = "" if is_kept else self._text(event)
        if code:
            name = self._name(code, state & ~xlib.ShiftMask)
            pressed = Key(code, name, PC_PLACES.get(code - CODE_OFFSET), self._name(code, state))
            self._press(pressed, bool(state & xlib.Mod1Mask))
        if not state & (xlib.ControlMask | xlib.Mod1Mask):
            self._keyboard.text(text, code)

    def _on_release(self, event: xlib.XEvent) -> None:
        self._keyboard.release(event.xkey.keycode)
        xlib.XFilterEvent(event, event.xany.window)

    def _name(self, code: int, state: int) -> str:
        symbol, used = c_ulong(), c_uint()
        _libx11.XkbLookupKeySym(self._window._x_display, code, state, byref(used), byref(symbol))
        return key_name(symbol.value, code)

    def _text(self, event: xlib.XEvent) -> str:
        buffer = create_string_buffer(MAX_TEXT_BYTES)
        room = MAX_TEXT_BYTES - 1
        if context := self._window._x_ic:
            xlib.Xutf8LookupString(context, event.xkey, buffer, room, None, byref(c_int()))
        else:
            xlib.XLookupString(event.xkey, buffer, room, None, None)
        return buffer.value.decode(errors="ignore")
