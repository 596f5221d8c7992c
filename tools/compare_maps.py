"""Check that Tiled maps look on the console as Tiled's own tmxrasterizer draws them.

Each layer of each map under the folders, and each whole map, is built into a ROM and run. Its
screens are joined into one picture, and compared pixel by pixel in the console's colours.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product, starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from retrovm import Machine, SourceError, assemble
from retrovm.errors import RetroError
from retrovm.formats import map_drawing, tiled
from retrovm.picture.canvas import from_palette_entry
from retrovm.system.files import read_bytes

CLEAR = -1
LEEWAY = 2  # in 255ths
Colours = NDArray[np.int32]  # rows of pixels: palette entries or CLEAR, or else the screen's RGB

PROGRAM = """
.include "art.asm"
.map level, {arguments}
    halt
show: ( column row -- )
    1 0 0 63 63 0 sys fill_map
    level 1 pick 3 pick 3 put_map  drop drop ret
"""


def rasterize(tiled_map: tiled.TiledMap, names: Sequence[str]) -> Image.Image:
    """Tiled's picture, without objects, and without the border that it adds for layers' offsets."""
    options = ["--ignore-visibility", *(f"--show-layer={name}" for name in names)] if names else []
    options += [f"--hide-layer={x.name}" for x in tiled_map.layers if x.kind == "objectgroup"]
    left, top = (
        max([0, *(math.ceil(-layer.offset[axis]) for layer in tiled_map.layers)]) for axis in (0, 1)
    )
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "map.png")
        subprocess.run(
            ["tmxrasterizer", "--no-smoothing", *options, tiled_map.path, file],
            env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
            check=True,
            capture_output=True,
        )
        with Image.open(file) as picture:
            right, bottom = (
                size - max([0, *(math.ceil(layer.offset[axis]) for layer in tiled_map.layers)])
                for axis, size in enumerate(picture.size)
            )
            return picture.convert("RGBA").crop((left, top, right, bottom))


def rounded(picture: Image.Image) -> Colours:
    """The picture in the console's colours, padded to whole cells."""
    red, green, blue, alpha = np.moveaxis(np.array(picture.convert("RGBA"), np.int32), 2, 0)
    entries = _entry(red, green, blue)
    padding = (0, -picture.height % 8), (0, -picture.width % 8)
    return np.pad(np.where(alpha < 128, CLEAR, entries), padding, constant_values=CLEAR)


def allowing_for_translucency(picture: Image.Image, found: Colours) -> Colours:
    """Tiled's colours are inexact where its picture stays translucent, so a near one will do."""
    expected, pixels = rounded(picture), np.array(picture)
    if found.shape == expected.shape:
        for y, x in np.argwhere((found != expected)[: picture.height, : picture.width]):
            *levels, alpha = pixels[y, x].tolist()
            near = (range(max(0, n - LEEWAY), min(255, n + LEEWAY) + 1) for n in levels)
            if 128 <= alpha < 255 and found[y, x] in starmap(_entry, product(*near)):
                expected[y, x] = found[y, x]
    return expected


def _entry(red: Any, green: Any, blue: Any) -> Any:
    return red >> 3 | green >> 3 << 5 | blue >> 3 << 10 | (green >> 2 & 1) << 15


def joined(drawing: map_drawing.Drawing) -> Colours:
    known = {cell: [CLEAR if n is None else n for n in cell] for cell in set(drawing.cells)}
    cells = np.array([known[cell] for cell in drawing.cells], np.int32)
    rows = cells.reshape(drawing.rows, drawing.columns, 8, 8).swapaxes(1, 2)
    return rows.reshape(8 * drawing.rows, 8 * drawing.columns)


def on_console(path: Path, names: Sequence[str], backdrop: int) -> Colours:
    """The screen's pixels, with that palette entry behind the map."""
    words = (path.resolve().as_posix(), *names)
    arguments = ", ".join(
        '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"' for word in words
    )
    source = PROGRAM.format(arguments=arguments)
    machine = Machine(assemble(f"{source}size: .word level.columns, level.rows"))
    columns, rows = np.frombuffer(machine.read("size", 8), "<i4").tolist()
    machine.write("palettes", backdrop.to_bytes(2, "little"))

    def screen(column: int, row: int) -> Colours:
        machine.call("show", -column, -row)
        red, green, blue = np.moveaxis(machine.pixels()[:192].astype(np.int32), 2, 0)
        return np.asarray(red | green << 8 | blue << 16)

    whole = np.block([[screen(x, y) for x in range(0, columns, 32)] for y in range(0, rows, 24)])
    return whole[: 8 * rows, : 8 * columns]


def console_difference(path: Path, names: Sequence[str], expected: Colours) -> str | None:
    entries, where = np.unique(expected, return_inverse=True)
    backdrop = min(set(range(1 << 15)) - set(entries.tolist()))  # It shows what is transparent.
    shown = [from_palette_entry(backdrop if n == CLEAR else n) & 0xFFFFFF for n in entries.tolist()]
    return difference(on_console(path, names, backdrop), np.array(shown, np.int32)[where])


def beyond_hardware(picture: Colours) -> str | None:
    """Why no screen could hold the picture however it were packed, if that is plain to see."""
    rows = picture.reshape(-1, 8, picture.shape[1] // 8, 8).swapaxes(1, 2).reshape(-1, 64)
    cells = [np.frombuffer(cell, picture.dtype).reshape(8, 8) for cell in {*map(bytes, rows)}]
    colours = [set(cell.ravel().tolist()) - {CLEAR} for cell in cells]
    if (most := max(map(len, colours))) > 15:
        return f"a cell has {most} colours"
    if (count := len(set().union(*colours))) > 16 * 15:
        return f"it has {count} colours"
    apart: list[set[int]] = []  # No two of these can share a sub-palette.
    for each in sorted(colours, key=lambda each: (-len(each), sorted(each))):
        if all(len(each | other) > 15 for other in apart):
            apart.append(each)
    if len(apart) > 16:
        return f"it needs {len(apart)} sub-palettes"
    # Cells can share a tile only if they differ by no more than a flip and their colours.
    shapes = {
        min(_shape(flipped) for flipped in (cell, cell[::-1], cell[:, ::-1], cell[::-1, ::-1]))
        for cell in cells
    }
    return f"it needs {len(shapes)} tiles" if len(shapes) > 1024 else None


def _shape(cell: Colours) -> bytes:
    numbers = {CLEAR: 0}
    return bytes(numbers.setdefault(colour, len(numbers)) for colour in cell.ravel().tolist())


def difference(found: Colours, expected: Colours) -> str | None:
    if found.shape != expected.shape:
        return f"its height and width are {found.shape}, not {expected.shape}"
    wrong = np.argwhere(found != expected)
    return f"{len(wrong)} pixels, from {wrong[0][1]},{wrong[0][0]}" if len(wrong) else None


def compare(tiled_map: tiled.TiledMap, names: Sequence[str]) -> tuple[str, str]:
    """The verdict, and its reason."""
    try:
        drawing = map_drawing.draw(tiled_map, names)
    except RetroError as error:
        return "refused in drawing", str(error)
    found = joined(drawing)
    expected = allowing_for_translucency(rasterize(tiled_map, names), found)
    if wrong := difference(found, expected):
        return "different", f"in the drawing, {wrong}"
    try:
        wrong = console_difference(tiled_map.path, names, expected)
    except SourceError as error:
        if cause := beyond_hardware(expected):
            return "beyond the hardware", cause
        return "refused in packing", error.diagnostics[0].message
    return ("different", wrong) if wrong else ("equal", "")


def verdicts(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """For the whole map and each layer: which of those it is, its name, the verdict and why."""
    try:
        tiled_map = tiled.read(path, read_bytes)
    except RetroError as error:
        yield "maps", "", "refused in reading", str(error)
        return
    # An empty layer would be equal whatever the console did.
    names = dict.fromkeys(layer.name for layer in tiled_map.layers if layer.tiles or layer.image)
    if names:
        yield "maps", "", *compare(tiled_map, [])
    for name in names:
        yield "layers", f' "{name}"', *compare(tiled_map, [name])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    differences = 0
    for folder in parser.parse_args().folders:
        counts: dict[str, Counter[str]] = {"maps": Counter(), "layers": Counter()}
        for path in sorted(folder.rglob("*.tm[xj]")):
            for kind, name, verdict, reason in verdicts(path):
                counts[kind][verdict] += 1
                if reason:
                    print(f"{path.relative_to(folder)}{name}: {verdict}: {reason}", flush=True)
        for kind, count in counts.items():
            parts = ", ".join(f"{n} {verdict}" for verdict, n in count.most_common())
            print(f"{folder}: {count.total()} {kind}: {parts}", flush=True)
            differences += count["different"]
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
