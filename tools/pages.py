"""Opens exported pages in Chromium, for the tests and tools that check and time them."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Browser, Page, sync_playwright
from scripted_input import Event

from retrovm import RetroError

SUB_PATH = "/some/where/"

# `pressDue` plans the events that are due by now, and `playTo` runs up to a frame with them.
DRIVER = """(events) => {
    events.sort((a, b) => a.frame - b.frame);
    window.pressDue = () => {
        const frame = retrovm.run(0).frames;
        while (events.length > 0 && events[0].frame <= frame) {
            const event = events.shift();
            if (event.button) retrovm.press(event.button, event.frames);
            if (event.touch) retrovm.touch(...event.touch, event.frames);
            if (event.text) retrovm.type(event.text);
        }
        return frame;
    };
    window.playTo = (last) => {
        for (;;) {
            const frame = pressDue();
            const report = retrovm.run(Math.min(last, events[0]?.frame ?? last) - frame);
            if (report.frames >= last || report.status != "frames") return report;
        }
    };
}"""


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium() -> Iterator[Browser]:
    program = find_chromium()
    if not program:
        raise RetroError("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        with suppress(ConnectionError):  # A page may be closed while it loads.
            if self.path.startswith(SUB_PATH):
                super().do_GET()
            else:
                self.send_error(404)

    def translate_path(self, path: str) -> str:
        return super().translate_path(path.removeprefix(SUB_PATH))

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Gives the address at which this machine serves a folder, as a plain static host would."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def start_paused(page: Page, path: Path, events: Sequence[Event]) -> None:
    """Open a game with seed 1, and give it those events to play."""
    page.goto(f"{path.as_uri()}#seed=1&paused")
    page.wait_for_function("window.retrovm", polling=10)
    page.evaluate(DRIVER, [event._asdict() for event in events])
