"""Real key codes on a private display, under several keyboard layouts."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from retrovm.input import BUTTON_BITS

from support import ROOT, cli

# X11's codes for these keys of a US keyboard.
Z, X, A, S, Q, W, Y, B, E = 52, 53, 38, 39, 24, 25, 29, 56, 26
ONE, COMMA, APOSTROPHE, SPACE, TAB, ENTER = 10, 59, 48, 65, 23, 36
LSHIFT, RSHIFT, LALT, CAPS_LOCK, F4, LEFT, RIGHT = 50, 62, 64, 66, 70, 113, 114

BUTTONS = {Z: "a", X: "b", A: "x", S: "y", Q: "l", W: "r"}
# What is printed on those six keys. The console's font has no Cyrillic.
LAYOUTS = {
    "us": "ZXASQW",
    "ru": "ZXASQW",
    "fr": "WXQSAZ",
    "de": "YXASQW",
    "us(dvorak)": ";QAO',",
    "us(intl)": "ZXASQW",
}

# Shows the first two keys that are typed, and then which of A, B, X and Y were pressed, as a byte.
ECHO = """
main:
    wait
    [top_text + 2] loadb  pressed or  [top_text + 2] storeb
    pressed BUTTON_X and if  1000000 set typing_until  endif
    keys_typed 2 lt if  jump main  endif
    key_queue loadb  top_text storeb
    [key_queue + 2] loadb  [top_text + 1] storeb
done:
    halt
"""


class Typist:
    """Works the keys of tests/support/key_probe.py."""

    def __init__(self, display, probe):
        self._environment, self._probe = os.environ | {"DISPLAY": display}, probe

    def layout(self, name):
        self.run("setxkbmap", "-layout", name)

    def setup(self, layout, keys="", typing=False):
        self.layout(layout)
        self.look(keys=keys, typing=typing)

    def down(self, *codes):
        return self._send("keydown", codes)

    def up(self, *codes):
        return self._send("keyup", codes)

    def tap(self, *codes):
        return self._send("key", codes)

    def look(self, **settings):
        print(json.dumps(settings), file=self._probe.stdin, flush=True)
        return SimpleNamespace(**json.loads(self._probe.stdout.readline()))

    def _send(self, action, codes):
        self.run("xdotool", action, "--delay", "0", *map(str, codes))
        return self.look()

    def run(self, *command):
        subprocess.run(command, env=self._environment, check=True)


@pytest.fixture(scope="module")
def typist(display):
    if not shutil.which("setxkbmap"):
        pytest.skip("setxkbmap is not installed")
    with subprocess.Popen(
        [sys.executable, ROOT / "tests/support/key_probe.py"],
        env=os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as probe:
        typist = Typist(display, probe)
        typist.setup("us")
        typist.tap(LSHIFT)  # Xvfb takes a layout for good only once a key has been pressed.
        yield typist


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_keys_are_the_same_buttons_on_every_layout(typist, layout):
    typist.setup(layout)
    assert {code: typist.tap(code).buttons for code in BUTTONS} == BUTTONS
    assert typist.down(RSHIFT, Z, W).buttons == "a r select"
    assert typist.up(RSHIFT, Z, W).buttons == ""
    captions = typist.look().captions
    assert "".join(captions[name] for name in BUTTONS.values()) == LAYOUTS[layout]


@pytest.mark.parametrize(
    ("layout", "key", "code"),
    [("us", "y", Y), ("de", "y", Z), ("de", "place:y", Y), ("fr", "a", Q), ("ru", "key52", Z)],
)
def test_a_key_map_names_a_letter_or_a_place(typist, layout, key, code):
    typist.setup(layout, keys=f'start = "{key}"')
    assert typist.tap(code).buttons == "start"


def test_each_place_is_named_after_its_key_on_a_us_keyboard(typist):
    typist.setup("us")
    names = typist.look().layout
    assert len(names) == 47 and list(names) == list(names.values())


def test_shift_neither_sticks_a_key_nor_hides_it(typist):
    typist.setup("us", keys='l = "comma"')
    for first, second in [((TAB, COMMA), (RSHIFT,)), ((RSHIFT,), (TAB, COMMA))] * 2:
        held = typist.down(*first, *second)
        assert (held.fast, held.buttons) == (True, "l select")
        freed = typist.up(*first, *second)
        assert (freed.fast, freed.buttons) == (False, "")


def test_a_new_layout_does_not_stick_a_key(typist):
    for _ in range(2):
        typist.setup("us", keys='start = "y"')
        assert typist.down(Z, Y).buttons == "a start"
        typist.layout("ru")
        assert typist.up(Z, Y).buttons == ""


def test_a_switch_between_two_layouts_is_followed(typist):
    typist.setup("us,fr")
    assert [typist.look(group=group).captions["a"] for group in (1, 0)] == ["W", "Z"]


def test_the_last_key_is_named_with_its_place_if_that_differs(typist):
    typist.setup("de")
    assert [typist.tap(code).last_key for code in (Z, X)] == ["y (place:z)", "x"]


def test_a_key_that_comes_up_while_the_window_is_replaced_does_not_stick(typist):
    typist.setup("us")
    assert typist.down(Z, X).buttons == "a b"
    typist.run("xdotool", "keyup", str(Z))
    assert typist.look(full_screen=True).buttons == "b"
    assert typist.up(X).buttons == ""
    typist.look(full_screen=False)


def test_the_later_arrow_wins(typist):
    typist.setup("us")
    steps = [typist.down(LEFT), typist.down(RIGHT), typist.up(RIGHT), typist.up(LEFT)]
    assert [step.buttons for step in steps] == ["left", "right", "left", ""]


def test_alt_keeps_a_hotkey_for_the_desktop(typist):
    typist.setup("us")
    assert [typist.tap(keys).hotkeys for keys in (F4, f"{LALT}+{F4}")] == [["reset"], []]


@pytest.mark.parametrize(
    ("layout", "codes", "text"),
    [
        ("us", [Z, f"{LSHIFT}+{S}", SPACE, ENTER, TAB], "ZS \r"),
        ("us", [CAPS_LOCK, Z, f"{LSHIFT}+{S}", CAPS_LOCK, Z], "zSZ"),
        ("fr", [Z, Q, ONE, f"{LSHIFT}+{ONE}"], "WA&1"),
        ("de", [Z, Y], "YZ"),
        ("us(dvorak)", [Z, S], ";O"),
        ("ru", [Z, ONE], "1"),
        ("us(intl)", [APOSTROPHE, SPACE, Z], "'Z"),
        ("us(intl)", [f"{LSHIFT}+{APOSTROPHE}", SPACE, SPACE], '" '),
        ("us(intl)", [APOSTROPHE, E, E], "E"),
        ("ara", [B, ONE], "1"),  # That one key types two letters.
    ],
)
def test_text_follows_the_layout(typist, layout, codes, text):
    typist.setup(layout, typing=True)
    answer = typist.tap(*codes)
    assert (answer.typed, answer.buttons) == (text, "")


@pytest.mark.parametrize(
    ("layout", "locale", "codes", "text"),
    [
        ("ru", "C.UTF-8", [ONE, Z, SPACE], "1 "),
        ("fr", "C.UTF-8", [Z, Q], "WA"),
        ("de", "C.UTF-8", [Z, Y], "YZ"),
        ("us(dvorak)", "C.UTF-8", [Z, S], ";O"),
        ("us(intl)", "C.UTF-8", [APOSTROPHE, SPACE, Z], "'Z"),
        ("us(intl)", "C", [APOSTROPHE, SPACE, Z], "'Z"),
    ],
)
def test_a_rom_gets_buttons_and_text(typist, launch, tmp_path, layout, locale, codes, text):
    typist.layout(layout)
    (tmp_path / "echo.asm").write_text(ECHO, encoding="utf-8")
    options = ("--seed", 1, "--until", "done", "--save-state", "end.state")
    app = launch("-m", "retrovm", "echo.asm", *options, LC_ALL=locale).opened()
    # With the pointer over the window, keys go to an inner window of pyglet's.
    app.xdotool("mousemove", 200, 200, "key", Z)
    before = app.pixels()[790:820, :170]
    app.xdotool("key", A)
    app.wait(lambda: (app.pixels()[790:820, :170] != before).any())  # It shows TYPING.
    app.xdotool("key", *codes)
    assert app.finish() == (0, "", "")
    state = ("--load-state", tmp_path / "end.state", "--frames", 1)
    shown = cli(tmp_path / "echo.asm", "--json", *state).json["top"][0][:3]
    assert shown == [*text.encode(), BUTTON_BITS["a"] | BUTTON_BITS["x"]]


def test_ctrl_v_pastes_what_another_program_has_copied(typist, launch):
    script = """if True:
        import pyglet
        window = pyglet.window.Window(visible=False)
        window.set_clipboard_text("it's")
        window.dispatch_events()
        print("copied", flush=True)
        pyglet.app.run()
    """
    assert launch("-c", script).process.stdout.readline() == "copied\n"
    typist.setup("us", typing=True)
    assert typist.tap("ctrl+v").typed == "IT'S"


def test_every_key_name_is_one_that_pyglet_reports(launch):
    script = """if True:
        from pyglet.window import key
        from retrovm.window.key_source import key_name
        from retrovm.window.keymap import KEYS
        names = {key_name(value) for value in vars(key).values() if type(value) is int}
        print(sorted(KEYS - names), key_name(key.user_key(52)), key_name(None, 39))"""
    assert launch("-c", script).finish() == (0, "[] key52 key39\n", "")
