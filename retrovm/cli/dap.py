"""`retrovm dap`: the debugger for an editor, which talks to it on stdin and stdout."""

import os
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import partial
from typing import TextIO, cast

from retrovm import window
from retrovm.cli.launch import Launch
from retrovm.cli.options import OptionParser, RunOptions, add_run_options
from retrovm.cli.outputs import Outputs
from retrovm.cli.terminal import ENDING_SIGNALS, catching_interrupts, say
from retrovm.dap.adapter import Adapter, Launched
from retrovm.dap.launch import LaunchFields
from retrovm.dap.wire import Connection, OutputStream
from retrovm.errors import RetroError

DESCRIPTION = """Debug from an editor, which starts this command and speaks the Debug Adapter
Protocol to it on stdin and stdout. For a prompt, use 'retrovm debug FILE'."""


def dap(arguments: list[str]) -> int:
    OptionParser("retrovm dap", DESCRIPTION).parse_args(arguments)
    connection = _take_standard_streams()
    with ExitStack() as stack:
        terminated = stack.enter_context(catching_interrupts(*ENDING_SIGNALS))
        stack.enter_context(redirect_stdout(cast(TextIO, OutputStream(connection, "stdout"))))
        stack.enter_context(redirect_stderr(cast(TextIO, OutputStream(connection, "console"))))
        Adapter(connection, partial(_launch, stack), terminated).serve()
    if terminated.is_set():
        raise KeyboardInterrupt
    return 0


def _take_standard_streams() -> Connection:
    """The protocol gets its own copies, so that not even a library in C can write into it."""
    incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    outgoing = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, sys.stdin.fileno())
    os.close(nothing)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return Connection(incoming, outgoing)


def _launch(stack: ExitStack, fields: LaunchFields) -> Launched:
    if folder := fields.cwd:
        try:
            os.chdir(folder)
        except (OSError, ValueError):
            raise RetroError(f"{folder}: there is no such folder; mend 'cwd'") from None
    options = _options(fields)
    is_debugging = not fields.no_debug
    launch = Launch(options, default_limit=False)
    session = launch.session
    outputs = Outputs(options, session)
    console = None
    if not launch.headless:
        console = window.open_console(session, options.scale, options.keys, options.layout)
        if not is_debugging:
            session.keep_history()  # The window's rewind key needs it.
            console.on_fault = say
    stack.enter_context(outputs)

    def finish() -> None:
        is_plain_run = launch.headless and not is_debugging
        outputs.finish(session.machine.ending or "frames", show_screens=is_plain_run)
        if is_plain_run and session.machine.error:
            say(session.machine.error)

    return Launched(session, console, launch.rebuild, finish)


def _options(fields: LaunchFields) -> RunOptions:
    parser = OptionParser("retrovm", "'args' takes the options of a run.")
    add_run_options(parser)
    test = [f"--test={fields.test}"] if fields.test else []
    try:
        return RunOptions.of(parser.parse_args([*fields.args, *test, "--", fields.program]))
    except SystemExit:  # It has printed the help.
        raise RetroError("take --help out of 'args' to run the program") from None
