"""One timed run of a program. Every checkout runs this, so it uses only what all have."""

import hashlib
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from scripted_input import Game, schedule

from benchmarks.measuring import Run
from retrovm import Machine, RetroError, Rom, load

SEED = 1
FULL_CLOCK = 100_000_000  # so that a program which never waits is not cut into frames
MAX_FRAMES = 100_000  # a program that waits for input would never end
RAM_START = 0x100000  # Below it is the stock art, which may differ between checkouts.
FLAT_COSTS = {"statement": 500}  # With these, a frame has about 780 statements, as sbc's has.


class Job(NamedTuple):
    """A program is timed from start to end. A game is timed over its stretch of play."""

    path: Path
    rom: bytes
    game: Game | None = None


def build(program: Path) -> bytes:
    return load(program).rom.to_bytes()


def build_flat(program: Path) -> bytes:
    """The same at one cost for every statement. Release 0.2 knows no other pace."""
    if not find_spec("retrovm.basic.pace"):
        return build(program)
    from retrovm.basic import compiler
    from retrovm.host.program import open_program

    assembly, _ = compiler.translate(open_program(program).listings, costs=FLAT_COSTS)
    return compiler.link(assembly, program.name).to_bytes()


def run(job: Job, engine: str) -> Run:
    """It sees the files beside the program, saves in memory, and has a date that stands still."""
    rom, host, game = Rom.from_bytes(job.rom), load(job.path).host, job.game
    machine = Machine(rom, seed=SEED, clock=None if game else FULL_CLOCK, engine=engine, host=host)
    machine.start_engine()
    if game:
        schedule(machine, game.events)
        machine.run(game.play_from)
    began = time.process_time()
    status = machine.run(game.frames if game else MAX_FRAMES)
    seconds = time.process_time() - began
    if status == "fault":
        raise RetroError(f"{job.path.name}: {machine.error}")
    if machine.frames >= MAX_FRAMES:
        raise RetroError(f"{job.path.name} did not end in {MAX_FRAMES:,} frames")
    memory = hashlib.sha256(machine.snapshot().memory[RAM_START:]).hexdigest()
    return Run(seconds, machine.text(), f"{machine.cycles} cycles, memory {memory[:16]}")
