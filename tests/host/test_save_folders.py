"""Whose saves a program sees, and that none is lost. The first release wrote the stored ones."""

import errno
import re
import shutil
from pathlib import Path
from unittest import mock

import pytest

from retrovm.cli.main import retrovm_basic
from retrovm.formats import ptc, qr
from retrovm.system import files

from support import ROOT, cli

COUNT = 'LOAD "MEM:N",0:MEM$=STR$(VAL(MEM$)+1):SAVE "MEM:N":?MEM$'
SHOW = 'LOAD "MEM:N",0:?RESULT;"/";MEM$'
DELETE = 'DELETE "MEM:N":?RESULT'
INSTALL = 'MEM$="5":SAVE "MEM:N"'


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
    path = Path(files.user_folder("data"), "saves", program, "MEM_N.PTC")
    path.parent.mkdir(parents=True)
    shutil.copy(ROOT / f"tests/stored/old_saves/{number}.PTC", path)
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
    assert [result.out.split()[0] for result in runs] == ["/", "/", "/ONE", "/TWO"]
    assert "has not saved MEM:N" in runs[1].err and str(Path("one/MEM_N.PTC")) in runs[1].err


def test_an_installer_reaches_the_game_each_time():
    run("a/setup.bas", INSTALL)
    assert run("a/game.bas", SHOW) == "1/5"
    run("a/setup.bas", INSTALL.replace("5", "6"))
    assert run("a/game.bas") == "1/6"


def test_programs_that_only_save_keep_a_file_each():
    run("a/one.bas", 'MEM$="1":SAVE "MEM:N"')
    run("a/two.bas", INSTALL)
    assert [run(f"a/{name}.bas", COUNT) for name in ("one", "two")] == ["2", "6"]


def test_a_game_follows_its_level_editor():
    steps = [("edit", COUNT), ("game", SHOW)] * 2
    assert [run(f"a/{name}.bas", text) for name, text in steps] == ["1", "1/1", "2", "1/2"]


def test_a_renamed_program_is_told_how_to_get_its_save():
    run("a/one.bas", COUNT)
    Path("a/one.bas").unlink()
    write("a/uno.bas", SHOW + ':END:SAVE "MEM:N"')
    result = cli("a/uno.bas", "--headless", "--seed", 1)
    assert result.out.startswith("0/")
    save, folder = re.search("if (.*) is its own, copy that to (.*)", result.err).groups()
    Path(folder).mkdir(exist_ok=True)
    shutil.copy(save, folder)
    assert run("a/uno.bas") == "1/1"


def test_saves_follow_a_move_an_edit_and_a_copy():
    run("a/main.bas", COUNT)
    Path("a").rename("b")
    assert run("a/main.bas", SHOW) == "0/"
    assert run("b/main.bas", "'EDITED\n" + COUNT) == "2"
    shutil.copytree("b", "c")
    assert [run(f"{folder}/main.bas") for folder in "cbbc"] == ["3", "3", "4", "4"]


def test_an_old_save_is_found_and_never_changed():
    old = old_save("main", 41)
    assert [run(f"{folder}/main.bas", COUNT) for folder in "aab"] == ["42", "43", "42"]
    assert old.read_bytes() == (ROOT / "tests/stored/old_saves/41.PTC").read_bytes()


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
    assert run("a/third.bas", SHOW) == "1/43"


def test_a_neighbour_that_comes_later_takes_nothing_back():
    old_save("one", 41)
    old_save("two", 70)
    names = ("one", "two", "one", "two")
    assert [run(f"a/{name}.bas", COUNT) for name in names] == ["42", "71", "43", "72"]


def test_the_old_saves_of_qr_codes_go_by_the_name_in_them():
    old_save("alpha", 41)
    Path("qr").mkdir()
    program = ptc.program_file("ALPHA", ptc.ProgramBody([COUNT.encode()], {}))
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
        assert "cannot save there; saves go to" in cli("a/main.bas", "--headless").err
        assert run("a/main.bas") == "3"
    assert run("a/main.bas") == "4"
    assert run("a/main.bas") == "5"
    Path("a").rename("b")
    assert run("b/main.bas") == "6"


def test_a_rom_shares_only_with_the_program_of_its_name():
    old_save("game", 41)
    for name in ("a/game", "a/stranger", "b/game"):
        write(f"{name}.bas", COUNT)
        cli(f"{name}.bas", entry=retrovm_basic)
    assert run("a/game.bas") == "42"
    roms = ["a/stranger", "a/game", "a/game", "b/game"]
    assert [run(f"{name}.rom") for name in roms] == ["1", "43", "44", "42"]
    assert run("a/game.bas", SHOW) == "1/44"


def test_loads_and_saves_do_not_list_a_folder_each_time():
    def listings_for(count):
        for number in range(5):
            run(f"{count}/other{number}.bas", INSTALL)
        loads = 'LOAD "MEM:N",0:LOAD "MEM:NONE",0:LOAD "GRP0:NONE",0'
        write(f"{count}/main.bas", f'FOR I=1 TO {count}:{loads}:SAVE "MEM:N":NEXT:?I')
        with mock.patch.object(files, "children", wraps=files.children) as children:
            assert run(f"{count}/main.bas") == str(count + 1)
        return children.call_count

    assert 0 < listings_for(2) == listings_for(20)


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
