"""Private routines, and data as text."""

import pytest

from retrovm import Debugger, RetroError
from retrovm.debugger.commands import Commands
from retrovm.debugger.probes import Profiler

from support import boot

PRIVATE = """\
main: draw halt
draw: ( -- )
    .var .size
    7 set .size  _slow ret
unused: ( -- )
    .var .count
    ret
_slow: ( -- )
    9 set .count
.inside:
    spend 1000  ret
"""
DATA = """\
greeting: .byte "Hello", 0, "there", 0
numbers: .byte 1, 2, 255
.buffer trail, 16
main: "abc" halt
"""


def test_a_private_routine_has_its_own_cycles():
    machine = boot(PRIVATE)
    profiler = Profiler(machine)
    machine.run(1)
    own = profiler.profile().own
    assert (own["_slow"], own["unused"]) == (1 + 2 + 1000 + 3, 0)


def test_a_private_routine_has_its_name_and_the_locals_of_the_label_above():
    commands = Commands(Debugger(boot(PRIVATE)))
    for line in ("until _slow", "break .inside if .count == 9", "continue"):
        commands.obey(line)
    assert [line.split()[1] for line in commands.obey("backtrace")] == ["_slow", "draw", "main"]
    assert commands.obey("info locals") == ["count = 9"]
    commands.obey("up")
    assert commands.obey("info locals") == ["size = 7"]


@pytest.fixture
def commands():
    commands = Commands(Debugger(boot(DATA)))
    commands.debugger.machine.write("trail", b"UDLL")
    commands.obey("continue")
    return commands


def test_print_shows_what_data_holds(commands):
    address = commands.debugger.machine.rom.map.address("trail")
    assert commands.obey("print trail") == [f'trail = {address}, which holds "UDLL"']
    assert commands.obey("print trail + 3") == [f"trail + 3 = {address + 3}"]
    assert commands.obey("print &trail") == [f"&trail = {address}"]
    assert "which holds 01 02 ff" in commands.obey("print numbers")[0]
    assert commands.obey("x trail")[0].startswith(f"{address:#09x}  55 44 4c 4c 00")


def test_x_shows_text(commands):
    def text(line):
        (shown,) = commands.obey(line)
        return shown.split("  ")[1]

    assert [text("x/s greeting"), text("")] == ['"Hello"', '"there"']
    assert [text("x/4s greeting"), text("")] == ['"Hell"', '"o␀th"']
    assert [text("x/s trail + 2"), text("x/3s $1")] == ['"LL"', '"abc"']
    assert text(f"x/9s {commands.debugger.machine.memory.size - 2}") == '"␀␀"'
    with pytest.raises(RetroError, match="the address"):
        commands.obey("x/s -1")
