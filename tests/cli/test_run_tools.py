"""Disassembly, traces, profiles, GIFs, states and recordings, as the command line gives them."""

import re
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

from retrovm import assemble, load
from retrovm.debugger.probes import Profiler
from retrovm.host.location import bundled_roms

from support import boot, cli

SMALL_MAZE = ("maze", "--seed", 3, "--set", "ymax=5")
AWKWARD = r"""
.title "a \"b\" \\"
.var frame = -5
.param p = 2, 1, 3, "It's \"quoted\""
.byte 1, "some text; \"more\""
table: .word there
.symbol "no name", label, there
.symbol "add", variable, 0x100001
    halt
main: table load calli  get 0x100  get frame  halt
there: ret
"""


@pytest.mark.parametrize("name", [*bundled_roms(), "awkward"])
def test_disassembly_assembles_back(name, tmp_path):
    if name == "awkward":
        (name := tmp_path / "awkward.asm").write_text(AWKWARD)
    rom, again = load(name).rom, assemble(cli("disasm", name).out)
    parts = ("code", "data", "title", "clock", "identity", "parameters")
    assert [getattr(again, part) for part in parts] == [getattr(rom, part) for part in parts]


def test_profile_by_hand():
    machine = boot("main: 2 down\nhalt\ndown: dup if 1 sub down ret endif\ndrop ret")
    profiler = Profiler(machine)
    machine.run()
    own, total, lines = profiler.profile()
    # dup jz is 3; push sub call ret is 8 more, twice; drop ret is 4.
    assert own == {"main": 1 + 3 + 1, "down": 3 * 3 + 2 * 8 + 4}
    assert total == {"main": 34, "down": 29}
    assert {place.line: cycles for place, cycles in lines.items()} == {1: 4, 2: 1, 3: 25, 4: 4}


def test_a_profile_adds_up_and_changes_nothing():
    plain = cli(*SMALL_MAZE, "--json", "--until", "done")
    profiled = cli(*SMALL_MAZE, "--json", "--until", "done", "--profile")
    assert profiled.json == plain.json
    for table in profiled.err.split("\n\n"):
        *rows, whole = map(int, re.findall(r"^ +(\d+) ", table, re.M))
        assert sum(rows) == whole == plain.json["cycles"]


def test_trace(tmp_path):
    (tmp_path / "t.asm").write_text("6 7\nmul\nend: drop")
    shown = cli(tmp_path / "t.asm", "--headless", "--trace", "--until", "end").out
    rows = [" ".join(row.split()) for row in shown.splitlines()[:-2]]
    assert rows == ["0 t.asm:1 push 6 []", "1 t.asm:1 push 7 [6]", "2 t.asm:2 mul [6 7]"]


def test_a_film_shows_every_third_frame(tmp_path):
    cli(*SMALL_MAZE, "--json", "--frames", 30, "--gif", tmp_path / "m.gif", "--scale", 2)
    machine = load("maze", seed=3, parameters={"ymax": 5})
    for picture in ImageSequence.Iterator(Image.open(tmp_path / "m.gif")):
        machine.run(min(3, 30 - machine.frames))
        assert np.array_equal(np.asarray(picture.convert("RGB"))[::2, ::2], machine.pixels())
        machine.run(min(30 - machine.frames, picture.info["duration"] // 50 * 3 - 3))
    assert machine.frames == 30


def test_a_run_in_two_halves(tmp_path):
    whole = cli(*SMALL_MAZE, "--json", "--frames", 90, "--press", "48:a:4", "--press", "80:b")
    state = tmp_path / "half.state"
    cli(*SMALL_MAZE, "--json", "--frames", 50, "--press", "48:a:4", "--save-state", state)
    rest = cli("maze", "--json", "--frames", 40, "--press", "30:b", "--load-state", state)
    assert rest.json == whole.json


@pytest.mark.parametrize("end", [("--frames", 99), ("--until", "done")])
def test_replay(tmp_path, end):
    file = tmp_path / "run.rec"
    first = cli(
        *SMALL_MAZE, "--json", "--press", "60:a", "--touch", "9:3,4:7", *end, "--record", file
    )
    assert cli("maze", "--json", "--replay", file).json == first.json
    assert cli("maze", "--json", "--replay", file, *end).json == first.json
    assert file.stat().st_size < bundled_roms()["maze"].stat().st_size + 200


@pytest.mark.parametrize("source", ["wait wait 1 2", "wait 1 0 div"])
def test_replay_ends_as_the_run_did(tmp_path, source):
    (rom := tmp_path / "t.asm").write_text(source)
    first = cli(rom, "--json", "--record", tmp_path / "r")
    assert cli(rom, "--json", "--replay", tmp_path / "r") == first


@pytest.mark.parametrize("options", [("--record", "--replay"), ("--save-state", "--load-state")])
def test_files_of_other_roms_and_damaged_ones(tmp_path, options):
    write, read = options
    cli(*SMALL_MAZE, "--json", "--frames", 2, write, file := tmp_path / "f")
    assert "runs its own ROM" in cli("mazer", "--json", read, file).err
    assert "--seed cannot change" in cli("maze", "--json", read, file, "--seed", 4).err
    assert "this is an input" in cli("maze", "--json", read, file, write, file).err
    file.write_bytes(file.read_bytes()[:-3])
    result = cli("maze", "--json", read, file)
    assert result.status == 2 and "damaged" in result.err


def test_watch_without_a_window(tmp_path):
    main, part = tmp_path / "main.asm", tmp_path / "part.asm"
    main.write_text('.include "part.asm"\ntop_text storeb')
    command = [sys.executable, "-m", "retrovm", main, "--headless", "--watch", "--seed", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            for text, shown in [(None, "next save"), ("'Q'", "Q"), ("?", "error"), ("'Z' ", "Z")]:
                if text:
                    part.write_text(text)
                assert any(shown in row for row in process.stdout)
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
    assert process.returncode == 130
