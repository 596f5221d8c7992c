"""`retrovm dap`, driven as an editor drives it."""

import base64
import os

import pytest

from support import ROOT
from support.dap_client import PATIENCE_SECONDS, Editor
from support.xvfb import App

BOUNCE = ROOT / "examples" / "bounce.asm"

COUNTING = """\
.include "console.asm"
.var n, total
main:
    n 1 add  set n
    n add_up
    n 10 lt if  jump main  endif
    0 0 cell drop
spin:
    jump spin
add_up: ( amount -- )
    .var .amount
    set .amount
    total .amount add  set total
    ret
"""

PRESS = """\
main:
    wait  buttons not if  jump main  endif
    '█' [top_text] storeb
lit: wait  jump lit
"""

BASIC = """\
DIM A(300),B$(2,3)
N=1.5:S$="HI":B$(1,2)="YO"
SPSET 3,64,0,0,0,0:SPOFS 3,40,50
FOR I=0 TO 9
GOSUB @FILL
NEXT
END
@FILL
A(I+100)=I*2
RETURN
"""


@pytest.fixture
def editor():
    with Editor() as editor:
        yield editor


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One process for the tests of assembly, which each restart it with a source of their own."""
    path = tmp_path_factory.mktemp("dap") / "count.asm"
    path.write_text(COUNTING)
    with Editor() as editor:
        editor.launch(path, "--headless", stopOnEntry=True)
        editor.path = path
        yield editor
        editor.leave()


@pytest.fixture
def start(shared):
    def start(source=COUNTING):
        shared.path.write_text(source, encoding="utf-8")
        shared.ask("restart")
        shared.event("initialized")
        shared.outputs.clear()
        assert shared.move("configurationDone")["reason"] == "entry"
        return shared

    return start


def test_the_bug_in_bounce_is_found_by_going_backward(editor):
    editor.launch(BOUNCE, "--headless")
    [point] = editor.break_at(BOUNCE, {"line": 14, "condition": "$frame == 12"})
    stop = editor.move("configurationDone")
    assert (stop["reason"], stop["hitBreakpointIds"]) == ("breakpoint", [point["id"]])
    wall = editor.ask("dataBreakpointInfo", name="top[11,0]")
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": wall["dataId"]}])
    editor.move("reverseContinue")
    stop = editor.move("reverseContinue")
    assert stop["reason"] == "data breakpoint"
    assert stop["description"] == "top[11,0] goes from 151 to 225"
    calls = [(frame["name"], frame["line"], frame["source"]["path"]) for frame in editor.frames()]
    assert calls == [("plot", 17, str(BOUNCE)), ("loop", 13, str(BOUNCE))]
    assert editor.values(editor.scope("Stack"))["$1"] == "225"
    assert editor.values(editor.scope("Globals"))["x"] == "11"
    editor.leave()


def test_steps_go_by_line_and_by_instruction_both_ways(start):
    editor = start()
    lines = [editor.line()]
    for move in ("next", "stepIn", "next", "stepBack", "stepOut", "next", "stepBack", "stepBack"):
        assert editor.move(move)["reason"] == "step"
        lines.append(editor.line())
    assert lines == [4, 5, 12, 13, 12, 6, 4, 6, 5]
    address = int(editor.value("$pc"))
    editor.move("stepIn", granularity="instruction")
    assert int(editor.value("$pc")) == address + 1
    editor.move("stepBack", granularity="instruction")
    assert int(editor.value("$pc")) == address
    assert editor.move("reverseContinue")["reason"] == "entry"
    assert editor.value("$cycles") == "0"


def test_a_hit_has_the_same_number_in_both_directions(start):
    editor = start()
    editor.break_at(editor.path, {"line": 5, "hitCondition": "% 3"})
    seen = []
    for move in (
        "continue",
        "continue",
        "continue",
        "reverseContinue",
        "reverseContinue",
        "continue",
    ):
        editor.move(move)
        seen.append(editor.value("n"))
        # An editor sends a file's breakpoints again whenever one of them changes.
        editor.break_at(editor.path, {"line": 5, "hitCondition": "% 3"})
    assert seen == ["3", "6", "9", "6", "3", "6"]


def test_a_log_message_neither_stops_a_run_nor_ends_a_step(start):
    editor = start()
    logged = {"line": 13, "logMessage": "adding {amount} to {total}", "condition": "n < 4"}
    editor.break_at(editor.path, logged, {"line": 5, "logMessage": "{nope}", "hitCondition": "1"})
    editor.break_at(editor.path.with_name("other.asm"))
    editor.move("next")
    assert editor.line() == 5
    editor.move("next")
    assert editor.line() == 6
    editor.move("stepBack")
    assert editor.line() == 5
    editor.move("next")
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "spin"}])
    assert editor.move("continue")["reason"] == "function breakpoint"
    first, *rest = editor.output.splitlines()
    assert first.startswith("<there is no name 'nope'")
    assert rest == ["adding 1 to 0", "adding 1 to 0", "adding 2 to 1", "adding 3 to 3"]


def test_a_breakpoint_moves_to_code_or_says_what_is_wrong(start):
    editor = start()
    wishes = [
        {"line": 3},
        {"line": 99},
        {"line": 4, "condition": "m"},
        {"line": 4, "hitCondition": "x"},
    ]
    moved, *wrong = editor.break_at(editor.path, *wishes)
    assert (moved["verified"], moved["line"]) == (True, 4)
    assert not any(point["verified"] for point in wrong)
    causes = ["no code at or after", "no name 'm'", "is no hit count"]
    assert all(cause in point["message"] for cause, point in zip(causes, wrong, strict=True))
    assert not editor.break_at(BOUNCE, {"line": 12})[0]["verified"]


def test_a_busy_loop_takes_a_pause_and_new_breakpoints(start):
    editor = start()
    editor.break_at(editor.path, {"line": 9})
    editor.move("continue")
    editor.break_at(editor.path)
    editor.ask("continue", threadId=1)
    while int(editor.value("$frame")) < 2:
        pass
    assert editor.move("pause")["reason"] == "pause"
    editor.ask("continue", threadId=1)
    editor.break_at(editor.path, {"line": 9})
    assert editor.event("stopped")["reason"] == "breakpoint"


def test_locals_the_stack_and_registers_can_be_set(start):
    editor = start()
    editor.break_at(editor.path, {"line": 12})
    editor.move("continue")
    editor.ask("setVariable", variablesReference=editor.scope("Stack"), name="$0", value="7")
    editor.move("next")
    assert editor.values(editor.scope("Locals")) == {"amount": "7"}
    editor.ask("setVariable", variablesReference=editor.scope("Locals"), name="amount", value="30")
    assert editor.ask("setExpression", expression="total", value="n + 1") == {"value": "2"}
    editor.move("next")
    assert editor.value("total", "hover") == "32"
    assert editor.value("total", format={"hex": True}) == "0x20"
    registers = editor.scope("Registers")
    editor.ask("setVariable", variablesReference=registers, name="log_length", value="3")
    assert editor.value("log_length") == "3"
    assert "cannot be set" in editor.refusal(
        "setVariable", variablesReference=registers, name="$pc", value="1"
    )


def test_disassembly_and_memory(start):
    editor = start()
    here = editor.frames()[0]["instructionPointerReference"]
    code = editor.ask(
        "disassemble", memoryReference=here, instructionOffset=-500, instructionCount=504
    )
    assert len(code["instructions"]) == 504
    assert code["instructions"][0]["presentationHint"] == "invalid"
    first, _, third, _ = code["instructions"][500:]
    assert (first["address"], first["symbol"], first["line"]) == (here, "main", 4)
    assert third["instruction"] == "add"
    editor.ask(
        "setInstructionBreakpoints", breakpoints=[{"instructionReference": third["address"]}]
    )
    assert editor.move("continue")["reason"] == "instruction breakpoint"
    assert editor.values(editor.scope("Stack")) == {"$0": "1", "$1": "0"}

    total = editor.variables(editor.scope("Globals"))["total"]["memoryReference"]
    editor.ask("writeMemory", memoryReference=total, data=base64.b64encode(b"\1\2").decode())
    editor.move("stepIn", granularity="instruction")
    editor.move("stepBack", granularity="instruction")
    assert editor.value("total") == "513"
    read = editor.ask("readMemory", memoryReference=total, offset=1, count=2)
    assert base64.b64decode(read["data"]) == b"\2\0"
    assert editor.ask("readMemory", memoryReference="0x8000000", count=9)["unreadableBytes"] == 9


def test_the_library_is_read_by_reference_and_takes_breakpoints(start):
    editor = start()
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "cell"}])
    editor.move("continue")
    inner, outer = editor.frames()
    assert (inner["source"]["name"], outer["line"]) == ("library/console.asm", 7)
    text = editor.ask("source", sourceReference=inner["source"]["sourceReference"])["content"]
    assert (
        text.strip() == (ROOT / "retrovm/assembler/library/console.asm").read_text("utf-8").strip()
    )
    set_there = editor.ask(
        "setBreakpoints", source=inner["source"], breakpoints=[{"line": inner["line"]}]
    )
    assert set_there["breakpoints"][0]["line"] == inner["line"]


def test_the_console_takes_expressions_and_the_prompts_commands(start):
    editor = start()
    assert "count.asm:5" in editor.value("next", "repl")
    editor.event("stopped")
    assert editor.value("n", "repl") == "1"  # The variable wins over the short form of `next`.
    editor.value("set n = 40", "repl")
    assert editor.value("p/x n + 2", "repl") == "n + 2 = 0x2a"
    assert "did you mean 'total'" in editor.refusal("evaluate", expression="totl", context="repl")
    targets = editor.ask("completions", text="print tot", column=10)["targets"]
    assert [target["label"] for target in targets] == ["total"]
    for line in ("break add_up", "commands", "p 6 * 7", "continue", "end"):
        editor.value(line, "repl")
    editor.value("delete", "repl")
    assert editor.line() == 5  # The `continue` was kept for the breakpoint, and not obeyed.
    editor.value("c", "repl")
    editor.event("continued")
    assert editor.move("pause")["reason"] == "pause"


def test_a_fault_is_an_exception_that_can_be_mended(start):
    editor = start('.var d\nmain:\n  "hi" sys log_text sys log_line\n  6 d div\n  set d\n  halt\n')
    stop = editor.move("continue")
    assert (stop["reason"], editor.line()) == ("exception", 4)
    assert "6 d div" in editor.ask("exceptionInfo", threadId=1)["description"]
    assert editor.output.startswith("[0] hi\n")
    editor.ask("setExpression", expression="$0", value="2")
    assert editor.move("continue")["description"] == "The program has ended"
    assert editor.value("d") == "3"


def test_a_restart_that_does_not_build_keeps_the_old_run(start):
    editor = start()
    editor.move("next")
    editor.path.write_text("main:\n    1 2 addd\n")
    assert "count.asm:2:9: error" in editor.refusal("restart")
    told = editor.outputs[-1]
    assert (told["source"]["path"], told["line"], told["column"]) == (str(editor.path), 2, 9)
    assert editor.line() == 5


def test_an_included_file_has_its_own_path(start, shared):
    part = shared.path.parent / "parts" / "é part.asm"
    part.parent.mkdir()
    part.write_text("twice:\n    dup add\n    ret\n")
    editor = start('main:\n    2 twice drop  halt\n.include "parts/é part.asm"\n')
    editor.break_at(part, {"line": 3})
    editor.move("continue")
    assert (editor.frames()[0]["source"]["path"], editor.line()) == (str(part), 3)
    part.write_text("twice:\n    dupp add\n    ret\n")
    editor.refusal("restart")
    assert (editor.outputs[-1]["source"]["path"], editor.outputs[-1]["line"]) == (str(part), 2)


def test_a_data_breakpoint_can_count_its_hits_or_wait_for_a_read(start):
    editor = start()
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": "total", "hitCondition": "% 2"}])
    changes = [editor.move(move)["description"] for move in ("continue", "continue")]
    changes += [editor.move("reverseContinue")["description"] for _ in range(2)]
    assert changes == [
        f"total goes from {old} to {new}" for old, new in [(1, 3), (6, 10), (6, 10), (1, 3)]
    ]
    [point] = editor.ask("setDataBreakpoints", breakpoints=[{"dataId": "n", "accessType": "read"}])[
        "breakpoints"
    ]
    assert point["verified"], point
    assert (editor.move("continue")["reason"], editor.line()) == ("data breakpoint", 6)
    editor.ask(
        "setDataBreakpoints",
        breakpoints=[{"dataId": "total", "accessType": "read", "hitCondition": "% 2"}],
    )
    moves = ("continue", "continue", "reverseContinue", "reverseContinue")  # The total is now 3.
    reads = [editor.move(move)["description"] for move in moves]
    assert reads == [f"total is read as {total}" for total in (6, 15, 15, 6)]


def test_data_opens_to_its_bytes_and_is_watched_whole(start):
    editor = start("main:\n    9 [row + 2] storeb  halt\nrow: .byte 5, 6, 7\n")
    scope = editor.scope("Globals")
    row = editor.variables(scope)["row"]["variablesReference"]
    editor.ask("setVariable", variablesReference=row, name="row[1]", value="60")
    assert editor.values(row, count=3) == {"row[0]": "5", "row[1]": "60", "row[2]": "7"}
    info = editor.ask("dataBreakpointInfo", variablesReference=scope, name="row")
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": info["dataId"]}])
    assert editor.move("continue")["description"] == "row[2] goes from 7 to 9"


def test_bad_messages_get_errors(start):
    editor = start()
    for data in (b"{", b"[]", b"\xff", b'{"seq": 1}', b"[" * 100_000):
        editor.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        assert not editor.response()["success"]
    for header in (b"hello", b"Content-Length: -1", b"Content-Length: 99999999999"):
        editor.send_bytes(header + b"\r\n\r\n")
        assert not editor.response()["success"]
    assert editor.refusal("fly") == "there is no request 'fly'"
    assert editor.refusal("variables", variablesReference="1").endswith("must be a whole number")
    commands = "setBreakpoints setFunctionBreakpoints setInstructionBreakpoints setDataBreakpoints"
    commands += " dataBreakpointInfo stackTrace disassemble source scopes variables setVariable"
    commands += " setExpression evaluate completions readMemory writeMemory exceptionInfo launch"
    numbers = "line offset frameId variablesReference sourceReference count start column levels"
    numbers += " instructionCount instructionOffset startFrame"
    texts = "name path expression value text data dataId instructionReference memoryReference"
    pairs = [
        (-1, ""),
        (10**30, "0x10"),
        (1, "\0\ud800"),
        (1, "n"),
        (None, None),
        ("1", 1),
        (1.5, []),
    ]
    for number, text in pairs:
        fields = dict.fromkeys(numbers.split(), number) | dict.fromkeys(texts.split(), text)
        for command in commands.split():
            response = editor.request(command, **fields, source=fields, breakpoints=[fields])
            assert "has a bug" not in response.get("message", "")
    assert editor.line() == 4


def test_basic_has_fractions_strings_paged_arrays_and_sprites(editor, tmp_path):
    path = tmp_path / "fill.bas"
    path.write_text(BASIC)
    assert "no program" in editor.refusal("next")
    assert "missing.bas" in editor.refusal("launch", program=str(tmp_path / "missing.bas"))
    assert "--nope" in editor.refusal("launch", program=str(path), args=["--nope"])
    editor.launch("fill.bas", "--headless", stopOnEntry=True, cwd=str(tmp_path))
    editor.break_at(path, {"line": 9, "condition": "I == 4"})
    editor.move("configurationDone")
    assert editor.line() == 1
    editor.move("continue")
    assert [frame["line"] for frame in editor.frames()] == [9, 5]
    assert editor.frames()[0]["source"]["path"] == str(path)

    scope = editor.scope("Globals")
    found = editor.variables(scope)
    assert (found["N"]["value"], found["S$"]["value"]) == ("1.5", '"HI"')
    assert found["A()"]["indexedVariables"] == 300
    array = found["A()"]["variablesReference"]
    page = editor.values(array, filter="indexed", start=102, count=3)
    assert page == {"A(102)": "4", "A(103)": "6", "A(104)": "0"}
    assert editor.values(found["B$()"]["variablesReference"])["B$(1,2)"] == '"YO"'
    assert editor.ask("evaluate", expression="a", context="hover")["indexedVariables"] == 300
    editor.ask("setVariable", variablesReference=array, name="A(7)", value="0.25")
    editor.ask("setVariable", variablesReference=scope, name="S$", value='"BYE"')
    assert (editor.value("A(7) * 8"), editor.value("S$")) == ("2", '"BYE"')

    sprite = editor.variables(editor.scope("Sprites"))["top 3"]["variablesReference"]
    assert editor.values(sprite)["y"] == "50"
    moved = editor.ask("setVariable", variablesReference=sprite, name="x", value="12.5")
    assert moved == {"value": "12.5"}
    assert editor.value(editor.variables(sprite)["x"]["evaluateName"]) == "12.5"

    element = editor.ask("dataBreakpointInfo", variablesReference=array, name="A(108)")
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": element["dataId"]}])
    assert editor.move("continue")["description"] == "A(108) goes from 0 to 16"
    editor.move("stepOut")
    editor.move("continue")
    editor.ask("continue", threadId=1)
    assert editor.event("exited") == {"exitCode": 0}
    editor.event("terminated")
    editor.leave()


def test_a_rom_shows_the_source_inside_it_and_ends_when_the_editor_goes(editor, tmp_path):
    (tmp_path / "maze.rom").write_bytes((ROOT / "roms" / "maze.rom").read_bytes())
    (tmp_path / "maze.asm").write_text("; This is not what the ROM was built from.")
    editor.launch(tmp_path / "maze.rom", "--headless", "--until", "dig")
    editor.move("configurationDone")
    frame = editor.frames()[0]
    assert (frame["name"], "path" in frame["source"]) == ("dig", False)
    assert "dig:" in editor.ask("source", source=frame["source"])["content"]
    editor.ask("continue", threadId=1)
    editor.process.stdin.close()
    assert editor.process.wait(PATIENCE_SECONDS) == 0


def test_a_run_without_debugging_leaves_its_screens_and_files(editor, tmp_path):
    options = ["--headless", "--frames", "2", "--save-state", str(tmp_path / "end.state")]
    editor.ask("launch", program=str(BOUNCE), args=options, noDebug=True, stopOnEntry=True)
    assert editor.event("exited") == {"exitCode": 0}
    assert "█      ●   █" in editor.output
    assert (tmp_path / "end.state").exists()
    editor.leave()


class EditorsWindow(App):
    def __init__(self, display, editor):
        self._display, self._environment = display, os.environ | {"DISPLAY": display}
        self.process = editor.process

    def has_lit_corner(self):
        return self.pixels()[32:48, 184:200].all()


def test_the_window_is_live_beside_the_editor_and_closing_it_ends_the_run(display, tmp_path):
    path = tmp_path / "press.asm"
    path.write_text(PRESS, encoding="utf-8")
    with Editor(DISPLAY=display, RETROVM_HEADLESS="") as editor:
        editor.launch(path, "--engine", "python")
        editor.break_at(path, {"line": 4})
        editor.ask("configurationDone")
        window = EditorsWindow(display, editor).opened()
        window.xdotool("key", "z")
        assert editor.event("stopped")["reason"] == "breakpoint"
        window.wait(window.has_lit_corner)
        editor.move("stepBack")
        window.wait(lambda: not window.has_lit_corner())

        editor.ask("restart")
        editor.event("initialized")
        editor.ask("configurationDone")
        window.xdotool("key", "z")
        window.wait(window.has_lit_corner)
        window.xdotool("key", "F2")
        assert editor.event("stopped")["reason"] == "pause"
        editor.ask("continue", threadId=1)
        window.xdotool("key", "Escape")
        assert editor.event("exited") == {"exitCode": 0}
        editor.event("terminated")
        editor.leave()
