"""FILES and LOAD reach the programs of a folder's menu."""

import shutil
from pathlib import Path

import pytest

from retrovm.cli.launch import Launch
from retrovm.cli.options import OptionParser, RunOptions, add_run_flags
from retrovm.formats import ptc

from support import cli

COUNTER = 'LOAD "MEM:N",0:MEM$=MEM$+"{}":SAVE "MEM:N":CLS:PRINT MEM$'


def write(path, text):
    path = Path("games", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    body = ptc.ProgramBody([text.encode()], {})
    path.write_bytes(ptc.to_sd(ptc.program_file(path.stem, body)))


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("Birds/ptc/BIRD.PTC", COUNTER.format("B"))
    write("Fish/FISH.PTC", COUNTER.format("F"))
    write("Full_Game/TWIN.PTC", "?1")
    write("Demo/TWIN.PTC", "?2")


def screen(*lines, place="games"):
    """The rows of the upper screen after those lines."""
    typed = "0:" + "".join(line + r"\n" for line in lines)
    out = cli("basic", place, "--headless", "--frames", 200, "--type", typed).out
    return out.partition("-" * 32)[0].split("\n")


def says(rows, text):
    return "".join(text.split()) in "".join("".join(rows).split())


@pytest.mark.parametrize("place", ["games", "games.zip"])
def test_each_program_has_the_saves_that_the_menu_gives_it(place):
    shutil.make_archive("games", "zip", "games")
    cli(f"{place}/Birds/ptc/BIRD.PTC", "--headless")
    rows = screen('EXEC "FISH"', 'MEM$="":EXEC "BIRD"', 'FILES "PRG"', place=place)
    assert rows[:6] == ["BB", "OK", 'FILES "PRG"', "PRG:BIRD", "PRG:FISH", "PRG:TWIN"]


def test_a_name_of_two_programs_names_both_and_a_folders_word_chooses():
    rows = screen('LOAD "TWIN"', 'EXEC "DEMO/TWIN"')
    assert says(rows, f"{Path('Demo/TWIN.PTC')} or {Path('Full_Game/TWIN.PTC')}")
    assert "2" in rows and "1" not in rows


def test_a_running_program_reaches_no_other_folder():
    screen('EXEC "BIRD"')
    write("Spy/SPY.PTC", 'CLS:FILES:LOAD "MEM:N",0:?RESULT:EXEC "BIRD":?RESULT')
    assert screen('EXEC "SPY"')[:3] == ["PRG:SPY", "0", "0"]


def test_a_long_list_waits_after_each_page_and_loses_no_name():
    names = [f"GAME{number:04}" for number in range(110)]
    for name in names:
        write(f"Many/{name}.PTC", "END")
    first, second = (" ".join(screen("CLS:FILES", *more)) for more in ([], [""]))
    assert "shows more" in first and names[-1] not in first
    assert all(name in first + second for name in names)
    assert "42" in screen("FILES", "?6*7")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('LOAD "BIRDY"', "did you mean 'BIRD'?"),
        ('LOAD "GRP0:SKY"', "there is no GRP file called SKY"),
        ('LOAD "MEM:BEST"', "there is no MEM file called BEST"),
        ('LOAD "CUT"', "CUT.PTC"),
    ],
)
def test_the_screen_says_why_a_load_failed(line, cause):
    Path("games/CUT.PTC").write_bytes(Path("games/Fish/FISH.PTC").read_bytes()[:60])
    assert says(screen(line), cause)


def test_the_screen_says_which_copy_was_taken():
    screen('LOAD "DEMO/TWIN":APPEND "FULL/TWIN":SAVE "TWIN":SAVE "BOTH"')
    rows = screen('LOAD "DEMO/TWIN"', 'LOAD "DEMO/TWIN.PTC"')
    assert says(rows, 'Took your edited copy "PRG_TWIN.PTC", not the original "TWIN.PTC"')
    assert says(rows, 'Took the original "TWIN.PTC", not your edited copy "PRG_TWIN.PTC"')
    assert screen('LOAD "FISH"', 'CLS:EXEC "BOTH"')[:3] == ["2", "1", "OK"]

    copy = Path("games/Fish/retrovm-saves/fish/FISH.bas")
    copy.parent.mkdir(parents=True)
    copy.write_text(COUNTER.format("F"))
    assert not says(screen('LOAD "FISH"'), "Took")
    copy.write_text("?3")
    assert says(screen('LOAD "FISH"'), 'the original "FISH.PTC", not your edited copy "FISH.bas"')


def test_a_prompt_that_was_reached_from_the_menu_has_its_programs(monkeypatch):
    monkeypatch.setattr("retrovm.window.has_display", lambda: True)
    parser = OptionParser("retrovm", "", "")
    parser.add_argument("file")
    parser.add_argument("--watch", action="store_true")
    parser.add_argument("--keep-place", action="store_true")
    add_run_flags(parser)
    launch = Launch(RunOptions.of(parser.parse_args(["games"])))
    launch.session.machine.type("fish\n")
    launch.session.machine.run(10)
    assert launch.start_chosen()
    in_memory = launch.open_prompt().in_memory
    assert in_memory.load("BIRD") and in_memory.listing.lines == [COUNTER.format("B")]
