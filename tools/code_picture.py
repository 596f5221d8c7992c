"""Draw the manual's pictures of the Code view: bounce.asm's missing wall, and the maze's trail."""

import time
from pathlib import Path

from PIL import Image

from retrovm.devices.screens import WIDTH
from retrovm.host.program import open_program
from retrovm.machine import NEVER
from retrovm.session.capture import screenshot
from retrovm.session.session import Session, Settings
from retrovm.window import keymap
from retrovm.window.code.control import CodeControl
from retrovm.window.code.tab import SLIDE_SECONDS, CodeTab
from retrovm.window.layout import PanelPlace
from retrovm.window.playback import Playback
from retrovm.window.theme import HINGE
from retrovm.window.viewers.panel import ViewerPanel

ROOT = Path(__file__).parent.parent
PANEL = (592, 486)
MARGIN = 8
WORDS_INTO_MAY_GO = 28
MISSING_WALL = (92, 4)


def beside_screens(panel: ViewerPanel, session: Session) -> Image.Image:
    screens, (width, height) = screenshot(session.machine), panel.size
    image = Image.new("RGB", (WIDTH + 2 * MARGIN + width, height), HINGE.shade)
    image.paste(screens, (MARGIN, (height - screens.height) // 2))
    image.paste(panel.draw(session.machine.memory), (WIDTH + 2 * MARGIN, 0))
    return image.resize((2 * image.width, 2 * image.height), Image.Resampling.NEAREST)


def open_code_view(session: Session) -> tuple[CodeControl, ViewerPanel]:
    playback = Playback(session, keymap.parse("", ""))
    control = CodeControl(playback, on_jump=lambda: None)
    panel = ViewerPanel(CodeTab(control, playback.key_label))
    panel.set_place(PanelPlace(PANEL, 1, 0, 0))
    return control, panel


def missing_wall() -> Image.Image:
    session = Session(open_program(ROOT / "examples" / "bounce.asm"), Settings(seed=1, frames=12))
    control, panel = open_code_view(session)
    while not session.advance():
        pass
    panel.click_screen(*MISSING_WALL)
    while control.is_busy:
        control.after_frames(1)
    return beside_screens(panel, session)


def maze_at_a_step() -> Image.Image:
    """The digger has just stepped on, and `may_go` is about to look at a cell beyond it."""
    session = Session(open_program("maze"), Settings(seed=1, frames=118))
    control, panel = open_code_view(session)
    while not session.advance():
        pass
    session.last_frame = NEVER
    assert control.debugger
    control.debugger.until("may_go")
    for _ in range(WORDS_INTO_MAY_GO):
        control.press("word")
        while control.is_busy:
            control.after_frames(1)
    panel.draw(session.machine.memory)
    time.sleep(SLIDE_SECONDS)  # The cells of the last step come to rest.
    return beside_screens(panel, session)


if __name__ == "__main__":
    missing_wall().save(ROOT / "docs" / "images" / "code-view.png")
    maze_at_a_step().save(ROOT / "docs" / "images" / "maze-code.png")
