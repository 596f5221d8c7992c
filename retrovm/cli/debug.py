"""`retrovm debug FILE`: the debugger's prompt, with the window live beside it."""

import io
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from retrovm import window
from retrovm.cli.coroutine import Coroutine
from retrovm.cli.launch import HEADLESS_FRAMES, Launch
from retrovm.cli.options import Parser, add_run_options
from retrovm.cli.outputs import Outputs
from retrovm.cli.terminal import ENDING_SIGNALS, catching_interrupts, drawable, say
from retrovm.common.errors import RetroError
from retrovm.debugger import prompt
from retrovm.debugger.commands import Commands
from retrovm.debugger.core import Debugger
from retrovm.debugger.travel import Interrupted, Stop
from retrovm.machine import NEVER
from retrovm.running.pacing import SLICE_FRAMES
from retrovm.running.session import Session

if TYPE_CHECKING:
    from retrovm.window.console import Console

TURN_SECONDS = 0.015  # how long the debugger may keep the window waiting


def debug(arguments: list[str]) -> int:
    parser = Parser("retrovm debug", "Debug a program. At the prompt, try 'help'.")
    add_run_options(parser)
    options = parser.parse_args(arguments)
    options.watch = False  # a new build would end the history
    launch = Launch(options, default_limit=False)
    session = launch.session
    ending_signals = [number for number in ENDING_SIGNALS if number != signal.SIGINT]
    with (
        catching_interrupts(*ending_signals, then=prompt.end_input) as terminated,
        Outputs(options, session, launch.inputs) as outputs,
        ExitStack() as stack,
    ):
        debugging = _DebugSession(session, terminated)
        if sys.stdin.isatty():
            stack.enter_context(prompt.restoring_terminal())
            stack.enter_context(prompt.line_editing(debugging.commands))
        elif launch.headless and options.frames is None:
            debugging.patience = HEADLESS_FRAMES
        if launch.headless:
            debugging.converse()
        else:
            console = window.open_console(session, options.scale, options.keys, options.layout)
            debugging.converse_beside(console)
        outputs.finish(session.machine.ending or "frames", show_screens=False)
    if terminated.is_set():
        raise KeyboardInterrupt
    return 0


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty()


class _DebugSession:
    """Lets the machine, the window and the prompt take turns."""

    def __init__(self, session: Session, terminated: threading.Event) -> None:
        self.patience = NEVER  # frames after which a move gives up, where no one can press Ctrl-C
        self._session = session
        self._debugger = Debugger(session.machine, session.keep_history())
        self._debugger.travel.attend = self._attend
        self._debugger.last_frame = self._last_frame
        self.commands = Commands(self._debugger, _wants_colour())
        self._console: Console | None = None
        self._conversation: Coroutine | None = None  # when a window has the main thread
        self._interrupted = threading.Event()
        self._terminated = terminated
        self._next_turn = 0.0

    def converse(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._obey(self._arrive)
        while not self.commands.has_quit and (line := self._read()) is not None:
            if self._terminated.is_set():
                return
            self._obey(lambda: self.commands.obey(line))

    def converse_beside(self, console: "Console") -> None:
        """The conversation runs between the window's turns, and outlives the window."""
        self._console = console
        self._conversation = conversation = Coroutine(self.converse)
        console.lend()

        def goes_on() -> bool:
            conversation.resume()
            return not conversation.is_done

        with catching_interrupts(signal.SIGINT) as self._interrupted:
            with closing(console):
                console.run(goes_on)
            self._console = None
            while not conversation.is_done:
                conversation.resume()

    def _arrive(self) -> Iterable[str]:
        """With --until, the debugger starts where a run would end."""
        debugger, session = self._debugger, self._session
        label = session.settings.until
        if label is None:
            return self.commands.show(Stop("step"))
        stop = debugger.frame(max(0, session.stops_count_from - session.machine.frames))
        if stop.reason == "frame" and session.machine.cpu.pc not in debugger.addresses(label):
            stop = debugger.until(label)
        return self.commands.show(stop)

    def _obey(self, command: Callable[[], Iterable[str]]) -> None:
        with ExitStack() as stack:
            if self._conversation:
                self._interrupted.clear()
            else:
                self._interrupted = stack.enter_context(catching_interrupts(signal.SIGINT))
            try:
                for line in command():
                    print(drawable(line))
            except RetroError as error:
                say(str(error))
        sys.stdout.flush()

    def _read(self) -> str | None:
        """Beside a window, one more thread waits for the line, so that the window stays alive."""
        if not self._conversation:
            return prompt.read_line()
        self._interrupted.clear()
        line: Future[str | None] = Future()

        def read() -> None:
            try:
                line.set_result(prompt.read_line(self._interrupted))
            except OSError:
                line.set_result(None)

        threading.Thread(target=read, daemon=True).start()
        while not line.done():
            if self._terminated.is_set():
                return None
            prompt.heed_interrupt(self._interrupted)
            if self._console:
                self._console.paused = True
                self._give_the_window_a_turn()
            else:
                wait([line], TURN_SECONDS)
        return line.result()

    def _last_frame(self) -> int:
        """Where a move gives up: at --frames, or a while after the last scripted input."""
        session, now = self._session, self._session.machine.frames
        scripted = max((hold.end for hold in session.machine.script.holds), default=now)
        limit = session.last_frame if now < session.last_frame else NEVER
        waits_from = max(now, scripted, session.stops_count_from)
        return min(limit, waits_from + self.patience)

    def _attend(self, paced: bool) -> int:
        """Between the slices of a move, see to Ctrl-C and the window. See `Travel.attend`."""
        console = self._console
        if self._interrupted.is_set() or self._terminated.is_set():
            raise Interrupted
        if not console:
            return SLICE_FRAMES
        if time.monotonic() > self._next_turn or (paced and not console.frames_due):
            console.paused = not paced
            self._give_the_window_a_turn()
            was_closed = self._console is None
            if was_closed or (paced and console.paused):
                raise Interrupted
            if paced and console.has_input:
                self._debugger.history.drop_future()
        return console.frames_due if paced else SLICE_FRAMES

    def _give_the_window_a_turn(self) -> None:
        assert self._conversation
        self._conversation.pause()
        self._next_turn = time.monotonic() + TURN_SECONDS
