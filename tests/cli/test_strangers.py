"""First steps, odd terminals, odd files, and a world that does not cooperate."""

import gc
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path
from unittest import mock

import platformdirs
import pytest

from retrovm import assemble, load
from retrovm.cli import main
from retrovm.host.program import open_program
from retrovm.session.session import Session, Settings

from support import cli

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")
COMMAND = [sys.executable, "-m", "retrovm"]


def test_alone_it_says_what_to_try():
    result = cli()
    assert result.status == 0
    assert all(f"retrovm {word}" in result.out for word in ("maze", "mazer", "firefly", "new"))


@pytest.mark.parametrize(
    ("name", "file"), [("a b", "a b.asm"), ("v1.2", "v1.2.asm"), ("x.BAS", "x.BAS")]
)
def test_a_starter_runs_and_is_never_overwritten(tmp_path, name, file):
    assert "--watch" in cli("new", tmp_path / name).out
    still, moved = (load(tmp_path / file) for _ in range(2))
    moved.press("left", after=2)
    assert still.run(5) == moved.run(5) == "frames" and (still.pixels() != moved.pixels()).any()
    (tmp_path / file).write_text("mine")
    assert cli("new", tmp_path / name).status == 2 and (tmp_path / file).read_text() == "mine"


BASIC = '\'caf\xe9\n@A\n\tFOR I=1 TO 2:PRINT "A B";I:NEXT\nDATA 1, X\n'


@pytest.mark.parametrize(
    "saved",
    [
        BASIC.replace("\n", "\r\n").encode("utf-8-sig"),
        BASIC.replace("\n", "\r").encode("latin-1"),
        BASIC.encode("utf-16"),
        b"\xfe\xff" + BASIC.encode("utf-16-be"),
        BASIC.replace(" ", "\xa0").rstrip().encode(),
        BASIC.lower().replace("a b", "A B").replace("x", "X").encode(),
    ],
    ids=range(6),
)
def test_basic_as_people_save_it(tmp_path, saved):
    (tmp_path / "é").mkdir()
    (tmp_path / "p.bas").write_bytes(BASIC.encode())
    (tmp_path / "é" / "p.bas").write_bytes(saved)
    assert load(tmp_path / "é" / "p.bas").rom.identity == load(tmp_path / "p.bas").rom.identity


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.asm", lambda: "1 " * 1_500_000, "1,400,000 words"),
        ("a.asm", lambda: "\n" * 400_000, "300,000 lines"),
        ("a.asm", lambda: "1 if " * 2000, "nest at most 1000 deep"),
        ("a.bas", lambda: ("FOR I=1TO 2:NEXT:" * 58 + "\n") * 1200, "a.bas: too large; it makes"),
        ("a.bas", lambda: "?" * 1_600_000, "1,500,000 characters"),
        (
            "a.ptc",
            lambda: "PETC0300RPRG" + "\0" * 10 + "\x30\0" + "\r" * 0x300000,
            "limit of 2 MiB",
        ),
    ],
    ids=range(6),
)
def test_what_is_too_large_meets_a_stated_limit(tmp_path, name, make, message):
    (tmp_path / name).write_bytes(make().encode())
    assert message in cli(tmp_path / name, "--json").err


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_without_unicode(tmp_path, encoding):
    def run(*arguments, **options):
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        return subprocess.run(
            [*COMMAND, *arguments], env=environment, capture_output=True, check=True, **options
        ).stdout

    assert b"####" in run("debug", "maze", input=b"frame 9\nscreen\nx top_text\nlist 20\n\xff\n")
    (tmp_path / "t.asm").write_text('.title "é"\n"█" halt', encoding="utf-8")
    assert assemble(run("disasm", tmp_path / "t.asm").decode()).title == "é"


@on_linux
@pytest.mark.parametrize("option", ["--save-state", "--record", "--screenshot", "--gif", "--wav"])
def test_a_full_disk_costs_only_that_file(tmp_path, option):
    other = "--record" if option == "--save-state" else "--save-state"
    result = cli("maze", "--json", "--frames", 3, option, "/dev/full", other, tmp_path / "kept")
    assert (result.status, result.json["frames"]) == (2, 3) and "no space left" in result.err
    assert (tmp_path / "kept").stat().st_size > 0


@on_linux
@pytest.mark.parametrize(
    "command", [["maze", "--trace", "--frames", "20"], ["debug", "maze"], ["maze", "--frames", "3"]]
)
@pytest.mark.parametrize("output", ["closed", "full"])
def test_output_that_goes_nowhere_loses_no_file(tmp_path, command, output):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing if output == "closed" else "/dev/full", "wb") as nowhere:  # noqa: PTH123
        arguments = [*COMMAND, *command, "--headless", "--seed", "1", "--record", tmp_path / "r"]
        done = subprocess.run(arguments, input=b"frame\n", stdout=nowhere, stderr=subprocess.PIPE)
    assert done.returncode == {"closed": 141, "full": 2}[output] and b"Traceback" not in done.stderr
    assert cli("maze", "--json", "--replay", tmp_path / "r").status == 0


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_native_code_and_still_writes_the_files(tmp_path, name):
    (tmp_path / "spin.asm").write_text("main: jump main")
    options = ["--headless", "--frames", "0", "--clock", str(10**9), "--save-state", "s"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "spin.asm", *options], cwd=tmp_path, **pipes) as process:
        process.stderr.readline()
        time.sleep(0.7)
        process.send_signal(getattr(signal, name))
        assert (process.communicate(timeout=20)[1], process.returncode) == (b"", 130)
    assert (
        cli(
            tmp_path / "spin.asm",
            "--json",
            "--load-state",
            tmp_path / "s",
            "--frames",
            1,
            "--clock",
            9,
            "--until",
            "main",
        ).json["cycles"]
        > 0
    )


def test_without_a_home_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("RETROVM_HOME")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: Path("~/x"))
    monkeypatch.setattr(platformdirs, "user_cache_path", mock.Mock(side_effect=RuntimeError))
    (tmp_path / "t.bas").write_text('LOAD "MEM:A":SAVE "MEM:A":?RESULT:DELETE "MEM:A"')
    result = cli(tmp_path / "t.bas", "--headless")
    assert (result.status, result.out[0]) == (0, "1")
    assert cli(tmp_path / "t.bas", "--json", "--save-state", tmp_path / "s").status == 0
    assert cli(tmp_path / "s", "--json").status == 0


@pytest.mark.parametrize("command", [["maze", "--frames", 1], ["debug", "maze"]])
def test_without_standard_streams(command, monkeypatch):
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    assert main.retrovm([str(word) for word in command]) == 0


@pytest.mark.parametrize(
    ("entry", "line", "message"),
    [
        (main.retrovm, "run a.asm", "try 'retrovm FILE'"),
        (main.retrovm, "debgu maze", "did you mean 'debug'"),
        (main.retrovm, "game", "did you mean 'game.bas'?"),
        (main.retrovm, "a", "did you mean 'a.asm' or 'a.bas'?"),
        (main.retrovm, "maze --record a.asm", "this is not a recording; choose another name"),
        (main.retrovm_asm, "a.asm -o game.bas", "this is not a ROM; choose another name"),
        (main.retrovm_asm, "game.bas", "use retrovm-basic"),
        (main.retrovm_asm, "s", "not a source"),
        (main.retrovm_basic, "a.asm", "use retrovm-asm"),
        (main.retrovm_basic, "game.bas game.rom", "name an output with -o"),
    ],
)
def test_a_newcomers_slip_gets_its_mend(tmp_path, monkeypatch, entry, line, message):
    monkeypatch.chdir(tmp_path)
    sources = {"a.asm": "1", "a.bas": "END", "game.bas": "END"}
    for name, text in sources.items():
        Path(name).write_text(text)
    cli("a.asm", "--save-state", "s")
    result = cli(*line.split(), entry=entry)
    assert result.status == 2 and message in result.err
    assert {name: Path(name).read_text() for name in sources} == sources


@on_linux
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "s").touch(0o600)
    cli("maze", "--frames", 1, "--save-state", tmp_path / "s")
    assert (tmp_path / "s").stat().st_mode & 0o777 == 0o600 and (tmp_path / "s").stat().st_size


def test_a_long_run_does_not_grow():
    session = Session(open_program("firefly"), Settings(1, engine="python"))

    def play(frames):
        for _ in range(frames // 20):
            session.machine.touch(100, session.machine.frames % 190, 9)
            session.machine.run(20)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    play(100)
    tracemalloc.start()
    try:
        before = play(20)
        assert play(600) - before < 20_000
    finally:
        tracemalloc.stop()
