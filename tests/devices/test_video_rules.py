"""Petit Computer's finer rules for sprites, backgrounds and the screens."""

from random import Random

import numpy as np
import pytest

from retrovm.devices import backgrounds, sprites
from retrovm.memory import RAM_START, Memory

from support import basic, cases, run, shows

SET = "SPSET 0,0,0,0,0,0:"
THREE = SET + "SPSET 1,0,0,0,0,0:SPSET 2,0,0,0,0,0:"
READ = "SPREAD(0),X,Y,A,S,C:"
CASES = f"""
{SET}SPOFS 0,200,-200,60:WAIT 45:{READ}?X;Y => 150-150
{SET}SPSCALE 0,200,60:WAIT 30:{READ}?S => 150
{SET}SPSCALE 0,12.25:{READ}?S:SPSCALE 0,200.5:{READ}?S => 12.25/200
{SET}SPOFS 0,65541,32768:{READ}?X;Y => 5-32768
{SET}SPANGLE 0,3,2:WAIT 1:{READ}?A => 1.5
{SET}SPANGLE 0,720,4:WAIT 1:{READ}?A:SPANGLE 0,450,2:WAIT 1:{READ}?A => 0/45
{SET}SPCHR 0,9:SPANIM 0,4,1:WAIT 2:{READ}?C => 9
{SET}SPANIM 0,3,1,1:WAIT 9:SPANIM 0,3,1,1:WAIT 9:{READ}?C => 0
{SET}SPANIM 0,2,3,1:FOR I=1 TO 6:SPCHR 0,8:WAIT 1:NEXT:?SPCHK(0) => 0
{THREE}H=SPHIT(0):SPOFS 0,3,0:?SPHITSP(0,2);SPHITNO;SPHITX => 113
{SET}SPANIM 0,0,0:SPANGLE 0,9,9,0:?SPHIT(5);SPHITSP(0,5) => 00
{SET}SPOFS 0,1,1,-1 => !Out of range
{SET}SPSCALE 0,-0.5 => !Out of range
?BGCHK(2) => !Overflow
BGPUT 0,0,0,7,3,0,1:BGREAD(0,0,0),A,A,B,B:?A;B => 31
BGPUT 0,0,0,"123" => !Illegal function call
ICONPUSE=1:ACLS:?ICONPUSE => 1
"""


@pytest.mark.parametrize(("source", "expected"), cases(CASES))
def test_commands(source, expected):
    assert shows(source) == expected


def shown_characters(source, frames):
    machine = basic(source)
    shown = []
    for _ in range(frames):
        machine.run(1)
        shown.append(sprites.Sprite.at(machine.memory, sprites.TABLE, 0).character)
    return shown


@pytest.mark.parametrize("look", ["", ",1,0,0,0"])
def test_spchr_in_every_frame_does_not_freeze_an_animation(look):
    source = f"{SET}SPANIM 0,3,2:FOR I=1 TO 9:SPCHR 0,20{look}:WAIT 1:NEXT"
    assert shown_characters(source, 7) == [20, 21, 21, 22, 22, 20, 20]


def test_large_pictures_take_several_characters_and_the_last_one_stays():
    source = "SPSET 0,8,0,0,0,0,32,32:SPANIM 0,3,2,1:WAIT 20"
    assert shown_characters(source, 8) == [8, 12, 12, 16, 16, 16, 16, 16]


def test_a_plain_move_forgets_the_course_of_a_glide():
    machine = run(
        "0 0 0 0 0 0 8 8 sys set_sprite  0 900 0 9 sys glide_sprite  0 100 0 0 sys move_sprite"
        "  0 120 0 2 sys move_sprite  wait  0 sys read_sprite  drop drop drop drop  set icon_page"
    )
    assert machine["icon_page"] == 110


def copied_by_cells(cells, x1, y1, x2, y2, x, y):
    """The rule of BGCOPY, a cell at a time."""
    after = cells.copy()
    for row in range(max(y, 0), min(abs(y) + abs(y2 - y1) + 1, 64)):
        for column in range(max(x, 0), min(abs(x) + abs(x2 - x1) + 1, 64)):
            u, v = column - abs(x) + min(x1, x2), row - abs(y) + min(y1, y2)
            is_copied = column >= abs(x) and row >= abs(y) and 0 <= u < 64 and 0 <= v < 64
            after[row, column] = cells[v, u] if is_copied else 0
    return after


def test_bgcopy_against_a_model():
    random, memory = Random(1), Memory(RAM_START)
    cells = np.arange(1, 4097, dtype="<u2").reshape(64, 64)
    for _ in range(200):
        arguments = [random.randint(-20, 80) for _ in range(6)]
        memory.write(backgrounds.MAPS, cells.tobytes())
        backgrounds.Backgrounds(memory).copy_cells(0, *arguments)
        expected = copied_by_cells(cells, *arguments).tobytes()
        assert memory.read(backgrounds.MAPS, backgrounds.MAP_BYTES) == expected, arguments


def lit(source):
    """Which pixels are not black. Every frame is drawn, so a change must be noticed to show."""
    machine = basic(source)
    while machine.run(1) != "halted":
        assert machine.error is None
        machine.pixels()
    return machine.pixels().any(axis=-1)


@pytest.mark.parametrize(
    ("corners", "columns", "rows"),
    [
        ("30,2,1,3", [30, 31, 0, 1], [2, 3]),
        ("31,22,0,0", [31, 0], [22, 23, 0]),
        ("5,0,4,23", [], []),
        ("0,9,31,8", [], []),
    ],
)
def test_bgclip_wraps(corners, columns, rows):
    seen = lit(f'CHRSET "BGU0",1,"F"*64:BGFILL 0,0,0,63,63,1:BGCLIP {corners}')[:192:8, ::8]
    assert set(zip(*np.nonzero(seen), strict=True)) == {(y, x) for y in rows for x in columns}


def test_sphome_keeps_a_signed_byte():
    seen = lit('CHRSET "SPU0",0,"F"*64:SPSET 0,0,0,0,0,0,8,8:SPHOME 0,246,-276')[:192]
    assert seen[20:28, 10:18].all() and seen.sum() == 64


HIDE_PANEL = "VISIBLE 1,0,1,1,1,1"


@pytest.mark.parametrize(
    ("drawing", "pixels_left"),
    [
        ("GPAGE 1:GCLS 15", 0),
        ('SPPAGE 1:CHRSET "SPS0",0,"F"*64:SPSET 0,0,0,0,0,0,8,8', 0),
        ('BGPAGE 1:CHRSET "BGU0",1,"F"*64:BGPUT 0,0,0,1', 64),
        ('PNLSTR 0,0,"█"', 64),
    ],
)
def test_what_the_panel_flag_hides(drawing, pixels_left):
    assert lit(f'PNLTYPE "OFF":{drawing}').any()
    assert lit(f'PNLTYPE "OFF":{drawing}:WAIT 1:{HIDE_PANEL}').sum() == pixels_left


def test_a_hidden_keyboard_hides_the_lower_text():
    assert not lit(f'PNLTYPE "OFF":{HIDE_PANEL}:PNLSTR 0,0,"A":WAIT 1:PNLTYPE "KYA"').any()


def test_the_sprite_flag_spares_keys_and_icons():
    shown, hidden = basic("ICONSET 0,3"), basic("ICONSET 0,3:VISIBLE 1,1,1,1,0,1")
    shown.run(2), hidden.run(2)
    assert np.array_equal(shown.pixels(), hidden.pixels())


def test_pnlstr_takes_the_colour_of_the_pen():
    machine = basic('PNLTYPE "OFF":COLOR 13:PNLSTR 0,0,"█"')
    machine.run(2)
    assert tuple(machine.pixels()[196, 4]) == (255, 24, 0)


def test_cells_lie_on_tiles_of_bgd0():
    dot = '"F"+"0"*63'
    assert lit(f'COLOR 0,3:?"  ":WAIT 1:CHRSET "BGD0",15,{dot}')[:192].sum() == 2
    assert lit(f'WAIT 1:CHRSET "BGD0",0,{dot}')[:192].sum() == 32 * 24


def test_a_rom_that_does_not_ask_for_the_finer_rules_keeps_its_lower_screen():
    """Firefly, as released, hid the panel and drew on the lower screen."""
    draw = "[shown_pages + 4] load set draw_page  0 0 255 191 15 sys fill_box"
    machine = run(f"[SHOW_ALL - SHOW_PANEL] set visible  {draw}")
    assert machine.pixels()[300, 100].tolist() == [255, 255, 255]
    machine["petit_rules"] = 1
    assert machine.pixels()[300, 100].tolist() == [0, 0, 0]
