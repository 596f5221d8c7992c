"""Measure exported pages in Chromium: the maze's size and start, and games on a slowed CPU."""

import argparse
import statistics
import tempfile
from pathlib import Path

import pages
from playwright.sync_api import Browser
from scripted_input import Game, read_games

from retrovm.host.program import open_program
from retrovm.web.exporter import prepare

SLOWDOWN = 4
STARTS = 5

# This notes the first refresh of the display after the first frame has been drawn.
WATCH_FIRST_FRAME = """window.firstFrame = new Promise((resolve) => {
    const look = () => window.retrovm?.run(0).frames > 0
        ? requestAnimationFrame(() => resolve(performance.now()))
        : requestAnimationFrame(look);
    look();
});"""
PLAY_IN_REAL_TIME = """async (frames) => {
    const first = pressDue();
    let began = null, refreshes = 0;
    for (;;) {
        const now = await new Promise(requestAnimationFrame);
        const done = pressDue() - first;
        began ??= {now, done};
        if (done >= frames || now - began.now > 60000) {
            const seconds = (now - began.now) / 1000;
            return [(done - began.done) / seconds, refreshes / seconds];
        }
        refreshes++;
    }
}"""


def first_frame_seconds(browser: Browser, path: Path) -> float:
    with browser.new_context(offline=True) as context:
        context.add_init_script(WATCH_FIRST_FRAME)
        page = context.new_page()
        page.goto(path.as_uri())
        return float(page.evaluate("firstFrame")) / 1000


def play_slowed(browser: Browser, game: Game, path: Path) -> tuple[float, float]:
    """The machine's frames and the display's refreshes in a second, with sound on."""
    with browser.new_context(offline=True, viewport={"width": 390, "height": 844}) as context:
        page = context.new_page()
        pages.start_paused(page, path, game.events)
        page.evaluate("(frame) => playTo(frame)", game.play_from)
        devtools = context.new_cdp_session(page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.keyboard.press("F2")  # This ends the pause, and permits sound.
        frames, refreshes = page.evaluate(PLAY_IN_REAL_TIME, game.frames)
        return frames, refreshes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs=2, type=Path, metavar=("LIST", "FOLDER"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, pages.chromium() as browser:
        path = Path(scratch, "game.html")
        path.write_text(prepare(open_program("maze")).html(), encoding="utf-8")
        starts = [first_frame_seconds(browser, path) for _ in range(STARTS)]
        print(f"The maze's page has {path.stat().st_size / 1000:.0f} KB.")
        print(
            f"Its first frame takes {statistics.median(starts):.2f} s; at worst {max(starts):.2f}."
        )
        if options.games:
            print("\n| Game | KB | Frames a second | Of them shown |\n|---|--:|--:|--:|")
            for game in read_games(*options.games):
                path.write_text(prepare(open_program(game.path)).html(), encoding="utf-8")
                frames, refreshes = play_slowed(browser, game, path)
                size = path.stat().st_size / 1000
                print(f"| {game.path.stem} | {size:.0f} | {frames:.1f} | {refreshes:.1f} |")


if __name__ == "__main__":
    main()
