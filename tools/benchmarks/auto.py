"""What `--engine auto` costs: in whole processes, and in frames where a ROM is idle."""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Run, finish, median, output_of, print_heading, print_row, race
from retrovm import RetroError, Rom, assemble
from retrovm.running.loader import bundled_roms, load_rom
from retrovm.running.session import Session, Settings

ENGINES = ("python", "native", "auto")
IDLE_FRAMES = 50_000

LOGARITHMS = """
.include "console.asm"
.var sum
main: 400000 begin  dup sys log  sum add set sum  1 sub  dup not until drop
      sum print_number  halt
"""

# The steps that every number up to 10,000 takes to reach 1.
COLLATZ = """
.include "console.asm"
.var steps
main: 10000 begin
          dup begin  dup 1 ne while
              dup 1 and if  3 mul 1 add  else  1 shr  endif
              steps 1 add set steps
          repeat drop
          1 sub  dup not
      until drop
      steps print_number  halt
"""


def auto() -> None:
    """Seconds for a whole process under each engine, and what auto costs over the better."""
    print_heading("Job", *ENGINES, "auto less the better")
    with TemporaryDirectory() as folder:

        def to_the_end(name: str, source: str) -> list[str]:
            path = Path(folder, f"{name}.rom")
            path.write_bytes(assemble(source).to_bytes())
            return [str(path), "--frames", "0", "--clock", "100000000"]

        jobs = {
            "One frame": ["maze", "--frames", "1"],
            "The maze to `done`": ["maze", "--until", "done"],
            "`sys log` in a loop": to_the_end("logarithms", LOGARITHMS),
            "Collatz steps": to_the_end("collatz", COLLATZ),
        }
        for job, arguments in jobs.items():
            times = race(job, {engine: partial(_process, arguments, engine) for engine in ENGINES})
            cost = times["auto"] - min(times["python"], times["native"])
            print_row([job, *(f"{times[engine]:.2f}" for engine in ENGINES), f"{cost:+.2f}"])


def _process(arguments: list[str], engine: str) -> Run:
    """The result is JSON, so that cycles and frames are compared too."""
    options = ["--headless", "--json", "--seed", "1", "--engine", engine]
    began = time.perf_counter()
    result = output_of([sys.executable, "-m", "retrovm", *arguments, *options])
    return Run(result, time.perf_counter() - began)


def idle() -> None:
    """Headless frames a second of a ROM that only waits, under auto."""
    print_heading("ROM", "Frames a second")
    for name, rom, start in [
        ("`main: wait jump main`", assemble("main: wait jump main"), "main"),
        ("The finished maze", load_rom(bundled_roms()["maze"]), "done"),
    ]:
        print_row([name, f"{_idle_rate(rom, start):,.0f}"])


def _idle_rate(rom: Rom, label: str) -> float:
    # One machine gets there and idles, so that it keeps whatever it has translated.
    session = Session(rom, Settings(Path(), seed=1, engine="auto"))
    machine = session.machine
    machine.run(until=label)

    def wait() -> None:
        session.last_frame = machine.frames + IDLE_FRAMES
        if finish(session) != "frames" or machine.busy:
            raise RetroError(f"the ROM is not idle after '{label}'")

    return IDLE_FRAMES / median(wait)
