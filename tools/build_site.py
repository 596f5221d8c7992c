"""Export every bundled ROM, with an index page, into a folder that any static host can serve."""

import argparse
import base64
import html
import io
import math
from pathlib import Path
from string import Template

from PIL import Image

from retrovm import load
from retrovm.host.location import bundled_roms
from retrovm.host.program import open_program
from retrovm.system import files
from retrovm.web.exporter import prepare

SEED = 1
PICTURE_FRAME = 600  # By then each ROM has something to show.

INDEX = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>retrovm</title>
<style>
  body { margin: 0; padding: 2.5rem 1rem; background: #14161c; color: #e8eaf0;
         font: 1rem/1.5 system-ui, sans-serif; text-align: center; }
  h1 { margin: 0; font: 700 2.5rem ui-monospace, monospace; }
  p, small { color: #a3aabb; }
  main { display: flex; flex-wrap: wrap; justify-content: center; gap: 1.5rem; margin: 2rem 0; }
  a { width: 256px; padding: 16px; border: 2px solid transparent; border-radius: 20px;
      background: #272b36; color: inherit; text-decoration: none; }
  a:hover, a:focus-visible { border-color: #ffd166; outline: none; }
  img { display: block; image-rendering: pixelated; }
  h2 { margin: 0.75rem 0 0; font-size: 1.05rem; }
</style>
<h1>retrovm</h1>
<p>A dual-screen retro handheld. Choose a program, and play it by touch, keyboard or gamepad.</p>
<main>
$cards</main>
<p>Each is one file, written by <code>retrovm export</code>. Save it, and it works offline.</p>
</html>
""")
CARD = Template("""  <a href="$page">
    <img src="data:image/png;base64,$picture" width="256" height="384" alt="">
    <h2>$title</h2>
    <small>$kilobytes KB</small>
  </a>
""")


def picture(rom: Path) -> str:
    """Both screens, as a PNG in base64."""
    machine = load(rom, seed=SEED)
    machine.run(PICTURE_FRAME)
    png = io.BytesIO()
    Image.fromarray(machine.pixels()).save(png, "PNG", optimize=True)
    return base64.b64encode(png.getvalue()).decode()


def build(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    cards = ""
    for name, rom in bundled_roms().items():
        game = prepare(open_program(rom))
        page = game.html().encode()
        files.write_whole(folder / f"{name}.html", page)
        cards += CARD.substitute(
            page=f"{name}.html",
            picture=picture(rom),
            title=html.escape(game.title),
            kilobytes=math.ceil(len(page) / 1000),
        )
    files.write_whole(folder / "index.html", INDEX.substitute(cards=cards).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("site"), help="default: site")
    folder = parser.parse_args().folder
    build(folder)
    print(f"Wrote {folder / 'index.html'}.")
