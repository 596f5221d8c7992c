"""Gamepads as the console's buttons, whenever they are plugged in."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm.input import BUTTON_BITS
from retrovm.window.latch import Latch

if TYPE_CHECKING:
    from pyglet.input import Controller, ControllerManager
    from pyglet.math import Vec2

THRESHOLD = 0.5
BUTTONS = {name: name for name in ("a", "b", "x", "y", "start")} | {
    "back": "select",
    "leftshoulder": "l",
    "lefttrigger": "l",
    "rightshoulder": "r",
    "righttrigger": "r",
}
PARTS = (*BUTTONS, "dpad", "leftstick")


class Gamepads:
    """The `on_` methods are pyglet's events."""

    def __init__(self, latch: Latch) -> None:
        self._latch = latch
        self._manager: ControllerManager | None = None

    def watch(self) -> None:
        """Find the pads that are here, and those to come. A host may have no way to tell."""
        needed = (Path("/dev/input"), Path("/proc/bus/input/devices"))
        with suppress(OSError, ImportError):
            if sys.platform != "linux" or all(path.exists() for path in needed):
                import pyglet.input

                self._manager = pyglet.input.ControllerManager()
                self._manager.push_handlers(self)
                for pad in self._manager.get_controllers():
                    self.on_connect(pad)

    def on_connect(self, pad: "Controller") -> None:
        with suppress(Exception):  # gone again, or not ours to read; each platform says it its way
            pad.open()
            pad.push_handlers(self)

    def on_disconnect(self, pad: "Controller") -> None:
        pad.remove_handlers(self)
        for part in PARTS:
            self._latch.hold((pad, part), 0)

    def on_button_press(self, pad: "Controller", button: str) -> None:
        if button in BUTTONS:
            self._latch.hold((pad, button), BUTTON_BITS[BUTTONS[button]])

    def on_button_release(self, pad: "Controller", button: str) -> None:
        if button in BUTTONS:
            self._latch.hold((pad, button), 0)

    def on_trigger_motion(self, pad: "Controller", trigger: str, value: float) -> None:
        (self.on_button_press if value > THRESHOLD else self.on_button_release)(pad, trigger)

    def on_dpad_motion(self, pad: "Controller", vector: "Vec2") -> None:
        self._latch.hold((pad, "dpad"), _directions(vector))

    def on_stick_motion(self, pad: "Controller", stick: str, vector: "Vec2") -> None:
        if stick == "leftstick":
            self._latch.hold((pad, stick), _directions(vector))


def _directions(vector: "Vec2") -> int:
    leans = {"up": vector.y, "down": -vector.y, "left": -vector.x, "right": vector.x}
    return sum(BUTTON_BITS[name] for name, lean in leans.items() if lean > THRESHOLD)
