"""`retrovm test`, and `--test` with a run or the debugger."""

import shlex
from pathlib import Path

import pytest

from support import ROOT, cli, debug

SOURCE = """\
main: halt
.test "product", 6
    6 7 mul 42 expect
.endtest
.test "a sum"
    2 2 add 5 expect
.endtest
.test "slow", 2
    spend 1500
.endtest
"""


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.asm").write_text(SOURCE)
    Path("good.asm").write_text('.test "one"\n1 drop\n.endtest')
    Path("none.asm").write_text("halt")


def test_the_report():
    report = """\
t.asm
  ok    product (6 of 6 cycles)
  FAIL  a sum (4 cycles)
        t.asm:6: got 4, wanted 5
            2 2 add 5 expect
        To debug it: retrovm debug t.asm --test "a sum"
  FAIL  slow (1,500 of 2 cycles)
        t.asm:8: 1,498 cycles over its budget
            .test "slow", 2
        To debug it: retrovm debug t.asm --test slow
good.asm
  ok    one (2 cycles)
2 passed, 2 failed
"""
    assert cli("test", "t.asm", "good.asm") == (1, report, "")


def test_one_test_by_name():
    result = cli("test", "--test", "product", "t.asm")
    assert (result.status, result.out.splitlines()[-1]) == (0, "1 passed, 0 failed")


@pytest.mark.parametrize(("text", "message"), [("halt", "has no tests"), ("oops", "unknown name")])
def test_a_file_without_tests_or_with_a_mistake_fails_and_the_others_run(text, message):
    Path("bad.asm").write_text(text)
    result = cli("test", "bad.asm", "good.asm")
    assert (result.status, message in result.err) == (1, True)
    assert result.out.endswith("1 passed, 0 failed, 1 file not tested\n")


def test_a_failure_in_an_include_names_a_path_that_can_be_opened():
    Path("game/parts").mkdir(parents=True)
    Path("game/game.asm").write_text('.include "parts/t.asm"')
    Path("t.asm").rename("game/parts/t.asm")
    assert f" {Path('game/parts/t.asm')}:6: got 4" in cli("test", "game").out


@pytest.mark.parametrize("name", ["plain", "two words", "-dash", "it's $5!", r"a \"b\""])
def test_the_command_that_it_shows_stops_at_the_same_failure(name):
    Path("my t.asm").write_text(f'.test "{name}"\n1 1 expect\n1000000 rnd WANTED expect\n.endtest')
    report = cli("test", "my t.asm", "-D", "WANTED=-7").out
    got = report.split("got ")[1].split(",")[0]
    _, _, *arguments = shlex.split(report.split("To debug it: ")[1].splitlines()[0])
    shown = debug("continue", *arguments)
    assert f"The test failed at my t.asm:3 (got {got}, wanted -7)" in shown.out
    assert shown.err == ""


def test_a_run_starts_at_the_test():
    assert cli("t.asm", "--test", "a sum", "--json").json["status"] == "fault"
    ran = cli("t.asm", "--test", "slow", "--json").json
    assert (ran["status"], ran["cycles"], ran["seed"]) == ("halted", 1501, 0)
    assert cli("t.asm", "--test", "slow", "--json", "--seed", 9).json["seed"] == 9


@pytest.mark.parametrize("command", [["test"], ["--json"]])
def test_a_test_neither_reads_nor_writes_the_programs_saves(command):
    save = '"MEM:A" sys save_file drop'
    Path("s.asm").write_text(
        f'{save}\n.test "t"\n"MEM:A" sys load_file 0 expect\n4 set mem_length {save}\n.endtest'
    )
    cli("s.asm", "--json")
    [saved] = Path("retrovm-saves").rglob("*.PTC")
    before = saved.read_bytes()
    assert cli(*command, "s.asm", "--test", "t").status == 0
    assert saved.read_bytes() == before


def test_a_bundled_rom_goes_by_its_name():
    name = "the best score is saved and loaded"
    assert cli("test", "Firefly", "--test", name).status == 0
    assert cli("firefly", "--test", name, "--json").json["status"] == "halted"


@pytest.mark.parametrize("command", [["test"], ["debug"], []])
@pytest.mark.parametrize(
    ("file", "name", "message"),
    [
        (ROOT / "roms/firefly.rom", "x", "tests are no part of a ROM; name its .asm source"),
        ("t.bas", "x", "this is BASIC, and only assembly has tests"),
        ("absent.asm", "x", "no such file"),
        ("t.asm", "prodcut", "has no test 'prodcut'; did you mean 'product'?"),
        ("t.asm", "", "it has 'product', 'a sum', 'slow'"),
        ("none.asm", "x", "it has none"),
    ],
)
def test_refusals(command, file, name, message):
    Path("t.bas").write_text("PRINT 1")
    result = cli(*command, file, "--test", name)
    assert (result.status, message in result.err) == (2, True)


def test_the_prompt_refuses_a_test():
    assert "--test is for a run of one program" in cli("basic", "--test", "x").err


def test_a_file_called_test_can_be_run_and_tested():
    Path("good.asm").rename("test")
    assert cli("./test", "--json").json["status"] == "halted"
    assert cli("test", "test").status == 0
