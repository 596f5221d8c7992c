"""Private routines, each call's own locals, and data as text."""

import pytest

from retrovm import Debugger, RetroError
from retrovm.debugger import inspect
from retrovm.debugger.code_view import code_view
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
RECURSIVE = """\
.var result
main: 4 factorial set result halt
factorial: ( n -- product )
    .local .n, .twice
    dup set .n  2 mul set .twice
    .n 1 le if
.bottom:
        1 ret
    endif
    .n  .n 1 sub factorial  mul ret
"""
# Each call goes deeper in the turn of its loop that has its own level's number.
TWO_ROUTINES = """\
main: 0 down halt
down: ( level -- )
    .local .level
    set .level
    5 for i
        i .level eq if  i across  endif
    endfor
    ret
across: ( level -- )
    .local .tenfold
    dup 10 mul set .tenfold
    dup 2 eq if
.bottom:
        drop ret
    endif
    1 add down ret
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


def own_variables(debugger):
    calls = code_view(debugger).calls
    return [{name: int(text) for name, text, _ in call.variables} for call in calls]


def test_each_call_shows_its_own_locals():
    debugger = Debugger(boot(RECURSIVE))
    debugger.until("factorial.bottom")
    expected = [{"n": n, "twice": 2 * n} for n in (1, 2, 3, 4)] + [{}]
    assert own_variables(debugger) == expected
    for call, variables in zip(debugger.backtrace(), expected, strict=True):
        items = inspect.local_variables(debugger.machine, call.scope, call.depth)
        assert {item.name: item.value for item in items} == variables
    assert code_view(debugger).stack == ((".n", 4, 3), (".n", 3, 2), (".n", 2, 1))


def test_locals_are_right_at_every_instruction_on_the_way_out():
    debugger = Debugger(boot(RECURSIVE))
    debugger.until("factorial.bottom")
    while depth := len(debugger.machine.cpu.returns):
        assert [each["n"] for each in own_variables(debugger)[:-1]] == [1, 2, 3, 4][-depth:]
        assert debugger.evaluate(".twice") == 2 * (5 - depth)
        debugger.stepi()


def test_each_call_shows_its_own_index_among_other_routines():
    debugger = Debugger(boot(TWO_ROUTINES))
    debugger.until("across.bottom")
    calls = own_variables(debugger)
    assert [call["tenfold"] for call in calls[0:6:2]] == [20, 10, 0]
    assert [(call["level"], call["i"]) for call in calls[1:6:2]] == [(2, 2), (1, 1), (0, 0)]


def test_the_prompt_prints_and_sets_the_selected_calls_own():
    commands = Commands(
        Debugger(boot(RECURSIVE.replace(".n  .n 1 sub factorial ", ".n 1 sub factorial .n")))
    )
    for line in ("until factorial.bottom", "up 2"):
        commands.obey(line)
    assert commands.obey("info locals") == ["n = 3", "twice = 6"]
    commands.obey("set .n = twice + 4")
    assert commands.obey("print n") == ["n = 10"]
    commands.obey("down")
    assert commands.obey("print n") == ["n = 2"]
    commands.obey("continue")
    assert commands.debugger.machine["result"] == 1 * 2 * 10 * 4


def test_a_condition_sees_the_call_that_is_running():
    debugger = Debugger(boot(RECURSIVE))
    debugger.until("factorial.bottom")
    debugger.finish()
    debugger.add_breakpoint("6", ".n == 3")
    assert debugger.resume(reverse=True).reason == "breakpoint"
    assert len(debugger.backtrace()) == 3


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
