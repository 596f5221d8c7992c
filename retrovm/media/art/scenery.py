"""The 1,024 stand-in background tiles. Programs see them as a sheet of 32 by 32."""

from collections import Counter

import numpy as np

from retrovm.media import art
from retrovm.media.art.shades import (
    BLACK,
    FIRST,
    LAST,
    SECOND,
    WARM,
    WHITE,
    Letters,
    Pixels,
    letters,
)

SHEET = 32
FIRST_TEXTURED = 32
ALL_OVER = 16  # this many of the textures, from the first, share out the sheet
CALM = (FIRST, WARM, SECOND)  # the last ramp is too pale in most sub-palettes
# Where programs expect a certain thing: first tile, columns, rows, texture and ramp.
PLACES = [
    (32, 2, 1, "sand", FIRST),
    (37, 1, 3, "cobbles", SECOND),
    (43, 2, 2, "brick", FIRST),
    (45, 3, 1, "ledge", SECOND),
    (64, 2, 2, "grass", WARM),
    (195, 2, 2, "cobbles", FIRST),
    (267, 4, 4, "sand", WARM),
    (282, 6, 5, "plain", FIRST),
    (289, 1, 1, "paving", FIRST),
    (403, 3, 2, "block", SECOND),
    (470, 2, 1, "ledge", WARM),
    (502, 2, 1, "sand", WARM),
    (684, 3, 3, "block", SECOND),
    (717, 1, 1, "block", WARM),
    (719, 2, 2, "paving", SECOND),
    (721, 2, 2, "brick", SECOND),
    (768, 1, 1, "sand", FIRST),
    (783, 1, 1, "grass", FIRST),
    (807, 1, 1, "plain", FIRST),
    (812, 3, 3, "cobbles", FIRST),
    (828, 4, 4, "sand", FIRST),
    (859, 1, 1, "star", SECOND),
    (891, 1, 1, "speck", SECOND),
    (929, 1, 1, "ladder", LAST),
]


def tiles() -> list[Pixels]:
    """Tile 0 is clear, 1-15 are flat colours and 16-31 veils of them. The rest are textures."""
    textures = {name: letters(rows) for name, rows in art.drawings("textures.txt", 8).items()}
    flats = [np.full((8, 8), value, np.uint8) for value in range(16)]
    uses = Counter[tuple[str, int]]()
    painted = {}
    for number, (name, ramp) in _looks(list(textures)).items():
        painted[number] = _paint(textures[name], ramp, uses[name, ramp])
        uses[name, ramp] += 1
    return flats + _veils() + [painted[number] for number in sorted(painted)]


def _veils() -> list[Pixels]:
    """Sparse white dots, and then a chequer of each colour."""
    y, x = np.mgrid[:8, :8]
    dots = np.where((x % 2 == 1) & (y % 2 == 1), WHITE, 0)
    chequers = [np.where((x + y) % 2 == 1, value, 0) for value in range(1, 16)]
    return [veil.astype(np.uint8) for veil in (dots, *chequers)]


def _looks(textures: list[str]) -> dict[int, tuple[str, int]]:
    """The texture and ramp of each tile. The tiles of PLACES come first."""
    looks = {
        first + SHEET * row + column: (name, ramp)
        for first, columns, rows, name, ramp in PLACES
        for row in range(rows)
        for column in range(columns)
    }
    for number in range(FIRST_TEXTURED, SHEET * SHEET):
        # Squares of 2 by 2 match, since most things in a game are 16 pixels across.
        row, column = number // SHEET // 2, number % SHEET // 2
        name = textures[(column + 5 * row) % ALL_OVER]
        ramp = CALM[(row + column // 4) % len(CALM)]
        looks.setdefault(number, (name, ramp))
    return looks


def _paint(texture: Letters, ramp: int, earlier_uses: int) -> Pixels:
    """Each use of a texture has a light fleck on another of its dark pixels."""
    shades = {".": 0, "-": ramp, "+": ramp + 1, "#": ramp + 2, "k": BLACK}
    pixels = np.array([shades[letter] for letter in texture.flat], np.uint8)
    dark = np.flatnonzero(pixels == ramp)
    if len(dark):
        scattered = sorted(dark, key=lambda place: (place * 27 + 9) % 64)
        lap, place = divmod(earlier_uses, len(scattered))
        pixels[scattered[place]] = ramp + 2 - lap
    return pixels.reshape(8, 8)
