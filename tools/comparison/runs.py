"""Runs a case and digests its states. Both checkouts run this, so it uses only released names."""

import hashlib
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from scripted_input import Event, schedule

from retrovm import Machine, Rom, Snapshot
from retrovm.running.desktop import Visitor

PAGE_BYTES = 1 << 14
LONGEST_PIECE = 400
# These are the fields of a snapshot that are compared, beside its memory.
REGISTERS = (
    "frames",
    "cycles",
    "pc",
    "stack",
    "returns",
    "random",
    "questions",
    "deadline",
    "latched",
    "ending",
    "cause",
)


class Step(NamedTuple):
    """A stretch of frames. With an `entry`, the ROM starts afresh there, even after a fault."""

    frames: int
    events: tuple[Event, ...] = ()
    entry: int | None = None
    writes: tuple[tuple[int, bytes], ...] = ()  # each is an address, and what to put there first
    description: str = ""


class Case(NamedTuple):
    name: str
    rom: bytes
    steps: tuple[Step, ...]
    program: Path | None = None  # the ROM may read the files beside this one


class Moment(NamedTuple):
    step: int
    frames: int  # how many of that step's frames have been run


Pieces = Callable[[Machine, int], Iterator[int]]


def frame_by_frame(machine: Machine, frames: int) -> Iterator[int]:
    """Run that many frames, and give the count so far after each."""
    for done in range(1, frames + 1):
        machine.run(1)
        yield done


def in_random_pieces(machine: Machine, frames: int) -> Iterator[int]:
    """Run many frames at a time. Some pieces are interrupted in the middle of a frame."""
    random, first, done = Random(machine.cycles), machine.frames, 0
    while done < frames:
        piece = random.randint(1, LONGEST_PIECE)
        done = min(frames, done + piece)
        if random.random() < 0.5:
            machine.run(first + done - machine.frames, cycles=random.randint(1, machine.clock))
        machine.run(first + done - machine.frames)
        yield done


def states(case: Case, engine: str, pieces: Pieces) -> Iterator[tuple[Moment, Snapshot]]:
    """The state after each piece. A step is over as soon as the ROM halts or faults."""
    host = Visitor(case.program) if case.program else None
    machine = Machine(Rom.from_bytes(case.rom), seed=1, host=host, engine=engine)
    for number, step in enumerate(case.steps):
        if step.entry is not None:
            _start_at(machine, step.entry, step.writes)
        schedule(machine, step.events)
        first = machine.frames
        for done in pieces(machine, step.frames):
            state = machine.snapshot()
            if state.ending:
                yield Moment(number, min(done, state.frames - first + 1)), state
                break
            yield Moment(number, done), state


def digests(case: Case, engine: str, pieces: Pieces) -> dict[Moment, str]:
    digester = Digester()
    return {moment: digester.digest(state) for moment, state in states(case, engine, pieces)}


def state_at(case: Case, wanted: Moment) -> tuple[dict[str, object], bytes]:
    """The registers and the memory at that moment, or at the end of its step if that is sooner."""
    for moment, state in states(case, "auto", frame_by_frame):
        if moment > wanted:
            break
        found = state
    return registers(found), found.memory


def registers(state: Snapshot) -> dict[str, object]:
    return {name: getattr(state, name) for name in REGISTERS}


class Digester:
    """Little changes in a frame, so it keeps a checksum of each page and renews only those."""

    def __init__(self) -> None:
        self._memory = b""
        self._checksums: dict[int, int] = {}

    def digest(self, state: Snapshot) -> str:
        memory = memoryview(state.memory)
        for start in range(0, len(memory), PAGE_BYTES):
            page = memory[start : start + PAGE_BYTES]
            if not self._memory.startswith(page, start):
                self._checksums[start] = zlib.crc32(page)
        self._memory = state.memory
        summary = repr((registers(state), self._checksums))
        return hashlib.sha256(summary.encode()).hexdigest()[:16]


def _start_at(machine: Machine, entry: int, writes: tuple[tuple[int, bytes], ...]) -> None:
    state = machine.snapshot()
    memory = bytearray(state.memory)
    for address, data in writes:
        memory[address : address + len(data)] = data
    state = replace(state, pc=entry, stack=(), returns=(), ending=None, cause="")
    machine.restore(replace(state, memory=bytes(memory)))
