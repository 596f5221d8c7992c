"""How BASIC's values lie in memory, and an inspector that reads and changes them from outside.

A number is one cell of 20.12 fixed point.
A string variable is a cell for its length, and then room for its characters.
An array is an `ArrayHeader`. Its elements are one cell each, row after row.
An element of a string array is a length, with the number of a slot of the pool above it. Slots
count from 1, and an empty string has none.

The runtime in library/ has the same constants, and a test holds it to these.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from retrovm import charset
from retrovm.devices.maths import ONE
from retrovm.errors import RetroError, check_range
from retrovm.isa import CELL_MAX, CELL_MIN
from retrovm.memory import Memory
from retrovm.symbols import SourceMap, Symbol

MAX_STRING = 256
MAX_ELEMENTS = 262_144
MAX_STRINGS = 4096
MAX_NAMES = 2048

CELL_BYTES = 4
SLOT_SHIFT = 9
POOL_SYMBOL = "string_pool.slots"  # No BASIC name has a dot, so this clashes with none.
ARRAY_SUFFIX = "()"  # It keeps an array's symbol apart from a variable of the same name.

Value = int | Fraction | str


class ArrayHeader(NamedTuple):
    """All four cells are 0 until the array is made."""

    length: int  # if it has one dimension
    rows: int  # if it has two
    columns: int
    elements: int  # the address of the first

    @property
    def sizes(self) -> list[int]:
        return [self.rows, self.columns] if self.rows or self.columns else [self.length]


ARRAY_BYTES = CELL_BYTES * len(ArrayHeader._fields)


def from_decimal(text: str) -> int:
    """Literals are cut to 12 bits of fraction, not rounded."""
    return int(Fraction(text) * ONE)


@dataclass(frozen=True)
class StoredNumber:
    memory: Memory
    address: int

    def read(self) -> Fraction:
        return Fraction(self.memory.get(self.address), ONE)

    def write(self, value: Value) -> None:
        if isinstance(value, str) or not CELL_MIN <= value * ONE <= CELL_MAX:
            raise RetroError("a number from -524288 to 524287 is needed here")
        self.memory.set(self.address, int(value * ONE))


@dataclass(frozen=True)
class StoredString:
    memory: Memory
    address: int  # of the cell that has its length
    pool: int | None = None  # where the slots start, if it is an element of an array

    def read(self) -> str:
        slot, length = self._slot_and_length()
        start = max(0, self._text_address(slot))
        return charset.decode(self.memory.view[start : start + length])

    def write(self, value: Value) -> None:
        if not isinstance(value, str) or len(value) > MAX_STRING:
            raise RetroError(f"a string of at most {MAX_STRING} characters is needed here")
        slot, _ = self._slot_and_length()
        start = self._text_address(slot)
        if not 0 < start <= self.memory.size - len(value):
            raise RetroError("an empty element has no room yet, so it cannot be set")
        self.memory.write(start, charset.encode(value))
        self.memory.set(self.address, slot << SLOT_SHIFT | len(value))

    def _slot_and_length(self) -> tuple[int, int]:
        return divmod(self.memory.get(self.address), 1 << SLOT_SHIFT)

    def _text_address(self, slot: int) -> int:
        """It is 0 for an element that has no slot."""
        if self.pool is None:
            return self.address + CELL_BYTES
        if slot == 0:
            return 0
        return self.pool + (slot - 1) * MAX_STRING


class Inspector:
    """Finds a program's values. It raises Fault if a header lies outside memory."""

    def __init__(self, memory: Memory, source_map: SourceMap) -> None:
        self._memory = memory
        self._map = source_map

    def variable(self, symbol: Symbol) -> StoredNumber | StoredString | None:
        """None unless the symbol is one of BASIC's numbers or strings."""
        if symbol.kind == "fixed":
            return StoredNumber(self._memory, symbol.value)
        if symbol.kind == "string":
            return StoredString(self._memory, symbol.value)
        return None

    def find_array(self, name: str) -> Symbol | None:
        return self._map.names.get(name.lower() + ARRAY_SUFFIX)

    def header(self, array: Symbol) -> ArrayHeader:
        cells = range(array.value, array.value + ARRAY_BYTES, CELL_BYTES)
        header = ArrayHeader(*map(self._memory.get, cells))
        if not header.elements:
            raise RetroError(f"{array.name} has not been made yet")
        return header

    def element(self, array: Symbol, indices: Sequence[int]) -> StoredNumber | StoredString:
        """There must be one index for each of the header's sizes."""
        header = self.header(array)
        position = 0
        for index, size in zip(indices, header.sizes, strict=True):
            position = position * size + check_range("the subscript", index, 0, size - 1)
        address = header.elements + position * CELL_BYTES
        if array.kind == "strings":
            return StoredString(self._memory, address, self._map.address(POOL_SYMBOL))
        return StoredNumber(self._memory, address)
