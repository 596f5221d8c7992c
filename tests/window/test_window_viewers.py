"""The viewers in the real window."""

import os

import numpy as np
import pytest

from retrovm.window.viewers.pages import PageView

# It makes the first pixel of page 0 red, and some frames later it faults.
SOURCE = """
main:
    31 [palettes + 1024 + 2] storeh  wait
paint:
    1 pages storeb  wait wait
    1 0 div drop halt
"""
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
PAGE = PageView().areas[0]
PANEL_TOP = 408  # At 1280x1024, the panel is under the screens.
PAGES_TAB = 350, PANEL_TOP + 12
# The Code tab is a green stand-in. It prints what it is given, and takes the upper screen's clicks.
WITH_STAND_IN = """
import runpy
from PIL import Image
from retrovm.window.code.tab import CodeTab
CodeTab.draw = lambda _, size, pointer: Image.new("RGB", size, (0, 255, 0))
CodeTab.click = lambda _, *given: print("click", *given, flush=True)
CodeTab.scroll = lambda _, *given: print("scroll", *given, flush=True)
CodeTab.click_screen = lambda _, x, y: print("screen", x, y, flush=True) or y < 192
runpy.run_module("retrovm", run_name="__main__")
"""
# The upper screen is red, and the lower one is blue until it is touched.
COLOURS = """
main:
    31 [palettes] storeh  [31 << 10] [palettes + 1536] storeh
again:
    wait  touches jz again
    0 [palettes + 1536] storeh  jump again
"""
# Only the child can make a terminal its own, so this does that and then becomes retrovm.
ON_TERMINAL = """
import os, sys
os.setsid()
terminal = os.open(sys.argv[1], os.O_RDWR)
os.dup2(terminal, 0), os.dup2(terminal, 1)
os.execv(sys.executable, [sys.executable, "-m", "retrovm", *sys.argv[2:]])
"""


def test_the_viewers_follow_the_debugger_back_from_a_fault(launch, tmp_path):
    (tmp_path / "fault.asm").write_text(SOURCE, encoding="utf-8")
    ours, theirs = os.openpty()
    with os.fdopen(ours, "r+b", buffering=0) as terminal, os.fdopen(theirs, "rb"):
        app = launch("-c", ON_TERMINAL, os.ttyname(theirs), "fault.asm", "--seed", 1).opened()
        assert "fault.asm:6" in app.process.stderr.readline()

        def is_red():
            return tuple(app.pixels()[PANEL_TOP + PAGE.y, PAGE.x]) == RED

        app.xdotool("key", "End")
        app.wait(lambda: "1152x922" in app.xdotool("getwindowgeometry", app.window))
        app.xdotool("windowmove", app.window, 0, 0, "mousemove", *PAGES_TAB)
        app.wait(lambda: app.xdotool("click", 1) or is_red())

        app.xdotool("key", "Delete")
        terminal.write(b"break paint\nreverse-continue\n")
        app.wait(lambda: not is_red())
        terminal.write(b"continue\n")
        app.wait(is_red)

        app.xdotool("key", "Escape")
        app.wait(lambda: "880x912" in app.xdotool("getwindowgeometry", app.window))
        terminal.write(b"quit\n")
        status, _, errors = app.finish()
    assert status == 1
    assert "Traceback" not in errors


def box_of(app, colour):
    """The left, top, width and height of all that has the colour, or None."""
    rows, columns = np.nonzero((app.pixels() == colour).all(axis=2))
    if not len(rows):
        return None
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


def opened(launch, tmp_path, *options):
    (tmp_path / "colours.asm").write_text(COLOURS, encoding="utf-8")
    app = launch("-c", WITH_STAND_IN, "colours.asm", *options).opened()
    app.wait(lambda: box_of(app, RED))
    return app


def shown_window(app):
    """On X11, each change to or from full screen makes a new one."""
    return app.xdotool("search", "--onlyvisible", "--name", " - retrovm$")


def geometry(app):
    return app.xdotool("getwindowgeometry", app.window)


def wait_for_panel(app, size):
    """Where the Code tab's area is, once it has that size."""
    return app.wait(lambda: (box := box_of(app, GREEN)) and box[2:] == size and box)


@pytest.mark.parametrize(
    ("display", "options", "scale", "code_size"),
    [
        ("1366x768", [], 2, (1229, 283 - 26)),
        ("1366x768", ["--layout", "top"], 2, (717, 691 - 26)),
        ("1920x1080", [], 2, (1216, 972 - 2 * 26)),
    ],
    indirect=["display"],
    scope="module",
)
def test_the_screens_keep_their_size_and_closing_restores_the_window(
    launch, tmp_path, options, scale, code_size
):
    app = opened(launch, tmp_path, *options)
    app.xdotool("windowmove", "--sync", app.window, 200, 110)
    before = geometry(app)
    screen = app.wait(lambda: (box := box_of(app, RED)) and box[0] > 200 and box)
    assert screen[2:] == (256 * scale, 192 * scale)

    app.xdotool("key", "End")
    wait_for_panel(app, code_size)
    assert box_of(app, RED)[2:] == screen[2:]

    app.xdotool("key", "End")
    app.wait(lambda: geometry(app) == before and box_of(app, RED) == screen)


def test_the_mouse_reaches_the_code_tab_and_the_screens(launch, tmp_path):
    app = opened(launch, tmp_path)
    app.xdotool("key", "End")
    left, top, _, _ = wait_for_panel(app, (1152, 922 - PANEL_TOP - 26))

    def click(x, y, button=1):
        app.xdotool("mousemove", x, y, "click", button)
        return app.process.stdout.readline().strip()

    assert click(left + 30, top + 40) == "click 30 40"
    assert click(left + 31, top + 41, button=5) == "scroll 31 41 3"
    x, y, _, _ = box_of(app, RED)
    assert click(x + 34, y + 6) == "screen 17 3"
    x, y, _, _ = box_of(app, BLUE)
    assert click(x + 511, y + 383) == "screen 255 383"
    app.wait(lambda: not box_of(app, BLUE))


def test_a_resized_window_keeps_its_scale_and_so_does_full_screen(launch, tmp_path):
    app = opened(launch, tmp_path)
    app.xdotool("windowsize", app.window, 500, 500)
    app.wait(lambda: (box := box_of(app, RED)) and box[2:] == (256, 192))
    app.xdotool("key", "End")
    wait_for_panel(app, (1152, 922 - 204 - 26))
    assert box_of(app, RED)[2:] == (256, 192)

    app.xdotool("key", "F11")
    wait_for_panel(app, (1280, 1024 - 408 - 52))
    assert box_of(app, RED)[2:] == (512, 384)

    app.xdotool("windowfocus", shown_window(app), "key", "End")
    app.wait(lambda: not box_of(app, GREEN))
    app.xdotool("key", "F11")
    app.wait(lambda: "500x500" in app.xdotool("getwindowgeometry", shown_window(app)))
