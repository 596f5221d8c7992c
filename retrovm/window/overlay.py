"""Says what is shown with the screens: the lamps and labels of the body, and the cards on top."""

from retrovm.window.audio import Audio
from retrovm.window.body import BodyState
from retrovm.window.events import Events
from retrovm.window.help import HelpPage, help_pages
from retrovm.window.layout import ScreenLayout, Viewport
from retrovm.window.playback import Playback
from retrovm.window.scene import MAROON, Card, Scene
from retrovm.window.switcher import Switcher

DEBUG_ADVICE = "To debug, run 'retrovm debug FILE' in a terminal, with the same options"


class Overlay:
    def __init__(
        self, playback: Playback, switcher: Switcher, audio: Audio, events: Events
    ) -> None:
        self._playback, self._switcher = playback, switcher
        self._audio, self._events = audio, events

    def scene(self, viewport: Viewport, wants_viewers: bool) -> Scene:
        cards = self._cards(viewport.layout, lacks_room=wants_viewers and not viewport.panel)
        return Scene(viewport.layout, self._body_state(), cards)

    def _body_state(self) -> BodyState:
        playback, ending = self._playback, self._playback.session.machine.ending
        statuses = {
            "REWIND": playback.is_rewinding,
            "REPLAY": playback.runner.is_catching_up,
            "FAULT": ending == "fault",
            "HALTED": ending == "halted",
            "STEPS": playback.runner.speed == 0 and not (playback.paused or playback.shows_help),
            "PAUSED": playback.runner.speed == 0,
            "FAST": playback.runner.speed > 1,
            "GIF": playback.files.is_recording_gif,
            "MUTED": self._audio.is_muted,
        }
        status = next((name for name, applies in statuses.items() if applies), "")
        return BodyState(
            playback.session.title,
            self._hint("help"),
            playback.latch.held,
            playback.keyboard.typing,
            status,
            keys=self._events.captions(),
            slot=playback.files.slot,
            caption=playback.messages.caption or self._offer(),
        )

    def _offer(self) -> str:
        """Where the player can go from a program that does not run, or with Select held."""
        playback, switcher = self._playback, self._switcher
        if switcher.offers_prompt:
            return "Select: the prompt"
        is_at_prompt = playback.direct and not playback.direct.is_in_program
        if switcher.offers_menu and playback.select.is_held:
            return "Hold for the menu"
        if switcher.offers_menu and (is_at_prompt or playback.is_stopped):
            key = playback.key_label("quit").replace("ESCAPE", "ESC")
            return f"Menu:{key}/hold Select" if key else "Menu: hold Select"
        return ""

    def _cards(self, layout: ScreenLayout, lacks_room: bool) -> tuple[Card | HelpPage, ...]:
        playback, messages = self._playback, self._playback.messages
        cards: list[Card | HelpPage] = []
        if playback.shows_help:
            cards += help_pages(layout, playback.keyboard.keymap, playback.keyboard.last_key)
        elif messages.build_error:
            cards.append(Card(layout.bottom, "NOT REBUILT", messages.build_error, MAROON))
        elif error := playback.session.machine.error:
            cards.append(Card(layout.bottom, "FAULT", f"{error}\n\n{self._fault_advice()}", MAROON))
        if lacks_room:
            cards.append(Card(layout.top, "", "The viewers need a larger window"))
        if notice := messages.notice:
            cards.append(Card(layout.top, "", notice))
        return tuple(cards)

    def _fault_advice(self) -> str:
        if self._playback.runner.debugger_runs_frames:
            return "Step back in the debugger"
        ways = [self._hint("reset")]
        if key := self._playback.key_label("word_back"):
            ways.append(f"The {key} key steps back from here")
        if self._playback.direct and (key := self._playback.key_label("pause")):
            ways.append(f"{key} goes on to the prompt")
        if self._switcher.offers_prompt:
            ways.append(f"{self._hint('prompt')}, or Select" if self._hint("prompt") else "Select")
        if self._playback.can_debug and self._hint("debug"):
            ways.append(f"{self._hint('debug')} in the terminal")
        return "\n".join(ways)

    def _hint(self, action: str) -> str:
        key = self._playback.key_label(action)
        return f"{key} {action}" if key else ""
