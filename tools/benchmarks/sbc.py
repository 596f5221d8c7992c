"""Runs a job in sbc, or in any emulator that follows the protocol in docs/reference/formats.md."""

import re
import shlex
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from checkouts import output_of
from scripted_input import Game

from benchmarks.jobs import SEED, Job
from benchmarks.measuring import Run
from retrovm import RetroError
from retrovm.formats import listing, ptc
from retrovm.host import input_files
from retrovm.input import BUTTON_BITS


def run(command: str, job: Job) -> Run:
    """It gets a copy of the program's files, since it may save among them."""
    with TemporaryDirectory() as folder:
        arguments = [_copy_program(job.path, Path(folder))]
        if job.game:
            arguments.append(Path(folder, "script.txt"))
            arguments[-1].write_text(_script(job.game))
        output = output_of([*shlex.split(command), *map(str, arguments)])
    console, _, last = output.decode(errors="replace").rstrip().rpartition("\n")
    if not (timed := re.fullmatch(r"seconds: (\d+(\.\d+)?)", last)):
        raise RetroError(f"the last line should be 'seconds: S', not {last!r}")
    return Run(float(timed[1]), console.replace("\r", "").rstrip())


def _copy_program(path: Path, folder: Path) -> Path:
    if path.suffix.lower() == ".ptc":
        for neighbour in path.parent.glob("*.[Pp][Tt][Cc]"):
            shutil.copyfile(neighbour, folder / neighbour.name)
        return folder / path.name
    program = ptc.ProgramBody(listing.from_text(input_files.read_text(path), str(path)), {})
    copy = folder / "PROGRAM.PTC"
    copy.write_bytes(ptc.to_sd(ptc.program_file(copy.stem, program)))
    return copy


def _script(game: Game) -> str:
    lines = [f"{SEED} {game.play_from} {game.frames}"]
    for event in game.events:
        x, y = event.touch or (-1, -1)
        buttons = BUTTON_BITS[event.button.lower()] if event.button else 0
        lines.append(f"{event.frame} {event.frames} {buttons} {x} {y}")
    return "\n".join(lines) + "\n"
