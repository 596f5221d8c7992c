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
from retrovm.running.desktop import Desktop

from support import ROOT, cli

COUNT = 'LOAD "MEM:N",0:MEM$=STR$(VAL(MEM$)+1):SAVE "MEM:N":?MEM$'
SHOW = 'LOAD "MEM:N",0:?RESULT;"/";MEM$'
DELETE = 'DELETE "MEM:N":?RESULT'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def run(name, text=None, *options):
    if text:
        write(name, text)
    return cli(name, "--headless", "--seed", 1, *options).out.split("\n")[0]


def old_save(program, number):
    """MEM:N as the first release left it for a program."""
    path = Path(os.environ["RETROVM_HOME"], "data/saves", program, "MEM_N.PTC")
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


def test_programs_in_one_folder_share():
    assert [run(f"a/{name}.bas", COUNT) for name in ("setup", "game", "setup")] == ["1", "2", "3"]


def test_saves_follow_a_move_an_edit_and_a_copy():
    run("a/main.bas", COUNT)
    Path("a").rename("b")
    assert run("a/main.bas", SHOW) == "0/"
    assert run("b/renamed.bas", "'EDITED\n" + COUNT) == "2"
    shutil.copytree("b", "c")
    assert [run(f"{folder}/main.bas") for folder in "bbc"] == ["3", "4", "3"]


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
    assert "N could mean" in cli("a/third.bas", "--headless").err
    Path("a/two.bas").unlink()
    assert [run("a/one.bas", step) for step in (SHOW, DELETE, SHOW)] == ["1/43", "1", "0/"]


def test_a_neighbour_that_comes_later_takes_nothing_back():
    old_save("one", 41)
    old_save("two", 70)
    names = ("one", "two", "one", "two")
    assert [run(f"a/{name}.bas", COUNT) for name in names] == ["42", "71", "43", "72"]


def test_a_program_hears_when_a_neighbour_has_replaced_its_old_save():
    old = old_save("game", 41)
    write("a/game.bas", COUNT)
    run("a/setup.bas", 'MEM$="5":SAVE "MEM:N"')
    first, second = (cli("a/game.bas", "--headless") for _ in range(2))
    assert first.out.startswith("6") and f"the earlier save is {old}" in first.err
    assert second.out.startswith("7") and "earlier" not in second.err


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


def test_a_rom_shares_with_nothing_but_finds_its_old_saves():
    old_save("game", 41)
    for name in ("a/game", "a/stranger", "b/game"):
        write(f"{name}.bas", COUNT)
        cli(f"{name}.bas", entry=retrovm_basic)
    assert run("a/game.bas") == "42"
    roms = ["a/stranger", "a/game", "a/game", "b/game"]
    assert [run(f"{name}.rom") for name in roms] == ["1", "42", "43", "42"]
    assert run("a/game.bas", SHOW) == "1/42"


@pytest.mark.parametrize("magic", [b"RVM\x1aSTA\n", b"RVM\x1aREC\n"])
def test_a_state_or_recording_sees_nothing_around_it(magic):
    shutil.copy(old_save("game", 41), "N.PTC")
    run("game.bas", COUNT)
    Path("game.x").write_bytes(magic)
    assert not Desktop(Path("game.x")).files()


def test_a_state_can_be_lent_the_saves_of_a_program_but_not_its_other_files():
    run("a/game.bas", COUNT)
    shutil.copy(ROOT / "tests/old_saves/41.PTC", "a/OTHER.PTC")
    (state := Path("a/game.state")).write_bytes(b"RVM\x1aSTA\n")
    host = Desktop(state, saves_of=Path("a/game.bas"))
    assert (host.read("MEM", "N"), host.read("MEM", "OTHER")) == (b"1", None)
    assert not Desktop(state, saves_of=Path("a/gone.rom")).files()


def test_a_bundled_rom_saves_where_it_always_did():
    old = old_save("firefly", 41)
    host = Desktop(loader.locate("firefly"))
    assert host.read("MEM", "N") == b"41" and host.write("MEM", "BEST", b"9")
    assert old.with_name("MEM_BEST.PTC").is_file()


@pytest.mark.parametrize(
    ("link", "target"), [("retrovm-saves", "mine"), ("retrovm-saves/MEM_N.PTC", "mine/MEM_N.PTC")]
)
def test_a_link_that_came_with_a_program_leads_nowhere(link, target):
    run("own/main.bas", COUNT, "--saves", "mine")
    Path("a", link).parent.mkdir(parents=True)
    Path("a", link).symlink_to(Path(target).resolve())
    assert [run("a/main.bas", COUNT) for _ in range(2)] == ["1", "2"]
    assert run("own/main.bas", SHOW, "--saves", "mine") == "1/1"
