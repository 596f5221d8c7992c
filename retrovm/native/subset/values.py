"""What the translator knows about the value of an expression."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from retrovm.devices.base import Record
from retrovm.memory import Memory

# WebAssembly's types. An i32 is always 0 or 1, and counts as an int wherever one is needed.
INT, FLOAT, BOOL = "i64", "f64", "i32"
TYPES_OF_CONSTANTS: dict[type, str] = {int: INT, float: FLOAT, bool: BOOL}


class Unsupported(Exception):
    """Something is outside the subset. Whoever knows the line turns this into a Refusal."""


@dataclass(frozen=True, eq=False)
class Static:
    """A Python object that is known during translation, such as a constant or a device."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


@dataclass(frozen=True)
class Number:
    """A number that is known only at run time.

    Its code has no effects and reads nothing that changes, so it may be repeated, put off or
    dropped. Anything else, such as a load from memory, is first kept in a local.
    """

    type: str
    code: str


@dataclass(frozen=True)
class Tuple:
    """A tuple that exists only as its items. The kind is `tuple` or a NamedTuple class."""

    kind: type
    items: tuple["Value", ...]


@dataclass(frozen=True)
class View:
    """A Record at an address of a Memory."""

    kind: type[Record]
    memory: Memory
    address: "Value"


@dataclass(frozen=True)
class Table:
    """A constant sequence in the module's data. Each of its items has the shape of `item`."""

    kind: type
    item: "Value"
    length: int
    address: "Value"


@dataclass(frozen=True)
class Array:
    """A local bytearray or list. Nothing is recursive, so each can have one fixed address."""

    kind: type
    item: Number
    length: int
    address: int


@dataclass(frozen=True)
class Method:
    """A function together with its first argument."""

    function: Static
    receiver: "Value"


Value = Static | Number | Tuple | View | Table | Array | Method
NONE, TRUE, FALSE, ZERO, ONE = Static(None), Static(True), Static(False), Static(0), Static(1)


def type_of(value: Value) -> str | None:
    """The type of a number, be it constant or not. Other values have none."""
    if isinstance(value, Number):
        return value.type
    if isinstance(value, Static):
        if isinstance(value.value, IntEnum):
            return INT
        return TYPES_OF_CONSTANTS.get(type(value.value))
    return None


def describe(value: Value) -> str:
    match value:
        case Static():
            name = type(value.value).__name__
        case Number():
            name = {INT: "int", FLOAT: "float", BOOL: "bool"}[value.type]
        case Method():
            name = "method"
        case _:
            name = value.kind.__name__
    return f"a value of type {name}"


def constant_int(value: Value) -> int | None:
    if isinstance(value, Static) and type_of(value) in (INT, BOOL):
        return int(value.value)
    return None


def as_int(value: Value) -> str:
    """Code that gives the value as an i64."""
    if (constant := constant_int(value)) is not None:
        if not -(1 << 63) <= constant < 1 << 63:
            raise Unsupported("this constant does not fit in 64 bits")
        return f"(i64.const {constant})"
    if not isinstance(value, Number) or value.type == FLOAT:
        raise Unsupported(f"an int is needed, not {describe(value)}")
    return value.code if value.type == INT else f"(i64.extend_i32_u {value.code})"


def as_float(value: Value) -> str:
    """Code that gives the value as an f64."""
    if type_of(value) is None:
        raise Unsupported(f"a number is needed, not {describe(value)}")
    if isinstance(value, Number) and value.type == FLOAT:
        return value.code
    if isinstance(value, Static) and isinstance(value.value, float):
        return f"(f64.const {value.value.hex()})"
    return f"(f64.convert_i64_s {as_int(value)})"


def as_bool(value: Value) -> str:
    """Code that gives the truth of a number as an i32."""
    if type_of(value) is None:
        raise Unsupported(f"the truth of {describe(value)} is not in the subset")
    if isinstance(value, Static):
        return f"(i32.const {int(bool(value.value))})"
    assert isinstance(value, Number)
    if value.type == BOOL:
        return value.code
    return f"({value.type}.ne {value.code} ({value.type}.const 0))"


def as_type(value: Value, wanted: str) -> str:
    return {INT: as_int, FLOAT: as_float, BOOL: as_bool}[wanted](value)


def as_address(value: Value) -> str:
    """Code that gives the low half of an int, as the instructions for memory want it."""
    if (constant := constant_int(value)) is not None:
        return f"(i32.const {constant & 0xFFFF_FFFF})"
    return f"(i32.wrap_i64 {as_int(value)})"


def map_numbers(value: Value, change: Callable[[Value], Value]) -> Value:
    """The same value, with each of the numbers that it is made of changed."""
    match value:
        case Tuple():
            return Tuple(value.kind, tuple(map_numbers(item, change) for item in value.items))
        case View() | Table():
            return replace(value, address=change(value.address))
        case Method():
            return Method(value.function, map_numbers(value.receiver, change))
    return change(value) if type_of(value) else value


def numbers_in(value: Value) -> list[Value]:
    """The numbers that a value is made of, in order."""
    found: list[Value] = []

    def note(number: Value) -> Value:
        found.append(number)
        return number

    map_numbers(value, note)
    return found


def stored_type(number: Value) -> str:
    """The type in which a number is passed, returned or stored. A bool becomes an int."""
    return FLOAT if type_of(number) == FLOAT else INT


def shape_of(value: Value) -> Value:
    """A value with its numbers left blank. Values of one shape fit in the same locals."""
    return map_numbers(value, lambda number: Number(stored_type(number), ""))
