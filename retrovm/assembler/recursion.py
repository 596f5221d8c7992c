"""Finds the calls that must keep locals and loop counts, and the names that recursion spoils."""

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
    of the owner's. That one would keep them itself, with all that was stored until then.
    """
    saved: dict[int, list[Definition]] = defaultdict(list)
    recursive: dict[int, set[int]] = defaultdict(set)
    for call in flow.recursive_calls:
        recursive[flow.groups[call]].add(call)
    for token, entry, text, cells in owners:
        if flow.groups[entry] not in recursive:
            continue
        calls = recursive[flow.groups[entry]] & _with_detours(flow, entry, text)
        leading_back = flow.leading_to([entry], not_entering=calls) if calls else set()
        for call in calls:
            if flow.callees[call] in leading_back:
                saved[call] += cells
        if flow.visits > MAX_VISITS:
            report.fatal(
                Mistake(token, "too many recursive routines and loops share too much code")
            )
    return dict(sorted(saved.items()))


def _with_detours(flow: Flow, entry: int, text: range) -> set[int]:
    """An owner's text, and the code that it may jump out to and back from."""
    leading_in = flow.search(text, lambda at: () if at == entry else flow.steps_to(at))
    return flow.search(text, lambda at: leading_in.intersection(flow.steps_from(at)))


def warn_of_shared_variables(
    code: list[Statement],
    flow: Flow,
    variables: Iterable[Definition],
    saved: dict[int, list[Definition]],
    report: Report,
) -> None:
    """Warns where a variable is set, may be set again by a recursive call, and is then read."""
    recursive_groups = {flow.groups[call] for call in flow.recursive_calls}
    uses: dict[tuple[str, int | None], set[int]] = defaultdict(set)
    for address, statement in enumerate(code):
        if statement.mnemonic in ("get", "set"):
            uses[statement.mnemonic, statement.value].add(address)
    keepers: dict[int | None, set[int]] = defaultdict(set)
    for call, cells in saved.items():
        for cell in cells:
            keepers[cell.value].add(call)
    for variable in variables:
        sets, gets = uses["set", variable.value], uses["get", variable.value]
        if flow.visits > MAX_VISITS:
            return
        if not any(flow.groups[address] in recursive_groups for address in sets):
            continue
        # A local is spoiled only by a recursion that goes round every call that keeps it.
        keeping = keepers[variable.value]
        for call in _spoiling_calls(flow, sets, gets):
            if call not in keeping and flow.callees[call] in flow.leading_to([call], keeping):
                report.warn(code[call].token, _warning(variable))
                break


def _warning(variable: Definition) -> str:
    assert variable.token
    name = variable.token.text
    advice = "below the label that recurses" if variable.is_local else "in place of '.var'"
    return (
        f"this recursive call can change '{name}', which is read after it; "
        f"to give each call its own, write '.local {name}' {advice}"
    )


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
