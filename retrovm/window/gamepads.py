"""Gamepads as the console's buttons, whenever they are plugged in."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm.input import BUTTON_BITS
from retrovm.window.device_errors import GAMEPAD_CODE, passed_through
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
        self._pads: list[Controller] = []

    def watch(self) -> None:
        """Find the pads that are here, and those to come. A host may have no way to tell."""
        needed = (Path("/dev/input"), Path("/proc/bus/input/devices"))
        with suppress(Exception):  # Each platform fails in its own way, and the keyboard will do.
            if sys.platform != "linux" or all(path.exists() for path in needed):
                import pyglet.input

                self._manager = pyglet.input.ControllerManager()
                self._manager.push_handlers(self)
                for pad in self._manager.get_controllers():
                    self.on_connect(pad)

    def recover_from(self, error: Exception) -> bool:
        """Whether the error came from pyglet's gamepad code. If so, the open pads are given up."""
        if not passed_through(error, GAMEPAD_CODE):
            return False
        import pyglet.app

        for pad in list(self._pads):
            self.on_disconnect(pad)
            with suppress(Exception):
                pad.close()
        # On Linux, a device that stayed among those polled would fail again at every turn.
        polled: set[object] = getattr(pyglet.app.platform_event_loop, "select_devices", set())
        polled -= {each for each in polled if type(each).__module__.startswith(GAMEPAD_CODE)}
        return True

    def on_connect(self, pad: "Controller") -> None:
        with suppress(Exception):  # The pad may be gone again, or not ours to read.
            pad.open()
            pad.push_handlers(self)
            self._pads.append(pad)

    def on_disconnect(self, pad: "Controller") -> None:
        pad.remove_handlers(self)
        self._pads = [other for other in self._pads if other is not pad]
        for part in PARTS:
            self._latch.hold((pad, part), 0)

    def on_button_press(self, pad: "Controller", button: str) -> None:
        if button in BUTTONS:
            self._latch.hold((pad, button), BUTTON_BITS[BUTTONS[button]])

    def on_button_release(self, pad: "Controller", button: str) -> None:
        if button in BUTTONS:
            self._latch.hold((pad, button), 0)

    def on_trigger_motion(self, pad: "Controller", trigger: str, value: float) -> None:
        if value > THRESHOLD:
            self.on_button_press(pad, trigger)
        else:
            self.on_button_release(pad, trigger)

    def on_dpad_motion(self, pad: "Controller", vector: "Vec2") -> None:
        self._latch.hold((pad, "dpad"), _directions(vector))

    def on_stick_motion(self, pad: "Controller", stick: str, vector: "Vec2") -> None:
        if stick == "leftstick":
            self._latch.hold((pad, stick), _directions(vector))


def _directions(vector: "Vec2") -> int:
    leans = {"up": vector.y, "down": -vector.y, "left": -vector.x, "right": vector.x}
    return sum(BUTTON_BITS[name] for name, lean in leans.items() if lean > THRESHOLD)
