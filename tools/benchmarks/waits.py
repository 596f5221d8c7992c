"""What a user waits for: a first run, a second, a run after an edit, and a script's loop."""

import math
import os
import resource
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatch
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

import checkouts
from checkouts import THIS_CHECKOUT

from benchmarks.in_window import private_display
from benchmarks.measuring import OURS, Run, figure, print_heading, print_row, race
from benchmarks.races import RELEASE
from retrovm.host import input_files

SMALL_PROGRAM = THIS_CHECKOUT / "examples" / "sketch.bas"
LARGE_LINES = 9000
HEADLESS = ("--headless", "--seed", "1")

# It ends the process as the window first shows something, and imports nothing that the window
# would not.
FIRST_PICTURE = """
import os, runpy, pyglet.event

def end_at_flip(kind):
    if "flip" in vars(kind):
        kind.flip = lambda _: os._exit(0)

pyglet.event.EventDispatcher.__init_subclass__ = classmethod(end_at_flip)
runpy.run_module("retrovm", run_name="__main__")
raise SystemExit("the window showed nothing")
"""
SCRIPTED_LOOP = """
import time, retrovm

machine = retrovm.load("firefly", seed=1)
for frame in range(3300):
    if frame == 300:
        began = time.process_time()
    machine.press(("start", "a", "right", "up", "left", "down")[frame // 50 % 6])
    machine.run(1)
    machine.pixels()
print(time.process_time() - began)
"""

# Runs once on a checkout, with its caches in a home folder, and gives the seconds.
Wait = Callable[[Path, Path], float]


def cache_bytecode(scratch: Path, release: Path | None) -> None:
    """An installed copy has Python's bytecode, so no process that is timed should compile it."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    options = (str(SMALL_PROGRAM), *HEADLESS, "--frames", "1", "--engine", "native")
    for number, checkout in enumerate(filter(None, [THIS_CHECKOUT, release])):
        _process(checkout, scratch / f"home-{number}", "-m", "retrovm", *options)


def waits(edited: Sequence[Path], release: Path | None, only: str) -> None:
    """Without programs to edit, a large one is made up."""
    print_heading("Wait", "Caches", OURS, RELEASE, "Share")
    racing = {OURS: THIS_CHECKOUT} | ({RELEASE: release} if release else {})
    with TemporaryDirectory() as scratch:
        first_runs: dict[str, Wait] = {
            "maze, headless": _headless_maze,
            "maze, first picture": _first_picture,
            "maze, export": _export,
        }
        rows = [
            (name, wait, is_cold) for name, wait in first_runs.items() for is_cold in (True, False)
        ]
        for path in SMALL_PROGRAM, *(edited or [_write_large_program(Path(scratch))]):
            rows.append((f"{path.name}, edited", partial(_after_edit, path, count()), False))
        rows.append(("firefly, 3,000 scripted frames", _scripted_loop, False))
        for name, wait, is_cold in rows:
            if fnmatch(name.lower(), f"{only}*"):
                _print_race(name, wait, is_cold, racing, Path(scratch))


def _print_race(
    name: str, wait: Wait, is_cold: bool, racing: Mapping[str, Path], scratch: Path
) -> None:
    def run(checkout: Path, home: Path) -> Run:
        return Run(wait(checkout, Path(mkdtemp(dir=scratch)) if is_cold else home), "")

    runners = {who: partial(run, at, Path(mkdtemp(dir=scratch))) for who, at in racing.items()}
    firsts = [fill_caches() for fill_caches in runners.values()]
    times = race(name, runners, firsts[0], patience=math.inf)
    ours, theirs = times[OURS], times.get(RELEASE)
    share = f"{ours / theirs:.2f}" if theirs else "-"
    print_row([name, "empty" if is_cold else "warm", figure(ours), figure(theirs), share])


def _headless_maze(checkout: Path, home: Path) -> float:
    rom = str(checkout / "roms" / "maze.rom")
    return _process(checkout, home, "-m", "retrovm", rom, *HEADLESS, "--until", "done")


def _first_picture(checkout: Path, home: Path) -> float:
    with private_display() as display, patch.dict(os.environ, DISPLAY=display):
        return _process(checkout, home, "-c", FIRST_PICTURE, str(checkout / "roms" / "maze.rom"))


def _export(checkout: Path, home: Path) -> float:
    return _process(checkout, home, "-m", "retrovm", "export", "maze", "-o", f"{home}/maze.html")


def _after_edit(program: Path, edits: Iterator[int], checkout: Path, home: Path) -> float:
    """The new line is the first, and its length changes, so that all of the code moves."""
    copy = home / "edited" / program.name
    copy.parent.mkdir(exist_ok=True)
    edit = next(edits)
    added = ":".join([f"EDITED={edit}"] * (1 + edit % 7))
    copy.write_text(f"{added}\n{input_files.read_text(program)}", encoding="utf-8")
    options = *HEADLESS, "--frames", "600", "--assets", str(program.parent)
    return _process(checkout, home, "-m", "retrovm", str(copy), *options)


def _scripted_loop(checkout: Path, home: Path) -> float:
    return float(checkouts.python(checkout, home, "-c", SCRIPTED_LOOP))


def _process(checkout: Path, home: Path, *arguments: str) -> float:
    """The processor time of all of its threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    checkouts.python(checkout, home, *arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _write_large_program(folder: Path) -> Path:
    """Nearly as long as the handheld allows, in lines that all differ."""
    lines = (
        f'IF SCORE{n % 50}>{n} THEN LOCATE {n % 32},{n % 24}:PRINT "BEST SO FAR {n}"\n'
        for n in range(LARGE_LINES)
    )
    path = folder / "large" / "large.bas"
    path.parent.mkdir()
    path.write_text("".join(lines))
    return path
