"""What a watchpoint looks at: one value, or all the elements of some data."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from retrovm.basic.values import (
    CELL_BYTES,
    MAX_STRING,
    POOL_SYMBOL,
    ArrayHeader,
    Inspector,
    StoredNumber,
    StoredString,
    Value,
)
from retrovm.debugger.data_layout import DataLayout
from retrovm.debugger.expressions import Expression
from retrovm.debugger.slots import Slot, refuse_to_set
from retrovm.errors import Fault, RetroError
from retrovm.machine import Machine
from retrovm.memory import Memory
from retrovm.symbols import Symbol

NO_VALUE = "(no value)"  # as of `$1` while the stack holds one cell
_CPU_STATE = re.compile(r"\$([0-9]+|depth|pc|cycles)\b", re.IGNORECASE)


class Element(NamedTuple):
    """The part of a target that an instruction changed or read."""

    name: str
    old: Value
    new: Value


class Target(ABC):
    text: str
    slot: Slot  # It reads the value, or a few words about data of many elements.
    is_in_cpu = False  # Any instruction may change it, and not only one that writes to memory.
    is_computed = False  # It is worked out, and is not one place in memory.

    @abstractmethod
    def update(self) -> Element | None:
        """Look again, and give the first element that differs from the last look."""

    def element_in(self, block: range) -> Element | None:
        """The first element that lies in that block of memory."""
        if not overlap(block, self.slot.addresses):
            return None
        value = self.slot.read()
        return Element(self.text, value, value)


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


class Single(Target):
    def __init__(self, text: str, slot: Slot, is_computed: bool) -> None:
        self.text, self.slot, self.is_computed = text, slot, is_computed
        self.is_in_cpu = bool(_CPU_STATE.search(text))
        self._seen = slot.read()

    def update(self) -> Element | None:
        old, self._seen = self._seen, self.slot.read()
        return None if old == self._seen else Element(self.text, old, self._seen)


class Bytes(Target):
    """A buffer, or other named data. Its elements are bytes, as in the expression `name[3]`."""

    def __init__(self, text: str, memory: Memory, addresses: range) -> None:
        self.text, self._memory, self._addresses = text, memory, addresses
        self.slot = Slot(lambda: f"{len(addresses)} bytes", refuse_to_set, addresses)
        self._seen = memory.read(addresses.start, len(addresses))

    def update(self) -> Element | None:
        old, new = self._seen, self._memory.read(self._addresses.start, len(self._addresses))
        if old == new:
            return None
        self._seen = new
        index = _first_difference(old, new)
        return Element(f"{self.text}[{index}]", old[index], new[index])

    def element_in(self, block: range) -> Element | None:
        shared = overlap(block, self._addresses)
        if not shared:
            return None
        value = self._memory.get_byte(shared.start)
        return Element(f"{self.text}[{shared.start - self._addresses.start}]", value, value)


class BasicArray(Target):
    """It can be watched before DIM has made it, so its elements may come to lie anywhere."""

    def __init__(self, machine: Machine, symbol: Symbol) -> None:
        self.text = symbol.name
        self._memory, self._symbol = machine.memory, symbol
        self._inspector = Inspector(machine.memory, machine.rom.map)
        self._pool = machine.rom.map.address(POOL_SYMBOL) if symbol.kind == "strings" else None
        self.slot = Slot(lambda: f"{len(self._cells())} elements", refuse_to_set)
        self._seen_cells = b""
        self._seen_texts: dict[int, str] = {}
        self.update()

    def update(self) -> Element | None:
        cells = self._cells()
        new = self._memory.read(cells.start, CELL_BYTES * len(cells))
        old, self._seen_cells = self._seen_cells, new
        if self._pool is not None:
            return self._update_texts(cells)
        if old == new or len(old) != len(new):  # To make or clear an array changes no element.
            return None
        index = _first_difference(old, new) // CELL_BYTES
        before = Memory(CELL_BYTES)
        before.write(0, old[CELL_BYTES * index : CELL_BYTES * (index + 1)])
        return Element(self._name(index), StoredNumber(before, 0).read(), self._read(cells[index]))

    def _update_texts(self, cells: range) -> Element | None:
        """A string's characters may change while its cell does not."""
        old, new = self._seen_texts, {}
        for index, cell in enumerate(self._memory.get_cells(cells.start, len(cells))):
            if cell and (text := StoredString(self._memory, cells[index], self._pool).read()):
                new[index] = text
        self._seen_texts = new
        if old == new or not cells:
            return None
        index = min(index for index, _ in old.items() ^ new.items())
        return Element(self._name(index), old.get(index, ""), new.get(index, ""))

    def element_in(self, block: range) -> Element | None:
        cells = self._cells()
        shared = overlap(block, range(cells.start, cells.stop))
        if not shared:
            return None
        index = (shared.start - cells.start) // CELL_BYTES
        value = self._read(cells[index])
        return Element(self._name(index), value, value)

    def _header(self) -> ArrayHeader:
        """All zeros unless the array exists, and lies in memory."""
        try:
            header = self._inspector.header(self._symbol)
            self._memory.check(header.elements, CELL_BYTES * _element_count(header))
        except (RetroError, Fault):
            return ArrayHeader(0, 0, 0, 0)
        return header

    def _cells(self) -> range:
        header = self._header()
        end = header.elements + CELL_BYTES * _element_count(header)
        return range(header.elements, end, CELL_BYTES)

    def _read(self, address: int) -> Value:
        if self._pool is None:
            return StoredNumber(self._memory, address).read()
        return StoredString(self._memory, address, self._pool).read()

    def _name(self, index: int) -> str:
        columns = self._header().columns
        indices = divmod(index, columns) if columns else (index,)
        return f"{self.text.removesuffix('()')}({','.join(map(str, indices))})"


def find_target(text: str, machine: Machine) -> Target:
    """A bare name of data means all of it. `A()` is BASIC's array, even if there is also an `A`."""
    text = text.strip()
    names, name = machine.rom.map.names, text.lower()
    symbol = names.get(name) or names.get(name + "()")
    if symbol and symbol.kind in ("numbers", "strings"):
        return BasicArray(machine, symbol)
    if symbol and symbol.kind == "data" and (addresses := extent(machine, symbol)):
        return Bytes(text, machine.memory, addresses)

    expression = Expression(text, machine)
    if _CPU_STATE.search(text):
        slot = Slot(lambda: _value_if_any(expression), refuse_to_set)
        return Single(text, slot, is_computed=True)
    slot = expression.slot()
    if symbol and symbol.kind == "string":
        slot = slot._replace(addresses=range(symbol.value, symbol.value + CELL_BYTES + MAX_STRING))
    is_computed = len(slot.addresses) == machine.memory.size
    if not is_computed and not expression.is_slot:
        text = f"*{slot.addresses.start:#x}"
    return Single(text, slot, is_computed)


def extent(machine: Machine, data: Symbol) -> range:
    return DataLayout(machine).extent(data)


def _value_if_any(expression: Expression) -> Value:
    try:
        return expression.value()
    except RetroError:
        return NO_VALUE


def _element_count(header: ArrayHeader) -> int:
    return header.rows * header.columns or header.length


def _first_difference(old: bytes, new: bytes) -> int:
    differing_bits = int.from_bytes(old, "big") ^ int.from_bytes(new, "big")
    return len(old) - (differing_bits.bit_length() + 7) // 8
