"""Reads the keyboard on macOS, where the event being handled holds the key's code."""

from ctypes import CDLL, byref, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p, cdll

from pyglet.libs.darwin import quartzkey
from pyglet.window import key
from pyglet.window.cocoa import NSApplication

from retrovm.window.key_source import PygletKeySource, key_name
from retrovm.window.places import MAC_PLACES, HostKey

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
KEY_EVENT_TYPES = (10, 11, 12)  # A key goes down, a key comes up, or a modifier changes.
NO_KEY = -1
ACTION_DISPLAY, WITHOUT_DEAD_KEYS = 3, 1  # These ask UCKeyTranslate what is printed on a key.


class MacKeys(PygletKeySource):
    def layout(self) -> dict[str, str]:
        carbon = self._carbon
        source = c_void_p(carbon.TISCopyCurrentKeyboardLayoutInputSource())
        if not source:
            return {}
        wanted = c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
        data = c_void_p(carbon.TISGetInputSourceProperty(source, wanted))
        names = {}
        if data:
            table = c_void_p(carbon.CFDataGetBytePtr(data))
            names = {place: _name_at(carbon, table, code) for code, place in MAC_PLACES.items()}
        carbon.CFRelease(source)
        return names

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        # Cocoa never reports a key that comes up while Command is down.
        if modifiers & key.MOD_COMMAND:
            self._keyboard.release_all()
            if symbol == key.V:
                self._paste()
            return True
        return super().on_key_press(symbol, modifiers)

    def _listen(self) -> None:
        super()._listen()
        self._carbon = carbon = cdll.LoadLibrary(CARBON)
        carbon.TISCopyCurrentKeyboardLayoutInputSource.restype = c_void_p
        carbon.TISGetInputSourceProperty.restype = c_void_p
        carbon.CFDataGetBytePtr.restype = c_void_p
        carbon.LMGetKbdType.restype = c_uint8

    def _current_code(self) -> int:
        event = NSApplication.sharedApplication().currentEvent()
        # Text can come from a click on a palette, and Cocoa aborts if a click is asked its key.
        if event and event.type() in KEY_EVENT_TYPES:
            return int(event.keyCode())
        return NO_KEY

    def _identify(self, symbol: int | None) -> HostKey:
        code = self._current_code()
        name = key_name(symbol, code)
        if code not in MAC_PLACES:
            return HostKey(code, name)
        place = MAC_PLACES[code]
        return HostKey(code, self.layout().get(place, name), place, shifted_name=name)


def _name_at(carbon: CDLL, table: c_void_p, code: int) -> str:
    dead_keys, length, character = c_uint32(), c_ulong(), c_uint16()
    question = (table, code, ACTION_DISPLAY, 0, carbon.LMGetKbdType(), WITHOUT_DEAD_KEYS)
    carbon.UCKeyTranslate(*question, byref(dead_keys), c_ulong(1), byref(length), byref(character))
    return key_name(quartzkey.charmap.get(chr(character.value).upper()), code)
