"""The panel that can cover the lower screen: its keyboards, function keys and icons.

Where it differs from the handheld:
- Esc, Insert, Delete and Search only report their numbers. There, Esc stops the program.
- The exit button and the system buttons for help, run and edit are absent.
- The symbols, the katakana and the shifted characters are in an order of our own.
- A hidden keyboard still types only while `petit_rules` is set.
"""

from retrovm.devices import keys, screens
from retrovm.devices.base import UNCONNECTED, Device, HostLink, Layout, clamp, service, within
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


def key_at(memory: Memory, x: int, y: int) -> int:
    """The number of the key there, or 0. Icons and their arrows show on any panel, even OFF."""
    is_shown = memory.get(screens.VISIBLE) & screens.SHOW_PANEL
    # Petit Computer's keyboard works even while it is hidden.
    if memory.get(KIND) in KEYBOARDS and (is_shown or memory.get(screens.PETIT_RULES)):
        for key in keys.KEYBOARD:
            if key.covers(x, y):
                return key.number
    if not is_shown:
        return 0
    if memory.get(ARROWS):
        for key in keys.ARROWS:
            if key.covers(x, y):
                return key.number
    for slot, key in enumerate(keys.ICONS):
        if memory.get(ICONS + 4 * slot) and key.covers(x, y):
            return key.number
    return 0


def key_code(memory: Memory, number: int) -> int:
    """What that key would type now, or 0."""
    kind = memory.get(KIND)
    if kind not in KEYBOARDS or number > keys.SEARCH:
        return 0
    is_shifted = bool(memory.get(SHIFT)) != bool(memory.get(CAPS))
    return keys.CODES[2 * (kind - LETTERS) + int(is_shifted)][number]


def function_length(memory: Memory, index: int) -> int:
    return clamp(memory.get(LENGTHS + 4 * index), 0, TEXT_LENGTH)


class Panel(Device):
    """Panel"""

    layout = LAYOUT
    is_translated = True

    def __init__(self, memory: Memory, link: HostLink = UNCONNECTED) -> None:
        super().__init__(memory, link)
        self.input = Input(memory)
        self.sound = Sound(memory)

    def power_on(self) -> None:
        for index, text in enumerate(DEFAULT_TEXTS):
            self.memory.write(TEXTS + TEXT_LENGTH * index, text)
            self.memory.set(LENGTHS + 4 * index, len(text))

    def begin_frame(self) -> None:
        memory = self.memory
        if memory.get(FIRST_KEY) or memory.get(TOUCH_TIME) or memory.get(KEY) or memory.get(HELD):
            typed = memory.get(FIRST_KEY) - 1
            memory.set(KEY, keys.NUMBERS[typed] if 0 <= typed < len(keys.NUMBERS) else 0)
            memory.set(FUNCTION_KEY, 0)
            memory.set(ICON_PRESSED, 0)
            self._follow_stylus()

    @service(
        "key text length --",
        arguments={
            "key": "1-5",
            "text": "the address of the text",
            "length": "its characters, 0-256",
        },
    )
    def set_function_key(self, key: int, text: int, length: int) -> None:
        """What function key 1-5 types: up to 256 characters."""
        index = within(key, 1, len(keys.FUNCTIONS), name="key") - 1
        self.memory.copy(
            text, within(length, 0, TEXT_LENGTH, name="length"), TEXTS + TEXT_LENGTH * index
        )
        self.memory.set(LENGTHS + 4 * index, length)

    def _follow_stylus(self) -> None:
        """Only coming down presses a key. Sliding off lets it go, and presses no other."""
        memory = self.memory
        time, x, y = memory.get_cells(TOUCH_TIME, 3)
        held = memory.get(HELD)
        if time == 1:
            held = key_at(memory, x, y)
        elif time == 0 or (held and key_at(memory, x, y) != held):
            held = 0
        memory.set(HELD, held)
        if held in keys.SLOTS:
            memory.set(ICON_PRESSED, 1 + held - keys.SLOTS[0])
        is_due = time > REPEAT_DELAY and (time - 1 - REPEAT_DELAY) % REPEAT_INTERVAL == 0
        if held and (time == 1 or (is_due and held in keys.REPEATING)):
            self._press(held)

    def _press(self, number: int) -> None:
        memory = self.memory
        if memory.get(CLICKS):
            self.sound.beep(*CLICK)
        if number <= keys.SEARCH:
            memory.set(KEY, number)
        if code := key_code(memory, number):
            self.input.enqueue(code)
            memory.set(SHIFT, 0)
        elif number == keys.SHIFT:
            memory.set(SHIFT, not memory.get(SHIFT))
        elif number == keys.CAPS:
            memory.set(CAPS, not memory.get(CAPS))
        elif number in keys.SELECTORS:
            memory.set(KIND, KEYBOARDS[number - keys.SELECTORS[0]])
        elif number in keys.FUNCTIONS:
            index = number - keys.FUNCTIONS[0]
            memory.set(FUNCTION_KEY, 1 + index)
            for position in range(function_length(memory, index)):
                self.input.enqueue(memory.get_byte(TEXTS + TEXT_LENGTH * index + position))
        elif number in (keys.PAGE_BACK, keys.PAGE_ON):
            page = memory.get(PAGE) + (1 if number == keys.PAGE_ON else -1)
            memory.set(PAGE, max(0, min(page, memory.get(LAST_PAGE))))
