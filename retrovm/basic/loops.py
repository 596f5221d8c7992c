"""FOR and NEXT. They pair up only at run time, so the text gives no more than two clues.

One is where a loop that runs zero times goes on, which is decided by reading ahead. The other is
which FOR a NEXT most likely belongs to, which gives it a fast path.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(eq=False)
class ForLoop:
    label: str
    variable: str
    advance: str  # steps the variable, and leaves whether to go round again
    line: int
    cost: int = 0  # of its limit and step, which each NEXT works out again
    has_end: bool = False


class _Search:
    """Loops that are still looking for their NEXT, by depth. The last group is at depth 1."""

    def __init__(self) -> None:
        self.groups: deque[list[ForLoop]] = deque()
        self.by_variable: dict[str, list[ForLoop]] = {}

    def open(self, loop: ForLoop) -> None:
        self.groups.append([loop])
        self.by_variable.setdefault(loop.variable, []).append(loop)

    def close(self, variable: str) -> list[ForLoop]:
        if not variable:
            return self.groups.pop() if self.groups else []
        if len(self.groups) > 1:  # another loop's NEXT cannot take the depth below 1
            smaller, larger = sorted([self.groups.pop(), self.groups.pop()], key=len)
            larger += smaller
            self.groups.append(larger)
        return self.by_variable.pop(variable, [])

    def absorb(self, other: "_Search") -> None:
        for depth, group in enumerate(reversed(other.groups), 1):
            if depth > len(self.groups):
                self.groups.appendleft([])
            self.groups[-depth] += group
        for variable, loops in other.by_variable.items():
            self.by_variable.setdefault(variable, []).extend(loops)


class Loops:
    def __init__(self) -> None:
        self._all: list[ForLoop] = []
        self._latest: dict[str, ForLoop] = {}  # for each variable, and under "" for any
        # What follows an IF on its line is hidden from every search that began before the IF.
        self._main = self._search = _Search()

    def begin_branch(self) -> None:
        self.end_line()
        self._search = _Search()

    def end_line(self) -> None:
        if self._search is not self._main:
            self._main.absorb(self._search)
        self._search = self._main

    def open(self, loop: ForLoop) -> None:
        self._all.append(loop)
        self._latest[loop.variable] = self._latest[""] = loop
        self._search.open(loop)

    def likely(self, variable: str) -> ForLoop | None:
        """The loop that a NEXT of this variable, or of none, most likely ends."""
        if variable:
            return self._latest.get(variable)
        for search in (self._search, self._main):
            innermost = search.groups[-1] if search.groups else []
            while innermost and innermost[-1].has_end:
                innermost.pop()
            if innermost:
                return innermost[-1]
        return self._latest.get("")

    def close(self, variable: str) -> list[ForLoop]:
        """The loops that go on from this NEXT when they run zero times."""
        ended = [loop for loop in self._search.close(variable) if not loop.has_end]
        for loop in ended:
            loop.has_end = True
        return ended

    def without_end(self) -> Iterator[ForLoop]:
        return (loop for loop in self._all if not loop.has_end)
