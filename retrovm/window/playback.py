"""What the console's parts share: the session that is running, its input, and whether it moves."""

from typing import TYPE_CHECKING

from retrovm.errors import RetroError
from retrovm.session.session import BaseSession
from retrovm.window.hotkey_files import HotkeyFiles
from retrovm.window.keyboard import Keyboard
from retrovm.window.keymap import Keymap, keys_for
from retrovm.window.latch import Latch
from retrovm.window.messages import Messages
from retrovm.window.runner import FrameRunner
from retrovm.window.select_button import SelectButton

if TYPE_CHECKING:
    from retrovm.session.direct.session import DirectSession


class Playback:
    def __init__(self, session: BaseSession, keymap: Keymap) -> None:
        self.session = session
        self.direct: DirectSession | None = None  # In direct mode, this is the session.
        self.runner = FrameRunner(session)
        self.files = HotkeyFiles(session)
        self.messages = Messages()
        self.latch = Latch()
        self.select = SelectButton(self.latch)
        self.keyboard = Keyboard(keymap, self.latch)
        self.paused = self.shows_help = self.is_rewinding = False
        self.can_debug = False  # A terminal is there for the debugger's prompt.
        self.wants_debugger = False  # This ends the console's `run`, but leaves the window open.

    def use(self, session: BaseSession) -> None:
        self.session = self.files.session = session
        self.runner = FrameRunner(session)

    def note_restart(self) -> None:
        self.messages.clear_caption()
        self.latch.forget_taps()
        self.paused = self.shows_help = False

    @property
    def is_stopped(self) -> bool:
        return self.paused or self.session.machine.ending is not None

    def check_no_debugger(self) -> None:
        """Call this before a reset, a load or a rewind. It raises RetroError to forbid it."""
        if self.runner.debugger_runs_frames:
            raise RetroError("The debugger is in charge of time; use its prompt")

    def key_label(self, action: str) -> str:
        """The first key that does this, or nothing if it has none."""
        keys = keys_for(self.keyboard.keymap, action)
        return keys[0].upper() if keys else ""
