"""`retrovm new NAME --from ROM` makes a copy of a bundled ROM that can be edited."""

import shlex
from pathlib import Path

import pytest

from retrovm import Rom, assemble
from retrovm.host import rom_copy
from retrovm.host.location import bundled_roms
from retrovm.system import files

from support import ROOT, cli


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tree(folder="."):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("name", bundled_roms())
def test_a_copy_builds_to_the_same_code_and_data(name):
    assert cli("new", "mine", "--from", name).status == 0
    bundled = Rom.from_bytes((ROOT / "roms" / f"{name}.rom").read_bytes())
    copy = assemble(Path("mine/mine.asm"))
    assert (copy.code, copy.data) == (bundled.code, bundled.data)


def test_a_copy_has_the_art_and_nothing_of_the_library_or_of_other_roms():
    cli("new", "mine", "--from", "FireFly")
    art = {f"firefly/{name}" for name in tree(ROOT / "roms/firefly")}
    assert tree("mine") == {"mine.asm", "firefly", *art}


@pytest.mark.parametrize("name", ["mine", "mine.asm", "my game", "maze", "./-x", "v1.2"])
def test_the_command_that_it_shows_runs_the_copy(name):
    _, *arguments, watch = shlex.split(cli("new", name, "--from", "maze").out.splitlines()[-1])
    assert watch == "--watch"
    Path(arguments[0]).write_text("65 top_text storeb")
    assert cli(*arguments, "--json").json["top"][0][0] == 65


def test_two_copies_lie_side_by_side():
    cli("new", "one", "--from", "firefly"), cli("new", "two", "--from", "firefly")
    Path("one/firefly/music.asm").write_text("broken")
    assert [cli("info", name).status for name in ("one", "two")] == [1, 0]


@pytest.mark.parametrize("make", [Path.mkdir, Path.touch])
def test_it_replaces_nothing(make):
    make(Path("mine"))
    result = cli("new", "mine", "--from", "maze")
    assert (result.status, tree()) == (2, {"mine"})
    assert "exists already" in result.err


@pytest.mark.parametrize(
    ("name", "rom", "message"),
    [
        ("mine", "pacman", "no bundled ROM 'pacman'; there are " + ", ".join(bundled_roms())),
        ("mine", "", "no bundled ROM"),
        ("mine.bas", "maze", "in assembly"),
        ("absent/mine", "maze", "there is no folder absent"),
        (".asm", "maze", "give it a name"),
    ],
)
def test_refusals(name, rom, message):
    result = cli("new", name, "--from", rom)
    assert (result.status, tree()) == (2, set())
    assert message in result.err


def test_a_full_disk_leaves_nothing(monkeypatch):
    def replace(path, content):
        if path.suffix == ".tmx":
            raise OSError(28, "No space left on device")
        path.write_bytes(content)

    monkeypatch.setattr(files, "replace", replace)
    result = cli("new", "mine", "--from", "firefly")
    assert (result.status, tree()) == (2, set())
    assert "mine: cannot write it: no space left" in result.err


@pytest.fixture
def rom_that_includes_another(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("roms")
    (folder / "both.asm").write_text('.include "part.asm"\n.include "console.asm"')
    (folder / "part.asm").write_text("1 drop")
    (folder / "unused.asm").write_text("2 drop")
    monkeypatch.setattr(rom_copy, "bundled_roms", lambda: {"both": folder / "both.rom"})


def test_an_included_rom_comes_along(rom_that_includes_another):
    cli("new", "mine", "--from", "both")
    assert tree("mine") == {"mine.asm", "part.asm"}


def test_the_copy_cannot_take_the_name_of_a_file_that_it_includes(rom_that_includes_another):
    result = cli("new", "Part", "--from", "both")
    assert (result.status, tree()) == (2, set())
    assert "includes a file called Part.asm" in result.err
