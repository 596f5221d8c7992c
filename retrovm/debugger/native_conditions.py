"""Lets the native engine run past breakpoints whose conditions are surely false."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from retrovm.debugger import compiled
from retrovm.debugger.expressions import Expression
from retrovm.machine import Machine
from retrovm.native.conditions import Conditions


def conditions_of(breakpoints: Iterable[tuple[Collection[int], Expression | None]]) -> Conditions:
    """From the addresses and the condition of each breakpoint. Several may share an address."""
    codes: dict[int, compiled.Code] = {}
    for addresses, condition in breakpoints:
        code = condition.code if condition else None
        for address in addresses:
            if address in codes:
                codes[address] = compiled.binary("||", codes[address], code)
            else:
                codes[address] = code
    return {at: code.steps for at, code in codes.items() if isinstance(code, compiled.NumberCode)}


@contextmanager
def skipping_false_conditions(
    machine: Machine, conditions: Conditions, needed: Collection[int]
) -> Iterator[None]:
    """Meanwhile a run may pass a stop whose condition is false, unless that stop is `needed`."""
    if machine.native:
        machine.native.conditions = {at: conditions[at] for at in conditions if at not in needed}
    try:
        yield
    finally:
        if machine.native:
            machine.native.conditions = {}
