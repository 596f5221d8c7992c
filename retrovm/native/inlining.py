"""Which calls are replaced by a copy of their routine, and which code is too rare to translate."""

from collections.abc import Sequence
from functools import cached_property

from retrovm.native.layout import MAX_INLINED
from retrovm.vm import Decoded

MAX_GUARDED = 12
MAX_CYCLES = 1 << 28  # of one instruction, so that sums of them fit in a cell
_TOO_BIG = MAX_INLINED + 1


class Inliner:
    def __init__(self, program: Sequence[Decoded]) -> None:
        self.program = program
        self._rare: dict[int, bool] = {}
        self._sizes: dict[int, int] = {}
        self._bodies: dict[int, set[int]] = {}  # the addresses of each routine that is short enough

    @cached_property
    def inlined(self) -> set[int]:
        """The addresses inside all the routines that are copied into their callers."""
        for routine in sorted({row.operand for row in set(self.program) if row.flow == "call"}):
            self._size(routine, 0)
        return set().union(*self._bodies.values())

    def inlines(self, site: int) -> bool:
        row = self.program[site]
        return row.flow == "call" and self._size(row.operand, 0) <= MAX_INLINED

    def is_last(self, address: int) -> bool:
        """Does this lead straight to the end of the run?"""
        for _ in range(8):
            row = self.program[address]
            if row.flow == "stop" or row.cycles > MAX_CYCLES:
                return True
            if row.flow == "call":
                address = row.operand
            elif row.mnemonic == "push":
                address += 1
            else:
                break
        return False

    def is_rare_call(self, site: int, depth: int = 0) -> bool:
        """`if  long_routine  endif` inside a short routine is taken for its slow path."""
        mnemonic, routine, _, _ = self.program[site]
        is_guarded = mnemonic == "call" and self.program[site - 1][:2] == ("jz", site + 1)
        if is_guarded and site not in self._rare:
            # Decided once: while a routine is being measured, its size is only provisional.
            is_rare = self._size(routine, depth) > MAX_GUARDED
            self._rare.setdefault(site, is_rare)
        return is_guarded and self._rare[site]

    def _size(self, routine: int, depth: int) -> int:
        if routine not in self._sizes:
            self._sizes[routine] = _TOO_BIG  # which is what it is, should it call itself
            if depth < MAX_INLINED:
                self._sizes[routine] = self._measure(routine, depth + 1)
        return self._sizes[routine]

    def _measure(self, routine: int, depth: int) -> int:
        size, seen, waiting = 0, set(), [routine]
        while waiting and size <= MAX_INLINED:
            address = waiting.pop()
            if address in seen or self.is_last(address) or self.is_rare_call(address, depth):
                continue
            seen.add(address)
            size += 1
            row = self.program[address]
            match row.flow:
                case "next":
                    waiting.append(address + 1)
                case "jump":
                    waiting.append(row.operand)
                case "branch":
                    waiting += [row.operand, address + 1]
                case "call":
                    size += self._size(row.operand, depth)
                    waiting.append(address + 1)
                case "wait" | "computed jump" | "computed call":
                    return _TOO_BIG
        if size <= MAX_INLINED:
            self._bodies[routine] = seen
        return size
