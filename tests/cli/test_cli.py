import os
import subprocess
import sys

import pytest
from PIL import Image

from retrovm import Rom
from retrovm.cli.main import retrovm_asm
from retrovm.system import files

from support import cli


@pytest.fixture
def write(tmp_path):
    def make(text, name="a.asm"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return make


def test_json_is_the_only_output(write):
    result = cli(write("65 top_text storeb wait"), "--json", "--seed", 7)
    blank = [[0] * 32] * 24
    assert (result.status, result.err) == (0, "")
    assert result.json == {
        "status": "halted",
        "error": None,
        "seed": 7,
        "frames": 1,
        "cycles": 6,
        "top": [[65] + [0] * 31, *blank[1:]],
        "bottom": blank,
    }


def test_without_a_display_the_screens_are_printed_and_the_seed_is_shown():
    result = cli("maze")
    assert result.out.startswith("█" * 31) and "Hardjono" in result.out
    notice, seed = result.err.splitlines()
    assert "no display" in notice
    assert cli("maze", "--headless", "--seed", seed.split()[2]) == (0, result.out, "")


def test_exit_statuses(write):
    fault = cli(write("drop"), "--json")
    assert (fault.status, fault.json["status"]) == (1, "fault")
    assert "Stack underflow" in fault.json["error"]
    assert cli(write("nonsense")).status == 1
    assert cli(write("halt never: halt"), "--until", "never").status == 3


def test_the_default_limit_counts_from_the_last_input_and_warns_only_if_busy(write):
    idle = cli(write("begin wait repeat"), "--json", "--press", "100:a")
    busy = cli(write(".clock 2\nbegin repeat"), "--json")
    assert (idle.json["frames"], idle.err) == (3701, "")
    assert "--frames 0" in busy.err


def test_until_ignores_arrivals_before_the_last_input(write):
    source = write("top: wait jump top")
    assert cli(source, "--json", "--until", "@TOP", "--touch", "9:1,2:5").json["frames"] == 9


def test_typed_text_reaches_the_queue(write):
    source = write("wait  key_queue 6 top_text copy")
    assert cli(source, "--json", "--type", r"1:a:\n").json["top"][0][:6] == [97, 0, 58, 0, 13, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mazee", "did you mean 'maze'?"),
        ("maze --seed -1", "from 0 to 4294967295"),
        ("maze --frames x", "not a whole number"),
        ("maze --clock 1000000001", "from 1 to 1000000000"),
        ("maze --set link=256", "link must be from 0 to 255"),
        ("maze --set lnk=1", "did you mean 'link'?"),
        ("maze --set link", "NAME=VALUE"),
        ("maze --press 1:strat", "did you mean 'start'?"),
        ("maze --press 1:a:0", "FRAME:BUTTON"),
        ("maze --touch 1:256,0", "x must be from 0 to 255"),
        ("maze --type 1:é", "cannot type"),
        ("maze --until dome", "did you mean 'done'?"),
        ("maze --screenshot no/such/folder.png", "no folder"),
        ("maze --colour", "unrecognized"),
    ],
)
def test_a_wrong_option_is_explained(arguments, message):
    result = cli(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_screenshot(tmp_path):
    cli("maze", "--json", "--frames", 9, "--screenshot", tmp_path / "s.png", "--scale", 2)
    with Image.open(tmp_path / "s.png") as image:
        assert (image.size, image.getpixel((0, 0))) == ((512, 768), (49, 82, 140))  # the rock


def test_info():
    out = cli("info", "maze").out
    assert "link = 88 (0 to 255)" in out and "500000 cycles per frame" in out


def test_a_failed_build_leaves_the_old_rom(write):
    source = write('.title "old"')
    assert cli(source, "-l", source.with_suffix(".lst"), entry=retrovm_asm).status == 0
    assert cli(write("oops"), entry=retrovm_asm).status == 1
    assert Rom.from_bytes(source.with_suffix(".rom").read_bytes()).title == "old"
    assert "halt" in source.with_suffix(".lst").read_text()


def test_an_output_never_replaces_an_input(write):
    part, source = write("1", "part.asm"), write('.include "part.asm"')
    assert cli(source, "-o", part, entry=retrovm_asm).status == 2
    assert cli(write("1", "odd.rom"), entry=retrovm_asm).status == 2
    assert cli(source, "--screenshot", source).status == 2
    assert (part.read_text(), source.read_text()) == ("1", '.include "part.asm"')


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(write, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    source, rom = write("1"), write("old", "a.rom")
    monkeypatch.setattr(files.os, "fsync", full)
    assert "no space left" in cli(source, "--overwrite", entry=retrovm_asm).err
    assert (rom.read_text(), sorted(source.parent.iterdir())) == ("old", [source, rom])


def test_an_ascii_terminal_still_shows_the_maze():
    command = [sys.executable, "-m", "retrovm", "maze", "--headless", "--frames", "9"]
    result = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (result.returncode, result.stdout[:31]) == (0, b"#" * 31)
