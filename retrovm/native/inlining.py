"""Which calls are replaced by a copy of their routine, and which code is too rare to translate."""

from collections.abc import Sequence

from retrovm.vm import Decoded

MAX_INSTRUCTIONS = 56  # of a routine that is copied, with all that it calls
MAX_GUARDED = 12
MAX_CYCLES = 1 << 28  # of one instruction, so that sums of them fit in a cell
_TOO_BIG = MAX_INSTRUCTIONS + 1


class Inliner:
    def __init__(self, program: Sequence[Decoded]) -> None:
        self.program = program
        self._common: set[int] = set()  # calls that looked rare, and turned out not to be
        self._rare: dict[int, bool] = {}
        self._sizes: dict[int, int] = {}

    def inlines(self, site: int) -> bool:
        mnemonic, routine, _, _ = self.program[site]
        return mnemonic == "call" and self._size(routine, 0) <= MAX_INSTRUCTIONS

    def is_last(self, address: int) -> bool:
        """Does this lead straight to the end of the run?"""
        for _ in range(8):
            mnemonic, operand, _, cycles = self.program[address]
            if mnemonic in ("fail", "halt") or cycles > MAX_CYCLES:
                return True
            if mnemonic not in ("push", "call"):
                break
            address = operand if mnemonic == "call" else address + 1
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

    def note_common(self, site: int) -> None:
        self._common.add(site)
        self._sizes, self._rare = {}, dict.fromkeys(self._common, False)

    def _size(self, routine: int, depth: int) -> int:
        if routine not in self._sizes:
            self._sizes[routine] = _TOO_BIG  # which is what it is, should it call itself
            if depth < MAX_INSTRUCTIONS:
                self._sizes[routine] = self._measure(routine, depth + 1)
        return self._sizes[routine]

    def _measure(self, routine: int, depth: int) -> int:
        size, seen, waiting = 0, set(), [routine]
        while waiting and size <= MAX_INSTRUCTIONS:
            address = waiting.pop()
            if address in seen or self.is_last(address) or self.is_rare_call(address, depth):
                continue
            seen.add(address)
            mnemonic, operand, _, _ = self.program[address]
            if mnemonic in ("wait", "jumpi", "calli"):
                return _TOO_BIG
            size += 1 + (self._size(operand, depth) if mnemonic == "call" else 0)
            waiting += [operand] if mnemonic in ("jump", "jz", "jnz") else []
            waiting += [] if mnemonic in ("jump", "ret") else [address + 1]
        return size
