"""From the options of a run to a session that is ready to go."""

import os
import time
from argparse import Namespace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from retrovm import files, window
from retrovm.cli.terminal import say
from retrovm.errors import RetroError, SourceError
from retrovm.rom import Rom
from retrovm.running import loader, saving
from retrovm.running.desktop import Desktop
from retrovm.running.rebuild import POLL_SECONDS, Rebuilder
from retrovm.running.session import Session, Settings

HEADLESS_FRAMES = 3600


class Launch:
    def __init__(self, options: Namespace, default_limit: bool = True) -> None:
        self.options = options
        self.headless = options.headless or options.json or not window.has_display()
        path = loader.locate(options.file)
        self._rebuilder = Rebuilder(path, partial(loader.load_rom, warn=say, strict=options.strict))
        rom = self._first_build()
        settings = self._settings(path, rom)
        if self.headless and default_limit and options.frames is None:
            last_input = max((hold.end for hold in settings.holds), default=0)
            settings.frames = 0 if settings.replay else last_input + HEADLESS_FRAMES
            settings.ends_with_replay = True
        self.session = Session(rom, settings)

        if self.headless and default_limit and not (options.headless or options.json):
            say("retrovm: there is no display, so the screens will be printed as text")
        if options.engine == "native" and not find_spec("wasmtime"):
            say("retrovm: wasmtime is not installed, so the interpreter does everything")
        if options.seed is None and not (options.json or settings.state or settings.replay):
            say(f"retrovm: --seed {settings.seed} repeats this run")

    @property
    def inputs(self) -> list[Path]:
        named = (self.options.keys, self.options.load_state, self.options.replay)
        return self._rebuilder.inputs + [path for path in named if path]

    def reload(self) -> str | None:
        """None if no file has been saved. Else it restarts, or says why it cannot."""
        if not self._rebuilder.changed():
            return None
        try:
            self.session.reload(self._rebuilder.build())
        except RetroError as error:
            say(str(error))
            return str(error)
        say(f"retrovm: rebuilt {self.options.file}")
        return ""

    def _first_build(self) -> Rom:
        while True:
            try:
                return self._rebuilder.build()
            except SourceError as error:
                if not self.options.watch:
                    raise
                say(f"{error}\nretrovm: waiting for the next save")
            while not self._rebuilder.changed():
                time.sleep(POLL_SECONDS)

    def _settings(self, path: Path, rom: Rom) -> Settings:
        options = self.options
        if options.assets and not files.is_folder(options.assets):
            raise RetroError(f"{options.assets}: there is no such folder")
        settings = Settings(
            path=path,
            seed=int.from_bytes(os.urandom(4)) if options.seed is None else options.seed,
            parameters=dict(options.set or []),
            clock=options.clock,
            holds=options.holds or [],
            frames=options.frames or 0,
            until=options.until,
            state=options.load_state and saving.read_state(options.load_state, rom),
            replay=options.replay and saving.read_recording(options.replay, rom),
            engine=options.engine,
            host=Desktop(path, options.saves, options.assets, options.date, say),
            recording=bool(options.record),
        )
        _refuse_conflicts(settings, options.seed)
        return settings


def _refuse_conflicts(settings: Settings, seed: int | None) -> None:
    """A state or a recording brings its own settings. Repeating them is harmless."""
    if replay := settings.replay:
        conflicts = {
            "--seed": seed not in (None, replay.seed),
            "--set": not settings.parameters.items() <= replay.parameters.items(),
            "--clock": settings.clock not in (None, replay.clock),
            "--load-state": settings.state not in (None, replay.state),
            "scripted input": any(hold.start < replay.tape.end for hold in settings.holds),
        }
    elif state := settings.state:
        conflicts = {"--seed": seed not in (None, state.seed), "--set": bool(settings.parameters)}
    else:
        return
    for name, conflict in conflicts.items():
        if conflict:
            file = "a recording" if settings.replay else "a save state"
            raise RetroError(f"{name} cannot change what {file} has settled; leave it out")
