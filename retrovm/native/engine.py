"""Shares a run between the interpreter and native code. Either way the result is the same."""

from time import perf_counter
from typing import TYPE_CHECKING

from retrovm.native.layout import MAX_RETURNS, MAX_STACK
from retrovm.rom import Rom
from retrovm.vm import Cpu, Outcome

if TYPE_CHECKING:
    from retrovm.native.translated import Translated

WARM_UP_SECONDS = 0.03  # of interpreting, before the translator is even imported
HOT_SECONDS = 0.03  # of interpreting that a new region would have saved
SHORT_SECONDS = 0.00004  # a frame this short gains nothing from native code
TURN_SECONDS = 0.003  # of interpreting, before the caller gets a look in
MAX_STOPS = 64

# These are in interpreted instructions.
STRIDE = 300  # between two looks at where the interpreter is
VISIT_COST = 60  # of entering and leaving native code
SERVICE_COST = 7  # of a call back from it
HOP_COST = 8  # of stopping after a jump to look for an entry
MAX_DEBT = 3000  # that all these may lose, before native code rests
REST = 100_000


class Hybrid:
    def __init__(self, cpu: Cpu, rom: Rom, is_eager: bool) -> None:
        """Unless eager, it translates only what is hot, and stays out of code that loses by it."""
        self.in_background = False  # for a host that must never wait for a translation
        self.native_cycles = 0
        self._cpu, self._is_eager = cpu, is_eager
        self._translated: Translated | None = None
        self._warmth = WARM_UP_SECONDS if is_eager else 0.0
        self._debt = 0.0
        self._rest_cycles = 0
        # Pacing makes some programs' instructions cost many times what others' do.
        source_map = rom.map
        library = (s.address for s in source_map.spans if source_map.sources[s.source].library)
        own = cpu.program[: next(library, None)][:5000] or cpu.program[:1]
        self._instruction_cycles = sum(min(row.cycles, 600) for row in own) / len(own)
        self._stride = int(STRIDE * self._instruction_cycles)

    def run(self, deadline: int, limit: int) -> Outcome:
        """Like `Cpu.run`, but may come back with "cycles" before the limit."""
        cpu = self._cpu
        if limit - cpu.cycles == 1 or len(cpu.stops) > MAX_STOPS:
            return cpu.run(deadline, min(limit, cpu.cycles + 30 * self._stride))
        if self._rest_cycles > 0 or self._warmth < WARM_UP_SECONDS:
            return self._interpret(deadline, limit)
        if not self._translated:
            from retrovm.native.translated import Translated

            self._translated = Translated(cpu)
        if self._translated.is_spent and not self._translated.runtime:
            self._rest_cycles = 1 << 62
        return self._alternate(self._translated, deadline, limit)

    def _interpret(self, deadline: int, limit: int) -> Outcome:
        cpu = self._cpu
        began, before = perf_counter(), cpu.cycles
        outcome = cpu.run(deadline, min(limit, before + 30 * self._stride))
        if (seconds := perf_counter() - began) > SHORT_SECONDS:
            self._warmth += seconds
        self._rest_cycles -= cpu.cycles - before
        return outcome

    def _alternate(self, translated: "Translated", deadline: int, limit: int) -> Outcome:
        cpu = self._cpu
        if translated.has_news:
            translated.collect()
        if cpu.stops is not translated.variant.stops:
            translated.follow_stops()
        variant, interpreted = translated.variant, 0.0
        while interpreted < TURN_SECONDS and self._rest_cycles <= 0:
            has_room = len(cpu.stack) <= MAX_STACK and len(cpu.returns) <= MAX_RETURNS
            if cpu.pc in translated.entries and has_room:
                reason = self._visit(translated, max(0, min(deadline, limit) - cpu.cycles))
                if reason == "wait":
                    return "waited"
                if reason == "budget":
                    return cpu.run(deadline, limit)
                interpreted += TURN_SECONDS / 100

            # An early deadline stops the interpreter just after a jump, where entries are.
            hot = None if translated.is_spent else translated.hot_address()
            is_near = self._is_eager or cpu.pc in translated.touched
            self._owe(HOP_COST * (is_near and hot is None))
            began = perf_counter()
            outcome = cpu.run(min(deadline, cpu.cycles + (0 if is_near else self._stride)), limit)
            seconds = perf_counter() - began
            interpreted += seconds
            if hot is not None and (
                outcome == "frame" or seconds > SHORT_SECONDS or self._is_eager
            ):
                seconds += SHORT_SECONDS / 2 * (hot in variant.missed)
                variant.heat[hot] = variant.heat.get(hot, 0) + seconds
                variant.total_heat += seconds
                if variant.total_heat > self._patience(translated):
                    translated.grow(self.in_background)
            if outcome != "frame" or cpu.cycles >= deadline:
                return outcome
        return "cycles"

    def _patience(self, translated: "Translated") -> float:
        if self._is_eager:
            return HOT_SECONDS / 30 if translated.entries else 0
        return HOT_SECONDS if translated.runtime else HOT_SECONDS / 3

    def _visit(self, translated: "Translated", budget: int) -> str:
        cpu, runtime = self._cpu, translated.runtime
        assert runtime
        before = cpu.cycles
        way_out = runtime.run(budget)
        spent = cpu.cycles - before
        self.native_cycles += spent
        gain = (spent - runtime.service_cycles) / self._instruction_cycles
        self._owe(VISIT_COST + SERVICE_COST * runtime.services - gain, spent)
        translated.note_exit(way_out)
        return way_out.reason if way_out else "other"

    def _owe(self, instructions: float, spent: int = 0) -> None:
        self._debt = max(-MAX_DEBT, self._debt + instructions)
        if self._debt > MAX_DEBT and not self._is_eager:
            # Long enough that another try costs little beside it.
            self._rest_cycles = int(max(REST * self._instruction_cycles, 30 * spent))
            self._debt = 0
