"""One place decides what a file is, and a run reads the file that it names once."""

from pathlib import Path

import pytest

from retrovm import RetroError, assemble
from retrovm.basic.ptc import formats, qr
from retrovm.common import files
from retrovm.common.reader import FileType, Reader
from retrovm.running import rebuild
from retrovm.running.loader import load_rom

from support import cli

# It uses each thing that makes a run look at its own file again: EXEC, LOAD and SAVE.
LINES = [b'LOAD "MEM:A":SAVE "MEM:A":PRINT "RAN"', b'IF 0 THEN EXEC "OTHER"']
GAME = formats.program_file("GAME", formats.Program(LINES, {}))
RUN = ("--headless", "--frames", 5)


@pytest.fixture(autouse=True)
def one_of_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.bas").write_bytes(b"\n".join(LINES))
    Path("card.PTC").write_bytes(formats.to_sd(GAME))
    Path("bare").write_bytes(GAME.body)
    Path("codes").mkdir()
    Path("codes/1.png").write_bytes(qr.to_sheet(GAME))
    Path("tiny.asm").write_text("main: halt")
    Path("tiny.rom").write_bytes(assemble("main: halt").to_bytes())
    assert cli("tiny.rom", *RUN, "--save-state", "s", "--record", "r").status == 0


def test_the_content_decides_the_type():
    names = ["game.bas", "card.PTC", "bare", "codes", "codes/1.png", "tiny.rom", "s", "r"]
    types = ["OTHER", "PTC", "PTC", "FOLDER", "IMAGE", "ROM", "STATE", "RECORDING"]
    assert [Reader().read(Path(name)).type.name for name in names] == types
    assert [Reader().peek(Path(name)).type.name for name in names] == types


def test_a_name_decides_only_what_the_content_cannot():
    Path("card.PTC").rename("card.asm")
    Path("s").rename("s.rom")
    Path("bad.rom").write_text("main: halt")
    read = Reader().read
    assert read(Path("card.asm")).is_basic and not read(Path("tiny.asm")).is_basic
    assert read(Path("bad.rom")).is_rom and not read(Path("s.rom")).is_rom


def test_each_type_has_its_own_size_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 60)
    assert Reader().read(Path("s")).type is FileType.STATE
    with pytest.raises(RetroError, match="bare: too large"):
        Reader().read(Path("bare"))


def test_a_folder_is_no_state():
    assert "codes: cannot read it" in cli("tiny.rom", *RUN, "--load-state", "codes").err


def test_a_watched_folder_changes_with_its_images_and_not_with_its_saves(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    watcher = rebuild.Rebuilder(Path("codes"), load_rom)
    watcher.build()
    cli("codes", *RUN, "--save-state", "codes/codes.state")
    assert Path("codes/retrovm-saves").is_dir()
    assert [watcher.changed(), watcher.changed()] == [False, False]
    edited = formats.program_file("GAME", formats.Program([b"END"], {}))
    Path("codes/1.png").write_bytes(qr.to_sheet(edited))
    assert [watcher.changed(), watcher.changed()] == [False, True]
