"""A program prints to the terminal."""

from unittest.mock import Mock

import pytest

from retrovm.cli.log_printer import LogPrinter
from retrovm.host.program import open_program
from retrovm.session.history import History
from retrovm.web.exporter import prepare

from support import basic, boot, cli, debug, run

TICKER = """.include "log.asm"
main: buttons "buttons" log_value  wait  jump main"""


def heard(machine):
    lines = []
    machine.on_log = lines.append
    return lines


@pytest.mark.parametrize("engine", ["python", "native"])
def test_text_and_numbers(engine):
    numbers = [0, 9, 10, -1, 1000, 2**31 - 1, -(2**31)]
    source = "".join(f"{n} sys log_number sys log_line\n" for n in numbers)
    machine = boot(
        f'{source} "{"x" * 150}" over over sys log_text sys log_text sys log_line', engine=engine
    )
    lines = heard(machine)
    assert machine.run() == "halted"
    assert lines == [*map(str, numbers), "x" * 200]
    assert machine.host_requests == run("halt").host_requests


@pytest.mark.parametrize("text", ["-1 5", "0x20000 -1", "0x20000 0x7FFFFFFF"])
def test_a_bad_string_faults_and_adds_nothing(text):
    machine = boot(f"{text} sys log_text")
    assert machine.run() == "fault" and machine["log_length"] == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ('"y" 176 log_value', "number first"),
        ('"y" 0 log_value', "number first"),
        ("1 9 log", "string"),
    ],
)
def test_a_number_in_the_place_of_a_string(code, cause):
    assert cause in str(run(f'.include "log.asm"\n{code}').error)


def test_an_empty_caption_is_a_string():
    assert run('.include "log.asm"\n"" log  5 "" log_value').error is None


def test_basic():
    machine = basic('X=1.5:LOG2=7:PRINT# "X=";X,-2;:?#LOG2\nPRINT#:??"A"')
    lines = heard(machine)
    assert machine.run(5) == "halted"
    assert lines == ["X=1.5 -27", ""]
    assert machine.text().split() == ["A"]


def test_the_terminal_gets_no_control_codes(tmp_path):
    (tmp_path / "a.bas").write_text("VSYNC 2:FOR I=0 TO 255:?#CHR$(I):NEXT")
    result = cli(tmp_path / "a.bas", "--json")
    lines = result.err.split("\n")[:-1]
    assert len(lines) == 256 and lines[65] == "[2] A"
    assert all(line.isprintable() for line in lines)
    assert result.json["status"] == "halted"


def test_the_past_is_not_printed_again_but_a_new_future_is():
    machine = boot(TICKER)
    lines, history = heard(machine), History(machine)
    machine.run(5)
    history.seek(0)
    machine.run(5)
    assert lines == ["buttons 0"] * 5
    history.rewind(2)
    machine.press("up")
    machine.run(1)
    assert lines[5:] == ["buttons 1"]


def test_the_debugger_prints_each_line_once(tmp_path):
    (tmp_path / "a.asm").write_text(TICKER)
    result = debug("frame\nframe\nreverse-continue\nframe\nframe\nframe\n", tmp_path / "a.asm")
    printed = [line for line in result.err.splitlines() if "buttons" in line]
    assert printed == [f"[{frame}] buttons 0" for frame in range(3)]


def test_a_flood_is_cut_short(capsys):
    clock = Mock(return_value=0)
    printer = LogPrinter(clock)
    for clock.return_value in [0] * 6000 + [1] * 300:
        printer.print("line")
    lines = capsys.readouterr().err.splitlines()
    assert lines.count("line") == 5200
    assert "left out here" in lines[5000] and lines[5001] == "retrovm: 1000 left out"


def test_a_page_prints_in_the_console(open_page, tmp_path):
    (tmp_path / "a.bas").write_text('VSYNC 2:?#"%d♥";1.5\n@A\n?#"X":GOTO @A', encoding="utf-8")
    (tmp_path / "a.html").write_text(prepare(open_program(tmp_path / "a.bas")).html(), "utf-8")
    listen = "window.lines = []; console.log = (line) => lines.push(line); console.warn = () => {}"
    page = open_page(tmp_path / "a.html", before=listen)
    first, count = page.evaluate("retrovm.run(100), [lines[0], lines.length]")
    assert first == "[2] %d♥1.5"
    assert 5000 <= count < 15000  # The program prints over 25,000.
