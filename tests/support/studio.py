"""Fixtures that build the Studio, serve it from this machine, and open it in a real Chromium.

With RETROVM_STUDIO_IS_BUILT=1 they take studio/dist as it is.
"""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest

STUDIO = Path(__file__).resolve().parents[2] / "studio"
LAPTOP = {"viewport": {"width": 1366, "height": 641}}
PATIENCE_MS = 180_000  # Python takes long to start on a busy machine.


@pytest.fixture(scope="session")
def studio_dist(common_cache):
    """The first of a run's workers to come here builds it, while the others wait."""
    if not shutil.which("npm") or not (STUDIO.parent / "node_modules").exists():
        pytest.skip("npm is not on PATH, or 'npm install' has not been run")
    import fcntl

    done = common_cache.with_name("studio-is-built")
    with common_cache.with_name("studio-lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists() and not os.environ.get("RETROVM_STUDIO_IS_BUILT"):
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            environment = os.environ | {"PATH": path}
            subprocess.run(["npm", "run", "build"], cwd=STUDIO, env=environment, check=True)
            done.touch()
    return STUDIO / "dist"


@pytest.fixture(scope="session")
def studio_url(chromium, studio_dist):
    """Its address, which ends in a slash and is not the server's root."""
    import pages

    with pages.serving(studio_dist) as url:
        yield url


@contextmanager
def _opener(chromium, url):
    contexts, problems = [], []

    def note_request(request):
        if not request.url.startswith((urljoin(url, "/"), "data:", "blob:")):
            problems.append(f"a request for {request.url}")

    def open_studio(fragment="paused", *, context=None, device=LAPTOP, before="", wait=True):
        if not context:
            context = chromium.new_context(**device)
            contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        page = context.new_page()
        page.add_init_script(before)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.goto(f"{url}#{fragment}")
        if wait:
            wait_for_python(page)
        return page

    yield open_studio
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def open_studio(chromium, studio_url):
    """A function that opens the Studio in a new profile or in `context`, and gives the page.

    `before` is JavaScript that runs ahead of the page's own. With `wait`, Python has started. The
    test fails if a page throws an error, or asks another host for anything.
    """
    with _opener(chromium, studio_url) as open_studio:
        yield open_studio


@pytest.fixture(scope="module")
def open_shared_studio(chromium, studio_url):
    """The same, for a page that lasts as long as the tests of a file."""
    with _opener(chromium, studio_url) as open_studio:
        yield open_studio


def wait_for_python(page):
    page.wait_for_function("() => window.retrovm", polling=100)
