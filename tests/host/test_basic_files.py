"""LOAD, SAVE and EXEC against real folders."""

import os

import pytest

from retrovm import Debugger, load
from retrovm.cli.main import retrovm_basic
from retrovm.formats import ptc, qr
from retrovm.system import files

from support import cases, cli, shows

IN_MEMORY = """
LOAD "MEM:NONE",0:?RESULT;:MEM$="A"+CHR$(0):SAVE "MEMX:a":MEM$="":LOAD "MEM:A":?RESULT;LEN(MEM$) => 012
GPSET 200,100,9:SAVE "GRP0:P":LOAD "GRP3:P":?GSPOIT(3,200,100) => 9
BGPUT 1,40,3,77:SAVE "SCU1:M":LOAD "SCU0L:M":BGPAGE 1:BGREAD(0,40,3),T:?T => 77
SAVE "MEM:A":SAVE "MEM:B":RENAME "MEM:A","B":?RESULT;:RENAME "MEM:A","C":?RESULT:SAVE "COL:Z":FILES "MEM" => 01/MEM:B/MEM:C
SAVE "BGU:T":FILES:DELETE "SPU:T":?RESULT;:DELETE "SPU:T":?RESULT => CHR:T/10
SENDFILE "MEM:A":?RESULT;:EXEC "NONE":?RESULT;:TALK "A":?TALKCHK() => 000
LOAD "XYZ:A" => !Illegal resource type
SAVE "MEM:../A" => !Illegal function call
SAVE "MEM:NINECHARS" => !Illegal function call
"""
TILES = ptc.File("TILES", "CHR", b"\x21" * 8192)
SHOW_TILE = 'CHRREAD("BGU0",1),S$:?RESULT;LEFT$(S$,4)'
COUNT = 'LOAD "MEM:N",0:MEM$=STR$(VAL(MEM$)+1):WAIT 1:SAVE "MEM:N":?MEM$;RESULT'


def program(name, text, **package):
    return ptc.program_file(name, ptc.ProgramBody(text.encode().split(b"\n"), package))


def first_row(*arguments):
    return cli(*arguments, "--headless", "--seed", 1).out.split("\n")[0]


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game").mkdir()
    return tmp_path / "game" / "game.bas"


@pytest.mark.parametrize(("source", "expected"), cases(IN_MEMORY))
def test_commands(source, expected):
    assert shows(source) == expected


def test_resources_go_by_type_and_header_name_but_a_rom_sees_none(game):
    game.write_text('LOAD "BGU0:TILES":' + SHOW_TILE)
    game.with_name("other.bin").write_bytes(ptc.to_sd(TILES))
    game.with_name("TILES.PTC").write_bytes(ptc.to_sd(ptc.File("TILES", "COL", bytes(512))))
    assert first_row(game) == "11212"
    cli(game, entry=retrovm_basic)
    assert "no CHR file called TILES; --assets" in cli(game.with_suffix(".rom"), "--json").err
    assert first_row(game.with_suffix(".rom"), "--assets", game.parent) == "11212"


def test_resources_in_a_package_and_in_qr_images(game):
    text = 'CHRINIT "BGU0":LOAD "BGU0:TILES":' + SHOW_TILE
    (packaged := game.with_suffix(".PTC")).write_bytes(
        ptc.to_sd(program("G", text, BGU0U=b"\x43" * 8192))
    )
    assert first_row(packaged) == "13434"
    packaged.unlink()
    game.with_name("a.png").write_bytes(qr.to_sheet(program("G", text)))
    game.with_name("b.png").write_bytes(qr.to_sheet(TILES))
    assert first_row(game.with_name("a.png")) == first_row(game.parent) == "11212"


def test_own_art_replaces_the_stock_and_is_recorded(game, tmp_path):
    game.write_text(
        'CHRREAD("BGU0L",1),A$:?LEFT$(A$,2);:CHRSET "BGU0",1,"0"*64:CHRINIT "BGU0":' + SHOW_TILE
    )
    (art := tmp_path / "BGU0.PTC").write_bytes(ptc.to_sd(TILES))
    assert first_row(game, "--assets", tmp_path, "--record", tmp_path / "r") == "1211212"
    art.unlink()
    assert first_row(game, "--replay", tmp_path / "r") == "1211212"


def test_saves_go_to_their_own_folder_and_shadow_the_original(game, tmp_path):
    game.write_text(COUNT)
    original = ptc.to_sd(ptc.File("N", "MEM", ptc.from_memory("MEM", b"5")))
    game.with_name("N.PTC").write_bytes(original)
    assert [first_row(game) for _ in range(2)] == ["61", "71"]
    assert first_row(game, "--saves", tmp_path / "other") == "61"
    game.write_text('DELETE "MEM:N":DELETE "MEM:N":RENAME "MEM:N","M":LOAD "MEM:M":?MEM$')
    assert first_row(game) == "5" and game.with_name("N.PTC").read_bytes() == original


def test_replay_and_going_back_write_nothing(game, tmp_path):
    game.write_text(COUNT)
    saves = tmp_path / "saves"
    assert first_row(game, "--saves", saves, "--record", tmp_path / "r") == "11"
    debugger = Debugger(load(game, saves=saves))
    debugger.resume()
    (saves / "MEM_N.PTC").unlink()
    assert first_row(game, "--saves", saves, "--replay", tmp_path / "r") == "11"
    debugger.resume(reverse=True)
    debugger.resume()
    assert debugger.machine.text() == "21" and not list(saves.iterdir())


def test_a_save_that_is_cut_off_leaves_the_old_one(game, monkeypatch):
    game.write_text(COUNT)
    first_row(game)

    def full(descriptor):
        os.ftruncate(descriptor, 10)
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(files.os, "fsync", full)
        result = cli(game, "--headless")
    assert result.out.startswith("20") and "no space left" in result.err
    assert first_row(game) == "21"


@pytest.mark.parametrize("name", ['"PRG:NEXT1"', '"ne"+"xt1"'])
def test_exec_keeps_variables_and_starts_afresh(game, name):
    game.write_text(f"READ D:N=N+1:?PRGNAME$;D;\nIF N<2 THEN FOR I=0 TO 1:EXEC {name}\n@A\nDATA 1")
    other = program("NEXT1", 'GOTO @A\n@A\nREAD D:?PRGNAME$;D;N;RESULT;:EXEC "GAME\nDATA 2')
    game.with_name("x.PTC").write_bytes(ptc.to_sd(other))
    assert first_row(game) == "GAME1NEXT1211GAME1"


def test_programs_in_folders_of_the_same_name_keep_their_saves_apart(tmp_path):
    for name in ("ALPHA", "BETA"):
        (folder := tmp_path / name / "qr").mkdir(parents=True)
        (folder / "1.png").write_bytes(qr.to_sheet(program(name, COUNT)))
        assert first_row(folder) == "11"


def test_what_a_kill_leaves_is_never_loaded_and_is_swept_up(game):
    game.write_text(COUNT)
    litter = game.with_name(".retrovm-0.part")
    litter.write_bytes(ptc.to_sd(ptc.File("N", "MEM", ptc.from_memory("MEM", b"5"))))
    os.utime(litter, (0, 0))
    assert first_row(game, "--saves", game.parent) == "11" and not litter.exists()
