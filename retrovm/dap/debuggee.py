"""One build of the program under the debugger, and the requests that move it or look into it."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from retrovm.dap import memory, stops
from retrovm.dap.code import CodeRequests
from retrovm.dap.dialect import Dialect
from retrovm.dap.fields import Fields
from retrovm.dap.frames import frame_of
from retrovm.dap.moves import Kind, Move, is_at_users_line
from retrovm.dap.points import Points
from retrovm.dap.sources import Sources
from retrovm.dap.variables import VariableRequests
from retrovm.dap.wire import Connection, Json
from retrovm.debugger import commands
from retrovm.debugger.commands.interpreter import last_word
from retrovm.debugger.driver import Driver
from retrovm.debugger.points import Stop
from retrovm.debugger.stop_finder import Goal
from retrovm.errors import RetroError, check_range
from retrovm.session.resumable import Resumable, Slices, resumable

THREAD = 1  # The machine has just the one.
_GRANULARITIES = ("line", "statement", "instruction")  # In assembly, a statement is a word.

Handler = Callable[[Fields], Json | Resumable[Json] | None]


class Debuggee:
    """A request only asks for work. `proceed` does it, once the request has had its response."""

    def __init__(
        self,
        connection: Connection,
        driver: Driver,
        dialect: Dialect,
        folder: Path,
        stops_on_entry: bool,
    ) -> None:
        """`folder` is the current one, as the editor spells it."""
        self.has_finished = False
        self._connection, self._driver, self._dialect = connection, driver, dialect
        self._debugger = debugger = driver.debugger
        self._machine = debugger.machine
        self._stops_on_entry = stops_on_entry
        self._work: Callable[[], Slices[None] | None] | None = None
        self._commands = commands.Commands(debugger)
        self._sources = Sources(
            self._machine.rom.map, folder / driver.session.program.path, dialect
        )
        self._points = points = Points(debugger, self._sources, self._say)
        self._variables = variables = VariableRequests(debugger, dialect)
        code = CodeRequests(debugger, self._sources)
        self.handlers: dict[str, Handler] = {
            "configurationDone": self._configuration_done,
            "setBreakpoints": points.set_lines,
            "setFunctionBreakpoints": points.set_functions,
            "setInstructionBreakpoints": points.set_instructions,
            "setDataBreakpoints": points.set_data,
            "dataBreakpointInfo": variables.data_breakpoint_info,
            "continue": self._continue,
            "reverseContinue": partial(self._move, ("resume",) * 3, True),
            "next": partial(self._move, ("next", "nextw", "nexti"), False),
            "stepIn": partial(self._move, ("step", "stepw", "stepi"), False),
            "stepOut": partial(self._move, ("finish",) * 3, False),
            "stepBack": partial(self._move, ("next", "stepw", "stepi"), True),
            "pause": self._pause,
            "exceptionInfo": self._exception_info,
            "stackTrace": code.stack_trace,
            "disassemble": code.disassemble,
            "source": self._source,
            "scopes": variables.scopes,
            "variables": variables.variables,
            "setVariable": partial(self._change, variables.set_variable),
            "setExpression": partial(self._change, variables.set_expression),
            "evaluate": self._evaluate,
            "completions": self._completions,
            "readMemory": partial(memory.read_memory, debugger),
            "writeMemory": partial(self._change, partial(memory.write_memory, debugger)),
        }

    @property
    def has_work(self) -> bool:
        return self._work is not None

    @resumable
    def proceed(self) -> Slices[None]:
        """Work until the program stops, or until a request needs an answer."""
        work, self._work = self._work, None
        assert work
        try:
            if slices := work():
                yield from slices
        except RetroError as error:
            self._say(str(error))
            self._report(Stop("interrupted"))

    # Moving

    def _configuration_done(self, arguments: Fields) -> None:
        self._work = self._work or self._begin

    def _begin(self) -> Slices[None]:
        debugger = self._debugger
        if self._driver.session.settings.until is not None:
            yield from self._run_to_label()
        elif self._stops_on_entry:
            # What comes before the program's first line is of no interest, and is soon over.
            if not is_at_users_line(debugger) and self._machine.cycles == 0:
                yield from self._run(Move(debugger, "step"), Stop("start"))
            else:
                self._report(Stop("start"))
        elif (here := debugger.finder.arrival(Goal())) and (
            stop := self._points.filter_hits(here, False)
        ):
            self._report(stop)
        else:
            self._run_unasked(reverse=False)

    def _run_to_label(self) -> Slices[None]:
        stop = yield from self._driver.first_stop()
        if self._is_for_a_request(stop) or (
            stop.point and not self._points.filter_hits(stop, False)
        ):
            self._work = self._run_to_label
        else:
            self._report(stop)

    def _continue(self, arguments: Fields) -> Json:
        if self._machine.ending:
            self.has_finished = True
        else:
            self._work = partial(self._run, Move(self._debugger, "resume"))
        return {"allThreadsContinued": True}

    def _move(self, kinds: tuple[Kind, ...], reverse: bool, arguments: Fields) -> None:
        """`kinds` has one for each granularity. VS Code names none for a step of a line."""
        granularity = arguments.text("granularity", "line")
        if granularity not in _GRANULARITIES:
            raise RetroError(f"'granularity' must be one of {', '.join(_GRANULARITIES)}")
        move = Move(self._debugger, kinds[_GRANULARITIES.index(granularity)], reverse)
        self._work = partial(self._run, move)

    def _pause(self, arguments: Fields) -> None:
        self._work = partial(self._report, Stop("interrupted"))

    def _run(self, move: Move, arrival: Stop | None = None) -> Slices[None]:
        """`arrival` is what to report if the move comes to its own end."""
        stop = yield from self._go_on(move)
        if not stop or self._is_for_a_request(stop):
            self._work = partial(self._run, move, arrival)
        elif arrival and stop.reason == "step":
            self._report(arrival)
        else:
            self._report(stop)

    def _go_on(self, move: Move) -> Slices[Stop | None]:
        """None if the move has only met points that do not stop it."""
        with self._points.without_logging() if move.reverse else nullcontext():
            stop = yield from move.go_on()
        if not stop.point:
            return stop
        if hit := self._points.filter_hits(stop, move.reverse):
            return hit
        return Stop("step") if move.has_arrived() else None

    def _run_unasked(self, reverse: bool) -> None:
        """The editor must be told of a run that it has not asked for, or it offers no pause."""
        self._connection.event("continued", threadId=THREAD, allThreadsContinued=True)
        self._work = partial(self._run, Move(self._debugger, "resume", reverse))

    def _is_for_a_request(self, stop: Stop) -> bool:
        """The window's pause key interrupts too, with no request."""
        return stop.reason == "interrupted" and self._connection.has_request

    def _report(self, stop: Stop) -> None:
        self._variables.forget()
        for line in stops.remarks(stop, self._machine):
            self._say(line)
        body = stops.describe(stop, self._machine, self._points)
        self._connection.event("stopped", threadId=THREAD, allThreadsStopped=True, **body)

    def _say(self, line: str) -> None:
        self._connection.event("output", category="console", output=line + "\n")

    # Looking and changing

    def _exception_info(self, arguments: Fields) -> Json:
        if not (error := self._machine.error):
            raise RetroError("the program has not stopped at a fault")
        return {"exceptionId": "Fault", "description": error, "breakMode": "always"}

    def _source(self, arguments: Fields) -> Json:
        reference = arguments.part("source").number("sourceReference", 0)
        return self._sources.content(reference or arguments.number("sourceReference"))

    def _change(self, change: Callable[[Fields], Json | None], arguments: Fields) -> Json | None:
        """One value may show in several places, so the editor should read them all again."""
        body = change(arguments)
        self._work = self._work or self._refresh
        return body

    def _refresh(self) -> None:
        if "invalidated" not in self._dialect.unwanted:
            self._connection.event("invalidated", areas=["variables"])

    # The debug console

    def _evaluate(self, arguments: Fields) -> Json | Resumable[Json]:
        """In the console, a variable hides a command's short form, but not its whole name."""
        text = arguments.text("expression").strip()
        if arguments.text("context", "") != "repl":
            return self._variables.evaluate(arguments)
        call = frame_of(self._debugger, arguments).call
        self._commands.context.selected = self._debugger.backtrace().index(call)
        word = re.split(r"[\s/]", text.lower())[0]
        if self._commands.is_in_block or (len(word) > 1 and word in commands.COMMANDS):
            return self._obey(text)
        try:
            return self._variables.evaluate(arguments)
        except RetroError:
            if not _command_name(word):
                raise
        return self._obey(text)

    @resumable
    def _obey(self, line: str) -> Slices[Json]:
        name = _command_name(line)
        if name in ("continue", "reverse-continue") and not self._commands.is_in_block:
            self._work = partial(self._run_unasked, reverse=name != "continue")
            return {"result": "", "variablesReference": 0}
        before = self._machine.cycles, self._machine.frames
        lines: list[str] = []
        try:
            yield from self._commands.begin(line, lines.extend)
        finally:
            if (self._machine.cycles, self._machine.frames) != before:
                self._work = partial(self._report, Stop(self._machine.ending or "step"))
        self._work = self._work or self._refresh
        self.has_finished = self._commands.has_quit
        return {"result": "\n".join(lines), "variablesReference": 0}

    def _completions(self, arguments: Fields) -> Json:
        dialect, lines = self._dialect, arguments.text("text").split("\n")
        line = arguments.number("line", dialect.first_line) - dialect.first_line
        text = lines[check_range("the line", line + 1, 1, len(lines)) - 1]
        typed = dialect.before(text, arguments.number("column"))
        word = last_word(typed)
        before = typed.removesuffix(word)
        names = self._commands.completions(before, word)
        if not before.strip():
            names += self._commands.completions("print ", word)
        start, end = dialect.column(typed, len(before)), dialect.column(typed, len(typed))
        replaced = {"start": start, "length": end - start}
        return {"targets": [{"label": name, **replaced} for name in dict.fromkeys(names)]}


def _command_name(word: str) -> str:
    """Empty unless the word stands for one of the prompt's commands."""
    try:
        return commands.find(word).name
    except RetroError:
        return ""
