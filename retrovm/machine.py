"""The whole console without a window: a ROM, the CPU, memory and the devices, frame by frame."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from retrovm import access, display, isa
from retrovm.devices.base import Device, HostLink, HostRequest, hooks
from retrovm.devices.host import Host
from retrovm.devices.log import LINES_LOGGED
from retrovm.devices.registry import DEVICES, TRANSLATED
from retrovm.display import Screen
from retrovm.errors import Fault, RetroError, check_range, printable, suggestion
from retrovm.faults import explain
from retrovm.formats.rom_file import MAX_CLOCK
from retrovm.input import CYCLES_BEFORE, IDLE, Controls, Input
from retrovm.memory import RAM_START, Memory
from retrovm.native.engine import NativeEngine
from retrovm.replay import script
from retrovm.replay.state import Ending, Snapshot, Status
from retrovm.replay.tape import NO_PLAN, Plan, Tape
from retrovm.replay.timing import Timing
from retrovm.rom import Rom
from retrovm.vm import Cpu, Engine, Port

if TYPE_CHECKING:
    from retrovm.display import Bytes

MAX_SEED = 2**32 - 1
NEVER = 2**62
NO_STOPS: frozenset[int] = frozenset()
PYTHON_TURN_CYCLES = 4000  # that vm.py runs before it sees whether the native engine is ready

ENGINES = ("auto", "python", "native")


class FrameHooks(NamedTuple):
    begin: list[Callable[[], None]]
    end: list[Callable[[], None]]

    @classmethod
    def of(cls, devices: list[Device]) -> "FrameHooks":
        return cls(hooks(devices, "begin_frame"), hooks(devices, "end_frame"))


class Machine:
    def __init__(
        self,
        rom: Rom,
        *,
        seed: int = 0,
        parameters: Mapping[str, int] | None = None,
        clock: int | None = None,
        host: Host | None = None,
        engine: str = "auto",
    ) -> None:
        if not isinstance(rom, Rom):
            raise RetroError("a Machine takes a Rom; to start from a file or a name, use load()")
        self.rom = rom
        self.seed = check_range("the seed", seed, 0, MAX_SEED)
        clock = rom.clock if clock is None else check_range("the clock", clock, 1, MAX_CLOCK)
        self._timing = Timing(clock, deadline=clock)
        self.host_requests = 0  # how many there have been
        self.host = host or Host()
        self.ending: Ending | None = None
        self.script = script.Script()
        self.player: Callable[[], Controls] | None = None  # asked once for each frame
        self.tape: Tape | None = None
        self.probe: Engine | None = None  # runs the CPU in the engine's place, to look on
        self.after_frame: list[Callable[[], None]] = []
        self.on_log: Callable[[str], None] | None = None  # hears each line that the ROM prints

        self.memory = Memory(rom.memory_size)
        self.memory.write(RAM_START, rom.data)
        self._set_parameters(parameters or {})
        link = HostLink(self._ask, self._advise, self._log)
        devices = [device(self.memory, link) for device in DEVICES]
        for device in devices:
            device.power_on()
        self._input = Input(self.memory)
        translated = [device for device in devices if type(device) in TRANSLATED]
        plain = [device for device in devices if device not in translated]
        self._start_hooks = hooks(devices, "start")
        self._translated_hooks, self._plain_hooks = FrameHooks.of(translated), FrameHooks.of(plain)

        self.cpu = Cpu(rom.code, rom.targets, self.memory, _connect(rom, devices))
        self.cpu.pc, self.cpu.random = rom.entry, seed
        if engine not in ENGINES:
            raise RetroError(f"the engines are {', '.join(ENGINES)}, not {engine!r}")
        self.native: NativeEngine | None = None
        if engine != "python":
            self.native = NativeEngine(self.cpu, rom, translated, is_eager=engine == "native")
        self._cause = self._detail = ""
        self._stopped_at = -1  # the cycle count of the stop that was last reported

    # Running

    def run(
        self,
        frames: int | None = None,
        *,
        until: str | Iterable[int] | None = None,
        cycles: int | None = None,
        is_late: Callable[[], bool] | None = None,
    ) -> Status:
        """Run until the ROM halts or faults, or else to the first of these:

        that many more `frames` have ended; the next instruction is at the label, or at one of the
        addresses, `until`; that many more `cycles` are spent. The status says which it was.
        It is "cycles" too if `is_late`, which is asked every few milliseconds, says so.
        """
        cpu = self.cpu
        stops = [self.rom.map.label(until)] if isinstance(until, str) else until
        cpu.stop_at(frozenset(stops) if stops else NO_STOPS)
        last_frame = NEVER if frames is None else self.frames + _count("frames", frames)
        limit = NEVER if cycles is None else cpu.cycles + _count("cycles", cycles)
        late = False
        while not self.ending:
            on_stop = cpu.pc in cpu.stops
            if self.frames >= last_frame:
                return "frames"
            if on_stop and cpu.cycles != self._stopped_at:
                self._stopped_at = cpu.cycles
                return "until"
            if cpu.cycles >= limit or late:
                return "cycles"
            native = self.native
            if not native or not native.is_possible or self.probe or on_stop:
                self._run_in_python(limit, on_stop)
            elif limit - cpu.cycles > 1 and native.is_ready():
                self._run_natively(native, last_frame, limit)
            else:
                self._run_in_python(min(limit, cpu.cycles + PYTHON_TURN_CYCLES))
            late = is_late is not None and is_late()
        return self.ending

    def step(self, count: int = 1) -> Status:
        """Run that many instructions."""
        for _ in range(count):
            if self.run(cycles=1) != "cycles":
                break
        return self.ending or "cycles"

    def call(self, routine: str, *cells: int, frames: int = access.CALL_FRAMES) -> list[int]:
        """Run one routine, and return the cells that it leaves. The program keeps its place."""
        before = self.ending, self._cause, self._detail
        was_stopped = self._stopped_at == self.cycles
        self.ending = None
        try:
            return access.call(self, routine, cells, frames)
        finally:
            self.ending, self._cause, self._detail = before
            self._stopped_at = self.cycles if was_stopped else -1

    def recover(self) -> None:
        """After a fault or a halt, let the run go on, as when a debugger has mended its cause."""
        self.ending = None

    # What a host can attach

    def set_player(self, player: Callable[[], Controls] | None) -> None:
        """Take live input from that, which is asked once for each frame."""
        self.player = player

    def insert_tape(self, tape: Tape | None = None) -> Tape:
        """Play that tape, and then record on it. Without one, record from now on."""
        self.tape = tape or self.tape or Tape(self.next_frame)
        return self.tape

    def call_after_each_frame(self, listener: Callable[[], None]) -> None:
        self.after_frame.append(listener)

    def add_probe(self, probe: Engine) -> Engine:
        """Have that run the CPU, so that it can look on. It must call the engine that it gets."""
        inner, self.probe = self.probe or self.cpu.run, probe
        return inner

    def avoid_pauses(self) -> None:
        """For a host that shows each frame: translate on another thread."""
        if self.native:
            self.native.in_background = True

    def start_engine(self) -> None:
        """Load the native engine and its cached translations now, and not during a run."""
        if self.native:
            self.native.start_now()

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """For going over the past again, which traces, profiles and films must not see."""
        probe, after_frame = self.probe, self.after_frame
        self.probe, self.after_frame = None, []
        try:
            yield
        finally:
            self.probe, self.after_frame = probe, after_frame

    # A frame

    def _run_in_python(self, limit: int, leave_stop: bool = False) -> None:
        """Up to the end of this frame at most."""
        cpu, timing = self.cpu, self._timing
        if not timing.is_latched and not self._begin_frame():
            return
        engine = self.probe or cpu.run
        try:
            if leave_stop:
                outcome = cpu.step(timing.deadline, engine)
            else:
                outcome = engine(timing.deadline, min(limit, cpu.cycles + (1 << 29)))
        except Fault as fault:
            self.ending, self._cause = "fault", str(fault)
            self._detail = explain(fault, cpu, self.rom.map, self.calls)
            return
        if outcome in ("waited", "frame"):
            self._end_frame()
        elif outcome == "halted":
            self.ending = "halted"

    def _begin_frame(self) -> bool:
        """Take the frame's input. False if an earlier overshoot has used up all its cycles."""
        controls, tape, timing = self.script.controls(self.frames), self.tape, self._timing
        if tape and self.frames < tape.end:
            controls = tape.controls(self.frames)
        else:
            if self.player and (played := self.player()) != IDLE:
                controls = controls.merge(played)
            if tape:
                tape.append(controls)
        self._input.latch(self.frames, controls)
        self.memory.set(CYCLES_BEFORE, isa.wrap(self.cpu.cycles))
        timing.is_latched = True
        if self.frames == 0:
            _call_each(self._start_hooks)
        _call_each(self._translated_hooks.begin + self._plain_hooks.begin)
        if self.cpu.cycles >= timing.deadline:
            self._end_frame()
        return timing.is_latched

    def _end_frame(self) -> None:
        self._timing.end_frame(self.cpu.cycles)
        _call_each(self._translated_hooks.end + self._plain_hooks.end + self.after_frame)

    def _ask(self, request: HostRequest) -> bytes:
        """What the tape has answered once, the host is not asked again."""
        answer = self.tape.answers.get(self.host_requests) if self.tape else None
        if answer is None:
            answer = request(self.host)
            if self.tape:
                self.tape.keep_answer(self.host_requests, answer)
        self.host_requests += 1
        return answer

    def _advise(self, message: str) -> None:
        self.host.advise(message)

    def _log(self, line: str) -> None:
        """A line is not heard again when the machine goes over its past."""
        number = self.memory.get(LINES_LOGGED)
        if self.tape:
            if number < self.tape.lines_heard:
                return
            self.tape.lines_heard = number + 1
        if self.on_log:
            self.on_log(line)

    # Many frames at once. The native engine does all of the above, wherever it needs no Python.

    def _run_natively(self, native: NativeEngine, last_frame: int, limit: int) -> None:
        plan, first_frame = self._plan(), self.frames
        is_python_to_begin = not self._timing.is_latched and first_frame >= plan.end
        if is_python_to_begin and not self._begin_frame():
            return
        python_hooks = self._plain_hooks.end + self.after_frame
        if python_hooks:
            last_frame = first_frame + 1

        unfinished = native.run(self._timing, plan, last_frame, limit)
        if self.tape:
            self.tape.extend(plan, self.next_frame)
        if unfinished.first_hook is not None:
            _call_each(self._translated_hooks.end[unfinished.first_hook :])
        if self.frames > first_frame:
            _call_each(python_hooks)
        if unfinished.interrupt:
            raise unfinished.interrupt
        if unfinished.instruction:
            self._run_in_python(self.cpu.cycles + 1, leave_stop=self.cpu.is_stopped)

    def _plan(self) -> Plan:
        frame = self.next_frame
        if frame == 0 or self._plain_hooks.begin:
            return NO_PLAN
        if self.tape and frame < self.tape.end:
            return self.tape.plan(frame)
        return NO_PLAN if self.player else self.script.plan(frame)

    # Input. It starts with the next frame to begin, or `after` that many more.

    @property
    def next_frame(self) -> int:
        """The first frame that has not taken its input yet."""
        return self.frames + self._timing.is_latched

    def press(self, button: str, frames: int = 1, *, after: int = 0) -> None:
        self.script.add(self.next_frame + after, frames, script.pressing(button))

    def touch(self, x: int, y: int, frames: int = 1, *, after: int = 0) -> None:
        self.script.add(self.next_frame + after, frames, script.touching(x, y))

    def type(self, text: str, *, after: int = 0) -> None:
        self.script.add(self.next_frame + after, 1, script.typing(text))

    # Looking. Everything returned is a copy.

    @property
    def frames(self) -> int:
        return self._timing.frames

    @property
    def clock(self) -> int:
        return self._timing.clock

    @clock.setter
    def clock(self, cycles: int) -> None:
        self._timing.clock = check_range("the clock", cycles, 1, MAX_CLOCK)

    @property
    def busy(self) -> bool:
        """Did the last frame end for lack of cycles, and not at a `wait`?"""
        return self._timing.was_busy

    @property
    def cycles(self) -> int:
        return self.cpu.cycles

    def carries_on_from(self, other: "Machine") -> bool:
        """Whether this one begins where another has stopped, as each line of direct mode does."""
        return other is not self and (self.frames, self.cycles) == (other.frames, other.cycles)

    @property
    def stack(self) -> list[int]:
        return list(self.cpu.stack)

    @property
    def calls(self) -> list[int]:
        """The address of the next instruction, then of each call that led there."""
        return [self.cpu.pc, *(address - 1 for address in reversed(self.cpu.returns))]

    @property
    def error(self) -> str | None:
        """After a fault: its cause, its source line, and the calls that led there."""
        if self.ending != "fault":
            return None
        report = self.rom.map.describe_fault(printable(self._cause), self.calls, self._detail)
        return "\n".join(map(printable, report.split("\n")))

    def codes(self, screen: Screen = "top") -> list[list[int]]:
        """24 rows of 32 character codes."""
        return display.codes(self.memory, screen)

    def text(self, screen: Screen = "top") -> str:
        """The characters as Unicode, without trailing blanks."""
        return display.text(self.memory, screen)

    def screens(self) -> str:
        """Both as text, with a rule between."""
        return display.both_texts(self.memory)

    def cells(self, screen: Screen = "top") -> "Bytes":
        """The character codes, indexed [y, x]."""
        return display.cells(self.memory, screen)

    def pixels(self) -> "Bytes":
        """Both screens, upper above lower, indexed [y, x, channel]."""
        return display.pixels(self.memory)

    # Memory, by name or by address

    def __getitem__(self, place: access.Place) -> int:
        """The cell that a variable, a parameter, a register or an address holds."""
        return self.memory.get(access.address(self.rom, place))

    def __setitem__(self, place: access.Place, value: int) -> None:
        what = place if isinstance(place, str) else "a cell"
        self.memory.set(access.address(self.rom, place), access.as_cell(what, value))

    def read(self, place: access.Place, length: int) -> bytes:
        return self.memory.read(access.address(self.rom, place, length), length)

    def write(self, place: access.Place, data: Iterable[int]) -> None:
        data = access.as_bytes(data)
        self.memory.write(access.address(self.rom, place, len(data)), data)

    # State

    def snapshot(self) -> Snapshot:
        cpu = self.cpu
        return Snapshot(
            rom=self.rom.identity,
            seed=self.seed,
            clock=self.clock,
            pc=cpu.pc,
            stack=tuple(cpu.stack),
            returns=tuple(cpu.returns),
            cycles=cpu.cycles,
            random=cpu.random,
            frames=self.frames,
            host_requests=self.host_requests,
            deadline=self._timing.deadline,
            latched=self._timing.is_latched,
            ending=self.ending,
            cause=self._cause if self.ending else "",
            holds=tuple(hold for hold in self.script.holds if hold.end > self.next_frame),
            stop_reported=self._stopped_at == cpu.cycles,
            memory=self.memory.read(0, self.memory.size),
            detail=self._detail if self.ending == "fault" else "",
        )

    def restore(self, state: Snapshot) -> None:
        if state.rom != self.rom.identity:
            raise RetroError("that state belongs to another ROM")
        cpu = self.cpu
        self.memory.write(0, state.memory)
        cpu.pc, cpu.cycles, cpu.random = state.pc, state.cycles, state.random
        cpu.stack[:], cpu.returns[:] = state.stack, state.returns
        self.seed = state.seed
        self._timing = Timing(state.clock, state.deadline, state.frames, state.latched, self.busy)
        self.ending, self._cause, self._detail = state.ending, state.cause, state.detail
        self.host_requests = state.host_requests
        self.script = script.Script(state.holds)
        self._stopped_at = state.cycles if state.stop_reported else -1

    def _set_parameters(self, values: Mapping[str, int]) -> None:
        declared = {parameter.name.lower(): parameter for parameter in self.rom.parameters}
        for name, value in values.items():
            parameter = declared.get(name.lower())
            if not parameter:
                hint = suggestion(name.lower(), declared)
                hint = hint or f"; it has {', '.join(declared) or 'none'}"
                raise RetroError(f"this ROM has no parameter '{name}'{hint}")
            value = check_range(parameter.name, value, parameter.low, parameter.high)
            self.memory.set(parameter.address, value)


def _call_each(functions: list[Callable[[], None]]) -> None:
    for function in functions:
        function()


def _count(what: str, value: int) -> int:
    return check_range(what, value, 0, NEVER)


def _connect(rom: Rom, devices: list[Device]) -> list[Port]:
    """A ROM names the services that it uses, and `sys` counts into that list."""
    offered = {
        service.name: Port(
            service.name, *isa.arity(service.effect), service.cycles, getattr(d, service.name)
        )
        for d in devices
        for service in d.services()
    }
    for name in rom.services:
        if name not in offered:
            raise RetroError(f"this ROM needs the service '{name}'; try a newer retrovm")
    return [offered[name] for name in rom.services]
