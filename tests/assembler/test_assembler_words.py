"""Loops, layouts, conditions and fractions."""

import pytest

from retrovm import RetroError, SourceError, assemble
from retrovm.assembler.decompile import decompile
from retrovm.basic.compiler import translate
from retrovm.basic.sources import from_text
from retrovm.cli import main
from retrovm.rom import Rom

from support import ROOT, cli, debug, run

PROGRAMS = [
    ("1 2 2dup 3 4 2DROP", [1, 2, 1, 2]),
    ("3 for i i endfor", [0, 1, 2]),
    ("0 for i 1 endfor  -2147483648 for i 2 endfor", []),
    ("2 for i\n2 for j\ni 10 mul j add\nendfor\nendfor", [0, 1, 10, 11]),
    ("2 for i\ni\nendfor\n3 for i\ni\nendfor", [0, 1, 0, 1, 2]),
    ("f: 2 for i 7 endfor ret\nmain: 2 for i f i endfor", [7, 7, 0, 7, 7, 1]),
    ("f: ( -- n ) 9 for i i 2 eq if i ret endif endfor 0 ret\nmain: 2 for i f endfor", [2, 2]),
    (".var i = 9\n1 for i i endfor i", [0, 9]),
    ("9 for i i  i 3 add set i endfor", [0, 4, 8]),
    ("2 for i 9 for j j 1 eq if break endif j endfor 5 endfor", [0, 5, 0, 5]),
    ("begin 1 break 2 repeat  begin 3 break 0 until", [1, 3]),
    ("2 for i begin break repeat i endfor", [0, 1]),
    (".macro two x\n2 for i x endfor\n.endmacro\n2 for i two i endfor", [0, 0, 1, 1]),
    (".macro out\nbreak\n.endmacro\n5 for i i out endfor", [0]),
    ("die: ( -- never ) jump main\nmain: 1 for i 0 if die endif endfor 4 halt", [4]),
    (".enum A, B, C = N, D\n.const N = 8\nA B C D", [0, 1, 8, 9]),
    (".const L = E99\n.enum " + ", ".join(f"E{n}" for n in range(100)) + "\nL", [99]),
    (".record R a, b[3], c\nR.a R.b R.c R sizeof(R) sizeof(R.b)", [0, 4, 7, 11, 11, 3]),
    (".record P x, y\n.record Q at[P], z\nQ.z", [8]),
    ("1.5 -0.25 0.1 -524288.0", [6144, -1024, 410, -(2**31)]),
    ("[1.5 * 1.5] [1.0 / 4] [3 / 2.0] [3.0 / 2.0] [2.5 >> 12]", [9216, 1024, 6144, 6144, 2]),
    (".const G = 0.5\n.var v = G + 1.0\nv G mulv 12", [3072]),
    (".if 0\n1\n.elif 2 > 1\n2\n.elif 1\n3\n.else\n4\n.endif", [2]),
    (".if 0\n.if what\n1\n.else\n2\n.endif\n$ ?\n.else\n3\n.endif", [3]),
    (".if 1\nf: 1\n.else\nf: 2\n.endif", [1]),
    ('.ifdef X\n.include "absent"\n.endif\n.ifndef X\n.const X = 4\n.endif\nX', [4]),
    (".repeat 200, n\n.if n == 150\nn\n.endif\n.endrepeat", [150]),
    (".macro down n\n.if n\nn down [n - 1]\n.endif\n.endmacro\ndown 3", [3, 2, 1]),
    (".macro m break\nbreak\n.endmacro\nm 3", [3]),
    (".record Score best, record\nScore.record", [4]),
    ("f: 2 for i i endfor jump .i\n.i: 5", [0, 1, 5]),
    (".var i = 9\ni\n2 FOR i\ni\nendfor\ni", [9, 0, 1, 9]),
]


@pytest.mark.parametrize(("source", "stack"), PROGRAMS, ids=range(len(PROGRAMS)))
def test_program_and_its_disassembly(source, stack):
    machine = run(source)
    assert (machine.ending, machine.stack) == ("halted", stack)
    rom = Rom.from_bytes(assemble(source).to_bytes())
    assert assemble("\n".join(decompile(rom))).code == rom.code


@pytest.mark.parametrize(
    ("source", "place", "message"),
    [
        ("3 for i", (1, 3), "'for' has no 'endfor'"),
        ("3 for 4 endfor", (1, 3), "needs a name"),
        ("3 for dup endfor", (1, 7), "is an instruction"),
        ("3 for i 3 for i endfor endfor", (1, 15), "index of an outer loop"),
        ("3 for i endfor i", (1, 16), "unknown name 'i'"),
        ("endfor", (1, 1), "must belong to an open 'for'"),
        ("1 if break endif", (1, 6), "must be inside"),
        ("f: ( -- ) for i endfor ret", (1, 11), "takes 1 cell"),
        ("f: ( -- ) 3 for i i endfor ret", (1, 21), "brings 1 cell"),
        ("f: ( a -- ) 2drop ret", (1, 13), "takes 1 cell"),
        (".record R a, a", (1, 14), "'R.a' is already defined"),
        (".record R a[-1]", (1, 13), "0 or more"),
        (".if 1\n2", (1, 1), "has no .endif"),
        (".if 1\n.else\n.else\n.endif", (3, 1), "cannot come after .else"),
        (".if X\n.endif\n.const X = 1", (1, 5), "only names from the lines above"),
        (".endif", (1, 1), "needs an .if"),
        ("440 beep", (1, 5), "write 'sys beep'"),
        ("$FF", (1, 1), "written 0xFF"),
        (".byte $1f", (1, 7), "written 0x1f"),
        (".5", (1, 1), "0.5"),
        (".byte 1.5", (1, 7), "a whole number is needed here, not the fixed-point number 1.5"),
        (".const N = 1.5\n.buffer b, N * 2", (2, 12), "a whole number is needed"),
        (".repeat 1.5\n.endrepeat", (1, 1), "a whole number is needed"),
        ('.param p = 0, 0, 1.0, "x"', (1, 18), "a whole number is needed"),
        ("pick 1.0", (1, 1), "a whole number is needed"),
        ("[1.5 + 1]", (1, 6), "write 1.0"),
        ("524288.0", (1, 1), "fixed-point number must be"),
        ("0.00001", (1, 1), "would round to 0"),
        ("1.5x", (1, 1), "not a number"),
    ],
)
def test_mistake(source, place, message):
    with pytest.raises(SourceError) as caught:
        assemble(source)
    (found,) = caught.value.diagnostics
    assert (found.line, found.column) == place
    assert message in found.message


LOOP_WORDS = ["for", "ENDFOR", "break"]
DOTTED_WORDS = [".if", ".ifdef", ".ifndef", ".elif", ".ELSE", ".endif", ".enum", ".record"]


@pytest.mark.parametrize("word", LOOP_WORDS + DOTTED_WORDS)
@pytest.mark.parametrize(
    "source", ["{}: 1", ".var {}", ".macro {}\n.endmacro", ".macro m\n{}: 1\n.endmacro\nm"]
)
def test_a_reserved_word_cannot_be_a_name(source, word):
    with pytest.raises(SourceError) as caught:
        assemble(source.format(word))
    (found,) = caught.value.diagnostics
    assert f"'{word}' is " in found.message
    assert found.message.endswith("; rename it")


def test_a_stored_rom_with_a_reserved_name_still_disassembles():
    rom = assemble('.symbol "break", label, _f\nmain: _f halt\n_f: 1 ret')
    assert assemble("\n".join(decompile(rom))).code == rom.code


def test_a_rom_names_the_files_of_both_libraries_under_one_folder():
    assembly, _ = translate([from_text("PRINT 1")])
    names = {source.name for source in assemble(str(assembly)).map.sources}
    assert {"library/console.asm", "library/basic/text.asm"} <= names


def test_a_loop_costs_what_the_manual_says():
    empty = run("3 drop").cycles - 1
    assert run("3 for i endfor").cycles - empty == 10 + 3 * 12


def test_a_loop_has_symbols_for_the_debugger():
    rom = assemble("draw: 2 for i endfor 2 for i endfor")
    variables = [symbol.name for symbol in rom.map.symbols if symbol.kind == "variable"]
    assert variables == ["draw.i", "draw.i.count", "draw.i.2", "draw.i.2.count"]


@pytest.mark.parametrize(
    ("part", "data"), [("", b"abcde"), (", 3", b"de"), (", 1, 2", b"bc"), (", 5", b"")]
)
def test_part_of_a_binary_file(tmp_path, part, data):
    (tmp_path / "f").write_bytes(b"abcde")
    assert assemble(f'.incbin "f"{part}', path=tmp_path / "a.asm").data == data


@pytest.mark.parametrize("part", ["6", "4, 2"])
def test_a_part_must_lie_in_its_file(tmp_path, part):
    (tmp_path / "f").write_bytes(b"abcde")
    with pytest.raises(SourceError, match="needs 6 bytes of f, which has 5"):
        assemble(f'.incbin "f", {part}', path=tmp_path / "a.asm")


def test_a_define_takes_the_place_of_a_constant():
    rom = assemble(".const N = 1, M = N + 1\nM X", defines={"n": 5, "X": "1.5"})
    assert rom.code == assemble("6 6144").code


@pytest.mark.parametrize(
    ("defines", "message"),
    [
        ({"v": 1}, "sets only constants"),
        ({"a b": 1}, "is not a name"),
        ({"": 1}, "is not a name"),
        ({"dup": 1}, "is an instruction"),
        ({"N": "yes"}, "must be a number"),
        ({"N": ""}, "expected a value"),
    ],
)
def test_a_bad_define(defines, message):
    with pytest.raises(RetroError, match=message):
        assemble(".var v", defines=defines)


def warnings(source, **options):
    said = []
    assemble(source, warn=said.append, **options)
    return said


@pytest.mark.parametrize(
    "source",
    [
        ".var red",
        ".const Red = 1",
        "red: 1",
        ".enum red",
        ".macro red\n.endmacro",
        "1 for red endfor",
    ],
)
def test_hiding_a_built_in_name_is_warned_of_once(source):
    (warning,) = warnings(source)
    assert "warning:" in warning
    assert "hides the built-in name 'RED'" in warning


def test_an_unused_define_is_warned_of():
    (warning,) = warnings(".const DEBUG = 0", defines={"DEBGU": 1})
    assert "nothing uses -D DEBGU; did you mean 'debug'?" in warning
    assert not warnings(".ifdef DEBUG\n.endif", defines={"DEBUG": 1})


def test_our_own_programs_get_no_warning():
    sources = [*ROOT.glob("roms/*.asm"), *ROOT.glob("examples/*.asm")]
    assert sources
    assert [warning for path in sources for warning in warnings(path)] == []


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "game.asm"
    path.write_text('.var red\n.assert N == 7, "wrong N"\nmain: N for i\ni drop\nendfor N\n')
    return path


@pytest.mark.parametrize("command", [["--json"], ["export"], ["debug"]])
def test_commands_take_defines_and_show_warnings(game, command):
    if command == ["debug"]:
        result = debug("quit\n", game, "-D", "N=7")
    else:
        result = cli(*command, game, "-DN=7")
    assert result.status == 0
    assert result.err.count("hides the built-in name 'RED'") == 1


def test_check_writes_nothing(game):
    good = cli(game, "--check", "-D", "N=7", entry=main.retrovm_asm)
    bad = cli(game, "--check", "-D", "N", entry=main.retrovm_asm)
    assert good.status == 0
    assert "hides the built-in name 'RED'" in good.err
    assert bad.status != 0
    assert "wrong N" in bad.err
    assert list(game.parent.iterdir()) == [game]


@pytest.mark.parametrize("program", ["maze", ROOT / "examples/guess.bas"])
def test_only_assembly_takes_defines(program):
    assert "-D is only for an assembly source" in cli(program, "--headless", "-D", "N").err


def test_compiled_basic_gets_no_warning():
    assembly, _ = translate([from_text('@RED\nRED=1:BUTTONS$="A":DIM FRAME(2):PRINT RED')])
    assert warnings(str(assembly)) == []


def test_the_debugger_knows_an_index(game):
    assert "i = 1" in debug("break 4\ncontinue\ncontinue\nprint i\n", game, "-D", "N=7").out
