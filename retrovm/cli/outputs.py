"""All that a run leaves behind: its screens, its reports and its files."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from retrovm.cli.options import RunOptions
from retrovm.cli.terminal import drawable, say
from retrovm.errors import RetroError, some_of
from retrovm.host import outputs
from retrovm.host.outputs import Output, OutputKind
from retrovm.host.program import Program
from retrovm.machine import Machine
from retrovm.replay.state import Status
from retrovm.session.report import result_of
from retrovm.session.session import BaseSession, Session

if TYPE_CHECKING:
    from retrovm.debugger.probes import Profiler


def check_outputs(options: RunOptions, program: Program, more_inputs: Sequence[Path] = ()) -> None:
    named = {
        OutputKind.STATE: options.save_state,
        OutputKind.RECORDING: options.record,
        OutputKind.PICTURE: options.screenshot,
        OutputKind.GIF: options.gif,
        OutputKind.WAV: options.wav,
    }
    wanted = [Output(path, kind) for kind, path in named.items() if path]
    inputs = [*program.inputs, *options.inputs, *more_inputs]
    outputs.check(wanted, inputs, options.overwrite, program)


class Outputs:
    def __init__(
        self, options: RunOptions, session: BaseSession, inputs: Sequence[Path] = ()
    ) -> None:
        check_outputs(options, session.program, inputs)
        self._options = options
        self._scale = options.scale or 1
        self._status: Status = "frames"
        self._profiler: Profiler | None = None
        writers: list[tuple[Path | None, Callable[[Path], None]]] = []
        if isinstance(session, Session):  # Direct mode has no states and no recordings.
            writers += [
                (options.save_state, partial(self._write_state, session)),
                (options.record, partial(self._write_recording, session)),
            ]
        writers += [
            (options.screenshot, self._write_screenshot),
            (options.gif, self._write_gif),
            (options.wav, self._write_wav),
        ]
        self._writers = [(path, write) for path, write in writers if path]
        session.attach(self._follow)
        if options.gif:
            from retrovm.session.capture import GifRecorder

            self._gif = GifRecorder(self._scale)
            session.attach(self._gif.follow)
        if options.wav:
            from retrovm.session.wav_recorder import WavRecorder

            self._wav = WavRecorder()
            session.attach(self._wav.follow)
        if options.trace or options.profile:
            session.attach(self._probe)

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(self, *_: object) -> None:
        """A run that is cut off, as by a closed pipe, still leaves its files."""
        for error in self._write_files():
            say(f"retrovm: {error}")

    def _follow(self, machine: Machine) -> None:
        """If the user goes on at the BASIC prompt, the last machine is not the session's."""
        self._machine = machine

    def _write_files(self) -> list[str]:
        """One that cannot be written does not stop the others."""
        errors = []
        while self._writers:
            path, write = self._writers.pop(0)
            try:
                write(path)
            except RetroError as error:
                errors.append(str(error))
        return errors

    def finish(self, status: Status, show_screens: bool) -> None:
        machine, self._status = self._machine, status
        errors = self._write_files()
        self.show(status, show_screens)
        if self._profiler:
            for line in self._profiler.report():
                self._report(line)
        if self._options.gif and self._gif.is_full:
            say(f"retrovm: the GIF reached its size limit before frame {machine.frames}")
        if self._options.wav and self._wav.is_cut_short:
            say(f"retrovm: the WAV reached its size limit before frame {machine.frames}")
        if errors:
            raise RetroError("\n".join(errors))

    def show(self, status: Status, show_screens: bool) -> None:
        machine = self._machine
        if self._options.json:
            print(json.dumps(result_of(machine, status)), flush=True)
        elif show_screens:
            print(drawable(machine.screens()), flush=True)

    def _report(self, line: str) -> None:
        print(line, file=sys.stderr if self._options.json else sys.stdout)

    def _probe(self, machine: Machine) -> None:
        from retrovm.debugger.probes import Profiler, Tracer

        if self._options.profile:
            self._profiler = Profiler(machine)
        if self._options.trace:
            Tracer(machine, self._report)

    def _write_state(self, session: Session, path: Path) -> None:
        session.save_state(path)
        self._tell_contents(session, path)

    def _write_recording(self, session: Session, path: Path) -> None:
        session.save_recording(path, self._status)
        self._tell_contents(session, path)

    def _tell_contents(self, session: Session, path: Path) -> None:
        if contents := session.contents:
            say(f"retrovm: besides the program, {path} carries {some_of(contents)}")

    def _write_screenshot(self, path: Path) -> None:
        from retrovm.session.capture import save_screenshot

        save_screenshot(self._machine, path, self._scale)

    def _write_gif(self, path: Path) -> None:
        self._gif.save(self._machine, path)

    def _write_wav(self, path: Path) -> None:
        self._wav.save(path)
