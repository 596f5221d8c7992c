"""Talking to the person at the terminal."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from retrovm.errors import printable


def say(message: str) -> None:
    """A message, as opposed to a result. If nobody can hear it, the work goes on."""
    with suppress(OSError):
        if sys.stderr:
            print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def drawable(text: str) -> str:
    """Screen text for the output's encoding. Where that has no solid block, walls are #."""
    try:
        "█".encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return text.replace("█", "#")
    return text


@contextmanager
def catching_interrupts() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, so that the machine stops between instructions and not inside one."""
    interrupted = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)
