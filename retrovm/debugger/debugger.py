"""The debugger's logic. It prints nothing: every method returns data, or raises RetroError."""

import itertools
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from retrovm.basic.values import Value
from retrovm.debugger.accesses import after_writes, readers
from retrovm.debugger.code_lines import CodeLines
from retrovm.debugger.expressions import Expression
from retrovm.debugger.moves import Moves
from retrovm.debugger.points import Access, Breakpoint, Stop, Watchpoint
from retrovm.debugger.slots import whole
from retrovm.debugger.stop_finder import StopFinder
from retrovm.debugger.targets import find_target
from retrovm.errors import RetroError, check_range, suggestion
from retrovm.machine import Machine
from retrovm.session.history import History
from retrovm.symbols import SourcePlace


class Call(NamedTuple):
    address: int
    routine: str
    place: SourcePlace
    scope: str  # the label that its local names belong to
    depth: int  # its index in `Machine.calls`


class Debugger:
    def __init__(self, machine: Machine, history: History | None = None) -> None:
        self.machine = machine
        self.history = history or History(machine)
        self.finder = StopFinder(machine, self.history)
        self.moves = Moves(machine, self.history, self.finder, self.addresses)
        self._map = machine.rom.map
        self.numbers: Iterator[int] = itertools.count(1)  # for new points

    # Moving. Each of these runs one of `moves` to its end.

    def stepi(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.stepi(count, reverse).run_to_end()

    def nexti(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.nexti(count, reverse).run_to_end()

    def word(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.word(count, reverse).run_to_end()

    def step(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.step(count, reverse).run_to_end()

    def next(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.next(count, reverse).run_to_end()

    def finish(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.finish(count, reverse).run_to_end()

    def resume(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.resume(count, reverse).run_to_end()

    def until(self, location: str) -> Stop:
        return self.moves.until(location).run_to_end()

    def frame(self, count: int = 1, reverse: bool = False) -> Stop:
        return self.moves.frame(count, reverse).run_to_end()

    def restart(self) -> Stop:
        return self.moves.restart().run_to_end()

    def who_drew(self, thing: str) -> Stop:
        return self.moves.who_drew(thing).run_to_end()

    # Breakpoints and watchpoints

    @property
    def points(self) -> list[Breakpoint | Watchpoint]:
        return list(self.finder.points.values())

    @property
    def breakpoints(self) -> list[Breakpoint]:
        return [point for point in self.points if isinstance(point, Breakpoint)]

    def add_breakpoint(
        self, location: str, condition: str = "", *, temporary: bool = False
    ) -> Breakpoint:
        addresses = self.addresses(location)
        place = self._line_with_code(location) or self._map.place(min(addresses))
        test = self._condition(condition, self._map.scope(min(addresses)))
        return self._add(
            Breakpoint(next(self.numbers), addresses, test, place, is_temporary=temporary)
        )

    def toggle_breakpoint(self, source: int, line: int) -> Breakpoint | None:
        """Delete the breakpoints where one at that line would lie, or else add one and give it."""
        check_range("the source", source, 0, len(self._map.sources) - 1)
        name, library, _ = self._map.sources[source]
        place = self._code_lines.at_or_after(SourcePlace(source, name, max(1, line), library))
        if there := [p.number for p in self.breakpoints if p.place == place]:
            self.delete(*there)
            return None
        addresses = self._code_lines.starts(place)
        return self._add(Breakpoint(next(self.numbers), addresses, None, place))

    def _add(self, point: Breakpoint) -> Breakpoint:
        self.finder.points[point.number] = point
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
        self.finder.points[point.number] = point
        return point

    def delete(self, *numbers: int) -> None:
        """Delete the points with those numbers, or all of them if none is given."""
        for point in self._numbered(numbers):
            del self.finder.points[point.number]

    def enable(self, *numbers: int) -> None:
        for point in self._numbered(numbers):
            point.is_enabled = True

    def disable(self, *numbers: int) -> None:
        for point in self._numbered(numbers):
            point.is_enabled = False

    def _numbered(self, numbers: tuple[int, ...]) -> list[Breakpoint | Watchpoint]:
        for number in numbers:
            if number not in self.finder.points:
                raise RetroError(f"there is no breakpoint or watchpoint {number}")
        return [point for point in self.points if not numbers or point.number in numbers]

    def _condition(self, text: str, scope: str = "") -> Expression | None:
        return Expression(text, self.machine, scope) if text.strip() else None

    def addresses(self, location: str) -> frozenset[int]:
        """The code at a label, FILE:LINE, a line of the present file, or *ADDRESS."""
        location = location.strip()
        if not location:
            return frozenset([self.machine.cpu.pc])
        if location[0] == "*" or location.lower().startswith("0x"):
            address = whole(self.evaluate(location.removeprefix("*")))
            check_range("a code address", address, 0, self.machine.rom.length - 1)
            return frozenset([address])
        if place := self._line_with_code(location):
            return self._code_lines.starts(place)
        if location.startswith("."):
            location = self._map.scope(self.machine.cpu.pc) + location
        return frozenset([self._map.label(location)])

    def _line_with_code(self, location: str) -> SourcePlace | None:
        place = self.place(location)
        return self._code_lines.at_or_after(place) if place else None

    @cached_property
    def _code_lines(self) -> CodeLines:
        return CodeLines(self._map)

    def place(self, location: str) -> SourcePlace | None:
        """None unless it has the form LINE or FILE:LINE."""
        match = re.fullmatch(r"(?:(.+):)?([0-9]{1,9})", location.strip())
        if not match:
            return None
        file, line = match.groups()
        source = self._source_named(file) if file else self._map.blame(self.machine.calls).source
        if source < 0:
            raise RetroError("this ROM has no source; give an address, as in *12")
        name, library, _ = self._map.sources[source]
        return SourcePlace(source, name, max(1, int(line)), library)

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
        calls = self.machine.calls
        visible = set(self._map.visible(calls))
        return [self.call(each, depth) for depth, each in enumerate(calls) if each in visible]

    def call(self, address: int, depth: int = 0) -> Call:
        routine, scope = self._map.routine(address), self._map.scope(address)
        return Call(address, routine, self._map.place(address), scope, depth)

    def evaluate(self, text: str, scope: str = "", depth: int = 0) -> Value:
        """Given the `scope` and `depth` of a call in the backtrace, locals are that call's own."""
        return Expression(text, self.machine, scope, depth).value()

    def assign(self, target: str, text: str, scope: str = "", depth: int = 0) -> None:
        """After a fault, this lets the faulting instruction be tried again."""
        expression = Expression(target, self.machine, scope, depth)
        if not expression.is_slot:
            raise RetroError(f"'{target.strip()}' cannot be set; for memory there, write *ADDRESS")
        expression.slot().write(self.evaluate(text, scope, depth))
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
