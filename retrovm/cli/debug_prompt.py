"""Reads commands from a terminal or a pipe, with history and completion where Python has them."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from types import ModuleType

from retrovm.debugger.commands import Commands
from retrovm.errors import RetroError
from retrovm.system import files

PROMPT = "(retrovm) "
BLOCK_PROMPT = "(or 'end') > "  # between `commands` and `end`
HISTORY_FILE = "debugger-history"
REMEMBERED_LINES = 500
SIGNAL_SECONDS = 0.25  # for the main thread to notice Ctrl-C


def read_line(interrupted: Event | None = None, prompt: str = PROMPT) -> str | None:
    """None at the end of the input. Any thread but the main one passes the event of Ctrl-C."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().removeprefix("\ufeff") or None
    while True:
        try:
            return input(prompt)
        except KeyboardInterrupt:
            print()
        except EOFError:
            print()
            # On Windows, Ctrl-C looks like the end of the input to any thread but the main one.
            if sys.platform != "win32" or interrupted is None:
                return None
            if not interrupted.wait(SIGNAL_SECONDS):
                return None
            interrupted.clear()


def heed_interrupt(interrupted: Event) -> None:
    """After Ctrl-C, drop the line that another thread is reading, and show a new prompt.

    Python raises KeyboardInterrupt only in the main thread, so that read goes on regardless.
    Windows is the exception: there the read ends, and `read_line` sees to the event.
    """
    if sys.platform == "win32" or not interrupted.is_set():
        return
    interrupted.clear()
    if not sys.stdin.isatty():
        return
    print(flush=True)
    readline = sys.modules.get("readline")
    if readline and sys.stdout.isatty():
        _clear_edited_line(readline)
    else:  # No editor holds the line, and the terminal has dropped it already.
        print(PROMPT, end="", flush=True)


def _clear_edited_line(readline: ModuleType) -> None:
    """Python's module cannot delete text, so this calls the library behind it."""
    try:
        library = ctypes.CDLL(getattr(readline, "__file__", None))
        library.rl_callback_sigcleanup()  # It ends a search of the history.
        library.rl_end_of_history(1, 0)
        library.rl_kill_full_line(1, 0)
        library.rl_forced_update_display()
    except (OSError, AttributeError):
        # An editor other than GNU's keeps the line, so at least show that it is still there.
        print(PROMPT + readline.get_line_buffer(), end="", flush=True)


def end_input() -> None:
    """For a signal handler: the read that the signal broke into then finds the input at its end."""
    with suppress(OSError, ValueError), Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())


@contextmanager
def restoring_terminal() -> Iterator[None]:
    """A prompt that is left in the middle of a line would leave the terminal without its echo."""
    if sys.platform == "win32":
        yield
        return
    import termios

    terminal = os.dup(sys.stdin.fileno())
    modes = termios.tcgetattr(terminal)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSANOW, modes)
        os.close(terminal)


@contextmanager
def line_editing(commands: Commands) -> Iterator[None]:
    try:
        import readline
    except ImportError:  # as on Windows, whose console keeps a history by itself
        yield
        return

    matches: list[str] = []

    def complete(word: str, index: int) -> str | None:
        if index == 0:
            before = readline.get_line_buffer()[: readline.get_begidx()]
            matches[:] = commands.completions(before, word)
        return matches[index] if index < len(matches) else None

    readline.set_completer(complete)
    readline.set_completer_delims(" \t()[],*&+=<>!|")
    is_libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
    readline.set_history_length(REMEMBERED_LINES)
    with suppress(OSError, RetroError):
        readline.read_history_file(files.user_folder("data") / HISTORY_FILE)
    try:
        yield
    finally:
        with suppress(OSError, RetroError):
            files.user_folder("data").mkdir(parents=True, exist_ok=True)
            readline.write_history_file(files.user_folder("data") / HISTORY_FILE)
