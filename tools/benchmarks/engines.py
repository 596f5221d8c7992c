"""The two engines beside the same jobs in C and in sbc, with start-up left out."""

import math
import re
import shlex
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.measuring import Rival, Run, finish, output_of, print_heading, print_row, race
from retrovm import Machine, RetroError, Snapshot
from retrovm.basic.ptc import formats, listing
from retrovm.common import files
from retrovm.running.loader import bundled_roms, load_rom
from retrovm.running.session import Session, Settings

YARDSTICKS = Path(__file__).parent.parent / "yardsticks"
CLOCK = 100_000_000
MAX_FRAMES = 100_000  # a program that waits for input would never end
MIN_SECONDS = 0.02
MAX_WARM_UPS = 30
ALIKE = 0.05
MAZE_WALL = 151


class Job(NamedTuple):
    name: str
    yardstick: Path
    settings: Settings
    result: Callable[[Machine], str]  # in the form that its yardstick prints


class Runner:
    """Runs a job again and again on one machine, which keeps its translations."""

    def __init__(self, job: Job, engine: str) -> None:
        settings = replace(job.settings, clock=CLOCK, frames=MAX_FRAMES, engine=engine)
        self._job = job
        self._session = Session(load_rom(settings.path), settings)
        self._start = self._session.machine.snapshot()

    def __call__(self) -> Run:
        """A short job is repeated, as in the C yardsticks, so that both have warm caches."""
        runs = [self.once()]
        while (total := sum(run.seconds for run in runs)) < MIN_SECONDS:
            runs.append(self.once())
        return Run(runs[-1].result, total / len(runs))

    def once(self) -> Run:
        machine = self._session.machine
        machine.restore(self._start)
        began = time.perf_counter()
        status = finish(self._session)
        taken = time.perf_counter() - began
        if status == "frames":
            raise RetroError(f"{self._job.name} did not end in {MAX_FRAMES:,} frames")
        return Run(self._job.result(machine), taken)

    @property
    def state(self) -> Snapshot:
        return self._session.machine.snapshot()

    def warm_up(self) -> float:
        """Translation is lazy, so run until two times are alike. Returns the first."""
        first = last = self.once().seconds
        for _ in range(MAX_WARM_UPS):
            previous, last = last, self().seconds
            if math.isclose(previous, last, rel_tol=ALIKE):
                break
        return first


def engines(programs: Path | None, sbc: str | None, quick: bool) -> None:
    """Milliseconds for each job once it is translated, and the ratios of those times."""
    if not find_spec("wasmtime"):
        raise RetroError("wasmtime is not installed, so there is no native engine to measure")
    jobs = [*_mazes(), *(_programs(programs) if programs else ())]
    Runner(jobs[0], "native").once()  # so that no row pays for importing the translator
    times = "Interpreter", "Native", "C", "sbc"
    print_heading(
        "Job", *times, "sbc / native", "Interpreter / native", "Native / C", "Translation"
    )
    for job in jobs:
        with TemporaryDirectory() as folder:
            print_row(_measure(job, _outsiders(job, sbc, Path(folder)), quick))


def _measure(job: Job, outsiders: dict[str, Rival], quick: bool) -> list[str]:
    native = Runner(job, "native")
    first = native.warm_up()
    ours = {"native": native} if quick else {"native": native, "python": Runner(job, "python")}
    times = race(job.name, {**ours, **outsiders}, once_if_slow="python")
    if not quick and ours["python"].state != native.state:
        raise RetroError(f"{job.name}: the engines end in different states")

    def ratio(over: str, under: str) -> str:
        return f"{times[over] / times[under]:,.1f}" if over in times and under in times else "-"

    return [
        job.name if len(times) > 1 else f"{job.name} (unchecked)",
        *(_milliseconds(times.get(name)) for name in ("python", "native", "C", "sbc")),
        ratio("sbc", "native"),
        ratio("python", "native"),
        ratio("native", "C"),
        _milliseconds(first - times["native"]),
    ]


def _milliseconds(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:,.0f}" if seconds >= 0.1 else f"{seconds * 1000:.3g}"


def _mazes() -> Iterator[Job]:
    for name, parameters, result in [
        ("maze", {}, _maze_walls),
        ("mazer", {"style": 0, "size": 2}, _mazer_walls),
    ]:
        settings = Settings(bundled_roms()[name], seed=1, parameters=parameters, until="done")
        yield Job(f"{name}.rom", YARDSTICKS / f"{name}_rom.c", settings, result)


def _maze_walls(machine: Machine) -> str:
    return _drawing(machine.cells()[:23, :31] == MAZE_WALL)


def _mazer_walls(machine: Machine) -> str:
    return _drawing(machine.pixels()[:191, :255].any(axis=2))


def _drawing(walls: ArrayLike) -> str:
    return "\n".join("".join(row) for row in np.where(walls, "#", "."))


def _programs(folder: Path) -> Iterator[Job]:
    paths = sorted(folder.glob("*.bas"))
    if not paths:
        raise RetroError(f"{folder}: no .bas files here")
    for path in paths:
        yield Job(path.name, YARDSTICKS / f"{path.stem}.c", Settings(path, seed=1), Machine.text)


def _outsiders(job: Job, sbc: str | None, folder: Path) -> dict[str, Rival]:
    rivals: dict[str, Rival] = {}
    if job.yardstick.exists() and shutil.which("gcc"):
        binary = str(folder / "yardstick")
        output_of(["gcc", "-O2", "-o", binary, str(job.yardstick)])
        rivals["C"] = partial(_run_outsider, [binary])
    path = job.settings.path
    if sbc and path.suffix == ".bas":
        program = formats.Program(listing.from_text(files.read_text(path), str(path)), {})
        card = folder / "PROGRAM.PTC"
        card.write_bytes(formats.to_sd(formats.program_file(card.stem, program)))
        rivals["sbc"] = partial(_run_outsider, [*shlex.split(sbc), str(card)])
    return rivals


def _run_outsider(command: Sequence[str]) -> Run:
    """It prints its result, and then its own time."""
    result, _, last = output_of(command).rstrip().rpartition("\n")
    if not (timed := re.fullmatch(r"seconds: (\d+(\.\d+)?)", last)):
        raise RetroError(f"{command[0]}: the last line should be 'seconds: S', not {last!r}")
    return Run(result, float(timed[1]))
