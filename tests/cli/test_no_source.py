"""A ROM that leaves its source out."""

from pathlib import Path

import pytest

from retrovm import Rom, assemble
from retrovm.cli.main import retrovm_asm, retrovm_basic
from retrovm.symbols import Source

from support import cli, debug


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bare(tmp_path):
    (tmp_path / "private").mkdir()
    part = tmp_path / "private" / "part.asm"
    part.write_text("; a secret\nshare: 1 0 div drop ret ; a secret\n")
    Path("game.asm").write_text(f'main: share halt ; a secret\n.include "{part.as_posix()}"\n')
    assert cli(tmp_path / "game.asm", "--no-source", entry=retrovm_asm).status == 0
    return Path("game.rom")


def test_neither_text_nor_folder_remains(bare):
    whole, rom = assemble(Path("game.asm")), Rom.from_bytes(bare.read_bytes())
    assert "secret" in repr(whole.map) and "private" in repr(whole.map)
    assert rom.map.sources == (Source("game.asm", False, ""), Source("part.asm", False, ""))
    assert rom.identity == whole.identity


def test_a_windows_folder_goes_too():
    assert Source(r"C:\Users\me\a.asm", False, "halt").without_text().name == "a.asm"


def test_a_fault_still_says_where(bare):
    assert cli(bare, "--json").json["error"].split("\n")[1:] == [
        "  in share (part.asm:2)",
        "  called from main (game.asm:1)",
    ]


def test_the_tools_cope(bare):
    assert cli("info", bare).status == 0
    assert assemble(cli("disasm", bare).out).code == Rom.from_bytes(bare.read_bytes()).code
    shown = debug(
        "break part.asm:2\ncontinue\nlist\nbacktrace\nstep\ncontinue\n", bare, "--seed", 1
    )
    assert "share (part.asm:2)" in shown.out
    assert shown.err == ""


def test_basic(tmp_path):
    Path("game.bas").write_text("'A SECRET\nPRINT 7\nPRINT 1/A\n")
    assert cli(tmp_path / "game.bas", "--no-source", entry=retrovm_basic).status == 0
    rom = Rom.from_bytes(Path("game.rom").read_bytes())
    assert "SECRET" not in repr(vars(rom)) and tmp_path.name not in repr(vars(rom))
    result = cli("game.rom", "--json").json
    assert (result["top"][0][0], result["error"]) == (ord("7"), "Division by zero at game.bas:3")
    assert "-S makes none" in cli("game.bas", "-S", "--no-source", entry=retrovm_basic).err
