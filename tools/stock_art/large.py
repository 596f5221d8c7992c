"""The stand-in sprite characters 256-511: large pictures, each cut into several characters."""

from stock_art import shapes
from stock_art.shades import Pixels, cut


def characters() -> list[Pixels]:
    """Programs place a picture's pieces side by side, so the pieces are in reading order."""
    pieces: dict[int, Pixels] = {}
    for name, picture in shapes.pictures("large.txt").items():
        if name.isdigit():
            pieces.update(enumerate(cut(picture, 16), start=int(name)))
    return [pieces[number] for number in range(256, 512)]
