"""The parts of the window that need no display."""

import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from retrovm import isa
from retrovm.errors import RetroError
from retrovm.host.program import Program
from retrovm.rom import Rom
from retrovm.session.session import Session, Settings
from retrovm.window.hotkey_files import HotkeyFiles, save_numbered
from retrovm.window.runner import FrameRunner

IDLING = [("wait", 0), ("jump", 0)]


def session_of(code, **settings):
    program = Program.of_rom(Rom(code=isa.encode(code)), Path("test.rom"))
    return Session(program, Settings(seed=0, **settings))


def test_importing_the_package_is_light():
    script = "import sys, retrovm.window; print({'pyglet', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


# Time


class Clock:
    def __init__(self, tick=0.0):
        self.now, self.tick = 0.0, tick

    def __call__(self):
        self.now += self.tick
        return self.now


def frames_after(steps, speed=1):
    session, clock = session_of(IDLING), Clock()
    runner = FrameRunner(session, clock)
    runner.speed = speed
    for seconds in steps:
        clock.now += seconds
        runner.run()
    return session.machine.frames


@pytest.mark.parametrize("hertz", [24, 50, 59, 60, 75, 144, 1000])
def test_sixty_frames_a_second_at_any_rate_of_turns(hertz):
    assert frames_after([0.001] + [1 / hertz] * (10 * hertz)) == 600


def test_a_stall_is_not_made_up():
    assert frames_after([30.001, 0.001, 0.001]) == 6


def test_pause_and_fast_forward():
    assert [frames_after([0.0501] * 20, speed) for speed in (0, 8)] == [0, 480]


def test_a_turn_ends_in_the_middle_of_a_huge_frame():
    session, clock = session_of([("jump", 0)], clock=10**9), Clock(tick=0.005)
    runner = FrameRunner(session, clock)
    clock.now += 1
    runner.run()
    assert session.machine.cycles > 0
    assert (session.machine.frames, runner.spare_seconds) == (0, 0)


@pytest.mark.parametrize(("code", "finished"), [(IDLING, "frames"), ([("halt", 0)], None)])
def test_the_last_frame_finishes_the_run_but_a_halt_does_not(code, finished):
    clock = Clock()
    runner = FrameRunner(session_of(code, frames=3), clock)
    clock.now = 0.09
    runner.run()
    assert (runner.finished, runner.spare_seconds) == (finished, pytest.approx(0.01))


# Files that hotkeys make


def test_a_screenshot_never_overwrites(tmp_path):
    machine = session_of(IDLING).machine
    (tmp_path / "game-001.png").write_text("mine")
    assert save_numbered(machine, tmp_path / "game") == tmp_path / "game-002.png"
    assert (tmp_path / "game-001.png").read_text() == "mine"
    with Image.open(tmp_path / "game-002.png") as image:
        assert image.size == (256, 384)
    with pytest.raises(RetroError, match="cannot write it"):
        save_numbered(machine, tmp_path / "absent" / "game")


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return session_of(IDLING)


def test_each_slot_keeps_its_own_state(session):
    hotkey_files = HotkeyFiles(session)
    session.machine.run(frames=3)
    assert hotkey_files.save_state() == "Saved test.state"
    session.machine.run(frames=4)
    assert hotkey_files.next_slot() == "Slot 2: empty"
    with pytest.raises(RetroError, match="Slot 2 is empty"):
        hotkey_files.load_state()
    assert hotkey_files.save_state() == "Saved test.2.state"

    os.utime("test.state", (0, datetime(2013, 5, 6, 7, 8).timestamp()))
    assert hotkey_files.previous_slot() == "Slot 1: saved 2013-05-06 07:08"
    hotkey_files.load_state()
    assert session.machine.frames == 3
    hotkey_files.next_slot()
    hotkey_files.load_state()
    assert session.machine.frames == 7


def test_the_slots_go_round(session):
    hotkey_files = HotkeyFiles(session)
    assert hotkey_files.previous_slot() == "Slot 9: empty"
    assert hotkey_files.next_slot() == "Slot 1: empty"


def test_a_slot_from_another_build_runs_its_own_rom_and_says_so(session):
    HotkeyFiles(session).save_state()
    rebuilt = session_of([("halt", 0)])
    first, second = HotkeyFiles(rebuilt).load_state().split("\n", 1)
    assert first == "Loaded test.state"
    assert "its own ROM" in second
    assert rebuilt.machine.run(frames=2) == "frames"
