"""Which calls are replaced by a copy of their routine, and which code is too rare to translate."""

from collections.abc import Collection

from retrovm.native.layout import MAX_INLINED_DEPTH
from retrovm.native.profile import Profile
from retrovm.vm import DecodedProgram

# These count a routine's instructions, with those of all that it calls.
MAX_INLINED = 56
MAX_INLINED_IF_HOT = 400
MAX_GUARDED = 12
_TOO_BIG = MAX_INLINED_IF_HOT + 1

MAX_CYCLES = 1 << 28  # of one instruction, so that sums of them fit in a cell
MAX_SEEDS = 32


class Inliner:
    def __init__(
        self, program: DecodedProgram, profile: Profile, wrong_guesses: Collection[int]
    ) -> None:
        """Nothing is guessed again about the calls at `wrong_guesses`."""
        self.program, self.profile, self._wrong_guesses = program, profile, wrong_guesses
        self._rare: dict[int, bool] = {}
        self._sizes: dict[int, int] = {}
        self._bodies: dict[int, set[int]] = {}  # the addresses of each routine that was measured

    def callee(self, site: int) -> int | None:
        """The routine that is called there. For a computed call it is a guess, to be checked."""
        row = self.program[site]
        if row.flow == "computed call" and site not in self._wrong_guesses:
            return self.profile.only_target(site)
        return row.operand if row.flow == "call" else None

    def inlines(self, site: int) -> bool:
        routine = self.callee(site)
        limit = MAX_INLINED_IF_HOT if self.profile.is_hot_call(site) else MAX_INLINED
        return routine is not None and self.size(routine) <= limit

    def size(self, routine: int) -> int:
        return self._size(routine, 0)

    def hottest(self, entries: Collection[int]) -> list[int]:
        """Addresses to translate from. The heat of an inlined routine counts for its callers."""
        heat = {address: counts.heat for address, counts in self.profile.counts.items()}
        inlined: set[int] = set()
        for site, counts in self.profile.counts.items():
            routine = self.callee(site)
            if routine is not None and counts.jumps and self.inlines(site):
                inlined |= self._bodies[routine]
                heat[site + 1] = heat.get(site + 1, 0) + counts.jumps * self._sizes[routine]
        hot = [address for address in heat if heat[address] and address not in entries]
        outside = [address for address in hot if address not in inlined]
        return sorted(outside or hot, key=lambda address: -heat[address])[:MAX_SEEDS]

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
        """`if  long_routine  endif` in an inlined routine is its slow path, unless seen to run."""
        row, before = self.program[site], self.program[site - 1]
        is_guarded = row.flow == "call" and before.flow == "branch" and before.operand == site + 1
        has_run = site in self._wrong_guesses or self.profile.only_target(site) is not None
        if not is_guarded or has_run:
            return False
        if site not in self._rare:
            # It is decided once, since a routine's size is provisional while it is being measured.
            self._rare.setdefault(site, self._size(row.operand, depth) > MAX_GUARDED)
        return self._rare[site]

    def _size(self, routine: int, depth: int) -> int:
        if routine not in self._sizes:
            self._sizes[routine] = _TOO_BIG  # which is what it is, should it call itself
            if depth < MAX_INLINED_DEPTH:
                self._sizes[routine] = self._measure(routine, depth + 1)
        return self._sizes[routine]

    def _measure(self, routine: int, depth: int) -> int:
        size, waiting = 0, [routine]
        seen = self._bodies[routine] = set()
        while waiting and size < _TOO_BIG:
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
                case "call" | "computed call":
                    callee = self.callee(address)
                    size += _TOO_BIG if callee is None else self._size(callee, depth)
                    waiting.append(address + 1)
                case "wait" | "computed jump":
                    return _TOO_BIG
        return size
