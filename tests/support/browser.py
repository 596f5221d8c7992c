"""Fixtures that open exported pages from disk in a real Chromium, with no network."""

import pytest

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


def wait_until_ready(page):
    page.wait_for_function("window.retrovm || document.querySelector('#fault[open]')", polling=20)
    assert page.evaluate("'retrovm' in window"), page.inner_text("#fault")
