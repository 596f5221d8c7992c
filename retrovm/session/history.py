"""A machine's past. Any moment of it is reached by restoring a checkpoint and running on."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import is_not

from retrovm.devices.log import LINES_LOGGED
from retrovm.machine import NEVER, Machine
from retrovm.replay.state import Snapshot, Status
from retrovm.session.pacing import SLICE_FRAMES, Slicer
from retrovm.session.position import Position
from retrovm.session.resumable import Resumable, Slices

PAGE_BYTES = 4096
MAX_BYTES = 120 << 20
MAX_CHECKPOINTS = 1000
CHECKPOINT_SECONDS = 0.01
# With much memory a checkpoint is slow, so checkpoints may take only this share of the time.
SLOWDOWN = 0.1
# Checkpoints this near the present, by both measures, are thinned evenly. Beyond, gaps grow.
NEAR_FRAMES = 600
NEAR_SECONDS = 30
FAR_WEIGHT = 8


@dataclass(eq=False)
class Checkpoint:
    state: Snapshot  # Its memory is left out, and is in `pages`.
    pages: tuple[bytes, ...]  # Unchanged pages are shared with the checkpoint before.
    seconds: float  # It takes this long to run here from the checkpoint before.
    pinned: bool  # Running cannot recreate the start or an edit, so those are never thinned out.
    is_edit: bool = False  # Memory was changed by hand. The tape can repeat a change of input.
    size: int = 0  # This counts the bytes that it does not share.


class History:
    """Host time decides where checkpoints fall, which changes nothing that a ROM can see."""

    def __init__(
        self, machine: Machine, on_full_tape: Callable[[Position], None] = lambda _: None
    ) -> None:
        """`on_full_tape` is told the last position that fitted, before the oldest past is lost."""
        self._machine, self._on_full_tape = machine, on_full_tape
        self._tape = machine.insert_tape()
        self._slicer = Slicer()
        self._checkpoints: list[Checkpoint] = []
        self._pins: list[Checkpoint] = []
        self._seconds = 0.0  # The machine has run this long since the latest checkpoint.
        self._interval = CHECKPOINT_SECONDS
        self.size = 0
        self._replay_end = self._tape.end
        # How far the run has got, and how it ended there. Going back keeps this.
        self.furthest = Position.of(machine), machine.ending
        self._pins.append(self._add(pinned=True))

    @property
    def first_cycle(self) -> int:
        return self._pins[0].state.cycles

    def last_edit(self, cycles: int) -> Snapshot | None:
        """The state just after the latest change to memory made by hand, up to that count."""
        edits = (pin for pin in reversed(self._pins) if pin.is_edit)
        return next((_whole(pin) for pin in edits if _cycles(pin) <= cycles), None)

    def state_before(self, frames: int, cycles: int) -> Snapshot:
        """The latest checkpoint that is past at most one of those counts, or else the first."""
        by_frames = bisect_left(self._checkpoints, frames, key=lambda c: c.state.frames)
        by_cycles = bisect_right(self._checkpoints, cycles, key=_cycles)
        return _whole(self._checkpoints[max(1, by_frames, by_cycles) - 1])

    def samples(self, addresses: range) -> list[tuple[Position, bytes]]:
        """What that memory held at each checkpoint, oldest first. Nothing is run."""
        first, offset = divmod(addresses.start, PAGE_BYTES)
        last = (addresses.stop - 1) // PAGE_BYTES
        samples = []
        for checkpoint in self._checkpoints:
            state = checkpoint.state
            next_frame = state.frames + state.latched
            position = Position(state.frames, state.cycles, next_frame, state.host_requests)
            pages = b"".join(checkpoint.pages[first : last + 1])
            samples.append((position, pages[offset : offset + len(addresses)]))
        return samples

    def run(
        self, frames: int = SLICE_FRAMES, *, until: Iterable[int] = (), cycles: int = NEVER
    ) -> Status:
        """One slice, like `Slicer.run`. Through the past, it goes as it went before."""
        machine, pins = self._machine, self._pins
        ahead = bisect_right(pins, machine.cycles, key=_cycles)
        edit_at = _cycles(pins[ahead]) if ahead < len(pins) else NEVER
        before, behind, began = Position.of(machine), self._behind(), time.perf_counter()
        status = self._slicer.run(
            machine, frames, until=until, cycles=min(cycles, edit_at - machine.cycles)
        )
        self._seconds += time.perf_counter() - began
        if (here := Position.of(machine)) > self.furthest[0] or machine.ending:
            self.furthest = here, machine.ending
        if machine.cycles >= edit_at:
            self._restore(pins[ahead])
            return machine.ending or "cycles"
        if self._behind() is not behind:
            self._seconds = 0
        elif self._seconds > self._interval and machine.cycles > _cycles(behind):
            self._add(pinned=False)
        if self._tape.fullness > 1:
            self._on_full_tape(before)
            self._forget_oldest()
        return status

    def seek(self, cycles: int) -> None:
        """Go to the first moment with at least that count."""
        Resumable(self.seek_in_slices(cycles)).run_to_end()

    def seek_in_slices(self, cycles: int) -> Slices[None]:
        machine = self._machine
        index = bisect_right(self._checkpoints, cycles, key=_first_goal_served)
        checkpoint = self._checkpoints[max(0, index - 1)]
        if not _cycles(checkpoint) <= machine.cycles < cycles:
            self._restore(checkpoint)
        with machine.unobserved():
            while machine.cycles < cycles and not machine.ending:
                yield False
                self.run(cycles=cycles - machine.cycles)

    def rewind(self, frames: int) -> None:
        """Go back to the start of an earlier frame, and forget what came after."""
        Resumable(self.seek_frame_in_slices(self._machine.frames - frames)).run_to_end()
        self.drop_future()

    def seek_frame_in_slices(self, frame: int) -> Slices[None]:
        """Go to the start of that frame, or of the history if that is later."""
        machine = self._machine
        index = bisect_left(self._checkpoints, frame, key=lambda c: c.state.frames)
        self._restore(self._checkpoints[max(0, index - 1)])
        with machine.unobserved():
            while machine.frames < frame and not machine.ending:
                yield False
                self.run(frame - machine.frames)

    def edited(self, is_input: bool) -> None:
        """Note a change made by hand. What followed this moment can no longer happen.

        A replay's input outlives a change to memory, so the same input can test that change.
        """
        self.drop_future(keep_replay=not is_input)
        replaced = self._checkpoints[-1]
        is_same_moment = _cycles(replaced) == self._machine.cycles
        if is_same_moment:
            self._remove(len(self._checkpoints) - 1)
        self._pins.append(self._add(pinned=True))
        self._pins[-1].is_edit = not is_input or (is_same_moment and replaced.is_edit)

    def drop_future(self, keep_replay: bool = False) -> None:
        machine = self._machine
        if not keep_replay:
            self._replay_end = min(self._replay_end, machine.next_frame)
        self._tape.cut(max(machine.next_frame, self._replay_end), machine.host_requests)
        self._tape.lines_heard = machine.memory.get(LINES_LOGGED)
        self.furthest = Position.of(machine), machine.ending
        now = (machine.cycles, machine.next_frame)
        while len(self._checkpoints) > 1 and _moment(self._checkpoints[-1]) > now:
            self._remove(len(self._checkpoints) - 1)

    def _forget_oldest(self) -> None:
        """Move the start of the history forward, until half of the tape is free."""
        checkpoints = self._checkpoints
        if self._machine.cycles > _cycles(self._behind()):
            self._add(pinned=False)
        while self._tape.fullness > 0.5 and (past := checkpoints.index(self._behind())):
            for _ in range(1 + past // 8):
                self._remove(0)
            first = checkpoints[0]
            if not first.pinned:
                first.pinned = True
                self._pins.insert(0, first)
            self._tape.forget_before(first.state.frames, first.state.host_requests)

    def _behind(self) -> Checkpoint:
        index = bisect_right(self._checkpoints, self._machine.cycles, key=_cycles)
        return self._checkpoints[index - 1]

    def _restore(self, checkpoint: Checkpoint) -> None:
        self._machine.restore(_whole(checkpoint))
        self._seconds = 0

    def _add(self, pinned: bool) -> Checkpoint:
        began, checkpoints = time.perf_counter(), self._checkpoints
        state = self._machine.snapshot()
        index = bisect_right(checkpoints, state.cycles, key=_cycles)
        pages = _pages(state.memory, neighbours=checkpoints[max(0, index - 1) : index + 1])
        checkpoint = Checkpoint(replace(state, memory=b""), pages, self._seconds, pinned)
        checkpoints.insert(index, checkpoint)
        for following in checkpoints[index + 1 : index + 2]:
            following.seconds = max(CHECKPOINT_SECONDS, following.seconds - self._seconds)
        self._measure(index)
        self._measure(index + 1)
        self._seconds = 0
        self._interval = max(CHECKPOINT_SECONDS, (time.perf_counter() - began) / SLOWDOWN)
        while (self.size > MAX_BYTES or len(checkpoints) > MAX_CHECKPOINTS) and self._thin():
            pass
        return checkpoint

    def _remove(self, index: int) -> None:
        gone = self._checkpoints.pop(index)
        if gone.pinned:
            self._pins.remove(gone)
        self.size -= gone.size
        for following in self._checkpoints[index : index + 1]:
            following.seconds += gone.seconds
        self._measure(index)

    def _measure(self, index: int) -> None:
        if index < len(self._checkpoints):
            checkpoint = self._checkpoints[index]
            before = self._checkpoints[index - 1].pages if index else [b""] * len(checkpoint.pages)
            own = sum(map(is_not, before, checkpoint.pages))
            cells = len(checkpoint.state.stack) + len(checkpoint.state.returns)
            size = own * PAGE_BYTES + 8 * len(checkpoint.pages) + 40 * cells
            self.size += size - checkpoint.size
            checkpoint.size = size

    def _thin(self) -> bool:
        """Remove a twentieth: those whose loss leaves the smallest gap for their age."""
        checkpoints = self._checkpoints
        present = checkpoints.index(self._behind())
        times = list(accumulate(checkpoint.seconds for checkpoint in checkpoints))

        def gap_for_age(index: int) -> float:
            age = max(
                abs(checkpoints[index].state.frames - self._machine.frames) / NEAR_FRAMES,
                abs(times[index] - times[present]) / NEAR_SECONDS,
            )
            return (times[index + 1] - times[index - 1]) / (FAR_WEIGHT * age if age > 1 else 1)

        inner = range(1, len(checkpoints) - 1)
        unwanted: set[int] = set()
        for index in sorted((i for i in inner if not checkpoints[i].pinned), key=gap_for_age):
            if len(unwanted) <= len(checkpoints) // 20 and not unwanted & {index - 1, index + 1}:
                unwanted.add(index)
        for index in sorted(unwanted, reverse=True):
            self._remove(index)
        return bool(unwanted)


def _pages(memory: bytes, neighbours: list[Checkpoint]) -> tuple[bytes, ...]:
    """Only a page that no neighbour has is copied. `startswith` compares without a copy."""
    pages = []
    for number, start in enumerate(range(0, len(memory), PAGE_BYTES)):
        for neighbour in neighbours:
            if memory.startswith(neighbour.pages[number], start):
                pages.append(neighbour.pages[number])
                break
        else:
            pages.append(memory[start : start + PAGE_BYTES])
    return tuple(pages)


def _cycles(checkpoint: Checkpoint) -> int:
    return checkpoint.state.cycles


def _first_goal_served(checkpoint: Checkpoint) -> int:
    """The lowest cycle count that `seek` may reach from this checkpoint.

    An ordinary checkpoint may lie after the first moment with its count, as when frames pass idle.
    """
    if checkpoint.pinned:
        return _cycles(checkpoint)
    return _cycles(checkpoint) + 1


def _moment(checkpoint: Checkpoint) -> tuple[int, int]:
    return checkpoint.state.cycles, checkpoint.state.frames + int(checkpoint.state.latched)


def _whole(checkpoint: Checkpoint) -> Snapshot:
    return replace(checkpoint.state, memory=b"".join(checkpoint.pages))
