"""The real window, on a private display. It opens with its body at scale 2."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from retrovm import load

from support import cli
from support.screens import (
    BOTTOM,
    COUNTER,
    LEFT,
    MAZE,
    TOP,
    ran,
    same_maze,
    screens,
    shows,
    wait_for,
)

A_BUTTON = (828, 640)
LIT = (255, 201, 77)

# Shows the typed keys on the first row, and whether a button is held at the start of the second.
ECHO = """
main:
    buttons BUTTON_Y and if  drop_too_much  endif
    buttons BUTTON_X and if  1000000 set typing_until  endif
    buttons if '█' else ' ' endif  [top_text + 32] storeb
    keys_taken keys_typed ne if
        keys_taken 2 mul key_queue add loadb  keys_taken top_text add storeb
        keys_taken 1 add  set keys_taken
    endif
    wait  jump main
drop_too_much:
    1 0 div drop ret
"""


@pytest.fixture
def echo(launch, tmp_path):
    (tmp_path / "echo.asm").write_text(ECHO, encoding="utf-8")
    return launch("-m", "retrovm", "echo.asm", "--seed", 1).opened()


def test_the_maze_obeys_a_key_and_the_stylus(launch):
    app = launch(
        "-m", "retrovm", MAZE, "--seed", 5, "--set", "ymax=7", "--set", "speed=480"
    ).opened()
    twin = load(MAZE, seed=5, parameters={"ymax": 7, "speed": 480})
    power_on = twin.snapshot()

    first = same_maze(app, twin)
    app.xdotool("key", "--delay", 0, "z")  # far shorter than a frame
    twin.press("a")
    assert same_maze(app, twin) != first

    app.xdotool("mousemove", LEFT + 2 * 140, BOTTOM + 2 * 140, "click", 1)
    twin.touch(140, 140)
    same_maze(app, twin)
    assert twin["link"] == 128

    app.xdotool("key", "F4")
    twin.restore(power_on)
    assert same_maze(app, twin) == first

    app.xdotool("windowsize", app.window, 300, 500)
    wait_for(app, twin, scale=1, left=22, top=52, bottom=256)
    app.xdotool("key", "Escape")
    assert app.finish() == (0, "", "")


def test_buttons_light_up_and_let_go_with_the_focus(echo):
    def held():
        pixels = echo.pixels()
        lit = tuple(pixels[A_BUTTON[1], A_BUTTON[0] - 12]) == LIT
        return lit, bool(pixels[TOP + 16, LEFT].any())

    def after(expected, *action):
        echo.xdotool(*action)
        echo.wait(lambda: held() == (expected, expected))

    after(True, "mousemove", *A_BUTTON, "mousedown", 1)
    after(False, "mouseup", 1)
    after(True, "keydown", "z")
    after(False, "mousemove", 1200, 1000, "windowfocus", echo.root)
    echo.xdotool("keyup", "z", "windowfocus", echo.window)
    after(True, "keydown", "z")
    after(False, "keyup", "z")


def test_typing_help_screenshot_and_ctrl_c(echo, tmp_path):
    before = echo.pixels()[790:820, :170]
    echo.xdotool("key", "a")
    echo.wait(lambda: not np.array_equal(echo.pixels()[790:820, :170], before))
    echo.xdotool("key", "z", "shift+s", "1", "Return")
    typed = ran('main: "ZS1↵" top_text copy halt')
    wait_for(echo, typed)

    echo.xdotool("key", "F1")
    echo.wait(lambda: (screens(echo) == LIT).all(axis=2).any())
    echo.xdotool("key", "Escape")
    wait_for(echo, typed)

    echo.xdotool("key", "F12")
    echo.wait((tmp_path / "echo-001.png").exists)
    echo.process.send_signal(signal.SIGINT)
    assert echo.finish() == (130, "", "")


def test_a_fault_is_told_at_once_and_shown_until_the_window_closes(echo):
    echo.xdotool("key", "s")
    assert "by zero" in echo.process.stderr.readline()
    echo.wait(lambda: (screens(echo)[384:] == LIT).all(axis=2).any())
    echo.xdotool("key", "Escape")
    assert "by zero" not in echo.process.stderr.read()
    assert echo.finish()[0] == 1


def test_the_window_closes_at_the_label(launch):
    arguments = ("--seed", 1, "--until", "done", "--clock", 10**9)
    assert launch("-m", "retrovm", MAZE, *arguments).finish() == (0, "", "")


def test_without_wasmtime_the_window_runs_and_says_that_it_has_no_sound(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER.replace("wait", "5 0 127 64 sys beep  wait"))
    code = "import sys; sys.modules['wasmtime'] = None; import retrovm.cli.main as m; m.retrovm()"
    app = launch("-c", code, "count.asm", "--seed", 1).opened()
    app.wait(lambda: screens(app)[16:384].any())
    app.xdotool("key", "z")
    shows(app, 1)
    app.xdotool("key", "Escape")
    assert app.finish() == (0, "", "")


def test_an_old_driver_is_explained(launch):
    app = launch("-m", "retrovm", MAZE, MESA_GL_VERSION_OVERRIDE="2.1")
    status, _, errors = app.finish()
    assert status == 2 and "OpenGL 3.3; --headless" in errors and "Traceback" not in errors


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has DISPLAY")
def test_a_dead_display_is_explained():
    command = [sys.executable, "-m", "retrovm", MAZE]
    environment = os.environ | {"RETROVM_HEADLESS": "", "DISPLAY": "not a display"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "--headless" in done.stderr and "Traceback" not in done.stderr


def test_states_rewinding_films_and_recording(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    app = launch("-m", "retrovm", "count.asm", "--record", "run.rec").opened()
    app.xdotool("key", "z")
    shows(app, 1)
    app.xdotool("key", "F5", "F9", "z")
    shows(app, 2)
    app.xdotool("key", "F8")
    shows(app, 1)
    for digit in (2, 3):
        app.xdotool("key", "z")
        shows(app, digit)
    app.xdotool("keydown", "F6")
    shows(app, 1)
    app.xdotool("keyup", "F6", "key", "z")
    shows(app, 2)
    app.xdotool("key", "Escape")
    assert app.finish()[0] == 0
    assert Image.open(tmp_path / "count-001.gif").n_frames >= 3
    replayed = cli(tmp_path / "count.asm", "--json", "--replay", tmp_path / "run.rec")
    assert replayed.json["top"][0][0] == ord("2")


def test_each_slot_keeps_its_own_state(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    app = launch("-m", "retrovm", "count.asm").opened()
    for digit, keys in [(1, "z"), (2, "F5 Next z"), (3, "F5 z"), (2, "F8"), (1, "Prior F8")]:
        app.xdotool("key", *keys.split())
        shows(app, digit)


TWO_SCREENS = 'main: "top" top_text copy  "bottom" bottom_text copy  halt'


def test_layouts_and_full_screen(launch, tmp_path):
    (tmp_path / "two.asm").write_text(TWO_SCREENS)
    app = launch("-m", "retrovm", "two.asm", "--seed", 1, "--layout", "beside").opened()
    top, bottom = np.split(ran(TWO_SCREENS).pixels(), 2)

    def shows_screen(screen, x, y, scale):
        """Only its first rows, which no notice covers."""
        wanted = screen[:16].repeat(scale, axis=0).repeat(scale, axis=1)
        place = np.s_[y : y + 16 * scale, x : x + 256 * scale]
        app.wait(lambda: np.array_equal(app.pixels()[place], wanted))

    def press(key):
        app.opened().xdotool("key", key)  # Full screen is a new window, which needs the focus.

    shows_screen(top, 30, 34, scale=2)
    shows_screen(bottom, 610, 34, scale=2)
    press("F7")
    shows_screen(top, 184, 32, scale=2)
    press("F11")
    shows_screen(top, 0, 2, scale=5)
    press("F7")
    shows_screen(bottom, 0, 2, scale=5)
    press("F11")
    app.wait(lambda: not app.pixels()[-1, -1].any())
    app.opened()
    shows_screen(bottom, 184, 32, scale=2)
    press("Escape")
    assert app.finish() == (0, "", "")


# No file manager is at hand, so each line of input is posted as the event that a drop would be.
DROPPING = """if True:
    import sys, threading
    from retrovm.cli.main import retrovm
    def drop():
        for line in sys.stdin:
            from pyglet import app
            app.platform_event_loop.post_event(*app.windows, "on_file_drop", 0, 0, line.split())
    threading.Thread(target=drop, daemon=True).start()
    sys.exit(retrovm())"""


def drop_and_see_a_notice(app, names):
    print(names, file=app.process.stdin, flush=True)
    app.wait(lambda: screens(app)[16:384].any())


def test_a_dropped_file_is_opened_and_a_bad_one_changes_nothing(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    (tmp_path / "seven.asm").write_text(COUNTER.replace(".var count", ".var count = 7"))
    (tmp_path / "bad.asm").write_text("mistake")
    app = launch("-c", DROPPING, "count.asm", "--seed", 1).opened()
    app.xdotool("key", "z")
    shows(app, 1)
    drop_and_see_a_notice(app, "bad.asm")
    app.xdotool("key", "z")
    shows(app, 2)
    app.xdotool("key", "F5")
    app.wait((tmp_path / "count.state").exists)
    drop_and_see_a_notice(app, "seven.asm")
    shows(app, 7)
    assert app.xdotool("getwindowname", app.window) == "seven - retrovm"
    drop_and_see_a_notice(app, "count.state")
    shows(app, 2)


def test_a_drop_does_not_cost_the_recording(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    (tmp_path / "other.asm").write_text("halt")
    app = launch("-c", DROPPING, "count.asm", "--record", "run.rec").opened()
    drop_and_see_a_notice(app, "other.asm")
    app.xdotool("key", "z")
    shows(app, 1)


def test_watch_rebuilds_and_outlives_a_mistake(launch, tmp_path):
    source = tmp_path / "count.asm"
    source.write_text(COUNTER)
    app = launch("-m", "retrovm", "count.asm", "--watch", "--seed", 1).opened()
    source.write_text("mistake")
    assert "unknown name 'mistake'" in app.process.stderr.readline()
    app.xdotool("key", "z")
    shows(app, 1)
    source.write_text(COUNTER.replace(".var count", ".var count = 7"))
    shows(app, 7)


def test_the_window_is_live_beside_the_debugger(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    app = launch("-m", "retrovm", "debug", "count.asm").opened()

    def enter(commands):
        print(commands, file=app.process.stdin, flush=True)

    enter("watch count if count == 2\ncontinue")
    for digit in (0, 1):
        shows(app, digit)
        app.xdotool("key", "z")
    enter("frame")
    shows(app, 2)
    enter("reverse-continue")
    shows(app, 1)
    enter("stepi\nset count = 6\nframe")
    shows(app, 6)
    status, output, _ = app.finish()
    assert status == 0 and output.count("count goes from 1 to 2") == 3
