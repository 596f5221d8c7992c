"""One run of one program, as the user asked for it. The window and the terminal both drive it."""

from dataclasses import dataclass, field
from pathlib import Path

from retrovm.machine import NEVER, Machine, Status
from retrovm.pacing import SLICE_FRAMES, Slicer
from retrovm.rom import Rom
from retrovm.script import Hold


@dataclass
class Settings:
    path: Path
    seed: int
    parameters: dict[str, int] = field(default_factory=dict)
    clock: int | None = None
    holds: list[Hold] = field(default_factory=list)
    frames: int = 0  # 0 is no limit
    until: str | None = None


class Session:
    def __init__(self, rom: Rom, settings: Settings) -> None:
        self.settings = settings
        self.machine = Machine(
            rom, seed=settings.seed, parameters=settings.parameters, clock=settings.clock
        )
        for hold in settings.holds:
            self.machine.script.add(hold.start, hold.end - hold.start, hold.controls)
        self._start = self.machine.snapshot()
        self._slicer = Slicer()
        self._stops = frozenset([] if settings.until is None else [rom.map.label(settings.until)])
        self._stops_count_from = max((hold.start for hold in settings.holds), default=0)
        self._last_frame = settings.frames or NEVER

    @property
    def title(self) -> str:
        return self.machine.rom.title or self.settings.path.stem

    def reset(self) -> None:
        """Start again, with the same seed and parameters."""
        self.machine.restore(self._start)

    def advance(self, frames: int = SLICE_FRAMES) -> Status | None:
        """Run up to that many frames, in about 10 ms at most. Once the run is over, says why."""
        machine = self.machine
        early = machine.frames < self._stops_count_from
        last = min(self._last_frame, self._stops_count_from if early else NEVER)
        status = self._slicer.run(
            machine, min(frames, last - machine.frames), until=() if early else self._stops
        )
        if status in ("halted", "fault", "until") or machine.frames >= self._last_frame:
            return status
        return None
