"""Measure the Studio in Chromium, once `npm run build` has been run in studio/."""

import gzip
import statistics
import sys
from pathlib import Path

import pages
from playwright.sync_api import Browser, BrowserContext, Page

DIST = Path(__file__).resolve().parent.parent / "studio" / "dist"
STARTS, TRIES = 5, 9
RUN_FRAMES = 1200  # An edit and a scrub are timed in a run of this length.
PLAY_SECONDS = 10

# This runs ahead of the page, and of the handheld's frame. Its times are the page's, in seconds.
WATCH = """
const now = () => top.performance.now() / 1000;
const afterPaint = (call) => requestAnimationFrame(() => setTimeout(() => call(now())));
if (window === top) {
    window.times = {};
    Object.defineProperty(window, "retrovm", { configurable: true, set(value) {
        Object.defineProperty(window, "retrovm", { value });
        times.ready = now();
    }});
    addEventListener("keydown", () => (times.key = now()), true);

    // `shown` is when the page has painted the moment to which the call `awaited` has led.
    const asked = [];
    let isAnswered = false;
    window.Worker = class extends Worker {
        constructor(...parameters) {
            super(...parameters);
            this.addEventListener("message", ({ data: { result } }) => {
                if (asked.shift() === window.awaited) isAnswered = true;
                if (result?.isBusy === undefined) return;
                window.frame = result.frame;
                if (!isAnswered || result.isBusy) return;
                isAnswered = false;
                afterPaint((time) => (times.shown = time));
            });
        }
        postMessage(request) {
            asked.push(request.name);
            super.postMessage(request);
        }
    };
} else {
    // The maze moves once a second picture, which is not blank either, has been drawn.
    const put = CanvasRenderingContext2D.prototype.putImageData;
    const seen = new Set();
    CanvasRenderingContext2D.prototype.putImageData = function (image, ...place) {
        put.call(this, image, ...place);
        if (seen.size >= 2 || !image.data.some((byte, at) => at % 4 < 3 && byte)) return;
        seen.add(image.data.reduce((hash, byte) => (hash * 31 + byte) | 0));
        if (seen.size === 2) afterPaint((time) => (top.times.moving = time));
    };
}"""
COUNT_FRAMES = """async (seconds) => {
    const [frame, time] = [window.frame, performance.now()];
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    return (window.frame - frame) / (performance.now() - time) * 1000;
}"""


def new_profile(browser: Browser) -> BrowserContext:
    context = browser.new_context(viewport={"width": 1366, "height": 641})
    context.set_default_timeout(120_000)
    context.add_init_script(f"{{{WATCH}}}")
    return context


def visit(context: BrowserContext, address: str) -> Page:
    page = context.new_page()
    page.goto(address)
    page.wait_for_function("() => times.ready", polling=250)
    return page


def start_seconds(browser: Browser, url: str) -> tuple[float, float]:
    """On a first visit: until the maze moves, and until the debugger is ready."""
    with new_profile(browser) as context:
        page = visit(context, url)
        page.wait_for_function("() => times.moving", polling=250)
        moving, ready = page.evaluate("[times.moving, times.ready]")
        return moving, ready


def key_seconds(page: Page, key: str, call: str) -> float:
    """From pressing a key until the screens show the outcome of the call that it causes."""
    page.evaluate("(call) => { window.awaited = call; times.shown = 0; }", call)
    page.keyboard.press(key)
    page.wait_for_function("() => times.shown", polling=250)
    return float(page.evaluate("times.shown - times.key"))


def edit_and_scrub_seconds(browser: Browser, url: str) -> tuple[float, float]:
    with new_profile(browser) as context:
        page = visit(context, f"{url}#example=maze&seed=1&paused")
        page.evaluate("(frames) => retrovm.run(frames)", RUN_FRAMES)
        page.locator(".cm-content").focus()
        page.keyboard.press("Control+End")
        edits = [key_seconds(page, ";", "edit") for _ in range(TRIES)]
        page.get_by_label("Timeline").focus()
        scrubs = [key_seconds(page, "PageDown", "seek") for _ in range(TRIES)]
        return statistics.median(edits), statistics.median(scrubs)


def firefly_rate(browser: Browser, url: str) -> float:
    """Frames a second, in play and with sound."""
    with new_profile(browser) as context:
        page = visit(context, f"{url}#example=firefly&seed=1")
        page.locator("#machine iframe").focus()
        page.keyboard.press("Shift")  # A key permits sound.
        page.evaluate("retrovm.run(60).then(() => retrovm.press('start', 4))")
        page.evaluate(COUNT_FRAMES, 2)
        return float(page.evaluate(COUNT_FRAMES, PLAY_SECONDS))


def gzipped_megabytes() -> float:
    contents = (path.read_bytes() for path in DIST.rglob("*") if path.is_file())
    return sum(len(gzip.compress(content, 6)) for content in contents) / 1e6


def main() -> int:
    if not DIST.is_dir():
        sys.exit("Run 'npm run build' in studio/ first.")
    with pages.serving(DIST) as url, pages.chromium() as browser:
        starts = [start_seconds(browser, url) for _ in range(STARTS)]
        edit, scrub = edit_and_scrub_seconds(browser, url)
        rate = firefly_rate(browser, url)
    moving, ready = map(statistics.median, zip(*starts, strict=True))
    size = gzipped_megabytes()
    rows = [
        ("The maze moves after", f"{moving:.2f} s", "1 s", moving <= 1),
        ("The debugger is ready after", f"{ready:.2f} s", "6 s", ready <= 6),
        ("All files, gzipped", f"{size:.2f} MB", "10 MB", size < 10),
        ("An edit is on screen after", f"{edit:.3f} s", "0.3 s", edit <= 0.3),
        ("A scrub is on screen after", f"{scrub:.3f} s", "0.1 s", scrub <= 0.1),
        ("Firefly's frames a second", f"{rate:.1f}", "60", round(rate) >= 60),
    ]
    for name, figure, target, is_met in rows:
        print(f"{name:<28} {figure:>9}   target {target:<6} {'' if is_met else 'MISSED'}".rstrip())
    return 0 if all(row[-1] for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
