"""Draw the manual's picture of the Code view: bounce.asm, after a click on its missing wall."""

import sys
from pathlib import Path

from PIL import Image

from retrovm.devices.screens import WIDTH
from retrovm.host.program import open_program
from retrovm.session.capture import screenshot
from retrovm.session.session import Session, Settings
from retrovm.window import keymap
from retrovm.window.code.control import CodeControl
from retrovm.window.code.tab import CodeTab
from retrovm.window.layout import PanelPlace
from retrovm.window.playback import Playback
from retrovm.window.theme import HINGE
from retrovm.window.viewers.panel import ViewerPanel

ROOT = Path(__file__).parent.parent
PANEL = (592, 486)
MARGIN = 8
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


if __name__ == "__main__":
    missing_wall().save(sys.argv[1] if sys.argv[1:] else ROOT / "docs" / "images" / "code-view.png")
