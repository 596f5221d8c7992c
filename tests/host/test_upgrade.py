"""States and recordings that the first release made still open after the package has changed.

The files in formats/upgrade were made with `--seed 5 --press 3:a --press 12:a`: the states after 8
frames, and the recordings over 20. The maze's had no presses, and took 30 and 50 frames, after
which maze.json was printed. Never remake them.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from retrovm import assemble, load
from retrovm.errors import RetroError, SourceError
from retrovm.host import upgrade

from support import ROOT, cli

FOLDER = ROOT / "tests" / "stored" / "formats" / "upgrade"
MAZE = json.loads((FOLDER / "maze.json").read_text())
UNUSED_ROUTINE = "\n.var added_{0} = 7\nunused_{0}: ( -- )\n    1 set added_{0}  ret\n"


@pytest.fixture(scope="module")
def later_package(tmp_path_factory):
    """A copy laid out as a wheel is, with another maze, another library and another runtime."""
    package = tmp_path_factory.mktemp("later") / "retrovm"
    shutil.copytree(ROOT / "retrovm", package, ignore=shutil.ignore_patterns("__pycache__"))
    for name, file in [("basic", "runtime.asm"), ("assembler", "console.asm")]:
        with (package / name / "library" / file).open("a", encoding="utf-8") as source:
            source.write(UNUSED_ROUTINE.format(name))
    (package / "roms").mkdir()
    (package / "roms" / "maze.rom").write_bytes(assemble('.title "Maze"\nhalt').to_bytes())
    return package


@pytest.fixture
def later(later_package):
    def run(*arguments):
        command = [sys.executable, "-m", "retrovm", *map(str, arguments), "--json"]
        environment = os.environ | {"PYTHONPATH": str(later_package.parent)}
        done = subprocess.run(command, cwd=FOLDER, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr

    return run


def first_row(result):
    return bytes(result["top"][0]).rstrip(b"\0").decode()


@pytest.mark.parametrize(
    ("program", "file", "shown"),
    [
        ("count.asm", "count-asm.state", "Stars **"),
        ("count.asm", "count-asm.rec", "Stars **"),
        ("count.bas", "count-bas.state", "STARS **"),
        ("count.bas", "count-bas.rec", "STARS **"),
        ("COUNT.PTC", "count-ptc.state", "STARS **"),
        ("count.png", "count-png.state", "STARS **"),
        # The first release took chapter10.bas for CHAPTER1.
        ("story.bas", "story-bas.state", "STORY TEN **"),
        ("story.bas", "story-bas.rec", "STORY TEN **"),
    ],
)
def test_from_a_source(later, program, file, shown):
    options = ("--load-state", file, "--frames", 12) if "state" in file else ("--replay", file)
    result, said = later(program, *options)
    assert (first_row(result), result["frames"]) == (shown, 20)
    assert "runs its own ROM" in said


def test_from_a_bundled_rom(later):
    result, said = later("maze", "--load-state", "maze.state", "--frames", 20)
    assert result == MAZE and "runs its own ROM" in said
    assert later("maze", "--replay", "maze.rec")[0] == MAZE
    assert later("maze.rec") == (MAZE, "")


def test_a_bundled_roms_state_runs_by_itself():
    machine = load(FOLDER / "maze.state")
    machine.run(20)
    assert (machine.codes(), machine.cycles) == (MAZE["top"], MAZE["cycles"])


def test_saved_again_it_holds_its_rom(tmp_path):
    options = ("--load-state", FOLDER / "count-asm.state", "--save-state", tmp_path / "s")
    cli(FOLDER / "count.asm", "--json", "--frames", 1, *options)
    assert first_row(cli(tmp_path / "s", "--json", "--frames", 11).json) == "Stars **"


def test_a_renamed_source(tmp_path):
    shutil.copy(FOLDER / "count.bas", renamed := tmp_path / "é new name.bas")
    result = cli(renamed, "--json", "--replay", FOLDER / "count-bas.rec")
    assert first_row(result.json) == "STARS **"


@pytest.mark.parametrize("error", [RetroError("ambiguous"), SourceError([])])
def test_a_source_that_no_longer_builds(monkeypatch, error):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr("retrovm.asm.assemble", refuse)
    result = cli(FOLDER / "count.asm", "--json", "--replay", FOLDER / "count-asm.rec")
    assert first_row(result.json) == "Stars **" and "as retrovm 0.1 built it" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name its program, and then --replay"),
        (["mazer", "--replay"], "belongs to another ROM: 'Count'"),
        ([FOLDER / "count.bas", "--replay"], "belongs to another ROM: 'Count'"),
    ],
)
def test_without_its_program(arguments, message):
    result = cli(*arguments, FOLDER / "count-asm.rec", "--json")
    assert result.status == 2 and message in result.err


def test_the_archive_stays_frozen():
    with zipfile.ZipFile(upgrade.ARCHIVE) as archive:
        content = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    assert hashlib.sha256(content).hexdigest()[:32] == "e2a40918d675c8c1184b1c0ba6762e39"
