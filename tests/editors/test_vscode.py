"""The parts of the VS Code extension that need no VS Code: grammars, recognition and the search."""

import json
import os
import re
import shutil
import subprocess

import highlighting
import pytest

from retrovm.assembler.libraries import ASSEMBLY_LIBRARY

from support import ROOT

EXTENSION = ROOT / "editors" / "vscode"


@pytest.mark.parametrize("language", highlighting.GRAMMARS)
def test_grammar_is_fresh(language):
    written = (highlighting.SYNTAXES / f"{language}.json").read_text(encoding="utf-8")
    assert written == highlighting.grammar(language), "run tools/highlighting.py"


def scopes(language, line):
    """Each word's scope, chosen as TextMate does: the earliest match, and then the first rule."""
    rules = highlighting.GRAMMARS[language]()
    found, position = {}, 0
    while position < len(line):
        for rule in rules:
            if match := re.compile(rule["match"]).match(line, position):
                found[match[0]] = rule["name"]
                position = match.end()
                break
        else:
            position += 1
    return found


@pytest.mark.parametrize(
    ("language", "line", "word", "scope"),
    [
        ("retrovm-asm", "1 2 ADD", "ADD", "storage.type.instruction"),
        ("retrovm-asm", "add_up", "add_up", "meta.name"),
        ("retrovm-asm", "ball.add", "ball.add", "meta.name"),
        ("retrovm-asm", "2dup", "2dup", "storage.type.instruction"),
        ("retrovm-asm", "';' emit", "';'", "string.quoted.single"),
        ("retrovm-asm", "f: ( a -- b ) ret", "( a -- b )", "comment.block.effect"),
        ("retrovm-asm", ".loop: wait", ".loop:", "entity.name.function.label"),
        ("retrovm-asm", '.sprites a, "a.png"', ".sprites", "keyword.control.directive"),
        ("retrovm-asm", "BUTTONS", "BUTTONS", "support.constant.hardware"),
        ("retrovm-basic", "if A then end", "then", "keyword.control"),
        ("retrovm-basic", "A$=MID$(B$,1,2)", "MID$", "support.function"),
        ("retrovm-basic", "REMAINING=1", "REMAINING", "variable.other"),
        ("retrovm-basic", "PRINT \"IT'S\"'WHY", "'WHY", "comment.line"),
        ("retrovm-basic", "SPSET 0,&HFF", "SPSET", "storage.type.statement"),
    ],
)
def test_highlighting(language, line, word, scope):
    assert scopes(language, line)[word] == scope


def call_each(module, function, calls, path=""):
    """What a function of the extension returns for each list of arguments, or else its error."""
    node = shutil.which("node")
    if not node:
        pytest.skip("node is not on PATH")
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ {function} as tested }} from "{(EXTENSION / "src" / module).as_uri()}";
        const attempt = (call) => {{ try {{ return tested(...call); }} catch (e) {{ return e.message; }} }};
        console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(attempt)));
    """  # noqa: E501
    output = subprocess.check_output(
        [node, "--input-type=module", "--eval", script],
        input=json.dumps(calls),
        encoding="utf-8",
        env=os.environ | {"PATH": path},
    )
    return json.loads(output)


def test_our_programs_are_recognized():
    languages = {".asm": "retrovm-asm", ".bas": "retrovm-basic"}
    folders = [ROOT / "roms", ROOT / "examples", ROOT / "retrovm" / "cli" / "starters"]
    paths = [path for folder in folders for path in folder.iterdir() if path.suffix in languages]
    calls = [[languages[path.suffix], path.read_text(encoding="utf-8")] for path in paths]
    calls += [["retrovm-asm", f'.include "{path.name}"'] for path in ASSEMBLY_LIBRARY.glob("*.asm")]
    assert len(paths) > 5
    results = call_each("recognize.js", "looksLike", calls)
    assert [call for call, result in zip(calls, results, strict=True) if result is not True] == []


def test_other_languages_are_left_alone():
    calls = [
        ["retrovm-asm", "section .text\nglobal _start\n_start:\n    mov eax, 1 ; exit\n"],
        ["retrovm-asm", '.include "nes.inc"\n.segment "CODE"\nreset: lda (ptr),y\n.byte 1\n'],
        ["retrovm-asm", '.title "Boot"\n.var count = 5\n.const BORDER = $d020\nloop: jmp loop\n'],
        ["retrovm-basic", '10 CLS\n20 PRINT "HI"\n30 GOTO 20\n'],
        ["retrovm-basic", 'Attribute VB_Name = "A"\nSub Main()\n  On Error GoTo Done\nEnd Sub\n'],
    ]
    assert call_each("recognize.js", "looksLike", calls) == [False] * len(calls)


def test_search_takes_the_setting_then_the_venv_then_path(tmp_path):
    scripts, name = ("Scripts", "retrovm.exe") if os.name == "nt" else ("bin", "retrovm")
    work, bare = tmp_path / "work", tmp_path / "bare"
    chosen, in_venv, on_path = work / name, work / ".venv" / scripts / name, tmp_path / name
    in_venv.parent.mkdir(parents=True)
    for program in (chosen, in_venv, on_path):
        program.touch(0o755)

    calls = [[name, [str(work)]], ["", [str(bare), str(work)]], ["", [str(bare)]]]
    found = call_each("locate.js", "locate", calls, path=str(tmp_path))
    assert found == [str(chosen), str(in_venv), str(on_path)]

    wrong, missing = call_each("locate.js", "locate", [[".venv", [str(work)]], ["", [str(bare)]]])
    assert wrong == f"The setting retrovm.path leads to {work / '.venv'}, which is not a program."
    assert missing.startswith("Cannot find retrovm in the workspace's .venv or on PATH.")
