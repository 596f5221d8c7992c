"""Reads commands from a terminal or a pipe, and never keeps its caller waiting for long."""

import io
import sys
import threading
from concurrent import futures
from typing import Protocol

from retrovm.debugger.commands import Commands

PROMPT = "(retrovm) "
BLOCK_PROMPT = "(or 'end') > "  # between `commands` and `end`


class LineReader(Protocol):
    def begin(self, prompt: str) -> None:
        """Ask for the next line."""

    def wait(self, seconds: float) -> bool:
        """For at most that long. Gives whether the line has come."""

    def line(self) -> str | None:
        """The line that has come, or None at the end of the input."""

    def drop_line(self) -> None:
        """Forget what has been typed, and ask again."""

    def close(self) -> None: ...


def open_reader(commands: Commands) -> LineReader:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty() and sys.stdout.isatty():
        from retrovm.cli.line_editor import LineEditor

        return LineEditor(commands)
    return PlainReader()


def read_line() -> str | None:
    try:
        return sys.stdin.readline().removeprefix("\ufeff") or None
    except OSError:
        return None


class PlainReader:
    """A thread waits for each line, since not every system can ask a pipe whether it has one."""

    def __init__(self) -> None:
        self._prompt = ""
        self._line: futures.Future[str | None] = futures.Future()

    def begin(self, prompt: str) -> None:
        self._prompt = prompt
        self._show(prompt)
        self._line = futures.Future()
        threading.Thread(target=lambda: self._line.set_result(read_line()), daemon=True).start()

    def wait(self, seconds: float) -> bool:
        return bool(futures.wait([self._line], seconds).done)

    def line(self) -> str | None:
        return self._line.result()

    def drop_line(self) -> None:
        self._show("\n" + self._prompt)  # The terminal has dropped the line by itself.

    def close(self) -> None:
        pass

    def _show(self, prompt: str) -> None:
        if sys.stdin.isatty():
            print(prompt, end="", flush=True)
