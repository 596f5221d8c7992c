"""The entry points. Whatever goes wrong ends here, as a message and an exit status."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from retrovm.cli.terminal import BROKEN_PIPE, INTERRUPTED, say
from retrovm.common import files
from retrovm.common.errors import RetroError, SourceError, suggestion

# Each command's module and function. They are imported only when used.
COMMANDS = {
    "convert": ("convert", "convert"),
    "debug": ("debug", "debug"),
    "disasm": ("inspect", "disasm"),
    "info": ("inspect", "info"),
    "new": ("welcome", "new"),
}

# What other tools have taught people to type.
MENDS = {
    "run": "retrovm FILE",
    "asm": "retrovm-asm SOURCE",
    "basic": "retrovm-basic SOURCE",
    "help": "retrovm --help",
}


def retrovm(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments:
        return _guard("welcome", "welcome", arguments)
    if arguments[0] in COMMANDS:
        return _guard(*COMMANDS[arguments[0]], arguments[1:])
    word, is_alone = arguments[0], len(arguments) == 1 or arguments[1].startswith("-")
    if word.isalpha() and not os.path.lexists(word) and (word in MENDS or not is_alone):
        hint = f"; try '{MENDS[word]}'" if word in MENDS else suggestion(word, COMMANDS)
        if hint:
            say(f"retrovm: there is no command '{word}'{hint}")
            return 2
    return _guard("run", "run", arguments)


def retrovm_asm(arguments: list[str] | None = None) -> int:
    return _guard("build", "assemble_file", sys.argv[1:] if arguments is None else arguments)


def retrovm_basic(arguments: list[str] | None = None) -> int:
    return _guard("build", "compile_file", sys.argv[1:] if arguments is None else arguments)


def _guard(module: str, function: str, arguments: list[str]) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, or a program without a console on Windows
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - until the process ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        command: Callable[[list[str]], int] = getattr(
            import_module(f"retrovm.cli.{module}"), function
        )
        try:
            return command(arguments)
        finally:
            sys.stdout.flush()
    except SourceError as error:
        say(str(error))
        return 1
    except RetroError as error:
        say(f"retrovm: {error}")
        return 2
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


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad name for a file."""
    if files.ON_WINDOWS and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)
