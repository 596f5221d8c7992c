"""One open window: it takes input, runs the frames that are due, and shows what changed."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from retrovm.devices.screens import CARET
from retrovm.errors import RetroError
from retrovm.input import FRAME, TYPING_UNTIL
from retrovm.machine import Machine
from retrovm.replay.state import Status
from retrovm.session.session import BaseSession
from retrovm.window import loop
from retrovm.window.audio import Audio
from retrovm.window.device_errors import quiet_device_threads
from retrovm.window.events import Events
from retrovm.window.gamepads import Gamepads
from retrovm.window.hotkey_actions import HotkeyActions
from retrovm.window.hotkeys import CODE_HOTKEYS, HOTKEYS, Hotkey
from retrovm.window.keymap import Keymap
from retrovm.window.meter import Meter
from retrovm.window.overlay import Overlay
from retrovm.window.painter import Painter
from retrovm.window.playback import Playback
from retrovm.window.runner import FAST_SPEED
from retrovm.window.surface import Surface
from retrovm.window.switcher import Switcher

if TYPE_CHECKING:
    from retrovm.window.code.control import CodeControl
    from retrovm.window.code.tab import CodeTab

REWIND_SPEED = 2  # Rewinding goes back this many frames in each tick.


class Console:
    def __init__(self, session: BaseSession, surface: Surface, keymap: Keymap) -> None:
        self.on_fault: Callable[[str], None] | None = None
        self.playback = playback = Playback(session, keymap)
        self.messages = playback.messages
        self.switcher = Switcher(playback, surface)
        self._surface = surface
        self._is_closed = False
        self._dropped: list[str] = []
        self._reported_fault: str | None = None
        self._code: CodeControl | None = None  # It is loaded when the viewers are first opened.
        session.attach(Machine.avoid_pauses)
        session.attach(lambda _: surface.set_title(playback.session.title))
        session.attach(self._measure)
        self._audio = Audio(session)

        # pyglet refers to handlers weakly, so they are kept here.
        self._events = Events(surface, playback.keyboard, playback.latch, self._on_hotkey)
        self._gamepads = Gamepads(playback.latch)
        self._gamepads.watch()
        self._overlay = Overlay(playback, self.switcher, self._audio, self._events)
        self._painter = painter = Painter(surface, self._events, self._make_code_tab)
        self._actions = HotkeyActions(playback, self.switcher, surface, painter, self._audio)
        # A row without its method fails here, and not when its key is first pressed.
        self._methods: dict[str, Callable[[], str | None]] = {
            name: getattr(self._actions, name) for name, row in HOTKEYS.items() if not row.is_held
        }
        surface.window.push_handlers(self._events)
        surface.window.push_handlers(on_expose=painter.invalidate, on_resize=painter.invalidate)
        surface.window.push_handlers(on_file_drop=self._note_drop)
        playback.runner.start_now()  # The first picture then shows the first frame.

    def run(self, goes_on: Callable[[], bool]) -> Status:
        """Until the run is over or the window is closed. `goes_on` is asked after every turn."""
        playback = self.playback

        def turn() -> float | None:
            if self._surface.window.has_exit and self.switcher.may_leave():
                return None
            self._surface.window.has_exit = False
            self._open_dropped()
            self._change_screen()
            self._follow_select()
            self._advance()
            self._report_fault()
            self._draw()
            if playback.runner.finished or playback.wants_debugger or not goes_on():
                return None
            self._open_sound()
            return playback.runner.spare_seconds

        with quiet_device_threads():
            loop.run(turn, self._gamepads.recover_from)
        self._end_move()  # A search may have the machine anywhere in its past.
        return playback.runner.finished or playback.session.machine.ending or "frames"

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self.playback.session.machine.set_player(None)
        if self.playback.files.is_recording_gif:
            with suppress(RetroError):
                self.playback.files.toggle_gif()
        self._audio.close()
        self._surface.window.close()

    # For the debugger, which runs the frames itself

    def lend(self) -> None:
        playback = self.playback
        playback.runner.debugger_runs_frames = True
        playback.wants_debugger, self.on_fault = False, None
        self.messages.build_error = ""
        playback.session.machine.set_player(playback.latch.sample)

    @property
    def paused(self) -> bool:
        return self.playback.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.playback.paused = paused

    @property
    def frames_due(self) -> int:
        return self.playback.runner.frames_due

    @property
    def has_input(self) -> bool:
        return not self.playback.latch.is_idle

    # Between turns

    def _on_hotkey(self, hotkey: Hotkey) -> None:
        with self.messages.showing_errors():
            if hotkey.name in CODE_HOTKEYS:
                self._painter.show_code()
                assert self._code
                self._code.press(hotkey.name)
                return
            if hotkey.name != "pause":
                self._end_move()
            if not hotkey.is_held and (notice := self._methods[hotkey.name]()):
                self.messages.notify(notice)

    def _make_code_tab(self) -> "CodeTab":
        from retrovm.window.code.control import CodeControl
        from retrovm.window.code.tab import CodeTab

        self._code = CodeControl(self.playback, on_jump=self._audio.note_jump)
        return CodeTab(self._code, self.playback.key_label)

    def _end_move(self) -> None:
        if self._code and self._code.is_busy:
            self._code.interrupt()

    def _note_drop(self, x: float, y: float, paths: list[str]) -> None:
        """The program that the file came from waits for this to return, so it is opened later."""
        self._dropped = paths

    def _measure(self, machine: Machine) -> None:
        self._meter = Meter(machine)

    # A turn

    def _open_dropped(self) -> None:
        paths, self._dropped = self._dropped, []
        if paths:
            with self.messages.showing_errors():
                self.switcher.open_dropped(paths)

    def _change_screen(self) -> None:
        """This waits for the key to come up, or a new window would take its repeats for presses."""
        if self._actions.is_screen_change_due and not self.playback.keyboard.holds("full_screen"):
            self._actions.is_screen_change_due = False
            self._surface.toggle_full_screen()
            self._events.on_deactivate()  # No key's release would reach the old window.
            self._painter.invalidate()

    def _follow_select(self) -> None:
        playback, switcher = self.playback, self.switcher
        playback.keyboard.lone_select_counts = switcher.runs_basic
        with self.messages.showing_errors():
            if playback.select.take_press() and switcher.runs_basic:
                self._end_move()
                switcher.go_to_prompt()
            if playback.select.take_hold() and switcher.offers_menu and switcher.may_leave():
                self._end_move()
                switcher.back_to_menu()

    def _advance(self) -> None:
        playback, latch, keyboard = self.playback, self.playback.latch, self.playback.keyboard
        session, runner = playback.session, playback.runner
        session.machine.set_player(latch.sample)
        if runner.is_catching_up:
            self._catch_up()
            return
        playback.is_rewinding = keyboard.holds("rewind") and self._may_rewind()
        if self._code:
            self._code.before_frames()
        if self._code and self._code.is_moving:
            runner.speed = 0
        elif playback.paused or playback.shows_help or playback.is_rewinding:
            runner.speed = 0
            if not runner.debugger_runs_frames:
                latch.forget_taps()
        else:
            runner.speed = FAST_SPEED if keyboard.holds("fast_forward") else 1
            self._audio.play_on()
        ticks = runner.run()
        if self._code:
            self._code.after_frames(ticks)
        if ticks and playback.is_rewinding:
            session.rewind(ticks * REWIND_SPEED)
        self._audio.play(ticks, paused=runner.speed == 0 or session.machine.ending == "fault")
        keyboard.follow_rom(self._wants_text(), bool(session.machine.memory.get(CARET)))
        keyboard.is_machine_stopped = playback.is_stopped

    def _may_rewind(self) -> bool:
        """If not, this tells the user why."""
        with self.messages.showing_errors():
            if self.playback.direct and not self.playback.direct.is_in_program:
                raise RetroError("Only a running program goes back, as far as its RUN or CONT")
            self.playback.check_no_debugger()
            return True
        return False

    def _wants_text(self) -> bool:
        if self.playback.direct and not self.playback.direct.is_in_program:
            return True  # The next line may be typed while this one runs.
        memory = self.playback.session.machine.memory
        return memory.get(FRAME) < memory.get(TYPING_UNTIL) and not self.switcher.offers_prompt

    def _catch_up(self) -> None:
        machine, runner = self.playback.session.machine, self.playback.runner
        runner.run()
        self._meter.note_unseen_frames()
        self.playback.latch.forget_taps()
        if runner.is_catching_up:
            self.messages.notify(f"Replaying: frame {machine.frames}")
        else:
            self._audio.follow(machine)  # As after loading a state, the sound begins from here.
            # The user has come back to look at this frame, so nothing may cover it.
            self.messages.clear_notice()
            self.messages.set_caption(f"Back at frame {machine.frames}")

    def _report_fault(self) -> None:
        error = self.playback.session.machine.error
        if error and error != self._reported_fault and self.on_fault:
            self.on_fault(error)
        self._reported_fault = error

    def _open_sound(self) -> None:
        if self._audio.is_open:
            return
        self._audio.go_on_opening()
        self.playback.runner.forget_delay()
        if self._audio.is_open and not self._audio.is_available:
            self.messages.notify("No sound, because wasmtime cannot run here")

    def _draw(self) -> None:
        viewport, memory = self._surface.viewport, self.playback.session.machine.memory
        scene = self._overlay.scene(viewport, self._surface.shows_viewers)
        self._painter.draw(scene, viewport, memory, self._meter.reading)
