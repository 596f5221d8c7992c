"""What a ROM keeps for a debugger: words, stack pictures and private routines."""

from dataclasses import replace

import pytest

from retrovm import RetroError, Rom, assemble
from retrovm.formats.rom_file import FORMAT
from retrovm.symbols import SavedCell, StackPicture, WordSpan

from support import basic


def words(rom, address):
    """The text of each macro's use that led to an instruction, and of its word."""
    return [
        rom.map.lines(word.source)[word.line - 1][word.column - 1 :][: word.length]
        for word in rom.map.words_at(address)
    ]


def all_words(rom):
    return [words(rom, address) for address in range(rom.length)]


def test_a_word_covers_its_operand_and_all_its_instructions():
    rom = assemble('.var x\nmain: [1 + 2]  set   x "hi" 2drop -3 &x ; comment\nhalt')
    expected = ["[1 + 2]", "set   x", '"hi"', '"hi"', "2drop", "2drop", "-3", "&x", "halt"]
    assert all_words(rom) == [[word] for word in expected]


def test_a_loop_is_two_words():
    found = [chain[0] for chain in all_words(assemble("3 for i endfor halt"))]
    assert list(dict.fromkeys(found)) == ["3", "for i", "endfor", "halt"]


def test_a_word_in_a_macro_comes_after_the_uses_that_led_there():
    macros = ".macro inner\ndup\n.endmacro\n.macro outer v\ninner set v\n.endmacro\n"
    rom = assemble(macros + ".var x\n1 outer x halt")
    assert all_words(rom) == [["1"], ["outer", "inner", "dup"], ["outer", "set v"], ["halt"]]
    assert [word.line for word in rom.map.words_at(1)] == [8, 5, 2]


def test_each_copy_of_a_repeat_has_the_same_word():
    rom = assemble("1\n.repeat 2\ndup\n.endrepeat\nhalt")
    assert all_words(rom) == [["1"], ["dup"], ["dup"], ["halt"]]


def test_an_argument_is_the_word_of_its_parameter():
    macros = ".macro inner a\na\n.endmacro\n.macro outer b\nb inner b\n.endmacro\n"
    rom = assemble(macros + "outer [1 + 2]\n.repeat 1, count\ncount\n.endrepeat\nhalt")
    assert all_words(rom) == [["outer", "b"], ["outer", "inner", "a"], ["count"], ["halt"]]


def test_a_repeat_in_a_macro_keeps_the_places_of_its_parameters():
    rom = assemble(".var x\n.macro m v\n.repeat 1\n        1 set v\n.endrepeat\n.endmacro\nm x")
    assert words(Rom.from_bytes(rom.to_bytes()), 1) == ["m", "set v"]


def test_words_in_an_include_are_in_that_file_and_the_library_has_none(tmp_path):
    (tmp_path / "part.asm").write_text('part: "a" log ret')
    (tmp_path / "game.asm").write_text('.include "log.asm"\n.include "part.asm"\nmain: part halt')
    rom = assemble(tmp_path / "game.asm")
    (word,) = rom.map.words_at(rom.map.label("part") + 2)
    assert (rom.map.sources[word.source].name, word.line, word.column) == ("part.asm", 1, 11)
    assert not any(all_words(rom)[rom.map.label("log") :])


@pytest.mark.parametrize(
    ("line", "statements"),
    [
        ('A=1:PRINT "X:Y":B=2', ["A=1", 'PRINT "X:Y"', "B=2"]),
        ("C=3", []),
        ("  C=3 'ONE: ALONE", []),
        ("C=3 rem ALONE", []),
        ("\tC=3 :: CLS;:D=4 'END", ["C=3", "CLS;", "D=4"]),
        ("IF A THEN C=3 ELSE D=4:C=5", ["IF A THEN", "C=3", "D=4", "C=5"]),
        ("IF A GOTO @TOP:C=3", ["IF A", "GOTO @TOP", "C=3"]),
        ("INPUT A:C=3", ["INPUT A", "C=3"]),
    ],
)
def test_a_word_of_basic_is_a_statement_on_a_line_that_has_several(line, statements):
    """The second time, the compiler knows the text already."""
    rom = basic(f"@TOP\n{line}\n{line}").rom
    for number in 2, 3:
        on_line = []
        for address in range(rom.length):
            place = rom.map.place(address)
            if not place.library and place.line == number:
                on_line += words(rom, address)
        assert list(dict.fromkeys(on_line)) == statements
    assert rom.map.pictures == ()


PICTURES = "f: ( a -- b )\n1 ( a one -- a one ) add &f calli ( x -- y ) ret"


def test_pictures_are_kept_as_written():
    assert assemble(PICTURES).map.pictures == (
        (0, "routine", "( a -- b )"),
        (1, "comment", "( a one -- a one )"),
        (3, "calli", "( x -- y )"),
    )


def test_a_private_label_is_kept_only_if_it_is_a_routine():
    rom = assemble("main: _called _spot: halt\n_called: ret\n_declared: ( -- ) ret\n_data: .byte 1")
    assert [symbol.name for symbol in rom.map.symbols] == ["main", "_called", "_declared"]
    assert (rom.map.routine(2), rom.map.scope(2)) == ("_called", "main")


def test_a_private_routine_that_only_calli_reaches_has_its_name():
    rom = assemble("main: &_hidden calli halt\nunused: ret\n_hidden: ret")
    assert rom.map.routine(4) == "_hidden"


def test_the_tables_are_stored_and_go_with_the_source():
    rom = assemble(PICTURES.replace("\n", "\n.local .a\n"))
    assert rom.map.words and rom.map.pictures and rom.map.saved_cells
    assert Rom.from_bytes(rom.to_bytes()).map == rom.map
    bare = rom.without_source().map
    assert (bare.words, bare.pictures, bare.saved_cells) == ((), (), rom.map.saved_cells)


@pytest.mark.parametrize(
    ("table", "rows", "message"),
    [
        ("words", [WordSpan(99, 0, 1, 1, 1)], "words are out of order"),
        ("words", [WordSpan(0, 9, 1, 1, 1)], "words are out of order"),
        ("words", [WordSpan(0, 0, 0, 1, 1)], "words are out of order"),
        ("words", [WordSpan(0, 0, 1, 0, 1)], "words are out of order"),
        ("words", [WordSpan(1, 0, 1, 1, 1), WordSpan(0, 0, 1, 1, 1)], "words are out of order"),
        ("pictures", [StackPicture(99, "comment", "( -- )")], "picture is not one"),
        ("pictures", [StackPicture(0, "comment", "( a )")], "picture is not one"),
        ("pictures", [StackPicture(0, "comment", "( -- )\n( -- )")], "do not add up"),
        ("saved_cells", [SavedCell(99, 0)], "saved cell is outside"),
        ("saved_cells", [SavedCell(0, 2**30)], "saved cell is outside"),
        ("saved_cells", [SavedCell(0, 0)], "no room for its saved cells"),
    ],
)
def test_a_damaged_table_is_refused_on_loading(table, rows, message):
    rom = assemble(PICTURES)
    vars(rom)["map"] = replace(rom.map, **{table: tuple(rows)})  # A new Rom would check it.
    with pytest.raises(RetroError, match=f"damaged.*{message}"):
        Rom.from_bytes(rom.to_bytes())


def test_an_unknown_kind_of_picture_is_refused_on_loading():
    fields = dict(FORMAT.parse(assemble(PICTURES).to_bytes(), "ROM"))
    fields["picture_places"] = [(0, 9)] * 3
    with pytest.raises(RetroError, match="unknown kind of stack picture"):
        Rom.from_bytes(FORMAT.build(fields, 1))
