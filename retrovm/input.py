"""Buttons, stylus and typed text, sampled once at the start of each frame.

Where it differs from the handheld:
- Select is a button like the others. There it stops the program, which cannot read it.
- Backspace enters the queue of keys. There only KEYBOARD reports it.
"""

from typing import NamedTuple

from retrovm.devices.base import Device, Layout

BUTTON_NAMES = ("up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "start", "select")
BUTTON_BITS = {name: 1 << bit for bit, name in enumerate(BUTTON_NAMES)}
QUEUE_LENGTH = 256

LAYOUT = Layout(0x100)
FRAME = LAYOUT.register("frame", "The number of this frame, from 0")
HELD = LAYOUT.register("buttons", "The buttons that are held")
PRESSED = LAYOUT.register("pressed", "Those that went down for this frame")
RELEASED = LAYOUT.register("released", "Those that came up for this frame")
REPEATED = LAYOUT.register("repeated", "Those that went down, or that repeat in this frame")
FIRST_KEY = LAYOUT.register("first_key", "1 + the first key typed on the host for this frame, or 0")
TOUCH_TIME = LAYOUT.register("touch_time", "Frames that the stylus has been down: 1 on the first")
TOUCH_X = LAYOUT.register("touch_x", "Where it is or last was, 0-255")
TOUCH_Y = LAYOUT.register("touch_y", "Likewise, 0-191")
TOUCHES = LAYOUT.register("touches", "How often it has come down, so a busy ROM need miss no tap")
KEYS_TYPED = LAYOUT.register("keys_typed", "How many keys have entered the queue")
KEYS_TAKEN = LAYOUT.register("keys_taken", "How many the ROM has taken; it counts this up itself")
TYPING_UNTIL = LAYOUT.register(
    "typing_until", "Before this frame, the host's letter keys type text and are not buttons"
)
REPEAT = LAYOUT.area("repeat_times", 12 * 8, "For each button, two cells: delay and interval")
HELD_FOR = LAYOUT.area("held_times", 12 * 4, "For each button that is held, for how many frames")
KEYS = LAYOUT.area("key_queue", 2 * QUEUE_LENGTH, "Two bytes a key, at its count modulo 256")
CYCLES_BEFORE = LAYOUT.register(
    "cycles_before", "The cycles spent before this frame began, modulo 2^32. Waiting spends none"
)
for _name, _bit in BUTTON_BITS.items():
    LAYOUT.constant(f"BUTTON_{_name.upper()}", _bit)
ENTER = LAYOUT.constant("KEY_ENTER", 13)
BACKSPACE = LAYOUT.constant("KEY_BACKSPACE", 256)


class Controls(NamedTuple):
    """What the player does during one frame."""

    buttons: int = 0
    touch: tuple[int, int] | None = None
    typed: tuple[int, ...] = ()

    def merge(self, other: "Controls") -> "Controls":
        return Controls(
            self.buttons | other.buttons, other.touch or self.touch, self.typed + other.typed
        )


IDLE = Controls()


class Input(Device):
    """Buttons, stylus and keys"""

    layout = LAYOUT
    is_translated = True

    def latch(self, frame: int, controls: Controls) -> None:
        """Begin a frame with those controls."""
        if controls == IDLE and self.memory.view[HELD:TOUCH_X] == bytes(TOUCH_X - HELD):
            self.memory.set(FRAME, frame)  # Most frames are like this, so they take a short cut.
            return
        x, y = controls.touch or (0, 0)
        first_key = 1 + controls.typed[0] if controls.typed else 0
        self.sample(frame, controls.buttons, bool(controls.touch), x, y, first_key)
        for key in controls.typed:
            self.enqueue(key)

    def sample(
        self, frame: int, buttons: int, is_touching: int, x: int, y: int, first_key: int
    ) -> None:
        """Set the registers for a new frame. Typed keys are queued apart, by `enqueue`."""
        memory = self.memory
        before = memory.get(HELD)
        pressed, released = buttons & ~before, before & ~buttons
        repeated = pressed
        if buttons:
            repeated |= self._count_held(buttons, pressed)
        memory.set(FRAME, frame)
        memory.set_cells(HELD, buttons, pressed, released, repeated, first_key)
        if is_touching:
            time = memory.get(TOUCH_TIME) + 1
            memory.set_cells(TOUCH_TIME, time, x, y)
            if time == 1:
                memory.set(TOUCHES, memory.get(TOUCHES) + 1)
        else:
            memory.set(TOUCH_TIME, 0)

    def enqueue(self, key: int) -> None:
        """Add a key to the queue, unless it is full."""
        typed, taken = self.memory.get_cells(KEYS_TYPED, 2)
        if typed - taken < QUEUE_LENGTH:
            self.memory.set_half(KEYS + 2 * (typed % QUEUE_LENGTH), key)
            self.memory.set(KEYS_TYPED, typed + 1)

    def _count_held(self, held: int, pressed: int) -> int:
        """Count one more frame for each held button, and give those that repeat in it."""
        repeating = 0
        for bit in range(len(BUTTON_NAMES)):
            button = 1 << bit
            if held & button:
                frames = 1 if pressed & button else self.memory.get(HELD_FOR + 4 * bit) + 1
                self.memory.set(HELD_FOR + 4 * bit, frames)
                delay, interval = self.memory.get_cells(REPEAT + 8 * bit, 2)
                if interval > 0 and frames > delay and (frames - 1 - delay) % (interval + 1) == 0:
                    repeating |= button
        return repeating
