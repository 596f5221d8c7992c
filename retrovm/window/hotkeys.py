"""The keys that work the window. This one table feeds the key map, the dispatch and the help."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from retrovm.window.console import Console


class Hotkey(NamedTuple):
    keys: tuple[str, ...]
    help: str
    action: "Callable[[Console], None] | None"  # None for one that works while it is held


HOTKEYS = {
    "help": Hotkey(("f1",), "This help", lambda console: console.toggle_help()),
    "pause": Hotkey(("f2", "pause"), "Pause", lambda console: console.toggle_pause()),
    "typing": Hotkey(("f3",), "Type or play", lambda console: console.toggle_typing()),
    "reset": Hotkey(("f4",), "Reset", lambda console: console.reset()),
    "save_state": Hotkey(("f5",), "Save state", lambda console: console.save_state()),
    "rewind": Hotkey(("f6",), "Rewind", None),
    "load_state": Hotkey(("f8",), "Load state", lambda console: console.load_state()),
    "gif": Hotkey(("f9",), "Start/end GIF", lambda console: console.toggle_gif()),
    "mute": Hotkey(("f10",), "Mute", lambda console: console.toggle_mute()),
    "screenshot": Hotkey(("f12",), "Screenshot", lambda console: console.screenshot()),
    "fast_forward": Hotkey(("tab",), "Fast-forward", None),
    "quit": Hotkey(("escape",), "Quit", lambda console: console.back_out()),
}
