"""How long a whole process takes to run one frame, with full caches and with empty ones."""

import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import checkouts
from checkouts import THIS_CHECKOUT

from benchmarks.measuring import OURS, Run, figure, print_heading, print_row, race
from benchmarks.races import RELEASE

BUILT_ROM = THIS_CHECKOUT / "roms" / "maze.rom"
LARGE_LINES = 9000


def cache_bytecode(scratch: Path, release: Path | None) -> None:
    """An installed copy has Python's bytecode, so no process that is timed should compile it."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    program = scratch / "nothing.bas"
    program.write_text("END\n")
    for number, checkout in enumerate(filter(None, [THIS_CHECKOUT, release])):
        _one_frame(checkout, program, scratch / f"home-{number}", "--engine", "native")


def write_large_program(folder: Path) -> Path:
    """Nearly as long as the handheld allows, in lines that all differ."""
    lines = (
        f'IF SCORE{n % 50}>{n} THEN LOCATE {n % 32},{n % 24}:PRINT "BEST SO FAR {n}"\n'
        for n in range(LARGE_LINES)
    )
    path = folder / "large.bas"
    path.write_text("".join(lines))
    return path


def start_up(programs: Sequence[Path], release: Path | None) -> None:
    print_heading("Program", "Bytes", "Caches", OURS, RELEASE)
    racing = {OURS: THIS_CHECKOUT} | ({RELEASE: release} if release else {})
    for program in programs:
        with TemporaryDirectory() as scratch:
            empty = {name: partial(_with_empty_caches, at, program) for name, at in racing.items()}
            warm = {
                name: partial(_one_frame, at, program, Path(scratch, name))
                for name, at in racing.items()
            }
            firsts = [fill_caches() for fill_caches in warm.values()]
            for caches, runners in ("warm", warm), ("empty", empty):
                times = race(program.name, runners, firsts[0])
                size = f"{program.stat().st_size:,}"
                shown = figure(times[OURS]), figure(times.get(RELEASE))
                print_row([program.name, size, caches, *shown])


def _with_empty_caches(checkout: Path, program: Path) -> Run:
    with TemporaryDirectory() as home:
        return _one_frame(checkout, program, Path(home))


def _one_frame(checkout: Path, program: Path, home: Path, *more: str) -> Run:
    options = ["--headless", "--frames", "1", "--seed", "1", "--saves", str(home / "saves"), *more]
    began = time.perf_counter()
    printed = checkouts.python(checkout, home, "-m", "retrovm", str(program), *options)
    return Run(time.perf_counter() - began, printed.decode(errors="replace"))
