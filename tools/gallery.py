"""Have the console film the maze and draw each of MaZeR's styles, for docs/mazes.md."""

from pathlib import Path

from PIL import Image

from retrovm import load
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.session.capture import GifRecorder, screenshot

IMAGES = Path(__file__).parent.parent / "docs/images"
ACROSS, MARGIN = 4, 8


def film_maze(path: Path) -> None:
    machine, recorder = load("maze", seed=1), GifRecorder()
    recorder.follow(machine)
    machine.run(until="done")
    recorder.save(machine, path)


def gallery(size: int) -> Image.Image:
    styles = next(p.high + 1 for p in load("mazer").rom.parameters if p.name == "style")
    across, down = WIDTH + MARGIN, HEIGHT + MARGIN
    sheet = Image.new("RGB", (ACROSS * across, -(-styles // ACROSS) * down))
    for style in range(styles):
        machine = load("mazer", seed=1, parameters={"style": style, "size": size})
        machine.run(until="done")
        corner = style % ACROSS * across + MARGIN // 2, style // ACROSS * down + MARGIN // 2
        sheet.paste(screenshot(machine).crop((0, 0, WIDTH, HEIGHT)), corner)
    return sheet.quantize()


if __name__ == "__main__":
    for size in (0, 1):
        gallery(size).save(IMAGES / f"styles-{size}.png")
    film_maze(IMAGES / "maze.gif")
