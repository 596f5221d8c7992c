"""Waits for the real window to show what a machine without one does."""

import numpy as np

from retrovm import Machine, assemble

from support import ROOT, basic

MAZE = ROOT / "roms" / "maze.rom"
LEFT, TOP, BOTTOM = 184, 32, 496  # where the screens start in the window, at scale 2
COUNTER = """
.var count
main: pressed BUTTON_A and if  count 1 add set count  endif
      count '0' add top_text storeb  wait  jump main
"""


def screens(app, left=LEFT, top=TOP, bottom=BOTTOM, scale=2):
    pixels = app.pixels()[:, left : left + 256 * scale]
    return np.concatenate([pixels[y : y + 192 * scale] for y in (top, bottom)])


def wait_for(app, machine, scale=2, **place):
    """Until the window shows exactly what a machine without one does."""
    expected = machine.pixels().repeat(scale, axis=0).repeat(scale, axis=1)
    app.wait(lambda: np.array_equal(screens(app, scale=scale, **place), expected))


def same_maze(app, twin):
    """Finish the twin's maze, wait until the window shows it too, and give its text."""
    twin.run(until="done")
    twin.run(2)
    wait_for(app, twin)
    return twin.text()


def ran(source):
    machine = Machine(assemble(source))
    machine.run(1)
    return machine


def shows(app, digit):
    """In the first cell; a notice may cover other parts of the screens."""
    cell = ran(f"'{digit}' top_text storeb").pixels()[:8, :8]
    app.wait(lambda: np.array_equal(screens(app)[:16:2, :16:2], cell))


def wait_for_row(app, text):
    """Until a row of the upper screen begins with that text."""
    twin = basic(f'PRINT "{text}"')
    twin.run(5)
    expected = twin.pixels()[:8, : 8 * len(text)]
    assert expected.any()

    def is_shown():
        screen = app.pixels()[TOP : TOP + 384 : 2, LEFT : LEFT + 16 * len(text) : 2]
        return any(np.array_equal(row, expected) for row in np.split(screen, 24))

    app.wait(is_shown)


def enter(app, line, answer):
    app.xdotool("type", "--delay", 4, line + "\n")
    wait_for_row(app, answer)
