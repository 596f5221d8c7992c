"""The viewers in the real window, while the debugger goes back from a fault."""

import os

from retrovm.window.layout import VIEWER_PANEL
from retrovm.window.viewers.pages import AREAS

# It makes the first pixel of page 0 red, and some frames later it faults.
SOURCE = """
main:
    31 [palettes + 1024 + 2] storeh  wait
paint:
    1 pages storeb  wait wait
    1 0 div drop halt
"""
RED = (255, 0, 0)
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
            return tuple(app.pixels()[AREAS[0].y, VIEWER_PANEL.x + AREAS[0].x]) == RED

        app.xdotool("key", "End")
        app.wait(lambda: "864x486" in app.xdotool("getwindowgeometry", app.window))
        app.xdotool("windowmove", app.window, 0, 0, "mousemove", VIEWER_PANEL.x + 300, 12)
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
