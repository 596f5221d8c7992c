"""The panel that can cover the lower screen: its keyboards, function keys and icons."""

import struct

from retrovm.devices import keys, screens
from retrovm.devices.base import Device, Layout, clamp, service, within
from retrovm.devices.keys import Key
from retrovm.devices.sound import Sound
from retrovm.input import FIRST_KEY, TOUCH_TIME, Input
from retrovm.memory import Memory

REPEAT_DELAY, REPEAT_INTERVAL = 30, 5  # frames
CLICK = (9, 0, 64, 64)  # effect, pitch, volume, pan
TEXT_LENGTH = 256
DEFAULT_TEXTS = (b"FILES", b'LOAD"', b'SAVE"', b"CONT", b"RUN")

LAYOUT = Layout(0x1100)
KIND = LAYOUT.register("panel", "What covers the lower screen: one of the PANEL_ constants")
CLICKS = LAYOUT.register("key_clicks", "Whether its keys make a sound")
KEY = LAYOUT.register("panel_key", "The number of the key that goes down or repeats now, or 0")
FUNCTION_KEY = LAYOUT.register("function_key", "The function key, 1-5, that goes down now, or 0")
ICON_PRESSED = LAYOUT.register("icon_pressed", "1 + the slot of the icon that is held, or 0")
ARROWS = LAYOUT.register("icon_arrows", "Whether the arrows for pages of icons are shown")
LAST_PAGE = LAYOUT.register("icon_last_page", "How far they go")
PAGE = LAYOUT.register("icon_page", "Where they are")
ICONS = LAYOUT.area("icons", 16, "A cell for each slot: 1 + the number of its icon, or 0")
SHIFT = LAYOUT.register("panel_shift", "Whether Shift is on, for the next character")
CAPS = LAYOUT.register("panel_caps", "Whether Caps is on, which turns Shift the other way round")
HELD = LAYOUT.register("panel_held", "The key that the stylus holds down, or 0")
LENGTHS = LAYOUT.area("function_lengths", 5 * 4, "For each function key, the length of its text")
TEXTS = LAYOUT.area("function_texts", 5 * TEXT_LENGTH, "Those texts, 256 bytes apart")
OFF, PLAIN, LETTERS, SYMBOLS, KANA = (
    LAYOUT.constant(f"PANEL_{name}", number)
    for number, name in enumerate(["OFF", "PLAIN", "LETTERS", "SYMBOLS", "KANA"])
)
KEYBOARDS = (LETTERS, SYMBOLS, KANA)

# FIRST_KEY, TOUCH_TIME, KEY and HELD in one call, which is all that an idle frame pays for.
_watch = struct.Struct(f"<{FIRST_KEY}xii{KEY - TOUCH_TIME - 4}xi{HELD - KEY - 4}xi").unpack_from


def keys_shown(memory: Memory) -> tuple[Key, ...]:
    """Icons and their arrows are there whatever the panel is, even OFF."""
    if not memory.get(screens.VISIBLE) & screens.SHOW_PANEL:
        return ()
    return (
        *(keys.KEYBOARD if memory.get(KIND) in KEYBOARDS else ()),
        *(keys.ARROWS if memory.get(ARROWS) else ()),
        *(key for key, icon in zip(keys.ICONS, memory.get_cells(ICONS, 4), strict=True) if icon),
    )


def key_codes(memory: Memory) -> dict[int, int]:
    """What each key would type now."""
    kind, is_shifted = memory.get(KIND), bool(memory.get(SHIFT)) != bool(memory.get(CAPS))
    return keys.CODES[2 * KEYBOARDS.index(kind) + is_shifted] if kind in KEYBOARDS else {}


def function_text(memory: Memory, index: int) -> bytes:
    length = clamp(memory.get(LENGTHS + 4 * index), 0, TEXT_LENGTH)
    return memory.read(TEXTS + TEXT_LENGTH * index, length)


class Panel(Device):
    """Panel"""

    layout = LAYOUT

    def power_on(self) -> None:
        for index, text in enumerate(DEFAULT_TEXTS):
            self._store_text(index, text)

    def begin_frame(self) -> None:
        typed, time, key, held = _watch(self.memory.view)
        if typed or time or key or held:
            self.memory.set_cells(KEY, keys.NUMBERS.get(typed - 1, 0), 0, 0)
            self._follow_stylus(held)

    @service("key text length --")
    def set_function_key(self, key: int, text: int, length: int) -> None:
        """What function key 1-5 types: up to 256 characters."""
        index = within(key, 1, len(keys.FUNCTIONS)) - 1
        self._store_text(index, self.memory.read(text, within(length, 0, TEXT_LENGTH)))

    def _store_text(self, index: int, text: bytes) -> None:
        self.memory.set(LENGTHS + 4 * index, len(text))
        self.memory.write(TEXTS + TEXT_LENGTH * index, text)

    def _follow_stylus(self, held: int) -> None:
        """Only coming down presses a key. Sliding off lets it go, and presses no other."""
        memory = self.memory
        time, x, y = memory.get_cells(TOUCH_TIME, 3)
        reachable = keys_shown(memory) if time == 1 or (time and held) else ()
        number = next((key.number for key in reachable if key.covers(x, y)), 0)
        if time != 1 and number != held:
            number = 0
        memory.set(HELD, number)
        if number in keys.SLOTS:
            memory.set(ICON_PRESSED, 1 + keys.SLOTS.index(number))
        is_due = time > REPEAT_DELAY and (time - 1 - REPEAT_DELAY) % REPEAT_INTERVAL == 0
        if number and (time == 1 or (is_due and number in keys.REPEATING)):
            self._press(number)

    def _press(self, number: int) -> None:
        memory, queue = self.memory, Input(self.memory)
        if memory.get(CLICKS):
            Sound(memory).beep(*CLICK)
        if number <= keys.SEARCH:
            memory.set(KEY, number)
        if code := key_codes(memory).get(number):
            queue.enqueue(code)
            memory.set(SHIFT, 0)
        elif number in (keys.SHIFT, keys.CAPS):
            latch = SHIFT if number == keys.SHIFT else CAPS
            memory.set(latch, not memory.get(latch))
        elif number in keys.SELECTORS:
            memory.set(KIND, KEYBOARDS[keys.SELECTORS.index(number)])
        elif number in keys.FUNCTIONS:
            index = keys.FUNCTIONS.index(number)
            memory.set(FUNCTION_KEY, 1 + index)
            for code in function_text(memory, index):
                queue.enqueue(code)
        elif number in (keys.PAGE_BACK, keys.PAGE_ON):
            page = memory.get(PAGE) + (1 if number == keys.PAGE_ON else -1)
            memory.set(PAGE, max(0, min(page, memory.get(LAST_PAGE))))
