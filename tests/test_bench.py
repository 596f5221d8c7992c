"""The benchmark checks its results, and speaks to a rival as docs/speed.md says."""

import shlex
import sys

import pytest
from benchmarks import measuring, races
from benchmarks.jobs import Job
from benchmarks.measuring import Run
from checkouts import TOOLS
from scripted_input import Event, Game

from retrovm import RetroError, load
from retrovm.running.loader import load_rom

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

    job = Job(program, load_rom(program).to_bytes(), game)
    races.beside_rivals([job], races.Rivals(rival, None))

    printed = capsys.readouterr().out
    assert printed.splitlines()[2].split(" | ")[3] == cell
    assert ("sbc does not run game.bas" in printed) == (cell == "-")
    assert (tmp_path / "kept").read_text() == "1 2 5\n6 3 16 -1 -1\n1 1 0 9 8\n"


def test_a_release_that_ends_in_another_state_stops_the_race():
    rivals = {"retrovm": lambda: Run(1, "OK", "one"), "release": lambda: Run(1, "OK", "another")}
    with pytest.raises(RetroError, match="release gives"):
        measuring.race("job", rivals, Run(1, "OK", "one"))


# The checksums are those that sbc prints.
@pytest.mark.parametrize(
    ("name", "checksum"), [("life", 5734), ("orbits", 9399), ("skyline", 2020), ("ticker", 5329)]
)
def test_the_programs_give_their_checksums(name, checksum):
    machine = load(TOOLS / "benchmarks" / "programs" / f"{name}.bas", clock=10**8)
    assert (machine.run(), machine.text()) == ("halted", f"CHECKSUM {checksum}")
