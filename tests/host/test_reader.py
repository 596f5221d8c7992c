"""One place decides what a file is, and a run reads the file that it names once."""

from collections import Counter
from pathlib import Path

import pytest

from retrovm import RetroError, assemble, load
from retrovm.formats import ptc, qr, qr_symbols
from retrovm.formats.file_types import FileType
from retrovm.host import input_files
from retrovm.host.location import OpenOptions
from retrovm.session import rebuild
from retrovm.system import files

from support import cli

# It uses each thing that makes a run look at its own file again: EXEC, LOAD and SAVE.
LINES = [b'LOAD "MEM:A":SAVE "MEM:A":PRINT "RAN"', b'IF 0 THEN EXEC "OTHER"']
GAME = ptc.program_file("GAME", ptc.ProgramBody(LINES, {}))
RUN = ("--headless", "--frames", 5)


@pytest.fixture(autouse=True)
def one_of_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.bas").write_bytes(b"\n".join(LINES))
    Path("card.PTC").write_bytes(ptc.to_sd(GAME))
    Path("bare").write_bytes(GAME.body)
    Path("codes").mkdir()
    Path("codes/1.png").write_bytes(qr.to_sheet(GAME))
    Path("tiny.asm").write_text("main: halt")
    Path("other.asm").write_text("main: wait halt")
    Path("tiny.rom").write_bytes(assemble("main: halt").to_bytes())
    assert cli("tiny.rom", *RUN, "--save-state", "s", "--record", "r").status == 0


@pytest.fixture
def reads(one_of_each, monkeypatch):
    """How often each file has been read whole. A look at its first bytes does not count."""
    counts, real_read = Counter(), files.read_at_most

    def counting_read(file, limit):
        counts[Path(file.name).absolute()] += 1
        return real_read(file, limit)

    monkeypatch.setattr(files, "read_at_most", counting_read)
    return lambda name: counts[Path(name).absolute()]


PROGRAMS = ["game.bas", "card.PTC", "bare", "tiny.asm", "tiny.rom", "s", "r"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_run_reads_its_file_once(name, reads):
    result = cli(name, *RUN, "--save-state", "end", "--record", "all")
    assert result.status == 0
    assert ("RAN" in result.out) == (name in PROGRAMS[:3])
    assert reads(name) == 1


@pytest.mark.parametrize("name", PROGRAMS)
def test_load_reads_its_file_once(name, reads):
    assert load(name).run(5) != "fault"
    assert reads(name) == 1


@pytest.mark.parametrize(("option", "name"), [("--load-state", "s"), ("--replay", "r")])
@pytest.mark.parametrize("program", ["tiny.rom", "other.asm"])
def test_a_saved_run_and_the_program_beside_it_are_read_once(program, option, name, reads):
    assert cli(program, *RUN, option, name).status == 0
    assert (reads(program), reads(name)) == (1, 1)


@pytest.mark.parametrize("name", PROGRAMS[:3])
def test_convert_reads_its_input_once(name, reads):
    assert cli("convert", name, "-o", "new.PTC").status == 0
    assert reads(name) == 1


@pytest.mark.parametrize("name", ["codes", "codes/1.png"])
def test_an_image_is_decoded_once(name, monkeypatch):
    decoded, find_symbols = [], qr_symbols.find_symbols

    def noting_find(data, name):
        decoded.append(Path(name))
        return find_symbols(data, name)

    monkeypatch.setattr(qr_symbols, "find_symbols", noting_find)
    assert "RAN" in cli(name, *RUN).out
    assert decoded == [Path("codes/1.png").absolute()]


def test_the_content_decides_the_type():
    names = ["game.bas", "card.PTC", "bare", "codes", "codes/1.png", "tiny.rom", "s", "r"]
    types = ["OTHER", "PTC", "PTC", "FOLDER", "IMAGE", "ROM", "STATE", "RECORDING"]
    assert [input_files.read(Path(name)).type.name for name in names] == types
    assert [input_files.peek(Path(name)).type.name for name in names] == types


def test_a_name_decides_only_what_the_content_cannot():
    Path("card.PTC").rename("card.asm")
    Path("s").rename("s.rom")
    Path("bad.rom").write_text("main: halt")
    read = input_files.read
    assert read(Path("card.asm")).is_basic and not read(Path("tiny.asm")).is_basic
    assert read(Path("bad.rom")).is_rom and not read(Path("s.rom")).is_rom


def test_each_type_has_its_own_size_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 60)
    assert input_files.read(Path("s")).type is FileType.STATE
    with pytest.raises(RetroError, match="bare: too large"):
        input_files.read(Path("bare"))


def test_a_folder_is_no_state():
    assert "codes: not a retrovm save state" in cli("tiny.rom", *RUN, "--load-state", "codes").err


def test_a_watched_folder_changes_with_its_images_and_not_with_its_saves(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    watcher = rebuild.Rebuilder(Path("codes"), OpenOptions())
    watcher.build()
    cli("codes", *RUN, "--save-state", "codes/codes.state")
    cli("codes", *RUN, "--saves", "codes/saves")
    assert {"codes.state", "retrovm-saves", "saves"} <= {
        path.name for path in Path("codes").iterdir()
    }
    assert [watcher.changed(), watcher.changed()] == [False, False]
    edited = ptc.program_file("GAME", ptc.ProgramBody([b"END"], {}))
    Path("codes/1.png").write_bytes(qr.to_sheet(edited))
    assert [watcher.changed(), watcher.changed()] == [False, True]
