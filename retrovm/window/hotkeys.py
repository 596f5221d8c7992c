"""The keys that work the window. This one table feeds the key map, the dispatch and the help."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from retrovm.window.console import Console


class Hotkey(NamedTuple):
    name: str
    keys: tuple[str, ...]
    help: str
    action: "Callable[[Console], None] | None"  # None for one that works while it is held


_ALL = (
    Hotkey("help", ("f1",), "This help", lambda console: console.toggle_help()),
    Hotkey("pause", ("f2", "pause"), "Pause", lambda console: console.toggle_pause()),
    Hotkey("typing", ("f3",), "Type or play", lambda console: console.toggle_typing()),
    Hotkey("reset", ("f4",), "Reset", lambda console: console.reset()),
    Hotkey("save_state", ("f5",), "Save state", lambda console: console.save_state()),
    Hotkey("rewind", ("f6",), "Rewind", None),
    Hotkey("layout", ("f7",), "Layout", None),
    Hotkey("load_state", ("f8",), "Load state", lambda console: console.load_state()),
    Hotkey("gif", ("f9",), "Film a GIF", lambda console: console.toggle_gif()),
    Hotkey("mute", ("f10",), "Mute", lambda console: console.toggle_mute()),
    Hotkey("full_screen", ("f11",), "Full screen", None),
    Hotkey("screenshot", ("f12",), "Screenshot", lambda console: console.screenshot()),
    Hotkey("previous_slot", ("pageup",), "Slot back", None),
    Hotkey("next_slot", ("pagedown",), "Next slot", None),
    Hotkey("fast_forward", ("tab",), "Fast-forward", None),
    Hotkey("quit", ("escape",), "Quit", lambda console: console.back_out()),
)
HOTKEYS = {hotkey.name: hotkey for hotkey in _ALL}
