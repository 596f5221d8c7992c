"""From the options of a run to the settings of its session."""

import os
from pathlib import Path

from retrovm.cli.options import RunOptions
from retrovm.cli.terminal import say, say_each
from retrovm.errors import RetroError
from retrovm.formats.file_types import FileType
from retrovm.host.program import Program, open_saved_run
from retrovm.replay.recording import Recording
from retrovm.session.input_replay import InitialHostState, InputReplay
from retrovm.session.session import Settings
from retrovm.system import files

HEADLESS_FRAMES = 3600


def plain_settings(options: RunOptions) -> Settings:
    """Those of a run from power-on."""
    return Settings(
        seed=_default_seed(options) if options.seed is None else options.seed,
        parameters=dict(options.parameters),
        clock=options.clock,
        holds=list(options.holds),
        frames=options.frames or 0,
        until=options.until,
        engine=options.engine,
        recording=bool(options.record),
        is_watched=options.watch,
        warn=say,
    )


def _default_seed(options: RunOptions) -> int:
    if options.opening.test is None:
        return int.from_bytes(os.urandom(4))
    from retrovm.session import testing  # Most runs are no test.

    return testing.SEED


def settings_for(program: Program, options: RunOptions) -> Settings:
    settings = plain_settings(options)
    named = [(options.load_state, FileType.STATE), (options.replay, FileType.RECORDING)]
    runs = [open_saved_run(path, file_type, program) for path, file_type in named if path]
    say_each(warning for run in runs for warning in run.warnings)
    for run in runs or [program]:
        settings.substitute = None if run.rom is program.rom else run
        if isinstance(run.start, Recording):
            settings.replay = run.start
        else:
            settings.state = run.start
    if options.replay_input:
        settings.input_replay = _input_of(options.replay_input, options.seed)
    _refuse_conflicts(settings, options.seed)
    return settings


def limit_headless_run(settings: Settings) -> None:
    """Without --frames, it ends with its recording, or some time after its last input."""
    last_input = max((hold.end for hold in settings.holds), default=0)
    settings.frames = 0 if settings.replay else last_input + HEADLESS_FRAMES
    if settings.input_replay and last_input <= settings.input_replay.frames:
        settings.frames = max(1, settings.input_replay.frames)
    settings.ends_with_replay = True


def _input_of(path: Path, seed: int | None) -> InputReplay:
    """The input of a recording. Its ROM is needed only to check the file."""
    from retrovm.formats import states  # Most runs read no recording.
    from retrovm.host.saved_runs import SavedFile

    file = SavedFile(states.RECORDING, files.read_bytes(path, states.RECORDING.limit), str(path))
    if not file.rom:
        raise RetroError(
            f"{path}: this recording is from retrovm 0.1; renew it by running "
            "its own program with --replay and --record"
        )
    recording = file.unpack(file.rom)
    assert isinstance(recording, Recording)
    if recording.state:
        raise RetroError(
            f"{path}: this recording begins from a state, which fits only its own build; "
            "--replay repeats it"
        )
    clock = None if recording.clock == file.rom.clock else recording.clock
    seed = recording.seed if seed is None else seed
    changes, frames = recording.tape.changes, recording.tape.end
    return InputReplay(seed, recording.parameters, clock, changes, frames, InitialHostState())


def _refuse_conflicts(settings: Settings, seed: int | None) -> None:
    """A state or a recording brings its own settings. Repeating them is harmless."""
    if input_replay := settings.input_replay:
        if settings.state or settings.replay:
            raise RetroError("--replay-input needs a program, and no state or other recording")
        conflicts = {
            "scripted input": any(hold.start < input_replay.frames for hold in settings.holds)
        }
    elif replay := settings.replay:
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
            file = "a recording" if settings.replay or settings.input_replay else "a save state"
            raise RetroError(f"{name} cannot change what {file} has settled; leave it out")
