"""Run every Petit Computer program under a folder with scripted input, and report how each ends.

Prints a Markdown table, and writes contact sheets of the screens halfway and at the end.
"""

import argparse
import sys
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw
from scripted_input import GENERAL_FRAMES, general_script, schedule

from retrovm import Machine, RetroError
from retrovm.formats import ptc
from retrovm.host.desktop import host_for
from retrovm.host.location import OpenOptions
from retrovm.host.program import open_program
from retrovm.session.capture import screenshot
from retrovm.system import files

COLUMNS, ROWS = 4, 3  # of programs on a sheet
CELL = (2 * 256 + 12, 384 + 20)


class Outcome(NamedTuple):
    name: str
    result: str
    is_error: bool
    warnings: int
    seconds: float
    pictures: list[Image.Image]


def programs(folder: Path) -> list[Path]:
    def is_program(path: Path) -> bool:
        if path.suffix.lower() != ".ptc":
            return path.suffix.lower() == ".bas"
        return (ptc.peek(files.read_head(path, 48), str(path)) or ("",))[0] == "PRG"

    return sorted(filter(is_program, folder.rglob("*")))


def try_program(path: Path) -> Outcome:
    said: list[str] = []
    pictures, seconds = [], 0.0
    try:
        with tempfile.TemporaryDirectory() as saves:
            program = open_program(path, OpenOptions(saves=Path(saves), date=datetime(2013, 4, 1)))
            said += program.warnings
            machine = Machine(program.rom, seed=1, host=host_for(program, lambda _: None))
            schedule(machine, general_script())
            for _ in range(2):
                began = time.perf_counter()
                machine.run(GENERAL_FRAMES // 2)
                seconds += time.perf_counter() - began
                pictures.append(screenshot(machine))
        is_error = machine.error is not None
        result = (machine.error or "").split("\n")[0] or ("ends" if machine.ending else "runs")
    except RetroError as error:
        is_error, result = True, "refused: " + str(error).split("\n")[0]
    except Exception as error:
        traceback.print_exc()
        is_error, result = True, f"Python exception: {error!r}"
    return Outcome(
        path.stem, result, is_error, "".join(said).count(": warning: "), seconds, pictures
    )


def sheet(outcomes: list[Outcome]) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * CELL[0], ROWS * CELL[1]), "#303040")
    for index, outcome in enumerate(outcomes):
        x, y = index % COLUMNS * CELL[0], index // COLUMNS * CELL[1]
        label, colour = f"{outcome.name}: {outcome.result}", "red" if outcome.is_error else "white"
        ImageDraw.Draw(image).text((x + 4, y + 2), label, colour, font_size=13)
        for place, picture in enumerate(outcome.pictures):
            image.paste(picture, (x + 2 + 258 * place, y + 18))
    return image


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--sheets", type=Path, default=Path("compat"), help="default: compat/")
    options = parser.parse_args()
    if not (paths := programs(options.folder)):
        parser.error(f"there are no programs under {options.folder}")
    print("| Program | Outcome | Warnings | Seconds |\n|---|---|--:|--:|")
    outcomes = []
    with ProcessPoolExecutor() as pool:
        for path, outcome in zip(paths, pool.map(try_program, paths), strict=True):
            outcomes.append(outcome)
            name = path.relative_to(options.folder).as_posix()
            print(
                f"| {name} | {outcome.result} | {outcome.warnings} | {outcome.seconds:.1f} |",
                flush=True,
            )
    options.sheets.mkdir(parents=True, exist_ok=True)
    for number, start in enumerate(range(0, len(outcomes), COLUMNS * ROWS), 1):
        sheet(outcomes[start : start + COLUMNS * ROWS]).save(options.sheets / f"sheet-{number}.png")
    good = sum(not outcome.is_error for outcome in outcomes)
    print(
        f"\n{good} of {len(outcomes)} ran without an error. The pictures are in {options.sheets}."
    )
    return int(good < len(outcomes))


if __name__ == "__main__":
    sys.exit(main())
