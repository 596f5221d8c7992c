"""After one visit the Studio needs no server, and a new build of it arrives whole.

How builds replace each other is tested on a small site with the Studio's own service worker.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from support import ROOT
from support.studio import PATIENCE_MS, STUDIO, wait_for_python

IS_KEPT = "() => navigator.serviceWorker.controller?.state == 'activated'"
READ = "name => fetch(name).then(response => response.text())"
INSTALL = """async () => {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    if (!registration.installing) await registration.update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state == "installing") await new Promise(done => worker.onstatechange = done);
    return worker?.state;
}"""


class Host(SimpleHTTPRequestHandler):
    """A plain static host that notes each file that it sends."""

    def do_GET(self):
        with suppress(ConnectionError):
            if self.path.endswith("/index.html"):  # Some hosts tidy the address so.
                self.send_response(308)
                self.send_header("Location", "./")
                self.end_headers()
            else:
                super().do_GET()

    def log_request(self, code):
        if code == 200:
            self.server.sent.append(self.path)

    def log_message(self, *arguments):
        pass


@contextmanager
def hosting(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder)) as server:
        server.sent, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def profile(chromium, tmp_path_factory):
    """A profile on disk, because the cache of one in memory has no room for large files."""
    import pages

    folder, program = tmp_path_factory.mktemp("profile"), pages.find_chromium()
    with chromium.browser_type.launch_persistent_context(
        folder, executable_path=program
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context


def visit(context, url):
    page = context.new_page()
    page.goto(url)
    return page


def visit_and_keep(context, url):
    page = visit(context, url)
    page.evaluate(INSTALL)
    page.wait_for_function(IS_KEPT, polling=20)
    return page


@pytest.fixture
def deploy(tmp_path):
    if not shutil.which("node"):
        pytest.skip("node is not on PATH")
    builds = iter(range(1, 99))

    def deploy(version, path=""):
        folder = tmp_path / path
        folder.mkdir(exist_ok=True)
        (folder / "index.html").write_text(f"<title>{version}</title>")
        (folder / "late file.txt").write_text(version)
        (folder / "same.txt").write_text("same")
        script = f"import {{ writeServiceWorker }} from '{(STUDIO / 'build/offline.js').as_uri()}';"
        script += "writeServiceWorker('.')"
        subprocess.run(["node", "--input-type=module", "-e", script], cwd=folder, check=True)
        # The host tells files apart by whole seconds, and old ones look fresh to a browser's cache.
        time = next(builds)
        for file in folder.iterdir():
            os.utime(file, (time, time))

    return deploy


def forget_downloads(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def test_one_visit_is_enough(profile, studio_dist):
    with hosting(studio_dist.parent) as host:
        page = visit(profile, f"{host.url}dist/#paused")
        page.wait_for_function(IS_KEPT, polling=100)
    files = {
        f"/dist/{path.relative_to(studio_dist).as_posix()}" for path in studio_dist.rglob("*.*")
    }
    assert files - set(host.sent) == {"/dist/index.html"}
    large = [path for path in host.sent if path.startswith("/dist/python/")]
    assert len(large) == len(set(large))
    assert host.sent.index("/dist/python/package.zip") < host.sent.index("/dist/service-worker.js")

    forget_downloads(page)
    page.goto("about:blank")
    page.goto(f"{host.url}dist/?from=class#example=firefly&paused")
    wait_for_python(page)
    rom = page.evaluate("retrovm.rom().then(Array.from)")
    assert bytes(rom) == (ROOT / "roms/firefly.rom").read_bytes()
    assert page.evaluate("retrovm.run(3)")["status"] == "frames"


def test_a_new_build_waits_for_the_tabs_of_the_old_one(profile, deploy, tmp_path):
    deploy("old", "studio")
    with hosting(tmp_path) as host:
        url = f"{host.url}studio/"
        first = visit_and_keep(profile, url)
        deploy("new", "studio")
        assert first.evaluate(INSTALL) == "installed"
        assert host.sent.count("/studio/same.txt") == 1
        second = visit(profile, url)
        for page in (first, second):
            assert (page.title(), page.evaluate(READ, "late file.txt")) == ("old", "old")
        onlooker = visit(profile, host.url)
        first.close()
        second.close()
    has_arrived = """async () => {
        const registration = await navigator.serviceWorker.getRegistration("studio/");
        while (registration.waiting || registration.active.state != "activated") {
            await new Promise(done => setTimeout(done, 20));
        }
        return (await caches.keys()).length;
    }"""
    assert onlooker.evaluate(has_arrived) == 1
    forget_downloads(onlooker)
    page = visit(profile, url + "index.html")
    texts = [page.evaluate(READ, name) for name in ("late file.txt", "same.txt")]
    assert [page.title(), *texts] == ["new", "new", "same"]


def test_a_build_that_is_half_uploaded_is_not_taken(profile, deploy, tmp_path):
    deploy("old")
    with hosting(tmp_path) as host:
        page = visit_and_keep(profile, host.url)
        deploy("new")
        (tmp_path / "late file.txt").write_text("old")
        assert page.evaluate(INSTALL) == "redundant"
        page.reload()
        assert page.title() == "old"
        (tmp_path / "late file.txt").write_text("new")
        assert page.evaluate(INSTALL) == "installed"


def test_studios_on_one_host_keep_their_own_files(profile, deploy, tmp_path):
    sites = {"inner": "a/", "outer": "", "other": "a b/"}
    with hosting(tmp_path) as host:
        for name, path in sites.items():
            deploy(name, path)
            page = visit(profile, host.url + path)
            page.evaluate(INSTALL)
            own = "navigator.serviceWorker.controller.scriptURL.startsWith(location.href)"
            page.wait_for_function(f"{IS_KEPT} && {own}", polling=20)
    forget_downloads(page)
    for name, path in sites.items():
        page = visit(profile, host.url + path)
        assert (page.title(), page.evaluate(READ, "late file.txt")) == (name, name)


def test_the_studio_works_where_service_workers_are_refused(open_studio):
    refuse = """Object.defineProperty(navigator, "serviceWorker", { get() {
        window.wasRefused = true;
        throw new DOMException("This frame is sandboxed.", "SecurityError");
    } })"""
    page = open_studio(before=refuse)
    page.wait_for_function("() => window.wasRefused", polling=100)
    assert page.evaluate("retrovm.run(3)")["status"] == "frames"
    assert page.locator(".notice").count() == 0
