import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from fractions import Fraction

import pytest

from retrovm import Debugger, RetroError, load
from retrovm.basic import values
from retrovm.debugger.commands import COMMANDS, Commands

from support import ROOT, basic, boot, cli, debug, run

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
    assert [call.routine for call in debugger.backtrace()] == ["dig", "path", "maze", "new_maze"]
    assert debugger.resume(reverse=True).change == (0, 151)
    assert debugger.backtrace()[0].routine == "init"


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


@pytest.mark.parametrize(
    ("text", "in_assembly", "in_the_debugger"),
    [
        ("6 & 2 == 2", 1, 0),
        ("1 | 2 < 2", 0, 1),
        ("3 == 3 < 2", 1, 0),
        ("1 << 2 + 1 ^ 3 * -~1", 14, 14),
        ("-7 / 2 - -7 % 2 - 1", -3, -3),
        ("1 << 33 >> 32", 2, 2),
    ],
)
def test_each_dialect_keeps_its_precedence(debugger, text, in_assembly, in_the_debugger):
    assert run(f"push [{text}]").stack == [in_assembly]
    assert debugger.evaluate(text) == in_the_debugger


def test_basic_sees_what_the_debugger_sets():
    source = """\
DIM G(2,3),W$(4):N=1.5:S$="ONE":G(1,2)=-7:W$(0)="A":W$(3)="FOUR"
PRINT N;S$;G(1,2);W$(3)
"""
    debugger = Debugger(basic(source))
    debugger.until("2")
    names = ["N", "S$", "G(1,2)", "W$(3)", "W$(1)"]
    assert [debugger.evaluate(name) for name in names] == [Fraction(3, 2), "ONE", -7, "FOUR", ""]
    for name, text in [("N", "N / 2"), ("S$", 'S$ + "!"'), ("G(1,2)", "9"), ("W$(3)", '"IV"')]:
        debugger.assign(name, text)
    for name, text, complaint in [
        ("W$(1)", '"X"', "has no room yet"),
        ("G(2,0)", "1", "subscript must be from 0 to 1"),
        ("G(1)", "1", "takes two indices"),
        ("N", "524288", "from -524288 to 524287"),
        ("S$", "1", "at most 256 characters"),
    ]:
        with pytest.raises(RetroError, match=complaint):
            debugger.assign(name, text)
    debugger.resume()
    assert debugger.machine.text() == "0.75ONE!9IV"


def test_the_runtime_lays_values_out_as_the_inspector_expects():
    runtime = "".join(path.read_text() for path in (ROOT / "retrovm/basic/library").glob("*.asm"))
    constants = {name: int(number) for name, number in re.findall(r"(\w+) = (\d+)", runtime)}
    expected = {"MAX_STRING": values.MAX_STRING, "MAX_ELEMENTS": values.MAX_ELEMENTS}
    for index, field in enumerate(values.ArrayHeader._fields):
        expected[f"ARRAY_{field.upper()}"] = index * values.CELL_BYTES
    assert {name: constants[name] for name in expected} == expected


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
    assert re.findall(r"cycle (\d+)", shown.out) == ["0", "1", "2", "3"]  # three pushes


def test_a_move_runs_only_the_frames_that_it_is_given():
    debugger = Debugger(boot("main: wait jump main"))
    move = debugger.moves.frame(5)
    assert move.is_paced and debugger.machine.frames == 0
    assert move.advance(2) is None and debugger.machine.frames == 2
    assert move.advance(9).reason == "frame" and debugger.machine.frames == 5


def test_a_command_can_be_interrupted_between_slices_and_ends_its_script(tmp_path):
    (tmp_path / "script").write_text("print 1\ncontinue\nprint 2\n")
    commands, shown = Commands(Debugger(boot("main: wait jump main"))), []
    command = commands.begin(f"source {tmp_path / 'script'}", shown.extend)
    for _ in range(5):
        command.advance(1)
    assert shown == ["1 = 1"]
    command.interrupt()
    assert shown[1] == "Interrupted" and "2 = 2" not in shown


def test_a_piped_continue_gives_up(tmp_path):
    (tmp_path / "idle.asm").write_text("main: wait jump main")
    assert "frame 3600" in debug("continue", tmp_path / "idle.asm").out
    assert "frame 9\n" in debug("continue", tmp_path / "idle.asm", "--frames", 9).out


needs_a_terminal = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")


class Terminal:
    def __init__(self, descriptor, process):
        self._descriptor = descriptor
        self.process = process
        self._unread = b""

    def type(self, keys):
        os.write(self._descriptor, keys)

    def expect(self, text):
        """Wait for that text, and give what came before it."""
        while text not in self._unread:
            assert select.select([self._descriptor], [], [], 20)[0], self._unread
            self._unread += os.read(self._descriptor, 4096)
        before, _, self._unread = self._unread.partition(text)
        return before


@contextmanager
def debugging_in_a_terminal(program="maze", **variables):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "retrovm", "debug", str(program), "--seed", "1"]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    with subprocess.Popen(command, env=environment, **streams) as process:
        try:
            terminal = Terminal(ours, process)
            terminal.expect(b"(retrovm)")
            yield terminal
            terminal.type(b"quit\n")
            assert process.wait(20) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@needs_a_terminal
def test_in_a_terminal():
    with debugging_in_a_terminal() as terminal:
        terminal.type(b"brea\t make_ro\t\n")
        terminal.expect(b"Breakpoint 1 at make_rooms")
        terminal.type(b"\x1b[A\n")
        terminal.expect(b"Breakpoint 2 at make_rooms")
        terminal.type(b"continue\n")
        time.sleep(0.5)
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect(b"\x1b[33mInterrupted")


@needs_a_terminal
@pytest.mark.parametrize(
    "stored",
    [b"print 6 * 7007\ncycles\n", b"_HiStOrY_V2_\nprint\\0406\\040*\\0407007\ncycles\n"],
    ids=["GNU readline", "libedit"],
)
def test_the_history_that_readline_wrote_is_recalled_and_kept(stored, tmp_path):
    history = tmp_path / "data" / "debugger-history"
    history.parent.mkdir()
    history.write_bytes(stored)
    with debugging_in_a_terminal(RETROVM_HOME=str(tmp_path)) as terminal:
        terminal.type(b"\x1b[A\x1b[A\r")
        terminal.expect(b"= 42042")
    assert history.read_text().splitlines() == [
        "print 6 * 7007",
        "cycles",
        "print 6 * 7007",
        "quit",
    ]


@needs_a_terminal
def test_ctrl_c_drops_a_line_and_each_pasted_line_is_a_command():
    with debugging_in_a_terminal() as terminal:
        terminal.type(b"xyz\x03\x1b[200~print 6 * 7007\rprint 6 * 9009\x1b[201~\r")
        assert b"no command" not in terminal.expect(b"= 42042")
        terminal.expect(b"= 54054")


@needs_a_terminal
def test_beside_a_window_ctrl_c_drops_a_half_typed_line_and_run_builds_again(display, tmp_path):
    """The two share a window, which is slow to open."""
    source = tmp_path / "count.asm"
    source.write_text(".var n\nmain: 1 set n\nidle: wait jump idle\n")
    left, up, search = b"\x1b[D", b"\x1b[A", b"\x12"
    with debugging_in_a_terminal(source, DISPLAY=display, RETROVM_HEADLESS="") as terminal:
        for keys in (b"xyz", b"abc" + left + b"xyz", up + b"xyz", search + b"xyz"):
            terminal.type(keys)
            terminal.expect(b"z")
            terminal.process.send_signal(signal.SIGINT)
            terminal.expect(b"\n")
            terminal.expect(b"(retrovm)")
            terminal.type(b"print 6 * 7007\n")
            assert b"no command" not in terminal.expect(b"= 42042")
            terminal.expect(b"(retrovm)")

        terminal.type(b"break idle\ncommands\nprint n * 9009\nend\n")
        source.write_text(".var n\nmain: 6 set n\nidle: wait jump idle\n")
        terminal.type(b"run\n")
        terminal.expect(b"= 54054")
        terminal.type(b"delete\nframe 3\n")
        terminal.expect(b"Stopped at frame 3")
