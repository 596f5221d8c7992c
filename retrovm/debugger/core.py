"""The debugger's logic. It prints nothing: every method returns data, or raises RetroError."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from retrovm.basic.values import Value
from retrovm.debugger.accesses import after_writes, readers
from retrovm.debugger.drawn import find_drawn
from retrovm.debugger.expressions import Expression
from retrovm.debugger.last_change import LastChange
from retrovm.debugger.points import Access, Breakpoint, Stop, Watchpoint
from retrovm.debugger.slots import whole
from retrovm.debugger.targets import find_target
from retrovm.debugger.travel import ANYWHERE, Goal, Travel
from retrovm.errors import RetroError, check_range, suggestion
from retrovm.machine import NEVER, Machine
from retrovm.session.history import History
from retrovm.symbols import Place


class Call(NamedTuple):
    address: int
    routine: str
    place: Place


class Debugger:
    def __init__(self, machine: Machine, history: History | None = None) -> None:
        self.machine = machine
        self.history = history or History(machine)
        self.travel = Travel(machine, self.history)
        self.last_frame: Callable[[], int] = lambda: NEVER  # where a forward run gives up
        self._map = machine.rom.map
        self.numbers: Iterator[int] = itertools.count(1)  # for new points
        starts = {span.address for span in self._map.spans}
        starts |= {label.value for label in self._map.labels}
        # In a ROM without source, a step of a line is a step of one instruction.
        self._line_starts = frozenset(filter(self._is_users, starts)) or ANYWHERE

    # Moving. Each stops early at a breakpoint, a watchpoint, or either end of time.

    def stepi(self, count: int = 1, reverse: bool = False) -> Stop:
        return self._go(Goal(ANYWHERE), count, reverse)

    def nexti(self, count: int = 1, reverse: bool = False) -> Stop:
        """One instruction, where a call counts as one."""

        def once() -> Stop:
            return self._go(Goal(ANYWHERE, max_calls=len(self.machine.cpu.returns)), 1, reverse)

        return _repeat(once, count, "step")

    def step(self, count: int = 1, reverse: bool = False) -> Stop:
        """To the start of a line, in whatever routine. The library's lines do not count."""
        return self._go(Goal(self._line_starts), count, reverse)

    def next(self, count: int = 1, reverse: bool = False) -> Stop:
        """To the start of a line in this routine, or else out to its caller."""

        def once() -> Stop:
            exits = self._exits(reverse)
            users_exits = frozenset(filter(self._is_users, exits))
            goal = Goal(self._line_starts, max_calls=len(exits), exits=users_exits)
            return self._go(goal, 1, reverse)

        return _repeat(once, count, "step")

    def finish(self, count: int = 1, reverse: bool = False) -> Stop:
        """To just after the call of this routine, or back to just before it."""

        def once() -> Stop:
            exits = self._exits(reverse)
            if not exits:
                raise RetroError("this routine was not called, so there is nowhere to return to")
            return self._go(Goal(max_calls=len(exits), exits=frozenset([exits[-1]])), 1, reverse)

        # Too large a count stops in the outermost routine, and is no error.
        calls = len(self.machine.cpu.returns)
        return _repeat(once, min(count, calls), "step")

    def resume(self, count: int = 1, reverse: bool = False) -> Stop:
        return _repeat(lambda: self._go(Goal(), 1, reverse), count, "breakpoint", "watchpoint")

    def until(self, location: str) -> Stop:
        return self._go(Goal(self.addresses(location)), 1, reverse=False)

    def frame(self, count: int = 1) -> Stop:
        return self.travel.forward(Goal(), last_frame=self.machine.frames + count)

    def restart(self) -> Stop:
        self.history.seek(self.history.first_cycle)
        return self.travel.arrival(Goal()) or Stop("start")

    def who_drew(self, thing: str) -> Stop:
        """Back to just before the instruction that last changed it. No point stops this move.

        The thing is `top[X,Y]`, `bottom[X,Y]`, `page[N,X,Y]`, `map[N,X,Y]`, `sprite[N]`, or
        `pixel[X,Y]` for whichever of those shows at that place of the picture.
        """
        drawn = find_drawn(thing, self.machine)
        return LastChange(self.machine, self.history, drawn, self.travel.attend).go()

    def _go(self, goal: Goal, count: int, reverse: bool) -> Stop:
        check_range("the count", count, 1, NEVER)
        if reverse:
            return self.travel.backward(goal, count)
        return self.travel.forward(goal, count, self.last_frame())

    def _exits(self, reverse: bool) -> list[int]:
        """Where each running routine is left, outermost first: after its call, or else at it."""
        returns = self.machine.cpu.returns
        if reverse:
            return [address - 1 for address in returns]
        return list(returns)

    def _is_users(self, address: int) -> bool:
        return not self._map.place(address).library

    # Breakpoints and watchpoints

    @property
    def points(self) -> list[Breakpoint | Watchpoint]:
        return list(self.travel.points.values())

    def add_breakpoint(
        self, location: str, condition: str = "", *, temporary: bool = False
    ) -> Breakpoint:
        addresses = self.addresses(location)
        test = self._condition(condition, self._map.routine(min(addresses)))
        point = Breakpoint(next(self.numbers), addresses, test, is_temporary=temporary)
        self.travel.points[point.number] = point
        return point

    def add_watchpoint(
        self, text: str, condition: str = "", *, access: Access = "write"
    ) -> Watchpoint:
        if access not in ("write", "read"):
            raise RetroError(f"the access is 'write' or 'read', not {access!r}")
        target = find_target(text, self.machine)
        test = self._condition(condition)
        if access == "write":
            stops = after_writes(self.machine, target.slot.addresses)
        elif target.is_computed:
            raise RetroError(f"'{target.text}' is not a place in memory, so nothing reads it")
        else:
            stops = readers(self.machine, target.slot.addresses)
        point = Watchpoint(next(self.numbers), target, test, stops, access)
        self.travel.points[point.number] = point
        return point

    def delete(self, *numbers: int) -> None:
        """Delete the points with those numbers, or all of them if none is given."""
        for point in self._numbered(numbers):
            del self.travel.points[point.number]

    def enable(self, *numbers: int) -> None:
        for point in self._numbered(numbers):
            point.is_enabled = True

    def disable(self, *numbers: int) -> None:
        for point in self._numbered(numbers):
            point.is_enabled = False

    def _numbered(self, numbers: tuple[int, ...]) -> list[Breakpoint | Watchpoint]:
        for number in numbers:
            if number not in self.travel.points:
                raise RetroError(f"there is no breakpoint or watchpoint {number}")
        return [point for point in self.points if not numbers or point.number in numbers]

    def _condition(self, text: str, routine: str = "") -> Expression | None:
        return Expression(text, self.machine, routine) if text.strip() else None

    def addresses(self, location: str) -> frozenset[int]:
        """The code at a label, FILE:LINE, a line of the present file, or *ADDRESS."""
        location = location.strip()
        if not location:
            return frozenset([self.machine.cpu.pc])
        if location[0] == "*" or location.lower().startswith("0x"):
            address = whole(self.evaluate(location.removeprefix("*")))
            check_range("a code address", address, 0, self.machine.rom.length - 1)
            return frozenset([address])
        if place := self.place(location):
            return self._code_at_or_after(place)
        if location.startswith("."):
            location = self._map.routine(self.machine.cpu.pc) + location
        return frozenset([self._map.label(location)])

    def _code_at_or_after(self, place: Place) -> frozenset[int]:
        spans = [span for span in self._map.spans if span.source == place.source]
        later_lines = [span.line for span in spans if span.line >= place.line]
        if not later_lines:
            raise RetroError(f"there is no code at or after {place}")
        line = min(later_lines)
        return frozenset(span.address for span in spans if span.line == line)

    def place(self, location: str) -> Place | None:
        """None unless it has the form LINE or FILE:LINE."""
        match = re.fullmatch(r"(?:(.+):)?([0-9]{1,9})", location.strip())
        if not match:
            return None
        file, line = match.groups()
        source = self._source_named(file) if file else self._map.blame(self.machine.calls).source
        if source < 0:
            raise RetroError("this ROM has no source; give an address, as in *12")
        name, library, _ = self._map.sources[source]
        return Place(source, name, max(1, int(line)), library)

    def _source_named(self, file: str) -> int:
        """Either path may have more folders in front than the other. An exact match wins."""
        wanted = file.replace("\\", "/").lower()
        names = [source.name.lower() for source in self._map.sources]
        if wanted in names:
            return names.index(wanted)
        for index, name in enumerate(names):
            if name.endswith("/" + wanted) or wanted.endswith("/" + name):
                return index
        raise RetroError(f"this ROM has no code from '{file}'{suggestion(file, names)}")

    # Looking and changing. A change drops the old future.

    def backtrace(self) -> list[Call]:
        return [self.call(address) for address in self._map.visible(self.machine.calls)]

    def call(self, address: int) -> Call:
        return Call(address, self._map.routine(address), self._map.place(address))

    def evaluate(self, text: str, routine: str = "") -> Value:
        """The locals of `routine` come before those of the routines that are running."""
        return Expression(text, self.machine, routine).value()

    def assign(self, target: str, text: str, routine: str = "") -> None:
        """After a fault, this lets the faulting instruction be tried again."""
        expression = Expression(target, self.machine, routine)
        if not expression.is_slot:
            raise RetroError(f"'{target.strip()}' cannot be set; for memory there, write *ADDRESS")
        expression.slot().write(self.evaluate(text, routine))
        if self.machine.ending == "fault":
            self.machine.recover()
        self.history.edited(is_input=False)

    def press(self, button: str, frames: int = 1) -> None:
        self.machine.press(button, frames)
        self.history.edited(is_input=True)

    def touch(self, x: int, y: int, frames: int = 1) -> None:
        self.machine.touch(x, y, frames)
        self.history.edited(is_input=True)

    def type(self, text: str) -> None:
        self.machine.type(text)
        self.history.edited(is_input=True)


def _repeat(move: Callable[[], Stop], count: int, *passed: str) -> Stop:
    """Move that many times and at least once, until a stop has a reason that is not `passed`."""
    stop = move()
    for _ in range(count - 1):
        if stop.reason not in passed:
            break
        stop = move()
    return stop
