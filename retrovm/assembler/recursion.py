"""Refuses a `for` loop that could start again while it runs, since it has only one index."""

from retrovm import isa
from retrovm.assembler.expressions import Definition
from retrovm.assembler.lexer import Mistake, Report
from retrovm.assembler.program import CountedLoop, Statement

MAX_VISITS = 2_000_000


def check_loops(
    code: list[Statement], loops: list[CountedLoop], labels: list[Definition], report: Report
) -> None:
    if not loops:
        return
    never_returning = {label.value for label in labels if label.never_returns}
    starts = {loop.start.value or 0 for loop in loops}
    loops_under: dict[int, set[int]] = {}  # For each routine, the loops that calling it may run.
    visits = 0
    for opener, start, end in loops:
        for statement in code[start.value : end.value]:
            visits += 1
            if statement.mnemonic != "call" or statement.value in never_returning:
                continue
            if statement.value not in loops_under:
                reached = _reachable(code, statement.value, never_returning)
                loops_under[statement.value] = reached & starts
                visits += len(reached)
            if visits > MAX_VISITS:
                report.fatal(Mistake(opener, "too many loops call too much code to check"))
            if start.value in loops_under[statement.value]:
                message = (
                    f"this call can come back to the '{opener.text}' on line {opener.line.number} "
                    "and spoil its count; in a recursive routine, count on the stack with 'begin'"
                )
                report.add(Mistake(statement.token, message))


def _reachable(code: list[Statement], entry: int, never_returning: set[int | None]) -> set[int]:
    """What may run before the routine at `entry` returns. Computed calls are not followed."""
    reached: set[int] = set()
    pending = [entry]
    while pending:
        address = pending.pop()
        if address in reached or address in never_returning or address >= len(code):
            continue
        reached.add(address)
        statement = code[address]
        if not statement.mnemonic:
            continue  # It has a mistake that is reported already.
        row = isa.BY_MNEMONIC[statement.mnemonic]
        if row.operand == "label":
            pending.append(statement.value)
        if row.falls_through and not (row.flow == "call" and statement.value in never_returning):
            pending.append(address + 1)
    return reached
