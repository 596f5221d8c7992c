"""Moves by words and back by frames, and breakpoints in macros and on lines without code."""

from dataclasses import replace

import pytest

from retrovm import Debugger, Machine, RetroError, load
from retrovm.debugger.code_view import code_view
from retrovm.debugger.commands import Commands, find

from support import basic, boot, debug

MACROS = """\
.var n
.macro bump by
    n by add  set n
.endmacro
.macro bump_by_two
    bump 2
.endmacro
.macro unused
    0 set n
.endmacro
main:
    bump 1
    bump_by_two  bump_by_two
    .repeat 2
        bump 10
    .endrepeat
    halt

other:
    ; This routine is never called.
    ret
"""
COUNTING = """\
.var n
main:
    n 1 add  set n
    n 3 eq if
        0 drop
    endif
    wait  jump main
"""


def word(debugger):
    source, line, column, length = code_view(debugger).calls[0].word
    return debugger.machine.rom.map.lines(source)[line - 1][column - 1 :][:length]


def walk(debugger, count):
    """The words from here on, after checking that going back finds the same moments."""
    moments = []
    for _ in range(count):
        debugger.word()
        moments.append((debugger.machine.cycles, word(debugger)))
    for moment in reversed(moments[:-1]):
        debugger.word(reverse=True)
        assert (debugger.machine.cycles, word(debugger)) == moment
    return [text for _, text in moments]


def test_words_enter_calls_but_not_the_library():
    source = '.include "console.asm"\nmain: 2 twice drop "hi" print halt\ntwice: dup add ret'
    words = walk(Debugger(boot(source)), 8)
    assert words == ["twice", "dup", "add", "ret", "drop", '"hi"', "print", "halt"]


def test_a_word_of_basic_is_a_statement():
    debugger = Debugger(basic("A=1:GOSUB @S:END\n@S\nPRINT A:RETURN"))
    assert walk(debugger, 5) == ["A=1", "GOSUB @S", "PRINT A", "RETURN", "END"]


def test_words_of_the_maze_go_both_ways():
    debugger = Debugger(load("maze", seed=1))
    debugger.until("choice")
    assert "may_go" in walk(debugger, 150)


def test_frames_go_back_to_their_starts():
    debugger = Debugger(boot(COUNTING))
    machine, starts = debugger.machine, [0]
    for _ in range(5):
        debugger.frame()
        starts.append(machine.cycles)
    debugger.word(3)
    for count, frame in [(1, 5), (1, 4), (2, 2)]:
        assert debugger.frame(count, reverse=True).reason == "frame"
        assert (machine.frames, machine.cycles, machine["n"]) == (frame, starts[frame], frame)
    assert (debugger.frame(9, reverse=True).reason, machine.cycles) == ("start", 0)


def test_frames_go_back_through_those_that_one_instruction_spends():
    debugger = Debugger(boot(".clock 1000\nmain: spend 5500  jump main"))
    debugger.frame(8)
    frames = [(debugger.frame(reverse=True), debugger.machine.frames)[1] for _ in range(8)]
    assert frames == [7, 6, 5, 4, 3, 2, 1, 0]


def test_going_back_by_frames_keeps_the_input_and_stops_at_points():
    debugger = Debugger(boot(COUNTING))
    debugger.frame(4)
    debugger.press("A")
    debugger.frame(2)
    point = debugger.add_breakpoint("5")
    assert (debugger.frame(2, reverse=True).reason, debugger.machine.frames) == ("frame", 4)
    assert (debugger.frame(4, reverse=True).point, debugger.machine["n"]) == (point, 3)
    debugger.frame(3)
    assert debugger.machine["buttons"] != 0


def test_the_prompt_steps_words_and_frames():
    commands = Commands(Debugger(boot(COUNTING)))
    for line, stack in [("stepw 2", [0, 1]), ("sw", [1]), ("rsw", [0, 1]), ("reverse-frame", [])]:
        commands.obey(line)
        assert commands.debugger.machine.stack == stack
    assert find("reverse-f").name == "reverse-finish"


@pytest.mark.parametrize(
    "body", [".macro m x\nx 1 add\n.endmacro\nm 7", ".repeat 1, x\nx 1 add\n.endrepeat"]
)
def test_a_breakpoint_stops_before_a_parameter_that_starts_its_line(body):
    debugger = Debugger(boot(f"main: 5\n{body}\nhalt"))
    debugger.add_breakpoint("3")
    assert debugger.resume().point
    assert list(debugger.machine.stack) == [5]


@pytest.mark.parametrize(
    ("asked", "lies", "values"),
    [(3, 3, [0, 1, 3, 5, 15]), (2, 3, [0, 1, 3, 5, 15]), (6, 6, [1, 3]), (13, 13, [1])],
)
def test_a_breakpoint_in_a_macro_stops_at_each_use(asked, lies, values):
    debugger = Debugger(boot(MACROS))
    assert debugger.add_breakpoint(str(asked)).place.line == lies
    stop, seen = debugger.restart(), []
    while stop.reason != "halted":
        if stop.point:
            seen.append(debugger.machine["n"])
        stop = debugger.resume()
    assert seen == values


@pytest.mark.parametrize("line", [1, 4, 8, 9, 10, 18, 22])
def test_a_line_without_code_claims_no_other_routine(line):
    with pytest.raises(RetroError, match="there is no code at"):
        Debugger(boot(MACROS)).add_breakpoint(str(line))


def test_without_text_only_a_line_with_code_takes_a_breakpoint():
    rom = boot(MACROS).rom
    debugger = Debugger(Machine(replace(rom, map=rom.map.without_source())))
    assert debugger.add_breakpoint("12").place.line == 12
    with pytest.raises(RetroError, match="there is no code at"):
        debugger.add_breakpoint("3")


def test_toggling_finds_a_breakpoint_that_moved_down():
    debugger = Debugger(boot(MACROS))
    assert debugger.toggle_breakpoint(0, 19).place.line == 21
    assert debugger.toggle_breakpoint(0, 3).place.line == 3
    assert code_view(debugger).breakpoints == ((0, 21), (0, 3))
    assert debugger.toggle_breakpoint(0, 20) is None
    assert code_view(debugger).breakpoints == ((0, 3),)


def test_the_prompt_reports_the_line_of_an_included_macro(tmp_path):
    (tmp_path / "tools.asm").write_text(".macro bump\n    n 1 add  set n\n.endmacro\n")
    (tmp_path / "game.asm").write_text('.include "tools.asm"\n.var n\nmain: 0\nbump\nbump\nhalt\n')
    out = debug("break tools.asm:2\ncontinue\ncontinue\n", tmp_path / "game.asm").out
    assert "tools.asm:2, in a macro with 2 uses" in out
    assert out.count(">    2      n 1 add  set n") == 2
    headings = [line for line in out.split("\n") if line.startswith("A macro")]
    assert [line.rpartition("game.asm")[2] for line in headings] == [":4)", ":5)"]
