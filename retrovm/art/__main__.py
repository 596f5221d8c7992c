"""`python -m retrovm.art` paints the stand-ins, and packs them for the console to start with."""

import zlib

from retrovm import art
from retrovm.art import figures, icons, scenery
from retrovm.art.shades import cut


def paint() -> bytes:
    """The BGU banks, then SPU, then SPD."""
    pictures = [*scenery.tiles(), *figures.characters(), *icons.icons()]
    tiles = (tile for picture in pictures for tile in cut(picture, 8))
    return b"".join((tile[:, ::2] | tile[:, 1::2] << 4).tobytes() for tile in tiles)


if __name__ == "__main__":
    art.PACKED.write_bytes(zlib.compress(paint(), 9))
