"""The entry points. Whatever goes wrong ends here, as a message and an exit status."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from retrovm.cli.terminal import BROKEN_PIPE, INTERRUPTED, say, say_each
from retrovm.errors import RetroError, SourceError, suggestion, warnings_before
from retrovm.system import collector, files

# Each command's module and function. They are imported only when used.
COMMANDS = {
    "basic": ("basic", "basic"),
    "convert": ("convert", "convert"),
    "dap": ("dap", "dap"),
    "debug": ("debug", "debug"),
    "disasm": ("inspect", "disasm"),
    "export": ("export", "export"),
    "info": ("inspect", "info"),
    "lsp": ("lsp", "lsp"),
    "new": ("welcome", "new"),
    "test": ("test", "test"),
}

# Other tools have taught people to type these words, which are no commands here.
COMMAND_HINTS = {
    "run": "retrovm FILE",
    "asm": "retrovm-asm SOURCE",
    "help": "retrovm --help",
}


def retrovm(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments:
        return _run_command("welcome", "welcome", arguments)
    if arguments[0] in COMMANDS:
        return _run_command(*COMMANDS[arguments[0]], arguments[1:])
    if hint := _hint_for_wrong_command(arguments):
        say(f"retrovm: there is no command '{arguments[0]}'{hint}")
        return 2
    return _run_command("run", "run", arguments)


def retrovm_asm(arguments: list[str] | None = None) -> int:
    return _run_command("build", "assemble_file", sys.argv[1:] if arguments is None else arguments)


def retrovm_basic(arguments: list[str] | None = None) -> int:
    return _run_command("build", "compile_file", sys.argv[1:] if arguments is None else arguments)


def _hint_for_wrong_command(arguments: list[str]) -> str:
    """The end of a message, if the first word seems to be meant as a command and not as a file."""
    word = arguments[0]
    if not word.isalpha() or os.path.lexists(word):
        return ""
    if word in COMMAND_HINTS:
        return f"; try '{COMMAND_HINTS[word]}'"
    is_followed_by_a_file = len(arguments) > 1 and not arguments[1].startswith("-")
    return suggestion(word, COMMANDS) if is_followed_by_a_file else ""


def _run_command(module: str, function: str, arguments: list[str]) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # A stream is None if it was closed, or if the program has no console on Windows.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - until the process ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        command: Callable[[list[str]], int] = getattr(_load_module(module), function)
        try:
            return command(arguments)
        finally:
            sys.stdout.flush()
    except RetroError as error:
        say_each(warnings_before(error))
        say(str(error) if isinstance(error, SourceError) else f"retrovm: {error}")
        return 1 if isinstance(error, SourceError) else 2
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Whatever is still waiting to be written would fail again when Python exits.
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return BROKEN_PIPE
        say(f"retrovm: {error.filename or 'cannot write the output'}: {error.strerror}")
        return 2


@cache
def _load_module(name: str) -> ModuleType:
    atexit.register(gc.freeze)  # A process that is ending has no use for a search for garbage.
    gc.set_threshold(collector.THRESHOLD)
    with collector.loading():
        return import_module(f"retrovm.cli.{name}")


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad name for a file."""
    if files.ON_WINDOWS and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)
