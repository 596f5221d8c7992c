"""Talking to the person at the terminal."""

import io
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from retrovm.errors import printable
from retrovm.system import progress

INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports those signals
ENDING_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
PLAIN_SHAPES = str.maketrans("█─│┌┐└┘┴┬├┼┤←→↑↓", "#-|+++++++++<>^v")
QUIET_SECONDS = 1
PROGRESS_SECONDS = 0.2


def say(message: str) -> None:
    """A message, as opposed to a result. If nobody can hear it, the work goes on."""
    with suppress(OSError):
        print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def say_each(messages: Iterable[str]) -> None:
    for message in messages:
        say(message)


def print_source(text: str) -> None:
    """Source that is sent to a file must be UTF-8, whatever the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    print(text, end="")


def load_line_editor() -> None:
    """Call this before a window opens, if the debugger's prompt may follow.

    Mesa's OpenGL brings in libedit, whose functions would take the place of GNU readline's.
    Ctrl-C at the prompt would then be sent on to every process of the group.
    """
    if sys.stdin and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401


def drawable(text: str) -> str:
    """Screen text for the output's encoding. Where that has no solid block, walls are #."""
    try:
        "█".encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return text.translate(PLAIN_SHAPES)
    return text


@contextmanager
def catching_interrupts(
    *numbers: int, then: Callable[[], None] | None = None
) -> Iterator[threading.Event]:
    """These signals set the event, so that the machine stops between instructions.

    A handler must not raise: it may run inside a callback from native code, which would lose that.
    """
    interrupted = threading.Event()

    def note(*_: object) -> None:
        interrupted.set()
        if then:
            then()

    heeded = [
        number
        for number in numbers
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
    ]
    previous = {number: signal.signal(number, note) for number in heeded}
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class Progress:
    """One line that a long run or build rewrites, if there is a terminal to show it."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._began = time.monotonic()
        self._due = self._began + QUIET_SECONDS
        self._width = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, frames: int, limit: int) -> None:
        if self._is_due():
            share = f" of {limit} ({frames / limit:.0%})" if limit else ""
            self._show(f"frame {frames}{share}")

    def show_step(self, step: str, done: int, total: int) -> None:
        if self._is_due():
            self._show(f"{printable(step)} ({done / total:.0%})")

    def clear(self) -> None:
        if self._width:
            self._write("")

    def _is_due(self) -> bool:
        return self._wanted and time.monotonic() > self._due

    def _show(self, text: str) -> None:
        now = time.monotonic()
        self._due = now + PROGRESS_SECONDS
        line = f"{text}, {now - self._began:.0f} s; Ctrl-C stops it"
        # A line that wraps could not be rewritten.
        self._write(line[: shutil.get_terminal_size().columns - 1])

    def _write(self, text: str) -> None:
        with suppress(OSError):
            print(f"\r{text:<{self._width}}\r{text}", end="", file=sys.stderr, flush=True)
        self._width = len(text)


# Only the commands import this module, so a script that uses retrovm as a library shows nothing.
progress.show_with(Progress)
