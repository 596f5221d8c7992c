"""What the language server knows of BASIC."""

import pickle
import random
from pathlib import Path

import pytest

from retrovm.basic import compiler, sources
from retrovm.basic.descriptions import descriptions
from retrovm.formats import tidy
from retrovm.lsp import basic
from retrovm.lsp.analysis import CannotRename, Caret, file_key

from support.lsp_client import Client, Refusal

PATH = Path("game.bas")
FILE = file_key(PATH)


def analyse(text):
    return basic.analyse(PATH, {FILE: text})


def at_mark(marked):
    """The text without its ^, and the line and column where that was."""
    before = marked[: marked.index("^")].split("\n")
    return marked.replace("^", ""), len(before) - 1, len(before[-1])


def pointed_at(marked):
    text, line, column = at_mark(marked)
    analysis = analyse(text)
    [index] = [
        index
        for place, index in analysis.references
        if place.line == line and place.start <= column < place.end
    ]
    places = [place for place, other in analysis.references if other == index]
    return analysis.definitions[index], places, analysis


def renamed(marked, new_name):
    definition, places, analysis = pointed_at(marked)
    new_text = basic.renamer(definition, new_name, analysis.definitions)
    lines = marked.replace("^", "").split("\n")
    for _, line, start, end in sorted(places, reverse=True):
        lines[line] = lines[line][:start] + new_text(lines[line][start:end]) + lines[line][end:]
    return "\n".join(lines)


def caret(marked):
    text, line, column = at_mark(marked)
    return Caret(FILE, text.split("\n"), line, column)


@pytest.mark.parametrize(
    ("text", "marked", "severity", "message"),
    [
        ("CLS:PRNT 1", "PRNT", "error", "did you mean"),
        ("GOTO @NOWHERE", "@NOWHERE", "error", "Undefined label"),
        ("A=1+  ", "+", "error", "Missing operand"),
        ("CLS\n@A\n @a", "@a", "error", "Duplicate label"),
        ("DATA DARK CAVE", "CAVE", "warning", "is lost"),
        ('?"ガギグ…":ＧＯＴＯ　＠Ｘ１:END', "＠Ｘ１", "error", "Undefined label"),
        ('?"a\u200b\ufeff b":\u200bA="ぱ":END', '"ぱ"', "error", "Type mismatch"),
        ("10 CLS\n20 END", "10", "error", "the lines begin with numbers"),
        ("'a comment", "'", "error", "no valid BASIC statement"),
        ("CLS" + " " * 997 + "END", "END", "error", "at most 1000 characters"),
    ],
)
def test_problems(text, marked, severity, message):
    [problem] = analyse(text).problems
    _, line, start, end = problem.place
    assert (text.split("\n")[line][start:end], problem.severity) == (marked, severity)
    assert message in problem.message


def test_an_empty_file_has_no_problems():
    assert analyse("").problems == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("^spofs 0,1,2", "SPOFS id, x, y[, frames]"),
        ("A=^RND(3)", "A random whole number"),
        ("A=^TRUE", "The number 1."),
        ("^?1", "PRINT [item; ...]"),
        ("GOSUB ^@A\n@A 'Draws a *", "Draws a"),
        ("GOSUB ^@A\n'-----\n'One\nREM Two\n@A\n'No", "One  \nTwo"),
        ("GOSUB ^@A\n@A\n'<Below>", r"\<Below\>"),
        ("?^A\nIF A==1 THEN A=2", "A number, first set on line 2"),
        ("?^A$\nINPUT A$;B$\nREAD B,A$", "A string, first set on line 3"),
        ("?^X\nSPREAD(X),Y\nSPREAD(0),X", "first set on line 3"),
        ("?^I\nA(I)=1\nFOR I=0 TO 1:NEXT", "first set on line 3"),
        ("^A$(1)=B$\nDIM B(2),A$(3)", "An array of strings, made on line 2"),
        ("A(1)=2:?^A", "Nothing sets it, so it holds 0."),
    ],
)
def test_hover(marked, expected):
    assert expected in pointed_at(marked)[0].hover


@pytest.mark.parametrize(
    ("marked", "new_name", "expected"),
    [
        ('^a=A(A)+A$:?"A" \'A', "n", 'n=A(n)+A$:?"A" \'A'),
        ("DIM ^A[3]:SORT A,A(0),A,B", "N", "DIM N[3]:SORT A,N(0),N,B"),
        ("^A=1:DIM B(1):DATA A", "B", "B=1:DIM B(1):DATA A"),
        ("^A=1\nLOCATE ) A,A\nPRNT A", "N", "N=1\nLOCATE ) N,N\nPRNT N"),
        ("^hp=HP", "Hp", "Hp=Hp"),
        ('?"ダメ":^ＨＰ=hp', "N", '?"ダメ":N=N'),
        ("@^A GOTO @A\nIF 1 THEN @a ELSE @AB", "B", "@B GOTO @A\nIF 1 THEN @B ELSE @AB"),
        ("LABEL A\nRESTORE ^＠Ａ", "@END", "LABEL END\nRESTORE @END"),
        ('^@A\nON X GOTO "@a":L$="@A"', "B", '@B\nON X GOTO "@B":L$="@A"'),
        ('^@A\nL$="@a":GOTO L$:?"@A"', "B", '@B\nL$="@B":GOTO L$:?"@A"'),
        ('^@A\nGOTO "@A  "', "B", '@B\nGOTO "@B  "'),
        ('^@A\nGOTO L$:DATA ガ,@A, "@A"', "B", '@B\nGOTO L$:DATA ガ,@B, "@B"'),
    ],
)
def test_rename(marked, new_name, expected):
    assert renamed(marked, new_name) == expected


@pytest.mark.parametrize(
    ("marked", "new_name", "reason"),
    [
        ("^A=1", "print", "reserved"),
        ("^A=1", "Rem", "reserved"),
        ("^A=1", "DATA", "reserved"),
        ("^A=1\nB=2", "b", "exists already, on line 2"),
        ("^@A\n@B", "b", "exists already"),
        ("^A=1", "A$", "cannot end in"),
        ('^A$=""', "B", "must end in"),
        ("^A=1", "2B", "will not do"),
        ("^A=1", "B C", "will not do"),
        ("^A=1", "", "will not do"),
        ("^@A", "B" * 65, "will not do"),
    ],
)
def test_rename_refuses(marked, new_name, reason):
    with pytest.raises(CannotRename, match=reason):
        renamed(marked, new_name)


def test_a_label_whose_name_may_be_put_together_keeps_it():
    analysis = analyse('GOTO "@ROOM"+STR$(N)\nGOSUB "@K"+K$:P$="@P"\n@ROOM1\n@ROOMS\n@KEY\n@P2')
    assert [each.name for each in analysis.definitions if each.rename_error] == [
        "@ROOM1",
        "@KEY",
        "@P2",
    ]


def test_renaming_every_name_of_the_examples_changes_only_names_in_their_roms():
    examples = sorted((Path(__file__).parents[2] / "examples").glob("*.bas"))[:3]
    assert examples
    for example in examples:
        text = example.read_text(encoding="utf-8")
        analysis, lines = analyse(text), text.split("\n")
        for (_, line, start, end), index in sorted(analysis.references, reverse=True):
            definition = analysis.definitions[index]
            if definition.place:
                name = f"N{index}$" if definition.name.endswith("$") else f"N{index}"
                new_text = basic.renamer(definition, name, [])(lines[line][start:end])
                lines[line] = lines[line][:start] + new_text + lines[line][end:]
        assert "\n".join(lines) != text
        before, after = (
            compiler.link(compiler.translate([sources.from_text(each)])[0], "game.bas")
            for each in (text, "\n".join(lines))
        )
        assert before.code == after.code


def test_outline():
    outline = analyse("GOTO @B\n@A 'First\nCLS\n@B\nEND").outline
    assert [(each.name, each.place.line, each.last_line, each.detail) for each in outline] == [
        ("@A", 1, 2, "First"),
        ("@B", 3, 4, ""),
    ]


@pytest.mark.parametrize(
    ("marked", "start", "offered", "left_out"),
    [
        ("CLS:SP^", 4, {"SPSET", "SCORE", "MEM$"}, {"SPHIT", "@LOOP", "TCHX", "SP"}),
        ("A=SP^", 2, {"SPHIT", "SCORE", "TCHX", "THEN"}, {"SPSET", "SP"}),
        ("GOTO ^", 5, {"@LOOP"}, {"SPSET"}),
        ('GOTO "@L^', 6, {"@LOOP"}, {"SCORE"}),
        ('?"ガ":GOTO ＠Ｌ^', 10, {"@LOOP"}, {"SCORE"}),
        ('?"S^', 2, set(), {"SCORE"}),
        ("CLS 'S^", 5, set(), {"SCORE"}),
        ("DATA S^", 5, set(), {"SCORE"}),
    ],
)
def test_completion(marked, start, offered, left_out):
    marked += "\n@LOOP\nSCORE=1"
    definitions = [each for each in analyse(at_mark(marked)[0]).definitions if each.place]
    completions = basic.complete(caret(marked), definitions)
    names = {item.name for item in completions.items}
    assert completions.start == start
    assert offered <= names
    assert not left_out & names


@pytest.mark.parametrize(
    ("typed", "form", "active"),
    [
        ("spofs 0,", "SPOFS id, x, y[, frames]", "x"),
        ('CLS:SPOFS A(1,2),LEN("a,b"),(1+', "SPOFS id, x, y[, frames]", "y"),
        ("IF A THEN LOCATE 1,LEN(MID$(A$,", "MID$(text$, start, count)", "start"),
        ('BGMPLAY "C","D","', "BGMPLAY mml$, ...", "mml$"),
        ("BGMPLAY 1,M$", "BGMPLAY track, mml$, ...", "mml$"),
        ("BGMVOL 1,", "BGMVOL track, volume", "volume"),
        ("A=GSPOIT(1,2,", "GSPOIT(page, x, y)", "y"),
        ("A=INSTR(3,", "INSTR(start, text$, wanted$)", "text$"),
        ("COLREAD(A$,1),R,", "COLREAD(palette$, colour), red, green, blue", "green"),
        ("FOR I=1 TO ", "FOR variable = first TO last [STEP step]", "last"),
        ("ON I GOSUB @A,", "ON index GOSUB @label, ...", "@label"),
        ("ＬＯＣＡＴＥ　１，", "LOCATE column, row", "row"),
    ],
)
def test_signature(typed, form, active):
    first = basic.signatures(caret(typed + "^"))[0]
    assert (first.label, first.parameters[first.active_parameter][0]) == (form, active)


@pytest.mark.parametrize("typed", ["", "A=RND(1)", "LOCATE 1,2:", "LOCATE 1 '", "MEM$="])
def test_no_signature(typed):
    assert basic.signatures(caret(typed + "^")) == []


def test_any_text_gets_places_that_lie_inside_it():
    pieces = [*descriptions(), *"()[],;:=\"'@ A1$?+ガ…＂“”＠Ａ　\u200b\ufeff\u3099😀" * 6]
    generator = random.Random(1)
    for _ in range(100):
        lines = ["".join(generator.choices(pieces, k=generator.randrange(12))) for _ in range(8)]
        analysis = pickle.loads(pickle.dumps(analyse("\n".join(lines))))
        for each in [*analysis.problems, *analysis.references]:
            _, line, start, end = each.place
            assert 0 <= start <= end <= len(lines[line])
        for number, line in enumerate(lines):
            assert len(tidy.origins(line)) == len(tidy.one_line(line))
            at_end = Caret(FILE, lines, number, len(line))
            assert 0 <= basic.complete(at_end, []).start <= len(line)
            basic.signatures(at_end)


def test_over_the_protocol(tmp_path):
    path = tmp_path / "unsaved.bas"
    with Client() as client:
        # The emoji is two of the protocol's columns, and the kana is two of the console's.
        client.open(path, '@TOP \'Start\nHP=3:?"ガ":GOTO @TPO\nLOCATE hp,1:?"😀":?HP')
        spans = [each["range"] for each in client.diagnostics(path)]
        assert [(span["start"]["line"], span["start"]["character"]) for span in spans] == [
            (1, 15),
            (2, 13),
        ]
        client.change(path, "@TOP", (1, 15), (1, 19))
        assert len(client.diagnostics(path)) == 1
        assert "Start" in client.ask("hover", path, 1, 16)["contents"]["value"]
        signature = client.ask("signatureHelp", path, 2, 10)
        assert signature["signatures"][0]["label"] == "LOCATE column, row"
        assert signature["activeParameter"] == 1
        assert [each["name"] for each in client.ask("documentSymbol", path)] == ["@TOP"]
        edits = client.ask("rename", path, 1, 0, newName="LIFE")["changes"][path.as_uri()]
        assert sorted(each["range"]["start"]["character"] for each in edits) == [0, 7, 19]
        with pytest.raises(Refusal, match="reserved"):
            client.ask("rename", path, 1, 0, newName="wait")
