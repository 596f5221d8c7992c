"""What the machine sees of the native engine. Whichever engine runs, the result is the same."""

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from retrovm.devices.base import Device
from retrovm.native import backend, layout
from retrovm.native.background import Job
from retrovm.native.layout import Reason, Registers
from retrovm.replay.tape import Plan
from retrovm.replay.timing import Timing
from retrovm.rom import Rom
from retrovm.vm import Cpu

if TYPE_CHECKING:
    from retrovm.native.base_runtime import BaseRuntime
    from retrovm.native.conditions import Conditions

WARM_UP_SECONDS = 0.005  # A run that is over by then does not pay for importing wasmtime.
# One visit to the module is kept short, so that the host can answer the user.
MAX_CYCLES = 1 << 29
MAX_FRAMES = 2000
MAX_WORK = 200_000


class Unfinished(NamedTuple):
    """What the module has left for Python to do."""

    instruction: bool  # the next one
    first_hook: int | None  # this `end_frame` of the translated devices, and the later ones
    interrupt: KeyboardInterrupt | None  # to raise after that


class NativeEngine:
    def __init__(self, cpu: Cpu, rom: Rom, devices: Sequence[Device], is_eager: bool) -> None:
        """`devices` are the machine's translated ones."""
        self.in_background = False  # for a host that must never wait for a translation
        self.is_brief = False  # The ROM runs only once, so it is not worth a head start or a cache.
        self.is_possible = True  # until wasmtime turns out to be absent
        self.module_cycles = 0  # run as WebAssembly
        self.region_cycles = 0  # those of them that were translated, and not interpreted
        self.conditions: Conditions = {}  # A stop may be passed where its condition is false.
        self._cpu, self._rom, self._devices, self._is_eager = cpu, rom, devices, is_eager
        self._start_time: float | None = 0 if is_eager or backend.IS_BROWSER else None
        self._loading: Job[backend.Backend | None] | None = None
        self._parts: tuple[BaseRuntime, backend.Regions] | None = None

    def is_ready(self) -> bool:
        """Can `run` be called? Asking starts the work that makes it so."""
        if self._parts or not self.is_possible:
            return self.is_possible
        if self._start_time is None:
            self._start_time = perf_counter() + WARM_UP_SECONDS
        if perf_counter() < self._start_time:
            return False
        self._loading = self._loading or Job(_load_backend, self.in_background)
        if self._loading.is_done:
            if chosen := self._loading.result():
                self._start(chosen)
            self.is_possible = self._parts is not None
        return self._parts is not None

    def start_now(self) -> None:
        if self.is_brief:
            return
        self._start_time = 0
        if self.is_ready() and self._parts:
            self._parts[1].update(self.in_background)

    def _start(self, chosen: backend.Backend) -> None:
        self._parts = chosen.start(self._cpu, self._rom, self._devices, self._is_eager)
        if self._parts:
            self._parts[1].is_cached = not self.is_brief

    def run(self, timing: Timing, plan: Plan, last_frame: int, limit: int) -> Unfinished:
        """Run toward that frame and that cycle count, beginning only frames that are planned."""
        assert self._parts
        cpu, (native, regions) = self._cpu, self._parts
        regions.update(self.in_background)
        native.set_plan(plan)
        native.set_conditions(self.conditions)
        after, interrupt = native.run(
            Registers(
                cycles=cpu.cycles,
                limit=min(limit, cpu.cycles + MAX_CYCLES),
                deadline=timing.deadline,
                clock=timing.clock,
                frames=timing.frames,
                last_frame=min(last_frame, timing.frames + MAX_FRAMES),
                plan_end=plan.end,
                is_latched=timing.is_latched,
                was_busy=timing.was_busy,
                pc=cpu.pc,
                sp=layout.STACK + 4 * len(cpu.stack),
                rp=layout.RETURNS + 4 * len(cpu.returns),
                random=cpu.random,
                memory_size=cpu.memory.size,
                code_length=len(cpu.program),
                jit_countdown=regions.jit_countdown,
                work_left=MAX_WORK,
            )
        )
        self.module_cycles += after.cycles - cpu.cycles
        self.region_cycles += after.region_cycles
        cpu.cycles, cpu.pc, cpu.random = after.cycles, after.pc, after.random
        timing.deadline, timing.frames = after.deadline, after.frames
        timing.is_latched, timing.was_busy = bool(after.is_latched), bool(after.was_busy)
        regions.jit_countdown = after.jit_countdown
        # With no work left the module can try again, but not at a breakpoint that it has passed.
        is_for_python = after.work_left >= 0 or cpu.is_stopped
        return Unfinished(
            instruction=after.reason == Reason.GAVE_UP and is_for_python,
            first_hook=after.hooks_done if after.reason == Reason.HOOK_GAVE_UP else None,
            interrupt=interrupt,
        )


def _load_backend() -> backend.Backend | None:
    chosen = backend.load()
    return chosen if chosen and chosen.load_hardware() else None
