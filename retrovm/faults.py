"""Puts a fault's detail into the terms of the program's author: a service, or a BASIC command.

An exported page makes the same choices in `page/faults.js`. The wording that it needs is in the
hardware subset, and is translated for it.
"""

from collections.abc import Callable, Sequence
from inspect import signature

from retrovm import isa
from retrovm.devices.base import must_be, span
from retrovm.devices.registry import SERVICES
from retrovm.devices.sprites import COUNT
from retrovm.errors import BadAddress, Fault, printable
from retrovm.memory import Memory
from retrovm.symbols import EXPECT_SOURCE, SourceMap
from retrovm.vm import Cpu

DEFAULT_ARRAY_SIZE = 10
ARRAY_CELLS = 4
UNNAMED_ARGUMENT = "an argument"


def explain(fault: Fault, cpu: Cpu, source: SourceMap, calls: Sequence[int]) -> str:
    """One line, or nothing if the name says it all. The CPU is as the fault left it."""
    instruction = cpu.program[cpu.pc]
    notes = ": ".join(source.notes_along(calls))
    if instruction.mnemonic == "fail" and source.is_basic and len(calls) > 1:
        # The two cells on top are the error's name.
        parts = [_runtime_detail(source.routine(calls[1]), cpu.stack[:-2], cpu.memory, notes)]
    elif instruction.mnemonic == "fail" and source.place(cpu.pc).file == EXPECT_SOURCE:
        parts = ["got {}, wanted {}".format(*cpu.stack[-4:])]
    elif instruction.mnemonic == "sys":
        name = cpu.ports[instruction.operand].name
        parts = [notes or name, _service_detail(fault, name, cpu.stack)]
    else:
        parts = [notes, fault.detail]
    return printable(": ".join(filter(None, parts)))


class RuntimeChecks:
    """The details for the checks that the BASIC runtime's errors.asm makes without a service.

    Each method is named after a routine there. It takes the argument's name, and the top cells.
    """

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def by_routine(self) -> dict[str, Callable[..., str]]:
        return {name: getattr(self, name) for name in dir(self) if name.startswith("refuse_")}

    def refuse_value(self, argument: str, value: int, limit: int) -> str:
        return must_be(argument, value, span(0, limit - 1))

    def refuse_negative(self, argument: str, value: int) -> str:
        return must_be(argument, value, "0 or more")

    def refuse_digits(self, argument: str, count: int) -> str:
        return must_be(argument, count, span(1, 5))

    def refuse_sprite(self, argument: str, index: int) -> str:
        return must_be(argument, index % COUNT, "a sprite that has been set")

    def refuse_index(self, _argument: str, index: int, array: int) -> str:
        return self._subscript_detail(f"{index}", array)

    def refuse_indices(self, _argument: str, row: int, column: int, array: int) -> str:
        return self._subscript_detail(f"{row},{column}", array)

    def _subscript_detail(self, given: str, array: int) -> str:
        """`array` is the address of the cells that basic/library/arrays.asm describes."""
        if not 0 <= array <= self.memory.size - 4 * ARRAY_CELLS:
            return ""
        length, rows, columns, elements = self.memory.get_cells(array, ARRAY_CELLS)
        if not elements:
            return must_be(
                "the subscript", given, f"{span(0, DEFAULT_ARRAY_SIZE - 1)} without a DIM"
            )
        if rows or columns:
            size, is_empty = f"{rows},{columns}", rows == 0 or columns == 0
            allowed = f"from 0,0 to {rows - 1},{columns - 1}"
        else:
            size, is_empty = f"{length}", length == 0
            allowed = f"from 0 to {length - 1}"
        if is_empty:
            return f"the subscript is {given}, but an array of size {size} has no elements"
        return must_be("the subscript", given, allowed)


def cells_taken(check: Callable[..., str]) -> int:
    """By a method of `RuntimeChecks`."""
    return len(signature(check).parameters) - 1


def _runtime_detail(routine: str, stack: Sequence[int], memory: Memory, notes: str) -> str:
    check = RuntimeChecks(memory).by_routine().get(routine)
    if not check or len(stack) < cells_taken(check):
        return notes
    return check(notes or UNNAMED_ARGUMENT, *stack[-cells_taken(check) :])


def address_arguments(service_name: str) -> list[tuple[str, int]]:
    """The name of each that is an address, and how far down the stack it is. The top is 1."""
    service = SERVICES.get(service_name)
    if not service:
        return []
    takes, _ = isa.arity(service.effect)
    meanings = dict(service.arguments)
    return [
        (name, takes - place)
        for place, name in enumerate(service.effect.split()[:takes])
        if meanings.get(name, "").startswith("the address")
    ]


def bad_argument_detail(name: str, address: int, detail: str) -> str:
    return f"{name} is {address & 0xFFFF_FFFF:#x}, but {detail}"


def _service_detail(fault: Fault, service_name: str, stack: Sequence[int]) -> str:
    """The memory knows only a bad address, so look for the argument that holds it."""
    if isinstance(fault, BadAddress):
        for name, depth in address_arguments(service_name):
            if stack[-depth] == fault.address:
                return bad_argument_detail(name, fault.address, fault.detail)
    return fault.detail
