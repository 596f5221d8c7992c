"""Saves that earlier releases made are still found, wherever they lie.

A release made each folder in tests/stored/old_saves: `1-` is commit fc31618, and `2-` is
commit 7c3db3c. `games` is the user's folder afterwards, and `data` is the data folder. Names that
git would ignore have a `_` in front. The game shows its save; A saves GOLD 41, X saves GOLD 99 and
B deletes. It was played once with A held, and these cases differ:

- `home` had RETROVM_HOME set. `read-only` had an empty file in the place of retrovm-saves.
- `installer` ran setup.bas alone. `bundled` played Firefly to a score of 9.
- `stranger` ran a state that was made with another data folder.
- `deleted` was saved by the first release and deleted by the second.
- `replaced` was saved with X by the first release, and with A by the second.

2-page.json is Chromium's localStorage after a page that 7c3db3c exported from the game in 2-space.
"""

import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, cli

OLD = ROOT / "tests" / "stored" / "old_saves"
GAMES = Path("games")

# Each case, and what the user runs in it.
SAVED = {
    "1-plain": "game.bas",
    "1-space": "game 1.bas",
    "1-home": "game.bas",
    "1-qr": "scan.png",
    "1-qr-folder": "codes",
    "1-rom": "game.rom",
    "2-plain": "game.bas",
    "2-space": "game 1.bas",
    "2-home": "game.bas",
    "2-qr": "scan.png",
    "2-qr-folder": "codes",
    "2-rom": "game.rom",
    "2-read-only": "game.bas",
    "2-replaced": "game.bas",
    "2-stranger": "friend.state",
    "2-zip": "games.zip",
    "2-zip-top": "games.zip",
    "2-zip-deep": "games.zip",
    "2-zip-home": "games.zip",
    "2-zip-read-only": "games.zip",
    "2-zip-shift-jis": "games.zip",
    "2-zip-cp437": "games.zip",
}
# The old place of these is the program's save folder still.
IN_PLACE = {"2-plain", "2-qr", "2-qr-folder", "2-rom", "2-replaced"}


@pytest.fixture
def arrange(tmp_path, monkeypatch):
    """A function that lays a case out as if it had been made here, and gives its data folder."""
    monkeypatch.chdir(tmp_path)

    def arrange(case, at_home=False):
        if at_home or case.endswith("-home"):
            monkeypatch.setenv("RETROVM_HOME", str(tmp_path / "home"))
            data = tmp_path / "home" / "data"
        elif sys.platform == "linux":
            monkeypatch.delenv("RETROVM_HOME")
            for kind in ("DATA", "CACHE", "CONFIG"):
                monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
            data = tmp_path / "data" / "retrovm"
        else:
            pytest.skip("only on Linux can a test move the system's data folder")
        for part, place in (("games", GAMES), ("data", data)):
            if (OLD / case / part).is_dir():
                shutil.copytree(OLD / case / part, place)
        for path in list(GAMES.rglob("_retrovm-saves*")):
            path.rename(path.with_name(path.name[1:]))
        if case.endswith("-read-only"):
            (GAMES / "retrovm-saves").touch()
        for note in list(data.glob("folders/*/origin.txt")):
            point_at(GAMES.resolve(), note)
        return data

    return arrange


def point_at(folder, note):
    """Version 0.2 named its place after the folder's full path, and after the mark in it."""
    fingerprint, made_in = note.read_bytes().split(b"\n")
    mark = folder / "retrovm-saves.id"
    word = mark.read_bytes().hex().encode() if mark.exists() else b""

    def name_for(path):
        return hashlib.sha256(path + word).hexdigest()[:16]

    assert name_for(made_in) == note.parent.name
    note.write_bytes(fingerprint + b"\n" + os.fsencode(folder))
    note.parent.rename(note.parent.with_name(name_for(os.fsencode(os.path.normcase(folder)))))


def first_row(report):
    return bytes(report["top"][0]).replace(b"\0", b" ").decode().strip()


def play(program, button=None):
    press = ("--press", f"0:{button}:20") if button else ()
    result = cli(program, "--json", "--engine", "python", "--frames", 30, *press)
    assert result.status == 0, result.err
    return first_row(result.json)


def saves():
    return {path: path.read_bytes() for path in Path().rglob("MEM_*")}


@pytest.mark.parametrize("case", SAVED)
def test_a_save_is_found(arrange, case):
    arrange(case)
    assert play(GAMES / SAVED[case]) == "GOLD 41"
    assert play(GAMES / SAVED[case]) == "GOLD 41"


@pytest.mark.parametrize("case", SAVED)
def test_without_the_old_save_there_is_none(arrange, case):
    arrange(case)
    for path in saves():
        path.unlink()
    assert play(GAMES / SAVED[case]) == "NONE"


@pytest.mark.parametrize("case", SAVED)
def test_a_save_is_taken_over_once_and_the_original_is_left(arrange, case):
    arrange(case)
    program, before = GAMES / SAVED[case], saves()
    if case in IN_PLACE:
        before = {path: content for path, content in before.items() if GAMES not in path.parents}
    assert [play(program, "x"), play(program)] == ["GOLD 99", "GOLD 99"]
    assert [play(program, "b"), play(program)] == ["NONE", "NONE"]
    assert before.items() <= saves().items()


@pytest.mark.parametrize("case", ["1-plain", "2-space", "2-home", "2-zip-top", "2-stranger"])
def test_a_save_that_the_first_run_deletes_stays_deleted(arrange, case):
    arrange(case)
    assert [play(GAMES / SAVED[case], "b"), play(GAMES / SAVED[case])] == ["NONE", "NONE"]


@pytest.mark.parametrize(
    "case", ["1-plain", "2-plain", "2-home", "2-read-only", "2-zip-top", "2-zip-home"]
)
def test_a_save_is_found_after_its_folder_has_moved(arrange, case):
    arrange(case)
    assert play(GAMES.rename("moved") / SAVED[case]) == "GOLD 41"


def test_a_copy_of_a_marked_folder_has_its_own_copy_of_the_save(arrange):
    arrange("2-home")
    shutil.copytree(GAMES, "copy")
    assert play("copy/game.bas") == "GOLD 41"
    assert play("copy/game.bas", "x") == "GOLD 99"
    assert play("games/game.bas") == "GOLD 41"


def test_a_read_only_folders_save_is_found_under_retrovm_home(arrange):
    arrange("2-read-only", at_home=True)
    assert play("games/game.bas") == "GOLD 41"


@pytest.mark.parametrize("case", ["2-read-only", "2-zip-read-only"])
def test_a_save_is_found_once_its_folder_can_be_written(arrange, case):
    arrange(case)
    (GAMES / "retrovm-saves").unlink()
    assert play(GAMES / SAVED[case]) == "GOLD 41"


@pytest.mark.parametrize("case", ["2-home", "2-read-only"])
def test_another_folders_program_of_that_name_gets_nothing(arrange, case):
    arrange(case)
    Path("other").mkdir()
    Path("other/game.bas").write_text((GAMES / "game.bas").read_text() + "'Another game\n")
    assert play("other/game.bas") == "NONE"


@pytest.mark.parametrize("case", ["1-installer", "2-installer", "2-installer-home"])
def test_an_installers_save_reaches_its_game_without_running_it_again(arrange, case):
    arrange(case)
    before = saves()
    assert [play("games/game.bas"), play("games/game.bas")] == ["GOLD 41", "GOLD 41"]
    assert before.items() <= saves().items()


@pytest.mark.parametrize("case", ["2-deleted", "2-deleted-home"])
def test_a_mark_of_deletion_hides_the_first_releases_save(arrange, case):
    arrange(case)
    assert [play("games/game.bas"), play("games/game.bas")] == ["NONE", "NONE"]
    assert [play("games/game.bas", "x"), play("games/game.bas")] == ["GOLD 99", "GOLD 99"]


@pytest.mark.parametrize("case", ["2-deleted", "2-deleted-home"])
def test_without_that_mark_the_save_is_found(arrange, case):
    arrange(case)
    next(Path().rglob("*.deleted")).unlink()
    assert play("games/game.bas") == "GOLD 41"


@pytest.mark.parametrize("at_home", [False, True])
@pytest.mark.parametrize("case", ["1-bundled", "2-bundled"])
def test_a_bundled_rom_keeps_its_best_score(arrange, case, at_home):
    arrange(case, at_home)
    assert "Best 9" in cli("firefly", "--headless", "--engine", "python", "--frames", 30).out


def test_a_new_page_finds_what_an_old_page_saved(arrange, open_page):
    def prefix_for(folder):
        return f"retrovm:game_1-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}:"

    def play_page(button=None):
        # The test carries the storage over, because a quick reload can miss the latest change.
        fill = f"Object.assign(localStorage, {json.dumps(history[-1])})"
        page = open_page(Path("new.html").resolve(), before=fill)
        if button:
            page.evaluate("button => retrovm.press(button, 20)", button)
        report = page.evaluate("retrovm.run(30)")
        history.append(page.evaluate("({ ...localStorage })"))
        return first_row(report)

    arrange("2-space", at_home=True)
    old = json.loads((OLD / "2-page.json").read_text())
    stored = {
        key.replace(prefix_for(old["folder"]), prefix_for(GAMES.resolve())): text
        for key, text in old["localStorage"].items()
    }
    assert cli("export", GAMES / "game 1.bas", "-o", "new.html").status == 0
    history = [stored]
    assert play_page() == "GOLD 41"
    assert [play_page("x"), play_page()] == ["GOLD 99", "GOLD 99"]
    assert [play_page("b"), play_page()] == ["NONE", "NONE"]
    assert stored.items() <= history[-1].items()
