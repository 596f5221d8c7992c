"""The editor's breakpoints of every kind, and whether a hit on one should stop the program."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

from retrovm.dap.code import code_address
from retrovm.dap.fields import Fields
from retrovm.dap.hits import HitCondition
from retrovm.dap.sources import Sources
from retrovm.dap.wire import Json
from retrovm.debugger import views
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.points import Breakpoint, Stop, Watchpoint
from retrovm.errors import RetroError

# These are also the protocol's reasons for a stop.
Kind = Literal["breakpoint", "function breakpoint", "instruction breakpoint", "data breakpoint"]

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class _Spec(NamedTuple):
    """What the editor asks of one point."""

    target: str  # a location, or an expression to watch
    condition: str
    hit_condition: str
    log_message: str
    access: str


@dataclass
class _Entry:
    group: tuple[
        Kind, int
    ]  # The editor sets a whole group at once: a kind, and for lines a source.
    spec: _Spec
    point: Breakpoint | Watchpoint
    hits: HitCondition | None


class Points:
    def __init__(self, debugger: Debugger, sources: Sources, log: Callable[[str], None]) -> None:
        self._debugger, self._sources, self._log = debugger, sources, log
        self._map = debugger.machine.rom.map
        self._entries: dict[int, _Entry] = {}  # by the number of the debugger's point

    def set_lines(self, arguments: Fields) -> Json:
        specs = arguments.parts("breakpoints")
        try:
            source = self._sources.find(arguments.part("source"))
        except RetroError as error:
            return {"breakpoints": [_unverified(error) for _ in specs]}

        def location(spec: Fields) -> str:
            line = spec.number("line") + 1 - self._sources.dialect.first_line
            return f"{self._map.sources[source].name}:{max(1, line)}"

        return self._replace(("breakpoint", source), specs, location)

    def set_functions(self, arguments: Fields) -> Json:
        specs = arguments.parts("breakpoints")
        return self._replace(("function breakpoint", 0), specs, lambda spec: spec.text("name"))

    def set_instructions(self, arguments: Fields) -> Json:
        def location(spec: Fields) -> str:
            return f"*{code_address(spec.text('instructionReference'), spec.number('offset', 0))}"

        return self._replace(
            ("instruction breakpoint", 0), arguments.parts("breakpoints"), location
        )

    def set_data(self, arguments: Fields) -> Json:
        specs = arguments.parts("breakpoints")
        return self._replace(("data breakpoint", 0), specs, lambda spec: spec.text("dataId"))

    def _replace(
        self, group: tuple[Kind, int], specs: list[Fields], target: Callable[[Fields], str]
    ) -> Json:
        """A point that is asked for again stays as it is, so that its hits stay counted."""
        existing = {point.number for point in self._debugger.points}  # The console may delete some.
        self._entries = {n: entry for n, entry in self._entries.items() if n in existing}
        unwanted = [entry for entry in self._entries.values() if entry.group == group]
        results = []
        for fields in specs:
            try:
                spec = _spec(target(fields), fields)
                entry = next((entry for entry in unwanted if entry.spec == spec), None)
                if entry:
                    unwanted.remove(entry)
                results.append(self._describe(entry or self._add(group, spec)))
            except RetroError as error:
                results.append(_unverified(error))
        for entry in unwanted:
            self._debugger.delete(entry.point.number)
            del self._entries[entry.point.number]
        return {"breakpoints": results}

    def _add(self, group: tuple[Kind, int], spec: _Spec) -> _Entry:
        hits = HitCondition(spec.hit_condition) if spec.hit_condition else None
        point: Breakpoint | Watchpoint
        if group[0] != "data breakpoint":
            point = self._debugger.add_breakpoint(spec.target, spec.condition)
        elif spec.access == "write":
            point = self._debugger.add_watchpoint(spec.target, spec.condition)
        elif spec.access == "read":
            point = self._debugger.add_watchpoint(spec.target, spec.condition, access="read")
        else:
            raise RetroError("a data breakpoint is for 'read' or for 'write'")
        entry = self._entries[point.number] = _Entry(group, spec, point, hits)
        return entry

    def _describe(self, entry: _Entry) -> Json:
        described: Json = {"id": entry.point.number, "verified": True}
        if isinstance(entry.point, Breakpoint):
            described |= self._sources.locate(entry.point.place)
        return described

    def kind(self, point: Breakpoint | Watchpoint) -> Kind:
        if entry := self._entries.get(point.number):
            return entry.group[0]
        return "data breakpoint" if isinstance(point, Watchpoint) else "breakpoint"

    @contextmanager
    def without_logging(self) -> Iterator[None]:
        """For going backward, where each hit that was passed over would cost a new search."""
        logging = [entry.point for entry in self._entries.values() if entry.spec.log_message]
        enabled = [point for point in logging if point.is_enabled]
        for point in enabled:
            point.is_enabled = False
        try:
            yield
        finally:
            for point in enabled:
                point.is_enabled = True

    def filter_hits(self, stop: Stop, reverse: bool) -> Stop | None:
        """Count the stop's hits and log their messages. Gives those that stop the program."""
        hits = [hit for hit in (stop, *stop.also) if self._stops(hit, reverse)]
        return hits[0]._replace(also=tuple(hits[1:])) if hits else None

    def _stops(self, hit: Stop, reverse: bool) -> bool:
        entry = self._entries.get(hit.point.number) if hit.point else None
        if not entry or hit.trouble:
            return True
        if entry.hits and not self._count_holds(entry.hits, hit, reverse):
            return False
        if entry.spec.log_message:
            self._log(_PLACEHOLDER.sub(self._fill_in, entry.spec.log_message))
        return not entry.spec.log_message

    def _count_holds(self, hits: HitCondition, hit: Stop, reverse: bool) -> bool:
        cycles = self._debugger.machine.cycles
        if reverse:
            return hits.holds_going_back(cycles, isinstance(hit.point, Watchpoint))
        return hits.holds_going_forward(cycles)

    def _fill_in(self, placeholder: re.Match[str]) -> str:
        try:
            value = self._debugger.evaluate(placeholder[1])
        except RetroError as error:
            return f"<{error}>"
        return value if isinstance(value, str) else views.value(value)


def _spec(target: str, fields: Fields) -> _Spec:
    if not target.strip():
        raise RetroError("this breakpoint names no place")
    return _Spec(
        target,
        fields.text("condition", ""),
        fields.text("hitCondition", "").strip(),
        fields.text("logMessage", ""),
        fields.text("accessType", "write"),
    )


def _unverified(error: RetroError) -> Json:
    return {"verified": False, "reason": "failed", "message": str(error)}
