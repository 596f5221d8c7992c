"""The module's own memory, which holds constant tables and local arrays."""

import struct
from collections.abc import Sequence
from itertools import count

from retrovm.native.subset.texts import Texts
from retrovm.native.subset.values import (
    FLOAT,
    INT,
    Number,
    Static,
    Table,
    Tuple,
    Unsupported,
    Value,
    as_address,
    describe,
    map_numbers,
    numbers_in,
    shape_of,
    type_of,
)

NUMBER_BYTES = 8
LONGEST_IN_LOCALS = 8  # A longer constant tuple is passed around by its address.
TUPLE_BEHAVIOUR = {
    f"__{name}__" for name in ("bool", "contains", "eq", "getitem", "iter", "len", "ne", "reversed")
}


def is_sequence(thing: object) -> bool:
    return type(thing) in (tuple, list, bytes, range) or is_named_tuple(type(thing))


def is_named_tuple(kind: object) -> bool:
    """Whether it is a NamedTuple class that still behaves as a tuple does."""
    if not (isinstance(kind, type) and issubclass(kind, tuple) and "_fields" in vars(kind)):
        return False
    return TUPLE_BEHAVIOUR.isdisjoint(vars(kind))


class Data:
    def __init__(self, start: int, texts: Texts | None) -> None:
        self._texts = texts
        self.end = start
        self.segments: list[str] = []
        self._tables: dict[Static, Table] = {}

    def reserve(self, size: int) -> int:
        address = self.end + -self.end % NUMBER_BYTES
        self.end = address + size
        return address

    def table(self, constant: Static) -> Table:
        """Lay a constant sequence in memory, unless it is there already."""
        if constant not in self._tables:
            sequence = constant.value
            if isinstance(sequence, bytes):
                item, content = shape_of(Static(0)), sequence
            else:
                item, content = self._encode(sequence)
            address = self.reserve(len(content))
            escaped = "\\" + content.hex("\\") if content else ""
            self.segments.append(f'(data (i32.const {address}) "{escaped}")')
            self._tables[constant] = Table(type(sequence), item, len(sequence), Static(address))
        return self._tables[constant]

    def lower(self, value: Value) -> Value:
        """Turn the constant sequences in a value into numbers, so that locals can hold it."""
        if isinstance(value, Static) and is_sequence(value.value):
            kind = type(value.value)
            is_short_tuple = kind is tuple and len(value.value) <= LONGEST_IN_LOCALS
            if not is_short_tuple and not is_named_tuple(kind):
                return self.table(value)
            value = Tuple(kind, tuple(Static(item) for item in value.value))
        if isinstance(value, Tuple):
            return Tuple(value.kind, tuple(self.lower(item) for item in value.items))
        return self._texts.lower(value) if self._texts else value

    def _encode(self, sequence: Sequence[object]) -> tuple[Value, bytes]:
        """The shape that all the items have, and their bytes."""
        try:
            if all(type(item) is int for item in sequence):  # This is only a short cut.
                return Number(INT, ""), struct.pack(f"<{len(sequence)}q", *sequence)
            items = [self.lower(Static(item)) for item in sequence]
            shape = shape_of(items[0])
            if any(shape_of(item) != shape for item in items):
                raise Unsupported("the items of a table must be numbers or rows of one shape")
            return shape, b"".join(_pack(number) for item in items for number in numbers_in(item))
        except struct.error:
            raise Unsupported("an item of this table does not fit in 64 bits") from None


def _pack(number: Value) -> bytes:
    assert isinstance(number, Static), describe(number)
    return struct.pack("<d" if type_of(number) == FLOAT else "<q", number.value)


def read_table(table: Table, index: Value) -> Value:
    """The item at an index that is known to be inside the table."""
    start = as_address(table.address)
    if table.kind is bytes:
        return Number(INT, f"(i64.load8_u (i32.add {start} {as_address(index)}))")
    stride = NUMBER_BYTES * len(numbers_in(table.item))
    address = f"(i32.add {start} (i32.mul {as_address(index)} (i32.const {stride})))"
    offsets = count(0, NUMBER_BYTES)

    def load(blank: Value) -> Value:
        assert isinstance(blank, Number)
        return Number(blank.type, f"({blank.type}.load offset={next(offsets)} {address})")

    return map_numbers(table.item, load)
