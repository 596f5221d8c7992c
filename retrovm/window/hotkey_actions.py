"""What each hotkey does. A method has the name of its row in hotkeys.py.

The text that it returns, or the RetroError that it raises, is shown as a notice.
"""

from retrovm.errors import RetroError
from retrovm.window.audio import Audio
from retrovm.window.layout import DESCRIPTIONS, next_arrangement
from retrovm.window.overlay import DEBUG_ADVICE
from retrovm.window.painter import Painter
from retrovm.window.playback import Playback
from retrovm.window.surface import Surface
from retrovm.window.switcher import Switcher


class HotkeyActions:
    def __init__(
        self,
        playback: Playback,
        switcher: Switcher,
        surface: Surface,
        painter: Painter,
        audio: Audio,
    ) -> None:
        self.is_screen_change_due = False
        self._playback, self._switcher = playback, switcher
        self._surface, self._painter, self._audio = surface, painter, audio

    def help(self) -> None:
        self._playback.shows_help = not self._playback.shows_help

    def pause(self) -> None:
        self._playback.paused = not self._playback.paused

    def typing(self) -> str:
        keyboard = self._playback.keyboard
        if not keyboard.rom_wants_text:
            return "The program takes no text now"
        keyboard.prefers_buttons = not keyboard.prefers_buttons
        return "Keys type text" if keyboard.typing else "Keys are buttons, except at an INPUT"

    def reset(self) -> None:
        self._playback.check_no_debugger()
        self._playback.session.reset()
        self._playback.note_restart()

    def save_state(self) -> str:
        return self._playback.files.save_state()

    def layout(self) -> str:
        arrangement = next_arrangement(self._surface.arrangement)
        self._surface.arrange(arrangement)
        return DESCRIPTIONS[arrangement]

    def load_state(self) -> str:
        return self._switcher.load_state()

    def gif(self) -> str:
        return self._playback.files.toggle_gif()

    def mute(self) -> None:
        self._audio.is_muted = not self._audio.is_muted

    def full_screen(self) -> None:
        self.is_screen_change_due = True

    def screenshot(self) -> str:
        return self._playback.files.screenshot()

    def previous_slot(self) -> str:
        return self._playback.files.previous_slot()

    def next_slot(self) -> str:
        return self._playback.files.next_slot()

    def replay(self) -> None:
        self._switcher.replay_input()

    def viewers(self) -> None:
        self._painter.toggle_viewers()

    def debug(self) -> None:
        playback = self._playback
        if playback.direct:
            raise RetroError(f"There is no debugger in direct mode\n{DEBUG_ADVICE}")
        if playback.runner.debugger_runs_frames:
            raise RetroError("The debugger is open already")
        if not (playback.can_debug and playback.session.machine.error):
            raise RetroError(DEBUG_ADVICE)
        playback.wants_debugger = True

    def prompt(self) -> None:
        self._switcher.go_to_prompt()

    def quit(self) -> None:
        """Leave the nearest thing: the help, the viewers, the program, or the window."""
        if self._playback.shows_help:
            self.help()
        elif self._surface.shows_viewers:
            self.viewers()
        elif self._switcher.may_leave() and not self._switcher.back_to_menu():
            self._surface.ask_to_close()
