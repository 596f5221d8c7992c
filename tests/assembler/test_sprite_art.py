"""Sprites of any size and of any kind of PNG are on the screen as Pillow draws them."""

import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from retrovm import SourceError, assemble, load

from support import ROOT, run

BACKDROP = (0, 248, 248)
START = '.include "art.asm"\n0x7FE0 dup palettes storeh  [palettes + 3 * 512] storeh\n'
CASES = ROOT / "tests/stored/art"
KEY = '"#F800F8"'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noise(width, height, colours=15):
    """An indexed picture with no transparency, whose first pixel and index 0 are the key."""
    indices = [*range(colours), *random.Random(1).choices(range(colours), k=width * height)]
    image = Image.frombytes("P", (width, height), bytes(indices[: width * height]))
    others = [(8 * (n % 32), 8 + 8 * (n // 32), 0) for n in range(1, colours)]
    image.putpalette([level for colour in [(248, 0, 248), *others] for level in colour])
    image.save("a.png")
    return image


def keyed(image):
    pixels = np.array(image.convert("RGBA"))
    pixels[(pixels == (248, 0, 248, 255)).all(axis=2)] = 0
    return Image.fromarray(pixels)


def check(source, image, place=(0, 0), screen=0):
    machine = run(START + source, frames=30)
    assert machine.error is None
    expected = Image.new("RGBA", (256, 192), BACKDROP)
    expected.alpha_composite(image.convert("RGBA"), place)
    shown = machine.pixels()[192 * screen :][:192]
    assert (shown >> 3 == np.array(expected)[..., :3] >> 3).all()


def mistake(source):
    with pytest.raises(SourceError) as caught:
        assemble(source)
    (only,) = caught.value.diagnostics
    return only.message


@pytest.mark.parametrize("source", sorted(CASES.glob("png-*/*.asm")), ids=lambda path: path.name)
def test_stored_cases(source):
    text = source.read_text().replace('s, "', f's, "{source.parent.as_posix()}/')
    with Image.open(source.with_name("expected.png")) as expected:
        check(text.replace("main:", ""), expected)


SIZES = [(1, 1), (7, 7), (24, 24), (10, 40), (64, 3), (33, 63), (16, 9), (16, 16)]


@pytest.mark.parametrize(("width", "height"), SIZES)
@pytest.mark.parametrize(("screen", "flips"), [(0, []), (0, [1, 7]), (1, [1]), (1, [0, 1, 0])])
def test_a_frame_of_any_size_is_mirrored_in_place(width, height, screen, flips):
    frame = noise(3 * width, 2 * height).crop((width, height, 2 * width, 2 * height))
    Image.new("RGBA", (5, 5)).save("first.png")
    source = f""".sprites first, "first.png"
        .sprites a, "a.png", {width}, {height}
        .assert a.width == {width}
        .assert a.height == {height}
        .assert a.frames == 6
        {screen} set sprite_screen  1 first 0 0 show_sprite  3 a 50 7 show_sprite
        {" ".join(f"3 {flag} flip_sprite" for flag in flips)}  3 a 4 set_frame"""
    check(source, ImageOps.mirror(frame) if flips and flips[-1] else frame, (50, 7), screen)


def test_a_padded_sheet_is_animated():
    sheet = noise(30, 40)
    source = '.sprites a, "a.png", 10, 40\n0 a 0 0 show_sprite  0 a 12 animate_sheet'
    check(source + " begin wait repeat", sheet.crop((20, 0, 30, 40)))


def test_a_sprite_that_is_made_anew_has_no_padding_left():
    whole = noise(8, 8)
    whole.crop((0, 0, 5, 5)).save("small.png")
    source = """.sprites small, "small.png"
        .sprites a, "a.png"
        0 small 0 0 show_sprite  0 1 flip_sprite
        0 a load_sprites 0 0 1 8 8 sys set_sprite  0 1 flip_sprite"""
    check(source, ImageOps.mirror(whole))


@pytest.mark.parametrize(("width", "height"), SIZES)
@pytest.mark.parametrize("flag", [0, 1])
def test_the_hit_box_is_the_drawn_size(width, height, flag):
    noise(width, height)
    inside = [(0, 0), (width - 1, height - 1)]
    outside = [(-1, 0), (0, -1), (width, 0), (0, height)]
    asks = " ".join(f"0 {50 + x} {60 + y} 1 1 0 0 sys hits_box" for x, y in inside + outside)
    source = f'.sprites a, "a.png"\n0 a 50 60 show_sprite  0 {flag} flip_sprite  {asks} halt'
    assert run(START + source).stack == [1, 1, 0, 0, 0, 0]


USES = {
    "sprite": ((24, 24), 15, '.sprites a, "a.png"{}\n0 a 0 0 show_sprite'),
    "frame": ((8, 8), 15, '.sprites a, "a.png", 8, 8{}\n0 a 0 0 show_sprite'),
    "tile": ((8, 8), 15, '.tiles a, "a.png"{}\na load_tiles maps storeh'),
    "picture": ((256, 192), 255, '.picture a, "a.png"{}\na show_picture'),
}


@pytest.mark.parametrize("use", USES)
def test_every_colour_of_an_indexed_file_shows(use):
    size, room, source = USES[use]
    check(source.format(""), noise(*size, room))


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("mode", ["P", "RGB"])
def test_a_colour_too_many_is_refused_until_it_is_named(use, mode):
    size, room, source = USES[use]
    image = noise(*size, room + 1)
    image.convert(mode).save("a.png")
    message = mistake(START + source.format(""))
    assert "one colour too many" in message and message.endswith(f"as in , {KEY}")
    check(source.format(f", {KEY.lower()}"), keyed(image))


def test_a_named_colour_is_seen_through_besides_the_marked_one():
    noise(8, 8).save("a.png", transparency=5)
    with Image.open("a.png") as image:
        check(f'.sprites a, "a.png", {KEY}\n0 a 0 0 show_sprite', keyed(image))


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (', "#F800F9"', "no pixel is #F800F9, the colour to see through; the top left one is #F8"),
        (', 8, 8, "pink"', "a colour is # and six hexadecimal digits"),
        (", 8, 8, 0xF800F8", "expected a colour to see through"),
        (f", {KEY}, 8, 8", "expected the end of the line"),
        ("", "cannot be 80x80; each side is from 1 to 64; for a sheet, add the width"),
        (", 7, 7", "does not divide into pieces of 7x7; the next size that does is 84x84"),
        (", 1, 1", "6400 frames of 1x1, and a screen has room for 512"),
        (", 1, 40", "160 frames of 1x40, and a screen has room for 64"),
    ],
)
def test_mistakes(ending, message):
    noise(*(8, 8) if ending.startswith(f", {KEY}") else (80, 80))
    assert message in mistake(f'.sprites a, "a.png"{ending}')


def test_basic_shows_every_colour_too():
    image = noise(16, 16)
    Path("game.bas").write_text('LOAD "SPU0:A",0\nLOAD "COL1:A",0\nSPSET 0,0,0,0,0,0\nWAIT 99')
    machine = load("game.bas")
    machine.run(5)
    assert (machine.pixels()[:16, :16] >> 3 == np.array(image.convert("RGB")) >> 3).all()
