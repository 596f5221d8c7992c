"""Whose saves a program sees, and that none is lost. The first release wrote tests/old_saves."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from retrovm.basic.ptc import formats, qr
from retrovm.cli.main import retrovm_basic
from retrovm.common import files
from retrovm.running import loader
from retrovm.running.desktop import DesktopHost

from support import ROOT, cli

COUNT = 'LOAD "MEM:N",0:MEM$=STR$(VAL(MEM$)+1):SAVE "MEM:N":?MEM$'
SHOW = 'LOAD "MEM:N",0:?RESULT;"/";MEM$'
DELETE = 'DELETE "MEM:N":?RESULT'
USER_FOLDER = files.user_folder
INSTALL = 'MEM$="5":SAVE "MEM:N"'
beside_only = pytest.mark.parametrize("home", ["the system's"], indirect=True)


@pytest.fixture(autouse=True, params=["the system's", "RETROVM_HOME"])
def home(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param != "RETROVM_HOME":
        home = Path(os.environ["RETROVM_HOME"])
        monkeypatch.delenv("RETROVM_HOME")
        monkeypatch.setattr(files, "user_folder", lambda kind: home / kind)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def run(name, text=None, *options):
    if text:
        write(name, text)
    return cli(name, "--headless", "--seed", 1, *options).out.split("\n")[0]


def old_save(program, number):
    """MEM:N as the first release left it for a program."""
    path = Path(files.user_folder("data"), "saves", program, "MEM_N.PTC")
    path.parent.mkdir(parents=True)
    shutil.copy(ROOT / f"tests/old_saves/{number}.PTC", path)
    return path


def make_read_only(folder, patch):
    """Permissions would not stop root, nor anyone on Windows."""
    folder, replace = Path(folder).resolve(), files.replace

    def guarded(target, data):
        if folder in target.parents:
            raise OSError(errno.EROFS, "Read-only file system")
        replace(target, data)

    patch.setattr(files, "replace", guarded)


def test_programs_of_one_name_in_two_folders_are_apart():
    assert [run(f"{folder}/main.bas", COUNT) for folder in "aaba"] == ["1", "2", "1", "3"]


def test_programs_in_one_folder_never_overwrite_each_others_saves():
    for name in ("one", "two"):
        write(f"a/{name}.bas", f'LOAD "MEM:N",0:?"/";MEM$:MEM$="{name.upper()}":SAVE "MEM:N"')
    runs = [cli(f"a/{name}.bas", "--headless") for name in ("one", "two", "one", "two")]
    assert [result.out.split()[0] for result in runs] == ["/", "/ONE", "/ONE", "/TWO"]
    assert "two has not saved N, so it loads the one that one saved" in runs[1].err


@pytest.mark.parametrize("load", ['LOAD "mem:n"', "LOAD N$", 'LOAD "MEM:M"+N$', 'EXEC "X"'])
def test_a_program_that_could_load_its_save_is_no_installer(load):
    run("a/one.bas", COUNT)
    run("a/two.bas", f"{INSTALL}:END\n{load}")
    assert run("a/one.bas") == "2"


def test_an_installer_reaches_the_game_each_time_and_what_it_replaces_is_kept():
    run("a/setup.bas", 'LOAD "GRP0:LOGO":' + INSTALL)
    assert [run("a/game.bas", COUNT) for _ in range(2)] == ["6", "7"]
    kept = cli("a/setup.bas", "--headless").err.split("which is kept as ")[1].strip()
    assert "kept as" not in cli("a/setup.bas", "--headless").err
    assert run("a/game.bas") == "6"
    shutil.copy(kept, Path(kept).with_suffix(""))
    assert run("a/game.bas") == "8"


def test_programs_that_only_save_keep_a_file_each():
    run("a/one.bas", 'MEM$="1":SAVE "MEM:N"')
    run("a/two.bas", INSTALL)
    assert run("a/one.bas", SHOW) == "1/1"


@pytest.mark.parametrize("home", ["RETROVM_HOME"], indirect=True)
def test_a_folder_that_lost_its_mark_hears_where_its_saves_are():
    run("a/main.bas", COUNT)
    Path("a/retrovm-saves.id").unlink()
    place = cli("a/main.bas", "--headless").err.split("from there lie in ")[1].strip()
    assert run("a/main.bas", SHOW, "--saves", Path(place, "main")) == "1/1"


def test_a_game_follows_its_level_editor_until_it_deletes_the_level():
    steps = [("edit", COUNT), ("game", SHOW)] * 2 + [("game", DELETE), ("game", SHOW)]
    assert [run(f"a/{name}.bas", text) for name, text in steps] == [
        "1",
        "1/1",
        "2",
        "1/2",
        "1",
        "0/",
    ]
    assert run("a/edit.bas") == "3"


def test_a_renamed_program_prefers_its_own_saves_to_a_neighbours():
    assert [run(f"a/{name}.bas", COUNT) for name in ("one", "two", "two")] == ["1", "2", "3"]
    Path("a/one.bas").rename("a/uno.bas")
    assert run("a/uno.bas") == "2"


@beside_only
def test_retrovm_home_decides_where_saves_go(monkeypatch):
    for home, expected in [("ann", "1"), ("ann", "2"), ("bob", "1")]:
        with monkeypatch.context() as patch:
            patch.setenv("RETROVM_HOME", home)
            patch.setattr(files, "user_folder", USER_FOLDER)
            assert run("a/main.bas", COUNT) == expected
    assert [path.parts[0] for path in sorted(Path().rglob("*.PTC"))] == ["ann", "bob"]
    assert run("a/main.bas") == "1" and Path("a/retrovm-saves/main/MEM_N.PTC").is_file()


def test_saves_follow_a_move_an_edit_and_a_copy():
    run("a/main.bas", COUNT)
    Path("a").rename("b")
    assert run("a/main.bas", SHOW) == "0/"
    assert run("b/renamed.bas", "'EDITED\n" + COUNT) == "2"
    shutil.copytree("b", "c")
    assert [run(f"{folder}/renamed.bas") for folder in "cbbc"] == ["3", "3", "4", "4"]


def test_an_old_save_is_found_and_never_changed():
    old = old_save("main", 41)
    assert [run(f"{folder}/main.bas", COUNT) for folder in "aab"] == ["42", "43", "42"]
    assert old.read_bytes() == (ROOT / "tests/old_saves/41.PTC").read_bytes()


def test_an_old_save_stays_deleted_for_this_folder_alone():
    old_save("main", 41)
    steps = [DELETE, SHOW, "FILES:?0", DELETE, COUNT, SHOW, DELETE, SHOW]
    expected = ["1", "0/", "0", "0", "1", "1/1", "1", "0/"]
    assert [run("a/main.bas", step) for step in steps] == expected
    assert run("b/main.bas", SHOW) == "1/41"


def test_an_old_save_can_be_renamed():
    old_save("main", 41)
    assert run("a/main.bas", 'RENAME "MEM:N","M":LOAD "MEM:M":?RESULT;MEM$') == "141"
    assert run("a/main.bas", SHOW) == "0/"


def test_the_old_saves_of_an_installer_reach_the_game():
    old_save("setup", 41)
    write("a/setup.bas", "END")
    assert (run("a/game.bas", SHOW), run("b/game.bas", SHOW)) == ("1/41", "0/")


def test_neighbours_that_each_had_a_save_of_one_name_keep_both():
    old_save("one", 41)
    old_save("two", 70)
    write("a/one.bas", COUNT)
    write("a/two.bas", COUNT)
    assert [run(f"a/{name}.bas") for name in ("one", "two", "one")] == ["42", "71", "43"]
    write("a/third.bas", SHOW)
    assert "there is also" in cli("a/third.bas", "--headless").err
    Path("a/two.bas").unlink()
    assert [run("a/one.bas", step) for step in (SHOW, DELETE, SHOW)] == ["1/43", "1", "0/"]


def test_a_neighbour_that_comes_later_takes_nothing_back():
    old_save("one", 41)
    old_save("two", 70)
    names = ("one", "two", "one", "two")
    assert [run(f"a/{name}.bas", COUNT) for name in names] == ["42", "71", "43", "72"]


def test_an_installer_reaches_a_game_when_both_had_an_old_save():
    installed, default = old_save("setup", 70), old_save("game", 41)
    write("a/setup.bas", INSTALL)
    write("a/game.bas", SHOW)
    before = cli("a/game.bas", "--headless")
    assert before.out.startswith("1/41") and f"copy {installed} to" in before.err
    assert f"kept as {default}" in cli("a/setup.bas", "--headless").err
    assert run("a/game.bas") == "1/5"


def test_the_old_saves_of_qr_codes_go_by_the_name_in_them():
    old_save("alpha", 41)
    Path("qr").mkdir()
    program = formats.program_file("ALPHA", formats.Program([COUNT.encode()], {}))
    Path("qr/1.png").write_bytes(qr.to_sheet(program))
    assert (run("qr"), run("qr/1.png")) == ("42", "43")


def test_a_chosen_folder_is_the_only_one():
    old_save("main", 41)
    assert run("a/main.bas", COUNT, "--saves", "mine") == "1"
    assert Path("mine/MEM_N.PTC").is_file() and not Path("a/retrovm-saves").exists()


@beside_only
def test_a_read_only_folder_saves_elsewhere_until_it_can_be_written(monkeypatch):
    run("a/main.bas", COUNT)
    with monkeypatch.context() as patch:
        make_read_only("a", patch)
        assert "read-only file system; saves go to" in cli("a/main.bas", "--headless").err
        assert run("a/main.bas") == "3"
    assert run("a/main.bas") == "4"
    assert run("a/main.bas") == "5"
    Path("a").rename("b")
    assert run("b/main.bas") == "6"


def test_a_read_only_folder_is_known_after_a_move_but_a_copy_starts_afresh(monkeypatch):
    for folder in "abc":
        make_read_only(folder, monkeypatch)
    assert run("a/main.bas", COUNT) == "1"
    Path("a").rename("b")
    assert run("other/main.bas", SHOW) == "0/"
    assert run("b/main.bas") == "2"
    shutil.copytree("b", "c")
    assert (run("c/main.bas"), run("b/main.bas")) == ("1", "3")


def test_a_rom_shares_only_with_the_program_of_its_name():
    old_save("game", 41)
    for name in ("a/game", "a/stranger", "b/game"):
        write(f"{name}.bas", COUNT)
        cli(f"{name}.bas", entry=retrovm_basic)
    assert run("a/game.bas") == "42"
    roms = ["a/stranger", "a/game", "a/game", "b/game"]
    assert [run(f"{name}.rom") for name in roms] == ["1", "43", "44", "42"]
    assert run("a/game.bas", SHOW) == "1/44"


@pytest.mark.parametrize("magic", [b"RVM\x1aSTA\n", b"RVM\x1aREC\n"])
def test_a_state_or_recording_sees_nothing_around_it(magic):
    shutil.copy(old_save("game", 41), "N.PTC")
    run("game.bas", COUNT)
    Path("game.x").write_bytes(magic)
    assert not DesktopHost(Path("game.x")).files()


def test_a_bundled_rom_saves_where_it_always_did():
    old = old_save("firefly", 41)
    host = DesktopHost(loader.locate("firefly"))
    assert host.read("MEM", "N") == b"41" and host.write("MEM", "BEST", b"9")
    assert old.with_name("MEM_BEST.PTC").is_file()


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("retrovm-saves", "."),
        ("retrovm-saves/main", "mine"),
        ("retrovm-saves/other", "mine"),
        ("retrovm-saves/main/MEM_N.PTC", "mine/MEM_N.PTC"),
    ],
)
def test_a_link_that_came_with_a_program_leads_nowhere(link, target):
    run("own/main.bas", COUNT, "--saves", "mine")
    Path("a", link).parent.mkdir(parents=True)
    Path("a", link).symlink_to(Path(target).resolve())
    assert [run("a/main.bas", COUNT) for _ in range(2)] == ["1", "2"]
    assert run("own/main.bas", SHOW, "--saves", "mine") == "1/1"
