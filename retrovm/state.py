"""One complete state of a machine."""

from dataclasses import dataclass, field
from typing import Literal

from retrovm.script import Hold

Ending = Literal["halted", "fault"]


@dataclass(frozen=True)
class Snapshot:
    rom: bytes  # its identity
    seed: int
    clock: int
    pc: int
    stack: tuple[int, ...]
    returns: tuple[int, ...]
    cycles: int
    random: int
    frames: int
    deadline: int
    latched: bool
    ending: Ending | None
    cause: str
    holds: tuple[Hold, ...]
    memory: bytes = field(repr=False)
