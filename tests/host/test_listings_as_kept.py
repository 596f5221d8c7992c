"""Programs as a PC, an editor or a web page leaves them run, build, export and convert."""

import io
import zipfile
from pathlib import Path

import pytest

from retrovm import load
from retrovm.cli.main import retrovm_basic
from retrovm.formats import ptc

from support import cli

RUN = ("--headless", "--frames", 5, "--seed", 1)
JAPANESE = '\'迷路のゲーム\r\nPRINT "ゲーム"\r\n'


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(name):
    machine = load(name)
    machine.run(5)
    assert machine.error is None
    return machine.text()


KEPT = {
    "prg": ("g.prg", b'CLS:PRINT "MAIN: HI"', "MAIN: HI", ""),
    "no suffix": ("GAME", b"A=2\r?A", "2", ""),
    "utf-16": ("GAME", "?1".encode("utf-16"), "1", ""),
    "one kana": ("g.bas", b'?"\xa5GO"', "･GO", "as Shift-JIS"),
    "shift-jis": ("g.prg", JAPANESE.encode("cp932"), "ｹﾞｰﾑ", "as Shift-JIS"),
    "half-width": ("g.bas", b'?"\xb9\xde\xb0\xd1";ASC("\\")', "ｹﾞｰﾑ92", "as Shift-JIS"),
    "second byte 92": ("g.bas", '?"ソ"'.encode("cp932"), "ｿ", "as Shift-JIS"),
    "no-break space": ("g.bas", "PRINT\xa01 'résumés".encode("cp1252"), "1", "as Shift-JIS"),
    "western comment": ("g.bas", '?ASC("\\") \'café'.encode("cp1252"), "127", "as Windows-1252"),
    "western as japanese": ("g.bas", '?ASC("\\") \'cafés'.encode("cp1252"), "92", "\\ as ¥"),
    "full-width": ("g.prg", "ＰＲＩＮＴ　＂パＡ＂；１＋２".encode(), "ﾊﾟA3", ""),
    "full-width data": ("g.bas", "ＤＡＴＡ　１，２\nREAD A,B:?B".encode(), "2", ""),
    "decomposed": ("g.bas", '?"ケ\u3099"'.encode(), "ｹﾞ", ""),
    "hiragana": ("g.bas", '\n?"げーむ"'.encode(), "ｹﾞｰﾑ", "as katakana (first in line 2)"),
    "curly": ("g.bas", "?“IT’S”;3–1 ‘so".encode(), "IT'S2", "curly quotes"),
    "curly in a string": ("g.bas", '?"A “B” C"'.encode(), "A 'B' C", "quotes in a string"),
    "curly data": ("g.bas", "DATA “A,B”\nREAD A$:?A$".encode(), "A,B", "curly quotes"),
    "windows quotes": ("g.bas", "?“HI”".encode("cp1252"), "HI", "curly quotes"),
    "invisible": ("g.bas", '\u200bPRI\u200bNT\u2009"♥\ufe0f"'.encode(), "♥", ""),
    "ctrl-z": ("g.bas", b"?1\r\n\x1a\r\n", "1", ""),
}


@pytest.mark.parametrize(("name", "content", "text", "guess"), KEPT.values(), ids=KEPT)
def test_it_runs_builds_and_converts(name, content, text, guess):
    Path(name).write_bytes(content)
    for result in (
        cli(name, *RUN),
        cli(name, "-o", "out.rom", entry=retrovm_basic),  # This build comes from the cache.
        cli("convert", name, "-o", "out.PTC"),
    ):
        assert result.status == 0
        assert guess in result.err and len(result.err.splitlines()) == (1 if guess else 0)
    assert [shown(name), shown("out.rom"), shown("out.PTC")] == [text] * 3


def test_it_exports():
    Path("GAME").write_bytes(JAPANESE.encode("cp932"))
    result = cli("export", "GAME", "-o", "game.html")
    assert result.status == 0 and result.err.count("Shift-JIS") == 1


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('?"A＂B"'.encode(), 'A"B'),
        ("DATA Ａ，Ｂ\nREAD A$:?A$".encode(), "A,B"),
        ("PRINT\ufeff1".encode(), "1"),
        (b"?1:END\n10\n20", "1"),
    ],
)
def test_what_has_a_meaning_as_it_stands_keeps_it(content, text):
    Path("g.bas").write_bytes(content)
    assert shown("g.bas") == text


@pytest.mark.parametrize(
    ("text", "mend"),
    [('?"A＂B"', "CHR$(34)"), ("DATA Ａ，Ｂ", "in quotes"), ('?"迷路"', "spell the word in kana")],
)
def test_convert_refuses_what_it_would_change(text, mend):
    Path("g.bas").write_bytes(text.encode())
    result = cli("convert", "g.bas", "-o", "g.PTC")
    assert result.status == 1 and mend in result.err


def test_convert_says_what_a_comment_loses():
    Path("g.bas").write_bytes("END '迷路デス".encode())
    assert "in comments as ?" in cli("convert", "g.bas", "-o", "g.txt").err
    assert Path("g.txt").read_text("utf-8") == "END '??ﾃﾞｽ\n"


@pytest.mark.parametrize("name", ["a.prg", "a"])
def test_assembly_under_such_a_name_is_still_assembly(name):
    Path(name).write_text("cls: ret\nMAIN:\ncls halt")
    assert not load(name).rom.map.is_basic


@pytest.mark.parametrize("suffix", [".prg", ""])
def test_exec_finds_a_listing_named_in_the_same_way(suffix):
    Path(f"a{suffix}").write_text('EXEC "B"')
    Path(f"b{suffix}").write_bytes(JAPANESE.encode("cp932"))
    result = cli(f"a{suffix}", *RUN)
    assert "ｹﾞｰﾑ" in result.out and f"b{suffix}: reading the text as Shift-JIS" in result.err


def test_a_wrong_digest_alone_is_one_warning_for_each_file():
    program = ptc.program_file("G", ptc.ProgramBody([b'LOAD "MEM:M",0:?MEM$'], {}))
    for file in (program, ptc.File("M", "MEM", ptc.from_memory("MEM", b"HI"))):
        sound = ptc.to_sd(file)
        Path(f"{file.name}.PTC").write_bytes(sound[:20] + bytes(16) + sound[36:])
    for result in (cli("G.PTC", *RUN), cli("G.PTC", *RUN), cli("export", "G.PTC")):
        assert result.status == 0
        assert [result.err.count(f"{name}.PTC: its MD5") for name in "GM"] == [1, 1]
    assert shown("G.PTC") == "HI"
    assert "MD5" in cli("convert", "G.PTC", "-o", "new.PTC").err
    assert Path("new.PTC").read_bytes() == ptc.to_sd(program)


@pytest.mark.parametrize("name", ["g.bas", "g"])
@pytest.mark.parametrize("text", ["10 PRINT 1\n20 GOTO 10", "0001: CLS:?1\n0002:\n0003: END"])
def test_pasted_line_numbers(name, text):
    Path(name).write_text(text)
    result = cli(name, *RUN)
    assert result.status == 1 and f"{name}:1:1: error: the lines begin with numbers" in result.err
    assert "begin with numbers" in cli("convert", name, "-o", "g.PTC").err


def word_document():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    return content.getvalue()


XML = b'<?xml version="1.0" encoding="UTF-8"?>\r\n'
FOREIGN = {
    "a PDF": (b"%PDF-1.7\n", "copy the listing"),
    "HEIC": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "JPEG"),
    "AVIF": (b"\0\0\0\x1cftypavif\0\0\0\0", "JPEG"),
    "Word": (word_document(), "copy the listing"),
    "RTF": (b"{\\rtf1\\ansi PRINT 1}", "plain text"),
    "web page": (b"\n<!DOCTYPE html>\n<pre>\nPRINT 1\n</pre>", "copy the listing"),
    "a Tiled map": (XML + b'<map version="1.10">', ".map"),
    "a Tiled tileset": (XML + b'<tileset version="1.10">', ".map"),
    "Tiled map, not a program": (b'{ "compressionlevel":-1,', ".map"),
    "an XML file": (XML + b"<svg/>", "copy the listing"),
    "7z": (b"7z\xbc\xaf\x27\x1c\0\4", "unpack"),
    "RAR": (b"Rar!\x1a\x07\1\0", "unpack"),
}


@pytest.mark.parametrize("cause", FOREIGN)
def test_another_format_is_named_with_the_mend(cause):
    content, mend = FOREIGN[cause]
    Path("x").write_bytes(content)
    for result in (
        cli("x", *RUN),
        cli("x", entry=retrovm_basic),
        cli("export", "x"),
        cli("convert", "x", "-o", "x.PTC"),
    ):
        assert result.status == 2 and cause in result.err and mend in result.err


def test_a_stray_semicolon_does_not_make_basic_assembly():
    Path("GAME").write_text("?1:END\n;; NOTES")
    assert shown("GAME") == "1"


@pytest.mark.parametrize("text", ["", " \n\n"])
def test_convert_warns_of_an_empty_listing(text):
    Path("game.bas").write_text(text)
    result = cli("convert", "game.bas", "-o", "game.PTC")
    assert result.status == 0 and "game.bas: the listing is empty" in result.err
