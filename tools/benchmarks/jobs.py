"""One timed run of a program. Every checkout runs this, so it imports only what all have."""

import hashlib
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from scripted_input import Game, schedule

from benchmarks.measuring import Run
from retrovm import RetroError, Rom, load
from retrovm.session.session import Session, Settings

SEED = 1
FULL_CLOCK = 100_000_000  # so that a program which never waits is not cut into frames
MAX_FRAMES = 100_000  # a program that waits for input would never end
REHEARSALS = 6
REHEARSAL_SECONDS = 1


class Job(NamedTuple):
    """A program is timed from start to end. A game is timed over its stretch of play."""

    path: Path
    rom: bytes
    game: Game | None = None


def build(program: Path) -> bytes:
    return load(program).rom.to_bytes()


def run(job: Job, engine: str) -> Run:
    return _timed(_ready(job, engine))


def run_rehearsed(job: Job, engine: str) -> Run:
    """For a release that keeps no translations on disk. A short program runs again with them."""
    session = _ready(job, engine)
    start = session.machine.snapshot()
    runs = [_timed(session)]
    for _ in range(0 if job.game else REHEARSALS):
        if sum(run.seconds for run in runs) > REHEARSAL_SECONDS:
            break
        session.machine.restore(start)
        runs.append(_timed(session))
    return runs[-1]


def _ready(job: Job, engine: str) -> Session:
    """Everything that is not timed."""
    if job.game:
        session = _session(job, engine=engine, frames=job.game.play_from + job.game.frames)
    else:
        session = _session(job, engine=engine, frames=MAX_FRAMES, clock=FULL_CLOCK)
    if hasattr(session.machine, "start_engine"):  # the first release does not have it
        session.machine.start_engine()
    if job.game:
        schedule(session.machine, job.game.events)
        session.machine.run(job.game.play_from)
    return session


def _session(job: Job, **settings: Any) -> Session:
    """It sees the files beside the program, saves in memory, and has a date that stands still."""
    rom, host = Rom.from_bytes(job.rom), load(job.path).host
    if "host" in Settings.__annotations__:  # It is 0.1 or 0.2.
        old = import_module("retrovm.session.session")
        session: Session = old.Session(rom, old.Settings(job.path, SEED, host=host, **settings))
        return session

    from retrovm.host.location import OpenOptions
    from retrovm.host.program import open_program

    program = open_program(job.path, OpenOptions(saves_in_memory=True, date=host.now()))
    return Session(replace(program, rom=rom), Settings(SEED, **settings))


def _timed(session: Session) -> Run:
    """Run it as the command line does."""
    began = time.process_time()
    while not (status := session.advance()):
        pass
    seconds = time.process_time() - began
    machine = session.machine
    if status == "fault":
        raise RetroError(f"{session.title}: {machine.error}")
    if machine.frames >= MAX_FRAMES:
        raise RetroError(f"{session.title} did not end in {MAX_FRAMES:,} frames")
    memory = hashlib.sha256(machine.snapshot().memory).hexdigest()
    return Run(seconds, machine.text(), f"{machine.cycles} cycles, memory {memory[:16]}")
