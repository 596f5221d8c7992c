"""Select in the window: a press gives the prompt, and a hold gives the menu."""

import wave

import numpy as np

from retrovm.input import BUTTON_BITS
from retrovm.window.latch import Latch
from retrovm.window.select_button import SelectButton

from support.screens import enter, screens, wait_for_row

GAME = 'N=7:PRINT "PLAYING"\n@L\nVSYNC 1:IF N==7 THEN @L\nPRINT "NOW";N:WAIT 9999\n'


def test_a_brief_press_counts_and_a_hold_counts_once():
    latch, now = Latch(), 0
    select = SelectButton(latch, lambda: now)
    latch.hold("pad", BUTTON_BITS["select"])
    latch.hold("pad", 0)
    assert [select.take_press(), select.take_press()] == [True, False]
    now = 5
    assert not select.take_hold()
    latch.hold("pad", BUTTON_BITS["select"])
    assert select.take_press() and not select.take_hold()
    now = 7
    assert [select.take_hold(), select.take_hold()] == [True, False]


def test_a_game_from_a_menu_breaks_goes_on_and_is_left_by_the_mouse(launch, tmp_path):
    (tmp_path / "games").mkdir()
    for name in "ab":
        (tmp_path / "games" / f"{name}.bas").write_text(GAME)
    app = launch("-m", "retrovm", "games", "--wav", "all.wav").opened()
    app.xdotool("key", "Return")
    wait_for_row(app, "PLAYING")
    app.xdotool("key", "Shift_R")
    wait_for_row(app, "BREAK in")
    enter(app, "n=n*6:cont", "NOW42")
    app.xdotool("key", "F5", "Insert")
    wait_for_row(app, "BREAK in 4")
    enter(app, "cls:n=1:?-n", "-1")
    app.xdotool("key", "F8")
    wait_for_row(app, "NOW42")
    app.xdotool("mousemove", 300, 100, "mousedown", 3)
    app.wait(lambda: app.xdotool("getwindowname", app.window).lower() == "menu - retrovm")
    app.xdotool("mouseup", 3, "key", "Escape")
    assert app.finish()[0] == 0
    with wave.open(str(tmp_path / "all.wav")) as sound:
        assert sound.getnframes()


def test_a_new_build_ends_the_prompt(launch, tmp_path):
    (tmp_path / "a.bas").write_text(GAME)
    app = launch("-m", "retrovm", "a.bas", "--watch").opened()
    wait_for_row(app, "PLAYING")
    app.xdotool("key", "Insert")
    wait_for_row(app, "BREAK in")
    (tmp_path / "a.bas").write_text('PRINT "REBUILT"')
    wait_for_row(app, "REBUILT")


def test_a_recorded_run_goes_on_and_shows_a_notice(launch, tmp_path):
    (tmp_path / "a.bas").write_text('?"PLAYING"\n@L\nVSYNC 1:IF BUTTON()!=16 THEN @L\n?"STILL"')
    app = launch("-m", "retrovm", "a.bas", "--record", "a.rec").opened()
    wait_for_row(app, "PLAYING")
    app.xdotool("key", "Shift_R")
    app.wait(lambda: np.any(screens(app)[340:384]))
    app.xdotool("key", "z")
    wait_for_row(app, "STILL")
