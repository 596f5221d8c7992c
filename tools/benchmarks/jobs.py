"""One timed run of a program. Every checkout runs this, so it uses only released names."""

import hashlib
import time
from pathlib import Path
from typing import NamedTuple

from scripted_input import Game, schedule

from benchmarks.measuring import Run
from retrovm import RetroError, Rom
from retrovm.running.desktop import Visitor
from retrovm.running.session import Session, Settings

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
    settings = Settings(job.path, SEED, host=Visitor(job.path), engine=engine)
    if job.game:
        settings.frames = job.game.play_from + job.game.frames
    else:
        settings.frames, settings.clock = MAX_FRAMES, FULL_CLOCK
    session = Session(Rom.from_bytes(job.rom), settings)
    if hasattr(session.machine, "start_engine"):  # the first release does not have it
        session.machine.start_engine()
    if job.game:
        schedule(session.machine, job.game.events)
        session.machine.run(job.game.play_from)
    return session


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
