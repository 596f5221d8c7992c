"""Runs a machine in slices short enough for the host to answer the user in between."""

import time
from collections.abc import Iterable

from retrovm.machine import NEVER, Machine
from retrovm.replay.state import Status

SLICE_SECONDS = 0.01
SLICE_FRAMES = 600  # A light program runs many frames in a slice, and each slice has a cost.
MIN_CYCLES = 2000
MAX_GROWTH = 8  # from one slice to the next, since a short slice says little about a long one


class Slicer:
    """Where the slices fall changes nothing that a ROM can see."""

    def __init__(self) -> None:
        self._cycles = MIN_CYCLES

    def run(
        self,
        machine: Machine,
        frames: int = SLICE_FRAMES,
        *,
        until: Iterable[int] = (),
        cycles: int = NEVER,
    ) -> Status:
        """Like `Machine.run`, but may come back early, with the status "cycles" or "frames"."""
        allowed = min(cycles, self._cycles)
        began, before = time.perf_counter(), machine.cycles
        status = machine.run(
            min(frames, SLICE_FRAMES),
            until=until,
            cycles=allowed,
            is_late=lambda: time.perf_counter() > began + SLICE_SECONDS,
        )
        seconds, spent = time.perf_counter() - began, machine.cycles - before
        if spent >= self._cycles or seconds > SLICE_SECONDS:
            fitting = int(spent * SLICE_SECONDS / max(seconds, 1e-6))
            self._cycles = max(MIN_CYCLES, min(fitting, MAX_GROWTH * self._cycles))
        return status
