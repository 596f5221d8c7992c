"""Have the maze lab draw itself, for docs/mazelab.md."""

from pathlib import Path

from PIL import Image

from retrovm import load
from retrovm.devices.screens import HEIGHT, WIDTH

MARGIN = 8

# The two algorithms, a label to run to, and the frames to run after that.
SCENES = [(2, 4, "grow", 95), (1, 5, "grow", 130), (0, 3, "done", 1)]


def picture() -> Image.Image:
    sheet = Image.new("RGB", (len(SCENES) * (WIDTH + MARGIN) - MARGIN, 2 * HEIGHT))
    for index, (upper, lower, label, frames) in enumerate(SCENES):
        machine = load("mazelab", seed=1, parameters={"upper": upper, "lower": lower})
        machine.run(until=label)
        machine.run(frames)
        sheet.paste(Image.fromarray(machine.pixels()), (index * (WIDTH + MARGIN), 0))
    return sheet.quantize()


if __name__ == "__main__":
    picture().save(Path(__file__).parent.parent / "docs/images/mazelab.png")
