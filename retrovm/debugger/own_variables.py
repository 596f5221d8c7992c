"""Finds each call's own copy of the variables that a recursive routine keeps while it calls."""

from collections import defaultdict

from retrovm.basic.values import CELL_BYTES
from retrovm.machine import Machine
from retrovm.symbols import SAVED_CELLS, Symbol


def moved_variables(machine: Machine) -> list[dict[int, int]]:
    """For each of `machine.calls`: from a variable's address, to where that call's own is now."""
    source_map, calls = machine.rom.map, machine.calls
    if not source_map.saved_cells:
        return [{}] * len(calls)
    saved_by: dict[int, list[int]] = defaultdict(list)
    for call, variable in source_map.saved_cells:
        saved_by[call].append(variable)

    address, *outer_calls = calls
    # The nearest such call above the next instruction may have only just returned.
    latest = max((call for call in saved_by if call < address), default=-1)
    cell = source_map.address(SAVED_CELLS)
    saved = []
    for call in [*reversed(outer_calls), latest]:
        variables = saved_by[call]
        saved.append({each: cell + CELL_BYTES * n for n, each in enumerate(variables)})
        cell += CELL_BYTES * len(variables)

    moved = [_not_yet_restored(machine, latest, saved.pop())]
    for own in reversed(saved):
        moved.append(moved[-1] | own)
    return moved


def _not_yet_restored(machine: Machine, call: int, saved: dict[int, int]) -> dict[int, int]:
    """The code just after a call sets its variables again, and `finish` stops before that."""
    for address in range(call + 1, machine.cpu.pc):
        instruction = machine.cpu.program[address]
        if instruction.mnemonic == "set":
            saved.pop(instruction.operand, None)
        if not saved:
            break
    return saved


def as_moved(symbol: Symbol, moved: dict[int, int]) -> Symbol:
    if symbol.kind == "variable" and symbol.value in moved:
        return symbol._replace(value=moved[symbol.value])
    return symbol
