"""The prompt's commands beyond moving: scripts, selected calls, displays and views of hardware."""

import json
import re
from fractions import Fraction
from unittest import mock

import pytest
from PIL import Image

from retrovm import Debugger, RetroError
from retrovm.debugger import inspect
from retrovm.debugger.commands import Commands, find

from support import basic, boot, cli, debug

SOURCE = """\
.var n, total
main:
    3 set n
loop:
    n outer
    n 1 sub  dup set n
    jnz loop
    halt
outer: ( n -- )
    .var .kept
    set .kept
    .kept 10 mul inner  ret
inner: ( n -- )
    .var .kept
    set .kept
    total .kept add  set total
    ret
"""
SCENE = """\
DIM A(1+1,2):A(1,0)=2.5:N$="hi"
SPSET 3,64,2,1,0,1:SPOFS 3,40,-5:SPANGLE 3,90:SPSCALE 3,150
BGPUT 1,2,3,7,0,0,0:BGOFS 1,17,9
GFILL 0,0,9,4,5:COLSET "BG",17,"FF0000"
BEEP 12:BGMPLAY "T90C1D1"
@L
VSYNC 1:GOTO @L
"""


@pytest.fixture
def commands():
    return Commands(Debugger(boot(SOURCE)))


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "sum.asm"
    path.write_text(SOURCE)
    return path


@pytest.fixture(scope="module")
def scene():
    commands = Commands(Debugger(basic(SCENE)))
    say(commands, "frame 5", "press a 9", "touch 30 40 9", "frame 3")
    return commands


def say(commands, *lines):
    """What the last line shows."""
    return [commands.obey(line) for line in lines][-1]


def words(lines):
    return [" ".join(line.split()) for line in lines]


def test_the_short_forms_of_the_first_commands_keep_their_meaning():
    forms = {"co": "continue", "di": "disassemble", "disa": "disassemble", "scr": "screen"}
    forms |= {"u": "until", "un": "until", "d": "delete", "r": "run", "w": "watch", "to": "touch"}
    forms |= {"tb": "tbreak", "disp": "display", "rw": "rwatch", "do": "down", "so": "source"}
    assert {form: find(form).name for form in forms} == forms


def test_a_temporary_breakpoint_stops_once_and_a_disabled_one_never(commands):
    assert say(commands, "tbreak inner") == ["Temporary breakpoint 1 at inner (source.asm:15)"]
    say(commands, "break outer", "disable 2", "continue")
    assert say(commands, "info") == ["Breakpoint 2 at outer (source.asm:11), disabled"]
    say(commands, "enable", "continue")
    assert say(commands, "info b") == ["Breakpoint 2 at outer (source.asm:11)", "    hit once"]
    assert say(commands, "print n") == ["n = 2"]


def test_rwatch_stops_at_a_read(commands):
    assert say(commands, "rwatch total") == ["Read watchpoint 1: total (now 0)"]
    shown = say(commands, "continue", "continue")
    assert shown[0] == "Watchpoint 1: total is read as 30"
    assert shown[1].startswith("at source.asm:16")


def test_displays_follow_every_stop(commands):
    say(commands, "break outer", "display n", "display/x total", "continue")
    assert say(commands, "continue")[-2:] == ["1: n = 2", "2: total = 0x1e"]
    with pytest.raises(RetroError, match="no display 7"):
        say(commands, "undisplay 1 7")
    assert say(commands, "undisplay 2", "reverse-continue")[-1] == "1: n = 3"


def test_a_display_without_a_value_does_not_spoil_the_stop(commands):
    say(commands, "until inner", "display $0")
    assert say(commands, "next")[-1].startswith("1: $0 has no value")


def test_up_and_down_choose_whose_locals_and_source_are_shown(commands):
    assert say(commands, "until 16", "info locals") == ["kept = 30"]
    assert say(commands, "up")[0].startswith("#1  outer (source.asm:12)")
    assert say(commands, "info locals") == say(commands, "print kept") == ["kept = 3"]
    assert [line[:6] for line in say(commands, "list") if line[0] == ">"] == [">   12"]
    assert say(commands, "set kept = 4", "down", "print kept") == ["kept = 30"]
    assert say(commands, "up 9", "info locals") == ["loop has no locals"]
    with pytest.raises(RetroError, match="outermost"):
        say(commands, "up")
    assert say(commands, "stepi", "print kept + outer.kept") == ["kept + outer.kept = 34"]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("2xw", "0xfffffffe 0x00010002"),
        ("2wd", "-2 65538"),
        ("3uh", "65534 65535 2"),
        ("2db", "-2 -1"),
        ("2xh", "0xfffe 0xffff"),
    ],
)
def test_x_shows_units(commands, form, expected):
    [line] = words(say(commands, "set n = -2", "set total = 65538", f"x/{form} &n"))
    assert line == f"0x0100000 {expected}"


def test_enter_goes_on_with_the_same_units(commands):
    assert words(say(commands, "set total = 7", "x/1dw &n", "")) == ["0x0100004 7"]


def test_x_shows_instructions(commands):
    assert say(commands, "x/16i inner") == say(commands, "disassemble inner")


def test_the_commands_of_a_point_run_at_each_hit_and_end_at_a_move(commands):
    say(commands, "break inner", "commands", "silent", "print $0", "continue", "print 99", "end")
    shown = say(commands, "continue")
    assert shown[:4] == ["$0 = 30", "$0 = 20", "$0 = 10", "The ROM has halted"]
    assert "99 = 99" not in shown
    assert say(commands, "commands 1", "end", "reverse-continue")[0] == "Breakpoint 1"


def test_points_that_continue_for_ever_give_up_where_a_move_would():
    commands = Commands(Debugger(boot("main: wait\nagain: jump main")))
    commands.debugger.moves.last_frame = lambda: commands.debugger.machine.frames + 5
    shown = say(commands, "break again", "commands", "silent", "continue", "end", "continue")
    assert shown[0] == "Stopped at frame 6"


def test_a_script_runs_before_the_prompt_and_stops_at_its_first_error(program, tmp_path):
    inner, outer = tmp_path / "inner.txt", tmp_path / "outer.txt"
    inner.write_text("break inner\ncommands\nprint $0\nend\n")
    outer.write_text(f"# A comment\nsource {inner}\ncontinue\n\nbrake\nprint 1\n")
    shown = debug("print 2\n", program, "--headless", "--seed", 1, "-x", outer)
    assert re.findall(r"^\S+ = \d+$", shown.out, re.M) == ["$0 = 30", "2 = 2"]
    assert shown.err.startswith(f"{outer}:5: there is no command 'brake'")


@pytest.mark.parametrize(
    ("text", "error"), [("source {}", "source itself"), ("b inner\ncommands\np 1", "no 'end'")]
)
def test_a_bad_script_leaves_the_prompt_usable(commands, tmp_path, text, error):
    path = tmp_path / "script"
    path.write_text(text.format(path))
    with pytest.raises(RetroError, match=error):
        say(commands, f"source {path}")
    assert say(commands, "print 1") == ["1 = 1"]


def test_a_missing_script_is_an_error(program):
    shown = debug("", program, "--headless", "-x", program.with_name("absent"))
    assert shown.status != 0 and "absent" in shown.err


def test_with_json_the_conversation_goes_to_stderr(program):
    shown = debug("continue\nprint total\n", program, "--json")
    assert json.loads(shown.out)["status"] == "halted"
    assert "total = 60" in shown.err


def converse(program, *steps):
    """A step is a line to type, or a function to call before the next line is read."""

    def lines():
        for step in steps:
            if callable(step):
                step()
            else:
                yield step
        yield None

    with mock.patch("retrovm.cli.debug_prompt.read_line", side_effect=lines()):
        return cli("debug", program, "--headless", "--seed", 1)


def test_run_builds_a_changed_source_and_keeps_the_points(program):
    edited = "; A new line\n" + SOURCE.replace("3 set n", "5 set n")
    shown = converse(
        program,
        *["break main", "break 16 if kept > 0", "tbreak 8", "watch total", "disable 4", "delete 1"],
        *["commands 2", "print kept", "end"],
        lambda: program.write_text(edited.replace("outer: (", "; Another\nouter: (")),
        *["run", "break inner", "info"],
    )
    assert "kept = 50" in shown.out
    assert "Breakpoint 2 at inner (sum.asm:18) if kept > 0\n    hit once" in shown.out
    assert "Watchpoint 4: total (now 0), disabled" in shown.out
    assert "Temporary breakpoint 3 at loop (sum.asm:9)" in shown.out
    assert "Breakpoint 5 at inner" in shown.out


def test_run_says_which_points_a_new_build_has_no_place_for(program):
    edited = SOURCE.replace("inner", "within").replace("    jnz loop\n", "")
    shown = converse(program, "b inner", "b 7", lambda: program.write_text(edited), "run")
    assert re.search(r"Deleted 1, .*no label 'inner'.*\nDeleted 2, .*sum.asm:7 is gone", shown.out)


def test_after_a_failed_build_the_old_one_is_where_it_was(program):
    shown = converse(
        program,
        "until 16",
        lambda: program.write_text(SOURCE + "nonsense\n"),
        *["run", "print kept", "run", "print total"],
    )
    assert "sum.asm:18" in shown.err and "old build stays" in shown.err
    assert "kept = 30" in shown.out and "total = 60" in shown.out


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("sprites", "top 3 40 -5 64 2 16x16 1 90 150% across"),
        ("maps", "top 1 17 9 1 0x12000"),
        ("pages", "0 shown on top, drawn on 50 0x20000"),
        ("palettes top bg", r"16 \w{6} ff0000 .*"),
        ("sound", r"track 0 playing \d+ 90 .*"),
        ("sound", "beep 1 12 0 127 64 .*"),
        ("input", "held a"),
        ("input", "stylus down at 30,40"),
        ("globals", r"A\(\) = 2 x 2 numbers: 0 0 2.5 0"),
        ("globals", r'N\$ = "hi"'),
        ("registers", "touch_x = 30"),
    ],
)
def test_info_shows_plain_units(scene, topic, expected):
    shown = words(say(scene, f"info {topic}"))
    assert any(re.fullmatch(expected, line) for line in shown), shown


def test_an_item_is_set_in_its_own_units():
    debugger = Debugger(basic(SCENE))
    debugger.frame(5)
    inspect.assign(debugger, inspect.sprites(debugger.machine)[0].part("x"), "7.5")
    [sprite] = inspect.sprites(debugger.machine)
    assert sprite.part("x").value == Fraction(15, 2)
    assert debugger.machine.memory.get(sprite.part("x").address) == 30720


def test_a_screenshot_has_the_picture_and_replaces_no_source(scene, program):
    picture = program.with_suffix(".png")
    say(scene, f"screenshot {picture}")
    with Image.open(picture) as image:
        assert image.convert("RGB").tobytes() == scene.debugger.machine.pixels()[..., :3].tobytes()
    with pytest.raises(RetroError, match=r"\.png"):
        say(scene, f"screenshot {program}")
    assert program.read_text() == SOURCE


def test_a_watchpoint_on_a_buffer_shows_its_size():
    shown = debug("watch trail\n", "maze", "--headless")
    assert re.search(r"Watchpoint 1: trail \(\d+ bytes\)", shown.out)
