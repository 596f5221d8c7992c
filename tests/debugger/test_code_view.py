"""The Code view's data, and the names on the stack."""

from dataclasses import replace

import pytest

from retrovm import Debugger, Machine, load
from retrovm.debugger.code_view import code_view
from retrovm.debugger.stack_names import StackNames
from retrovm.symbols import SourceMap

from support import ROOT, basic, boot

DECLARED = ".var x, y\n.const WALL = 151\n.buffer trail, 8\n"


def view_at(source, location="here"):
    debugger = Debugger(boot(source))
    debugger.until(location)
    return code_view(debugger)


def names(view):
    return " ".join(cell.name or "?" for cell in view.stack)


def texts(variables):
    return {name: text for name, text, _ in variables}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", "a b"),
        ("swap", "b a"),
        ("over", "a b a"),
        ("dup", "a b b"),
        ("nip", "b"),
        ("x rot", "b x a"),
        ("x pick 2", "a b x a"),
        ("get y WALL trail 7", "a b y WALL trail ?"),
        ("1 add", "a b+1"),
        ("1 add 2 mul", "a ?"),
        ("1 2 add", "a b ?"),
        ("lt", "flag"),
        ("neg", "a ?"),
        ("add ( -- total )\n dup", "total total"),
        ("( -- far too many )\n dup", "a b b"),
        ("pair", "a low high"),
        ("&pair calli ( n -- p q )", "a p q"),
        ("if x else y endif", "a ?"),
        ("if x else x endif", "a x"),
        ("x  x 1 add  y  5 set x", "a b ? ? y"),
        ("dup drop begin 1 sub dup not until", "a ?"),
        ("unpictured x", "? ? x"),
    ],
)
def test_names_follow_the_code(code, expected):
    callee = "pair: ( n -- low high ) dup ret\nunpictured: swap ret\n"
    # Only a routine without a picture may call one that has none.
    picture = "" if "unpictured" in code else "( a b -- never )"
    source = f"{DECLARED}main: 1 2 f\n{callee}f: {picture}\n{code}\nhere: halt"
    assert names(view_at(source)) == expected


def test_at_ret_the_cells_are_the_results():
    assert names(view_at("main: 1 2 f halt\nf: ( a b -- sum ) add\nhere: ret")) == "sum"


def test_outer_cells_are_named_by_their_own_calls_even_after_a_jump():
    view = view_at(
        f"{DECLARED}main: x y f halt\n"
        "f: ( n -- kept m ) WALL jump g\n"
        "g: ( code -- m ) trail h drop ret\n"
        "h: ( text -- text ) dup\nhere: drop ret"
    )
    assert names(view) == "x ? code text text"
    assert [cell.call for cell in view.stack] == [2, 1, 1, 0, 0]
    assert [call.picture for call in view.calls[1:]] == ["( code -- m )", ""]


def check_names_until(machine, label):
    """At every instruction the names fit the stack, and a constant's name has its value."""
    stack_names, source_map = StackNames(machine.rom), machine.rom.map
    constants = {s.name: s.value for s in source_map.symbols if s.kind == "constant"}
    cpu, end = machine.cpu, source_map.label(label)
    seen, constants_checked = set(), 0
    while cpu.pc != end:
        assert machine.frames < 3000 and not machine.ending
        machine.step()
        if (moment := (cpu.pc, len(cpu.stack), *cpu.returns)) in seen:
            continue
        seen.add(moment)
        found = [n for call in reversed(list(stack_names.of_calls(machine.calls))) for n in call]
        assert len(found) == len(cpu.stack), source_map.place(cpu.pc)
        for name, value in zip(found, cpu.stack, strict=True):
            if name in constants:
                assert value == constants[name]
                constants_checked += 1
    assert constants_checked > 20


def test_names_fit_the_stack_all_through_a_maze():
    parameters = {"xmax": 13, "ymax": 11, "room": 1, "link": 8}
    check_names_until(load("maze", seed=1, engine="python", parameters=parameters), "done")


def test_names_fit_the_stack_all_through_a_game_of_firefly():
    machine = load("firefly", seed=1, engine="python")
    for number in range(40):
        machine.touch(64, 40 + 50 * (number % 3), 50, after=30 + 60 * number)
    check_names_until(machine, "game_over")


def test_inside_the_library_it_shows_the_word_that_called():
    source = f'.include "console.asm"\n{DECLARED}main:\n  WALL x y locate halt'
    view = view_at(source, "locate")
    assert [(call.routine, call.word[1:]) for call in view.calls] == [("main", (6, 12, 6))]
    assert [(cell.value, cell.call) for cell in view.stack] == [(151, 0), (0, 0), (0, 0)]
    assert view.stack[0].name == "WALL"
    assert list(texts(view.variables)) == ["x", "y", "trail"]


def test_a_macro_gives_the_way_into_it():
    debugger = Debugger(boot(".macro two\n  1 dup\n.endmacro\nmain:\n two halt"))
    debugger.word()
    (call,) = code_view(debugger).calls
    assert (call.word, call.macro_words) == ((0, 5, 2, 3), ((0, 2, 5, 3),))


def test_variables_follow_memory():
    debugger = Debugger(boot(f"{DECLARED}.buffer long, 99\nmain: halt"))
    machine = debugger.machine
    assert texts(code_view(debugger).variables)["trail"] == "00 00 00 00 00 00 00 00"
    machine["x"] = -4
    machine.write("trail", b"UDLL")
    machine.write("long", b"R" * 40)
    shown = {"x": "-4", "y": "0", "trail": '"UDLL"', "long": f'"{"R" * 32}"...'}
    assert texts(code_view(debugger).variables) == shown
    machine.write("long", [255])
    assert texts(code_view(debugger).variables)["long"] == "ff 52 52 52 52 52 52 52 ..."


def test_after_a_fault_and_a_halt():
    debugger = Debugger(boot(".var n\nmain:\n  8 n div halt"))
    debugger.resume()
    view = code_view(debugger)
    assert (view.ending, view.instruction, names(view)) == ("fault", "div", "? n")
    assert view.error.startswith("Division by zero")
    debugger.assign("$0", "2")
    debugger.resume()
    view = code_view(debugger)
    assert (view.ending, view.error, view.stack[0].value) == ("halted", "", 4)


@pytest.mark.parametrize("strip", [SourceMap.without_source, lambda _: SourceMap()])
def test_without_source(strip):
    rom = boot("main: 1 2 f halt\nf: ( a b -- n ) add ret").rom
    debugger = Debugger(Machine(replace(rom, map=strip(rom.map))))
    debugger.stepi(3)
    view = code_view(debugger)
    assert [call.word.source for call in view.calls] == [-1, -1]
    assert (names(view), view.instruction) == ("? ?", "add")


def test_in_an_old_rom_a_line_is_a_word():
    debugger = Debugger(load(ROOT / "tests/stored/formats/tally-1.rom"))
    debugger.word(2)
    source, line, column, length = code_view(debugger).calls[0].word
    text = debugger.machine.rom.map.lines(source)[line - 1]
    assert text[column - 1 :][:length] == text.strip() != ""


def test_basic_shows_gosubs_and_its_own_variables_at_every_instruction():
    debugger = Debugger(
        basic(
            'A=1.5:N$="HI":DIM B(10,4)\nFOR I=1 TO 2:GOSUB @OUTER\nGOTO @ON\n@ON\nNEXT:END\n'
            "@OUTER\nON 0 GOSUB @INNER\n@REST\nPRINT N$:RETURN\n@INNER\nA=A*2:RETURN"
        )
    )
    seen = set()
    while not debugger.machine.ending:
        view = code_view(debugger)
        seen.add(tuple(call.routine for call in view.calls))
        assert view.stack == ()
        debugger.machine.step()
    assert seen == {("main",), ("@OUTER", "main"), ("@INNER", "@OUTER", "main")}
    assert texts(view.variables) == {"A": "6", "N$": '"HI"', "B()": "10 x 4 numbers", "I": "3"}
