"""Ways to look at every instruction of a run: the trace and the profile."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from retrovm import isa
from retrovm.assembler.listing import Disassembler
from retrovm.errors import printable
from retrovm.machine import Machine
from retrovm.symbols import SourcePlace
from retrovm.vm import Outcome

TRACED_CELLS = 8
ROWS_SHOWN = 20
QUOTED_CHARACTERS = 60
MAX_PATHS = 20_000


class Tracer:
    """Writes a line before each instruction."""

    def __init__(self, machine: Machine, write: Callable[[str], None]) -> None:
        self._machine = machine
        self._write = write
        self._disassembler = Disassembler(machine.rom)
        self._described: dict[int, str] = {}
        self._inner = machine.add_probe(self._run)

    def _run(self, deadline: int, limit: int) -> Outcome:
        cpu = self._machine.cpu
        while cpu.cycles < limit:
            if cpu.is_stopped:
                return "until"
            cells = " ".join(map(str, cpu.stack[-TRACED_CELLS:]))
            more = "... " if len(cpu.stack) > TRACED_CELLS else ""
            self._write(f"{cpu.cycles:>10}  {self._describe(cpu.pc)} [{more}{cells}]")
            outcome = self._inner(deadline, cpu.cycles + 1)
            if outcome != "cycles":
                return outcome
        return "cycles"

    def _describe(self, address: int) -> str:
        if address not in self._described:
            place = str(self._machine.rom.map.place(address))
            instruction = self._disassembler.instruction(address)
            self._described[address] = f"{place:<24} {instruction:<24}"
        return self._described[address]


class CycleProfile(NamedTuple):
    """`own` and `lines` each add up to the run's cycles. `total` includes what was called."""

    own: Counter[str]
    total: Counter[str]
    lines: Counter[SourcePlace]  # the library's work counts for the line that called it


class Profiler:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._inner = machine.add_probe(self._run)
        self._strides = _strides(machine)
        self.reset()

    def reset(self) -> None:
        """Count afresh from this moment."""
        self._counted = self._machine.cycles  # after going back, the same cycles do not count again
        self._spent: Counter[tuple[int, ...]] = Counter()  # by return stack and address
        self._profile = CycleProfile(Counter(), Counter(), Counter())

    def _run(self, deadline: int, limit: int) -> Outcome:
        cpu, spent, strides, inner = self._machine.cpu, self._spent, self._strides, self._inner
        if len(spent) > MAX_PATHS:
            self.profile()  # Adding up the paths lets them go.
        while cpu.cycles < limit:
            before = cpu.cycles
            # Like the return addresses, the last of a path is one past its instruction.
            path = (*cpu.returns, cpu.pc + 1)
            try:
                outcome = inner(deadline, min(limit, before + strides[cpu.pc]))
            finally:
                if cpu.cycles > self._counted:
                    spent[path] += cpu.cycles - before
                    self._counted = cpu.cycles
            if outcome != "cycles":
                return outcome
        return "cycles"

    def profile(self) -> CycleProfile:
        source_map = self._machine.rom.map
        own, total, lines = self._profile
        for path, cycles in self._spent.items():
            calls = source_map.visible([address - 1 for address in reversed(path)])
            routines = [source_map.routine(address) for address in dict.fromkeys(calls)]
            own[routines[0]] += cycles
            for routine in dict.fromkeys(routines):  # A recursive routine counts once.
                total[routine] += cycles
            lines[source_map.blame(calls)] += cycles
        self._spent.clear()
        return self._profile

    def report(self) -> Iterator[str]:
        own, total, lines = self.profile()
        in_all = own.total()

        routine_rows = [
            (own[name], f"{_share(cycles, in_all)}  {name}")
            for name, cycles in total.items()
            if cycles > 0
        ]
        yield f"{'own cycles':>14} {'':6}  {'total cycles':>14} {'':6}  routine"
        yield from _table(routine_rows, in_all, "more")

        line_rows = [(cycles, self._quote(place)) for place, cycles in lines.items() if cycles > 0]
        yield f"\n{'cycles':>14} {'':6}  line"
        yield from _table(line_rows, in_all, "more lines")

    def _quote(self, place: SourcePlace) -> str:
        text = self._machine.rom.map.text(place).strip()
        return printable(f"{place}  {text[:QUOTED_CHARACTERS]}")


def _share(cycles: int, in_all: int) -> str:
    return f"{cycles:>14} {cycles / max(in_all, 1):>6.1%}"


def _table(rows: list[tuple[int, str]], in_all: int, name_of_rest: str) -> Iterator[str]:
    """The rows with the most cycles, one row for all the others, and the sum."""
    rows = sorted(rows, key=lambda row: row[0], reverse=True)
    for cycles, text in rows[:ROWS_SHOWN]:
        yield f"{_share(cycles, in_all)}  {text}"
    if others := rows[ROWS_SHOWN:]:
        their_cycles = sum(cycles for cycles, _ in others)
        yield f"{_share(their_cycles, in_all)}  {len(others)} {name_of_rest}"
    yield f"{_share(in_all, in_all)}  in all"


def _strides(machine: Machine) -> list[int]:
    """From each address, the cycles up to the next jump, line or label."""
    source_map, program = machine.rom.map, machine.cpu.program
    starts = {span.address for span in source_map.spans}
    starts |= {label.value for label in source_map.labels}
    strides = [instruction.cycles for instruction in program]
    if not source_map.spans:  # Without source, each instruction is a line of its own.
        return strides
    for address in reversed(range(len(program) - 1)):
        flow = isa.BY_MNEMONIC[program[address].mnemonic].flow
        if flow == "next" and address + 1 not in starts:
            strides[address] += strides[address + 1]
    return strides
