"""Talking to the person at the terminal."""

import io
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NoReturn

from retrovm.errors import printable
from retrovm.system import progress

if TYPE_CHECKING:
    from tqdm import tqdm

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


def drawable(text: str) -> str:
    """Screen text for the output's encoding. Where that has no solid block, walls are #."""
    try:
        "█".encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return text.translate(PLAIN_SHAPES)
    return text


@contextmanager
def catching_interrupts(*numbers: int) -> Iterator[threading.Event]:
    """These signals set the event, so that the machine stops between instructions.

    A handler must not raise: it may run inside a callback from native code, which would lose that.
    """
    interrupted = threading.Event()

    def note(*_: object) -> None:
        interrupted.set()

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
        self._shown_from = time.monotonic() + QUIET_SECONDS
        self._bar: tqdm[NoReturn] | None = None
        self._step = ""

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, frames: int, limit: int) -> None:
        self.show_step("running frames", frames, limit)

    def show_step(self, step: str, done: int, total: int) -> None:
        """A total of 0 means that there is no end in sight."""
        if not self._wanted or time.monotonic() < self._shown_from:
            return
        if self._bar is None or step != self._step:
            self.clear()
            self._step, self._bar = step, _new_bar(printable(step), done, total)
        self._bar.update(done - self._bar.n)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _new_bar(step: str, done: int, total: int) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # Short work need not wait for this import.

    tqdm.set_lock(threading.RLock())  # Its own lock would start a process on some systems.
    return tqdm(
        desc=step,
        initial=done,
        total=total or None,
        unit="",
        postfix="Ctrl-C stops it",
        leave=False,
        dynamic_ncols=True,
        mininterval=PROGRESS_SECONDS,
        miniters=1,
    )


# Only the commands import this module, so a script that uses retrovm as a library shows nothing.
progress.show_with(Progress)
