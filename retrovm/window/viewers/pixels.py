"""Reads tiles and palettes as pictures. A "value" is a pixel's number in its palette."""

from functools import lru_cache

import numpy as np
from PIL import Image

from retrovm.devices.screens import PALETTE_BYTES, TILE_BYTES, palette_address
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.picture.canvas import from_palette_entry
from retrovm.picture.tiles import TILE

CHEQUER_SIDE = 4
CHEQUER_COLOURS = np.array([(22, 30, 38), (30, 40, 50)], np.uint8)


def read_tiles(memory: Memory, address: int, count: int) -> Bytes:
    """Their values, indexed [tile, y, x]."""
    pairs = np.frombuffer(memory.read(address, count * TILE_BYTES), np.uint8)
    return np.stack([pairs & 15, pairs >> 4], axis=-1).reshape(count, TILE, TILE)


def in_rows(pieces: Bytes, columns: int) -> Bytes:
    """Pieces indexed [piece, y, x], laid in reading order into one array indexed [y, x]."""
    _, height, width = pieces.shape
    rows = pieces.reshape(-1, columns, height, width).swapaxes(1, 2)
    return rows.reshape(-1, columns * width)


def read_palette(memory: Memory, screen: int, palette: int) -> bytes:
    """The red, green and blue of each of its 256 colours."""
    return _colours(memory.read(palette_address(screen, palette), PALETTE_BYTES))


def sub_palette(palette: bytes, number: int) -> bytes:
    return palette[48 * number : 48 * (number + 1)]


def in_sub_palettes(tiles: Bytes, numbers: Bytes) -> Bytes:
    """Each tile's values as those of the whole palette. 0 stays transparent."""
    return np.where(tiles, tiles + 16 * numbers.reshape(-1, 1, 1), 0).astype(np.uint8)


def hex_colour(palette: bytes, value: int) -> str:
    return "#" + palette[3 * value : 3 * value + 3].hex().upper()


def painted(values: Bytes, palette: bytes) -> Image.Image:
    """Value 0 is transparent, so a chequer shows through it."""
    indexed = Image.fromarray(np.ascontiguousarray(values))
    indexed.putpalette(palette)
    picture = _chequer(*indexed.size).copy()
    picture.paste(indexed.convert("RGB"), mask=Image.fromarray(values != 0))
    return picture


@lru_cache(maxsize=12)
def _colours(entries: bytes) -> bytes:
    cells = [from_palette_entry(entry) for entry in np.frombuffer(entries, "<u2").tolist()]
    return b"".join(cell.to_bytes(4, "little")[:3] for cell in cells)


@lru_cache(maxsize=32)
def _chequer(width: int, height: int) -> Image.Image:
    rows, columns = np.indices((height, width)) // CHEQUER_SIDE
    return Image.fromarray(CHEQUER_COLOURS[(rows + columns) % 2])
