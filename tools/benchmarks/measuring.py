"""Times rival ways of doing one job, and checks that they agree."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from retrovm import RetroError
from retrovm.machine import Status
from retrovm.running.session import Session

RUNS = 5


class Run(NamedTuple):
    result: str
    seconds: float


Rival = Callable[[], Run]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median(work: Callable[[], object], runs: int = RUNS) -> float:
    return statistics.median(seconds(work) for _ in range(runs))


def race(job: str, rivals: Mapping[str, Rival], once_if_slow: str = "") -> dict[str, float]:
    """Each rival's median time. They take turns, so that a busy spell slows them all."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    results: dict[str, str] = {}
    for _ in range(RUNS):
        for name, rival in rivals.items():
            if name == once_if_slow and max(times[name], default=0) > 1:
                continue
            run = rival()
            times[name].append(run.seconds)
            results.setdefault(run.result, name)
            if len(results) > 1:
                shown = (f"\n{who} gives\n{result}" for result, who in results.items())
                raise RetroError(f"{job}: the results differ{''.join(shown)}")
    return {name: statistics.median(taken) for name, taken in times.items()}


def finish(session: Session) -> Status:
    """Run it as the command line does."""
    while not (status := session.advance()):
        pass
    if status == "fault":
        raise RetroError(f"{session.title}: {session.machine.error}")
    return status


def output_of(command: Sequence[str]) -> str:
    try:
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    except OSError as error:
        raise RetroError(f"cannot run {command[0]}: {error.strerror}") from None
    except subprocess.CalledProcessError as error:
        raise RetroError(f"{' '.join(command)} failed\n{error.stderr}".rstrip()) from None


def print_heading(*columns: str) -> None:
    print_row(columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
