"""The places that the debugger can read, set and watch: memory, the stack and BASIC's values."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from retrovm.access import as_cell
from retrovm.basic.values import CELL_BYTES, Inspector, StoredNumber, StoredString, Value
from retrovm.devices import screens
from retrovm.errors import Fault, RetroError, check_range
from retrovm.machine import Machine
from retrovm.symbols import Symbol


class Slot(NamedTuple):
    """Somewhere that holds a value."""

    read: Callable[[], Value]
    write: Callable[[Value], None]
    addresses: range = range(0)  # the memory that its value depends on


def whole(value: Value) -> int:
    if isinstance(value, str) or value != int(value):
        raise RetroError("a whole number is needed here")
    return int(value)


def refuse_to_set(value: Value) -> None:
    raise RetroError("that cannot be set")


def check_indices(indices: list[int], count: int) -> list[int]:
    if len(indices) != count:
        raise RetroError(f"this takes {'one index' if count == 1 else 'two indices'}")
    return indices


class Slots:
    """Makes the slots of one machine."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.basic = Inspector(machine.memory, machine.rom.map)

    def memory(self, address: int, width: int = CELL_BYTES) -> Slot:
        """A cell is signed. A byte and a half are not."""
        memory = self._machine.memory
        addresses = self._addresses(address, width)
        span = 256**width

        def read() -> Value:
            return int.from_bytes(memory.read(address, width), "little", signed=width == CELL_BYTES)

        def write(value: Value) -> None:
            number = check_range("the value", whole(value), -span // 2, span - 1)
            memory.write(address, (number % span).to_bytes(width, "little"))

        return Slot(read, write, addresses)

    def stack_cell(self, depth: int) -> Slot:
        stack = self._machine.cpu.stack
        if depth >= len(stack):
            raise RetroError(f"there is no ${depth}: the stack holds {len(stack)}")

        def write(value: Value) -> None:
            stack[-1 - depth] = as_cell("a cell", whole(value))

        return Slot(lambda: stack[-1 - depth], write)

    def screen_cell(self, screen: int, x: int, y: int) -> Slot:
        check_range("x", x, 0, screens.COLUMNS - 1)
        check_range("y", y, 0, screens.ROWS - 1)
        return self.memory(screens.TEXT[screen] + y * screens.COLUMNS + x, 1)

    def named(self, symbol: Symbol) -> Slot | int:
        """A variable gives its slot. Any other name gives its value or address."""
        if symbol.kind == "variable":
            return self.memory(symbol.value)
        if variable := self.basic.variable(symbol):
            return self._of_basic(variable)
        return symbol.value

    def element(self, array: Symbol, indices: list[int]) -> Slot:
        with self._explaining_bad_addresses():
            check_indices(indices, len(self.basic.header(array).sizes))
        return self._of_basic(self.basic.element(array, indices))

    def _of_basic(self, value: StoredNumber | StoredString) -> Slot:
        return Slot(value.read, value.write, self._addresses(value.address, CELL_BYTES))

    def _addresses(self, address: int, width: int) -> range:
        with self._explaining_bad_addresses():
            self._machine.memory.check(address, width)
        return range(address, address + width)

    @contextmanager
    def _explaining_bad_addresses(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            end = self._machine.memory.size
            raise RetroError(f"{str(fault).lower()}; memory ends at {end:#x}") from None
