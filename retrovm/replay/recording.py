"""All that it takes to repeat a run of a ROM."""

from typing import NamedTuple

from retrovm.replay.state import Snapshot, Status
from retrovm.replay.tape import Tape


class Recording(NamedTuple):
    seed: int
    clock: int
    parameters: dict[str, int]
    state: Snapshot | None  # The run begins here, or else at power-on.
    tape: Tape
    frames: int  # The last three fields say where and how the run ends.
    cycles: int
    status: Status
