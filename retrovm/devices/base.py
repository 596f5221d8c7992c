"""What a device is: named places in memory, and services that `sys` can call.

All of a device's state lives in memory. That puts it in every snapshot for free, and it means
that a device must cope with whatever a ROM has stored there.
"""

import ctypes
from collections.abc import Callable, Iterable
from typing import ClassVar, NamedTuple, Self, TypeVar

from retrovm.common import charset
from retrovm.common.errors import Fault
from retrovm.devices.host import Host
from retrovm.isa import CELL_MAX, quotient
from retrovm.memory import Memory

ILLEGAL = "Illegal function call"
MAX_TEXT = 1 << 16

Question = Callable[[Host], bytes]
Method = TypeVar("Method", bound=Callable[..., object])


class Field(NamedTuple):
    name: str
    kind: str  # "variable" for a register, "data" for an area, or "constant"
    value: int
    size: int
    meaning: str


class Service(NamedTuple):
    name: str
    effect: str
    cycles: int
    meaning: str


class Record(ctypes.LittleEndianStructure):
    """Cells in memory, named by a subclass's annotations. It is a view: use it and let it go."""

    @classmethod
    def size(cls) -> int:
        return ctypes.sizeof(cls)

    @classmethod
    def at(cls, memory: Memory, table: int, index: int) -> Self:
        return cls.from_buffer(memory.view, table + index * ctypes.sizeof(cls))


class Layout:
    """Hands out a device's addresses, and remembers them for the assembler and the manual."""

    def __init__(self, start: int) -> None:
        self.fields: list[Field] = []
        self._next = start

    def register(self, name: str, meaning: str) -> int:
        return self._add(name, "variable", 4, meaning)

    def area(self, name: str, size: int, meaning: str, at: int | None = None) -> int:
        self._next = self._next if at is None else at
        return self._add(name, "data", size, meaning)

    def records(self, name: str, record: type[Record], count: int, meaning: str) -> int:
        """A table of them, with a constant for the size of one and for the place of each field."""
        record._fields_ = [(field, ctypes.c_int32) for field in record.__annotations__]
        prefix = record.__name__.upper()
        self.constant(f"{prefix}_BYTES", record.size())
        for index, field in enumerate(record.__annotations__):
            self.constant(f"{prefix}_{field.upper()}", 4 * index)
        return self.area(name, count * record.size(), meaning)

    def constant(self, name: str, value: int, meaning: str = "") -> int:
        self.fields.append(Field(name, "constant", value, 0, meaning))
        return value

    def _add(self, name: str, kind: str, size: int, meaning: str) -> int:
        self.fields.append(Field(name, kind, self._next, size, meaning))
        self._next += size
        return self._next - size


def service(effect: str, cycles: int = 20) -> Callable[[Method], Method]:
    """Offer a method to ROMs under its own name. It may raise Fault before it changes anything."""

    def mark(method: Method) -> Method:
        meaning = " ".join((method.__doc__ or "").split())
        vars(method)["service"] = Service(method.__name__, effect, cycles, meaning)
        return method

    return mark


def on_host(method: Method) -> Method:
    """Mark a method of a translated device as ordinary Python.

    WebAssembly gives up where it is called, and CPython then runs the whole service or hook. So
    its caller must have changed nothing yet.
    """
    vars(method)["is_on_host"] = True
    return method


def ask_plain_host(question: Question) -> bytes:
    """How a device asks when it is outside a machine, with no tape to record the answer."""
    return question(Host())


class Device:
    layout: ClassVar[Layout]
    is_translated: ClassVar[bool] = False  # whether it is written in the subset of docs/subset.md

    def __init__(self, memory: Memory, ask: Callable[[Question], bytes] = ask_plain_host) -> None:
        self.memory = memory
        # A replay answers with a stranger's bytes, and a service must not fault after it asks.
        self.ask = ask

    def text(self, address: int, length: int) -> str:
        return charset.decode(self.memory.read(address, within(length, 0, MAX_TEXT)))

    def power_on(self) -> None:
        """Fill in what does not start as zero."""

    def start(self) -> None:
        """Just before the first frame. Unlike `power_on`, it may ask the host."""

    def begin_frame(self) -> None:
        """React to the frame's input, which has just arrived. Must be quick when there is none."""

    def end_frame(self) -> None:
        """Advance whatever runs by itself. Must be quick when nothing does."""

    @classmethod
    def services(cls) -> list[Service]:
        return [item.service for item in vars(cls).values() if hasattr(item, "service")]


def hooks(devices: Iterable[Device], name: str) -> list[Callable[[], None]]:
    """The method of that name, such as "end_frame", of each device that has one of its own."""
    return [
        getattr(d, name) for d in devices if getattr(type(d), name) is not getattr(Device, name)
    ]


def within(value: int, low: int, high: int = CELL_MAX) -> int:
    """A service's argument, checked."""
    if not low <= value <= high:
        raise Fault("Out of range")
    return value


def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


def single(value: float) -> float:
    """The nearest number of single precision, or infinity if it is too large."""
    return ctypes.c_float(value).value


def approach(value: int, target: int, frames: int) -> int:
    """One of that many equal steps, the last of which lands exactly."""
    return value + quotient(target - value, frames)
