"""A run that fills its tape keeps the start as a recording, and the end as its history."""

from pathlib import Path

import pytest

from retrovm import Debugger, Machine, assemble
from retrovm.host.program import Program
from retrovm.input import Controls
from retrovm.replay import tape
from retrovm.session import history
from retrovm.session.session import Session, Settings

from support import cli, debug

# Each frame it saves and loads a new text, and adds the stylus's place to a sum.
SOURCE = """
.var sum
main: 8 set mem_length  frame mem_text store
      "MEM:A" sys save_file drop  0 mem_text store  "MEM:A" sys load_file drop
      sum mem_text load add touch_x add set sum  sum top_text store
      wait  jump main
"""
ROM = assemble(SOURCE)
# Each of these limits is reached after about a hundred frames.
LIMITS = {
    "MAX_INPUT_CELLS": 400,
    "MAX_QUESTIONS": 200,
    "MAX_DISTINCT_ANSWERS": 100,
    "MAX_ANSWER_BYTES": 900,
}


@pytest.fixture(params=LIMITS)
def short_tape(request, monkeypatch):
    monkeypatch.setattr(tape, request.param, LIMITS[request.param])
    monkeypatch.setattr(history, "CHECKPOINT_SECONDS", 0.0002)
    monkeypatch.setattr(history, "SLOWDOWN", 1000)


def scribbling(machine):
    machine.player = lambda: Controls(touch=(machine.frames % 256, 0))
    return machine


def state_at(frames, cycles=0):
    machine = scribbling(Machine(ROM, seed=1))
    machine.run(frames)
    if cycles > machine.cycles:  # On a busy computer, a slice can end in the middle of a frame.
        machine.run(1, cycles=cycles - machine.cycles)
    return machine.snapshot()


@pytest.mark.parametrize("has_history", [False, True])
def test_the_recording_keeps_what_fits(short_tape, has_history):
    said = []
    session = Session(Program.of_rom(ROM, Path()), Settings(1, recording=True, warn=said.append))
    machine = scribbling(session.machine)
    if has_history:
        session.keep_history()
    while machine.frames < 600:
        session.advance(1)
        assert len(machine.tape.changes) < 130 and len(machine.tape.answers) < 260
    assert machine.snapshot() == state_at(600)

    recording = session.recording("frames")
    assert 95 <= recording.frames <= 100 and len(said) == 1 + has_history
    assert f"by frame {recording.frames} " in said[0] and "the recording ends there" in said[0]
    replay = Session(
        Program.of_rom(ROM, Path()), Settings(0, replay=recording, ends_with_replay=True)
    )
    while not replay.advance():
        pass
    assert replay.machine.snapshot() == state_at(recording.frames, recording.cycles)

    session.reset()
    assert session.recording("frames").frames == 0


def test_history_keeps_the_latest(short_tape):
    debugger = Debugger(scribbling(Machine(ROM, seed=1)))
    machine = debugger.machine
    for _ in range(600):
        debugger.frame(1)
    end = machine.snapshot()
    machine.player = machine.host = None  # so that only the tape can answer
    debugger.restart()
    assert 495 <= machine.frames < 600
    debugger.frame(600 - machine.frames)
    assert machine.snapshot() == end


def test_what_is_rewound_makes_room(short_tape):
    said = []
    session = Session(Program.of_rom(ROM, Path()), Settings(1, recording=True, warn=said.append))
    past = session.keep_history()
    for turn in range(5):
        session.machine.player = lambda turn=turn: Controls(touch=(session.machine.frames, turn))
        while session.machine.frames < 80:
            session.advance(1)
        past.rewind(80)
    assert said == [] and session.machine.tape.fullness == 0


def test_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.setattr(tape, "MAX_QUESTIONS", 200)
    (program := tmp_path / "t.asm").write_text(SOURCE)
    first = cli(program, "--json", "--seed", 1, "--frames", 300, "--record", tmp_path / "r")
    assert (first.status, first.json["frames"]) == (0, 300) and "recording ends" in first.err
    replayed = cli(tmp_path / "r", "--json").json
    assert 40 <= replayed["frames"] <= 100 and replayed["status"] == "frames"

    assert "recording ends" in debug("frame 300\n", program, "--record", tmp_path / "d").err
    assert 40 <= cli(tmp_path / "d", "--json").json["frames"] <= 100
