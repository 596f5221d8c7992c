"""Each line's exact share of the latest cycles, which a second machine runs again to count."""

from retrovm.debugger.probes import Profiler
from retrovm.machine import Machine
from workbench.project import Json
from workbench.timeline import Timeline

# Counting is slow, so it goes back no further than either of these.
CYCLES = 20_000
FRAMES = 120


class Shares:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._machine = Machine(timeline.build.rom)
        # It never passes the present, so it only reads the tape, and has no use for a host.
        self._machine.insert_tape(timeline.tape)
        self._profiler = Profiler(self._machine)

    def measure(self) -> Json:
        timeline, machine, now = self._timeline, self._machine, self._timeline.machine
        first_frame, first_cycle = now.frames - FRAMES, now.cycles - CYCLES
        machine.restore(timeline.history.state_before(first_frame, first_cycle))
        with machine.unobserved():
            if machine.frames < first_frame:
                machine.run(first_frame - machine.frames)
            machine.run(cycles=max(0, first_cycle - machine.cycles))
        self._profiler.reset()
        machine.run(cycles=max(0, now.cycles - machine.cycles))
        lines = self._profiler.profile().lines
        total, shares = lines.total(), Json()
        for place, cycles in sorted(lines.items()):
            if place.source >= 0 and not place.library:
                rows = shares.setdefault(timeline.build.names[place.source], [])
                rows.append([place.line, cycles / total])
        return shares
