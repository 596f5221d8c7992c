"""Keys, gamepads and the latch that keeps their presses, with no display."""

import random
from unittest.mock import Mock

import pytest
from pyglet.math import Vec2

from retrovm import charset
from retrovm.input import Controls
from retrovm.window.gamepads import Gamepads
from retrovm.window.keyboard import Keyboard
from retrovm.window.keymap import parse
from retrovm.window.latch import Latch
from retrovm.window.places import HostKey

UP, DOWN, LEFT, RIGHT, A, B, L = 1, 2, 4, 8, 16, 32, 256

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


@pytest.mark.parametrize(("first", "second"), [(LEFT, RIGHT), (RIGHT, LEFT), (UP, DOWN)])
def test_the_later_of_two_opposites_wins_until_it_is_let_go(latch, first, second):
    latch.hold("key", first)
    assert buttons(latch, 1) == [first]
    latch.hold("pad", second)
    latch.hold("key", first | A)
    assert (latch.held, buttons(latch, 2)) == (second | A, [second | A] * 2)
    latch.hold("pad", 0)
    assert buttons(latch, 1) == [first | A]


def test_opposite_taps_within_a_frame_take_turns(latch):
    for source, held in [("key", LEFT | UP), ("mouse", RIGHT), ("mouse", 0), ("key", 0)]:
        latch.hold(source, held)
    assert buttons(latch, 3) == [LEFT | UP, RIGHT, 0]


def test_no_frame_ever_sees_opposites(latch):
    chance, seen = random.Random(1), set()
    for _ in range(2000):
        latch.hold(chance.randrange(3), chance.randrange(16) & chance.randrange(16))
        seen.update(buttons(latch, chance.randrange(3)))
    assert seen == {tilt | lean for tilt in (0, UP, DOWN) for lean in (0, LEFT, RIGHT)}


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


Z, ARROW, RSHIFT = HostKey(52, "z", "z"), HostKey(111, "up"), HostKey(62, "rshift")


def tap(keyboard, key, text=""):
    keyboard.press(key)
    keyboard.text(text, key.code)
    keyboard.release(key.code)


@pytest.mark.parametrize(
    ("wanted", "chosen", "expected"),
    [
        (False, False, Controls(UP | A)),
        (True, False, Controls(UP, typed=(90,))),
        (True, True, Controls(UP | A)),
    ],
)
def test_a_letter_is_a_button_or_text_never_both(keyboard, latch, wanted, chosen, expected):
    keyboard.rom_wants_text, keyboard.prefers_buttons = wanted, chosen
    tap(keyboard, Z, "z")
    tap(keyboard, ARROW)
    assert latch.sample() == expected


def test_what_is_typed(keyboard, latch):
    keyboard.rom_wants_text = True
    for name, text in [("1", "1"), ("key47", "é"), ("key20", "ß"), ("enter", "\r")]:
        tap(keyboard, HostKey(1, name), text)
    keyboard.press(RSHIFT)
    tap(keyboard, Z, "Z")
    tap(keyboard, HostKey(22, "backspace"), "\b")
    assert latch.sample() == Controls(typed=(49, 13, 90, 256))


def test_caps_lock_lets_small_letters_through(keyboard, latch):
    keyboard.rom_wants_text = keyboard.caps_lock = True
    tap(keyboard, Z, "Z")
    keyboard.paste("Hi")
    keyboard.press(RSHIFT)
    tap(keyboard, Z, "z")
    assert bytes(latch.sample().typed) == b"zHiZ"


def test_pasted_text_becomes_the_consoles(keyboard, latch):
    keyboard.rom_wants_text = True
    keyboard.paste("it\u2019s \u201c\uff41\u201d\r\nがパー漢か\u3099")
    assert charset.decode(latch.sample().typed) == 'IT\'S "A"↵ｶﾞﾊﾟｰｶﾞ'


@pytest.mark.parametrize(
    ("wants_text", "shows_caret", "types_later"),
    [(True, False, False), (False, False, True), (True, True, True)],
)
def test_a_choice_of_buttons_ends_with_the_asking_or_at_an_input(
    keyboard, wants_text, shows_caret, types_later
):
    keyboard.prefers_buttons = True
    keyboard.follow_rom(wants_text, shows_caret)
    keyboard.follow_rom(True, False)
    assert keyboard.typing == types_later


def test_the_key_that_opened_a_prompt_does_not_type_into_it(keyboard, latch):
    keyboard.press(Z)
    keyboard.rom_wants_text = True
    keyboard.text("z", Z.code)
    keyboard.release(Z.code)
    assert [latch.sample(), latch.sample()] == [Controls(A), Controls()]


def test_a_key_that_is_renamed_while_held_stays_what_it_was(keyboard, latch):
    keyboard.press(HostKey(59, "comma", "comma"))
    keyboard.press(HostKey(59, "up"))
    assert buttons(latch, 2) == [L, L]
    keyboard.release(59)
    assert buttons(latch, 1) == [0]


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
