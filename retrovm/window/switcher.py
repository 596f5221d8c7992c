"""Changes what the window runs: a dropped file, a menu's choice, a new build or the prompt."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from retrovm.errors import RetroError
from retrovm.host.program import Program
from retrovm.session.session import Session
from retrovm.window.playback import Playback
from retrovm.window.surface import Surface

if TYPE_CHECKING:
    from retrovm.session.direct.session import DirectSession

QUESTION_SECONDS = COPY_SECONDS = 8
UNSAVED = 'The program is not saved\nSAVE "NAME" keeps it\nTo leave without it, do that again'


class Launcher(Protocol):
    """Finds and builds programs, and opens them in `session`. A failure is a RetroError."""

    session: Session
    is_watching: bool  # `reload` is to be polled.
    replays_input: bool  # Each new build is given the input that the one before it had.

    @property
    def has_menu_behind(self) -> bool: ...

    def open(self, path: Path) -> None: ...

    def start_chosen(self) -> bool:
        """Open what was just chosen from a menu, and say whether there was a choice."""

    def back_to_menu(self) -> bool:
        """False if there is no menu to go back to."""

    def reload(self) -> bool:
        """Restart if a file has been saved, and say whether one has."""

    def open_prompt(self) -> "DirectSession":
        """Go on from a BASIC program, and break into it if it runs."""

    def report_error(self, error: str) -> None: ...


class Switcher:
    def __init__(self, playback: Playback, surface: Surface) -> None:
        self.launcher: Launcher | None = None  # Without one, the window keeps to its program.
        self._playback, self._messages, self._surface = playback, playback.messages, surface
        self._was_paused_before_build = False

    def poll(self) -> None:
        if (direct := self._playback.direct) and direct.announcement:
            self._messages.notify(direct.announcement, COPY_SECONDS)
            direct.announcement = ""
        if self.launcher:
            self._start_chosen(self.launcher)
            if self.launcher.is_watching and not self._has_unsaved_work:
                self._reload(self.launcher)

    @property
    def _has_unsaved_work(self) -> bool:
        direct = self._playback.direct
        return direct is not None and direct.in_memory.has_unsaved_work

    def may_leave(self) -> bool:
        """Unsaved work is given up only by asking again while the question is on the screen."""
        if not self._has_unsaved_work:
            return True
        is_asked = self._messages.notice == UNSAVED
        self._messages.notify(UNSAVED, QUESTION_SECONDS)
        return is_asked

    # Other programs

    def open_dropped(self, paths: list[str]) -> None:
        if not self.launcher:
            raise RetroError("This window cannot open another file")
        if len(paths) > 1:
            raise RetroError("Drop one file at a time")
        if self._playback.session.settings.recording:
            raise RetroError("Not opened, because this run's --record would be lost")
        if self.may_leave():
            self._playback.check_no_debugger()
            path = Path(paths[0])
            self.launcher.open(path)
            self._messages.notify(f"Opened {path.name}")
            self._show_opened(self.launcher.session)

    @property
    def offers_menu(self) -> bool:
        is_debugged = self._playback.runner.debugger_runs_frames
        return bool(self.launcher and self.launcher.has_menu_behind and not is_debugged)

    def back_to_menu(self) -> bool:
        if not (self.launcher and self.offers_menu and self.launcher.back_to_menu()):
            return False
        self._playback.latch.release_all()
        self._messages.clear_notice()
        self._show_opened(self.launcher.session)
        return True

    def _start_chosen(self, launcher: Launcher) -> None:
        """If the chosen program cannot start, the menu stays and the error is shown."""
        try:
            has_started = launcher.start_chosen()
        except RetroError as error:
            self._messages.notify(str(error))
            launcher.report_error(str(error))
            return
        if has_started:
            self._playback.note_restart()
            self._playback.latch.release_all()  # The press that chose it is not meant for it.
            key = self._playback.key_label("quit")
            self._messages.notify(
                "For the menu, hold Select" + (f"\nor press {key}" if key else "")
            )
            self._tell_of_copies(launcher.session.program)

    def _tell_of_copies(self, program: Program) -> None:
        from retrovm.host import edited_copies  # A built ROM starts without the BASIC reader.

        for listing in program.listings[:1]:
            if notice := edited_copies.notice(
                program.location, program.path, program.path, listing
            ):
                self._messages.notify(notice, COPY_SECONDS)

    def _show_opened(self, session: Session) -> None:
        self._messages.build_error = ""
        self._leave_direct_mode(session)

    def _leave_direct_mode(self, session: Session) -> None:
        playback = self._playback
        if playback.direct:
            playback.use(session)
            playback.direct = None
            self._surface.set_title(session.title)
        playback.note_restart()

    def load_state(self) -> str:
        """A run that has been broken into becomes an ordinary one again."""
        playback = self._playback
        playback.check_no_debugger()
        session = playback.files.session_with_states()
        if not self.may_leave():
            return ""
        notice = playback.files.load_state()
        self._leave_direct_mode(session)
        return notice

    # New builds

    def replay_input(self) -> None:
        playback, session = self._playback, self._playback.session
        if not isinstance(session, Session):
            raise RetroError("Input cannot be replayed in direct mode")
        playback.check_no_debugger()
        session.replay_input()
        self._messages.notify("Replaying your input")
        playback.note_restart()
        playback.paused = self._was_paused_before_build

    def _reload(self, launcher: Launcher) -> None:
        messages = self._messages
        try:
            if not launcher.reload():
                return
        except RetroError as error:
            messages.build_error = str(error)
            return
        self._was_paused_before_build = self._playback.paused
        self._show_opened(launcher.session)
        has_input, key = launcher.session.earlier_input, self._playback.key_label("replay")
        if has_input and launcher.replays_input:
            with messages.showing_errors():
                self.replay_input()
        elif has_input and key:
            messages.notify(f"Rebuilt\n{key} replays your input")
        elif launcher.replays_input:
            messages.notify("Rebuilt, but the input did not reach back to power-on")
        else:
            messages.notify("Rebuilt")

    # Direct mode

    @property
    def runs_basic(self) -> bool:
        return bool(self._playback.direct) or self._playback.session.machine.rom.map.is_basic

    @property
    def offers_prompt(self) -> bool:
        playback, machine = self._playback, self._playback.session.machine
        if playback.direct or playback.runner.debugger_runs_frames:
            return False
        return bool(self.launcher and machine.ending and machine.rom.map.is_basic)

    def go_to_prompt(self) -> None:
        playback = self._playback
        if playback.direct:
            playback.direct.interrupt()
            playback.paused = False
            return
        playback.check_no_debugger()
        if not (self.launcher and self.runs_basic):
            raise RetroError("The prompt is only for a BASIC program")
        self.enter_direct_mode(self.launcher.open_prompt())
        playback.note_restart()
        self._messages.clear_notice()  # It would cover the prompt.

    def enter_direct_mode(self, direct: "DirectSession") -> None:
        self._playback.use(direct)
        self._playback.direct = direct
        self._surface.set_title(direct.title)
