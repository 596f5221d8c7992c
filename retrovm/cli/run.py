"""`retrovm FILE`: run a program, in a window or without one."""

import os
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from retrovm import __version__, window
from retrovm.cli.launch import Launch
from retrovm.cli.options import OptionParser, RunOptions, add_run_options
from retrovm.cli.outputs import Outputs
from retrovm.cli.terminal import (
    ENDING_SIGNALS,
    Progress,
    catching_interrupts,
    say,
)
from retrovm.errors import RetroError
from retrovm.host.catalogue import SeveralPrograms
from retrovm.replay.state import Status
from retrovm.session.rebuild import POLL_SECONDS
from retrovm.session.session import Session

if TYPE_CHECKING:
    from retrovm.window.console import Console

OTHER_COMMANDS = """other commands, each with its own --help:
  retrovm new NAME        write a small program, or copy a bundled ROM
  retrovm basic [FILE]    type BASIC at the handheld's own prompt
  retrovm debug FILE      step forward and backward
  retrovm test FILE       run the tests in an assembly source
  retrovm dap             the debugger, for an editor to start
  retrovm export FILE     write one web page that plays it
  retrovm info FILE       title, size, clock and parameters
  retrovm disasm FILE     turn a ROM back into assembly
  retrovm convert FILE    between BASIC text, .PTC files and QR codes
  retrovm lsp             the language server, for an editor to start
  retrovm-asm SOURCE      assemble
  retrovm-basic SOURCE    compile BASIC"""


def run(arguments: list[str]) -> int:
    parser = OptionParser("retrovm", "Run a program on the retrovm handheld.", OTHER_COMMANDS)
    add_run_options(parser)
    parser.add_argument("--watch", action="store_true", help="restart when the source is saved")
    parser.add_argument(
        "--keep-place", action="store_true", help="--watch, and replay your input on each new build"
    )
    parser.add_argument("--version", action="version", version=f"retrovm {__version__}")
    options = RunOptions.of(parser.parse_args(arguments))
    try:
        launch = Launch(options)
    except SeveralPrograms as several:
        if options.json or (window.has_display() and not options.headless):
            raise
        say("\n".join([*several.catalogue.warnings, f"retrovm: {several.advice}"]))
        print("\n".join(several.lines))
        return 0
    outputs = Outputs(options, launch.session)
    with catching_interrupts(*ENDING_SIGNALS) as interrupted, outputs:
        if launch.headless:
            status = _run_headless(launch, outputs, interrupted)
        else:
            status = window.play(
                launch,
                interrupted,
                scale=options.scale,
                keys=options.keys,
                layout=options.layout,
                debug=partial(_debug_fault, launch) if _has_terminal() else None,
            )
        outputs.finish(status, show_screens=launch.headless and not options.watch)
    if interrupted.is_set():
        raise KeyboardInterrupt
    return _conclude(launch.session, status, options, launch.headless)


def _run_headless(launch: Launch, outputs: Outputs, interrupted: threading.Event) -> Status:
    """With --watch, each build's screens are shown, and only Ctrl-C ends it."""
    session, options = launch.session, launch.options
    status: Status | None = None
    with Progress(wanted=not options.trace) as progress:
        while not interrupted.is_set():
            with suppress(RetroError):  # `reload` has reported it.
                if options.watch and launch.reload():
                    status = None
            if status:
                interrupted.wait(POLL_SECONDS)
            elif status := session.advance():
                if not options.watch:
                    break
                progress.clear()
                outputs.show(status, show_screens=True)
                _conclude(session, status, options, headless=True)
            else:
                progress.show(session.machine.frames - session.first_frame, session.settings.frames)
    return status or "frames"


def _has_terminal() -> bool:
    """Whether a prompt could talk to the user. A job in the background would be stopped by it."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        return False
    if sys.platform == "win32":
        return True
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return False


def _debug_fault(launch: Launch, console: "Console") -> None:
    from retrovm.cli.debug import debug_fault  # An ordinary run need not load the debugger.

    debug_fault(launch, console)


def _conclude(session: Session, status: Status, options: RunOptions, headless: bool) -> int:
    machine, settings = session.machine, session.settings
    if status == "fault":
        if headless:  # A window has told of it already.
            say(f"retrovm: {machine.error}")
        return 1
    is_replay = settings.replay or settings.input_replay
    is_cut_off = headless and options.frames is None and not is_replay
    if status == "frames" and is_cut_off and machine.busy:
        say(f"retrovm: still busy after {machine.frames} frames; --frames 0 lifts the limit")
    if options.until is not None and status != "until":
        say(f"retrovm: the run ended without reaching '{options.until}'")
        return 3
    return 0
