"""A point in a run."""

from typing import NamedTuple

from retrovm.machine import Machine


class Position(NamedTuple):
    """How far a machine has run, and how much of its tape that took."""

    frames: int
    cycles: int
    next_frame: int
    host_requests: int

    @classmethod
    def of(cls, machine: Machine) -> "Position":
        return cls(machine.frames, machine.cycles, machine.next_frame, machine.host_requests)
