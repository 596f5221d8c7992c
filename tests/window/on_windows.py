"""The window on Windows CPython under Wine. Only .ci/windows runs these, after its set-up."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pyglet.libs.x11 import xlib

from retrovm import load

from support import cli
from support.screens import BOTTOM, COUNTER, LEFT, MAZE, same_maze, shows
from support.xvfb import App

CACHE = Path(os.environ["RETROVM_WINE_CACHE"])

# Keeps the place of each tap as two character codes on the second row, and counts the taps.
TAPS = """
main: touches if
          touch_x  touches 2 mul [top_text + 30] add storeb
          touch_y  touches 2 mul [top_text + 31] add storeb
      endif
      touches '0' add top_text storeb  wait  jump main
"""


class WineApp(App):
    python = ("wine", CACHE / "python" / "python.exe")

    def __init__(self, display, folder, arguments, environment):
        # Only Wine gets these. To the tests' own process, they would be relative paths.
        paths = {
            "PYTHONPATH": windows_path(CACHE / "packages"),
            "RETROVM_HOME": windows_path(os.environ["RETROVM_HOME"]),
        }
        super().__init__(display, folder, arguments, paths | environment)

    def pixels(self):
        """Wine 8 draws what any pyglet program shows in an X window off the screen, and fails to
        copy it from there. So we read that window, and put it at the display's corner."""
        pixels = np.zeros((1024, 1280, 3), np.uint8)
        command = ["xwininfo", "-root", "-tree"]
        tree = subprocess.run(command, env=self._environment, capture_output=True, text=True).stdout
        if found := re.search(r"(0x\w+) .* (\d{3,})x(\d{3,})\+0\+0  \+-1\+-1", tree):
            window, width, height = int(found[1], 16), int(found[2]), int(found[3])
            pixels[:height, :width] = read_window(self._display, window, width, height)
        return pixels


def read_window(display, window, width, height):
    ignore_errors = xlib.XErrorHandler(lambda *_: 0)  # The window may have just changed its size.
    xlib.XSetErrorHandler(ignore_errors)
    connection = xlib.XOpenDisplay(display.encode())
    image = xlib.XGetImage(connection, window, 0, 0, width, height, 0xFFFFFF, xlib.ZPixmap)
    data = bytes(4 * width * height)
    if image:
        address = ctypes.c_void_p.from_buffer(image.contents, xlib.XImage.data.offset)
        data = ctypes.string_at(address, len(data))
        xlib.XFree(address)
        xlib.XFree(image)
    xlib.XCloseDisplay(connection)
    return np.frombuffer(data, np.uint8).reshape(height, width, 4)[:, :, 2::-1]


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture
def app_class():
    return WineApp


@pytest.fixture(scope="module", autouse=True)
def wine_ends_before_its_display(display):
    yield
    subprocess.run(["wineserver", "--kill"])  # only the one of our own WINEPREFIX


def finish_cleanly(app):
    """Wine has complaints of its own, such as that there is no sound card."""
    status, output, errors = app.finish()
    assert status == 0 and "Traceback" not in errors and "retrovm:" not in errors, errors
    return output


def test_this_is_windows(launch):
    app = launch("-c", "import sys; print(sys.platform)")
    assert finish_cleanly(app) == "win32\n"


def test_the_maze_obeys_keys_and_the_stylus_and_leaves_its_recording(launch, tmp_path):
    settings = ("--seed", 5, "--set", "ymax=7", "--set", "speed=480", "--record", "run.rec")
    app = launch("-m", "retrovm", "maze", *settings).opened()
    twin = load(MAZE, seed=5, parameters={"ymax": 7, "speed": 480})

    first = same_maze(app, twin)
    app.xdotool("key", "z")
    twin.press("a")
    assert same_maze(app, twin) != first
    app.xdotool("mousemove", LEFT + 2 * 140, BOTTOM + 2 * 140, "click", 1)
    twin.touch(140, 140)
    same_maze(app, twin)
    assert twin["link"] == 128
    app.xdotool("key", "Escape")
    finish_cleanly(app)
    assert cli(MAZE, "--json", "--replay", tmp_path / "run.rec").json["top"] == twin.codes("top")


def test_the_stylus_lands_on_the_exact_pixel(launch, tmp_path):
    (tmp_path / "taps.asm").write_text(TAPS)
    app = launch("-m", "retrovm", "taps.asm", "--seed", 1, "--save-state", "end.state").opened()
    # At scale 2, each of the console's pixels is four of the window's.
    for taps, (x, y) in enumerate([(200, 100), (201, 101), (0, 0), (511, 383)], 1):
        app.xdotool("mousemove", LEFT + x, BOTTOM + y, "click", 1)
        shows(app, taps)
    app.xdotool("key", "Escape")
    finish_cleanly(app)
    state = ("--load-state", tmp_path / "end.state", "--frames", 1)
    places = cli(tmp_path / "taps.asm", "--json", *state).json["top"][1][:8]
    assert places == [100, 50, 100, 50, 0, 0, 255, 191]


def test_full_screen_and_back(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    app = launch("-m", "retrovm", "count.asm", "--seed", 1).opened()
    app.xdotool("key", "F11")
    app.wait(lambda: app.pixels()[-1, -1].any())
    # With no window manager, it takes a click to give the focus back.
    app.opened().xdotool("mousemove", 20, 20, "click", 1, "key", "F11")
    app.wait(lambda: not app.pixels()[-1, -1].any())
    app.opened().xdotool("mousemove", 20, 20, "click", 1, "key", "Escape")
    finish_cleanly(app)


def test_the_window_is_live_beside_the_debugger(launch, tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)
    app = launch("-m", "retrovm", "debug", "count.asm", "--seed", 1).opened()
    print("watch count\ncontinue", file=app.process.stdin, flush=True)
    shows(app, 0)
    app.xdotool("key", "z")
    print("frame", file=app.process.stdin, flush=True)
    shows(app, 1)
    assert "count goes from 0 to 1" in finish_cleanly(app)
