"""Programs and games, beside sbc and an earlier release, with start-up left out."""

import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import checkouts
from checkouts import THIS_CHECKOUT

from benchmarks import jobs, sbc
from benchmarks.jobs import Job
from benchmarks.measuring import OURS, Rival, Run, figure, print_heading, print_row, race
from retrovm import RetroError

MAX_WARM_UPS = 8
RELEASE = "Release"


class Rivals(NamedTuple):
    sbc: str | None  # its command
    release: Path | None  # its checkout


def beside_rivals(chosen: Sequence[Job], rivals: Rivals) -> None:
    """A row for each job, and then the mean over those that sbc runs."""
    print_heading("Job", "First run", OURS, "sbc", RELEASE, "sbc / retrovm", "Release / retrovm")
    over_sbc, notes = [], []
    for job in chosen:
        with TemporaryDirectory() as scratch:
            home = Path(scratch, "ours")
            first = _warm_up(job, home)
            runners = {OURS: _ours(job, home)}
            if rivals.sbc:
                try:
                    runners["sbc"] = _sbc(job, rivals.sbc, first)
                except RetroError as error:
                    notes.append(f"sbc does not run {job.path.name}: {error}")
            if rivals.release:
                theirs = Path(scratch, "theirs")
                _warm_up(job, theirs, rivals.release)
                runners[RELEASE] = partial(
                    checkouts.call, rivals.release, theirs, jobs.run, job, "auto"
                )
            times = race(job.path.name, runners, first)
        ratios = {name: seconds / times[OURS] for name, seconds in times.items()}
        if "sbc" in ratios:
            over_sbc.append(ratios["sbc"])
        seconds = [first.seconds, *map(times.get, (OURS, "sbc", RELEASE))]
        compared = figure(ratios.get("sbc")), figure(ratios.get(RELEASE))
        print_row([job.path.name, *map(_milliseconds, seconds), *compared])
    if len(over_sbc) > 1:
        mean = figure(statistics.geometric_mean(over_sbc))
        print_row([f"Geometric mean of {len(over_sbc)}", "", "", "", "", mean, ""])
    for note in notes:
        print(f"\n{note}")


def without_wasmtime(chosen: Sequence[Job]) -> None:
    print_heading("Job", OURS, "`--engine python`", "Times as slow", "Frames a second")
    for job in chosen:
        with TemporaryDirectory() as scratch:
            home = Path(scratch)
            runners = {OURS: _ours(job, home), "python": _ours(job, home, "python")}
            times = race(job.path.name, runners, _warm_up(job, home))
        slowness = figure(times["python"] / times[OURS])
        rate = figure(job.game.frames / times["python"] if job.game else None)
        print_row([job.path.name, *map(_milliseconds, times.values()), slowness, rate])


def _ours(job: Job, home: Path, engine: str = "auto") -> Rival:
    return partial(checkouts.call, THIS_CHECKOUT, home, jobs.run, job, engine)


def _warm_up(job: Job, home: Path, checkout: Path = THIS_CHECKOUT) -> Run:
    """Run the job until a run adds nothing to the caches. Gives the first, cold run."""
    run = partial(checkouts.call, checkout, home, jobs.run, job, "auto")
    first = run()
    for _ in range(MAX_WARM_UPS):
        before = _bytes_under(home)
        run()
        if _bytes_under(home) == before:
            break
    return first


def _bytes_under(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _sbc(job: Job, command: str, expected: Run) -> Rival:
    """A time counts only if sbc has come to the same console as retrovm."""
    trial = sbc.run(command, job)
    if not trial.agrees_with(expected):
        raise RetroError(f"its console ends as {trial.console!r}, not {expected.console!r}")
    return partial(sbc.run, command, job)


def _milliseconds(seconds: float | None) -> str:
    return figure(None if seconds is None else 1000 * seconds)
