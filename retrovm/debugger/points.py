"""Breakpoints and watchpoints, and the stops that moves end with."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

from retrovm.basic.values import Value
from retrovm.debugger.expressions import Expression
from retrovm.debugger.slots import Slot
from retrovm.debugger.targets import Target
from retrovm.symbols import SourcePlace

Access = Literal["write", "read"]
Reason = Literal[
    "step", "breakpoint", "watchpoint", "frame", "start", "interrupted", "halted", "fault"
]


@dataclass(eq=False)
class Point:
    number: int
    _: KW_ONLY
    is_enabled: bool = True
    is_temporary: bool = False  # It is deleted once it has stopped a move.
    hits: int = 0  # how many moves it has stopped, in either direction


@dataclass(eq=False)
class Breakpoint(Point):
    addresses: frozenset[int]
    condition: Expression | None
    place: SourcePlace  # where it really lies, which may be below the line that was asked for


@dataclass(eq=False)
class Watchpoint(Point):
    target: Target
    condition: Expression | None
    stops: frozenset[int]  # just after the instructions that may write, or at those that may read
    access: Access = "write"

    @property
    def text(self) -> str:
        return self.target.text

    @property
    def slot(self) -> Slot:
        return self.target.slot


class Stop(NamedTuple):
    reason: Reason
    point: Breakpoint | Watchpoint | None = None
    change: tuple[Value, Value] | None = None  # as time runs forward; the same twice for a read
    writer: tuple[int, ...] = ()  # the instruction that made it, and the calls that led there
    also: tuple["Stop", ...] = ()  # other points that were hit at the same moment
    trouble: str = ""  # why a condition could not be worked out
    element: str = ""  # the name of what changed or was read, such as `trail[3]`
