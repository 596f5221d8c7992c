"""Writes on pictures in the console's own font."""

import unicodedata
from functools import cache

from PIL import Image

from retrovm import art, charset
from retrovm.display import TILE_BYTES

GLYPH = 8


def write(image: Image.Image, x: int, y: int, text: str, colour: str) -> None:
    for column, character in enumerate(text):
        image.paste(colour, (x + column * GLYPH, y), _glyph(character))


def write_centred(image: Image.Image, x: int, y: int, text: str, colour: str) -> None:
    write(image, x - len(text) * GLYPH // 2, y - GLYPH // 2, text, colour)


def shorten(text: str, columns: int) -> str:
    return text if len(text) <= columns else text[: columns - 2] + ".."


@cache
def _glyph(character: str) -> Image.Image:
    unaccented = unicodedata.normalize("NFD", character)[0]
    code = charset.CODES.get(unaccented, charset.CODES["?"])
    tile = art.font()[code * TILE_BYTES : (code + 1) * TILE_BYTES]
    mask = bytes(255 if pixel else 0 for byte in tile for pixel in (byte & 15, byte >> 4))
    return Image.frombytes("L", (GLYPH, GLYPH), mask)
