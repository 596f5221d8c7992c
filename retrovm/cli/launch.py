"""Starts a session as the options ask, and later gives it another program or a new build."""

import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm import window
from retrovm.cli.log_printer import LogPrinter
from retrovm.cli.menus import Menus
from retrovm.cli.options import RunOptions
from retrovm.cli.outputs import check_outputs
from retrovm.cli.run_settings import limit_headless_run, settings_for
from retrovm.cli.terminal import say, say_each
from retrovm.errors import RetroError, SourceError, warnings_before
from retrovm.host.catalogue import SeveralPrograms
from retrovm.host.program import Program, open_as_first_released
from retrovm.session.menu import Menu
from retrovm.session.rebuild import POLL_SECONDS, Rebuilder
from retrovm.session.session import Session
from retrovm.system import files

if TYPE_CHECKING:
    from retrovm.session.direct.session import DirectSession


class Launch:
    """This is the window's `Launcher`."""

    def __init__(self, options: RunOptions, default_limit: bool = True) -> None:
        self.options = options
        self.headless = options.headless or options.json or not window.has_display()
        self.is_watching, self.replays_input = options.watch, options.keep_place
        self._menus = Menus(options)
        self._is_from_menu = False  # The open program was chosen, and not named or dropped.
        self._rebuilder = Rebuilder(options.file, options.opening)
        self._named_path: Path | None = None  # Only this program has --saves, --with and -D.
        try:
            program = self._first_build()
        except SeveralPrograms as several:
            is_for_one = options.record or options != options.for_another_program()
            if self.headless or is_for_one or not default_limit:
                raise
            self._menus.trail = [Menu(several.catalogue)]
            say_each(several.catalogue.warnings)
            self.session = Session(*self._menus.run_of(self._menus.trail[0]))
        else:
            self._start(program, default_limit)
        self.session.attach(LogPrinter().follow)

    def _first_build(self) -> Program:
        options = self.options
        while True:
            try:
                return self._build(self._rebuilder)
            except RetroError as error:
                saved_run = None if options.opening.strict else options.replay or options.load_state
                old = saved_run and open_as_first_released(options.file, options.opening, saved_run)
                if not (old or (options.watch and isinstance(error, SourceError))):
                    raise
                _tell(error)
            if old:
                say(f"retrovm: {old.path} runs as retrovm 0.1 built it")
                return old
            say("retrovm: waiting for the next save")
            while not self._rebuilder.changed():
                time.sleep(POLL_SECONDS)

    def _start(self, program: Program, default_limit: bool) -> None:
        options = self.options
        settings = settings_for(program, options)
        if self.headless and default_limit and options.frames is None:
            limit_headless_run(settings)
        self.session, self._named_path = Session(program, settings), program.path

        if self.headless and default_limit and not (options.headless or options.json):
            say("retrovm: there is no display, so the screens will be printed as text")
        if options.engine == "native" and not find_spec("wasmtime"):
            say("retrovm: wasmtime is not installed, so the interpreter does everything")
        has_own_seed = settings.state or settings.replay or settings.input_replay
        is_fresh = options.seed is None and options.opening.test is None and not has_own_seed
        if is_fresh and not options.json:
            say(f"retrovm: --seed {settings.seed} repeats this run")

    def check_picture(self, path: Path) -> None:
        """Raises RetroError if a screenshot may not be written there."""
        options = self.options._replace(save_state=None, record=None, gif=None, wav=None)
        check_outputs(options._replace(screenshot=path), self.session.program)

    def report_error(self, error: str) -> None:
        say(f"retrovm: {error}")

    # Other programs

    def open(self, path: Path) -> None:
        """Switch to anything that runs. After a RetroError nothing has changed."""
        if menu := self._open_or_list(path):
            self._menus.trail = [menu]
        self._is_from_menu = False

    def start_chosen(self) -> bool:
        """Open what the player has just chosen from a menu, and say whether there was a choice."""
        entry = self._menus.take_choice(self.session)
        if entry and (menu := self._open_or_list(entry.path)):
            self._menus.trail.append(menu)
        elif entry:
            self._is_from_menu = True
        return entry is not None

    @property
    def has_menu_behind(self) -> bool:
        return self._menus.can_go_back(self.session)

    def back_to_menu(self) -> bool:
        return self._menus.go_back(self.session)

    def open_prompt(self) -> "DirectSession":
        # An ordinary run need not load direct mode.
        from retrovm.session.direct.session import DirectSession

        options, settings = self.options, self.session.settings
        needs_one_rom = {
            "--record": options.record,
            "--save-state": options.save_state,
            "--trace": options.trace,
            "--profile": options.profile,
            "--until": settings.until,
            "--replay": settings.replay,
        }
        for flag, is_given in needs_one_rom.items():
            if is_given:
                raise RetroError(f"This run has no prompt, because its {flag} would be cut short")
        # A dropped file has its own neighbours, which the menu's programs must not hide.
        menu = self._menus.catalogue if self._is_from_menu else None
        return DirectSession.after(self.session, menu)

    def _open_or_list(self, path: Path) -> Menu | None:
        """Open the one program at that path, or else show the menu of those that are there."""
        options = self.options.for_another_program()
        if self._named_path and files.is_same_file(path, self._named_path):
            options = options._replace(opening=self.options.opening)
        rebuilder = Rebuilder(path, options.opening)
        try:
            program = self._build(rebuilder)
        except SeveralPrograms as several:
            menu = Menu(several.catalogue)
            say_each(several.catalogue.warnings)
            self.session.open(*self._menus.run_of(menu))
            return menu
        check_outputs(options, program)
        self.session.open(program, settings_for(program, options))
        self._rebuilder = rebuilder
        return None

    # New builds

    def reload(self) -> bool:
        """Restart if a file has been saved, and say whether one has.

        A build that fails is reported, and its RetroError is raised. The old build runs on.
        """
        self._rebuilder.follow(self.session.host.originals.art_used)
        if self._menus.is_showing(self.session) or not self._rebuilder.changed():
            return False
        try:
            self.rebuild()
        except RetroError as error:
            _tell(error)
            raise
        return True

    @property
    def is_stale(self) -> bool:
        return not self._menus.is_showing(self.session) and self._rebuilder.is_stale()

    def rebuild(self) -> None:
        """Restart with a new build. After a RetroError the old one is as it was."""
        program = self._build(self._rebuilder)
        if program.start:
            self.session.open(program, settings_for(program, self.options.for_another_program()))
        else:
            self.session.reload(program)
        say(f"retrovm: rebuilt {program.path}")

    def _build(self, rebuilder: Rebuilder) -> Program:
        program = rebuilder.build()
        say_each(program.warnings)
        return program


def _tell(error: RetroError) -> None:
    say_each([*warnings_before(error), str(error)])
