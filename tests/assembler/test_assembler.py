import codecs
import shutil

import pytest

from retrovm import RetroError, SourceError, assemble
from retrovm.assembler.listing import Disassembler

from support import ROOT, run


@pytest.mark.parametrize(
    ("source", "stack"),
    [
        ("1 0x10 0b11 'A' '█' '\\'' -5 007 1_000", [1, 16, 3, 65, 151, 39, -5, 7, 1000]),
        ("[1 + 2 * 3] [(1 + 2) * 3] [-7 / 2] [~0] [1 << 4 | 1] [5--3]", [7, 9, -3, -1, 17, 8]),
        ("[10 - 3 - 2] [6 & 2 == 2]", [5, 1]),
        ("A\n.const A = B + 1, B = 2", [3]),
        (".var x = 5, y\nx y  x 1 add set y  y  [&y - &x]", [5, 0, 6, 4]),
        ('t: .byte 1, -1, "A¥\\x00\\\\"\n.half 513\nsizeof(t) t load', [8, 0x5C41FF01]),
        ('t: .word "hi", 7\n[t + 4] load  t load loadb', [2, 104]),
        (".buffer b, 10\nsizeof(b) b loadb", [10, 0]),
        ("t: .word one, two\nmain: [t + 4] load calli halt\none: 1 ret\ntwo: 2 ret", [2]),
        ("a: jump .x\n.x: 1\nb: jump .x 9\n.x: 2", [1, 2]),
        ("jump b.x\nb: 1\n.x: 2", [2]),
        ("1 if 2 else 3 endif  0 if 4 else 5 endif  0 if 6 endif", [2, 5]),
        ("3 begin dup while dup 1 sub repeat", [3, 2, 1, 0]),
        ("1 begin dup add dup 9 gt until", [16]),
        (".macro twice n\nn n\n.endmacro\n1 twice [2 + 3] twice -4", [1, 5, 5, -4, -4]),
        (".macro skip\njump .on 9\n.on:\n.endmacro\nskip 1 skip 2", [1, 2]),
        (".const N = 3\n.repeat N, i\n[i * i]\n.endrepeat", [0, 1, 4]),
        (".repeat 2, i\n.repeat 2, j\n[i * 10 + j]\n.endrepeat\n.endrepeat", [0, 1, 10, 11]),
        ('.param p = 3, 0, 9, "help"\np', [3]),
        (".CONST Big = 2\nBIG DUP Add", [4]),
        ("1 ( it's -- a comment ) 2 ; so is \"this", [1, 2]),
        ('.include "console.asm"\n.const RED = 1, cell = 2\n65 emit RED cell', [1, 2]),
        ('1\n.include "console.asm"\n.include "console.asm"\n2', [1, 2]),
        ("", []),
    ],
)
def test_program(source, stack):
    machine = run(source)
    assert (machine.ending, machine.stack) == ("halted", stack)


def mistakes(source, **options):
    with pytest.raises(SourceError) as caught:
        assemble(source, **options)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("source", "place", "message"),
    [
        ("1 2 swpa", (1, 5), "did you mean 'swap'?"),
        ('.titel "x"', (1, 1), "did you mean '.title'?"),
        ("a:\n.loop: jump .lop", (2, 13), "did you mean '.loop'?"),
        ("sys bep", (1, 5), "did you mean 'beep'?"),
        ('.include "consol.asm"', (1, 10), "did you mean 'console.asm'?"),
        ("1 2 +", (1, 5), "write 'add'"),
        ("a:\nA:", (2, 1), "already defined at source.asm:1"),
        ("add:", (1, 1), "is an instruction"),
        ("jump", (1, 1), "needs its label"),
        (".var v\njump v", (2, 1), "not a label"),
        ("a: set a", (1, 4), "is code"),
        ("4294967296", (1, 1), "must be from"),
        (".byte 256", (1, 7), "from -128 to 255"),
        ("12abc", (1, 1), "not a number"),
        ("9" * 5000, (1, 1), "too large"),
        ('"open', (1, 1), "no closing quote"),
        ('"é"', (1, 1), "the console has no 'é'"),
        ('"a\\n"', (1, 1), "unknown escape"),
        ("“hi”", (1, 1), "curly quote"),
        ("[1 / 0]", (1, 4), "division by zero"),
        ("[1 << 9999]", (1, 4), "a shift"),
        ("[1", (1, 2), "expected ']'"),
        ("1 if", (1, 3), "no 'endif'"),
        ("repeat", (1, 1), "open 'begin'"),
        ('.assert 1 > 2, "order"', (1, 9), "assertion failed: order"),
        ('.param p = 10, 0, 9, ""', (1, 12), "from 0 to 9"),
        (".clock 0", (1, 8), "from 1 to"),
        (".macro m", (1, 1), "no .endmacro"),
        (".macro m a\n.endmacro\nm", (3, 1), "expected m's 'a'"),
        ("f: ( a -- )\n  add ret", (2, 3), "takes 2 cells, but f ( a -- ) has 1"),
        ("f: ( a -- )\n  ret", (2, 3), "leaves 1 cell here, not 0"),
        ("f: ( a -- )\n  if 1 endif ret", (2, 6), "but another brings"),
        ("f: ( -- )\n  begin 1 repeat", (2, 11), "but another brings"),
        ("f: ( -- )\n  g ret\ng: ret", (2, 3), "declare the effect"),
        ("f: ( -- )\n  jump g\ng: ( -- a ) 1 ret", (2, 3), "leaves 1 cell"),
        ("f: ( -- never )\n  ret", (2, 3), "returns here"),
        ("f: ( a -- )\n  calli ret", (2, 3), "say what this calls"),
        ("f: ( x -- y )\n1 add\nmain: 2 f", (2, 3), "runs on into main"),
        ("main: ( -- never )\n1 drop\nf: ( a -- ) drop ret", (2, 3), "is a 'halt' missing?"),
        ('.sprites "x.png"', (1, 1), "it needs a comma"),
        ("0 0 show_map", (1, 5), 'add .include "art.asm"'),
        ('"hi" print', (1, 6), 'add .include "console.asm"'),
        ("f:\n( a -- )\nret", (3, 1), "leaves 1 cell"),
        ("5 3 - 1", (1, 5), "write 'sub'"),
        (".const SPEED = 5\n3 set SPEED", (2, 3), "is a constant"),
        ("f: ( -- )\n1 if\n2 * drop endif\nret", (3, 3), "write 'mul'"),
        ("f: ( -- )\n1 if 'ab' drop endif\nret", (2, 6), "single quotes"),
        # Limits
        (".const A = B\n.const B = A", (2, 12), "in terms of itself"),
        (".macro m\nm\n.endmacro\nm", (2, 1), "nest at most 32"),
        (".repeat 1000000000\n.endrepeat", (1, 1), "at most 200,000"),
        (".repeat 9999\n.repeat 9999\n.endrepeat\n.endrepeat", (2, 1), "at most 200,000"),
        ("[" * 9999, (1, 66), "nest at most 64"),
        (".buffer b, 1 << 30", (1, 12), "must be from"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistake(source, place, message):
    (found,) = mistakes(source)
    assert (found.line, found.column) == place
    assert message in found.message


def test_every_mistake_is_reported_in_one_run():
    found = mistakes('nope\n"open\n1 2 add\n.byte 999\nf: ( -- ) drop ret\njump nowhere')
    assert [diagnostic.line for diagnostic in found] == [1, 2, 4, 5, 6]


def test_a_repeated_mistake_is_reported_at_each_of_its_places():
    found = mistakes("1 nope\n  1 1 nope nope\n1 drop\nf: ( -- )\n1 drop drop ret")
    assert [(d.line, d.column) for d in found] == [(1, 3), (2, 7), (2, 12), (5, 8)]


def test_a_message_shows_the_line_a_caret_and_the_trail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "part.asm").write_text(".macro m\n\t1 dupp\n.endmacro\nm\n")
    assert str(mistakes('\n.include "part.asm"')[0]).split("\n") == [
        "part.asm:2:4: error: unknown name 'dupp'; did you mean 'dup'?",
        "        1 dupp",
        "          ^",
        "    in macro m, used at part.asm:4",
        "    included from source.asm:2",
    ]


def test_includes_are_relative_to_the_file_that_names_them(tmp_path):
    (tmp_path / "päth").mkdir()
    (tmp_path / "päth/a.asm").write_text('blob: .incbin "b.bin"')
    (tmp_path / "päth/b.bin").write_bytes(b"\1\2\3")
    (tmp_path / "main.asm").write_text('.include "päth/a.asm"\nsizeof(blob)', encoding="utf-8")
    assert assemble(tmp_path / "main.asm").data == b"\1\2\3"


def test_a_file_cannot_include_itself(tmp_path):
    (tmp_path / "a.asm").write_text('.include "b.asm"')
    (tmp_path / "b.asm").write_text('.include "a.asm"')
    assert "includes itself" in mistakes(tmp_path / "a.asm")[0].message


def test_the_same_source_gives_the_same_bytes_from_any_folder(tmp_path):
    shutil.copy(ROOT / "roms/maze.asm", tmp_path)
    assert assemble(tmp_path / "maze.asm").to_bytes() == assemble(ROOT / "roms/maze.asm").to_bytes()


SAMPLE = '; café\nmain:\n    "Hi there" drop  1 2 add ; sum\n'


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace("\n", "\r").encode(),
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        codecs.BOM_UTF16_BE + SAMPLE.encode("utf-16-be"),
        SAMPLE.encode("cp1252"),
        SAMPLE.replace("café", "迷路").encode("shift-jis"),
        SAMPLE.replace("café", "a\u2028b\x0cc\x85d").encode(),
        SAMPLE.replace("    ", "\t").encode(),
        SAMPLE.replace(" ", "\u00a0").encode(),
        SAMPLE.replace(" ", "\u00a0").encode("cp1252"),
        SAMPLE.replace("drop", "DROP").rstrip().encode(),
    ],
)
def test_source_as_people_save_it(saved, tmp_path):
    (tmp_path / "a.asm").write_bytes(saved)
    assert assemble(tmp_path / "a.asm").identity == assemble(SAMPLE).identity


def test_binary_data_is_refused(tmp_path):
    (tmp_path / "a.asm").write_bytes(bytes(range(256)))
    with pytest.raises(RetroError, match="not text"):
        assemble(tmp_path / "a.asm")


def test_listing_has_addresses_bytes_and_cycles():
    assert list(Disassembler(assemble("go: 258 mul jump go")).listing())[1:] == [
        "\ngo:",
        "; source.asm:1: go: 258 mul jump go",
        "      0  01 02 01 00 00       1  push 258",
        "      1  12 00 00 00 00       3  mul",
        "      2  40 00 00 00 00       2  jump go",
    ]


@pytest.mark.parametrize(
    ("source", "stack"),
    [
        ("main: 1 f halt\nf: ( n -- n )\n.t: .byte 10, 20\n.t add loadb ret", [20]),
        ("f: ret\nmain:\n.t: .byte 7\n.t loadb", [7]),
        ("a:\nb: .byte 1\n.byte 2\nsizeof(a) sizeof(b)", [2, 2]),
        (".macro m\n.var .n = 3\n.n 0 set .n\n.endmacro\nmain: m m", [3, 3]),
        ('.macro cell\n9\n.endmacro\n.include "console.asm"\ncell 0 0 char_at', [9, 0]),
    ],
)
def test_names_mean_what_their_place_suggests(source, stack):
    assert run(source).stack == stack


def test_forths_then_gets_the_right_word_and_no_echo():
    found = mistakes("f: ( -- )\n  1 if 2 3 g then\n  ret\ng: ( a b -- ) drop drop ret")
    assert [mistake.message for mistake in found] == [
        "'if' has no 'endif'",
        "unknown name 'then'; did you mean 'endif'?",
    ]


@pytest.mark.parametrize(
    ("source", "warnings"),
    [
        ("f: ( i -- a ) 4 mul\ng: ( -- ) ret", 1),
        ("f: ( i -- a ) 4 mul jump g\ng: ( -- ) ret", 0),
        ("f: ( -- ) 4\ng: ( n -- ) drop ret", 0),
    ],
)
def test_a_forgotten_ret_gets_a_warning(source, warnings):
    said = []
    assemble(f"main: halt\n{source}", warn=said.append)
    assert ["f runs on into the next routine" in line for line in said] == [True] * warnings
