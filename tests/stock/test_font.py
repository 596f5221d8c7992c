"""The font's text file: its layout, and the shapes that programs rely on."""

import re
import string
from itertools import product
from pathlib import Path

import pytest

FONT = Path(__file__).parents[2] / "retrovm" / "stock" / "font.txt"
CELL = set(product(range(8), range(8)))
KATAKANA = range(161, 224)

# Each arm runs from one edge of the cell through its 2x2 centre.
UP = set(product((3, 4), range(5)))
DOWN = set(product((3, 4), range(3, 8)))
LEFT = set(product(range(5), (3, 4)))
RIGHT = set(product(range(3, 8), (3, 4)))
LINE_PIECES = {
    144: UP | LEFT | RIGHT,
    145: DOWN | LEFT | RIGHT,
    146: UP | DOWN | RIGHT,
    147: UP | DOWN | LEFT | RIGHT,
    148: UP | DOWN | LEFT,
    149: LEFT | RIGHT,
    150: UP | DOWN,
    152: DOWN | RIGHT,
    153: DOWN | LEFT,
    154: UP | RIGHT,
    155: UP | LEFT,
}
DOT_CORNERS = {1: (0, 0), 2: (4, 0), 4: (0, 4), 8: (4, 4)}


@pytest.fixture(scope="module")
def rows():
    lines = FONT.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith(";")]


@pytest.fixture(scope="module")
def glyphs(rows):
    """For each code, the (x, y) of its inked pixels."""
    bands = [[row.split() for row in rows[top : top + 8]] for top in range(0, len(rows), 8)]
    return [
        frozenset((x, y) for x, y in CELL if glyph[y][x] == "#")
        for band in bands
        for glyph in zip(*band, strict=True)
    ]


def test_there_are_256_glyphs_of_8_by_8(rows, glyphs):
    assert [row for row in rows if not re.fullmatch(r"[.#]{8}(  [.#]{8}){7}", row)] == []
    assert len(glyphs) == 256


def test_only_null_and_space_are_blank(glyphs):
    assert [code for code, ink in enumerate(glyphs) if not ink] == [0, 32]


def test_only_space_repeats_an_earlier_glyph(glyphs):
    assert [code for code, ink in enumerate(glyphs) if ink in glyphs[:code]] == [32]


def test_151_is_solid(glyphs):
    assert glyphs[151] == CELL


@pytest.mark.parametrize("code", LINE_PIECES)
def test_line_pieces_join_at_the_middle_of_their_edges(glyphs, code):
    assert glyphs[code] == LINE_PIECES[code]


@pytest.mark.parametrize("code", range(129, 144))
def test_low_bits_select_quadrant_dots(glyphs, code):
    corners = [corner for bit, corner in DOT_CORNERS.items() if code & bit]
    dots = {(left + x, top + y) for left, top in corners for x in range(3) for y in range(3)}
    assert glyphs[code] == dots


def test_text_leaves_the_right_column_clear(glyphs):
    text = [*range(32, 128), *KATAKANA]
    assert [code for code in text if any(x == 7 for x, _ in glyphs[code])] == []


def test_only_descenders_reach_the_bottom_row(glyphs):
    letters = [*(string.ascii_letters + string.digits).encode(), *KATAKANA]
    assert bytes(code for code in letters if any(y == 7 for _, y in glyphs[code])) == b"gjpqy"
