"""Files that must open in every later version. Add new ones, and never remake these."""

import shutil

import pytest

from support import ROOT, cli

FOLDER = ROOT / "tests" / "stored" / "formats"
ROM = FOLDER / "tally-1.rom"  # from tally.asm
# The run behind the state and the recording, whose saves began empty.
RUN = ("--seed", 7, "--set", "step=3", "--press", "2:a", "--press", "9:a", "--date", "2013-04-01")


def shown(*options):
    result = cli(ROM, "--json", *options)
    assert (result.status, result.err) == (0, "")
    return bytes(result.json["top"][0]).rstrip(b"\0").decode()


def test_rom(tmp_path):
    assert shown(*RUN, "--saves", tmp_path) == "2013 new 6 at 20,0 playing"
    assert "step = 1 (1 to 9)" in cli("info", ROM).out


def test_state_from_frame_5(tmp_path):
    assert (
        shown("--load-state", FOLDER / "tally-1.state", "--saves", tmp_path)
        == "2013 new 6 at 20,0 playing"
    )


def test_recording(tmp_path):
    assert (
        shown("--replay", FOLDER / "tally-1.rec", "--saves", tmp_path)
        == "2013 new 6 at 20,0 playing"
    )
    assert not list(tmp_path.iterdir())


def test_saved_game(tmp_path):
    shutil.copy(FOLDER / "MEM_TALLY.PTC", tmp_path)
    assert shown("--date", "2020-01-01", "--saves", tmp_path) == "2020 saved 0 at 20,0 playing"


@pytest.mark.parametrize("name", ["tally-2.state", "tally-2.rec"])
def test_version_2_holds_its_rom(name, tmp_path):
    """Commit 6ba4038 made these from the same run."""
    result = cli(FOLDER / name, "--json", "--saves", tmp_path)
    assert (result.status, result.err) == (0, "")
    assert bytes(result.json["top"][0]).rstrip(b"\0") == b"2013 new 6 at 20,0 playing"


def test_a_fault_in_version_2_has_its_cause():
    """Commit 7c3db3c made this from `-4 load halt`."""
    result = cli(FOLDER / "fault-2.state", "--headless")
    assert "Bad address 0xfffffffc at fault.asm:2\n" in result.err


@pytest.mark.parametrize("is_recorded", [False, True])
def test_version_3_keeps_the_explanation_of_a_fault(is_recorded, tmp_path):
    source, saved = tmp_path / "a.bas", tmp_path / "a.state"
    source.write_text("DIM A(3):A(7)=1")
    cli(source, "--headless", "--save-state", saved)
    if is_recorded:
        cli(saved, "--headless", "--record", saved := tmp_path / "a.rec")
    assert saved.read_bytes()[8:10] == b"\3\0"
    assert "the subscript is 7, but must be from 0 to 2" in cli(saved, "--headless").err
