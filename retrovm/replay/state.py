"""One complete state of a machine."""

from dataclasses import dataclass, field
from typing import Literal

from retrovm.replay.script import Hold

Ending = Literal["halted", "fault"]
Status = Literal["halted", "fault", "until", "frames", "cycles"]  # This is why a run came back.


@dataclass(frozen=True)
class Snapshot:
    """All that a machine needs to go on from where it was."""

    rom: bytes  # its identity
    seed: int
    clock: int
    pc: int
    stack: tuple[int, ...]
    returns: tuple[int, ...]
    cycles: int
    random: int
    frames: int
    host_requests: int
    deadline: int
    latched: bool
    ending: Ending | None
    cause: str
    holds: tuple[Hold, ...]
    stop_reported: bool = field(compare=False)  # so that `run` leaves the stop that it is on
    memory: bytes = field(repr=False)
    detail: str = field(default="", compare=False)  # of a fault; files before version 3 lack it
