"""The language server and its assembly side, through the protocol and the real process."""

import ntpath
import re
import sys

import pytest
from pygls import uris

from retrovm.asm import assemble
from retrovm.assembler import art, directives, expander, naming
from retrovm.lsp import analysis, assembly, assembly_words, server

from support import ROOT, cli
from support.lsp_client import Client, Refusal

GAME = """\
.include "console.asm"
.include "parts/score.asm"
.const SPEED = 3 * 4   ; pixels a frame
.record Ball x, y

; Doubles a number.
twice: ( n -- n )
    dup add
.done:
    ret

.macro show value
    value print_number
.endmacro
.macro unused SPEED
    SPEED twice
.endmacro

main:
    SPEED twice  show Ball.y
    3 for i  i drop  endfor
    BUTTONS drop  sys sin
.if 0
    1 twice  jump twice.done
.endif
    award
"""
SCORE = """\
.var score
award: ( -- )
    score twice  set score  ret
"""


@pytest.fixture(scope="module")
def shared_client():
    with Client() as client:
        yield client


@pytest.fixture
def editor(shared_client, tmp_path):
    editor = Editor(shared_client, tmp_path)
    yield editor
    for path in editor.texts:
        shared_client.close(path)


class Editor:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.texts = {}

    def open(self, text, name="game.asm"):
        path = self.folder / name
        self.texts[path] = text
        self.client.open(path, text)
        self.client.diagnostics(path)
        return path

    def open_game(self, text=GAME):
        (self.folder / "parts").mkdir()
        (self.folder / "parts/score.asm").write_text(SCORE)
        return self.open(text)

    def ask(self, method, path, marked, **more):
        """The place is where `marked` is first found, at its `|`."""
        before = self.texts[path].partition(marked.replace("|", ""))[0] + marked.partition("|")[0]
        column = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        return self.client.ask(method, path, before.count("\n"), column, **more)

    def problems(self, path):
        return [(*span(d), d["severity"], d["message"]) for d in self.client.diagnostics(path)]

    def rename(self, path, marked, name):
        """The new text of each file that changes, by its name."""
        changes = self.ask("rename", path, marked, newName=name)["changes"]
        texts = {}
        for file in {*self.texts, *self.folder.rglob("*.asm")}:
            lines = (self.texts.get(file) or file.read_text()).split("\n")
            for edit in sorted(changes.pop(file.as_uri(), []), key=span, reverse=True):
                line, start, end = span(edit)
                lines[line] = lines[line][:start] + edit["newText"] + lines[line][end:]
                texts[file.name] = "\n".join(lines)
        assert not changes
        return texts

    def depths(self, path):
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}
        hints = self.client.ask("inlayHint", path, range=whole)
        return {(h["position"]["line"], h["position"]["character"]): h["label"] for h in hints}


def span(item):
    start, end = item["range"]["start"], item["range"]["end"]
    return start["line"], start["character"], end["character"]


def test_errors_and_warnings_follow_the_unsaved_text(editor):
    path = editor.open(".var buttons\nmain: 1 dupp\n")
    warning = (0, 5, 12, 2, "'buttons' hides the built-in name 'buttons'; choose another")
    error = (1, 8, 12, 1, "unknown name 'dupp'; did you mean 'dup'?")
    assert editor.problems(path) == [warning, error]
    editor.client.change(path, "", (1, 11), (1, 12))
    assert editor.problems(path) == [warning]


def test_columns_are_utf16_and_only_line_ends_end_lines(editor):
    path = editor.open('; a\fb\u2028c\r\n.title "😀😀"\r\nmain: ( 😀 -- ) drop  oops\r\n')
    assert editor.client.capabilities["positionEncoding"] == "utf-16"
    assert editor.problems(path)[0][:3] == (2, 22, 26)
    assert span(editor.ask("hover", path, "|drop")) == (2, 16, 20)
    editor.client.change(path, "ret\r\n bad", (2, 22), (2, 26))
    assert [problem[:3] for problem in editor.problems(path)] == [(3, 1, 4)]


def test_an_included_file_is_analysed_through_its_program(editor):
    walk = ROOT / "roms/mazer/walk.asm"
    editor.open(walk.read_text(encoding="utf-8"), walk)
    assert editor.problems(walk) == []
    found = editor.ask("definition", walk, "1 1 |place")
    assert found["uri"] == (ROOT / "roms/mazer/field.asm").as_uri()


def test_the_unsaved_text_of_an_include_counts_until_it_is_closed(editor):
    game = editor.open_game(GAME.replace("sys sin", ""))
    score = editor.open(SCORE.replace("award", "reward"), "parts/score.asm")
    assert editor.problems(score) == []
    assert "unknown name 'award'" in editor.problems(game)[0][-1]
    editor.client.close(score)
    del editor.texts[score]
    editor.client.ask("documentSymbol", game)  # This waits for the analysis.
    assert editor.problems(game) == []


def test_a_mistake_in_a_macro_is_shown_where_it_is_used(editor):
    path = editor.open(".macro m\n  oops\n.endmacro\nmain: m\n")
    assert editor.problems(path) == [(3, 6, 7, 1, "unknown name 'oops' (at game.asm:2)")]


def test_hovers_in_a_source_with_errors(editor):
    path = editor.open_game(GAME + "  oops ] if\n  sys sqrt  mul")
    assert editor.problems(path)
    for marked, parts in {
        "|mul": ["( a b -- n )", "3 cycles", "a × b"],
        "sys |sqrt": ["sys sqrt (", " cycles", "\n- `"],
        "|BUTTONS": ["A register at 0x"],
        "|.record": ["offsets of fields"],
        "|print_number": ["print_number ( n -- )", "Print"],
        "SPEED |twice  show": ["twice ( n -- n )", "Doubles a number."],
        "|SPEED twice  show": ["SPEED = 12", "pixels a frame"],
        "|SPEED twice\n": ["parameter"],
        "Ball.|y": ["Ball.y = 4"],
        "|show Ball": [".macro show value"],
        "|i drop": ["index"],
    }.items():
        text = editor.ask("hover", path, marked)["contents"]["value"]
        assert all(part in text for part in parts), (marked, text)
    assert editor.ask("hover", path, "Doubles |a") is None


def test_names_are_known_after_more_errors_than_are_shown(editor):
    path = editor.open("main: later\n" + "  ]\n" * 150 + "later: ret\n")
    assert len(editor.problems(path)) == 100
    assert span(editor.ask("definition", path, "|later")) == (151, 0, 5)


def test_references_cross_includes(editor):
    path = editor.open_game()
    found = editor.ask("references", path, "|award", context={"includeDeclaration": True})
    places = {(place["uri"].rpartition("/")[2], *span(place)) for place in found}
    assert places == {("game.asm", 25, 4, 9), ("score.asm", 1, 0, 5)}
    assert len(editor.ask("references", path, "|award", context={"includeDeclaration": False})) == 1


def test_rename_reaches_includes_skipped_lines_and_dotted_names(editor):
    path = editor.open_game()
    assert editor.rename(path, "|twice:", "double") == {
        "game.asm": GAME.replace("twice", "double"),
        "score.asm": SCORE.replace("twice", "double"),
    }
    for marked, name, expected in [
        ("|.done:", "out", GAME.replace(".done", ".out")),
        ("|Ball.y", "Orb", GAME.replace("Ball", "Orb")),
        ("Ball.|y", "top", GAME.replace("x, y", "x, top").replace("Ball.y", "Ball.top")),
        ("|i drop", "k", GAME.replace("i  i", "k  k")),
        ("|show Ball", "say", GAME.replace("show", "say")),
        ("|SPEED =", "V", GAME.replace("SPEED =", "V =").replace("SPEED twice  ", "V twice  ")),
    ]:
        assert editor.rename(path, marked, name) == {"game.asm": expected}


def test_rename_refuses_built_ins_and_clashes(editor):
    path = editor.open_game()
    for marked, name, reason in [
        ("|dup", "copy2", "built in"),
        ("|BUTTONS", "pad", "built in"),
        ("|print_number", "say", "belongs to the library"),
        ("|main:", "start", "a program starts there"),
        ("|twice:", "ADD", "built-in meaning"),
        ("|twice:", "buttons", "built-in meaning"),
        ("|twice:", "Score", "already defined at score.asm:1"),
        ("|twice:", "emit", "already defined at console.asm"),
        ("|twice:", "_twice", "reach of local names"),
        ("|twice:", "2x", "will not do"),
        ("Ball.|y", "x", "already defined"),
        ("|i drop", "speed", "already defined"),
    ]:
        with pytest.raises(Refusal, match=reason):
            editor.rename(path, marked, name)


def test_a_refused_rename_names_the_line_that_prevents_it(editor):
    path = editor.open('@ROOM1\nGOTO "@ROOM"+STR$(N)\n', "game.bas")
    with pytest.raises(Refusal, match="line 2 may put this name together from strings"):
        editor.rename(path, "@|ROOM1", "HALL")


def test_a_refusal_leaves_nothing_in_the_log(tmp_path, capfd):
    with Client() as client:
        client.open(tmp_path / "game.asm", "main: halt")
        with pytest.raises(Refusal, match="built in"):
            client.ask("rename", tmp_path / "game.asm", 0, 7, newName="stop")
    assert capfd.readouterr().err == ""


def test_a_library_file_opened_alone_has_no_errors_and_keeps_its_names(editor):
    for name in ("basic/library/strings", "assembler/library/widgets", "assembler/library/console"):
        path = ROOT / "retrovm" / f"{name}.asm"
        editor.open(path.read_text(encoding="utf-8"), path)
        assert editor.problems(path) == []
    with pytest.raises(Refusal, match="belongs to the library"):
        editor.rename(path, "|print_number:", "say")


def test_rename_refuses_to_break_another_program_that_shares_the_file(editor):
    path = editor.open_game()
    other = '.include "parts/score.asm"\ntwice: ret\nmain: award\n'
    path.with_name("sequel.asm").write_text(other, encoding="utf-8")
    for marked in ("|award", "|twice:"):
        with pytest.raises(Refusal, match=r"sequel\.asm has it too"):
            editor.rename(path, marked, "fresh")
    assert editor.rename(path, "|show Ball", "say") == {"game.asm": GAME.replace("show", "say")}


def test_completion(editor):
    path = editor.open_game()

    def offered(marked):
        return {item["label"] for item in editor.ask("completion", path, marked)["items"]}

    assert {"award", "print_number", "SPEED", "buttons", "dup"} <= offered("    |award")
    assert "sin" in offered("sys |sin") and "dup" not in offered("sys |sin")
    assert offered("show Ball.|y") == {"Ball.x", "Ball.y"}
    assert ".done" in offered("    |ret") and ".done" not in offered("    |award")
    assert offered(".rec|ord") == {".record"}
    assert offered('.include "cons|') == {"console.asm"}
    assert offered("; Doubles |a") == set()


def test_signature_of_the_service_that_the_arguments_are_for(editor):
    path = editor.open("main: 4.0 sys sqrt  1 sys sin ; so\n")
    for marked, service in [("4.0 |", "sqrt"), ("  1 |", "sin"), ("sin |", "sin")]:
        (signature,) = editor.ask("signatureHelp", path, marked)["signatures"]
        assert signature["label"].startswith(f"sys {service} (")
    assert editor.ask("signatureHelp", path, "; s|o") is None


def test_outline(editor):
    outline = {s["name"]: s for s in editor.client.ask("documentSymbol", editor.open_game())}
    assert list(outline) == ["SPEED", "Ball", "Ball.x", "Ball.y", "twice", "show", "unused", "main"]
    twice = outline["twice"]
    assert (twice["range"]["start"]["line"], twice["range"]["end"]["line"]) == (6, 9)
    assert [child["name"] for child in twice["children"]] == [".done"]


TESTED = """\
main: 3 factorial drop halt
factorial: ( n -- n! )
    .local .n, .spare  ; This call's.
    set .n
    .n 1 le if  1 ret  endif
.test "of three", 500
    .var .n  ; The test's.
    3 set .n
    .n factorial  6 expect
.if 0
    .n drop
.endif
.endtest
    .n 1 sub factorial  .n mul
.out: ret
.if 0
    .n dup
.endif

.test "of each"
    .local .sum
    3 for i  i factorial .sum add  set .sum  endfor
    .sum 4 expect
.endtest
; The end.
"""


def test_locals_and_the_names_in_tests_each_have_their_own_reach(editor):
    path = editor.open(TESTED)
    assert editor.problems(path) == []
    assert span(editor.ask("definition", path, "|.n mul")) == (2, 11, 13)
    assert span(editor.ask("definition", path, "|.n factorial")) == (6, 9, 11)
    for marked, parts in {
        "|.n mul": ["This call's.", "each call has its own"],
        "|.n drop": ["The test's."],
        "|factorial  6": ["( n -- n! )"],
        "|expect": ["( got wanted -- )"],
        "|.local": ["starting at 0"],
        "|.test": ["retrovm test"],
    }.items():
        text = editor.ask("hover", path, marked)["contents"]["value"]
        assert all(part in text for part in parts), (marked, text)

    before, inside, after = re.split(r'(?s)(\.test "of three".*?\.endtest)', TESTED)
    for marked, name, expected in [
        ("|.n mul", "k", before.replace(".n", ".k") + inside + after.replace(".n", ".k")),
        ("|.n factorial", "sum", before + inside.replace(".n", ".sum") + after),
        ("|factorial  6", "fact", TESTED.replace("factorial", "fact")),
        ("|i factorial", "k", TESTED.replace("i  i", "k  k")),
    ]:
        assert editor.rename(path, marked, name) == {"game.asm": expected}
    with pytest.raises(Refusal, match="already defined"):
        editor.rename(path, "|.n mul", "spare")

    def locals_offered(marked):
        items = editor.ask("completion", path, marked)["items"]
        return {item["label"] for item in items} & {".n", ".spare", ".sum"}

    assert locals_offered("|.n factorial") == {".n"}
    assert locals_offered("|.n mul") == {".n", ".spare"}
    assert locals_offered("|.sum 4") == {".sum"}
    depths = {line: label for (line, _), label in editor.depths(path).items()}
    assert (depths[3], depths[4], depths[8], depths[13]) == tuple(
        f"depth {n}" for n in (0, 0, 0, 1)
    )


def test_the_outline_has_tests_and_locals(editor):
    outline = editor.client.ask("documentSymbol", editor.open(TESTED))
    assert [(s["name"], [child["name"] for child in s["children"]]) for s in outline] == [
        ("main", []),
        ("factorial", [".n", ".spare", ".out"]),
        ('"of three"', [".n"]),
        ('"of each"', [".sum"]),
    ]
    lines = [(s["range"]["start"]["line"], s["range"]["end"]["line"]) for s in outline[2:]]
    assert lines == [(5, 12), (19, 23)]


DEPTHS = """\
.macro pair
    1 2
.endmacro
pick_one: ( a b flag -- c )
    if ; 2
        drop ; 1
    else ; 2
        nip  dup if  ret  endif ; 1
    endif ; 1
    ret ; 1
wrong: ( a -- )
    dup ; 2
    ret ; 2
unchecked: ret
main:
    pair  0 ; 3
    pick_one ; 1
    begin ; 1
        dup dup while ; 2
        drop ; 1
    repeat ; 2
    for i ; 1
        i add ; 1
    endfor ; 1
    unchecked
    dup
"""


def test_the_depth_at_the_end_of_each_line(editor):
    expected = {
        (number, match.start()): f"depth {match[1]}"
        for number, line in enumerate(DEPTHS.split("\n"))
        if (match := re.search(r" ; (\d)", line))
    }
    assert editor.depths(editor.open(DEPTHS)) == expected


def test_a_text_with_no_file_and_a_uri_keeps_its_spelling(editor):
    for uri in ("untitled:Untitled-1", "file:///c%3A/My%20Games/a.txt"):
        editor.client.open(uri, "main: jump main\n", "retrovm-asm")
        editor.texts[uri] = ""
        assert editor.client.diagnostics(uri) == []
        assert editor.client.ask("definition", uri, 0, 12)["uri"] == uri


def test_windows_spellings_of_a_uri_are_one_file(monkeypatch):
    monkeypatch.setattr(uris, "IS_WIN", True)
    monkeypatch.setattr(server, "file_key", ntpath.normpath)
    spellings = ("file:///c%3A/My%20Games/a.asm", "file:///C:/My Games/a.asm")
    assert {server.file_of(uri) for uri in spellings} == {r"c:\My Games\a.asm"}


def test_a_huge_source_holds_up_nothing_and_its_stale_work_is_dropped(editor):
    small, huge = editor.open("main: 1 dup\n"), editor.open("", "huge.asm")
    editor.client.change(huge, "1 2 add drop\n" * 290_000)
    editor.client.change(small, "main: oops\n")
    assert len(editor.problems(small)) == 1
    editor.client.change(huge, "oops\n")
    assert len(editor.problems(huge)) == 1
    published = [p for p in editor.client.published if p["uri"] == huge.as_uri()]
    assert {p["version"] for p in published} == {1, 3}


def test_an_empty_file_has_no_problems(editor):
    assert editor.problems(editor.open("")) == []


def test_a_source_over_the_limits_says_so(editor):
    assert "too large" in editor.problems(editor.open("\n" * 300_001))[0][-1]


def test_every_built_in_word_has_a_hover():
    words = {*naming.RESERVED, *directives.DIRECTIVES, *expander.DIRECTIVES, *art.CONSTANTS}
    assert words <= assembly_words.WORDS.keys()


def test_renaming_every_name_of_mazer_leaves_its_code_alone(tmp_path):
    main = ROOT / "roms/mazer.asm"
    found = assembly.analyse(main, {})
    own = [file for file in found.files if file.startswith(analysis.file_key(ROOT / "roms"))]
    lines = {file: (ROOT / file).read_text(encoding="utf-8").split("\n") for file in own}
    renamed = [use for use in found.references if use.place.file in own]
    renamed = [(place, found.definitions[n]) for place, n in sorted(renamed, reverse=True)]
    renamed = [place for place, meaning in renamed if meaning.place and not meaning.rename_error]
    assert len(renamed) > 500
    for file, line, _, end in renamed:
        lines[file][line] = lines[file][line][:end] + "_2" + lines[file][line][end:]
    (tmp_path / "mazer").mkdir()
    for file, text in lines.items():
        copy = tmp_path / (ROOT / file).relative_to(ROOT / "roms")
        copy.write_text("\n".join(text), encoding="utf-8")
    assert assemble(tmp_path / "mazer.asm").code == assemble(main).code


def test_without_pygls_the_message_has_the_mend(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    status, _, errors = cli("lsp")
    assert status == 2 and "pip install pygls" in errors
