"""Typing, the keys' focus and gamepads on an exported page, in a real Chromium."""

import pytest

from retrovm import charset
from retrovm.host.program import open_program
from retrovm.web import document, exporter

from support.browser import DESKTOP, PHONE, wait_until_ready

PROGRAMS = {
    "buttons": "@L\nCLS:?BUTTON():VSYNC 1:GOTO @L",
    "ask": 'LINPUT A$:CLS:?"<";A$;">"',
    "keys": '@L\nA$=A$+INKEY$():CLS:?"<";A$;">":VSYNC 1:GOTO @L',
    "keys_then_ask": '@L\nK$=INKEY$():VSYNC 1:IF BUTTON()!=32 THEN @L\nLINPUT A$:CLS:?"<";A$;">"',
}
UP, DOWN, LEFT, RIGHT, A, B, X, Y, L, R, START = (1 << bit for bit in range(11))
DEVICES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")

    def page_of(name):
        path = folder / f"{name}.html"
        if not path.exists():
            (folder / f"{name}.bas").write_text(PROGRAMS[name])
            game = exporter.prepare(open_program(folder / f"{name}.bas")).to_json()
            path.write_text(document.html(game), encoding="utf-8")
        return path

    return page_of


@pytest.fixture
def play(open_page, page_of):
    def play(name, **options):
        page = open_page(page_of(name), **options)
        first_line(page, 10)
        return page

    return play


def first_line(page, frames):
    """Runs that many frames, between two refreshes of the display."""
    page.evaluate("new Promise(requestAnimationFrame)")
    codes = page.evaluate("frames => retrovm.run(frames).top[0]", frames)
    page.evaluate("new Promise(requestAnimationFrame)")
    return charset.decode(code for code in codes if code)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def compose(page, *stages):
    session = page.context.new_cdp_session(page)
    for text in stages:
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        session.send("Input.imeSetComposition", {"text": text} | caret)


def test_keys_type_capitals_while_the_program_asks_for_text(open_page, page_of):
    page = open_page(page_of("ask"), "seed=1")
    page.wait_for_selector("#status [aria-label=TYPING]")
    press(page, "z", "Shift+X", "Space", "q", "Backspace", "7", "Enter")
    assert first_line(page, 30) == "<ZX 7>"
    assert page.text_content("#status").strip() == "ENDED"


def test_caps_lock_lets_small_letters_through(play):
    page = play("keys")
    for key in ({"key": "Z"}, {"key": "z", "shiftKey": True}):
        event = key | {"code": "KeyZ", "modifierCapsLock": True}
        page.evaluate("event => dispatchEvent(new KeyboardEvent('keydown', event))", event)
    assert first_line(page, 5) == "<zZ>"


def test_pasted_text_becomes_the_consoles(play):
    page = play("ask")
    page.evaluate(
        """text => addEventListener("copy", (event) => {
            event.clipboardData.setData("text/plain", text);
            event.preventDefault();
        })""",
        "it\u2019s \u201c\uff41\u201dがパ漢\r\n",
    )
    press(page, "ControlOrMeta+c", "ControlOrMeta+v")
    assert first_line(page, 30) == '<IT\'S "A"ｶﾞﾊﾟ>'


def test_a_phones_keyboard_types(play):
    page = play("ask", device=PHONE)
    page.tap("#type")
    compose(page, "car")
    page.keyboard.insert_text("cut")  # The keyboard corrects the word.
    page.keyboard.insert_text("が")
    press(page, "Backspace", "s", "Enter")
    assert first_line(page, 30) == "<CUTS>"


@DEVICES
def test_an_input_method_types_its_word_once(play, device):
    page = play("keys", device=device)
    if device is PHONE:
        page.tap("#type")
    compose(page, "\uff47", "が", "が\uff4d", "がむ")
    page.keyboard.insert_text("ガム")
    assert first_line(page, 10) == "<ｶﾞﾑ>"


@DEVICES
def test_the_keyboard_button_leaves_a_game_without_text_playable(play, device):
    page = play("buttons", device=device)
    page.click("#type")
    press(page, "z")
    assert int(first_line(page, 1)) == A


def test_a_choice_of_buttons_ends_at_an_input(play):
    page = play("keys_then_ask")
    press(page, "F3", "x")
    for _ in range(4):
        first_line(page, 8)
    press(page, "s", "a", "m", "Enter")
    assert first_line(page, 30) == "<SAM>"


def test_a_game_key_takes_the_focus_back_from_a_tool(play):
    page = play("buttons")
    page.focus("#mute")
    press(page, "ArrowUp", "Space")
    assert int(first_line(page, 1)) == UP | A


@pytest.mark.parametrize("first_keys", [[], ["F1"]], ids=["playing", "help"])
def test_keys_do_not_scroll_a_page_around_the_game(open_page, page_of, first_keys):
    outer = page_of("buttons").with_name("outer.html")
    outer.write_text(
        '<body style="height: 9000px"><iframe src="buttons.html#paused" width=600 height=600>'
    )
    page = open_page(outer, wait=False)
    inner = page.frames[1]
    wait_until_ready(inner)
    inner.click("#upper")
    # Browsers differ in whether they pass scrolling on, so they must be left no key to act on.
    inner.evaluate("""() => {
        window.left = [];
        addEventListener("keydown", (event) => event.defaultPrevented || left.push(event.code));
    }""")
    press(page, *first_keys, "ArrowDown", "Space", "PageDown", "Home", "End", "F9")
    assert inner.evaluate("left") == ["F9"]
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("mapping", "expected"), [("standard", LEFT | B | START | UP), ("", LEFT | B)]
)
def test_a_gamepad_presses_the_buttons_that_are_known(play, mapping, expected):
    buttons = "Array.from({length: 16}, (_, n) => ({pressed: [1, 9, 12].includes(n)}))"
    pad = f"{{mapping: '{mapping}', axes: [-1, 0.2], buttons: {buttons}}}"
    page = play("buttons", before=f"navigator.getGamepads = () => [null, {pad}]")
    assert int(first_line(page, 1)) == expected
