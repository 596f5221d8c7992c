"""The window's event loop: how a run ends, and what it outlives."""

import os
import pty
import signal
import subprocess
import sys
import termios
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from retrovm import assemble
from retrovm.cli import debug_prompt
from retrovm.host.program import Program
from retrovm.session.session import Session, Settings
from retrovm.window import cocoa
from retrovm.window.runner import FrameRunner

from support import cli
from support.screens import COUNTER, shows

MAIN = "from retrovm.cli.main import retrovm; raise SystemExit(retrovm())"
FILES = ("--seed", 1, "--record", "run.rec", "--gif", "run.gif", "--wav", "run.wav")


@pytest.fixture(autouse=True)
def counter(tmp_path):
    (tmp_path / "count.asm").write_text(COUNTER)


def assert_files_show(folder, digit):
    replayed = cli(folder / "count.asm", "--json", "--replay", folder / "run.rec")
    assert replayed.json["top"][0][0] == ord(str(digit))
    assert (folder / "run.gif").read_bytes().startswith(b"GIF")
    assert (folder / "run.wav").read_bytes().startswith(b"RIFF")


# Ending


@pytest.mark.parametrize(("source", "ending"), [("halt", "halted"), ("drop", "fault")])
def test_after_a_halt_or_a_fault_the_run_lasts_as_long_as_its_frames(tmp_path, source, ending):
    session = Session(
        Program.of_rom(assemble(source), tmp_path / "a.asm"), Settings(seed=1, frames=60)
    )
    clock = Mock(return_value=0)
    runner = FrameRunner(session, clock)
    finished = []
    for clock.return_value in (0.02, 0.9, 1.1):
        runner.run()
        finished.append(runner.finished)
    assert finished == [None, None, ending]


def test_frames_closes_the_window_of_a_halted_rom(launch, tmp_path):
    (tmp_path / "halt.asm").write_text("halt")
    assert launch("-m", "retrovm", "halt.asm", "--seed", 1, "--frames", 5).finish() == (0, "", "")


def test_an_error_in_a_turn_is_raised_though_native_code_would_swallow_it(launch):
    script = """if True:
        import contextlib, pyglet
        from retrovm.window import loop
        def swallowing_idle(idle=pyglet.app.event_loop.idle):
            with contextlib.suppress(Exception):
                return idle()
            return 0
        pyglet.app.event_loop.idle = swallowing_idle
        loop.run(lambda: 1 / 0, recover=lambda error: False)"""
    status, _, errors = launch("-c", script).finish()
    assert status == 1 and "ZeroDivisionError" in errors


# macOS

# What pyglet's Cocoa back end does when it is imported.
LIKE_COCOA = """if True:
    import os, signal, sys
    class Finder:
        def find_spec(self, name, *_):
            if name == "pyglet.app":
                for number in (signal.SIGINT, signal.SIGTERM):
                    signal.signal(number, lambda *_: os._exit(0))
    sys.meta_path.insert(0, Finder())
"""


@pytest.mark.parametrize(
    ("command", "number"), [((), signal.SIGINT), (("debug",), signal.SIGTERM)], ids=["run", "debug"]
)
def test_a_signal_leaves_the_files_though_pyglet_takes_it_over(launch, tmp_path, command, number):
    app = launch("-c", LIKE_COCOA + MAIN, *command, "count.asm", *FILES).opened()
    print("continue", file=app.process.stdin, flush=True)
    shows(app, 0)
    app.xdotool("key", "z")
    shows(app, 1)
    app.process.send_signal(number)
    assert app.process.wait(20) == 130
    assert_files_show(tmp_path, 1)


def test_cmd_q_closes_the_window_instead_of_terminating(monkeypatch):
    methods, back_end, close_window = {}, Mock(), Mock()

    def method(encoding):
        return lambda function: methods.update({(function.__name__, encoding): function})

    back_end.cocoapy.NSUIntegerEncoding = b"L"
    back_end._AppDelegate_Implementation._AppDelegate = SimpleNamespace(method=method)
    monkeypatch.setitem(sys.modules, "pyglet.app.cocoa", back_end)
    cocoa.redirect_quit(close_window)
    application = back_end.NSApplication.sharedApplication()
    application.setDelegate_.assert_called_with(application.delegate())
    close_window.assert_not_called()
    assert methods["applicationShouldTerminate_", b"L@"](None, None) == 0
    close_window.assert_called_once()


# Gamepads and sound

# Each fails inside a module that has the name of one of pyglet's.
BROKEN_DEVICES = {
    "manager": ("pyglet.input", "pyglet.input.ControllerManager = fail; Path.exists = bool"),
    "polling": ("pyglet.input.linux.evdev", "platform_event_loop.select_devices.add(Device())"),
    "gamepad thread": ("pyglet.input.win32.xinput", "Timer(0.1, fail).start()"),
    "sound thread": ("pyglet.media.player_worker_thread", "Timer(0.1, fail).start()"),
}


def run_with_device(launch, module, breakage):
    device = f"""if True:
        import pyglet.input
        from pathlib import Path
        from threading import Timer
        from pyglet.app import platform_event_loop
        def fail(*_): raise RuntimeError("unplugged")
        class Device:
            select, poll = fail, lambda self: True
        {breakage}"""
    script = f"""if True:
        from retrovm.window.gamepads import Gamepads
        def watch(self, real=Gamepads.watch):
            exec({device!r}, dict(__name__={module!r}))
            real(self)
        Gamepads.watch = watch
        {MAIN}"""
    return launch("-c", script, "count.asm", "--seed", 1, "--frames", 20).finish()


@pytest.mark.parametrize("name", BROKEN_DEVICES)
def test_the_run_outlives_a_broken_device(launch, name):
    assert run_with_device(launch, *BROKEN_DEVICES[name]) == (0, "", "")


def test_an_error_elsewhere_is_not_hidden(launch):
    status, _, errors = run_with_device(launch, "elsewhere", BROKEN_DEVICES["polling"][1])
    assert status == 1 and "unplugged" in errors


def test_after_a_suspension_the_sound_asks_for_no_more_than_usual(launch):
    script = """if True:
        from pyglet.media.drivers.silent.adaptation import SilentAudioPlayer
        from retrovm.window import speaker
        speaker.SilentDriver = type(None)  # so that the silent driver passes for a sound card
        stream = speaker.Speaker()._stream
        class Player:
            time, last_seek_time = 60, 0  # A minute has passed, in which nothing was played.
        player, asked = Player(), []
        stream.backlog.take = lambda size: asked.append(size) or bytes(size)
        card = SilentAudioPlayer(None, stream, player)
        for _ in range(20):
            card._get_and_compensate_audio_data(4096, 0)
        print(set(asked))"""
    assert launch("-c", script).finish() == (0, "{4096}\n", "")


# The debugger


def test_the_debugger_outlives_ctrl_c_and_its_window(launch):
    app = launch("-m", "retrovm", "debug", "count.asm", "--seed", 1).opened()
    print("continue", file=app.process.stdin, flush=True)
    shows(app, 0)
    app.process.send_signal(signal.SIGINT)
    app.xdotool("key", "Escape")
    app.wait(lambda: not app.pixels().any())
    print("print 6 * 7007", file=app.process.stdin, flush=True)
    status, output, errors = app.finish()
    assert (status, errors) == (0, "") and "42042" in output


def test_sigterm_is_not_lost_where_exceptions_are(tmp_path):
    script = f"""if True:
        import ctypes, signal
        from retrovm.session.history import History
        def run(*arguments, real=History.run, **options):
            ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGTERM))()
            return real(*arguments, **options)
        History.run = run
        {MAIN}"""
    command = [sys.executable, "-c", script, "debug", "count.asm", *map(str, FILES)]
    done = subprocess.run(
        command, cwd=tmp_path, input="frame 9\nprint 6 * 7007\n", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (130, "") and "42042" not in done.stdout
    assert_files_show(tmp_path, 0)


@pytest.mark.parametrize("headless", ["1", ""], ids=["alone", "beside a window"])
def test_sigterm_at_the_prompt_leaves_the_terminal_as_it_was(tmp_path, display, headless):
    ours, theirs = pty.openpty()
    modes = termios.tcgetattr(theirs)
    command = [sys.executable, "-m", "retrovm", "debug", "count.asm", *map(str, FILES)]
    environment = os.environ | {"DISPLAY": display, "RETROVM_HEADLESS": headless}
    process = subprocess.Popen(command, cwd=tmp_path, env=environment, stdin=theirs, stdout=theirs)
    try:
        shown = b""
        while debug_prompt.PROMPT.strip().encode() not in shown:
            shown += os.read(ours, 1024)
        process.terminate()
        assert process.wait(20) == 130
        assert termios.tcgetattr(theirs) == modes and (tmp_path / "run.rec").exists()
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
