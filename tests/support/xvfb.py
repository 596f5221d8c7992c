"""A private X display, on which tests open the real window and work it like a user."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

PATIENCE_SECONDS = 20


@pytest.fixture(scope="module")
def display(request):
    """The name of a display with no window manager. It is 1280x1024 unless a test gives a size."""
    for tool in ("Xvfb", "xdotool"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    size = getattr(request, "param", "1280x1024")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture
def app_class():
    return App


@pytest.fixture
def launch(display, app_class, tmp_path):
    """Starts Python with some arguments in `tmp_path`, and returns its `App`."""
    apps = []

    def start(*arguments, **environment):
        apps.append(app_class(display, tmp_path, arguments, environment))
        return apps[-1]

    yield start
    for app in apps:
        app.process.kill()
        app.process.__exit__(None, None, None)


class App:
    python = (sys.executable,)

    def __init__(self, display, folder, arguments, environment):
        self._display = display
        self._environment = os.environ | {"DISPLAY": display, "RETROVM_HEADLESS": ""}
        self.process = subprocess.Popen(
            [*self.python, *map(str, arguments)],
            cwd=folder,
            env=self._environment | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.window = None

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        return done.stdout.strip()

    def opened(self):
        """Wait until the window is drawn. It sits at the display's corner and has the focus."""
        search = ("search", "--onlyvisible", "--name", " - retrovm$")
        self.window = self.wait(lambda: self.xdotool(*search))
        self.xdotool("windowmove", self.window, 0, 0, "windowfocus", self.window)
        self.wait(lambda: self.pixels()[0, 0].any())
        return self

    @property
    def root(self):
        return self.xdotool("search", "--maxdepth", 0, "--name", "")

    def pixels(self):
        """The whole display, indexed [y, x, channel]."""
        return np.asarray(ImageGrab.grab(xdisplay=self._display).convert("RGB"))

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline, "the window never showed that"
            time.sleep(0.02)
        return result

    def finish(self):
        """The exit status, stdout and stderr."""
        output, errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        return self.process.returncode, output, errors
