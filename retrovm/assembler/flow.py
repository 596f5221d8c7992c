"""Which instructions of a linked program can lead to which."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from retrovm import isa
from retrovm.assembler.program import Statement


class Flow:
    """A call leads both to what it calls and to the instruction after it. `ret` leads nowhere.

    `calli` and `jumpi` lead to one extra address after the code, and that leads to all `targets`.
    """

    def __init__(
        self, code: list[Statement], targets: Collection[int], never_returning: Collection[int]
    ) -> None:
        self.callees: dict[int, int] = {}  # of each call that may return
        self.visits = 0  # how much work the searches have done
        self._never_returning = never_returning
        self._steps: list[list[int]] = []  # what follows each instruction within one call
        self._calls: dict[int, int] = {}
        computed = len(code)
        for address, statement in enumerate(code):
            row = isa.BY_MNEMONIC[statement.mnemonic]
            destination = statement.value if row.operand == "label" else computed
            steps = [address + 1] if row.falls_through and address + 1 < len(code) else []
            if row.flow in ("jump", "branch", "computed jump"):
                steps.append(destination)
            elif row.flow in ("call", "computed call"):
                self._calls[address] = destination
                if destination in never_returning:
                    steps.clear()
                else:
                    self.callees[address] = destination
            self._steps.append(steps)
        self._steps.append(list(targets))

    def steps_from(self, address: int) -> list[int]:
        return self._steps[address]

    def steps_to(self, address: int) -> list[int]:
        return self._steps_to[address]

    def search(self, starts: Iterable[int], onward: Callable[[int], Iterable[int]]) -> set[int]:
        reached = set(starts)
        pending = list(reached)
        while pending:
            for address in onward(pending.pop()):
                if address not in reached:
                    reached.add(address)
                    pending.append(address)
        self.visits += len(reached)
        return reached

    def leading_to(self, goals: Iterable[int], not_entering: Collection[int] = ()) -> set[int]:
        """From where a goal may be reached and a return still follow, without those calls."""

        def sources(address: int) -> Iterator[int]:
            if address not in self._never_returning:
                yield from self._steps_to[address]
                yield from (call for call in self._callers[address] if call not in not_entering)

        return self.search(goals, sources)

    @cached_property
    def recursive_calls(self) -> list[int]:
        """In order, the calls that may be reached again before they return."""
        groups = self.groups
        return [call for call, callee in self.callees.items() if groups[call] == groups[callee]]

    @cached_property
    def groups(self) -> dict[int, int]:
        """Addresses have the same group if each leads to the other (Kosaraju's algorithm)."""
        groups: dict[int, int] = {}
        for root in reversed(self._in_finishing_order()):
            pending = [root]
            while pending:
                if (address := pending.pop()) not in groups:
                    groups[address] = root
                    pending += self._steps_to[address] + self._callers[address]
        return groups

    def _in_finishing_order(self) -> list[int]:
        """A depth-first walk gives each address once it has been to all that this leads to."""
        finished: list[int] = []
        seen: set[int] = set()
        pending = [(address, False) for address in range(len(self._steps))]
        while pending:
            address, is_finished = pending.pop()
            if is_finished:
                finished.append(address)
            elif address not in seen:
                seen.add(address)
                pending.append((address, True))
                pending += [(step, False) for step in self._steps[address]]
                if address in self._calls:
                    pending.append((self._calls[address], False))
        return finished

    @cached_property
    def _steps_to(self) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in self._steps]
        for address, steps in enumerate(self._steps):
            for step in steps:
                sources[step].append(address)
        return sources

    @cached_property
    def _callers(self) -> list[list[int]]:
        callers: list[list[int]] = [[] for _ in self._steps]
        for call, callee in self._calls.items():
            callers[callee].append(call)
        return callers
