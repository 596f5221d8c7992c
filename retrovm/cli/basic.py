"""`retrovm basic`: direct mode, in a window or without one."""

import threading
from pathlib import Path

from retrovm import window
from retrovm.cli.log_printer import LogPrinter
from retrovm.cli.options import NOT_AT_THE_PROMPT, OptionParser, RunOptions, add_run_flags
from retrovm.cli.outputs import Outputs
from retrovm.cli.run_settings import HEADLESS_FRAMES, plain_settings
from retrovm.cli.terminal import ENDING_SIGNALS, Progress, catching_interrupts, say, say_each
from retrovm.errors import RetroError
from retrovm.host import basic_builds, catalogue, input_files, listings, program, unpacked
from retrovm.host.location import Location, OpenOptions
from retrovm.session.direct.listing import ProgramInMemory, untitled_in
from retrovm.session.direct.session import DirectSession
from retrovm.system import files

ADVICE = """At the prompt, try PRINT 6*7, FILES, LOAD "NAME", LIST, RUN and EDIT.
Select breaks into a program, and CONT goes on."""


def basic(arguments: list[str]) -> int:
    options = _parse(arguments)
    headless = options.headless or options.json or not window.has_display()
    direct = _begin(options, headless)
    outputs = Outputs(options, direct, [unpacked.on_disk(Path(options.file))])
    if headless and not (options.headless or options.json):
        say("retrovm: there is no display, so the screens will be printed as text; --type types")
    if options.seed is None and not options.json:
        say(f"retrovm: --seed {direct.settings.seed} gives the same random numbers")
    with catching_interrupts(*ENDING_SIGNALS) as interrupted, outputs:
        if headless:
            _run_headless(direct, options, interrupted)
        else:
            window.play_direct(
                direct, interrupted, scale=options.scale, keys=options.keys, layout=options.layout
            )
        outputs.finish("frames", show_screens=headless)
    if interrupted.is_set():
        raise KeyboardInterrupt
    return 0


def _parse(arguments: list[str]) -> RunOptions:
    parser = OptionParser("retrovm basic", "Type BASIC at the handheld's own prompt.", ADVICE)
    meaning = "a program to load, or a folder or zip of files; default: this folder"
    parser.add_argument("file", metavar="FILE or FOLDER", nargs="?", default="", help=meaning)
    add_run_flags(parser)
    parser.add_argument("--watch", action="store_true")
    parser.add_argument("--keep-place", action="store_true")
    parser.hide(NOT_AT_THE_PROMPT)  # They are read only to be refused with a reason.
    options = RunOptions.of(parser.parse_args(arguments))
    options.refuse_at_the_prompt()
    return options


def _begin(options: RunOptions, headless: bool) -> DirectSession:
    in_memory = _open(options)
    if options.opening.strict:
        if not in_memory.listing.lines:
            raise RetroError("--strict checks the program that is named here, and there is none")
        basic_builds.rom(in_memory.listings(), say, strict=True)
    settings = plain_settings(options)
    if headless and options.frames is None:
        settings.frames = max((hold.end for hold in options.holds), default=0) + HEADLESS_FRAMES
    direct = DirectSession(in_memory, settings, waits_for_editor=headless)
    direct.attach(LogPrinter().follow)
    return direct


def _open(options: RunOptions) -> ProgramInMemory:
    """A program is loaded and not compiled, because the prompt is where it may be mended."""
    opening, path = program.checked(options.opening), unpacked.inner_path(Path(options.file))
    if not options.file:  # It may be a home folder, which would take long to search.
        return ProgramInMemory(untitled_in(path, opening), say)
    if catalogue.is_collection(path):
        return _among_programs(path, opening)
    file = input_files.read(program.locate(options.file).path)
    if not file.is_basic:
        name = options.file
        raise RetroError(f"{name}: this is not a BASIC listing; 'retrovm {name}' runs it")
    in_memory = ProgramInMemory(Location.of(file, opening), say, listings.read(file))
    in_memory.tell_of_copies()
    return in_memory


def _among_programs(collection: Path, opening: OpenOptions) -> ProgramInMemory:
    """A download often keeps all its programs in one inner folder, and the prompt starts there."""
    top = collection if files.is_folder(collection) else unpacked.of_zip(collection)
    try:
        found = catalogue.search(collection)
    except RetroError as error:
        say(f"retrovm: {error}")
        return ProgramInMemory(untitled_in(top, opening), say)  # It is of use without a program.
    say_each(found.warnings)
    paths = [entry.path for entry in found.entries]
    folders = {path.parent for path in paths if not files.is_folder(path)} or set(paths)
    start = folders.pop() if len(folders) == 1 and collection != Path() else top
    in_memory = ProgramInMemory(untitled_in(start, opening), say, menu=found)
    for address, cause in found.skipped:
        in_memory.add_notice(f"Skipped {address}: {cause}")
    return in_memory


def _run_headless(direct: DirectSession, options: RunOptions, interrupted: threading.Event) -> None:
    """Without --frames, it ends once the prompt has answered all that was to be typed."""
    with Progress(wanted=True) as progress:
        while not interrupted.is_set() and not direct.advance():
            if options.frames is None and direct.is_idle:
                return
            progress.show(direct.machine.frames, direct.settings.frames)
    if options.frames is None and not (interrupted.is_set() or direct.is_at_prompt):
        frames = direct.machine.frames
        say(f"retrovm: still running after {frames} frames; --frames 0 lifts the limit")
