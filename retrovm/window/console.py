"""One open window: it takes input, runs the frames that are due, and shows what changed."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm import display
from retrovm.display import as_array
from retrovm.errors import RetroError
from retrovm.input import BUTTON_BITS, FRAME, TYPING_UNTIL
from retrovm.machine import Machine
from retrovm.replay.state import Status
from retrovm.session.session import Session
from retrovm.session.synth import Synth
from retrovm.window import loop
from retrovm.window.body import BodyState
from retrovm.window.device_errors import quiet_device_threads
from retrovm.window.events import Events
from retrovm.window.gamepads import Gamepads
from retrovm.window.hotkey_files import HotkeyFiles
from retrovm.window.hotkeys import Hotkey
from retrovm.window.keyboard import Keyboard
from retrovm.window.keymap import Keymap, keys_for
from retrovm.window.latch import Latch
from retrovm.window.layout import (
    DESCRIPTIONS,
    WITH_VIEWERS,
    ScreenLayout,
    Viewport,
    next_arrangement,
)
from retrovm.window.meter import Meter, Reading
from retrovm.window.runner import FAST_SPEED, Runner
from retrovm.window.scene import MAROON, Card, Scene, help_cards
from retrovm.window.speaker import Speaker
from retrovm.window.surface import Surface

if TYPE_CHECKING:
    from retrovm.session.direct.sitting import Sitting
    from retrovm.window.viewers.dock import Dock

NOTICE_SECONDS = 3
QUESTION_SECONDS = 8
UNSAVED = 'The program is not saved\nSAVE "NAME" keeps it\nTo leave without it, do that again'
DEBUG_ADVICE = "To debug, run 'retrovm debug FILE' in a terminal"
REWIND_SPEED = 2  # Rewinding goes back this many frames in each tick.
_NO_STATES = "A state holds one program, so there are none in direct mode"
NOT_IN_A_SITTING = {
    "save_state": _NO_STATES,
    "load_state": _NO_STATES,
    "next_slot": _NO_STATES,
    "previous_slot": _NO_STATES,
    "replay": "Input cannot be replayed in direct mode",
    "debug": f"There is no debugger in direct mode\n{DEBUG_ADVICE}",
}


class Console:
    def __init__(self, session: Session, surface: Surface, keymap: Keymap) -> None:
        self.session = session
        self.paused = False
        self.on_fault: Callable[[str], None] | None = None
        self.on_drop: Callable[[Path], None] | None = None
        self.back_to_menu: Callable[[], bool] | None = None
        self.to_prompt: Callable[[], Sitting] | None = None
        self._sitting: Sitting | None = None  # In direct mode, this is the session.
        self._first_session = session  # A menu or a dropped file opens its program in this one.
        self.can_debug = False  # A terminal is there for the debugger's prompt.
        self.wants_debugger = False  # This ends `run`, but leaves the window open.
        self._is_closed = False
        self._dropped: list[str] = []
        self._reported_fault: str | None = None
        self._shows_help = False
        self._was_paused_at_place = False
        self._muted = False
        self._rewinding = False
        self._screen_change_due = False
        self._notice, self._notice_ends = "", 0.0
        self._caption, self._caption_ends = "", 0.0
        self._build_error = ""
        self._hotkey_files = HotkeyFiles(session)
        session.attach(Machine.avoid_pauses)
        self._surface = surface
        session.attach(lambda _: surface.set_title(self.session.title))
        self._shown: tuple[Scene, Viewport] | None = None
        self._shown_rgba = b""
        self._shown_reading = Reading()
        self._viewers: Dock | None = None  # They are loaded when they are first opened.
        self._speaker = Speaker()
        self._heard = session.machine
        session.attach(self._listen_to)
        session.attach(self._measure)
        if not self._synth.keeps_up:
            self.notify("No sound, because wasmtime cannot run here")

        self._latch = Latch()
        self._keyboard = Keyboard(keymap, self._latch)
        # pyglet refers to handlers weakly, so they are kept here.
        self._events = Events(surface, self._keyboard, self._latch, self._on_hotkey)
        self._gamepads = Gamepads(self._latch)
        self._gamepads.watch()
        surface.window.push_handlers(self._events)
        surface.window.push_handlers(on_expose=self._repaint, on_resize=self._repaint)
        surface.window.push_handlers(on_file_drop=self._note_drop)
        self._runner = Runner(session)
        self._actions = self._hotkey_actions()

    def run(self, goes_on: Callable[[], bool]) -> Status:
        """Until the run is over or the window is closed. `goes_on` is asked after every turn."""

        def turn() -> float | None:
            if self._surface.window.has_exit and self._may_leave():
                return None
            self._surface.window.has_exit = False
            if self._dropped:
                self._open_dropped()
            self._change_screen()
            self._advance()
            self._report_fault()
            self._draw()
            if self._runner.finished or self.wants_debugger or not goes_on():
                return None
            return self._runner.spare_seconds

        with quiet_device_threads():
            loop.run(turn, self._gamepads.recover_from)
        return self._runner.finished or self.session.machine.ending or "frames"

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self.session.machine.set_player(None)
        if self._hotkey_files.is_filming:
            with suppress(RetroError):
                self._hotkey_files.toggle_gif()
        self._speaker.close()
        self._surface.window.close()

    def notify(self, text: str, seconds: float = NOTICE_SECONDS) -> None:
        self._notice, self._notice_ends = text, time.monotonic() + seconds

    def try_reload(self, reload: Callable[[], bool], keeps_place: bool = False) -> None:
        """The error of a failed build stays on the screen until a build succeeds."""
        try:
            has_restarted = reload()
        except RetroError as error:
            self._build_error = str(error)
            return
        if not has_restarted:
            return
        self._build_error = ""
        self._was_paused_at_place = self.paused
        self._restarted()
        keys = keys_for(self._keyboard.keymap, "replay")
        if self.session.place and keeps_place:
            self.return_to_place()
        elif self.session.place and keys:
            self.notify(f"Rebuilt\n{keys[0].upper()} replays your input")
        elif keeps_place:
            self.notify("Rebuilt, but the input did not reach back to power-on")
        else:
            self.notify("Rebuilt")

    def try_choice(self, start_chosen: Callable[[], bool]) -> None:
        """If the chosen program cannot start, the menu stays and the error is shown."""
        try:
            has_started = start_chosen()
        except RetroError as error:
            self.notify(str(error))
            if self.on_fault:
                self.on_fault(str(error))
            return
        if has_started:
            self._restarted()
            self._latch.release_all()  # The press that chose the program is not meant for it.
            if keys := keys_for(self._keyboard.keymap, "quit"):
                self.notify(f"{keys[0].upper()} goes back to the menu")

    # Direct mode

    def sit_at(self, sitting: "Sitting") -> None:
        self._drive(sitting)
        self._sitting, self._keyboard.lone_select_counts = sitting, True

    def go_to_prompt(self) -> None:
        if self._sitting:
            self._sitting.interrupt()
            self.paused = False
        elif not (self.to_prompt and self.session.machine.rom.map.is_basic):
            self.notify("The prompt is only for a BASIC program")
        elif not self.session.machine.ending:
            self.notify("The prompt opens once the program has stopped")
        elif self._may_move_in_time():
            try:
                self.sit_at(self.to_prompt())
            except RetroError as error:
                self.notify(str(error))
                return
            self._restarted()
            self._latch.release_all()

    @property
    def _offers_prompt(self) -> bool:
        machine = self.session.machine
        if self._sitting or self._runner.debugger_runs_frames:
            return False
        return bool(self.to_prompt and machine.ending and machine.rom.map.is_basic)

    def _leave_sitting(self) -> None:
        if self._sitting:
            self._drive(self._first_session)
            self._sitting, self._keyboard.lone_select_counts = None, False

    def _drive(self, session: Session) -> None:
        self.session = self._hotkey_files.session = session
        self._runner = Runner(session)
        self._surface.set_title(session.title)

    # For the debugger, which runs the frames itself

    def lend(self) -> None:
        self._runner.debugger_runs_frames = True
        self.wants_debugger, self.back_to_menu, self.on_fault = False, None, None
        self._build_error = ""
        self.session.machine.set_player(self._latch.sample)

    @property
    def frames_due(self) -> int:
        return self._runner.frames_due

    @property
    def has_input(self) -> bool:
        return not self._latch.is_idle

    # What the hotkeys do

    def toggle_help(self) -> None:
        self._shows_help = not self._shows_help

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_mute(self) -> None:
        self._muted = not self._muted

    def toggle_typing(self) -> None:
        keyboard = self._keyboard
        if keyboard.override is None:
            keyboard.override = not keyboard.typing
            self.notify("Keys type text" if keyboard.typing else "Keys are buttons")
        else:
            keyboard.override = None
            self.notify("The ROM decides what keys do")

    def reset(self) -> None:
        if self._may_move_in_time():
            self.session.reset()
            self._restarted()

    def load_state(self) -> None:
        if self._may_move_in_time() and self._attempt(self._hotkey_files.load_state):
            self._restarted()

    def return_to_place(self) -> None:
        if self._may_move_in_time() and self._attempt(self._begin_replay):
            self._restarted()
            self.paused = self._was_paused_at_place

    def _begin_replay(self) -> str:
        self.session.return_to_place()
        return "Replaying your input"

    def next_layout(self) -> None:
        arrangement = next_arrangement(self._surface.arrangement)
        self._surface.arrange(arrangement)
        self.notify(DESCRIPTIONS[arrangement])

    def toggle_viewers(self) -> None:
        from retrovm.window.viewers.dock import Dock

        self._viewers = self._viewers or Dock()
        self._events.on_click, self._events.pointer = self._click_viewers, None
        self._surface.toggle_viewers()

    def _click_viewers(self, x: int, y: int) -> None:
        if self._viewers and self._surface.viewport.layout.viewers:
            self._viewers.click(x, y)

    def debug_fault(self) -> None:
        if self._runner.debugger_runs_frames:
            self.notify("The debugger is open already")
        elif self.can_debug and self.session.machine.error:
            self.wants_debugger = True
        else:
            self.notify(DEBUG_ADVICE)

    def toggle_full_screen(self) -> None:
        self._screen_change_due = True

    def back_out(self) -> None:
        if self._shows_help:
            self.toggle_help()
        elif self._surface.shows_viewers:
            self.toggle_viewers()
        elif not self._may_leave():
            return
        elif self.back_to_menu and self.back_to_menu():
            self._build_error = self._notice = ""
            self._notice_ends = 0.0
            self._leave_sitting()
            self._restarted()
        else:
            self.quit()

    def quit(self) -> None:
        self._surface.window.has_exit = True

    def _hotkey_actions(self) -> dict[str, Callable[[], object]]:
        """The hotkeys that are not here work while they are held."""
        return {
            "help": self.toggle_help,
            "pause": self.toggle_pause,
            "typing": self.toggle_typing,
            "reset": self.reset,
            "save_state": partial(self._attempt, self._hotkey_files.save_state),
            "load_state": self.load_state,
            "replay": self.return_to_place,
            "gif": partial(self._attempt, self._hotkey_files.toggle_gif),
            "mute": self.toggle_mute,
            "screenshot": partial(self._attempt, self._hotkey_files.screenshot),
            "next_slot": partial(self._attempt, self._hotkey_files.next_slot),
            "previous_slot": partial(self._attempt, self._hotkey_files.previous_slot),
            "layout": self.next_layout,
            "viewers": self.toggle_viewers,
            "debug": self.debug_fault,
            "prompt": self.go_to_prompt,
            "full_screen": self.toggle_full_screen,
            "quit": self.back_out,
        }

    def _on_hotkey(self, hotkey: Hotkey) -> None:
        if self._sitting and hotkey.name in NOT_IN_A_SITTING:
            self.notify(NOT_IN_A_SITTING[hotkey.name])
        elif action := self._actions.get(hotkey.name):
            action()

    def _attempt(self, action: Callable[[], str]) -> bool:
        """Show the action's message or its error, and say whether it worked."""
        try:
            self.notify(action())
        except RetroError as error:
            self.notify(str(error))
            return False
        return True

    def _may_leave(self) -> bool:
        """Unsaved work is given up only by asking again while the question is on the screen."""
        if not (self._sitting and self._sitting.in_memory.has_unsaved_work):
            return True
        is_asked = self._notice == UNSAVED and time.monotonic() < self._notice_ends
        self.notify(UNSAVED, QUESTION_SECONDS)
        return is_asked

    def _may_move_in_time(self) -> bool:
        """Whether a reset, a load or a rewind is allowed. If not, this tells the user why."""
        if self._runner.debugger_runs_frames:
            self.notify("The debugger is in charge of time; use its prompt")
        return not self._runner.debugger_runs_frames

    def _may_rewind(self) -> bool:
        if self._sitting and not self._sitting.is_in_program:
            self.notify("Only a running program goes back, as far as its RUN or CONT")
            return False
        return self._may_move_in_time()

    def _listen_to(self, machine: Machine) -> None:
        if not machine.carries_on_from(self._heard):
            self._synth = Synth(machine.memory)
        self._synth.move_to(machine.memory)
        self._heard = machine

    def _measure(self, machine: Machine) -> None:
        self._meter = Meter(machine)

    def _restarted(self) -> None:
        self._caption = ""
        self._latch.forget_taps()
        self.paused = self._shows_help = False

    # Dropped files

    def _note_drop(self, x: float, y: float, paths: list[str]) -> None:
        """The program that the file came from waits for this to return, so it is opened later."""
        self._dropped = paths

    def _open_dropped(self) -> None:
        paths, self._dropped = self._dropped, []
        if not self.on_drop:
            self.notify("This window cannot open another file")
        elif len(paths) > 1:
            self.notify("Drop one file at a time")
        elif self.session.settings.recording:
            self.notify("Not opened, because this run's --record would be lost")
        elif not self._may_leave():
            return
        elif self._may_move_in_time() and self._attempt(partial(self._open, Path(paths[0]))):
            self._build_error = ""
            self._leave_sitting()
            self._restarted()

    def _open(self, path: Path) -> str:
        assert self.on_drop
        self.on_drop(path)
        return f"Opened {path.name}"

    # A turn

    def _change_screen(self) -> None:
        """This waits for the key to come up, or a new window would take its repeats for presses."""
        if self._screen_change_due and not self._keyboard.holds("full_screen"):
            self._screen_change_due = False
            self._surface.toggle_full_screen()
            self._events.on_deactivate()  # No key's release would reach the old window.
            self._repaint()

    def _advance(self) -> None:
        if self._offers_prompt and self._latch.sample().buttons & BUTTON_BITS["select"]:
            self.go_to_prompt()
        runner = self._runner
        self.session.machine.set_player(self._latch.sample)
        if self.session.is_catching_up:
            self._catch_up()
            return
        self._rewinding = self._keyboard.holds("rewind") and self._may_rewind()
        if self.paused or self._shows_help or self._rewinding:
            runner.speed = 0
            if not runner.debugger_runs_frames:
                self._latch.forget_taps()
        else:
            runner.speed = FAST_SPEED if self._keyboard.holds("fast_forward") else 1
        # Sound keeps to real time, so it rings out after a halt and flows past a slow frame.
        ticks = runner.run()
        if ticks and self._rewinding:
            self.session.rewind(ticks * REWIND_SPEED)
        if self._synth.keeps_up:
            is_stopped = runner.speed == 0 or self.session.machine.ending == "fault"
            for _ in range(ticks):
                samples = self._synth.frame(paused=is_stopped)
                self._speaker.play(samples * 0 if self._muted else samples)
        self._keyboard.rom_wants_text = self._wants_text()

    def _wants_text(self) -> bool:
        if self._sitting and not self._sitting.is_in_program:
            return True  # The next line may be typed while this one runs.
        memory = self.session.machine.memory
        return memory.get(FRAME) < memory.get(TYPING_UNTIL) and not self._offers_prompt

    def _catch_up(self) -> None:
        machine = self.session.machine
        self._runner.run()
        self._meter.note_unseen_frames()
        self._latch.forget_taps()
        if self.session.is_catching_up:
            self.notify(f"Replaying: frame {machine.frames}")
        else:
            self._listen_to(machine)  # As after loading a state, the sound begins from here.
            # The user has come back to look at this frame, so nothing may cover it.
            self._notice_ends = 0.0
            self._caption = f"Back at frame {machine.frames}"
            self._caption_ends = time.monotonic() + NOTICE_SECONDS

    def _report_fault(self) -> None:
        error = self.session.machine.error
        if error and error != self._reported_fault and self.on_fault:
            self.on_fault(error)
        self._reported_fault = error

    def _draw(self) -> None:
        machine, viewport = self.session.machine, self._surface.viewport
        scene = Scene(viewport.layout, self._body_state(), self._cards(viewport.layout))
        rgba = display.rgba(machine.memory)
        is_same_scene = self._shown == (scene, viewport)
        viewers = self._viewers if viewport.layout.viewers else None
        redrawn = viewers.refresh(machine.memory, self._events.pointer) if viewers else []
        is_same_picture, reading = rgba == self._shown_rgba, self._meter.reading
        meter = [] if reading == self._shown_reading else [scene.meter(reading)]
        self._shown, self._shown_rgba, self._shown_reading = (scene, viewport), rgba, reading
        if is_same_scene and is_same_picture and not redrawn:
            if meter:
                self._surface.update(meter, viewport)
            return
        pixels = viewers.mark(as_array(rgba)) if viewers else as_array(rgba)
        if is_same_scene and not scene.cards:  # A card lets the screen show through.
            self._surface.update(scene.screens(pixels) + meter + redrawn, viewport)
        else:
            image = scene.draw(pixels, reading)
            if viewers:
                viewers.paste_on(image)
            self._surface.show(image, viewport)

    def _repaint(self, *_: int) -> None:
        self._shown = None

    def _body_state(self) -> BodyState:
        statuses = {
            "REWIND": self._rewinding,
            "REPLAY": self.session.is_catching_up,
            "FAULT": self.session.machine.ending == "fault",
            "HALTED": self.session.machine.ending == "halted",
            "PAUSED": self._runner.speed == 0,
            "FAST": self._runner.speed > 1,
            "GIF": self._hotkey_files.is_filming,
            "MUTED": self._muted,
        }
        status = next((name for name, applies in statuses.items() if applies), "")
        caption = "Select: the prompt" if self._offers_prompt else ""
        return BodyState(
            self.session.title,
            self._hint("help"),
            self._latch.held,
            self._keyboard.typing,
            status,
            keys=self._events.captions(),
            slot=self._hotkey_files.slot,
            caption=self._caption if time.monotonic() < self._caption_ends else caption,
        )

    def _cards(self, layout: ScreenLayout) -> tuple[Card, ...]:
        cards = []
        if self._shows_help:
            cards += help_cards(layout, self._keyboard.keymap, self._keyboard.last_key)
        elif self._build_error:
            cards.append(Card(layout.bottom, "NOT REBUILT", self._build_error, MAROON))
        elif error := self.session.machine.error:
            cards.append(Card(layout.bottom, "FAULT", f"{error}\n\n{self._ways_on()}", MAROON))
        if self._surface.shows_viewers and not layout.viewers:
            size = f"{WITH_VIEWERS.width}x{WITH_VIEWERS.height}"
            cards.append(Card(layout.top, "", f"The viewers need a window of {size} or more"))
        if time.monotonic() < self._notice_ends:
            cards.append(Card(layout.top, "", self._notice))
        return tuple(cards)

    def _ways_on(self) -> str:
        """What the user can do about a fault."""
        if self._runner.debugger_runs_frames:
            return "Step back in the debugger"
        ways = [self._hint("reset")]
        if self._offers_prompt:
            ways.append(f"{self._hint('prompt')}, or Select" if self._hint("prompt") else "Select")
        if self.can_debug and self._hint("debug"):
            ways.append(f"{self._hint('debug')} in the terminal")
        else:
            ways.append(DEBUG_ADVICE)
        return "\n".join(ways)

    def _hint(self, action: str) -> str:
        keys = keys_for(self._keyboard.keymap, action)
        return f"{keys[0].upper()} {action}" if keys else ""
