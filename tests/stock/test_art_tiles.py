"""The stand-in background tiles mean what programs take them to mean."""

import numpy as np
import pytest

from retrovm import stock
from retrovm.devices import screens

from support import boot

WHITE, BLACK = 13, 14
COLOURS = [[bytes.fromhex(colour) for colour in row] for row in stock.rows_of("palette.txt")]
LIGHTNESS = np.array([[sum(colour) / 765 for colour in row] for row in COLOURS])


def read_tiles(bank, count):
    content = boot("halt").memory.read(screens.bank_address(bank), count * 32)
    return np.array([int(digit, 16) for digit in stock.unpack_pixels(content)]).reshape(count, 8, 8)


@pytest.fixture(scope="module")
def tiles():
    return read_tiles("BGU0U", 1024)


def picture(tiles, first, columns=1, rows=1):
    return np.block([[tiles[first + 32 * y + x] for x in range(columns)] for y in range(rows)])


def pointing(shape):
    """An arrow's tip is the narrow end of the axis that it is symmetrical about."""
    shape = shape[shape.any(axis=1)][:, shape.any(axis=0)]
    if (shape == shape[:, ::-1]).all():
        return "up" if shape[0].sum() < shape[-1].sum() else "down"
    return "left" if shape[:, 0].sum() < shape[:, -1].sum() else "right"


@pytest.mark.parametrize("bank", ["BGU0U", "BGU0L", "BGD0U", "BGD0L"])
def test_the_first_tiles_are_blank_and_then_flat_colours(bank):
    assert read_tiles(bank, 16).reshape(16, 64).tolist() == [[value] * 64 for value in range(16)]


def test_each_bank_starts_with_a_clear_tile(tiles):
    assert not tiles[[0, 256, 512, 768]].any()


def test_floors_walls_and_frames_hide_what_is_behind(tiles):
    assert tiles[[*range(1, 156), *range(520, 608), *range(769, 807), *range(943, 1024)]].all()


@pytest.mark.parametrize(
    ("number", "least"), [(859, 60), (891, 60), (794, 56), (366, 64), (928, 64)]
)
def test_the_sky_is_black(tiles, number, least):
    assert tiles[number].all()
    assert (tiles[number] == BLACK).sum() >= least


@pytest.mark.parametrize(
    ("place", "palette", "least", "most"),
    [
        ((267, 4, 4), 12, 0, 0.15),
        ((280, 2, 8), 11, 0, 0.25),
        ((784, 11, 1), 11, 0, 0.15),
        ((544, 16, 1), 8, 0, 0.2),
        ((428, 3, 3), 11, 0.6, 1),
        ((815, 1, 1), 11, 0.3, 1),
        ((32, 2, 1), 8, 0.45, 1),
    ],
)
def test_backdrops_are_dark_and_ground_is_light(tiles, place, palette, least, most):
    assert least <= LIGHTNESS[palette][picture(tiles, *place)].mean() <= most


def test_a_score_can_be_read_over_a_wall_of_bricks(tiles):
    # The bricks are grey in sub-palette 2, where the palest grey (0.9) hides white or yellow text.
    assert LIGHTNESS[2][tiles[769:784]].mean(axis=(1, 2)).max() < 0.7


@pytest.mark.parametrize(
    "places",
    [
        [(279,), (311,), (343,), (375,)],
        [(520,), (521,), (522,), (523,)],
        [(524,), (525,), (526,), (527,)],
    ],
)
def test_arrows_point_up_right_down_and_left(tiles, places):
    shapes = [~np.isin(picture(tiles, *place), (0, BLACK)) for place in places]
    assert [pointing(shape) for shape in shapes] == ["up", "right", "down", "left"]


def test_buttons_point_up_down_left_and_right(tiles):
    places = [(800, 2, 1), (832, 2, 1), (864, 1, 2), (865, 1, 2)]
    shapes = [picture(tiles, *place) == WHITE for place in places]
    assert [pointing(shape) for shape in shapes] == ["up", "down", "left", "right"]


@pytest.mark.parametrize("corner", [528, 532])
def test_a_window_frame_joins_up(tiles, corner):
    top, right, bottom, left = tiles[536:540] == WHITE
    top_left, top_right, bottom_right, bottom_left = tiles[corner : corner + 4] == WHITE
    across = [(top_left, top, top_right), (bottom_left, bottom, bottom_right)]
    down = [(top_left.T, left.T, bottom_left.T), (top_right.T, right.T, bottom_right.T)]
    for start, edge, end in across + down:
        assert edge.any()
        assert (start[:, -1] == edge[:, 0]).all()
        assert (edge[:, -1] == end[:, 0]).all()


@pytest.mark.parametrize(
    ("number", "y", "x"), [(851, 1, 1), (918, 1, 1), (853, 1, 6), (830, 6, 6), (912, 6, 1)]
)
def test_a_diagonal_half_is_solid_at_its_corner(tiles, number, y, x):
    assert tiles[number][y, x]
    assert not tiles[number][7 - y, 7 - x]
    assert 28 <= np.count_nonzero(tiles[number]) <= 36


def test_slopes_rise_and_then_fall(tiles):
    for first, columns in [(257, 2), (259, 4), (263, 2)]:
        heights = np.count_nonzero(picture(tiles, first, columns, 2), axis=0).tolist()
        assert heights[: 4 * columns] == sorted(heights[4 * columns :])
        assert heights[4 * columns] - heights[0] >= 6


@pytest.mark.parametrize(
    ("number", "walls"),
    [
        (943, "open open open open"),
        (944, "wall wall wall wall"),
        (944 + 2 + 8, "wall door wall door"),
        (961, "open door open wall"),
        (992 + 4, "wall open wall door"),
        (1014, "open open wall door"),
        (1023, "open open open door"),
    ],
)
def test_a_maze_cell_has_its_top_right_bottom_and_left_walls(tiles, number, walls):
    dark = LIGHTNESS[11][tiles[number]] < 0.5
    sides = [side[1:-1] for side in (dark[0], dark[:, -1], dark[-1], dark[:, 0])]
    seen = ["wall" if side.all() else "door" if side.any() else "open" for side in sides]
    assert seen == walls.split()
