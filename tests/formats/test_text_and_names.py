"""Bytes become text in one way, and a file is found however the disk spells its name."""

import os
from pathlib import Path

import pytest
from bs4 import dammit
from PIL import Image

from retrovm import RetroError, SourceError, assemble
from retrovm.assembler.source_files import SourceFiles, included_names
from retrovm.formats.text import decode
from retrovm.system import files

from support import cli

NFC, NFD = "caf\xe9", "cafe\u0301"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def exact_names():
    Path(f"probe {NFD}").touch()
    if Path(f"probe {NFC}").exists() or Path(f"PROBE {NFD}").exists():
        pytest.skip("this file system matches spellings itself")


@pytest.mark.parametrize(
    "declaration", ["", '<meta charset="koi8-r">', '<?xml encoding="koi8-r"?>']
)
@pytest.mark.parametrize(
    ("text", "codec", "legacy"),
    [
        ("迷路 é", "utf-8", None),
        ("迷路 é", "utf-8-sig", None),
        ("迷路 é", "utf-16", None),
        ("迷路ソ", "cp932", "Shift-JIS"),
        ("“café”, é", "cp1252", "Windows-1252"),
        ("\x81 é", "latin-1", "Latin-1"),
    ],
)
def test_only_the_bytes_decide_the_encoding(text, codec, legacy, declaration, monkeypatch):
    monkeypatch.setattr(dammit, "_chardet_dammit", lambda _: "koi8-r")
    text = f"'{declaration}{text}"
    assert decode(text.encode(codec), "a") == (text, legacy)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_empty_text(codec, caplog):
    assert decode("".encode(codec), "a") == ("", None)
    assert not caplog.records


def test_assembly_in_a_legacy_encoding_is_warned_of():
    Path("a.asm").write_bytes('main: halt ; café\n.include "b.asm"'.encode("cp1252"))
    Path("b.asm").write_bytes("; 迷路".encode("cp932"))
    result = cli("a.asm", "--headless")
    assert result.status == 0
    assert result.err.count("a.asm: reading the text as Windows-1252") == 1
    assert result.err.count("warning: reading 'b.asm' as Shift-JIS") == 1


@pytest.mark.usefixtures("exact_names")
def test_each_step_of_a_path_is_spelt_as_on_disk(tmp_path):
    Path(NFD).mkdir()
    (real := Path(NFD, f"{NFC}.bas")).touch()
    assert files.as_on_disk(Path(NFC, f"{NFD}.bas")) == real
    assert files.as_on_disk(tmp_path / NFC / ".." / NFC) == tmp_path / NFD / ".." / NFD
    loud = Path("CAFÉ/CAFÉ.BAS")
    assert files.as_on_disk(loud, any_case=True) == real
    for missing in (loud, Path(NFC, "other"), real / "inside", Path("a\0/b")):
        assert files.as_on_disk(missing) == missing


@pytest.mark.usefixtures("exact_names")
def test_two_spellings_that_fit_are_both_named():
    Path("Game").touch()
    Path("game").touch()
    assert files.as_on_disk(Path("game"), any_case=True) == Path("game")
    with pytest.raises(RetroError, match="Game or game"):
        files.as_on_disk(Path("GAME"), any_case=True)


@pytest.mark.usefixtures("exact_names")
def test_the_assembler_finds_and_lists_names_that_a_mac_wrote():
    Path(f"{NFD}.asm").write_text("main: halt")
    Path(f"{NFD}.bin").write_bytes(b"BYTES")
    Path(f"{NFD}.csv").write_text("0")
    Image.new("RGB", (8, 8)).save(f"{NFD}.png")
    lines = '.include "*.asm"\n.incbin "*.bin"\n.tiles t, "*.png"\n.map m, "*.csv", t'
    Path("a.asm").write_text(lines.replace("*", NFC), encoding="utf-8")
    read = SourceFiles()
    assert b"BYTES" in assemble(Path("a.asm"), files=read).data
    assert list(map(str, read.paths)) == ["a.asm"] + [
        f"{NFD}.{suffix}" for suffix in ("asm", "bin", "png", "csv")
    ]


def test_unsaved_texts_are_read_and_missing_files_are_listed():
    read = SourceFiles({os.path.realpath("a.asm"): '.include "gone.asm"'})
    with pytest.raises(SourceError, match="cannot find 'gone"):
        assemble(Path("a.asm"), files=read)
    assert read.paths == [Path("a.asm"), Path("gone.asm")]


def test_included_names():
    text = '.include "a" ; .include "b"\r; .include "c"\nx: .INCLUDE "d;\\x41"\n.include "\\q"'
    assert included_names(text + '\n.include\n.title ".include"') == ["a", "d;A"]


def test_any_write_sweeps_up_only_what_was_abandoned():
    for name in (".retrovm-old.part", ".retrovm-new.part", "mine.part"):
        Path(name).touch()
        if "new" not in name:
            os.utime(name, (0, 0))
    files.write_whole(Path("out"), b"")
    assert {path.name for path in Path().iterdir()} >= {".retrovm-new.part", "mine.part", "out"}
    assert not Path(".retrovm-old.part").exists()
