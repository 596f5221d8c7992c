"""`retrovm basic`, without a window and in the real one."""

import json
import wave
import zipfile

import pytest

from retrovm.devices import keys

from support import cli
from support.screens import BOTTOM, LEFT, enter, wait_for_row

GAME = """SCORE=5:PRINT "PLAYING"
@LOOP
VSYNC 1:IF SCORE<100 THEN @LOOP
PRINT "WON";SCORE
PRINT 1/0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.bas").write_text(GAME)


def rows_after(*arguments):
    status, output, errors = cli(*arguments, "--json")
    assert status == 0, errors
    return [bytes(row).decode("latin-1").rstrip("\0 ") for row in json.loads(output)["top"]]


def test_a_zip_is_a_folder_of_files():
    with zipfile.ZipFile("games.zip", "w") as archive:
        archive.writestr("games/hello.bas", "PRINT 6*7")
    assert "42" in rows_after("basic", "games.zip", "--type", r'0:LOAD"HELLO"\nRUN\n')


@pytest.mark.parametrize(
    "option", ["--record r", "--save-state s", "--replay r", "--until x", "--watch", "--profile"]
)
def test_what_belongs_to_one_rom_is_refused(option):
    status, _, errors = cli("basic", *option.split())
    assert status == 2
    assert f"{option.split()[0]} is for a run of one program" in errors


def test_a_rom_is_refused():
    status, _, errors = cli("basic", "maze")
    assert status == 2
    assert "'retrovm maze' runs it" in errors


def test_strict_checks_the_named_program(tmp_path):
    (tmp_path / "bad.bas").write_text("PRINT 1\nPRINT (\n")
    assert cli("basic", "bad.bas", "--strict")[0] == 1
    assert "there is none" in cli("basic", "--strict")[2]


def test_music_is_the_same_whether_or_not_lines_are_typed():
    def heard(*typing):
        rows_after("basic", "--frames", "60", "--wav", "m.wav", "--type", r"0:BGMPLAY 1\n", *typing)
        with wave.open("m.wav") as sound:
            return sound.readframes(sound.getnframes())

    undisturbed = heard()
    assert any(undisturbed)
    assert heard("--type", r"20:A=1\n", "--type", r"40:PRINT A\n") == undisturbed


def touch(app, number):
    key = next(key for key in keys.KEYBOARD if key.number == number)
    app.xdotool("mousemove", LEFT + 2 * key.x + 8, BOTTOM + 2 * key.y + 8, "click", 1)


def test_a_whole_direct_session_in_the_window(launch, tmp_path):
    app = launch("-m", "retrovm", "basic", "--seed", 1, "--saves", "saves").opened()
    wait_for_row(app, "READY")
    enter(app, "n=n+21:?n", "21")
    app.xdotool("key", "Up")
    enter(app, "", "42")
    app.xdotool("type", 'load"game"\n')
    touch(app, keys.FUNCTIONS[4])
    wait_for_row(app, "RUN")
    enter(app, "", "PLAYING")
    app.xdotool("key", "Insert")
    wait_for_row(app, "BREAK in")
    enter(app, "?score*111", "555")
    enter(app, "score=700:?-score", "-700")
    enter(app, "cont", "WON700")
    wait_for_row(app, "Division by zero (5)")
    enter(app, "?erl*1001", "5005")
    app.xdotool("key", "F5", "F12")
    app.xdotool("type", 'save"copy"\n')
    app.wait((tmp_path / "saves" / "PRG_COPY.PTC").exists)
    app.xdotool("key", "Escape")
    assert app.finish()[0] == 0
    assert [path.name for path in tmp_path.glob("untitled*")] == ["untitled-001.png"]


def test_select_leads_from_a_stop_to_the_prompt(launch, tmp_path):
    (tmp_path / "stop.bas").write_text('A=4:PRINT "STOPPING"\nSTOP\nPRINT A*2:INPUT B\n')
    app = launch("-m", "retrovm", "stop.bas", "--seed", 1).opened()
    wait_for_row(app, "STOPPING")
    app.xdotool("key", "62")  # This is the right Shift; by its name, xdotool presses the left too.
    wait_for_row(app, "BREAK in 2")
    enter(app, "a=a+400:?a", "404")
    enter(app, "cont", "808")
    app.xdotool("key", "62")
    wait_for_row(app, "BREAK in 3")
    app.xdotool("key", "Escape")
    assert app.finish() == (0, "", "")
