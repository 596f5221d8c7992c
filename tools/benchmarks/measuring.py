"""Times rival ways of doing one job, checks that they agree, and prints the page's tables."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from retrovm import RetroError

RUNS = 11
PATIENCE_SECONDS = 4  # a rival that has taken this long over a job does not run it again
OURS = "retrovm"


class Run(NamedTuple):
    seconds: float
    console: str
    state: str = ""  # a digest of memory and cycles, which only retrovm can give

    def agrees_with(self, other: "Run") -> bool:
        if self.state and other.state and self.state != other.state:
            return False
        return self.console == other.console


Rival = Callable[[], Run]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median(work: Callable[[], object], runs: int = RUNS) -> float:
    return statistics.median(seconds(work) for _ in range(runs))


def race(
    job: str, rivals: Mapping[str, Rival], expected: Run, patience: float = PATIENCE_SECONDS
) -> dict[str, float]:
    """Each rival's median time. They take turns, so that a busy spell slows them all."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    waited = dict.fromkeys(rivals, 0.0)
    for _ in range(RUNS):
        for name, rival in rivals.items():
            if name != OURS and waited[name] > patience:
                continue
            began = time.perf_counter()
            run = rival()
            waited[name] += time.perf_counter() - began
            if not run.agrees_with(expected):
                raise RetroError(f"{job}: {name} gives {run}, but the first run gave {expected}")
            times[name].append(run.seconds)
    return {name: statistics.median(taken) for name, taken in times.items()}


def figure(value: float | None) -> str:
    """Three significant digits, or more for a large number, and a dash for none."""
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def print_heading(*columns: str) -> None:
    print_row(columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
