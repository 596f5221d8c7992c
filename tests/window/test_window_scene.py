"""What the window's picture shows, in every layout."""

import numpy as np
import pytest
from PIL import Image

from retrovm.input import BUTTON_BITS, BUTTON_NAMES
from retrovm.window.body import BodyState
from retrovm.window.help import help_pages
from retrovm.window.hotkeys import CODE_HOTKEYS, HOTKEYS
from retrovm.window.keymap import keys_for, parse
from retrovm.window.layout import ARRANGEMENTS, LAYOUTS, Rect
from retrovm.window.lettering import close_print, small_print, write
from retrovm.window.scene import MAROON, Card, Scene, wrap
from retrovm.window.theme import LIT, PRINT

RED, BLUE = (255, 0, 0), (0, 0, 255)
PIXELS = np.array([[RED] * 256] * 192 + [[BLUE] * 256] * 192, np.uint8)
BODY_STATE = BodyState("Game", "F1 help", 0, False, "")
EVERY_LAYOUT = pytest.mark.parametrize(
    "layout",
    [layout for pair in LAYOUTS.values() for layout in pair],
    ids=lambda layout: f"{layout.arrangement} {layout.width}",
)


def picture(layout, *cards, **panel):
    return Scene(layout, BODY_STATE._replace(**panel), cards).draw(PIXELS)


def where(image, colour):
    return (np.array(image) == Image.new("RGB", (1, 1), colour).getpixel((0, 0))).all(axis=2)


def reads(image, text, colour, within=None, is_close=False):
    """Whether the text is written whole, in that colour."""
    if within:
        image = image.crop((within.x, within.y, within.x + within.width, within.y + within.height))
    sample = Image.new("RGB", (8 * len(text), 8))
    if is_close:
        mask = close_print(text, 1000)
        sample = Image.new("RGB", mask.size)
        sample.paste(colour, mask=mask)
    else:
        write(sample, 0, 0, text, colour)
    wanted = ["".join(map(str, row)) for row in where(sample, colour).astype(int)]
    rows = [(row.astype(np.uint8) + ord("0")).tobytes().decode() for row in where(image, colour)]
    busiest = max(range(8), key=lambda row: wanted[row].count("1"))
    for y in range(len(rows) - 7):
        x = -1
        while (x := rows[y + busiest].find(wanted[busiest], x + 1)) >= 0:
            if all(rows[y + row].startswith(wanted[row], x) for row in range(8)):
                return True
    return False


@EVERY_LAYOUT
def test_each_screen_is_shown_whole_or_not_at_all(layout):
    image = picture(layout)
    expected = {"top": (1, 0), "bottom": (0, 1)}.get(layout.arrangement, (1, 1))
    assert tuple(where(image, colour).sum() / (256 * 192) for colour in (RED, BLUE)) == expected


@EVERY_LAYOUT
def test_painting_the_screens_over_an_old_picture_gives_the_new_one(layout):
    scene = Scene(layout, BODY_STATE, ())
    shown = np.array(scene.draw(PIXELS))
    pixels = np.random.default_rng(1).integers(256, size=(384, 256, 4), dtype=np.uint8)
    for x, y, screen in scene.screens(pixels):
        shown[y : y + 192, x : x + 256] = screen[..., :3]
    assert np.array_equal(shown, scene.draw(pixels))


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_a_key_is_printed_beside_its_own_button(arrangement):
    body, _ = LAYOUTS[arrangement]
    labels = dict(zip(BUTTON_NAMES, "123456789JKM", strict=True))
    image = picture(body, keys=tuple(labels.items()))
    for name, button in body.buttons:
        column = Rect(button.centre[0] - 6, button.y - 12, 12, button.height + 26)
        assert reads(image, labels[name], LIT, column), name


@EVERY_LAYOUT
def test_a_newcomer_can_see_that_a_is_z_unless_keys_type(layout):
    keys = (("a", "Z"), ("b", "X"), ("x", "A"), ("y", "S"), ("l", "Q"), ("r", "W"))
    image = picture(layout, keys=keys)
    assert all(reads(image, key, LIT) for _, key in keys)
    assert reads(image, "F1 help", PRINT)
    assert not reads(picture(layout, keys=keys, typing=True), "Z", LIT)


@EVERY_LAYOUT
def test_long_key_names_leave_the_lamps_readable(layout):
    keys = tuple((name, "NUM_SUBTRACT") for name in BUTTON_NAMES)
    assert reads(picture(layout, keys=keys, status="PAUSED"), "PAUSED", LIT)


def test_small_print_stops_at_a_whole_letter():
    mask = np.array(small_print("lift", 10))
    rows = ["".join(".#"[bool(pixel)] for pixel in row) for row in mask]
    assert rows == ["#...###", "#....#.", "#....#.", "#....#.", "###.###"]


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_a_held_button_lights_up_and_the_slot_is_shown(arrangement):
    body, _ = LAYOUTS[arrangement]
    image = picture(body, held=BUTTON_BITS["y"], slot=7)
    lit = where(image, LIT)
    assert [name for name, box in body.buttons if lit[box.y + 3, box.centre[0]]] == ["y"]
    assert reads(image, "SLOT 7", "#58a7a6")


@EVERY_LAYOUT
def test_the_help_shows_every_hotkey_and_button(layout):
    last_key = "apostrophe (place:minus)"
    image = picture(layout, *help_pages(layout, parse('b = "j"', "keys.toml"), last_key))
    for label in [hotkey.help for hotkey in HOTKEYS.values()] + ["Select", "Stylus", "Step over"]:
        assert reads(image, label, PRINT, is_close=True), label
    for key in ("F7", "F11", "TAB", "RSHIFT", "J", "O  P", "[  ]", last_key):
        assert reads(image, key, LIT, is_close=True), key


@pytest.mark.parametrize("name", CODE_HOTKEYS)
def test_the_help_has_each_key_of_the_code_view(name):
    layout, _ = LAYOUTS["top"]
    usual, rebound = (parse(text, "keys.toml") for text in ("", f'{name} = "7"'))
    assert help_pages(layout, rebound, "") != help_pages(layout, usual, "")


@EVERY_LAYOUT
def test_the_help_hides_the_game_and_its_rows_do_not_touch(layout):
    pages = help_pages(layout, parse("", "keys.toml"), "f1")
    image = picture(layout, *pages)
    over_black = Scene(layout, BODY_STATE, tuple(pages)).draw(np.zeros_like(PIXELS))
    assert image == over_black
    for x, y, width, height in (layout.top, layout.bottom):
        ink = (where(image, PRINT) | where(image, LIT))[y : y + height, x : x + width]
        rows = "".join("#" if row.any() else " " for row in ink)
        assert max(map(len, rows.split())) == 8  # This is the height of one letter with a tail.
        assert rows[0] == rows[-1] == " "


@EVERY_LAYOUT
def test_a_notice_does_not_hide_a_fault(layout):
    fault = Card(layout.bottom, "FAULT", "division by zero\n\nF4 reset", MAROON)
    image = picture(layout, fault, Card(layout.top, "", "Saved game.state"))
    for text in ("division by zero", "F4 reset", "Saved game.state"):
        assert reads(image, text, PRINT), text


def test_a_key_map_keeps_the_keys_that_newer_hotkeys_have_by_default():
    keymap = parse('l = "pageup"\nr = "pagedown"\nmute = "f7"\nstart = "f11"', "keys.toml")
    mine = [keys_for(keymap, action) for action in ("l", "r", "mute", "start")]
    assert mine == [["pageup"], ["pagedown"], ["f7"], ["f11"]]
    for hotkey in ("previous_slot", "next_slot", "layout", "full_screen"):
        assert keys_for(keymap, hotkey) == []


@pytest.mark.parametrize("before", [0, 3, 20, 28, 60])
@pytest.mark.parametrize("after", [0, 10, 60])
def test_the_caret_stays_under_the_mistake(before, after):
    source = "    " + "a" * before + "Wrong" + " b" * after
    _, shown, caret = wrap(f"error\n{source}\n{' ' * (4 + before)}^")
    assert shown[caret.index("^") :].startswith("Wrong")
    assert len(shown) <= 30


@EVERY_LAYOUT
def test_a_caption_is_whole_and_hides_nothing_of_the_screens(layout):
    image = picture(layout, caption="Back at frame 123456", status="PAUSED")
    assert reads(image, "Back at frame 123456", LIT if layout.strip else PRINT)
    for colour in (RED, BLUE):
        assert (where(image, colour) == where(picture(layout), colour)).all()
