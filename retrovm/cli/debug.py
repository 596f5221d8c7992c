"""`retrovm debug FILE`: the debugger's prompt, with the window live beside it."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path

from retrovm import window
from retrovm.cli import debug_prompt
from retrovm.cli.launch import Launch
from retrovm.cli.options import OptionParser, RunOptions, add_run_options
from retrovm.cli.outputs import Outputs
from retrovm.cli.run_settings import HEADLESS_FRAMES
from retrovm.cli.terminal import ENDING_SIGNALS, catching_interrupts, drawable, say
from retrovm.debugger.commands import Commands
from retrovm.debugger.commands.context import Lines
from retrovm.debugger.commands.scripts import ScriptLine, read_script
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.driver import Driver, Window
from retrovm.debugger.points import Stop
from retrovm.errors import RetroError
from retrovm.session.resumable import Resumable, Slices, resumable

_TERMINATING_SIGNALS = [number for number in ENDING_SIGNALS if number != signal.SIGINT]
KEYS_SECONDS = 0.001  # for the prompt, between two turns of the window


def debug(arguments: list[str]) -> int:
    parser = OptionParser("retrovm debug", "Debug a program. At the prompt, try 'help'.")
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
        catching_interrupts(*_TERMINATING_SIGNALS) as terminated,
        Outputs(options, session, parsed.scripts) as outputs,
    ):
        console = None
        if not launch.headless:
            console = window.open_console(session, options.scale, options.keys, options.layout)
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            _Repl(launch, terminated, scripts).run(console)
        outputs.finish(session.machine.ending or "frames", show_screens=False)
    if terminated.is_set():
        raise KeyboardInterrupt
    return 0


def debug_fault(launch: Launch, console: Window | None) -> None:
    """Open the prompt on a run that has stopped, with its history, until the user quits.

    Call this on the main thread, after the console's `run` has returned. It closes the console.
    """
    stop = Stop(launch.session.machine.ending or "interrupted")
    with catching_interrupts(*_TERMINATING_SIGNALS) as terminated:
        _Repl(launch, terminated).run(console, stop)
    if terminated.is_set():
        raise KeyboardInterrupt


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty()


def _print(lines: Lines) -> None:
    for line in lines:
        print(drawable(line))


class _Repl:
    """Reads commands, and prints what they give. Its generators yield for the window's turns."""

    def __init__(
        self, launch: Launch, terminated: threading.Event, scripts: Sequence[list[ScriptLine]] = ()
    ) -> None:
        self._launch, self._terminated, self._scripts = launch, terminated, scripts
        self._interrupted = threading.Event()
        self._driver = Driver(launch.session)
        self._commands = Commands(self._driver.debugger, _wants_colour())
        self._commands.context.rebuild = self._rebuild
        self._commands.context.check_picture = launch.check_picture

    def run(self, console: Window | None, stop: Stop | None = None) -> None:
        """`stop` says why the machine has stopped, if it has run already."""
        is_unattended = not console and not sys.stdin.isatty()
        if is_unattended and self._launch.options.frames is None:
            self._driver.max_move_frames = HEADLESS_FRAMES
        with (
            catching_interrupts(signal.SIGINT) as self._interrupted,
            closing(debug_prompt.open_reader(self._commands)) as reader,
        ):
            self._driver.run(self._loop(reader, stop), console)

    def _loop(self, reader: debug_prompt.LineReader, stop: Stop | None) -> Iterator[None]:
        commands = self._commands
        yield from self._obey(partial(self._show_first, stop))
        for script in self._scripts:
            yield from self._obey(partial(commands.begin_script, script, _print))
        while not commands.has_quit and (line := (yield from self._read(reader))) is not None:
            yield from self._obey(partial(commands.begin, line, _print))

    @resumable
    def _show_first(self, stop: Stop | None) -> Slices[None]:
        _print(self._commands.show(stop or (yield from self._driver.first_stop())))

    def _obey(self, begin: Callable[[], Resumable[None]]) -> Iterator[None]:
        try:
            yield from self._driver.complete(
                begin(), lambda: self._interrupted.is_set() or self._terminated.is_set()
            )
        except RetroError as error:
            sys.stdout.flush()
            say(str(error))
        self._interrupted.clear()
        sys.stdout.flush()

    def _read(self, reader: debug_prompt.LineReader) -> Generator[None, None, str | None]:
        reader.begin(
            debug_prompt.BLOCK_PROMPT if self._commands.is_in_block else debug_prompt.PROMPT
        )
        while not self._terminated.is_set():
            yield from self._driver.idle(reader.wait)
            if reader.wait(KEYS_SECONDS):
                self._interrupted.clear()
                return None if self._terminated.is_set() else reader.line()
            if self._interrupted.is_set():
                self._interrupted.clear()
                if not self._driver.window and not sys.stdin.isatty():
                    raise KeyboardInterrupt  # Nothing else could end the wait for a silent pipe.
                reader.drop_line()
        return None

    def _rebuild(self) -> Debugger | None:
        if not self._launch.is_stale:
            return None
        try:
            self._launch.rebuild()
        except RetroError as error:
            raise RetroError(f"{error}\nThe old build stays, and another 'run' runs it") from None
        return self._driver.renew()
