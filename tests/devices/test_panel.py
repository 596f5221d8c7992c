"""The lower screen's panel: its keyboards, function keys and icons."""

import random

import numpy as np
import pytest

from retrovm import charset

from support import basic, boot, outcome

ECHO = "@L\nPRINT INKEY$();:VSYNC 1:GOTO @L"
IDLE = "@L\nVSYNC 1:GOTO @L"
Q, ONE, SHIFT, CAPS = (40, 80), (30, 60), (10, 130), (8, 150)
LETTERS, SYMBOLS, KANA = (30, 150), (46, 150), (62, 150)


def started(source):
    machine = basic(source)
    machine.run(2)
    return machine


def tap(machine, *places):
    for place in places:
        machine.touch(*place)
        machine.run(2)
    machine.run(8)
    return machine.text()


def watch(machine, name, frames):
    values = []
    for _ in range(frames):
        machine.run(1)
        values.append(machine[name])
    return values


def lower(source, *places):
    machine = started(f"{source}\n{IDLE}")
    tap(machine, *places)
    return machine.pixels()[192:]


def changed(before, after):
    """The corners of the box around the pixels that differ."""
    ys, xs = np.nonzero((before != after).any(axis=2))
    return xs.min(), ys.min(), xs.max(), ys.max()


@pytest.mark.parametrize(
    ("y", "x", "first", "characters"),
    [
        (48, 24, 2, "1234567890-+="),
        (72, 0, 16, '$"QWERTYUIOP@*()'),
        (96, 24, 33, "!ASDFGHJKL;:<>"),
        (120, 32, 48, "'ZXCVBNM,./%"),
    ],
)
def test_each_key_from_corner_to_corner(y, x, first, characters):
    machine = started(ECHO)
    for index in range(len(characters)):
        for across, down in ((0, 0), (15, 23)):
            machine.touch(x + 16 * index + across, y + down)
            assert watch(machine, "panel_key", 2) == [first + index, 0]
    assert machine.text() == "".join(2 * character for character in characters)


@pytest.mark.parametrize(
    ("place", "number", "typed"),
    [
        ((0, 48), 1, ""),
        ((255, 71), 15, ""),
        ((23, 96), 32, " "),
        (SHIFT, 47, ""),
        ((224, 120), 60, "↵"),
        (CAPS, 61, ""),
        (KANA, 64, ""),
        ((191, 159), 65, " "),
        ((200, 144), 66, ""),
        ((216, 144), 67, ""),
        ((240, 144), 68, ""),
        ((192, 150), 0, ""),
        ((128, 30), 0, ""),
    ],
)
def test_special_keys(place, number, typed):
    machine = basic('WAIT 2:PRINT KEYBOARD;"[";INKEY$();"]"')
    machine.touch(*place, after=2)
    assert outcome(machine) == f"{number}[{typed}]"


@pytest.mark.parametrize(
    ("places", "text"),
    [
        ([SHIFT, Q, Q], "qQ"),
        ([SHIFT, SHIFT, Q], "Q"),
        ([CAPS, Q, ONE, SHIFT, Q, Q, CAPS, Q], "q1QqQ"),
        ([KANA, ONE, SHIFT, ONE, SYMBOLS, ONE, LETTERS, ONE], "ｱｧ■1"),
    ],
)
def test_shift_caps_and_layouts(places, text):
    assert tap(started(ECHO), *places) == text


def test_every_character_can_be_typed():
    rows = [(60, 24, 232), (84, 0, 256), (108, 24, 248), (132, 32, 256), (150, 80, 81)]
    places = [(x, y) for y, left, right in rows for x in range(left, right, 16)]
    machine = started("""
        DIM SEEN(256)
        @L
        K$=INKEY$():IF LEN(K$) THEN C=ASC(K$):N=N+!SEEN(C):SEEN(C)=1:CLS:PRINT N
        VSYNC 1:GOTO @L
    """)
    for layout in (LETTERS, SYMBOLS, KANA):
        tap(machine, layout, *places, CAPS, *places, CAPS)
    assert machine.text() == "255"


def test_a_held_key_repeats_but_shift_does_not():
    machine = started(ECHO)
    machine.touch(*Q, 42)
    assert np.flatnonzero(watch(machine, "panel_key", 50)).tolist() == [0, 30, 35, 40]
    machine.touch(*SHIFT, 33)
    machine.run(40)
    assert tap(machine, Q) == "QQQQq"


def test_sliding_presses_nothing_more():
    machine = started(ECHO)
    machine.touch(*Q)
    machine.touch(*ONE, 40, after=1)
    machine.touch(*Q, 40, after=41)
    assert outcome(machine, 90) == "Q"


@pytest.mark.parametrize("setting", ['PNLTYPE "OFF"', 'PNLTYPE "PNL"'])
def test_keys_do_nothing_without_a_keyboard(setting):
    machine = started(f"{setting}\n{ECHO}")
    assert (tap(machine, Q, (10, 8)), machine["beep_count"]) == ("", 0)


def test_a_hidden_keyboard_still_types():
    assert tap(started(f"VISIBLE 1,0,1,1,1,1\n{ECHO}"), Q) == "Q"


@pytest.mark.parametrize(("setting", "clicks"), [("", 2), ("SYSBEEP=0", 0)])
def test_clicks(setting, clicks):
    machine = started(f"{setting}\n{ECHO}")
    tap(machine, Q, SHIFT, (128, 30))
    assert machine["beep_count"] == clicks


def test_input_from_the_touch_keyboard():
    machine = started('PNLTYPE "OFF":LINPUT A$:CLS:PRINT A$;LEN(A$)')
    assert tap(machine, Q, Q, (240, 60), ONE, (240, 130)) == "Q12"


@pytest.mark.parametrize(
    ("text", "number"), [("Q", 18), ("q", 18), (" ", 65), ("\n", 60), ("\b", 15), ("1Q", 2)]
)
def test_the_hosts_keys_have_numbers_too(text, number):
    machine = started(IDLE)
    machine.type(text, after=1)
    assert watch(machine, "panel_key", 3) == [0, number, 0]


def test_function_keys():
    machine = started(f'KEY 2,"HI"+CHR$(13):KEY 3,""\n{ECHO}')
    machine.touch(48, 0, 40)
    assert watch(machine, "function_key", 41) == [2] + [0] * 40
    assert tap(machine, (100, 8), (0, 15), (239, 8), (240, 8)) == "HI↵FILESRUN"


@pytest.mark.parametrize("key", [0, 6])
def test_there_are_five_function_keys(key):
    assert outcome(basic(f'KEY {key},"A"')) == "!Out of range"


def test_a_caption_is_four_characters_and_a_dot():
    four, five, six = (lower(f'KEY 2,"{text}"') for text in ("ABCD", "ABCDE", "ABCDXY"))
    left, _, right, bottom = changed(four, five)
    assert left >= 48 and right < 96 and bottom < 16
    assert (five == six).all()


@pytest.mark.parametrize("kind", ["OFF", "PNL", "KYA"])
def test_icons(kind):
    machine = started(f'PNLTYPE "{kind}":ICONSET 1,0\n{IDLE}')
    machine.touch(184, 168, 2)
    machine.touch(183, 168, after=3)
    assert watch(machine, "icon_pressed", 4) == [2, 2, 0, 0]
    left, top, right, _ = changed(lower(f'PNLTYPE "{kind}"'), machine.pixels()[192:])
    assert left >= 184 and right < 208 and top >= 168


def test_icons_come_from_the_spd_banks_in_the_sprite_palette():
    pixels = lower('SPPAGE 1:COLSET "SP",3,"0000FF":CHRSET "SPD1",21,"3"*64:ICONSET 0,17')
    assert (pixels[176:184, 168:176] == (0, 0, 255)).all()


def test_page_arrows_stop_at_both_ends():
    machine, pages = started(f"ICONPUSE=1:ICONPMAX=2\n{IDLE}"), []
    for y in (170, 185, 185, 185, 170):
        tap(machine, (150, y))
        pages.append(machine["icon_page"])
    machine["icon_arrows"] = 0
    tap(machine, (150, 185))
    assert [*pages, machine["icon_page"]] == [0, 1, 2, 2, 1, 1]


def test_a_key_lights_while_it_is_held():
    machine = started(IDLE)
    before = machine.pixels()[192:]
    machine.touch(*Q, 3)
    machine.run(3)
    left, top, right, bottom = changed(before, machine.pixels()[192:])
    assert left >= 32 and right < 48 and top >= 72 and bottom < 96
    machine.run(1)
    assert (machine.pixels()[192:] == before).all()


def test_the_panel_covers_the_screen_unless_it_is_off():
    paint = "GPAGE 1:GCLS 2:PNLTYPE "
    red = [
        (lower(f'{paint}"{kind}"') == (255, 24, 0)).all(axis=2) for kind in ("OFF", "PNL", "KYK")
    ]
    assert [area.mean() for area in red] == [1, 0, 0]


def test_an_assembly_rom_starts_without_it():
    machine = boot("begin wait 0 until")
    tap(machine, Q)
    assert machine["keys_typed"] == 0 and not machine.pixels().any()


def test_state_is_in_snapshots():
    machine = started(ECHO)
    tap(machine, KANA, SHIFT)
    other = basic(ECHO)
    other.restore(machine.snapshot())
    assert tap(other, ONE) == "ｧ"


def test_junk_in_its_memory_is_harmless():
    chance, machine = random.Random(1), boot("begin wait 0 until")
    for _ in range(150):
        machine.memory.write(0x1100, chance.randbytes(0xF00))
        machine["panel"] = chance.choice([-1, 0, 1, 2, 3, 4, 5])
        machine.pixels()
        machine.touch(chance.randrange(256), chance.randrange(192))
        machine.type(chance.choice(charset.CHARACTERS))
        assert machine.run(2) == "frames"
        assert 0 <= machine["panel_key"] <= 68
