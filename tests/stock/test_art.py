"""The stand-ins for the stock tile banks."""

import zlib
from itertools import pairwise

import numpy as np
import pytest
import stock_sheets
from PIL import Image
from stock_art.__main__ import paint

from retrovm import stock
from retrovm.devices import screens

from support import basic, boot, outcome

SKIN, WHITE, BLACK = 9, 13, 14  # pixel values
SHADOW = 15  # a sprite


def pictures(bank, count, tiles):
    content = boot("halt").memory.read(screens.bank_address(bank), count * tiles * 32)
    return np.array([int(digit, 16) for digit in stock.unpack_pixels(content)]).reshape(count, -1)


def test_the_packed_art_is_fresh():
    assert zlib.decompress(stock.PACKED.read_bytes()) == paint(), (
        "run python -m stock_art in tools/"
    )


@pytest.fixture(scope="module")
def sprites():
    """Sprites 0-255 from a console's memory, each as 16 rows of 16."""
    return pictures("SPU0U", 256, 4).reshape(-1, 2, 2, 8, 8).swapaxes(2, 3).reshape(-1, 16, 16)


def extent(pixels):
    rows, columns = np.nonzero(pixels)
    return np.ptp(columns) + 1, np.ptp(rows) + 1


def leaning(is_part):
    """The way in which a part lies from the middle of its cell."""
    rows, columns = np.nonzero(is_part)
    x, y = columns.mean() - 7.5, rows.mean() - 7.5
    distances = {"right": x, "down": y, "left": -x, "up": -y}
    return max(distances, key=distances.get)


def test_every_sprite_shows_against_black(sprites):
    assert np.isin(sprites, [0, BLACK]).all(axis=(1, 2)).nonzero()[0].tolist() == [SHADOW]


def test_an_arrowhead_is_white_and_heaviest_behind(sprites):
    assert np.unique(sprites[:4]).tolist() == [0, WHITE, BLACK]
    assert [leaning(arrow) for arrow in sprites[:4]] == ["left", "up", "right", "down"]


# The first of a set, the frames for each way, and a pixel value that lies toward its front.
@pytest.mark.parametrize(
    ("first", "frames", "front"),
    [(16, 1, 12), (24, 1, 2), (40, 2, WHITE), (136, 1, WHITE), (208, 1, 5), (220, 1, WHITE)],
    ids=["sword", "staff", "fireball", "ship", "missile", "bullet"],
)
def test_a_set_points_right_down_left_and_up(sprites, first, frames, front):
    ways = [leaning(pixels == front) for pixels in sprites[first::frames][:4]]
    assert ways == ["right", "down", "left", "up"]


@pytest.mark.parametrize("number", [176, 177])
def test_the_small_spacecraft_flies_left(sprites, number):
    # Games turn it by SPANGLE 90 to fly up the screen, so its exhaust must be on the right.
    assert leaning(sprites[number] == 5) == "right"


@pytest.mark.parametrize("first", [64, 96])
def test_a_walker_looks_where_it_goes(sprites, first):
    right, down, left, up = sprites[first : first + 16 : 4, 6:8] == SKIN
    assert right[:, 8:].sum() > right[:, :8].sum()
    assert left[:, :8].sum() > left[:, 8:].sum()
    assert down[:, :8].sum() == down[:, 8:].sum() > 0
    assert not up[:, 4:12].any()  # only ears show


@pytest.mark.parametrize("first", [*range(64, 80, 4), *range(96, 112, 4), 144, 148])
def test_a_walk_moves_the_legs_under_one_head(sprites, first):
    frames = sprites[first : first + 4]
    assert (frames[:, :7] == frames[0, :7]).all()
    for frame, following in pairwise(frames):
        assert (frame[12:] != following[12:]).any()


@pytest.mark.parametrize(
    ("numbers", "least", "most"),
    [
        ([*range(4), *range(36, 48), 142, 143, *range(156, 160)], 8, 12),
        ([190, 202, 203, 214, 215], 4, 8),
        (range(220, 224), 2, 4),
        ([*range(56, 60), *range(64, 140), *range(192, 200), 251], 14, 16),
    ],
)
def test_sizes(sprites, numbers, least, most):
    assert [n for n in numbers if not least <= max(extent(sprites[n])) <= most] == []


def test_sparkles_stars_and_smoke_hide_little(sprites):
    for number in [*range(48, 56), *range(240, 248)]:
        assert np.count_nonzero(sprites[number]) < 64


def test_a_balloon_is_solid_but_for_its_outer_corners(sprites):
    corners = sprites[6:10, [0, 0, 15, 15], [0, 15, 15, 0]]
    assert ((corners == 0) == np.eye(4)).all()
    assert sprites[10:13].all()


def test_what_is_laid_end_to_end_joins(sprites):
    for left, middle, right in (sprites[168:171], sprites[171:174]):
        assert (left[:, -1] == middle.T).all()
        assert (right[:, 0] == middle.T).all()
    assert [extent(laser) for laser in sprites[218:220]] == [(4, 16), (16, 4)]
    assert sprites[207].any(axis=1).all()


def test_a_blast_wave_starts_solid_enough_for_a_rock_and_then_fades(sprites):
    areas = np.count_nonzero(sprites[236:240], axis=(1, 2))
    assert areas[0] >= 16 * 16 / 2
    assert (np.diff(areas) < 0).all()


def test_an_explosion_peaks_in_its_fourth_frame(sprites):
    areas = np.count_nonzero(sprites[248:254], axis=(1, 2))
    assert np.sign(np.diff(areas)).tolist() == [1, 1, 1, -1, -1]


@pytest.mark.parametrize("name", stock_sheets.SHEETS)
def test_the_manuals_sheet_is_fresh(name):
    with Image.open(stock_sheets.FOLDER / f"stock-{name}.png") as kept:
        is_fresh = kept.convert("RGB").tobytes() == stock_sheets.sheet(name).tobytes()
    assert is_fresh, "run python tools/stock_sheets.py"


def test_chrinit_brings_a_stand_in_back():
    source = """
        CHRREAD("SPU3",9),A$:CHRSET "SPU3",9,"0"*64:CHRINIT "SPU3":CHRREAD("SPU3",9),B$
        PRINT A$==B$;A$=="0"*64
    """
    assert outcome(basic(source)) == "10"
