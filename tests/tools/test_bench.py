"""The benchmark checks its results, and speaks to a rival as docs/reference/formats.md says."""

import shlex
import sys

import pytest
from benchmarks import in_window, measuring, races
from benchmarks.in_window import Turn
from benchmarks.jobs import Job, build
from benchmarks.measuring import Run
from checkouts import THIS_CHECKOUT, TOOLS, call
from scripted_input import Event, Game

from retrovm import RetroError, load

# A stand-in for a rival. It keeps the script that it is given, and prints what it is told to.
RIVAL = """
import pathlib, shutil, sys
console, kept, program, script = sys.argv[1:]
assert pathlib.Path(program).read_bytes().startswith(b"PX01")
shutil.copy(script, kept)
print(console)
print("seconds: 2.5")
"""


@pytest.mark.parametrize(("console", "cell"), [("16", "2,500"), ("0", "-")])
def test_a_rival_counts_only_if_it_ends_alike(console, cell, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(measuring, "RUNS", 1)
    monkeypatch.setattr(races, "MAX_WARM_UPS", 0)
    program = tmp_path / "game.bas"
    program.write_text("@AGAIN\nCLS:PRINT BUTTON():VSYNC 1:GOTO @AGAIN\n")
    game = Game(program, 2, 5, (Event(6, 3, button="a"), Event(1, touch=(9, 8))))
    rival = shlex.join([sys.executable, "-c", RIVAL, console, str(tmp_path / "kept")])

    job = Job(program, build(program), game)
    races.beside_rivals([job], races.Rivals(rival, None))

    printed = capsys.readouterr().out
    assert printed.splitlines()[2].split(" | ")[3] == cell
    assert ("sbc does not run game.bas" in printed) == (cell == "-")
    assert (tmp_path / "kept").read_text() == "1 2 5\n6 3 16 -1 -1\n1 1 0 9 8\n"


def test_a_release_that_ends_in_another_state_stops_the_race():
    rivals = {"retrovm": lambda: Run(1, "OK", "one"), "release": lambda: Run(1, "OK", "another")}
    with pytest.raises(RetroError, match="release gives"):
        measuring.race("job", rivals, Run(1, "OK", "one"))


def test_the_windows_figures_leave_out_the_first_second():
    turns = [
        Turn(began=0.5, frames=1, wall=0.5, cpu=0.5, opengl=0, opengl_wall=0),
        Turn(began=1.0, frames=2, wall=0.030, cpu=0.020, opengl=0.002, opengl_wall=0.025),
        Turn(began=1.1, frames=4, wall=0.017, cpu=0.010, opengl=0.004, opengl_wall=0.005),
        Turn(began=1.2, frames=1, wall=0.002, cpu=0.002, opengl=0, opengl_wall=0),
    ]
    assert in_window.summary(turns) == [
        "30.0",
        "15.0%",
        "12.0%",
        "10.0",
        "20.0",
        "30.0",
        "1",
        "2",
        "12.0",
    ]


def test_a_game_is_played_in_the_real_window(display, tmp_path):
    program = tmp_path / "game.bas"
    program.write_text("@AGAIN\nPRINT BUTTON():VSYNC 1:GOTO @AGAIN\n")
    job = Job(program, build(program), Game(program, 5, 12, (Event(6, button="a"),)))
    start = in_window.start_of_play(job, tmp_path)
    turns = call(THIS_CHECKOUT, tmp_path, in_window.play, job, start, tmp_path, display)
    assert start.frames == 5 and sum(turn.frames for turn in turns) == 12
    assert 0 < sum(turn.opengl for turn in turns) < sum(turn.cpu for turn in turns)


# The checksums are those that sbc prints.
@pytest.mark.parametrize(
    ("name", "checksum"), [("life", 5734), ("orbits", 9399), ("skyline", 2020), ("ticker", 5329)]
)
def test_the_programs_give_their_checksums(name, checksum):
    machine = load(TOOLS / "benchmarks" / "programs" / f"{name}.bas", clock=10**8)
    assert (machine.run(), machine.text()) == ("halted", f"CHECKSUM {checksum}")
