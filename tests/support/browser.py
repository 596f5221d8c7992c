"""Fixtures that open exported pages from disk in a real Chromium, with no network."""

import pytest

from retrovm import charset
from retrovm.host.program import open_program
from retrovm.web import document, exporter

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
PHONE_SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}


@pytest.fixture(scope="session")
def chromium():
    import pages  # Playwright is slow to load, and most tests do without it.

    if not pages.find_chromium():
        pytest.skip("chromium is not on PATH")
    with pages.chromium() as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    """A function that opens an HTML file in a new profile, and gives Playwright's page.

    `before` is JavaScript that runs ahead of the page's own. The test fails if a page throws an
    error or asks for anything but a file.
    """
    contexts, problems = [], []

    def note_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            problems.append(f"a request for {request.url}")

    def open_page(path, fragment="seed=1&paused", *, device=DESKTOP, before="", wait=True):
        context = chromium.new_context(offline=True, **device)
        contexts.append(context)
        context.add_init_script(before)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", note_request)
        page.goto(f"{path.as_uri()}#{fragment}")
        if wait:
            wait_until_ready(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture(scope="module")
def page_of(request, tmp_path_factory):
    """A function that exports one of the test module's PROGRAMS, with any changes to its JSON."""
    folder = tmp_path_factory.mktemp("pages")
    games = {}

    def page_of(name, **changes):
        if name not in games:
            (folder / f"{name}.bas").write_text(request.module.PROGRAMS[name])
            games[name] = exporter.prepare(open_program(folder / f"{name}.bas")).to_json()
        path = tmp_path_factory.mktemp("page") / "game.html"
        path.write_text(document.html(games[name] | changes), encoding="utf-8")
        return path

    return page_of


def wait_until_ready(page):
    page.wait_for_function("window.retrovm || document.querySelector('#fault[open]')", polling=20)
    assert page.evaluate("'retrovm' in window"), page.inner_text("#fault")


def first_line(page, frames):
    codes = page.evaluate("frames => retrovm.run(frames).top[0]", frames)
    return "".join(charset.CHARACTERS[code] for code in codes if code)


def next_frame(page):
    """The buttons and the stylus, as the echo program sees them in one more frame."""
    buttons, is_touching, x, y = map(int, first_line(page, 1).split())
    return buttons, (x, y) if is_touching else None


def point(page, selector, across=0.5, down=0.5):
    box = page.locator(selector).bounding_box()
    return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
