"""Follow the steps of docs/tutorial-game.md as a reader would, and write the page's pictures."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image

from retrovm import Machine, load
from retrovm.devices.screens import HEIGHT

ROOT = Path(__file__).parent.parent
GAME = ROOT / "examples" / "pearls"
STEP = re.compile(r"^```asm step\n(.*?)^```\n(?:```screen\n(.*?)^```)?", re.S | re.M)
SCREENS_PICTURED = {2: 1, 5: 2, 7: 2}  # by step


class Step(NamedTuple):
    number: int
    source: str  # the reader's whole file after this step
    screen: str  # the text that the page says is on the upper screen


def paragraphs(source: str) -> list[str]:
    return re.split(r"\n\n+", source.strip())


def steps() -> Iterator[Step]:
    """Each step replaces `main`, and adds the rest at the end."""
    page = (ROOT / "docs" / "tutorial-game.md").read_text(encoding="utf-8")
    written: dict[str, str] = {}
    for number, (block, screen) in enumerate(STEP.findall(page), start=1):
        for paragraph in paragraphs(block):
            key = "main" if paragraph.startswith("main:") else paragraph
            written[key] = paragraph
        yield Step(number, "\n\n".join(written.values()) + "\n", screen.rstrip())


def play(step: Step, folder: Path) -> Machine:
    """Build a step beside a copy of the art, and steer for a few seconds."""
    for art in [*GAME.glob("*.png"), *GAME.glob("*.tmx")]:
        shutil.copy(art, folder)
    source = folder / "pearls.asm"
    source.write_text(step.source, encoding="utf-8")
    machine = load(source, seed=1)
    machine.press("a", after=10)
    machine.press("right", frames=70, after=70)
    machine.run(180)
    return machine


def picture_path(step: Step) -> Path:
    return ROOT / "docs" / "images" / f"pearls-{step.number}.png"


def picture(step: Step, machine: Machine) -> Image.Image:
    """At twice the size, so that a browser blurs it less."""
    pixels = machine.pixels()[: HEIGHT * SCREENS_PICTURED[step.number]]
    return Image.fromarray(pixels.repeat(2, axis=0).repeat(2, axis=1))


def write_pictures() -> None:
    for step in steps():
        if step.number in SCREENS_PICTURED:
            with TemporaryDirectory() as folder:
                picture(step, play(step, Path(folder))).save(picture_path(step), optimize=True)


if __name__ == "__main__":
    write_pictures()
