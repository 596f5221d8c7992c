"""Check that exported pages are the same machine as the desktop: cycles, cells and pixels.

It plays the bundled ROMs, and every Petit Computer program under the folders that are given.
"""

import argparse
import base64
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pages
from compat import programs
from playwright.sync_api import Browser
from scripted_input import GENERAL_FRAMES, general_script, schedule

from retrovm import Machine
from retrovm.host.desktop import host_for
from retrovm.host.location import OpenOptions
from retrovm.host.program import locate, open_program
from retrovm.session.report import result_of
from retrovm.web.exporter import prepare

BUNDLED = ("maze", "mazer", "mazelab", "firefly", "dungeon")
DATE = datetime(2013, 4, 1, 12)
# A list of numbers this long would take seconds to cross from the browser.
PIXELS_AS_TEXT = "btoa(Array.from(retrovm.pixels(), (n) => String.fromCharCode(n)).join(''))"


def differences(browser: Browser, file: Path, frames: int = GENERAL_FRAMES) -> list[str]:
    """What differs after that many frames of scripted input."""
    events = general_script()
    with tempfile.TemporaryDirectory() as scratch:
        program = open_program(file, OpenOptions(saves=Path(scratch, "saves"), date=DATE))
        host = host_for(program, lambda _: None)
        machine = Machine(program.rom.without_source(), seed=1, host=host)
        schedule(machine, events)
        status = machine.run(frames)
        expected = result_of(machine, status)

        path = Path(scratch, "game.html")
        path.write_text(prepare(program).html(), encoding="utf-8")
        with browser.new_context(offline=True, timezone_id="UTC") as context:
            page = context.new_page()
            page.clock.set_fixed_time(DATE.replace(tzinfo=UTC))
            pages.start_paused(page, path, events)
            report = page.evaluate("(frames) => playTo(frames)", frames)
            rgba = np.frombuffer(base64.b64decode(page.evaluate(PIXELS_AS_TEXT)), np.uint8)

    found = [name for name in expected if report[name] != expected[name]]
    if not np.array_equal(rgba.reshape(384, 256, 4)[:, :, :3], machine.pixels()):
        found.append("pixels")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    paths = [locate(name).path for name in BUNDLED]
    for folder in parser.parse_args().folders:
        paths += programs(folder)
    equal = 0
    with pages.chromium() as browser:
        for path in paths:
            if found := differences(browser, path):
                print(f"{path} differs in its {', '.join(found)}", flush=True)
            else:
                equal += 1
    print(f"{equal} of {len(paths)} pages equal the desktop after {GENERAL_FRAMES} frames.")
    return 0 if equal == len(paths) else 1


if __name__ == "__main__":
    sys.exit(main())
