"""Follow the steps of docs/tutorial-basic.md as a reader would, and write the page's picture."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from retrovm import Machine, load

ROOT = Path(__file__).parent.parent
GAME = ROOT / "examples" / "carrots"
PICTURE = ROOT / "docs" / "images" / "carrots-4.png"


def steps() -> Iterator[str]:
    """The reader's whole file after each step, which replaces @MAIN and adds the rest."""
    page = (ROOT / "docs" / "tutorial-basic.md").read_text(encoding="utf-8")
    written: dict[str, str] = {}
    for block in re.findall(r"^```basic step\n(.*?)^```", page, re.S | re.M):
        written |= {part.split()[0]: part for part in block.strip().split("\n\n")}
        yield "\n\n".join(written.values()) + "\n"


def start(source: str, folder: Path) -> Machine:
    """Build a step beside a copy of the art, and press A."""
    shutil.copytree(GAME, folder, dirs_exist_ok=True)
    (folder / "carrots.bas").write_text(source, encoding="utf-8")
    return started(folder / "carrots.bas")


def started(path: Path) -> Machine:
    machine = load(path)
    machine.press("a", after=20)
    machine.run(25)
    return machine


def picture() -> Image.Image:
    """At twice the size, so that a browser blurs it less."""
    machine = started(GAME / "carrots.bas")
    for button, frames in [("right", 48), ("down", 32), ("right", 4)]:
        machine.press(button, frames)
        machine.run(frames)
    return Image.fromarray(machine.pixels().repeat(2, axis=0).repeat(2, axis=1))


if __name__ == "__main__":
    picture().save(PICTURE, optimize=True)
