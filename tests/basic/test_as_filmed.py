"""Circles, scaling, the caret, art and sounds, against what videos of a handheld show."""

import numpy as np
import pytest

from retrovm import charset, stock
from retrovm.machine import ENGINES

from support import ROOT, basic, cli, shows
from support.band import RATE, pitch
from support.sound_figures import listen

STORED = ROOT / "tests" / "stored" / "formats" / "filmed"

# How wide ESCAPE3's lamp is in its video, for each radius: from the top row to the middle one.
LAMP = {
    3: [5, 7, 7, 7],
    4: [5, 7, 9, 9, 9],
    5: [5, 7, 9, 11, 11, 11],
    6: [5, 9, 11, 11, 13, 13, 13],
    7: [5, 9, 11, 13, 13, 15, 15, 15],
    8: [7, 9, 13, 13, 15, 17, 17, 17, 17],
    9: [7, 11, 13, 15, 17, 17, 19, 19, 19, 19],
    10: [7, 11, 13, 15, 17, 19, 19, 21, 21, 21, 21],
}


def page(source):
    machine = basic(source)
    machine.run(60)
    assert not machine.error
    return np.frombuffer(machine.memory.read(0x2_0000, 256 * 192), np.uint8).reshape(192, 256)


@pytest.mark.parametrize(("radius", "widths"), LAMP.items())
def test_circles_inside_one_another_make_the_filmed_lamp(radius, widths):
    lamp = page(f"FOR R={radius} TO 2 STEP -1:GCIRCLE 50,50,R,1:NEXT:GPAINT 50,50,1")
    assert [width for width in lamp.sum(axis=1) if width] == widths + widths[-2::-1]


@pytest.mark.parametrize("radius", [29, 90])
def test_paint_stays_inside_a_large_circle(radius):
    assert shows(f"GCIRCLE 128,96,{radius},1:GPAINT 128,96,2:?GSPOIT(128,96);GSPOIT(0,0)") == "20"


@pytest.mark.parametrize("angles", ["", ",0,0", ",10,11", ",45,200", ",1,360"])
def test_xor_draws_each_pixel_of_an_arc_once(angles):
    circles = "".join(
        f"GCIRCLE {x},96,{radius},1{angles}:"
        for x, radius in [(2, 0), (6, 1), (16, 5), (150, 90), (-700, 730)]
    )
    plain = page(circles)
    assert plain.any() and (page(f"GDRAWMD 1:{circles}") == plain).all()


@pytest.mark.parametrize(
    ("before", "half_way"),
    [
        ("SPSCALE 0,0,0", "75"),
        ("SPSCALE 0,0,0:SPSCALE 0,20,0", "75"),
        ("SPSCALE 0,0,0:WAIT 1", "25"),
        ("SPSCALE 0,0", "25"),
        ("SPSCALE 0,30,0:SPSCALE 0,10", "30"),
        ("SPSCALE 0,10:SPSCALE 0,0,0:SPSET 0,0,0,0,0,0", "75"),
    ],
)
def test_a_timed_scaling_ignores_one_of_no_time_in_the_same_frame(before, half_way):
    scaling = "SPSCALE 0,50,10:WAIT 5:SPREAD(0),X,Y,A,S:?S"
    assert shows(f"SPSET 0,0,0,0,0,0:{before}:{scaling}") == half_way


def test_a_scaling_of_no_time_is_done_at_once():
    assert shows("SPSET 0,0,0,0,0,0:SPSCALE 0,20,0:SPREAD(0),X,Y,A,S:?S;SPCHK(0)") == "200"


def test_the_caret_toggles_every_30_frames():
    machine, shown = basic("INPUT A"), []
    for _ in range(130):
        machine.run(1)
        shown.append(machine["caret"] != 0)
    assert np.diff(np.flatnonzero(np.diff(shown[5:]))).tolist() == [30, 30, 30]


def pixels(family, first_tile, side):
    tiles = stock.stand_ins()[family][32 * first_tile : 32 * (first_tile + side * side)]
    values = np.array([int(digit, 16) for digit in stock.unpack_pixels(tiles)])
    return values.reshape(side, side, 8, 8).swapaxes(1, 2).reshape(8 * side, 8 * side)


def test_the_flame_is_red_in_the_first_sub_palette():
    flame = pixels("SPU", 4 * 40, 2)
    assert (flame == 2).sum() > np.count_nonzero(flame) / 2


def test_a_sprite_and_its_mirror_image_make_a_bat():
    rows, columns = np.nonzero(pixels("SPU", 4 * 272, 2))
    assert (2 * (16 - columns.min()), rows.min(), rows.max()) == (22, 5, 10)


@pytest.mark.parametrize(("icon", "sign"), [(51, "♫"), (55, "⊞"), (61, "↵")])
def test_an_icon_has_its_sign(icon, sign):
    code = charset.CODES[sign]
    glyph = [digit != "0" for digit in stock.unpack_pixels(stock.font()[32 * code :][:32])]
    assert (pixels("SPD", 16 * icon, 4)[4:20:2, 5:21:2] >= 14).flatten().tolist() == glyph


@pytest.mark.parametrize(("effect", "hertz"), [(16, 262.9), (18, 526.7), (22, 261.4), (23, 493.1)])
def test_a_note_keeps_the_filmed_pitch(effect, hertz):
    samples = listen("effect", effect)
    for start in (0, RATE // 5):
        heard = pitch(samples[start : start + RATE // 5])
        assert heard == pytest.approx(69 + 12 * np.log2(hertz / 440), abs=0.15)


@pytest.mark.parametrize(
    ("effect", "seconds"), [(16, 0.54), (18, 0.62), (22, 1.1), (23, 0.58), (29, 0.12), (42, 1.74)]
)
def test_an_effect_fades_by_30_decibels_in_the_filmed_time(effect, seconds):
    power = (listen("effect", effect)[:, 0].reshape(-1, RATE // 50) ** 2).mean(axis=1)
    last = np.flatnonzero(power > power.max() / 1000)[-1]
    assert (last + 1) / 50 == pytest.approx(seconds, rel=0.1)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_program_waits_for_a_song_as_long_as_filmed(engine):
    machine = basic((STORED / "waits.bas").read_text(), engine=engine)
    machine.run(900)
    seconds = [int(frames) / 60 for frames in machine.text().split()[:3]]
    assert seconds == pytest.approx([2.8, 1.9, 5.9], abs=0.04)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "start",
    [
        ("--frames", 900),
        ("--frames", 900, "--load-state", STORED / "mid-song-2.state"),
        ("--replay", STORED / "whole-2.rec"),
    ],
    ids=["rom", "state", "recording"],
)
def test_what_release_2_stored_runs_as_it_did(start, engine, tmp_path):
    ended = cli(STORED / "waits-2.rom", "--json", "--engine", engine, "--saves", tmp_path, *start)
    text = [bytes(row).rstrip(b"\0").decode() for row in ended.json["top"][:6]]
    assert (ended.json["frames"], ended.json["cycles"]) == (718, 779500)
    assert text == ["135", "225", "353", "0110", "0", "25"]
