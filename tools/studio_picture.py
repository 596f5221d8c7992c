"""Take the manual's picture of the Studio, once `npm run build` has been run in studio/."""

from pathlib import Path

import pages

ROOT = Path(__file__).resolve().parent.parent
WORDS_INTO_THE_FRAME = 74  # The digger is then in `may_go`, with several named cells on the stack.


def main() -> None:
    with pages.serving(ROOT / "studio" / "dist") as url, pages.chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 641})
        page.goto(f"{url}#example=maze&seed=1&paused")
        page.wait_for_function("() => window.retrovm", timeout=120_000)
        page.evaluate("retrovm.run(118)")
        for _ in range(WORDS_INTO_THE_FRAME):
            page.keyboard.press("Control+Period")
            page.evaluate("retrovm.run(0)")  # It waits its turn, and so for the step.
        page.wait_for_timeout(3000)  # The margins fill in after a pause.
        page.screenshot(path=ROOT / "docs" / "images" / "studio.png")


if __name__ == "__main__":
    main()
