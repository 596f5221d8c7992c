"""One build's run: its machine, with the past behind it and any recorded future ahead."""

from retrovm.debugger.debugger import Debugger
from retrovm.errors import RetroError
from retrovm.machine import Machine
from retrovm.replay.recording import Recording
from retrovm.replay.tape import Tape
from workbench.builds import Build
from workbench.inputs import Inputs
from workbench.log import RunLog
from workbench.project import Json
from workbench.run_host import RunHost
from workbench.runs import Run


class Timeline:
    def __init__(self, build: Build, run: Run) -> None:
        self.build, self._given = build, run
        self.machine = machine = Machine(build.rom, seed=run.seed)
        self.tape = machine.insert_tape(Tape(run.input_end, run.changes))
        self.inputs, self.log = Inputs(self.tape), RunLog(machine)
        machine.host = self._host = RunHost(build, machine, run.date, self.log.advise)
        self.debugger = Debugger(machine)
        self.history = self.debugger.history

    @property
    def last_frame(self) -> int:
        return max(self._given.frames, self.history.furthest[0].frames)

    @property
    def run(self) -> Run:
        self.inputs.follow()
        changes = list(self.inputs.changes)
        return self._given._replace(
            changes=changes, frames=self.last_frame, input_end=self.tape.end
        )

    def drop_future(self, keep_input: bool = False) -> None:
        """With `keep_input`, the input that this build was given stays."""
        self.history.drop_future(keep_replay=keep_input)
        self._host.drop_future()
        self.log.drop_future()
        self.inputs.follow()
        if not keep_input:
            self._given = self._given._replace(frames=0)

    def set_breakpoints(self, breakpoints: list[Json]) -> list[Json]:
        self.debugger.delete()
        return [self._add_breakpoint(each) for each in breakpoints]

    def recording(self) -> Recording:
        """As far as this build has ever run. A look at the past does not shorten it."""
        if self.history.first_cycle:
            raise RetroError("this run has had too much input and file data for a recording")
        (end, ending), machine, tape = self.history.furthest, self.machine, self.tape.copy()
        tape.cut(end.next_frame, end.host_requests)
        finish = end.frames, end.cycles, ending or "frames"
        return Recording(machine.seed, machine.clock, {}, None, tape, *finish)

    def _add_breakpoint(self, wanted: Json) -> Json:
        names, file = self.build.names, wanted["file"]
        if file not in names:
            return {"error": f"the running program has no code from {file}"}
        location = f"{self.build.rom.map.sources[names.index(file)].name}:{wanted['line']}"
        try:
            point = self.debugger.add_breakpoint(location, wanted.get("condition", ""))
        except RetroError as error:
            return {"error": str(error)}
        return {"line": point.place.line}
