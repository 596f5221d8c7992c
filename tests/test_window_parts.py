"""The parts of the window that need no display."""

import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from PIL import Image
from pyglet.math import Vec2

from retrovm import isa
from retrovm.errors import RetroError
from retrovm.input import Controls
from retrovm.rom import Rom
from retrovm.running.session import Session, Settings
from retrovm.window.gamepads import Gamepads
from retrovm.window.keepsakes import save_numbered
from retrovm.window.keyboard import Keyboard
from retrovm.window.keymap import parse
from retrovm.window.latch import Latch
from retrovm.window.layout import BARE, BODY, Viewport, opening_size
from retrovm.window.runner import Runner

UP, LEFT, A, B, L, SELECT = 1, 4, 16, 32, 256, 2048
IDLING = [("wait", 0), ("jump", 0)]


def session_of(code, **settings):
    return Session(Rom(code=isa.encode(code)), Settings(Path("test.rom"), seed=0, **settings))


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
    runner = Runner(session, clock)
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
    runner = Runner(session, clock)
    clock.now += 1
    runner.run()
    assert session.machine.cycles > 0
    assert (session.machine.frames, runner.spare_seconds) == (0, 0)


@pytest.mark.parametrize(("code", "finished"), [(IDLING, "frames"), ([("halt", 0)], None)])
def test_the_last_frame_finishes_the_run_but_a_halt_does_not(code, finished):
    clock = Clock()
    runner = Runner(session_of(code, frames=3), clock)
    clock.now = 0.09
    runner.run()
    assert (runner.finished, runner.spare_seconds) == (finished, pytest.approx(0.01))


# Latching


@pytest.fixture
def latch():
    return Latch()


def buttons(latch, frames):
    return [latch.sample().buttons for _ in range(frames)]


def test_taps_between_frames_are_each_seen_once(latch):
    for held in (A, 0, A, 0):
        latch.hold("key", held)
    assert buttons(latch, 5) == [A, 0, A, 0, 0]


def test_a_quick_release_is_seen(latch):
    latch.hold("key", A)
    assert buttons(latch, 2) == [A, A]
    latch.hold("key", 0)
    latch.hold("key", A)
    assert buttons(latch, 3) == [0, A, A]


def test_a_button_is_held_until_its_last_source_lets_go(latch):
    latch.hold("key", A)
    latch.hold("pad", A | B)
    latch.sample()
    latch.hold("pad", 0)
    assert buttons(latch, 1) == [A]
    latch.release_all()
    assert buttons(latch, 1) == [0]


def test_a_touch_lands_where_it_began_and_then_follows(latch):
    for point in [(0, 0), (5, 6), None, (7, 8), (9, 9)]:
        latch.stylus.set(point)
    assert [latch.sample().touch for _ in range(4)] == [(0, 0), None, (7, 8), (9, 9)]


def test_a_pause_forgets_taps_but_not_what_is_held(latch):
    latch.hold("key", A | B)
    latch.hold("key", B)
    latch.type(65)
    latch.forget_taps()
    assert latch.sample() == Controls(B)


# Keyboard and gamepads


@pytest.fixture
def keyboard(latch):
    return Keyboard(parse('l = "comma"', "keys.toml"), latch)


def tap(keyboard, key, text=""):
    keyboard.press(key)
    keyboard.text(text)
    keyboard.release(key)


@pytest.mark.parametrize(
    ("wanted", "override", "expected"),
    [
        (False, None, Controls(UP | A)),
        (True, None, Controls(UP, typed=(90,))),
        (True, False, Controls(UP | A)),
        (False, True, Controls(UP, typed=(90,))),
    ],
)
def test_a_letter_is_a_button_or_text_never_both(keyboard, latch, wanted, override, expected):
    keyboard.rom_wants_text, keyboard.override = wanted, override
    tap(keyboard, "z", "z")
    tap(keyboard, "up")
    assert latch.sample() == expected


def test_what_is_typed(keyboard, latch):
    keyboard.rom_wants_text = True
    for key, text in [("1", "1"), ("key47", "é"), ("key20", "ß"), ("enter", "\r")]:
        tap(keyboard, key, text)
    keyboard.press("rshift")
    tap(keyboard, "z", "Z")
    tap(keyboard, "backspace", "\b")
    assert latch.sample() == Controls(typed=(49, 13, 122, 256))


def test_the_key_that_opened_a_prompt_does_not_type_into_it(keyboard, latch):
    keyboard.press("z")
    keyboard.rom_wants_text = True
    keyboard.text("z")
    keyboard.release("z")
    assert [latch.sample(), latch.sample()] == [Controls(A), Controls()]


def test_a_key_that_shift_renames_does_not_stick(keyboard, latch):
    keyboard.press("comma")
    keyboard.press("rshift")
    keyboard.release("less")
    assert buttons(latch, 2) == [L | SELECT, SELECT]


def test_a_gamepad_comes_plays_and_goes(latch):
    gamepads, pad = Gamepads(latch), Mock()
    gamepads.on_connect(pad)
    pad.push_handlers.assert_called_once_with(gamepads)
    gamepads.on_button_press(pad, "a")
    gamepads.on_button_press(pad, "guide")
    gamepads.on_trigger_motion(pad, "lefttrigger", 0.9)
    gamepads.on_dpad_motion(pad, Vec2(0, 1))
    gamepads.on_stick_motion(pad, "leftstick", Vec2(-0.8, -0.2))
    assert buttons(latch, 1) == [A | L | UP | LEFT]
    gamepads.on_disconnect(pad)
    assert buttons(latch, 1) == [0]


def test_a_gamepad_that_cannot_be_opened_is_ignored(latch):
    pad = Mock(open=Mock(side_effect=PermissionError))
    Gamepads(latch).on_connect(pad)
    pad.push_handlers.assert_not_called()


# Geometry


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((440, 456), (BODY, 1, 0, 0)),
        ((1920, 1012), (BODY, 2, 520, 50)),
        ((880, 800), (BARE, 2, 184, 4)),
        ((300, 900), (BARE, 1, 22, 252)),
        ((56, 96), (BARE, 1, -100, -150)),
    ],
)
def test_the_largest_whole_scale_is_centred(size, expected):
    assert Viewport.fit(*size)[:4] == expected


@pytest.mark.parametrize(
    ("pointer", "touch"),
    [
        # In a window of 1000x1001, the touch screen spans x 244-755 and, upward, y 77-460.
        ((244, 460), (0, 0)),
        ((245.9, 459.0), (0, 0)),
        ((246, 458.9), (1, 1)),
        ((755, 77), (255, 191)),
        ((753, 79), (254, 190)),
        ((-30.5, 5000), (0, 0)),
        ((5000, -0.5), (255, 191)),
    ],
)
def test_the_pointer_maps_through_the_viewport_and_clamps(pointer, touch):
    assert BODY.bottom.nearest(*Viewport.fit(1000, 1001).locate(*pointer)) == touch


@pytest.mark.parametrize(
    ("desktop", "scale", "size"),
    [
        ((1366, 768), None, (440, 456)),
        ((1920, 1080), None, (880, 912)),
        ((1920, 1080), 1, (440, 456)),
        ((1440, 900), 2, (512, 792)),
        ((1920, 1080), 16, (880, 912)),
    ],
)
def test_the_window_opens_within_the_desktop(desktop, scale, size):
    assert opening_size(*desktop, scale) == size


def test_a_screenshot_never_overwrites(tmp_path):
    machine = session_of(IDLING).machine
    (tmp_path / "game-001.png").write_text("mine")
    assert save_numbered(machine, tmp_path / "game") == tmp_path / "game-002.png"
    assert (tmp_path / "game-001.png").read_text() == "mine"
    with Image.open(tmp_path / "game-002.png") as image:
        assert image.size == (256, 384)
    with pytest.raises(RetroError, match="cannot write it"):
        save_numbered(machine, tmp_path / "absent" / "game")
