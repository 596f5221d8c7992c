"""Puts a fault's detail into the terms of the program's author: a service, or a BASIC command."""

import re
from collections.abc import Iterable, Mapping, Sequence

from retrovm import isa
from retrovm.devices.base import Service, must_be, span
from retrovm.devices.registry import SERVICES
from retrovm.devices.sprites import COUNT
from retrovm.errors import BadAddress, Fault, printable
from retrovm.memory import Memory
from retrovm.symbols import SourceMap
from retrovm.vm import Cpu

DEFAULT_ARRAY_SIZE = 10
ARRAY_CELLS = 4
NO_LIMIT = None
_CELL_FIELDS: Mapping[int | None, str] = {2: "layer or a flip", 16: "palette", 1024: "tile"}
# The runtime checks these commands' arguments itself, with `below` or `not_negative`. It does not
# say which argument failed, but the limit of the check mostly tells.
CHECKED_COMMANDS: dict[str, Mapping[int | None, str]] = {
    "BEEP": {256: "effect"},
    "BGCLIP": {32: "a column", 24: "a row"},
    "BGCLR": {2: "layer"},
    "BGFILL": _CELL_FIELDS,
    "BGPAGE": {2: "screen"},
    "BGPUT": _CELL_FIELDS,
    "BGREAD": {2: "layer"},
    "BREPEAT": {13: "bit", NO_LIMIT: "delay or interval"},
    "BUTTON": {4: "mode"},
    "CHR$": {256: "code"},
    "CHRREAD": {256: "tile"},
    "CHRSET": {256: "tile"},
    "COLINIT": {256: "colour"},
    "COLOR": {16: "ink or background"},
    "COLREAD": {256: "colour"},
    "COLSET": {256: "colour"},
    "DIM": {NO_LIMIT: "size"},
    "GCOLOR": {256: "colour"},
    "GDRAWMD": {2: "xor"},
    "GPAGE": {2: "screen", 4: "a page"},
    "GPRIO": {4: "depth"},
    "GPSET": {256: "colour"},
    "GPUTCHR": {16: "palette", 256: "tile"},
    "GSPOIT": {4: "page"},
    "ICONCLR": {4: "slot"},
    "ICONSET": {4: "slot", 64: "icon"},
    "INSTR": {NO_LIMIT: "start"},
    "LEFT$": {NO_LIMIT: "count"},
    "MID$": {NO_LIMIT: "start or count"},
    "PNLSTR": {16: "ink"},
    "RIGHT$": {NO_LIMIT: "count"},
    "RSORT": {NO_LIMIT: "first or count"},
    "SORT": {NO_LIMIT: "first or count"},
    "SPCHK": {100: "id"},
    "SPGETV": {100: "id", 8: "index"},
    "SPPAGE": {2: "screen"},
    "SPSETV": {100: "id", 8: "index"},
    "SUBST$": {},
    "VISIBLE": {2: "a layer's switch"},
}


def explain(fault: Fault, cpu: Cpu, source: SourceMap, calls: Sequence[int]) -> str:
    """One line, or nothing if the name says it all. The CPU is as the fault left it."""
    instruction = cpu.program[cpu.pc]
    if instruction.mnemonic == "fail" and source.is_basic and len(calls) > 1:
        # The two cells on top are the error's name.
        routine = source.routine(calls[1])
        line = source.text(source.blame(calls))
        return _runtime_detail(routine, cpu.stack[:-2], cpu.memory, line)
    if instruction.mnemonic != "sys":
        return fault.detail
    name = cpu.ports[instruction.operand].name
    detail = fault.detail
    if service := SERVICES.get(name):
        if isinstance(fault, BadAddress):
            detail = _name_address(fault, service, cpu.stack)
        if source.is_basic and service.commands:
            used = _used(service.commands, source.text(source.blame(calls)))
            name = " or ".join(used or service.commands)
    return printable(f"{name}: {detail}")


def _runtime_detail(routine: str, stack: Sequence[int], memory: Memory, line: str) -> str:
    """For the checks that library/basic/errors.asm makes without a service."""
    match routine, stack:
        case "refuse_value", [*_, value, limit]:
            return must_be(_argument(line, limit), value, span(0, limit - 1))
        case "refuse_negative", [*_, value]:
            return must_be(_argument(line, NO_LIMIT), value, "0 or more")
        case "refuse_digits", [*_, count]:
            return must_be("HEX$: the number of digits", count, span(1, 5))
        case "refuse_index", [*_, index, array]:
            return _subscript_detail([index], array, memory)
        case "refuse_indices", [*_, row, column, array]:
            return _subscript_detail([row, column], array, memory)
        case "refuse_sprite", [*_, index]:
            return must_be("id", index % COUNT, "a sprite that has been set")
        case "refuse_panel", _:
            return "PNLTYPE: the panel must be OFF, PNL, KYA, KYM or KYK"
        case "refuse_cells", _:
            return "the text must have 4 hexadecimal digits for each cell"
    return ""


def _argument(line: str, limit: int | None) -> str:
    """The command and the argument that a check with this limit belongs to."""
    used = _used(CHECKED_COMMANDS, line)
    if not used:
        return "an argument"
    names = {CHECKED_COMMANDS[command].get(limit, "an argument") for command in used}
    name = names.pop() if len(names) == 1 else "an argument"
    return f"{' or '.join(used)}: {name}"


def _subscript_detail(subscripts: list[int], array: int, memory: Memory) -> str:
    """`array` is the address of the cells that library/basic/arrays.asm describes."""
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


def _name_address(fault: BadAddress, service: Service, stack: Sequence[int]) -> str:
    """The memory knows only the address, so look for the argument that holds it."""
    takes, _ = isa.arity(service.effect)
    meanings = dict(service.arguments)
    for name, value in zip(service.effect.split(), stack[len(stack) - takes :], strict=False):
        if value == fault.address and meanings.get(name, "").startswith("the address"):
            return f"{name} is {value & 0xFFFF_FFFF:#x}, but {fault.detail}"
    return fault.detail


def _used(commands: Iterable[str], line: str) -> list[str]:
    """Several commands may share a check, and the line shows which of them were used."""
    code = re.sub(r"\"[^\"]*\"?|'.*", " ", line.upper())
    words = re.findall(r"[A-Z_@][A-Z0-9_]*\$?", code)
    return [command for command in commands if command in words]
