"""An editor's session from its first request to its last. Read this file first.

wire.py carries the messages, and fields.py checks them. Once a program is launched, debuggee.py
takes the requests about it, and hands most of them on to the file of their subject.
"""

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from pathlib import Path
from threading import Event
from typing import NamedTuple

from retrovm.dap.debuggee import THREAD, Debuggee, Handler
from retrovm.dap.dialect import Dialect
from retrovm.dap.fields import Fields
from retrovm.dap.launch import LaunchFields, current_folder
from retrovm.dap.sources import without_dots
from retrovm.dap.wire import Connection, EditorRequest, Json
from retrovm.debugger.driver import TURN_SECONDS, Driver, Window
from retrovm.errors import RetroError, SourceError
from retrovm.session.resumable import Resumable, Slices, resumable
from retrovm.session.session import Session

CAPABILITIES = (
    "supportsConfigurationDoneRequest",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsLogPoints",
    "supportsFunctionBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsDataBreakpoints",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsExceptionInfoRequest",
    "supportsSetVariable",
    "supportsSetExpression",
    "supportsEvaluateForHovers",
    "supportsValueFormattingOptions",
    "supportsCompletionsRequest",
    "supportsDisassembleRequest",
    "supportsReadMemoryRequest",
    "supportsWriteMemoryRequest",
    "supportsRestartRequest",
    "supportsTerminateRequest",
)


class Launched(NamedTuple):
    session: Session
    window: Window | None
    restart: Callable[[], None]  # It builds again. After a RetroError the old run goes on.
    finish: Callable[[], None]  # It writes the files and reports that the options ask for.


class _Run(NamedTuple):
    launched: Launched
    fields: LaunchFields
    driver: Driver | None  # Without debugging there is none.


class Adapter:
    def __init__(
        self, connection: Connection, launch: Callable[[LaunchFields], Launched], terminated: Event
    ) -> None:
        self._connection, self._launcher, self._terminated = connection, launch, terminated
        self._dialect = Dialect()
        self._first_folder = current_folder()
        self._build_folder = self._first_folder  # where the latest build was tried
        self._run: _Run | None = None
        self._debuggee: Debuggee | None = None
        self._stops_on_entry = False
        self._is_run_over = False
        # It is answered last, since the editor then kills us.
        self._disconnect: EditorRequest | None = None
        self._handlers: dict[str, Handler] = {
            "initialize": self._initialize,
            "launch": self._launch,
            "restart": self._restart,
            "terminate": self._terminate,
            "threads": lambda _: {"threads": [{"id": THREAD, "name": "retrovm"}]},
            "setExceptionBreakpoints": lambda _: None,  # A fault always stops the program.
        }

    def serve(self) -> None:
        """Call this on the main thread, which a window needs."""
        self._answer_until(lambda: self._run is not None or self._is_run_over)
        while run := self._run:
            self._play(run)
            if self._run is run:
                has_failed = run.launched.session.machine.ending == "fault"
                self._connection.event("exited", exitCode=1 if has_failed else 0)
                self._run = None
        self._debuggee, self._is_run_over = None, True
        self._connection.event("terminated")
        self._answer_until(lambda: False)
        if self._disconnect:
            self._connection.respond(self._disconnect)

    # The run

    def _play(self, run: _Run) -> None:
        """Until it ends, or a restart puts another run in its place."""
        session, window = run.launched.session, run.launched.window
        if run.driver:
            run.driver.run(self._debug(run, run.driver), window)
        elif window:
            with closing(window):
                window.run(lambda: self._goes_on(run))
        else:
            while self._goes_on(run) and not session.advance():
                pass
        try:
            with chdir(self._folder(run.fields)):
                run.launched.finish()
        except (RetroError, OSError) as error:
            self._tell_error(str(error))

    def _debug(self, run: _Run, driver: Driver) -> Iterator[None]:
        connection = self._connection
        while driver.window is run.launched.window and self._is_current(run):
            assert self._debuggee
            if self._debuggee.has_finished:
                return
            if connection.has_request:
                answer = self._answer(connection.take())
                yield from self._complete(driver, answer, connection.waiting_requests)
            elif self._debuggee.has_work:
                yield from self._complete(driver, self._debuggee.proceed(), 0)
            else:
                yield from driver.idle(connection.wait)

    def _complete(self, driver: Driver, work: Resumable[None], waiting: int) -> Iterator[None]:
        """A request beyond those that were waiting interrupts it, and so gets a quick answer."""
        return driver.complete(
            work, lambda: self._connection.waiting_requests > waiting or self._terminated.is_set()
        )

    def _goes_on(self, run: _Run) -> bool:
        """For a run without debugging, which answers requests between its slices."""
        while self._connection.has_request and self._is_current(run):
            self._answer(self._connection.take()).run_to_end()
        return self._is_current(run)

    def _is_current(self, run: _Run) -> bool:
        return run is self._run and not self._is_leaving() and not self._is_run_over

    def _is_leaving(self) -> bool:
        return self._disconnect is not None or self._terminated.is_set()

    # Requests

    def _answer_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done() and not self._is_leaving():
            if self._connection.has_request:
                self._answer(self._connection.take()).run_to_end()
            else:
                self._connection.wait(TURN_SECONDS)

    @resumable
    def _answer(self, request: EditorRequest) -> Slices[None]:
        if request.command == "disconnect":
            self._disconnect = request
            return
        debuggee_before = self._debuggee
        try:
            body = self._handler(request)(Fields(request.arguments))
            if isinstance(body, Resumable):
                body = yield from body
        except RetroError as error:
            self._refuse(request, error)
        except Exception as error:  # A mistake of ours must not cost the user the run's history.
            self._tell_error(traceback.format_exc())
            self._connection.refuse(request, f"retrovm has a bug here: {error!r}")
        else:
            self._connection.respond(request, body)
        if self._debuggee and self._debuggee is not debuggee_before:
            # The editor now sends its breakpoints, whose lines may have moved since the last build.
            self._connection.event("initialized")

    def _handler(self, request: EditorRequest) -> Handler:
        if request.trouble:
            raise RetroError(request.trouble)
        handlers = self._handlers | (self._debuggee.handlers if self._debuggee else {})
        if handler := handlers.get(request.command):
            return handler
        if self._debuggee:
            raise RetroError(f"there is no request '{request.command[:40]}'")
        raise RetroError(f"cannot '{request.command[:40]}': no program is being debugged")

    def _refuse(self, request: EditorRequest, error: RetroError) -> None:
        """Each of a build's errors goes to the debug console, with a link to its place."""
        message = str(error)
        if isinstance(error, SourceError):
            for mistake in error.diagnostics:
                self._tell_error(
                    str(mistake),
                    source=self._dialect.file(without_dots(self._build_folder / mistake.file)),
                    line=self._dialect.line(mistake.line),
                    column=self._dialect.column(mistake.text, mistake.column - 1),
                )
            errors = [mistake for mistake in error.diagnostics if mistake.severity == "error"]
            message = str((errors or error.diagnostics)[0]).split("\n")[0]
        self._connection.refuse(
            request, message, show_user=request.command in ("launch", "restart")
        )

    def _tell_error(self, text: str, **place: object) -> None:
        self._connection.event("output", category="stderr", output=text + "\n", **place)

    def _initialize(self, arguments: Fields) -> Json:
        self._dialect = Dialect.of(arguments)
        return dict.fromkeys(CAPABILITIES, True)

    def _launch(self, arguments: Fields) -> None:
        if self._run or self._is_run_over:
            raise RetroError("an adapter launches one program; start another for the next")
        self._start(LaunchFields.of(arguments))

    def _restart(self, arguments: Fields) -> None:
        run = self._run
        if not run or self._is_run_over:
            raise RetroError("no program is running")
        if arguments.has("arguments"):
            fields = LaunchFields.of(arguments.part("arguments"))
            if not fields.is_same_run(run.fields):
                return self._start(fields)
            self._stops_on_entry = fields.stop_on_entry
        self._build_folder = self._folder(run.fields)
        run.launched.restart()
        if run.driver:
            run.driver.renew()
        self._debug_anew(run)

    def _start(self, fields: LaunchFields) -> None:
        """After a RetroError, any run that was going on is as it was."""
        self._build_folder = self._folder(fields)
        with chdir(self._first_folder):
            launched = self._launcher(fields)
        os.chdir(self._build_folder)
        self._run = _Run(launched, fields, None if fields.no_debug else Driver(launched.session))
        self._stops_on_entry = fields.stop_on_entry
        self._debug_anew(self._run)

    def _folder(self, fields: LaunchFields) -> Path:
        return self._first_folder / fields.cwd

    def _debug_anew(self, run: _Run) -> None:
        self._debuggee = None
        if run.driver:
            folder, stops_on_entry = self._build_folder, self._stops_on_entry
            self._debuggee = Debuggee(
                self._connection, run.driver, self._dialect, folder, stops_on_entry
            )

    def _terminate(self, arguments: Fields) -> None:
        self._is_run_over = True
