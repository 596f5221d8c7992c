"""What a device is: named places in memory, and services that `sys` can call.

All of a device's state lives in memory. That puts it in every snapshot for free, and it means
that a device must cope with whatever a ROM has stored there.
"""

import ctypes
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from retrovm import charset
from retrovm.devices.host import Host
from retrovm.errors import Fault
from retrovm.isa import CELL_MAX, quotient
from retrovm.memory import Memory

ILLEGAL = "Illegal function call"
OUT_OF_RANGE = "Out of range"
MAX_TEXT = 1 << 16
MAX_QUOTED = 24  # characters of a ROM's text in the detail of a fault
HEX_DIGITS = b"0123456789ABCDEF"
CAPITALS = bytes(range(256)).upper()
DIGIT_VALUES = [HEX_DIGITS.find(capital) for capital in CAPITALS]  # -1 for what is not a digit

HostRequest = Callable[[Host], bytes]
Method = TypeVar("Method", bound=Callable[..., object])
RecordClass = TypeVar("RecordClass", bound="type[Record]")


class Field(NamedTuple):
    name: str
    kind: str  # "variable" for a register, "data" for an area, or "constant"
    value: int
    size: int
    meaning: str


class Argument(NamedTuple):
    name: str  # as in the service's effect
    meaning: str  # with its unit and range; that of an address begins "the address"


class Service(NamedTuple):
    name: str
    effect: str
    cycles: int
    meaning: str
    arguments: tuple[Argument, ...] = ()  # in the order in which they are pushed

    def describe_arguments(self) -> list[str]:
        """A line for each, in Markdown. Neighbours that mean the same share one."""
        lines = []
        for meaning, alike in groupby(self.arguments, key=lambda argument: argument.meaning):
            names = ", ".join(f"`{argument.name}`" for argument in alike)
            lines.append(f"{names}: {meaning}")
        return lines


class Record(ctypes.LittleEndianStructure):
    """Cells in memory, named by a subclass's annotations. It is a view: use it and let it go."""

    @classmethod
    def size(cls) -> int:
        return ctypes.sizeof(cls)

    @classmethod
    def at(cls, memory: Memory, table: int, index: int) -> Self:
        return cls.from_buffer(memory.view, table + index * ctypes.sizeof(cls))


def with_fields(record: RecordClass) -> RecordClass:
    """Give a record a field for each of its annotations, `int` or `float`."""
    c_types: dict[type, Any] = {int: ctypes.c_int32, float: ctypes.c_double}
    record._fields_ = [(name, c_types[kind]) for name, kind in record.__annotations__.items()]
    return record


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
        with_fields(record)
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


def service(
    effect: str, cycles: int = 20, *, arguments: Mapping[str, str] | None = None
) -> Callable[[Method], Method]:
    """Offer a method to ROMs under its own name. It may raise Fault before it changes anything.

    `arguments` says what the names in the effect mean. A key may be several names, as in "x y".
    """
    meanings = {name: text for names, text in (arguments or {}).items() for name in names.split()}
    taken = effect.partition("--")[0].split()
    described = tuple(Argument(name, meanings[name]) for name in taken if name in meanings)

    def mark(method: Method) -> Method:
        meaning = " ".join((method.__doc__ or "").split())
        vars(method)["service"] = Service(method.__name__, effect, cycles, meaning, described)
        return method

    return mark


def on_host(method: Method) -> Method:
    """Mark a method of a translated device as ordinary Python.

    WebAssembly gives up where it is called, and CPython then runs the whole service or hook. So
    its caller must have changed nothing yet.
    """
    vars(method)["is_on_host"] = True
    return method


class HostLink(NamedTuple):
    """A device's ways out of the machine. Only `ask` has an answer, so a tape keeps no other."""

    # A replay answers with a stranger's bytes, and a service must not fault after it asks.
    ask: Callable[[HostRequest], bytes]
    advise: Callable[[str], None]  # tells the user of a likely mistake
    log: Callable[[str], None]  # prints a line of the ROM's


# For a device outside a machine.
UNCONNECTED = HostLink(lambda request: request(Host()), lambda _: None, lambda _: None)


class Device:
    layout: ClassVar[Layout]
    is_translated: ClassVar[bool] = False  # whether it keeps to docs/reference/subset.md

    def __init__(self, memory: Memory, link: HostLink = UNCONNECTED) -> None:
        self.memory = memory
        self.link = link

    @on_host
    def text(self, address: int, length: int) -> str:
        return charset.decode(self.memory.read(address, within(length, 0, MAX_TEXT, name="length")))

    def quoted(self, address: int, length: int) -> str:
        """The start of a text that has been checked, for the detail of a fault."""
        more = "..." if length > MAX_QUOTED else ""
        return f'"{self.text(address, min(length, MAX_QUOTED))}{more}"'

    def hex_digit(self, digits: int, index: int) -> int:
        """The value of one character of a text that has been checked."""
        value = DIGIT_VALUES[self.memory.get_byte(digits + index)]
        if value < 0:
            raise Fault(
                ILLEGAL, must_be(f"digit {index + 1}", self.quoted(digits + index, 1), "0-9 or A-F")
            )
        return value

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


def within(value: int, low: int, high: int = CELL_MAX, *, name: str = "an argument") -> int:
    """A service's argument, checked."""
    if not low <= value <= high:
        raise Fault(OUT_OF_RANGE, must_be(name, value, span(low, high)))
    return value


def must_be(name: str, value: object, allowed: str) -> str:
    """The usual detail of a fault."""
    return f"{name} is {value}, but must be {allowed}"


def span(low: int, high: int) -> str:
    if high == CELL_MAX:
        return f"{low} or more"
    return f"{low} or {high}" if high == low + 1 else f"from {low} to {high}"


@on_host
def decimal(fixed: int) -> str:
    """A 20.12 number as the value that it stands for. Four places tell any two apart."""
    return f"{fixed / 4096:.4f}".rstrip("0").rstrip(".")


def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


def single(value: float) -> float:
    """The nearest number of single precision, or infinity if it is too large."""
    return ctypes.c_float(value).value


def approach(value: int, target: int, frames: int) -> int:
    """One of that many equal steps, the last of which lands exactly."""
    return value + quotient(target - value, frames)
