"""Ways to look at every instruction of a run: the trace and the profile."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from retrovm import isa
from retrovm.assembler.listing import Disassembler
from retrovm.common.errors import printable
from retrovm.core.symbols import Place
from retrovm.machine import Machine
from retrovm.vm import Outcome

TRACED_CELLS = 8
ROWS_SHOWN = 20
MAX_PATHS = 20_000


class Tracer:
    """Writes a line before each instruction."""

    def __init__(self, machine: Machine, write: Callable[[str], None]) -> None:
        self._machine, self._write = machine, write
        self._disassembler = Disassembler(machine.rom)
        self._described: dict[int, str] = {}
        self._inner = machine.add_probe(self._run)

    def _run(self, deadline: int, limit: int) -> Outcome:
        cpu = self._machine.cpu
        while cpu.cycles < limit:
            if cpu.is_stopped:
                return "until"
            if cpu.pc not in self._described:
                place = str(self._machine.rom.map.place(cpu.pc))
                self._described[cpu.pc] = (
                    f"{place:<24} {self._disassembler.instruction(cpu.pc):<24}"
                )
            cells = " ".join(map(str, cpu.stack[-TRACED_CELLS:]))
            more = "... " if len(cpu.stack) > TRACED_CELLS else ""
            self._write(f"{cpu.cycles:>10}  {self._described[cpu.pc]} [{more}{cells}]")
            if (outcome := self._inner(deadline, cpu.cycles + 1)) != "cycles":
                return outcome
        return "cycles"


class Profile(NamedTuple):
    """`own` and `lines` each add up to the run's cycles. `total` includes what was called."""

    own: Counter[str]
    total: Counter[str]
    lines: Counter[Place]  # the library's work counts for the line that called it


class Profiler:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._inner = machine.add_probe(self._run)
        self._counted = machine.cycles  # after going back, the same cycles do not count again
        self._strides = _strides(machine)
        self._spent: Counter[tuple[int, ...]] = Counter()  # by return stack and address
        self._profile = Profile(Counter(), Counter(), Counter())

    def _run(self, deadline: int, limit: int) -> Outcome:
        cpu, spent, strides, inner = self._machine.cpu, self._spent, self._strides, self._inner
        if len(spent) > MAX_PATHS:
            self.profile()
        while (before := cpu.cycles) < limit:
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

    def profile(self) -> Profile:
        source_map, (own, total, lines) = self._machine.rom.map, self._profile
        for path, cycles in self._spent.items():
            calls = source_map.visible([address - 1 for address in reversed(path)])
            routines = [source_map.routine(address) for address in dict.fromkeys(calls)]
            own[routines[0]] += cycles
            total.update(dict.fromkeys(routines, cycles))
            lines[source_map.blame(calls)] += cycles
        self._spent.clear()
        return self._profile

    def report(self) -> Iterator[str]:
        own, total, lines = self.profile()
        whole = own.total()

        def share(cycles: int) -> str:
            return f"{cycles:>14} {cycles / max(whole, 1):>6.1%}"

        def table(counts: list[tuple[int, str]], rest: str) -> Iterator[str]:
            counts.sort(key=lambda row: -row[0])
            yield from (f"{share(cycles)}  {text}" for cycles, text in counts[:ROWS_SHOWN])
            if others := counts[ROWS_SHOWN:]:
                yield f"{share(sum(cycles for cycles, _ in others))}  {len(others)} {rest}"
            yield f"{share(whole)}  in all"

        yield f"{'own cycles':>14} {'':6}  {'total cycles':>14} {'':6}  routine"
        yield from table([(own[name], f"{share(total[name])}  {name}") for name in +total], "more")
        yield f"\n{'cycles':>14} {'':6}  line"
        text = self._machine.rom.map.text
        quoted = [(n, f"{place}  {text(place).strip()[:60]}") for place, n in (+lines).items()]
        yield from table([(n, printable(row)) for n, row in quoted], "more lines")


def _strides(machine: Machine) -> list[int]:
    """From each address, the cycles up to the next jump, line or label."""
    source_map, program = machine.rom.map, machine.cpu.program
    starts = {span.address for span in source_map.spans} | {s.value for s in source_map.labels}
    jumps = {row.mnemonic for row in isa.GROUPS["Control"]}
    strides, cycles = [], 0
    for address in reversed(range(len(program))):
        ends = program[address].mnemonic in jumps or address + 1 in starts or not source_map.spans
        cycles = program[address].cycles + (0 if ends else cycles)
        strides.append(cycles)
    return strides[::-1]
