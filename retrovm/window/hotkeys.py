"""The keys that work the window. This one table feeds the key map and the help.

To add a hotkey, add a row here, and a method of the same name in hotkey_actions.py. A key of the
Code view has its row in code/control.py's MOVES instead, and is shown on its button.
"""

from typing import NamedTuple


class Hotkey(NamedTuple):
    name: str
    keys: tuple[str, ...]
    help: str
    is_held: bool = False  # It has no method, since each turn asks whether its key is down.


_ALL = (
    Hotkey("help", ("f1",), "This help"),
    Hotkey("pause", ("f2", "pause"), "Pause"),
    Hotkey("typing", ("f3",), "Type or play"),
    Hotkey("reset", ("f4",), "Reset"),
    Hotkey("save_state", ("f5",), "Save state"),
    Hotkey("rewind", ("f6",), "Rewind", is_held=True),
    Hotkey("layout", ("f7",), "Layout"),
    Hotkey("load_state", ("f8",), "Load state"),
    Hotkey("gif", ("f9",), "Film a GIF"),
    Hotkey("mute", ("f10",), "Mute"),
    Hotkey("full_screen", ("f11",), "Full screen"),
    Hotkey("screenshot", ("f12",), "Screenshot"),
    Hotkey("previous_slot", ("pageup",), "Slot before"),
    Hotkey("next_slot", ("pagedown",), "Next slot"),
    Hotkey("replay", ("home",), "Replay"),
    Hotkey("viewers", ("end",), "Viewers"),
    Hotkey("debug", ("delete",), "Debugger"),
    Hotkey("prompt", ("insert",), "Prompt"),
    Hotkey("fast_forward", ("tab",), "Fast-forward", is_held=True),
    Hotkey("quit", ("escape",), "Menu or quit"),
)
HOTKEYS = {hotkey.name: hotkey for hotkey in _ALL}

# Each pair lies side by side, with backward on the left.
_OF_CODE_VIEW = (
    Hotkey("word_back", ("place:comma",), "Back one word"),
    Hotkey("word", ("place:period",), "Run one word"),
    Hotkey("line_back", ("place:semicolon",), "Back one line, into calls"),
    Hotkey("line", ("place:apostrophe",), "Run one line, into calls"),
    Hotkey("over_back", ("place:o",), "Back one line, over calls"),
    Hotkey("over", ("place:p",), "Run one line, over calls"),
    Hotkey("frame_back", ("place:bracketleft",), "Back to the start of a frame"),
    Hotkey("frame", ("place:bracketright",), "Run to the end of the frame"),
    Hotkey("slow_motion", ("place:slash",), "Run word by word; again for another speed"),
)
CODE_HOTKEYS = {hotkey.name: hotkey for hotkey in _OF_CODE_VIEW}
ALL_HOTKEYS = HOTKEYS | CODE_HOTKEYS
