"""The debugger's prompt in a terminal, with history and completion. It is slow to import."""

import asyncio
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import History
from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from retrovm.debugger.commands import Commands
from retrovm.debugger.commands.interpreter import last_word
from retrovm.errors import RetroError
from retrovm.system import files

HISTORY_FILE = "debugger-history"
REMEMBERED_LINES = 500
LIBEDIT_HEADER = b"_HiStOrY_V2_"


class LineEditor:
    """A `LineReader` whose event loop runs only inside `wait`, so that it needs no thread."""

    def __init__(self, commands: Commands) -> None:
        self._history, self._completer = HistoryFile(), _CommandCompleter(commands)
        self._input, self._output = create_input(sys.stdin), create_output(sys.stdout)
        if isinstance(self._output, Vt100_Output):
            self._output.enable_cpr = False  # Only menus need to ask where the cursor is.
        self._loop = asyncio.new_event_loop()
        self._reading: asyncio.Task[str | None] | None = None
        self._prompt = ""
        self._pasted: deque[str] = deque()

    def begin(self, prompt: str) -> None:
        self._prompt = prompt
        self._reading = self._loop.create_task(self._read())

    def wait(self, seconds: float) -> bool:
        assert self._reading
        self._loop.run_until_complete(asyncio.wait([self._reading], timeout=seconds))
        return self._reading.done()

    def line(self) -> str | None:
        assert self._reading
        return self._reading.result()

    def drop_line(self) -> None:
        self._cancel()
        self.begin(self._prompt)

    def close(self) -> None:
        self._cancel()
        self._loop.close()

    def _cancel(self) -> None:
        """This gives the terminal its echo back."""
        if self._reading and self._reading.cancel():
            self._loop.run_until_complete(asyncio.wait([self._reading]))

    async def _read(self) -> str | None:
        while not self._pasted:
            try:
                text = await self._new_session().prompt_async(handle_sigint=False)
            except KeyboardInterrupt:
                continue
            except (EOFError, OSError):
                return None
            self._pasted.extend(text.splitlines() or [""])
        return self._pasted.popleft()

    def _new_session(self) -> PromptSession[str]:
        """Each line has its own, since a line that is dropped may be in the middle of a search."""
        return PromptSession(
            self._prompt,
            history=self._history,
            completer=self._completer,
            complete_style=CompleteStyle.READLINE_LIKE,
            enable_suspend=True,
            input=self._input,
            output=self._output,
        )


class _CommandCompleter(Completer):
    def __init__(self, commands: Commands) -> None:
        self._commands = commands

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.current_line_before_cursor
        word = last_word(typed)
        for name in self._commands.completions(typed.removesuffix(word), word):
            yield Completion(name, -len(word))


class HistoryFile(History):
    """One command a line, as GNU readline keeps it. The prompt works without the file too."""

    def load_history_strings(self) -> list[str]:
        with suppress(OSError, RetroError):
            return [line.decode(errors="replace") for line in reversed(_read_history())]
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, RetroError):
            lines = [*_read_history(), *string.encode(errors="replace").splitlines()]
            _history_path().parent.mkdir(parents=True, exist_ok=True)
            files.write_whole(_history_path(), b"\n".join(lines[-REMEMBERED_LINES:]) + b"\n")


def _history_path() -> Path:
    return files.user_folder("data") / HISTORY_FILE


def _read_history() -> list[bytes]:
    if not _history_path().exists():
        return []
    lines = files.read_bytes(_history_path()).splitlines()
    if lines[:1] != [LIBEDIT_HEADER]:
        return lines
    # Python's readline on macOS is libedit, which writes a space as \040.
    escape = re.compile(rb"\\([0-3][0-7]{2})")
    return [escape.sub(lambda code: bytes([int(code[1], 8)]), line) for line in lines[1:]]
