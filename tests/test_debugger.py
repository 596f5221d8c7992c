import os
import re
import select
import signal
import subprocess
import sys
import time

import pytest

from retrovm import Debugger, RetroError, load
from retrovm.debugger.commands import COMMANDS, Commands

from support import boot, cli, debug

SOURCE = """\
.include "console.asm"
.var n, total
main:
    3 set n
loop:
    n add_up
    n print_number
    n 1 sub  dup set n
    jnz loop
    wait
    1 n div
add_up:
    total add
    set total  ret
"""


@pytest.fixture
def debugger():
    return Debugger(boot(SOURCE))


def line(debugger):
    return debugger.backtrace()[0].place.line


def lines_of(debugger, move, count, **options):
    return [(move(**options), line(debugger))[1] for _ in range(count)]


def test_step_enters_calls_but_not_the_library(debugger):
    assert lines_of(debugger, debugger.step, 7) == [6, 13, 14, 7, 8, 9, 6]
    assert lines_of(debugger, debugger.step, 7, reverse=True) == [9, 8, 7, 14, 13, 6, 4]
    assert debugger.step(reverse=True).reason == "start"


def test_next_goes_over_calls(debugger):
    assert lines_of(debugger, debugger.next, 5) == [6, 7, 8, 9, 6]
    assert lines_of(debugger, debugger.next, 4, reverse=True) == [9, 8, 7, 6]


def test_finish_both_ways(debugger):
    debugger.until("add_up")
    debugger.finish()
    assert (line(debugger), debugger.evaluate("total")) == (7, 3)
    debugger.step(reverse=True)
    debugger.finish(reverse=True)
    assert (line(debugger), debugger.machine.stack) == (6, [3])
    with pytest.raises(RetroError, match="nowhere to return"):
        debugger.finish()


@pytest.mark.parametrize("location", ["add_up", "ADD_UP", "source.asm:12", "13", "*&add_up"])
def test_conditional_breakpoint(debugger, location):
    debugger.add_breakpoint(location, "n < 3")
    assert debugger.resume(2).reason == "breakpoint" and debugger.machine.stack == [1]
    assert debugger.resume(reverse=True).reason == "breakpoint" and debugger.machine.stack == [2]
    assert debugger.resume(reverse=True).reason == "start"


def test_watch_stops_after_a_write_and_in_reverse_before_it(debugger):
    debugger.add_watchpoint("total")
    assert [debugger.resume().change for _ in range(3)] == [(0, 3), (3, 5), (5, 6)]
    for old, new in [(5, 6), (3, 5), (0, 3)]:
        assert debugger.resume(reverse=True).change == (old, new)
        assert (debugger.evaluate("total"), debugger.machine.stack) == (old, [new])


def test_a_watch_on_an_expression_and_points_that_coincide(debugger):
    debugger.add_watchpoint("n == 1")
    debugger.add_watchpoint("n", "n == 1")
    debugger.add_breakpoint("9", "n == 1")
    stop = debugger.resume()
    assert [(hit.point.number, hit.change) for hit in (stop, *stop.also)] == [
        (1, (0, 1)),
        (2, (2, 1)),
        (3, None),
    ]
    with pytest.raises(RetroError, match="an address must be"):
        debugger.add_watchpoint("loop")


def test_run_stops_at_the_first_instruction_and_conditions_see_their_own_locals():
    shown = debug("b main\nb may_go if .x == 3\nrun\ncycles", "maze", "--headless", "--seed", 1)
    assert not shown.err and shown.out.endswith("cycles: 0\n")


def test_a_replay_outlives_a_set_and_a_profile_counts_once(tmp_path):
    (rom := tmp_path / "t.asm").write_text(".var a, b\nmain: buttons b or set b  wait jump main")
    debug("frame 5\npress a\nframe 5", rom, "--record", recording := tmp_path / "r")
    script = "frame 2\nset a = 1\nframe 8\nprint b\nrsi 20\nsi 20\ncycles"
    shown = debug(script, rom, "--replay", recording, "--profile").out
    assert "b = 16" in shown and "cycles: 98" in shown and " 98 100.0%  in all" in shown


def test_which_line_dug_this_cell():
    debugger = Debugger(load("maze", seed=1, parameters={"xmax": 9, "ymax": 5}))
    debugger.until("done")
    debugger.add_watchpoint("top[1, 1]")
    assert debugger.resume(reverse=True).change == (151, 32)
    assert [call.routine for call in debugger.backtrace()] == ["dig", "path", "maze"]
    assert debugger.resume(reverse=True).change == (0, 151)
    assert debugger.backtrace()[-1].routine == "init"


def test_a_watch_sees_input_arrive():
    debugger = Debugger(boot("main: wait jump main"))
    debugger.frame(3)
    debugger.press("b", 2)
    debugger.add_watchpoint("buttons")
    stop = debugger.resume()
    assert (stop.change, stop.writer, debugger.machine.frames) == ((0, 32), (), 3)
    assert (debugger.resume().change, debugger.machine.frames) == ((32, 0), 5)


def test_a_fault_keeps_its_history_and_can_be_mended(debugger):
    assert debugger.resume().reason == "fault"
    debugger.stepi(reverse=True)
    assert (debugger.machine.error, debugger.machine.stack) == (None, [1])
    assert debugger.resume().reason == "fault"
    debugger.assign("$0", "1")
    assert debugger.stepi().reason == "step" and debugger.machine.stack == [1]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - -7 / 2", 10),
        ("(1 << 4 | 3) == 19 && !0", 1),
        ("*&n + byte[&n] + half[&n]", 9),
        ("top[0, 0] == '3'", 1),
        ("COLUMNS + $depth + $frame", 32),
        ("top_text[0]", 51),
        ("(1 || 1/0) + (0 && $7) + (6 & 2 == 2) + (3 == 3 < 2) + (0xFFFFFFFF == -1)", 2),
    ],
)
def test_expressions(debugger, text, value):
    debugger.until("8")
    assert debugger.evaluate(text) == value


def test_going_back_and_forward_gives_the_count_of_a_run():
    script = "break done\ncontinue\ncycles\nreverse-stepi 1000\nstepi 1000\ncycles\n"
    shown = debug(script, "maze", "--headless", "--seed", 1)
    expected = cli("maze", "--json", "--seed", 1, "--until", "done").json["cycles"]
    assert re.findall(r"cycles: (\d+)", shown.out) == [str(expected)] * 2


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"quit"}))
def test_no_argument_breaks_a_command(name):
    commands = Commands(Debugger(boot(SOURCE)))
    odd = ["", "-1", "1/0", "*-5", "(", "$9", '"a"', "x" * 5000, "9" * 5000, "n n", "if", "/z 1"]
    odd += ["top[99,0]", "nowhere.asm:1", "9999", "n = 1.5", "\x1b[2J", "n[1]", '"a"<<1', "(" * 199]
    shown = []
    for argument in odd:
        try:
            shown += commands.obey(f"{name} {argument}")
        except RetroError as error:
            shown.append(str(error)[:1])
    assert shown and "\x1b" not in "".join(shown)


def test_a_wrong_command_does_not_quit_and_enter_repeats():
    shown = debug("brake\nsi\n\n\np $pc\n", "maze", "--headless", "--seed", 1)
    assert shown.status == 0 and "did you mean 'break'" in shown.err
    assert re.findall(r"cycle (\d+)", shown.out) == ["0", "3", "6", "7"]


def test_a_piped_continue_gives_up(tmp_path):
    (tmp_path / "idle.asm").write_text("main: wait jump main")
    assert "frame 3600" in debug("continue", tmp_path / "idle.asm").out
    assert "frame 9\n" in debug("continue", tmp_path / "idle.asm", "--frames", 9).out


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_in_a_terminal():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "retrovm", "debug", "maze", "--seed", "1"]
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}

    def expect(text):
        seen = b""
        while text not in seen:
            assert select.select([ours], [], [], 20)[0], seen
            seen += os.read(ours, 4096)

    with subprocess.Popen(command, env=environment, **terminal) as process:
        try:
            expect(b"(retrovm) ")
            os.write(ours, b"brea\t make_ro\t\n")
            expect(b"Breakpoint 1 at make_rooms")
            os.write(ours, b"\x1b[A\n")
            expect(b"Breakpoint 2 at make_rooms")
            os.write(ours, b"continue\n")
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            expect(b"\x1b[33mInterrupted")
            os.write(ours, b"quit\n")
            assert process.wait(20) == 0
        finally:
            process.kill()
