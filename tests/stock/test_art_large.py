"""The large stand-in sprites and the lower screen's, as programs expect to find them."""

import numpy as np
import pytest
from stock_art import shapes

from retrovm import stock


def character(family, number):
    """Its pixels, from the four tiles that the console starts with."""
    digits = stock.unpack_pixels(stock.stand_ins()[family][128 * number : 128 * (number + 1)])
    tiles = np.array([int(digit, 16) for digit in digits]).reshape(2, 2, 8, 8)
    return tiles.transpose(0, 2, 1, 3).reshape(16, 16)


def picture(first, across, down):
    """Characters side by side, as a program places them."""
    rows = np.arange(first, first + across * down).reshape(down, across).tolist()
    return np.block([[character("SPU", number) for number in row] for row in rows])


def test_only_the_pieces_that_programs_leave_out_are_empty():
    empty = [number for number in range(256, 512) if not character("SPU", number).any()]
    assert empty == [395, 398, 444, 448, 460]


@pytest.mark.parametrize(
    ("first", "across", "down", "facing"),
    [
        (256, 2, 1, "right"),
        (262, 2, 1, "right"),
        (272, 2, 1, "left"),
        (288, 1, 2, "up"),
        (448, 4, 4, "left"),
        (496, 4, 4, "down"),
    ],
)
def test_a_craft_is_symmetrical_and_narrows_to_its_nose(first, across, down, facing):
    turns = ["up", "right", "down", "left"].index(facing)
    nose_up = np.rot90(picture(first, across, down) != 0, turns)
    assert (nose_up == np.fliplr(nose_up)).mean() > 0.97
    half = len(nose_up) // 2
    assert nose_up[:half].sum() < nose_up[-half:].sum()


def test_the_explosion_swells_and_then_thins_out():
    half, full, breaking, traces = ((picture(n, 2, 2) != 0).mean() for n in range(352, 368, 4))
    assert traces < half < 0.4 < breaking < 0.7 < full


def test_the_framed_square_is_black_and_24_across():
    square = picture(368, 2, 2)
    assert (square != 0).any(axis=0).sum() == 24
    assert (square[8:24, 8:24] == 14).all()


def test_the_swatches_show_their_own_pixel_values():
    for value in range(1, 16):
        assert set(character("SPS", value).flat) == {0, value}


def test_round_buttons_are_dark_and_square_ones_light():
    is_light = [(character("SPS", number) == 15).mean() > 0.4 for number in range(16, 64)]
    assert is_light == [False] * 32 + [True] * 16


@pytest.mark.parametrize("number", range(110, 118))
def test_a_cursor_reaches_to_the_top_left(number):
    assert character("SPS", number)[:4, :4].any()


def test_a_shaded_shape_is_outlined_and_lit_from_the_top_left(tmp_path, monkeypatch):
    (tmp_path / "own.txt").write_text("brick 5x5\n    red box 1,1 4,4\n", encoding="utf-8")
    monkeypatch.setattr(shapes, "__file__", str(tmp_path / "shapes.py"))
    rows = ["".join(map(str, row)) for row in shapes.pictures("own.txt")["brick"]]
    assert rows == ["04440", "46664", "46554", "45554", "04440"]
