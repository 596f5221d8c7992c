"""The built-in font, art and sounds, as data. tools/stock_art paints `stand-ins.bin`."""

import zlib
from functools import cache
from itertools import product
from pathlib import Path

FOLDER = Path(__file__).parent
PACKED = FOLDER / "stand-ins.bin"


def rows_of(name: str, folder: Path = FOLDER) -> list[list[str]]:
    """An art file's lines, each split at its spaces, without comments and blank lines."""
    lines = (folder / name).read_text(encoding="utf-8").split("\n")
    return [line.split() for line in lines if line.strip() and not line.startswith(";")]


def drawings(name: str, height: int, folder: Path = FOLDER) -> dict[str, list[str]]:
    """The rows of each drawing in a file of bands: a line of names, with the drawings below."""
    lines = rows_of(name, folder)
    bands = (lines[start : start + 1 + height] for start in range(0, len(lines), 1 + height))
    return {title: rows for band in bands for title, *rows in zip(*band, strict=True)}


def pack_pixels(digits: str) -> bytes:
    """Tile bytes from one hexadecimal digit a pixel. The left pixel goes in the low nibble."""
    return bytes.fromhex(digits[::-1])[::-1]


def unpack_pixels(tiles: bytes) -> str:
    """One hexadecimal digit a pixel."""
    return tiles[::-1].hex()[::-1]


def pack_colour(red: int, green: int, blue: int) -> bytes:
    """A palette entry from channels of 0-255."""
    greens_sixth_bit = (green >> 2) & 1
    entry = (red >> 3) | (green >> 3) << 5 | (blue >> 3) << 10 | greens_sixth_bit << 15
    return entry.to_bytes(2, "little")


@cache
def font() -> bytes:
    """The file has bands of eight characters side by side, each eight rows high."""
    rows = rows_of("font.txt")
    drawn = []
    for code in range(256):
        band, column = divmod(code, 8)
        drawn += [row[column] for row in rows[8 * band : 8 * band + 8]]
    return pack_pixels("".join(drawn).translate(str.maketrans(".#", "0F")))


@cache
def palettes() -> bytes:
    """One screen's three palettes."""
    table = [bytes.fromhex(colour) for row in rows_of("palette.txt") for colour in row]
    tiles = [(red >> 3, green >> 3, blue >> 3) for red, green, blue in table]
    cube = list(product((31, 25, 19, 12, 6, 0), repeat=3))[:-1]
    greys = [(level,) * 3 for level in (29, 27, 23, 21, 17, 14, 10, 8, 4)]
    graphics = [*tiles[:32], *cube, *greys]
    colours = [*tiles, *tiles, *graphics]  # backgrounds and sprites have the same colours
    return b"".join(pack_colour(red << 3, green << 3, blue << 3) for red, green, blue in colours)


@cache
def stand_ins() -> dict[str, bytes]:
    """Tiles for each family of stock banks. They come packed, since painting them is slow."""
    tiles = zlib.decompress(PACKED.read_bytes())
    scenery, figures = tiles[:0x8000], tiles[0x8000:0x18000]
    icons, editor = tiles[0x18000:0x20000], tiles[0x20000:]
    return {"BGU": scenery, "BGD": scenery, "SPU": figures, "SPS": editor, "SPD": icons}
