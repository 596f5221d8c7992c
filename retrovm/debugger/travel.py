"""Moving through time to the next or the previous moment that matters."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from retrovm import isa
from retrovm.debugger.passing import conditions_of, passing
from retrovm.debugger.points import Breakpoint, Stop, Watchpoint
from retrovm.debugger.watcher import Watcher
from retrovm.errors import RetroError
from retrovm.machine import NEVER, Machine
from retrovm.session.history import History
from retrovm.session.pacing import SLICE_FRAMES

FIRST_WINDOW_CYCLES = 256
WINDOW_GROWTH = 3
ANYWHERE: Final = None  # As the addresses of a goal, this ends a step after any instruction.


__all__ = ["ANYWHERE", "Breakpoint", "Goal", "Interrupted", "Stop", "Travel", "Watchpoint"]


class Interrupted(Exception):
    """Raised by `Travel.attend` to stop where the machine is."""


class Goal(NamedTuple):
    """Where a step ends: at one of these addresses, while at most `max_calls` calls are open."""

    addresses: frozenset[int] | None = frozenset()
    max_calls: int = isa.RETURN_CELLS
    exits: frozenset[int] = frozenset()  # It also ends at these, once fewer calls are open.


class Travel:
    def __init__(self, machine: Machine, history: History) -> None:
        self.points: dict[int, Breakpoint | Watchpoint] = {}
        # Called between slices. It learns whether the run should keep to real time, and says
        # how many frames may run now.
        self.attend: Callable[[bool], int] = lambda paced: SLICE_FRAMES
        self._machine = machine
        self._history = history

    def forward(self, goal: Goal, count: int = 1, last_frame: int = NEVER) -> Stop:
        paced = goal.addresses is not ANYWHERE
        try:
            for stop in self._scan(goal, NEVER, last_frame, paced):
                if stop.change:
                    stop = self._with_breakpoints_here(stop)
                count -= 1
                if stop.reason != "step" or count == 0:
                    return self._counted(stop)
        except Interrupted:
            return Stop("interrupted")
        return Stop(self._machine.ending or "frame")

    def _counted(self, stop: Stop) -> Stop:
        """Count a hit for each point of the stop, and delete the temporary ones."""
        for point in {hit.point for hit in (stop, *stop.also) if hit.point}:
            point.hits += 1
            if point.is_temporary:
                self.points.pop(point.number, None)
        return stop

    def _with_breakpoints_here(self, stop: Stop) -> Stop:
        """A watchpoint's stop must name them too, since the next move starts past them."""
        here = self.arrival(Goal())
        if not here:
            return stop
        return stop._replace(also=(*stop.also, here, *here.also))

    def backward(self, goal: Goal, count: int = 1, first_cycle: int = 0) -> Stop:
        """Run over the past in windows that grow as they recede, and go to the latest stop."""
        machine, first = self._machine, max(first_cycle, self._history.first_cycle)
        end, width = machine.cycles, FIRST_WINDOW_CYCLES
        try:
            while end > first:
                self._seek(max(first, end - width))
                start = machine.cycles
                for cycles, stop in reversed(self._stops_before(end, goal, count)):
                    count -= 1
                    if stop.reason != "step" or count == 0:
                        self._seek(cycles)
                        return self._counted(self._undo_write(stop) if stop.change else stop)
                end = min(start, end)
                width *= WINDOW_GROWTH
        except Interrupted:
            self._history.seek(end)
            return Stop("interrupted")
        self._history.seek(first)
        return Stop("start")

    def _seek(self, cycles: int) -> None:
        self._history.seek(cycles, lambda: self.attend(False))

    def _stops_before(self, end: int, goal: Goal, count: int) -> deque[tuple[int, Stop]]:
        """The last `count` stops from here to the cycle `end`, each with its cycle count.

        A stop at `end` itself is left out, unless it is for a write, which came just before.
        """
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
            self.backward(Goal(ANYWHERE))
        finally:
            self.points = points
        return stop

    def _scan(self, goal: Goal, last_cycle: int, last_frame: int, paced: bool) -> Iterator[Stop]:
        """Run forward, and give every stop on the way."""
        machine = self._machine
        watches = self._watchpoints()
        watcher = Watcher(machine, watches)
        breakpoints = [point for point in self.enabled_points() if isinstance(point, Breakpoint)]
        break_stops = frozenset[int]().union(*(point.addresses for point in breakpoints))
        conditions = conditions_of((point.addresses, point.condition) for point in breakpoints)
        point_stops = goal.exits.union(*(watch.stops for watch in watches))
        all_stops = point_stops.union(goal.addresses or ())
        while not machine.ending and machine.cycles < last_cycle and machine.frames < last_frame:
            frames = min(self.attend(paced), last_frame - machine.frames)
            cycles_before = machine.cycles
            cycles = last_cycle - cycles_before

            if len(machine.cpu.returns) > goal.max_calls:
                # Inside a call that the goal passes over, only the way out matters.
                stops = point_stops | {machine.cpu.returns[goal.max_calls]}
            else:
                stops = all_stops
                if goal.addresses is ANYWHERE:
                    cycles = 1

            # Devices write between frames, so a watch looks at both sides of each frame's edge.
            if watcher.is_watching:
                frames = min(frames, 1)
                if watcher.must_step:
                    cycles = 1

            with passing(machine, conditions, needed=stops), watcher.watching():
                self._history.run(frames, until=_joined(stops, break_stops), cycles=cycles)
            if stop := _combined(watcher.take_hits()):
                yield stop
            has_moved = machine.cycles > cycles_before
            if has_moved and not machine.ending and (here := self.arrival(goal)):
                yield here

    def _watchpoints(self) -> list[Watchpoint]:
        return [point for point in self.enabled_points() if isinstance(point, Watchpoint)]

    def enabled_points(self) -> list[Breakpoint | Watchpoint]:
        return [point for point in self.points.values() if point.is_enabled]

    def arrival(self, goal: Goal) -> Stop | None:
        """The stop for a breakpoint or the goal, if the machine is at one."""
        address = self._machine.cpu.pc
        hits = [
            Stop("breakpoint", point)
            for point in self.enabled_points()
            if isinstance(point, Breakpoint) and address in point.addresses
        ]
        if stop := _combined(hits):
            return stop
        calls = len(self._machine.cpu.returns)
        is_at_goal = goal.addresses is ANYWHERE or address in goal.addresses
        if is_at_goal and calls <= goal.max_calls:
            return Stop("step")
        if address in goal.exits and calls < goal.max_calls:
            return Stop("step")
        return None


@lru_cache(maxsize=4)
def _joined(stops: frozenset[int], more: frozenset[int]) -> frozenset[int]:
    """The CPU takes the same set again at no cost, but must compare a new one."""
    return stops | more


def _combined(hits: list[Stop]) -> Stop | None:
    """One stop for all the hits whose conditions hold, or cannot be worked out."""
    held = []
    for stop in hits:
        condition = stop.point.condition if stop.point else None
        try:
            if condition is None or condition.value():
                held.append(stop)
        except RetroError as error:
            held.append(stop._replace(trouble=str(error)))
    if not held:
        return None
    first, *others = held
    return first._replace(also=tuple(others))
