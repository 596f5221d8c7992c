"""Finds the calls that must keep locals and loop counts, and the `.var`s that recursion spoils."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from retrovm.assembler.expressions import Definition
from retrovm.assembler.flow import Flow
from retrovm.assembler.lexer import Mistake, Report, Token
from retrovm.assembler.program import Statement

MAX_VISITS = 5_000_000


class CellOwner(NamedTuple):
    """A routine with its locals, or a `for` loop with its index and count."""

    token: Token
    entry: int  # Passing here overwrites the cells.
    text: range  # the code that can see them
    cells: list[Definition]


def cells_to_save(
    flow: Flow, owners: Iterable[CellOwner], report: Report
) -> dict[int, list[Definition]]:
    """What each call keeps, by its address.

    A call keeps an owner's cells if it can lead to the owner's entry without passing another call
    in the owner's text. That one would keep them itself, with all that was stored until then.
    """
    saved: dict[int, list[Definition]] = defaultdict(list)
    recursive = flow.recursive_calls
    for token, entry, text, cells in owners:
        in_text = recursive[bisect_left(recursive, text.start) : bisect_left(recursive, text.stop)]
        calls = {call for call in in_text if flow.groups[call] == flow.groups[entry]}
        leading_back = flow.leading_to([entry], not_entering=calls) if calls else set()
        for call in calls:
            if flow.callees[call] in leading_back:
                saved[call] += cells
        if flow.visits > MAX_VISITS:
            report.fatal(
                Mistake(token, "too many recursive routines and loops share too much code")
            )
    return dict(sorted(saved.items()))


def warn_of_shared_variables(
    code: list[Statement], flow: Flow, variables: Iterable[Definition], report: Report
) -> None:
    """Warns where a variable is set, may be set again by a recursive call, and is then read."""
    recursive_groups = {flow.groups[call] for call in flow.recursive_calls}
    uses: dict[tuple[str, int | None], set[int]] = defaultdict(set)
    for address, statement in enumerate(code):
        if statement.mnemonic in ("get", "set"):
            uses[statement.mnemonic, statement.value].add(address)
    for variable in variables:
        sets, gets = uses["set", variable.value], uses["get", variable.value]
        if flow.visits > MAX_VISITS:
            return
        if not any(flow.groups[address] in recursive_groups for address in sets):
            continue
        if calls := _spoiling_calls(flow, sets, gets):
            assert variable.token
            name = variable.token.text
            message = (
                f"this recursive call can change '{name}', which is read after it; "
                f"to give each call its own, write '.local {name}' in place of '.var'"
            )
            report.warn(code[calls[0]].token, message)


def _spoiling_calls(flow: Flow, sets: set[int], gets: set[int]) -> list[int]:
    leading_to_set = flow.leading_to(sets)

    def may_set(address: int) -> bool:
        return address in sets or flow.callees.get(address) in leading_to_set

    after_set = flow.search(sets, flow.steps_from)
    before_get = flow.search(gets, lambda at: [a for a in flow.steps_to(at) if not may_set(a)])
    return [
        call
        for call in flow.recursive_calls
        if call in after_set and may_set(call) and call + 1 in before_get
    ]
