"""A bare window with the console's input behind it, for tests/window/test_key_places.py.

For each line that it reads, it takes the events so far and prints what a ROM would get.
"""

import json
import sys
from types import SimpleNamespace

import pyglet
from pyglet.libs.x11 import xlib

from retrovm.input import BUTTON_BITS
from retrovm.window import events, keymap
from retrovm.window.keyboard import Keyboard
from retrovm.window.keys_x11 import CORE_KEYBOARD
from retrovm.window.latch import Latch
from retrovm.window.layout import SMALLEST, Viewport

events.LAYOUT_CHECK_SECONDS = 0
window = pyglet.window.Window(100, 100, "probe")
latch, hotkeys = Latch(), []
keyboard = Keyboard(keymap.parse("", ""), latch)
surface = SimpleNamespace(window=window, viewport=Viewport.fit(*SMALLEST, None))
handlers = events.Events(surface, keyboard, latch, hotkeys.append)
window.push_handlers(handlers)

for line in sys.stdin:
    settings = json.loads(line)
    if "full_screen" in settings:
        window.set_fullscreen(settings["full_screen"])
        window.activate()
    if "group" in settings:  # xdotool would undo a switch that was made with a key.
        xlib._lib.XkbLockGroup(window._x_display, CORE_KEYBOARD, settings["group"])
    xlib.XSync(window._x_display, False)
    window.display.select()
    window.dispatch_events()
    controls = latch.sample()
    latch.forget_taps()
    latch.sample()
    answer = {
        "buttons": " ".join(name for name, bit in BUTTON_BITS.items() if controls.buttons & bit),
        "typed": bytes(code for code in controls.typed if code < 256).decode("latin-1"),
        "fast": keyboard.holds("fast_forward"),
        "hotkeys": [hotkey.name for hotkey in hotkeys],
        "captions": dict(handlers.captions()),
        "layout": keyboard.keymap.layout,
        "last_key": keyboard.last_key,
    }
    print(json.dumps(answer), flush=True)
    hotkeys.clear()
    if "keys" in settings:
        window.activate()
        xlib.XSync(window._x_display, False)
        keyboard.keymap = keymap.parse(settings["keys"], "keys.toml")
        keyboard.rom_wants_text = settings["typing"]
