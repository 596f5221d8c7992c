"""The adapter with editors that can do more or less, and with the fields that they launch by."""

import json

import pytest

from retrovm.dap.fields import Fields
from retrovm.dap.launch import LaunchFields

from support import ROOT
from support.dap_client import MODERN, Editor

GAME = """\
.param level = 1, 1, 9, "Level"
.var total, luck
main:
    level twice  set total
    1000000 rnd  set luck
    halt
row: .byte 1, 2, 3
.include "part.asm"
"""
PART = "twice:\n    dup add\n    ret\n"
# Each event or field that is optional, by the capability that the protocol gives it.
OPTIONAL = {
    "supportsInvalidatedEvent": {"invalidated"},
    "supportsMemoryReferences": {"memoryReference", "instructionPointerReference"},
    "supportsVariablePaging": {"indexedVariables"},
}


@pytest.fixture
def editor():
    with Editor() as editor:
        yield editor


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "real"
    folder.mkdir()
    (folder / "part.asm").write_text(PART)
    (folder / "game.asm").write_text(GAME)
    return folder / "game.asm"


@pytest.mark.parametrize("claim", [None, *MODERN])
def test_what_is_optional_is_sent_only_if_asked_for(editor, game, claim):
    editor.launch(game, "--headless", stopOnEntry=True, capabilities={claim: True} if claim else {})
    editor.move("configurationDone")
    editor.frames()
    editor.variables(editor.scope("Globals"))
    editor.value("row")
    editor.ask("setExpression", expression="total", value="5")
    if claim == "supportsInvalidatedEvent":
        editor.event("invalidated")
    editor.leave()
    sent = json.dumps(editor.received)
    found = {name for names in OPTIONAL.values() for name in names if f'"{name}"' in sent}
    assert found == OPTIONAL.get(claim, set())


@pytest.mark.parametrize("first", [0, 1])
def test_a_completion_says_what_it_replaces_in_the_editors_units(editor, game, first):
    counting = {"columnsStartAt1": first == 1, "linesStartAt1": first == 1}
    editor.launch(game, "--headless", capabilities=counting)
    for text, place, start in [
        ("print tot + 1", {"column": 9 + first}, 6),
        ('print "😀" + tot + 1', {"column": 16 + first}, 13),
        ("step\np 1+tot", {"line": 1 + first, "column": 7 + first}, 4),
    ]:
        targets = editor.ask("completions", text=text, **place)["targets"]
        assert targets == [{"label": "total", "start": start + first, "length": 3}]


def restart(editor, **fields):
    editor.ask("restart", arguments=fields)
    editor.event("initialized")
    return editor.move("configurationDone")


def test_a_restart_obeys_its_arguments(editor, game, tmp_path):
    first = {"program": "game.asm", "cwd": str(game.parent)}
    first["args"] = ["--headless", "--save-state", "first.state"]
    editor.ask("initialize", adapterID="retrovm")
    editor.ask("launch", **first)
    assert editor.move("configurationDone")["description"] == "The program has ended"
    luck = editor.value("luck")
    assert restart(editor, **first, stopOnEntry=True)["reason"] == "entry"
    editor.move("continue")
    assert editor.value("luck") == luck

    for wrong in ({"args": ["--set", "level=10"]}, {"cwd": str(tmp_path)}, {"stopOnEntry": 1}):
        editor.refusal("restart", arguments=first | wrong)
    editor.ask("restart")  # It still builds the old program, in the old folder.
    editor.event("initialized")
    assert editor.move("configurationDone")["reason"] == "entry"

    second = {"program": "real/game.asm", "cwd": str(tmp_path)}
    restart(editor, **second, args=["--headless", "--set", "level=4"])
    assert editor.value("total") == "8"
    assert [path.parent for path in tmp_path.rglob("*.state")] == [game.parent]
    assert not any(message.get("event") == "exited" for message in editor.received)

    (tmp_path / "hello.bas").write_text('PRINT "HELLO"')
    plain = {"program": "hello.bas", "cwd": str(tmp_path), "args": ["--headless"], "noDebug": True}
    editor.ask("restart", arguments=plain)
    assert editor.event("exited") == {"exitCode": 0}
    assert "HELLO" in editor.output
    editor.leave()


@pytest.mark.parametrize("way", ["program", "cwd", "shell", "breakpoint"])
def test_answers_keep_the_editors_way_through_a_link(game, tmp_path, monkeypatch, way):
    link = tmp_path / "link"
    link.symlink_to(game.parent)
    program = {"program": link / "game.asm", "breakpoint": game}.get(way, "game.asm")
    monkeypatch.chdir(link if way == "shell" else tmp_path)
    with Editor(PWD=str(link), PYTHONPATH=str(ROOT)) as editor:
        editor.launch(program, "--headless", cwd="link" if way == "cwd" else None)
        if way == "breakpoint":
            editor.break_at(link / "game.asm")
            [point] = editor.break_at(link / "part.asm", {"line": 2})
            assert point["source"]["path"] == str(link / "part.asm")
        else:
            editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "twice"}])
        editor.move("configurationDone")
        paths = [frame["source"]["path"] for frame in editor.frames()]
        assert paths == [str(link / "part.asm"), str(link / "game.asm")]
        if way != "breakpoint":
            (link / "part.asm").write_text("twice: ( 😀 -- ) oops\n")
            editor.refusal("restart")
            told = editor.outputs[-1]
            assert (told["source"]["path"], told["column"]) == (str(link / "part.asm"), 18)


def test_a_launch_can_start_at_a_test(editor, game):
    game.write_text(GAME + '.test "-twice 4"\n    4 twice\n    9 expect\n.endtest\n')
    assert "no test 'nope'" in editor.refusal("launch", program=str(game), test="nope")
    editor.launch(game, "--headless", test="-twice 4", stopOnEntry=True)
    assert (editor.move("configurationDone")["reason"], editor.line()) == ("entry", 10)
    assert editor.move("continue")["reason"] == "exception"
    assert editor.frames()[-1]["line"] == 11
    assert list(editor.values(editor.scope("Stack")).values())[-2:] == ["9", "8"]
    restart(editor, program=str(game), args=["--headless"], stopOnEntry=True)
    assert editor.line() == 4


class NotedFields(Fields):
    """Notes the name, the type and the default of each field that is taken."""

    def __init__(self):
        super().__init__({"program": "game.asm"})
        self.taken = {}

    def _take(self, name, kind, description, default):
        self.taken[name] = {str: "string", bool: "boolean", list: "array"}[kind], default
        return super()._take(name, kind, description, default)


def test_the_extension_and_the_manual_list_the_adapters_own_launch_fields(editor, game):
    package = json.loads((ROOT / "editors/vscode/package.json").read_text(encoding="utf-8"))
    schema = package["contributes"]["debuggers"][0]["configurationAttributes"]["launch"]
    listed = {
        name: (field["type"], None if name in schema["required"] else field.get("default", ""))
        for name, field in schema["properties"].items()
    }
    LaunchFields.of(noted := NotedFields())
    assert listed == noted.taken

    manual = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    for name in listed:
        assert f"\n| `{name}` | " in manual
        refusal = editor.refusal("launch", **{"program": str(game), name: 5})
        assert refusal.startswith(f"'{name}' must be")
