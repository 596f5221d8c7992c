"""Run this package to paint the stand-ins, and pack them for the console to start with."""

import zlib

from retrovm import stock
from stock_art import editor, figures, icons, scenery
from stock_art.shades import cut


def paint() -> bytes:
    """The BGU banks, then SPU, SPD and SPS."""
    pictures = [*scenery.tiles(), *figures.characters(), *icons.icons(), *editor.characters()]
    tiles = (tile for picture in pictures for tile in cut(picture, 8))
    return b"".join((tile[:, ::2] | tile[:, 1::2] << 4).tobytes() for tile in tiles)


if __name__ == "__main__":
    stock.PACKED.write_bytes(zlib.compress(paint(), 9))
