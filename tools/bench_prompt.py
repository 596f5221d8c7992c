"""Times a simple line at the prompt of direct mode, from Enter until the prompt is back.

    python tools/bench_prompt.py [PROGRAM]

The cache starts empty. A program is first run for ten seconds of its own time and broken into,
so that the lines are typed beside its variables.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from retrovm.host.location import OpenOptions
from retrovm.session.direct.listing import ProgramInMemory, untitled_in
from retrovm.session.direct.session import DirectSession
from retrovm.session.session import Settings

PLAYED_FRAMES = 600
LINES = 20
LONG_LOOP = "FOR I=1 TO 300000:Q=I%7:NEXT"


def answer(direct: DirectSession, line: str) -> tuple[float, float]:
    """The seconds that it takes, by the clock and of the processor."""
    began, began_cpu = time.perf_counter(), time.process_time()
    direct.machine.type(line + "\n")
    while not direct.is_idle:
        direct.advance()
    return time.perf_counter() - began, time.process_time() - began_cpu


def break_into_program(direct: DirectSession) -> None:
    direct.machine.type("RUN\n")
    direct.machine.press("select", after=PLAYED_FRAMES)
    while not direct.is_idle:
        direct.advance()


def measure(program: Path | None, folder: Path) -> None:
    cache = folder / "cache"
    os.environ["RETROVM_CACHE"] = str(cache)
    options = OpenOptions(saves=folder / "saves")
    in_memory = ProgramInMemory(untitled_in(program.parent if program else folder, options), print)
    if program and not in_memory.load(program.name):
        raise SystemExit(f"{program}: no such file")
    direct = DirectSession(in_memory, Settings(seed=1))
    if program:
        break_into_program(direct)

    entries = set(cache.rglob("*"))
    times = [answer(direct, f'Q=Q+{number}:Q$(1)="A":PRINT Q') for number in range(LINES)]
    for name, seconds in zip(["clock", "processor"], zip(*times, strict=True), strict=True):
        first, median, worst = seconds[0], statistics.median(seconds), max(seconds)
        print(f"{name}: first {first:.3f} s, median {median:.3f} s, worst {worst:.3f} s")
    print(f"new entries in the cache: {len(set(cache.rglob('*')) - entries)}")

    answer(direct, LONG_LOOP)  # This may compile the native engine, which every ROM shares.
    entries = set(cache.rglob("*"))
    seconds_taken, _ = answer(direct, LONG_LOOP + ":PRINT Q")
    added = len(set(cache.rglob("*")) - entries)
    print(f"{LONG_LOOP}: {seconds_taken:.2f} s, with {added} new entries in the cache")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program", nargs="?", type=Path)
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        measure(program, Path(folder))


if __name__ == "__main__":
    main()
