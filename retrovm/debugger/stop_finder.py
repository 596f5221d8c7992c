"""Runs to the next or the previous moment that matters."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from retrovm import isa
from retrovm.debugger.native_conditions import conditions_of, skipping_false_conditions
from retrovm.debugger.points import Breakpoint, Stop, Watchpoint
from retrovm.debugger.watcher import Watcher
from retrovm.errors import RetroError
from retrovm.machine import NEVER, Machine
from retrovm.session.history import History
from retrovm.session.resumable import Interrupted, Resumable, Slices

FIRST_WINDOW_CYCLES = 256
WINDOW_GROWTH = 3
ANYWHERE: Final = None  # As the addresses of a goal, this ends a step after any instruction.


class Goal(NamedTuple):
    """Where a step ends: at one of these addresses, while at most `max_calls` calls are open."""

    addresses: frozenset[int] | None = frozenset()
    max_calls: int = isa.RETURN_CELLS
    exits: frozenset[int] = frozenset()  # It also ends at these, once fewer calls are open.


class StopFinder:
    def __init__(self, machine: Machine, history: History) -> None:
        self.points: dict[int, Breakpoint | Watchpoint] = {}
        self._machine = machine
        self._history = history

    def forward(self, goal: Goal, count: int = 1, last_frame: int = NEVER) -> Slices[Stop]:
        machine, run_slice = self._machine, self._slice_runner(goal)
        is_paced = goal.addresses is not ANYWHERE
        try:
            while not machine.ending and machine.frames < last_frame:
                frames = yield is_paced
                for stop in run_slice(min(frames, last_frame - machine.frames), NEVER):
                    if stop.change:
                        stop = self._with_breakpoints_here(stop)
                    count -= 1
                    if stop.reason != "step" or count == 0:
                        return self._counted(stop)
        except Interrupted:
            return Stop("interrupted")
        return Stop(machine.ending or "frame")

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

    def backward(self, goal: Goal, count: int = 1, first_cycle: int = 0) -> Slices[Stop]:
        """Run over the past in windows that grow as they recede, and go to the latest stop."""
        machine, first = self._machine, max(first_cycle, self._history.first_cycle)
        end, width = machine.cycles, FIRST_WINDOW_CYCLES
        try:
            while end > first:
                yield from self._history.seek_in_slices(max(first, end - width))
                start = machine.cycles
                stops = yield from self._stops_before(end, goal, count)
                for cycles, stop in reversed(stops):
                    count -= 1
                    if stop.reason != "step" or count == 0:
                        yield from self._history.seek_in_slices(cycles)
                        return self._counted(self._undo_write(stop) if stop.change else stop)
                if end - width <= first:  # It may lie inside an instruction, out of reach.
                    break
                end = min(start, end)
                width *= WINDOW_GROWTH
        except Interrupted:
            self._history.seek(end)
            return Stop("interrupted")
        self._history.seek(first)
        return Stop("start")

    def backward_to_frame(self, frame: int) -> Slices[Stop]:
        """To the start of that frame, unless a point stops it on the way."""
        machine, history = self._machine, self._history
        end = machine.cycles
        try:
            yield from history.seek_frame_in_slices(frame)
            if self.enabled_points() and (start := machine.cycles) < end:
                yield from history.seek_in_slices(end)
                stop = yield from self.backward(Goal(), first_cycle=start)
                if stop.reason != "start":
                    return stop
                yield from history.seek_frame_in_slices(frame)
        except Interrupted:
            history.seek(end)
            return Stop("interrupted")
        return Stop("start" if machine.cycles == history.first_cycle else "frame")

    def _stops_before(self, end: int, goal: Goal, count: int) -> Slices[deque[tuple[int, Stop]]]:
        """The last `count` stops from here to the cycle `end`, each with its cycle count.

        A stop at `end` itself is left out, unless it is for a write, which came just before.
        """
        machine = self._machine
        found: deque[tuple[int, Stop]] = deque(maxlen=count)
        if machine.cycles < end and (here := self.arrival(goal)):
            found.append((machine.cycles, here))
        with machine.unobserved():
            run_slice = self._slice_runner(goal)
            while not machine.ending and machine.cycles < end:
                frames = yield False
                for stop in run_slice(frames, end):
                    if stop.change or machine.cycles < end:
                        found.append((machine.cycles, stop))
        return found

    def _undo_write(self, stop: Stop) -> Stop:
        """Go from just after a write to just before it. That is too short to interrupt."""
        points, self.points = self.points, {}
        try:
            Resumable(self.backward(Goal(ANYWHERE))).run_to_end()
        finally:
            self.points = points
        return stop

    def _slice_runner(self, goal: Goal) -> Callable[[int, int], Iterator[Stop]]:
        """Gives a function that runs one slice forward, and gives the stops where that ends."""
        machine = self._machine
        watches = self._watchpoints()
        watcher = Watcher(machine, watches)
        breakpoints = [point for point in self.enabled_points() if isinstance(point, Breakpoint)]
        break_stops = frozenset[int]().union(*(point.addresses for point in breakpoints))
        conditions = conditions_of((point.addresses, point.condition) for point in breakpoints)
        point_stops = goal.exits.union(*(watch.stops for watch in watches))
        all_stops = point_stops.union(goal.addresses or ())

        def run_slice(frames: int, last_cycle: int) -> Iterator[Stop]:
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

            with skipping_false_conditions(machine, conditions, needed=stops), watcher.watching():
                self._history.run(frames, until=_joined(stops, break_stops), cycles=cycles)
            if stop := _combined(watcher.take_hits()):
                yield stop
            has_moved = machine.cycles > cycles_before
            if has_moved and not machine.ending and (here := self.arrival(goal)):
                yield here

        return run_slice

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
