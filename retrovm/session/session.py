"""One run of one program, as the user asked for it. The window and the terminal both drive it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm.devices.host import Host
from retrovm.errors import RetroError, Warn
from retrovm.host.desktop import host_for
from retrovm.host.program import Program, open_slot
from retrovm.machine import NEVER, Machine
from retrovm.replay.recording import Recording
from retrovm.replay.script import Hold
from retrovm.replay.state import Snapshot, Status
from retrovm.rom import Rom
from retrovm.session.input_replay import InitialHostState, InputReplay, InputReplayHost
from retrovm.session.pacing import SLICE_FRAMES, Slicer
from retrovm.session.position import Position
from retrovm.system import files

if TYPE_CHECKING:
    from retrovm.session.history import History


@dataclass(eq=False)
class Settings:
    """Frames count from where the run starts, which a state may put later than power-on."""

    seed: int
    parameters: dict[str, int] = field(default_factory=dict)
    clock: int | None = None
    holds: list[Hold] = field(default_factory=list)
    frames: int = 0  # 0 means no limit.
    until: str | None = None
    state: Snapshot | None = None
    replay: Recording | None = None
    ends_with_replay: bool = False
    input_replay: InputReplay | None = None  # It is played, whichever build it was made with.
    is_watched: bool = False  # A new build may come, and may want this run's input.
    recording: bool = False
    engine: str = "auto"
    # What runs in the program's place, when the state or the replay was made with another ROM.
    substitute: Program | None = None
    warn: Warn = lambda _: None


class BaseSession(ABC):
    """What a `Session` shares with direct mode: a machine that runs in slices, with a history."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.history: History | None = None
        # With these, `advance` comes back early there and at a fault. A new machine has none.
        self.breakpoints: frozenset[int] | None = None
        self.has_hit_break = False  # The latest `advance` came back early for that reason.
        self.has_gone_back = False  # The tape may hold a future, which new input is to drop.
        self._attachments: list[Callable[[Machine], None]] = []

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def ordinary_run(self) -> "Session | None":
        """The run of one ROM that this is, or that it has taken over."""

    @abstractmethod
    def advance(self, frames: int = SLICE_FRAMES) -> Status | None:
        """Run up to that many frames, in about 10 ms at most. Once the run is over, says why."""

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def rewind(self, frames: int) -> None: ...

    @property
    @abstractmethod
    def stops(self) -> frozenset[int]:
        """Whoever runs the machine in place of `advance` must stop at these, and `take_stop`."""

    @abstractmethod
    def take_stop(self) -> Status | None:
        """Do what `advance` would do at this one of `stops`."""

    def drop_future(self) -> None:
        """After going back, new input takes the place of the recorded one."""
        if self.has_gone_back:
            self.keep_history().drop_future()
            self.has_gone_back = False

    def attach(self, attachment: Callable[[Machine], None]) -> None:
        """Call it with this machine, and with each that a restart makes."""
        self._attachments.append(attachment)
        attachment(self.machine)

    def keep_history(self) -> "History":
        from retrovm.session.history import History  # A headless run keeps none.

        self.history = self.history or History(self.machine, self._tape_is_full)
        return self.history

    def _restart_on(self, machine: Machine, settings: Settings) -> None:
        self.machine, self.settings = machine, settings
        self.first_frame = machine.frames
        self.last_frame = machine.frames + settings.frames if settings.frames else NEVER
        self._has_filled_tape = False
        self._slicer = Slicer()
        self._forget_breaks()
        if self.history:
            self.history = None
            self.keep_history()
        for attachment in self._attachments:
            attachment(machine)

    def _forget_breaks(self) -> None:
        self.breakpoints, self.has_hit_break, self.has_gone_back = None, False, False

    def _run(self, frames: int, until: frozenset[int], cycles: int) -> Status:
        if self.breakpoints is None:
            self.has_hit_break = False
            return self._run_slice(frames, until, cycles)
        machine = self.machine
        start, had_ended = machine.cycles, machine.ending
        status = self._run_slice(frames, until | self.breakpoints, cycles)
        if machine.ending:
            self.has_hit_break = machine.ending == "fault" and not had_ended
        else:
            self.has_hit_break = machine.cycles > start and machine.cpu.pc in self.breakpoints
        return "cycles" if status == "until" and machine.cpu.pc not in until else status

    def _run_slice(self, frames: int, until: frozenset[int], cycles: int) -> Status:
        if self.history:
            return self.history.run(frames, until=until, cycles=cycles)
        machine, before = self.machine, Position.of(self.machine)
        status = self._slicer.run(machine, frames, until=until, cycles=cycles)
        if machine.tape and machine.tape.fullness > 1:
            self._tape_is_full(before)
            machine.tape.forget_before(machine.frames, machine.host_requests)
        return status

    def _tape_is_full(self, last_fit: Position) -> None:
        """The start of the tape is about to be lost."""
        if self._has_filled_tape:
            return
        self._has_filled_tape = True
        cause = f"retrovm: by frame {last_fit.frames} there is too much input and file data to keep"
        self._warn_of_full_tape(last_fit, cause)

    def _warn_of_full_tape(self, last_fit: Position, cause: str) -> None:
        if self.history:
            self.settings.warn(f"{cause}; going back will no longer reach the start")


class Session(BaseSession):
    """A run of one ROM, which can be saved, recorded and given a new build."""

    def __init__(self, program: Program, settings: Settings) -> None:
        super().__init__(program)
        self.earlier_input: InputReplay | None = None  # The build before this one was given it.
        self._input_end = 0  # The frames before this one repeat another build's input.
        self._catches_up = False  # They run at full speed, to bring the user back to that frame.
        self._full_recording: Recording | None = None  # This is kept from when the tape filled.
        self.open(program, settings)

    @property
    def title(self) -> str:
        return self.machine.rom.title or self.program.path.stem

    @property
    def ordinary_run(self) -> "Session":
        return self

    @property
    def contents(self) -> list[str]:
        """The other files that a state or a recording of this run would carry."""
        loaded = sorted(":".join(file) for file in self.host.loaded)
        return [*(self.settings.substitute or self.program).carried_programs, *loaded]

    def open(self, program: Program, settings: Settings) -> None:
        """Start on a program. If the settings do not suit it, the run goes on as it was."""
        self._start(program, settings)
        self._asked = settings
        self.earlier_input = None

    def reset(self) -> None:
        """Start again, with the same seed and parameters."""
        self._start(self.program, self._asked)
        self.earlier_input = None

    def reload(self, program: Program) -> None:
        """Start again with a new build. If the settings do not suit it, the old one stays."""
        settings = self._asked
        if program.rom.identity != self.program.rom.identity:
            settings = replace(settings, state=None, replay=None, substitute=None)
        inputs = self._input_so_far()
        self.open(program, settings)
        self.earlier_input = inputs

    def replay_input(self) -> None:
        """Start again with the input of the build before, which `catch_up` then plays."""
        if not (inputs := self.earlier_input):
            raise RetroError(
                "There is no input to replay. It takes --watch, a new build, "
                "and a run that did not begin from a state"
            )
        self._note_changed_files(inputs)
        settings = replace(
            self._asked, input_replay=inputs, state=None, replay=None, substitute=None
        )
        self._start(self.program, settings)
        self._catches_up = True

    @property
    def is_catching_up(self) -> bool:
        is_on_the_way = self._catches_up and self._is_replaying() and not self.has_gone_back
        return is_on_the_way and not self.machine.ending

    def catch_up(self) -> Status | None:
        """Like `advance`, through the replayed input. GIFs and sound leave these frames out."""
        with self.machine.unobserved():
            return self.advance(self._input_end - self.machine.frames)

    def rewind(self, frames: int) -> None:
        """Go back, and forget the input that came after."""
        self.keep_history().rewind(frames)
        self._input_end = min(self._input_end, self.machine.next_frame)

    def drop_future(self) -> None:
        if self.has_gone_back:
            self._input_end = min(self._input_end, self.machine.next_frame)
        super().drop_future()

    @property
    def stops(self) -> frozenset[int]:
        return frozenset() if self.machine.frames < self.stops_count_from else self._stops

    def take_stop(self) -> Status | None:
        return "until"

    def _is_replaying(self) -> bool:
        return self.machine.frames < self._input_end

    def _input_so_far(self) -> InputReplay | None:
        machine, settings = self.machine, self.settings
        if not machine.tape or settings.state or self._has_filled_tape:
            return None
        if self.earlier_input and not self._catches_up and not machine.tape.changes:
            # Saving twice, with no play between, must not lose the input.
            self._note_changed_files(self.earlier_input)
            return self.earlier_input
        # A build that faulted on the way has not had all the input, but the next one may.
        frames = max(machine.next_frame, self._input_end if self._catches_up else 0)
        clock = None if machine.clock == machine.rom.clock else machine.clock
        changes = list(machine.tape.changes)
        return InputReplay(machine.seed, settings.parameters, clock, changes, frames, self._initial)

    def _note_changed_files(self, inputs: InputReplay) -> None:
        """This run may have changed files that the earlier one had left alone."""
        inputs.initial.files = self._initial.files | inputs.initial.files

    def resume(self, state: Snapshot, substitute: Program | None = None) -> None:
        """Go on from a state of this program or another. A reset still goes back to the start."""
        settings = replace(
            self.settings, state=state, replay=None, input_replay=None, holds=[], clock=None
        )
        settings.parameters = {}  # Their values are in the state, and its ROM may have others.
        settings.substitute = substitute
        self._start(self.program, settings)

    def load_state(self, path: Path) -> str:
        """Go on from a state file. Gives a notice for the user, if one is due."""
        opened = open_slot(path, self.program)
        assert isinstance(opened.start, Snapshot)
        if opened.rom is self.program.rom:
            self.resume(opened.start)
            return ""
        self.resume(opened.start, opened)
        notice = "It runs its own ROM, since the program differs"
        if opened.location != self.program.location:
            notice += "\nFor this program's files and saves, name it with --load-state"
        return notice

    def save_state(self, path: Path, machine: Machine | None = None) -> None:
        """`machine` may be one that has gone on with this run's ROM in direct mode."""
        from retrovm.host import saved_runs  # Most runs save no state and no recording.

        machine = machine or self.machine
        files.write_whole(path, saved_runs.state_to_bytes(machine.snapshot(), machine.rom))

    def save_recording(self, path: Path, status: Status) -> None:
        from retrovm.host import saved_runs

        files.write_whole(
            path, saved_runs.recording_to_bytes(self.recording(status), self.machine.rom)
        )

    def advance(self, frames: int = SLICE_FRAMES) -> Status | None:
        machine = self.machine
        early = machine.frames < self.stops_count_from
        last = min(self.last_frame, self.stops_count_from if early else NEVER)
        cycles = NEVER
        if end := self._replay_end:
            last = min(last, end.frames if machine.frames < end.frames else end.frames + 1)
            if machine.frames >= end.frames and end.status not in ("halted", "fault"):
                cycles = max(0, end.cycles - machine.cycles)
        status = self._run(min(frames, last - machine.frames), until=self.stops, cycles=cycles)
        if status in ("halted", "fault", "until"):
            return status
        if end and (machine.frames > end.frames or cycles == 0):
            return "until" if end.status == "until" else "frames"
        return "frames" if machine.frames >= self.last_frame else None

    def recording(self, status: Status) -> Recording:
        """The run since the latest restart or change made by hand, as far as it fits.

        A look at the past does not shorten it.
        """
        end = Position.of(self.machine)
        if self.has_gone_back and self.history and self.history.furthest[0] >= end:
            end, ending = self.history.furthest
            status = ending or status
        return self._full_recording or self._recording_up_to(end, status)

    def _recording_up_to(self, end: Position, status: Status) -> Recording:
        machine, settings = self.machine, self.settings
        assert machine.tape
        tape = machine.tape.copy()
        tape.cut(end.next_frame, end.host_requests)
        state = (self.history and self.history.last_edit(end.cycles)) or settings.state
        start = machine.seed, machine.clock, settings.parameters, state
        return Recording(*start, tape, end.frames, end.cycles, status)

    def _warn_of_full_tape(self, last_fit: Position, cause: str) -> None:
        """A recording must end here."""
        if self.settings.recording:
            self._full_recording = self._recording_up_to(last_fit, "frames")
            self.settings.warn(f"{cause}; the recording ends there, and the run goes on")
        super()._warn_of_full_tape(last_fit, cause)

    def _start(self, program: Program, settings: Settings) -> None:
        running = settings.substitute or program
        rom = running.rom
        if replay := settings.replay:
            settings = replace(settings, seed=replay.seed, parameters=replay.parameters)
            settings = replace(settings, clock=replay.clock, state=replay.state)
        if inputs := settings.input_replay:
            declared = {parameter.name.lower() for parameter in rom.parameters}
            kept = {name: n for name, n in inputs.parameters.items() if name.lower() in declared}
            settings = replace(settings, seed=inputs.seed, clock=settings.clock or inputs.clock)
            settings.parameters = kept | settings.parameters
        own_host = host_for(running, settings.warn)
        host: Host = own_host
        initial = InitialHostState()
        if inputs:
            initial = InitialHostState(dict(inputs.initial.files), inputs.initial.date)
        if inputs or settings.is_watched:
            host = InputReplayHost(host, initial, self._is_replaying)
        machine = boot(rom, settings, host)
        self._stops = frozenset([] if settings.until is None else [rom.map.label(settings.until)])
        self.program, self.host = program, own_host
        self._initial, self._input_end = initial, inputs.frames if inputs else 0
        self._catches_up = False
        self._full_recording = None

        starts = [machine.next_frame + hold.start for hold in settings.holds if hold.start]
        self.stops_count_from = max([*starts, machine.tape.last_press if machine.tape else 0])
        self._replay_end = replay if settings.ends_with_replay else None
        self._restart_on(machine, settings)


def boot(rom: Rom, settings: Settings, host: Host) -> Machine:
    machine = Machine(
        rom,
        seed=settings.seed,
        parameters=settings.parameters,
        clock=settings.clock,
        host=host,
        engine=settings.engine,
    )
    if state := settings.state:
        machine.restore(replace(state, clock=settings.clock or state.clock))
    for start, end, controls in settings.holds:
        machine.script.add(machine.next_frame + start, end - start, controls)
    if settings.replay:
        machine.insert_tape(settings.replay.tape.copy())
    elif settings.input_replay:
        machine.insert_tape(settings.input_replay.tape())
    elif settings.recording:
        machine.insert_tape()
    return machine
