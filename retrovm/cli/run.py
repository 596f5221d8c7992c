"""`retrovm FILE`: run a program, in a window or without one."""

import json
from argparse import Namespace

from retrovm import files, loader, window
from retrovm.cli.options import Parser, add_run_options, settings_from
from retrovm.cli.terminal import catching_interrupts, drawable, say
from retrovm.machine import Machine, Status
from retrovm.session import Session

HEADLESS_FRAMES = 3600
OTHER_COMMANDS = """other commands, each with its own --help:
  retrovm info FILE       title, size, clock and parameters
  retrovm-asm SOURCE      assemble"""


def run(arguments: list[str]) -> int:
    parser = Parser("retrovm", "Run a program on the retrovm handheld.", OTHER_COMMANDS)
    add_run_options(parser)
    options = parser.parse_args(arguments)
    settings = settings_from(options)
    inputs = [options.keys] if options.keys else []
    rom = loader.load_rom(settings.path, inputs)
    files.check_outputs([path for path in [options.screenshot] if path], inputs)

    headless = options.headless or options.json or not window.has_display()
    if headless and options.frames is None:
        settings.frames = HEADLESS_FRAMES + max((hold.end for hold in settings.holds), default=0)
    session = Session(rom, settings)
    if headless and not (options.headless or options.json):
        say("retrovm: there is no display, so the screens will be printed as text")
    if options.seed is None and not options.json:
        say(f"retrovm: --seed {settings.seed} repeats this run")

    interrupted = False
    if headless:
        status, interrupted = _run_headless(session)
    else:
        status = window.play(session, scale=options.scale, keys=options.keys)
    try:
        if options.screenshot:
            from retrovm.capture import save_screenshot

            save_screenshot(session.machine, options.screenshot, options.scale or 1)
    finally:
        if options.json:
            print(json.dumps(_result(session.machine, status)))
        elif headless:
            print(drawable(screens(session.machine)))
    if interrupted:
        raise KeyboardInterrupt
    return _conclude(session.machine, status, options, headless)


def _run_headless(session: Session) -> tuple[Status, bool]:
    with catching_interrupts() as interrupted:
        while not interrupted.is_set():
            if status := session.advance():
                return status, False
    return "frames", True


def _result(machine: Machine, status: Status) -> dict[str, object]:
    return {
        "status": status,
        "error": machine.error,
        "seed": machine.seed,
        "frames": machine.frames,
        "cycles": machine.cycles,
        "top": machine.codes("top"),
        "bottom": machine.codes("bottom"),
    }


def screens(machine: Machine) -> str:
    return f"{machine.text('top')}\n{'-' * 32}\n{machine.text('bottom')}".rstrip("\n")


def _conclude(machine: Machine, status: Status, options: Namespace, headless: bool) -> int:
    if status == "fault":
        say(f"retrovm: {machine.error}")
        return 1
    if status == "frames" and headless and options.frames is None and machine.busy:
        say(f"retrovm: still busy after {machine.frames} frames; --frames 0 lifts the limit")
    if options.until is not None and status != "until":
        say(f"retrovm: the run ended without reaching '{options.until}'")
        return 3
    return 0
