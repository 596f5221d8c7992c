"""Folders and zips of programs, and their menu."""

import io
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

import retrovm
from retrovm.cli.main import retrovm_asm
from retrovm.errors import RetroError
from retrovm.formats import ptc, qr
from retrovm.host import catalogue, qr_images, zips
from retrovm.input import BUTTON_NAMES
from retrovm.machine import Machine
from retrovm.session.menu import Menu

from support import cli

COUNTER = 'LOAD "MEM:N",0:MEM$=MEM$+"{}":SAVE "MEM:N":CLS:PRINT MEM$'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RETROVM_HOME", str(tmp_path / "home"))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def program(name, text=None):
    line = (text or f'PRINT "I AM {name}"').encode()
    return ptc.program_file(name, ptc.ProgramBody([line], {}))


def sd_file(name, text=None):
    return ptc.to_sd(program(name, text))


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_zip(members):
    Path("games.zip").write_bytes(zipped(members))


def first_line(*arguments):
    result = cli(*arguments, "--json", "--frames", 30)
    assert result.status == 0, result.err
    return bytes(result.json["top"][0]).rstrip(b"\0").decode()


def listed(name):
    return [Path(line).as_posix() for line in cli(name, "--headless").out.splitlines()]


def test_one_program_starts_with_its_files_through_every_command():
    note = ptc.File("NOTE", "MEM", ptc.from_memory("MEM", b"BESIDE"))
    inner = {
        "a/GAME.PTC": sd_file("GAME", 'LOAD "MEM:NOTE",0:PRINT MEM$'),
        "a/NOTE.PTC": ptc.to_sd(note),
        "readme.txt": "A game.\nPress A to jump.\n",
    }
    write_zip({"in.zip": zipped(inner), "__MACOSX/X.PTC": sd_file("X"), "._X.PTC": sd_file("X")})
    assert first_line("games.zip") == first_line(".") == "BESIDE"
    assert "GAME" in cli("info", "games.zip").out
    assert "MEM:NOTE" in cli("export", "games.zip", "-o", "../game.html").out
    assert cli("convert", "games.zip", "-o", "../game.bas").status == 0
    assert Path("../game.bas").read_text() == 'LOAD "MEM:NOTE",0:PRINT MEM$\n'
    machine = retrovm.load("games.zip/in.zip/a/GAME.PTC")
    machine.run(30)
    assert machine.text().startswith("BESIDE")
    assert "this is an input" in cli("export", "games.zip", "-o", "games.zip").err
    assert "this is an input" in cli("games.zip", "--json", "--save-state", "games.zip").err


def test_a_program_is_listed_once_and_its_pictures_are_not_read(monkeypatch):
    monkeypatch.setattr(qr_images, "_symbols", None)
    members = {"one/ptc/A.PTC": sd_file("A"), "one/raw/PRG/A": program("A").body}
    write_zip(members | {"one/qr/A#merged.png": b"\x89PNG", "two/b.txt": "CLS\nPRINT 2"})
    assert listed("games.zip") == ["games.zip/one/ptc/A.PTC", "games.zip/two/b.txt"]
    assert first_line("games.zip/two/b.txt") == "2"
    assert cli("games.zip", "--json").status == 2
    assert "games.zip/two/b.txt" in cli("games.zip/two/c.txt").err.replace("\\", "/")


def test_programs_in_qr_pictures_can_be_named():
    sheets = {"qr/1.png": "A", "qr/2.png": "B", "solo/3.png": "C"}
    write_zip({path: qr.to_sheet(program(name)) for path, name in sheets.items()})
    paths = listed("games.zip")
    assert paths == ["games.zip/qr/A.PTC", "games.zip/qr/B.PTC", "games.zip/solo"]
    assert [first_line(path) for path in paths] == ["I AM A", "I AM B", "I AM C"]


@pytest.mark.parametrize(
    "stored", [b"Pok\x82mon", "Pok\xe9mon", "Poke\u0301mon"], ids=["cp437", "nfc", "nfd"]
)
def test_a_name_with_an_accent(stored):
    if isinstance(stored, bytes):
        data = zipped({"XXXXXXX/A.PTC": sd_file("A"), "B.PTC": sd_file("B")}).replace(
            b"XXXXXXX", stored
        )
    else:
        data = zipped({f"{stored}/A.PTC": sd_file("A"), "B.PTC": sd_file("B")})
    Path("games.zip").write_bytes(data)
    assert "games.zip/Pok\xe9mon/A.PTC" in listed("games.zip")
    assert first_line("games.zip/Pok\xe9mon/A.PTC") == "I AM A"


def test_saves_are_apart_and_outlast_the_cache_and_the_zip(tmp_path):
    members = {f"{folder}/G.PTC": sd_file("G", COUNTER.format(folder)) for folder in "XY"}
    write_zip(members)
    assert [first_line(f"games.zip/{folder}/G.PTC") for folder in "XYX"] == ["X", "Y", "XX"]
    cli("games.zip/Y/G.PTC", "--json", "--until", "main", "--save-state", "y.state")
    shutil.rmtree(tmp_path / "home" / "cache")
    assert first_line("games.zip/Y/G.PTC", "--load-state", "y.state") == "YY"
    write_zip(members | {"NEW.PTC": sd_file("NEW")})
    assert first_line("games.zip/X/G.PTC") == "XXX"
    assert first_line("games.zip/NEW.PTC") == "I AM NEW"


def test_a_cache_that_is_damaged_or_unwritable_does_no_harm(tmp_path):
    write_zip({"A.PTC": sd_file("A")})
    assert first_line("games.zip") == "I AM A"
    cache = tmp_path / "home" / "cache" / "unpacked"
    next(cache.rglob("A.PTC")).unlink()
    assert first_line("games.zip") == "I AM A"
    shutil.rmtree(cache)
    cache.touch()
    assert first_line("games.zip") == "I AM A"


def encrypted():
    data = bytearray(zipped({"A.PTC": sd_file("A")}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"A.PTC": sd_file("A")})


BAD_ZIPS = {
    "encrypted": encrypted(),
    "cut short": zipped({"A.PTC": sd_file("A")})[:-30],
    "damaged here": zipped({"A.PTC": sd_file("A")}).replace(b"I AM", b"I am"),
    "leads out": zipped({"../A.PTC": sd_file("A")}),
    "two files": zipped({"A": "", "A/B": ""}),
    "at most 4 deep": nested(5),
    "at most 16 deep": zipped({"a/" * 17 + "A.PTC": ""}),
    "no program": zipped({}),
}


@pytest.mark.parametrize("message", BAD_ZIPS)
def test_a_bad_zip_is_explained(message):
    Path("games.zip").write_bytes(BAD_ZIPS[message])
    with pytest.raises(RetroError, match=f"games.zip.*{message}"):
        retrovm.load("games.zip")


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED_BYTES", "MAX_MEMBER_BYTES"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(zips, limit, 1)
    write_zip({"A.PTC": sd_file("A"), "B": ""})
    with pytest.raises(RetroError, match="the limit is"):
        retrovm.load("games.zip")


@pytest.mark.parametrize(
    ("moves", "chosen"),
    [
        (["a"], "P0"),
        (["down", "down", "start"], "P2"),
        (["up", "a"], "P9"),
        (["down", "r", "a"], "P8"),
        (["up", "right", "a"], "P2"),
        ([(99, 88), (99, 88)], "P3"),
        ([(220, 180), (99, 40), (99, 40)], "P8"),
        (["r", (99, 140), (99, 140)], None),
        (["7\n"], "P7"),
        (["7", "b", "down", "a"], "P1"),
        (["77\n", "up", "r", "a"], None),
        (["x", "up", "right", "a", "start", "a"], "P5"),
        ([(99, 180), (90, 165), (99, 10)], "P7"),
    ],
)
def test_the_menu(moves, chosen):
    write_zip({f"P{n}.bas": "END" for n in range(10)})
    path = Path("games.zip")
    menu = Menu(catalogue.search(path))
    machine = Machine(menu.rom, engine="python")
    machine.run(2)
    for move in moves:
        if move in BUTTON_NAMES:
            machine.press(move)
        elif isinstance(move, str):
            machine.type(move)
            machine.run(len(move))
        else:
            machine.touch(*move)
        machine.run(3)
    entry = menu.take_choice(machine)
    assert (entry and entry.name, machine.error) == (chosen, None)


@pytest.mark.parametrize(
    ("typed", "titles"),
    [
        ("s", ["SNAKE", "Space Pilot", "CHESS"]),
        ("ce_p", ["Space Pilot"]),
        ("cafe", ["CHESS", "SNAKE"]),
    ],
)
def test_a_search_looks_in_names_and_folders_and_puts_starts_first(typed, titles):
    write_zip({f"{n}.bas": "END" for n in ["Café/CHESS", "Café/SNAKE", "Space_Pilot/FLY", "ZOO"]})
    machine = Machine(Menu(catalogue.search(Path("games.zip"))).rom, engine="python")
    machine.type(typed)
    machine.run(10)
    rows = machine.text("bottom").split("\n")[1:21:3]
    assert [row.strip() for row in rows if row.strip()] == titles


@pytest.mark.parametrize("cause", ["encrypted", "cut short", "damaged here"])
def test_a_bad_inner_zip_costs_only_itself_and_is_named_each_time(cause):
    write_zip({"A.bas": "END", "in/bad.zip": BAD_ZIPS[cause], "Z.bas": "END"})
    for result in cli("games.zip", "--headless"), cli("games.zip", "--headless"):
        assert result.out.split() == [str(Path("games.zip", name)) for name in ("A.bas", "Z.bas")]
        assert re.search(f"skipped games.zip.in.bad.zip.*{cause}", result.err)
    menu = Menu(catalogue.search(Path("games.zip")))
    machine = Machine(menu.rom, engine="python")
    machine.type("bad\n")
    machine.run(10)
    with pytest.raises(RetroError, match=cause):
        menu.take_choice(machine)


@pytest.mark.parametrize("cause", ["leads out", "at most 4 deep", "at most 16 deep"])
def test_an_inner_zip_that_breaks_a_limit_refuses_the_whole(cause):
    write_zip({"A.bas": "END", "bad.zip": BAD_ZIPS[cause]})
    with pytest.raises(RetroError, match=cause):
        retrovm.load("games.zip")


def test_a_file_that_cannot_be_read_is_named_and_not_listed():
    Path("a.bas").write_text("PRINT 1")
    Path("b.bas").symlink_to("gone")
    result = cli(".", "--headless")
    assert result.out.startswith("1\n") and "skipped b.bas: cannot read it" in result.err


def test_the_window_goes_to_a_game_and_back(launch):
    write_zip({"ONE.PTC": sd_file("ONE"), "TWO.PTC": sd_file("TWO")})
    app = launch("-m", "retrovm", Path("games.zip").resolve()).opened()
    for keys, title in [(["Down", "Return"], "TWO"), (["Escape"], "Menu"), (["Return"], "TWO")]:
        app.xdotool("key", "--delay", 200, *keys)
        app.wait(lambda title=title: app.xdotool("getwindowname", app.window).startswith(title))
    app.xdotool("key", "--delay", 200, "Escape", "Escape")
    assert app.finish()[0] == 0


def test_an_empty_folder_is_explained():
    result = cli(".")
    assert (result.status, result.out) == (2, "")
    assert "there is no program here" in result.err


@pytest.mark.parametrize(
    "listing",
    [
        "ＰＲＩＮＴ　１".encode("cp932"),
        "\u200bPRINT 1".encode(),
        "‘ONE\n‘TWO\nPRINT 1".encode(),
        b"GPSET 1,1\nGLINE 0,0,5,5\nPRINT 1",
    ],
)
def test_a_listing_that_runs_alone_is_found_in_a_zip(listing):
    manual = "ゲームの説明\nボタンで始めます".encode("cp932")
    write_zip({"game.prg": listing, "readme.txt": manual})
    assert first_line("games.zip") == "1"


def test_pasted_numbers_are_named_in_a_zip():
    write_zip({"game.txt": "10 PRINT 1\n20 GOTO 10"})
    assert "begin with numbers" in cli("games.zip", "--headless").err


@pytest.mark.parametrize("name", ["photos", "games.zip"])
def test_a_collection_of_heic_photos_says_to_convert_them(name):
    photo = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"
    Path("photos").mkdir()
    Path("photos/IMG_1.HEIC").write_bytes(photo)
    write_zip({"IMG_1.HEIC": photo})
    for result in cli(name, "--headless"), cli("convert", name, "-o", "game.bas"):
        assert result.status == 2
        assert f"{Path(name, 'IMG_1.HEIC')}: this is a HEIC photo" in result.err
        assert "JPEG" in result.err


@pytest.mark.parametrize("other", ["old/B.PTC", "B.PTC"])
def test_a_program_in_codes_is_listed_once_with_the_others_in_its_folder(other):
    Path("game/old").mkdir(parents=True)
    Path("game/A.png").write_bytes(qr.to_sheet(program("A")))
    Path("game/A.PTC").write_bytes(sd_file("A"))
    Path("game", other).write_bytes(sd_file("B"))
    assert listed("game") == ["game/A.PTC", f"game/{other}"]


def test_convert_numbers_the_programs_that_share_a_name():
    write_zip({"one/A.PTC": sd_file("A", "PRINT 1"), "two/A.PTC": sd_file("A", "PRINT 2")})
    assert cli("convert", "games.zip", "-o", "out", "--to", "text").status == 0
    assert Path("out/A.bas").read_text() == "PRINT 1\n"
    assert Path("out/A_2.bas").read_text() == "PRINT 2\n"


def test_a_folders_one_assembly_program_runs_beside_all_that_was_made_of_it():
    Path("parts").mkdir()
    Path("game.asm").write_text(
        'main: letter top_text storeb halt\n.include "letter.asm"\n.include "parts/more.asm"\n'
    )
    Path("letter.asm").write_text("letter: CODE ret\n")
    Path("parts/more.asm").write_text(".const CODE = 65\n")
    assert cli("game.asm", entry=retrovm_asm).status == cli("export", "game.asm").status == 0
    assert first_line(".") == "A"
    Path("parts/more.asm").write_text(".const CODE = 66\n")
    assert first_line(".") == "B"


def test_a_draft_that_a_killed_run_left_is_removed_and_one_in_use_is_not(tmp_path):
    cache = tmp_path / "home" / "cache" / "unpacked"
    for name in ("draft-abandoned", "draft-in-use"):
        (cache / name).mkdir(parents=True)
        (cache / name / "A.PTC").write_bytes(sd_file("A"))
    two_days_ago = cache.stat().st_mtime - 2 * 24 * 3600
    os.utime(cache / "draft-abandoned", (two_days_ago, two_days_ago))
    write_zip({"A.PTC": sd_file("A")})
    assert first_line("games.zip") == "I AM A"
    assert [path.name for path in cache.glob("draft-*")] == ["draft-in-use"]


def test_a_note_names_the_one_program_of_a_folder_to_run(tmp_path):
    (tmp_path / "a.bas").write_text('PRINT "A"\n')
    (tmp_path / "b.bas").write_text('PRINT "B"\n')
    (tmp_path / "retrovm-main.txt").write_text("b.bas\r\n")
    assert cli(tmp_path, "--json").json["top"][0][0] == ord("B")
    (tmp_path / "retrovm-main.txt").write_text("gone.bas\n")
    assert "several programs" in cli(tmp_path, "--headless").err
