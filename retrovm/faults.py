"""Puts a fault's detail into the terms of the program's author: a service, or a BASIC command."""

from collections.abc import Sequence

from retrovm import isa
from retrovm.devices.base import must_be, span
from retrovm.devices.registry import SERVICES
from retrovm.devices.sprites import COUNT
from retrovm.errors import BadAddress, Fault, printable
from retrovm.memory import Memory
from retrovm.symbols import SourceMap
from retrovm.vm import Cpu

DEFAULT_ARRAY_SIZE = 10
ARRAY_CELLS = 4


def explain(fault: Fault, cpu: Cpu, source: SourceMap, calls: Sequence[int]) -> str:
    """One line, or nothing if the name says it all. The CPU is as the fault left it."""
    instruction = cpu.program[cpu.pc]
    notes = ": ".join(source.notes_along(calls))
    if instruction.mnemonic == "fail" and source.is_basic and len(calls) > 1:
        # The two cells on top are the error's name.
        parts = [_runtime_detail(source.routine(calls[1]), cpu.stack[:-2], cpu.memory, notes)]
    elif instruction.mnemonic == "sys":
        name = cpu.ports[instruction.operand].name
        parts = [notes or name, _service_detail(fault, name, cpu.stack)]
    else:
        parts = [notes, fault.detail]
    return printable(": ".join(filter(None, parts)))


def _runtime_detail(routine: str, stack: Sequence[int], memory: Memory, notes: str) -> str:
    """For the checks that the BASIC runtime's errors.asm makes without a service."""
    argument = notes or "an argument"
    match routine, stack:
        case "refuse_value", [*_, value, limit]:
            return must_be(argument, value, span(0, limit - 1))
        case "refuse_negative", [*_, value]:
            return must_be(argument, value, "0 or more")
        case "refuse_digits", [*_, count]:
            return must_be(argument, count, span(1, 5))
        case "refuse_sprite", [*_, index]:
            return must_be(argument, index % COUNT, "a sprite that has been set")
        case "refuse_index", [*_, index, array]:
            return _subscript_detail([index], array, memory)
        case "refuse_indices", [*_, row, column, array]:
            return _subscript_detail([row, column], array, memory)
    return notes


def _subscript_detail(subscripts: list[int], array: int, memory: Memory) -> str:
    """`array` is the address of the cells that basic/library/arrays.asm describes."""
    if not 0 <= array <= memory.size - 4 * ARRAY_CELLS:
        return ""
    length, rows, columns, elements = memory.get_cells(array, ARRAY_CELLS)
    given = ",".join(map(str, subscripts))
    if not elements:
        return must_be("the subscript", given, f"{span(0, DEFAULT_ARRAY_SIZE - 1)} without a DIM")
    sizes = [rows, columns] if rows or columns else [length]
    dimensions = ",".join(map(str, sizes))
    if 0 in sizes:
        return f"the subscript is {given}, but an array of size {dimensions} has no elements"
    first, last = ",".join("0" for _ in sizes), ",".join(str(size - 1) for size in sizes)
    return must_be("the subscript", given, f"from {first} to {last}")


def _service_detail(fault: Fault, service_name: str, stack: Sequence[int]) -> str:
    """The memory knows only a bad address, so look for the argument that holds it."""
    service = SERVICES.get(service_name)
    if not service or not isinstance(fault, BadAddress):
        return fault.detail
    takes, _ = isa.arity(service.effect)
    meanings = dict(service.arguments)
    for name, value in zip(service.effect.split(), stack[len(stack) - takes :], strict=False):
        if value == fault.address and meanings.get(name, "").startswith("the address"):
            return f"{name} is {value & 0xFFFF_FFFF:#x}, but {fault.detail}"
    return fault.detail
