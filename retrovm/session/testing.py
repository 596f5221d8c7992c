"""Runs the `.test`s of an assembly source, and gives plain results. See docs/testing.md."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from retrovm import isa
from retrovm.errors import printable
from retrovm.machine import Machine
from retrovm.session.pacing import Slicer
from retrovm.session.resumable import Resumable, Slices
from retrovm.symbols import SourcePlace

if TYPE_CHECKING:
    from retrovm.asm import TestBuild, TestCase

SEED = 0
# A test that goes past one of these is taken to be endless. Each is reached in about a second.
MAX_CYCLES = 10_000_000  # beyond its budget
MAX_FRAMES = 36_000  # beyond those that its budget would fill
MAX_EXPECTS = 50_000

_CALL_CYCLES = isa.BY_MNEMONIC["call"].cycles

Cause = Literal["expect", "fault", "halt", "budget", "endless"]


class Failure(NamedTuple):
    cause: Cause
    message: str
    place: SourcePlace  # the nearest line that is not the library's
    text: str  # of that line
    got: int | None = None
    wanted: int | None = None


class CaseResult(NamedTuple):
    name: str
    file: str
    line: int
    cycles: int  # without those of `expect`, and of the halt at `.endtest`
    budget: int | None
    failure: Failure | None

    @property
    def passed(self) -> bool:
        return self.failure is None


def run_tests(build: "TestBuild") -> list[CaseResult]:
    return [run_case(build, case) for case in build.cases]


def run_case(
    build: "TestBuild", case: "TestCase", attach: Callable[[Machine], None] = lambda _: None
) -> CaseResult:
    """On a fresh machine, whose host is shut off from the world. `attach` sees it first."""
    return Resumable(run_case_in_slices(build, case, attach)).run_to_end()


def run_case_in_slices(
    build: "TestBuild", case: "TestCase", attach: Callable[[Machine], None] = lambda _: None
) -> Slices[CaseResult]:
    run = _CaseRun(build, case)
    attach(run.machine)
    failure = yield from run.finish()
    return CaseResult(case.name, case.file, case.line, run.cycles, case.budget, failure)


class _CaseRun:
    def __init__(self, build: "TestBuild", case: "TestCase") -> None:
        self.machine = Machine(replace(build.rom, entry=case.entry), seed=SEED)
        self._case, self._expect, self._map = case, build.expect, build.rom.map
        self._uncounted = self._expect_cycles = self._cycles_before_expect = 0

    @property
    def cycles(self) -> int:
        if self.machine.cpu.pc in self._expect:
            return self._cycles_before_expect
        return self.machine.cycles - self._uncounted

    def finish(self) -> Slices[Failure | None]:
        machine, case = self.machine, self._case
        if limit := (yield from self._run()):
            return self._failure("endless", f"stopped here, since it has not ended after {limit}")
        if machine.ending == "fault":
            return self._fault()
        if machine.cpu.pc != case.end:
            return self._failure("halt", "it halted before .endtest")
        self._uncounted += machine.cpu.program[case.end].cycles
        if case.budget is not None and self.cycles > case.budget:
            over = self.cycles - case.budget
            message = f"{over:,} {'cycle' if over == 1 else 'cycles'} over its budget"
            heading = self._map.place(case.end)._replace(line=case.line)
            return Failure("budget", message, heading, self._map.text(heading))
        return None

    def _run(self) -> Slices[str | None]:
        """To a halt or a fault, or else gives the limit that stopped it."""
        machine, budget = self.machine, self._case.budget or 0
        max_cycles, max_frames = budget + MAX_CYCLES, budget // machine.clock + MAX_FRAMES
        slicer, expects = Slicer(), 0
        while expects <= MAX_EXPECTS:
            yield False
            frames = max(0, max_frames - machine.frames)
            cycles = max(0, max_cycles + self._uncounted - machine.cycles)
            status = slicer.run(machine, frames, until=self._expect[:1], cycles=cycles)
            if status == "until":
                expects += 1
                self._enter_expect()
            if machine.ending:
                return None
            if status == "frames" and machine.frames >= max_frames:
                return f"{max_frames:,} frames"
            if status == "cycles" and machine.cycles - self._uncounted >= max_cycles:
                return f"{max_cycles:,} cycles"
        return f"{MAX_EXPECTS:,} uses of expect"

    def _enter_expect(self) -> None:
        """Every `expect` that passes costs the same. Stepping is slow, so only one is measured."""
        machine = self.machine
        called_at = machine.cycles - _CALL_CYCLES
        self._cycles_before_expect = called_at - self._uncounted
        if not self._expect_cycles:
            while machine.cpu.pc in self._expect and not machine.ending:
                machine.step()
            self._expect_cycles = machine.cycles - called_at
        self._uncounted += self._expect_cycles

    def _fault(self) -> Failure:
        cpu = self.machine.cpu
        if cpu.pc in self._expect and cpu.program[cpu.pc].mnemonic == "fail":
            got, wanted, _address, _length = cpu.stack[-4:]
            failure = self._failure("expect", f"got {got}, wanted {wanted}")
            return failure._replace(got=got, wanted=wanted)
        state = self.machine.snapshot()
        message = f"{state.cause} ({state.detail})" if state.detail else state.cause
        return self._failure("fault", printable(message))

    def _failure(self, cause: Cause, message: str) -> Failure:
        place = self._map.blame(self.machine.calls)
        return Failure(cause, message, place, self._map.text(place))
