"""The Code view in the real window, worked by keys and the mouse."""

import numpy as np
from PIL import ImageColor

from retrovm import load
from retrovm.devices.screens import TEXT
from retrovm.window.code.style import GREEN
from retrovm.window.code.syntax import COLOURS
from retrovm.window.theme import LIT

from support import ROOT

LOADED = """if True:
    import sys
    from retrovm.cli.main import retrovm
    retrovm(sys.argv[1:])
    print(*sys.modules)"""


def places_of(app, colour):
    return np.argwhere((app.pixels() == ImageColor.getrgb(colour)).all(axis=2))


def wait_for_marked_word(app, length):
    """A marked word's upper edge is an unbroken line, three pixels wider than its letters."""
    wanted = b"\0" + b"\1" * (8 * length + 3) + b"\0"

    def is_marked():
        rows = (app.pixels() == ImageColor.getrgb(LIT)).all(axis=2)
        return wanted in rows.tobytes()

    app.wait(is_marked)


def last_stack(app, folder):
    """Close the window. Its state is of the moment that it showed."""
    app.xdotool("key", "Escape", "Escape")
    status, _, errors = app.finish()
    assert (status, errors) == (0, "")
    return load(folder / "run.state").stack


def test_a_click_on_the_missing_wall_goes_back_to_what_erased_it(launch, tmp_path):
    bounce = ROOT / "examples" / "bounce.asm"
    app = launch("-m", "retrovm", bounce, "--seed", 1, "--save-state", "run.state").opened()
    app.xdotool("key", "End")
    app.wait(lambda: len(places_of(app, COLOURS["keyword"])))
    top, left = places_of(app, "white")[0]  # This is the corner of the other wall.
    wall = left + 11 * 16
    app.wait(lambda: not app.pixels()[top, wall].any())
    app.xdotool("mousemove", wall, top, "click", 1)
    wait_for_marked_word(app, len("storeb"))
    # The ball still comes to that cell, so the word may be about to draw it or to erase it.
    assert last_stack(app, tmp_path)[-1] == TEXT[0] + 11


def test_a_step_key_opens_the_view_and_goes_back_from_a_fault(launch, tmp_path):
    (tmp_path / "fault.asm").write_text("main: 7 00000 div halt")
    app = launch("-m", "retrovm", "fault.asm", "--seed", 1, "--save-state", "run.state").opened()
    assert "division by zero" in app.process.stderr.readline().lower()
    app.process.stderr.readline()
    app.xdotool("key", "comma")
    wait_for_marked_word(app, len("00000"))
    app.xdotool("key", "period")
    app.wait(lambda: len(places_of(app, GREEN)))
    assert last_stack(app, tmp_path) == [7, 0]


def test_a_window_without_viewers_loads_no_debugger(launch):
    _, output, _ = launch("-c", LOADED, "maze", "--seed", 1, "--frames", 5).finish()
    loaded = set(output.split())
    assert "retrovm.window.console" in loaded
    assert not loaded & {"retrovm.window.code", "retrovm.debugger"}
