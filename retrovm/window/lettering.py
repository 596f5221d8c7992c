"""Writes on pictures in the console's own font, or in small capitals where that is too wide."""

import string
import unicodedata
from functools import cache

from PIL import Image

from retrovm import charset, stock
from retrovm.devices.screens import TILE_BYTES

GLYPH = 8
SMALL_HEIGHT = 5
SPACE_WIDTH = 3
_SMALL_CHARACTERS = string.ascii_uppercase + string.digits + "+-*/. ?%"
_SMALL_SHEETS = (
    """
    .#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #...# #..# .#. ##. .#. ##. .## ### #.# #.#
    #.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ##.## ##.# #.# #.# #.# #.# #.. .#. #.# #.#
    ### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. #.#.# #.## #.# ##. #.# ##. .#. .#. #.# #.#
    #.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #...# #..# #.# #.. ##. #.# ..# .#. #.# #.#
    #.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #...# #..# .#. #.. .## #.# ##. .#. ### .#.
    """,
    """
    #...# #.# #.# ### ### .#. ##. ##. #.# ### .## ### ### ### ... ... ... ..# . . ##. #.#
    #...# #.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .#. ... #.# ..# . . ..# ..#
    #.#.# .#. .#. .#. #.# .#. .#. .#. ### ##. ### .#. ### ### ### ### .#. .#. . . .#. .#.
    ##.## #.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .#. ... #.# #.. . . ... #..
    #...# #.# .#. ### ### ### ### ##. ..# ##. ### .#. ### ##. ... ... ... #.. # . .#. #.#
    """,
)


def write(image: Image.Image, x: int, y: int, text: str, colour: str) -> None:
    for column, character in enumerate(text):
        image.paste(colour, (x + column * GLYPH, y), _glyph(character))


def write_centred(image: Image.Image, x: int, y: int, text: str, colour: str) -> None:
    write(image, x - len(text) * GLYPH // 2, y - GLYPH // 2, text, colour)


def close_print(text: str, width: int) -> Image.Image:
    """A mask of as much of the text as fits, with each letter only as wide as its shape."""
    mask, end = Image.new("L", (width, GLYPH)), 0
    for character in text:
        left, _, right, _ = _glyph(character).getbbox() or (0, 0, SPACE_WIDTH, 0)
        if end + right - left > width:
            break
        mask.paste(_glyph(character).crop((left, 0, right, GLYPH)), (end, 0))
        end += right - left + 1
    return mask.crop((0, 0, max(0, end - 1), GLYPH))


def small_print(text: str, width: int) -> Image.Image:
    """A mask of as much of the text as fits that many pixels."""
    glyphs = _small_glyphs()
    rows = [""] * SMALL_HEIGHT
    for character in text.upper():
        glyph = glyphs.get(character, glyphs["?"])
        if len(rows[0]) + len(glyph[0]) > width:
            break
        rows = [f"{row}{part}." for row, part in zip(rows, glyph, strict=True)]
    mask = bytes(255 if pixel == "#" else 0 for row in rows for pixel in row[:-1])
    return Image.frombytes("L", (len(rows[0]) - 1, SMALL_HEIGHT), mask)


def shorten(text: str, columns: int) -> str:
    return text if len(text) <= columns else text[: columns - 2] + ".."


@cache
def _glyph(character: str) -> Image.Image:
    unaccented = unicodedata.normalize("NFD", character)[0]
    code = charset.CODES.get(unaccented, charset.CODES["?"])
    tile = stock.font()[code * TILE_BYTES : (code + 1) * TILE_BYTES]
    mask = bytes(255 if pixel else 0 for byte in tile for pixel in (byte & 15, byte >> 4))
    return Image.frombytes("L", (GLYPH, GLYPH), mask)


@cache
def _small_glyphs() -> dict[str, tuple[str, ...]]:
    """Each character's rows, from the top."""
    glyphs: list[tuple[str, ...]] = []
    for sheet in _SMALL_SHEETS:
        glyphs += zip(*(line.split() for line in sheet.strip().splitlines()), strict=True)
    return dict(zip(_SMALL_CHARACTERS, glyphs, strict=True))
