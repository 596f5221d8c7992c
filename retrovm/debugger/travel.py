"""Moving through time to the next or the previous moment that matters."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from retrovm import isa
from retrovm.common.errors import RetroError
from retrovm.debugger.expressions import Expression, Slot, Value
from retrovm.input import KEYS
from retrovm.machine import NEVER, Machine
from retrovm.running.history import History
from retrovm.running.pacing import SLICE_FRAMES

FIRST_WINDOW_CYCLES = 256
WINDOW_GROWTH = 3
_WRITERS = frozenset({"store", "storeh", "storeb", "copy", "fill", "sys"})

Reason = Literal[
    "step", "breakpoint", "watchpoint", "frame", "start", "interrupted", "halted", "fault"
]


class Interrupted(Exception):
    """Raised by `Travel.attend` to stop where the machine is."""


@dataclass(frozen=True)
class Breakpoint:
    number: int
    addresses: frozenset[int]
    condition: Expression | None


@dataclass(frozen=True)
class Watchpoint:
    number: int
    text: str
    slot: Slot
    condition: Expression | None
    after_writes: frozenset[int]  # the addresses that follow instructions which may change it


class Stop(NamedTuple):
    reason: Reason
    point: Breakpoint | Watchpoint | None = None
    change: tuple[Value, Value] | None = None  # as time runs forward
    writer: tuple[int, ...] = ()  # the instruction that made it, and the calls that led there
    also: tuple["Stop", ...] = ()  # other points that were hit at the same moment
    trouble: str = ""  # why a condition could not be worked out


class Goal(NamedTuple):
    """Where a step ends: at these addresses, or after any instruction if that is None."""

    addresses: frozenset[int] | None = frozenset()
    max_calls: int = isa.RETURN_CELLS
    exits: frozenset[int] = frozenset()  # these count once there are fewer calls than that


def after_writes(machine: Machine, slot: Slot) -> frozenset[int]:
    reach = range(slot.addresses.start - 3, slot.addresses.stop)
    return frozenset(
        address + 1
        for address, row in enumerate(machine.cpu.program)
        if row.mnemonic in _WRITERS or (row.mnemonic == "set" and row.operand in reach)
    )


class Travel:
    def __init__(self, machine: Machine, history: History) -> None:
        self.points: dict[int, Breakpoint | Watchpoint] = {}
        # Called between slices. It learns whether the run should keep to real time, and says
        # how many frames may run now.
        self.attend: Callable[[bool], int] = lambda paced: SLICE_FRAMES
        self._machine, self._history = machine, history

    def forward(self, goal: Goal, count: int = 1, last_frame: int = NEVER) -> Stop:
        try:
            for stop in self._scan(goal, NEVER, last_frame, paced=goal.addresses is not None):
                count -= 1
                if stop.reason != "step" or count == 0:
                    here = self.arrival(Goal()) if stop.change else None
                    return stop._replace(also=(*stop.also, here, *here.also)) if here else stop
        except Interrupted:
            return Stop("interrupted")
        return Stop(self._machine.ending or "frame")

    def backward(self, goal: Goal, count: int = 1) -> Stop:
        """Run over the past in windows that grow as they recede, and go to the latest stop."""
        machine, first = self._machine, self._history.first_cycle
        end, width = machine.cycles, FIRST_WINDOW_CYCLES
        try:
            while end > first:
                self._seek(max(first, end - width))
                start, width = machine.cycles, width * WINDOW_GROWTH
                for cycles, stop in reversed(self._stops_before(end, goal, count)):
                    count -= 1
                    if stop.reason != "step" or count == 0:
                        self._seek(cycles)
                        return self._undo_write(stop) if stop.change else stop
                end = min(start, end)
        except Interrupted:
            self._history.seek(end)
            return Stop("interrupted")
        self._history.seek(first)
        return Stop("start")

    def _seek(self, cycles: int) -> None:
        self._history.seek(cycles, lambda: self.attend(False))

    def _stops_before(self, end: int, goal: Goal, count: int) -> deque[tuple[int, Stop]]:
        """The last few from here to `end`. A write counts as just before the moment after it."""
        machine = self._machine
        found: deque[tuple[int, Stop]] = deque(maxlen=count)
        if machine.cycles < end and (here := self.arrival(goal)):
            found.append((machine.cycles, here))
        with machine.unobserved():
            for stop in self._scan(goal, end, NEVER, paced=False):
                if stop.change or machine.cycles < end:
                    found.append((machine.cycles, stop))
        return found

    def _undo_write(self, stop: Stop) -> Stop:
        """Go from just after a write to just before it."""
        points, self.points = self.points, {}
        try:
            self.backward(Goal(None))
        finally:
            self.points = points
        return stop

    def _scan(self, goal: Goal, last_cycle: int, last_frame: int, paced: bool) -> Iterator[Stop]:
        machine = self._machine
        values = {p: p.slot.read() for p in self.points.values() if isinstance(p, Watchpoint)}
        points = goal.exits.union(
            *(
                p.after_writes if isinstance(p, Watchpoint) else p.addresses
                for p in self.points.values()
            )
        )
        all_stops = points.union(goal.addresses or ())
        while not machine.ending and machine.cycles < last_cycle and machine.frames < last_frame:
            frames = min(self.attend(paced), last_frame - machine.frames)
            before, cycles = machine.cycles, last_cycle - machine.cycles
            # Devices write between frames, so a watch looks at both sides of each frame's edge.
            at_edge = bool(values) and machine.next_frame == machine.frames
            # Inside a call that the goal passes over, only the way out matters.
            way_out = machine.cpu.returns[goal.max_calls : goal.max_calls + 1]
            stops = points.union(way_out) if way_out else all_stops
            if (goal.addresses is None and not way_out) or at_edge:
                cycles = 1
            self._history.run(min(frames, 1) if values else frames, until=stops, cycles=cycles)
            hits = []
            for watch, old in values.items():
                if (new := watch.slot.read()) != old:
                    values[watch] = new
                    hits.append(Stop("watchpoint", watch, (old, new), self._writer(watch, at_edge)))
            if stop := _first_that_holds(hits):
                yield stop
            if machine.cycles > before and not machine.ending and (here := self.arrival(goal)):
                yield here

    def _writer(self, watch: Watchpoint, at_edge: bool) -> tuple[int, ...]:
        """Empty where a device made the change between two frames, or an edit did."""
        machine = self._machine
        after, *calls = machine.calls
        in_frame = machine.next_frame > machine.frames
        by_input = at_edge and watch.slot.addresses.stop <= KEYS
        return (
            (after - 1, *calls) if after in watch.after_writes and in_frame and not by_input else ()
        )

    def arrival(self, goal: Goal) -> Stop | None:
        address, calls = self._machine.cpu.pc, len(self._machine.cpu.returns)
        breakpoints = (p for p in self.points.values() if isinstance(p, Breakpoint))
        hits = [Stop("breakpoint", point) for point in breakpoints if address in point.addresses]
        if stop := _first_that_holds(hits):
            return stop
        arrived = goal.addresses is None or address in goal.addresses
        if (arrived and calls <= goal.max_calls) or (
            address in goal.exits and calls < goal.max_calls
        ):
            return Stop("step")
        return None


def _first_that_holds(hits: list[Stop]) -> Stop | None:
    held = []
    for stop in hits:
        condition = stop.point and stop.point.condition
        try:
            held += [stop] if not condition or condition.value() else []
        except RetroError as error:
            held.append(stop._replace(trouble=str(error)))
    return held[0]._replace(also=tuple(held[1:])) if held else None
