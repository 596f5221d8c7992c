"""One run of one program, as the user asked for it. The window and the terminal both drive it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from retrovm.host import Host
from retrovm.machine import NEVER, Machine, Status
from retrovm.rom import Rom
from retrovm.running.history import History
from retrovm.running.pacing import SLICE_FRAMES, Slicer
from retrovm.running.saving import Recording
from retrovm.script import Hold
from retrovm.state import Snapshot
from retrovm.tape import Tape


@dataclass
class Settings:
    """Frames count from where the run starts, which a state may put later than power-on."""

    path: Path
    seed: int
    parameters: dict[str, int] = field(default_factory=dict)
    clock: int | None = None
    holds: list[Hold] = field(default_factory=list)
    frames: int = 0  # 0 is no limit
    until: str | None = None
    state: Snapshot | None = None
    replay: Recording | None = None
    ends_with_replay: bool = False
    recording: bool = False
    host: Host | None = None
    engine: str = "auto"


class Session:
    def __init__(self, rom: Rom, settings: Settings) -> None:
        self.history: History | None = None
        self._attachments: list[Callable[[Machine], None]] = []
        self._asked = settings
        self._run: Callable[..., Status]
        self._start(rom, settings)

    @property
    def title(self) -> str:
        return self.machine.rom.title or self.settings.path.stem

    def attach(self, attachment: Callable[[Machine], None]) -> None:
        """Call it with this machine, and with each that a restart makes."""
        self._attachments.append(attachment)
        attachment(self.machine)

    def keep_history(self) -> History:
        self.history = self.history or History(self.machine)
        self._run = self.history.run
        return self.history

    def reset(self) -> None:
        """Start again, with the same seed and parameters."""
        self._start(self.machine.rom, self._asked)

    def reload(self, rom: Rom) -> None:
        """Start again with a new build. If the settings do not suit it, the old one stays."""
        same = rom.identity == self.machine.rom.identity
        self._start(rom, self._asked if same else replace(self._asked, state=None, replay=None))

    def resume(self, state: Snapshot) -> None:
        """Go on from a saved state. A reset still goes back to the start."""
        asked = self._asked
        settings = replace(asked, state=state, replay=None, holds=[], clock=None)
        self._start(self.machine.rom, settings)
        self._asked = asked

    def advance(self, frames: int = SLICE_FRAMES) -> Status | None:
        """Run up to that many frames, in about 10 ms at most. Once the run is over, says why."""
        machine = self.machine
        early = machine.frames < self.stops_count_from
        last = min(self.last_frame, self.stops_count_from if early else NEVER)
        cycles = NEVER
        if end := self._replay_end:
            last = min(last, end.frames if machine.frames < end.frames else end.frames + 1)
            if machine.frames >= end.frames and end.status not in ("halted", "fault"):
                cycles = max(0, end.cycles - machine.cycles)
        stops = () if early else self._stops
        status = self._run(min(frames, last - machine.frames), until=stops, cycles=cycles)
        if status in ("halted", "fault", "until"):
            return status
        if end and (machine.frames > end.frames or cycles == 0):
            return "until" if end.status == "until" else "frames"
        return "frames" if machine.frames >= self.last_frame else None

    def recording(self, status: Status) -> Recording:
        """The run up to now, since the latest restart or change made by hand."""
        machine, settings = self.machine, self.settings
        assert machine.tape
        tape = machine.tape.copy()
        tape.cut(machine.next_frame, machine.questions)
        state = (self.history and self.history.last_edit) or settings.state
        start = machine.seed, machine.clock, settings.parameters, state
        return Recording(*start, tape, machine.frames, machine.cycles, status)

    def _start(self, rom: Rom, settings: Settings) -> None:
        asked = settings
        if replay := settings.replay:
            settings = replace(settings, seed=replay.seed, parameters=replay.parameters)
            settings = replace(settings, clock=replay.clock, state=replay.state)
        machine = _boot(rom, settings)
        self._stops = frozenset([] if settings.until is None else [rom.map.label(settings.until)])
        self.machine, self.settings, self._asked = machine, settings, asked

        starts = [machine.next_frame + hold.start for hold in settings.holds if hold.start]
        self.stops_count_from = max([*starts, replay.tape.last_press if replay else 0])
        self.first_frame = machine.frames
        self.last_frame = machine.frames + settings.frames if settings.frames else NEVER
        self._replay_end = replay if settings.ends_with_replay else None
        self._run = partial(Slicer().run, machine)
        if self.history:
            self.history = None
            self.keep_history()
        for attachment in self._attachments:
            attachment(machine)


def _boot(rom: Rom, settings: Settings) -> Machine:
    machine = Machine(
        rom,
        seed=settings.seed,
        parameters=settings.parameters,
        clock=settings.clock,
        host=settings.host,
        engine=settings.engine,
    )
    if state := settings.state:
        machine.restore(replace(state, clock=settings.clock or state.clock))
    for start, end, controls in settings.holds:
        machine.script.add(machine.next_frame + start, end - start, controls)
    if settings.replay:
        machine.tape = settings.replay.tape.copy()
    elif settings.recording:
        machine.tape = Tape(machine.next_frame)
    return machine
