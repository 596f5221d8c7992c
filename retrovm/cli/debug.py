"""`retrovm debug FILE`: the debugger's prompt, with the window live beside it."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path

from retrovm import window
from retrovm.cli import debug_prompt
from retrovm.cli.launch import Launch
from retrovm.cli.options import Parser, RunOptions, add_run_options
from retrovm.cli.outputs import Outputs
from retrovm.cli.run_settings import HEADLESS_FRAMES
from retrovm.cli.terminal import (
    ENDING_SIGNALS,
    catching_interrupts,
    drawable,
    load_line_editor,
    say,
)
from retrovm.debugger.commands import Commands
from retrovm.debugger.commands.scripts import Line, read_script
from retrovm.debugger.core import Debugger
from retrovm.debugger.travel import Stop
from retrovm.debugger.turns import Turns, Window
from retrovm.errors import RetroError

_TERMINATING_SIGNALS = [number for number in ENDING_SIGNALS if number != signal.SIGINT]


def debug(arguments: list[str]) -> int:
    parser = Parser("retrovm debug", "Debug a program. At the prompt, try 'help'.")
    add_run_options(parser)
    parser.add_argument(
        "-x",
        dest="scripts",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="obey the commands in this file first",
    )
    parsed = parser.parse_args(arguments)
    options = RunOptions.of(parsed)
    scripts = [read_script(path) for path in parsed.scripts]
    launch = Launch(options, default_limit=False)
    session = launch.session
    with (
        catching_interrupts(*_TERMINATING_SIGNALS, then=debug_prompt.end_input) as terminated,
        Outputs(options, session, parsed.scripts) as outputs,
    ):
        console = None
        if not launch.headless:
            load_line_editor()
            console = window.open_console(session, options.scale, options.keys, options.layout)
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            conversation = _Conversation(launch, terminated, scripts)
            conversation.hold(console, conversation.turns.arrive)
        outputs.finish(session.machine.ending or "frames", show_screens=False)
    if terminated.is_set():
        raise KeyboardInterrupt
    return 0


def debug_fault(launch: Launch, console: Window | None) -> None:
    """Open the prompt on a run that has stopped, with its history, until the user quits.

    Call this on the main thread, after the console's `run` has returned. It closes the console.
    """
    stop = Stop(launch.session.machine.ending or "interrupted")
    with catching_interrupts(*_TERMINATING_SIGNALS, then=debug_prompt.end_input) as terminated:
        _Conversation(launch, terminated).hold(console, lambda: stop)
    if terminated.is_set():
        raise KeyboardInterrupt


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty()


class _Conversation:
    """Reads commands, and prints what they give."""

    def __init__(
        self, launch: Launch, terminated: threading.Event, scripts: Sequence[list[Line]] = ()
    ) -> None:
        self.turns = Turns(launch.session, terminated)
        self._launch = launch
        self._commands = Commands(self.turns.debugger, _wants_colour())
        self._commands.context.rebuild = self._rebuild
        self._commands.context.check_picture = launch.check_picture
        self._scripts = scripts
        self._is_on_main_thread = True

    def _rebuild(self) -> Debugger | None:
        if not self._launch.is_stale:
            return None
        try:
            self.turns.on_main_thread(self._launch.rebuild)
        except RetroError as error:
            raise RetroError(f"{error}\nThe old build stays, and another 'run' runs it") from None
        return self.turns.renew()

    def hold(self, console: Window | None, arrive: Callable[[], Stop]) -> None:
        with ExitStack() as stack:
            if sys.stdin.isatty():
                stack.enter_context(debug_prompt.restoring_terminal())
                stack.enter_context(debug_prompt.line_editing(self._commands))
            elif not console and self._launch.options.frames is None:
                self.turns.patience = HEADLESS_FRAMES
            if console:
                self._is_on_main_thread = False
                self.turns.interrupted = stack.enter_context(catching_interrupts(signal.SIGINT))
                self.turns.run_beside(console, lambda: self._converse(arrive))
            else:
                self._converse(arrive)

    def _converse(self, arrive: Callable[[], Stop]) -> None:
        commands = self._commands
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._obey(lambda: commands.show(arrive()))
        for script in self._scripts:
            self._obey(partial(commands.run_script, script))
        while not commands.has_quit and (line := self._read()) is not None:
            if self.turns.terminated.is_set():
                return
            self._obey(lambda: commands.stream(line))

    def _obey(self, command: Callable[[], Iterable[str]]) -> None:
        with ExitStack() as stack:
            if self._is_on_main_thread:
                self.turns.interrupted = stack.enter_context(catching_interrupts(signal.SIGINT))
            else:
                self.turns.interrupted.clear()
            try:
                for line in command():
                    print(drawable(line))
            except RetroError as error:
                sys.stdout.flush()
                say(str(error))
        sys.stdout.flush()

    def _read(self) -> str | None:
        """Beside a window, one more thread waits for the line, so that the window stays alive."""
        text = debug_prompt.BLOCK_PROMPT if self._commands.is_in_block else debug_prompt.PROMPT
        if self._is_on_main_thread:
            return debug_prompt.read_line(prompt=text)
        interrupted = self.turns.interrupted
        interrupted.clear()
        line: Future[str | None] = Future()

        def read() -> None:
            try:
                line.set_result(debug_prompt.read_line(interrupted, text))
            except OSError:
                line.set_result(None)

        threading.Thread(target=read, daemon=True).start()
        while not line.done():
            if self.turns.terminated.is_set():
                return None
            debug_prompt.heed_interrupt(interrupted)
            self.turns.idle(lambda seconds: wait([line], seconds))
        return line.result()
