"""Paints pictures that are written as lists of shapes.

A picture starts with a line of its name and size, such as `fighter 32x16`. A picture whose name is
a number is that sprite character, and the others are parts for it to use. Each indented line
below the name is a step. Points are `x,y`, measured from the top left corner of the picture.

    INK box CORNER CORNER        A rectangle.
    INK oval CORNER CORNER       The oval that fills that rectangle.
    INK poly POINT POINT ...     A polygon.
    INK line WIDTH POINT ...     A line with round ends. One point makes a dot.
    use NAME [POINT]             The shapes of an earlier picture, moved by that much.
    mirror across|down           All shapes so far gain their mirror images.
    flip across|down|diagonally  All shapes so far are turned over.
    narrow across|down PERCENT   All shapes so far are squeezed towards the middle.

An ink is a hexadecimal digit, for a flat pixel value, or the name of an ink in SHADED_INKS.
"""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stock_art.shades import Pixels

Mask = NDArray[np.bool_]
Size = tuple[int, int]  # height, width
Point = tuple[float, float]

# The values of an outline, a shadow, a body and a highlight. The colours are those of sub-palette
# 2, except for paper, which is white with a black outline in sub-palette 0.
SHADED_INKS = {
    "blue": (1, 1, 2, 3),
    "red": (4, 4, 5, 6),
    "gold": (7, 7, 8, 9),
    "grey": (10, 10, 11, 12),
    "bone": (10, 11, 12, 13),
    "fire": (5, 6, 9, 13),
    "paper": (14, 15, 15, 15),
}
AXES = {"down": 0, "across": 1}


class Shape(NamedTuple):
    ink: str
    mask: Mask


def pictures(file_name: str) -> dict[str, Pixels]:
    """Every picture of an art file, by name."""
    drawn: dict[str, list[Shape]] = {}
    for line in Path(__file__).with_name(file_name).read_text(encoding="utf-8").split("\n"):
        if not line.strip() or line.startswith(";"):
            continue
        if line.startswith(" "):
            name = next(reversed(drawn))
            drawn[name] = _after_step(drawn[name], line.split(), drawn)
        else:
            name, size = line.split()
            width, height = size.split("x")
            drawn[name] = [Shape("0", np.ones((int(height), int(width)), bool))]
    return {name: _paint(shapes) for name, shapes in drawn.items()}


def _after_step(shapes: list[Shape], step: list[str], drawn: dict[str, list[Shape]]) -> list[Shape]:
    """The first shape of a picture is its transparent background, which gives its size."""
    background, *so_far = shapes
    size = (background.mask.shape[0], background.mask.shape[1])
    match step:
        case ["use", name, *offset]:
            across, down = _point(offset[0]) if offset else (0, 0)
            for ink, mask in drawn[name][1:]:
                so_far.append(Shape(ink, _moved(mask, int(across), int(down), size)))
        case ["mirror", way]:
            so_far = [Shape(ink, mask | np.flip(mask, AXES[way])) for ink, mask in so_far]
        case ["flip", "diagonally"]:
            so_far = [Shape(ink, mask.T) for ink, mask in so_far]
        case ["flip", way]:
            so_far = [Shape(ink, np.flip(mask, AXES[way])) for ink, mask in so_far]
        case ["narrow", way, percent]:
            so_far = [Shape(ink, _narrowed(mask, AXES[way], int(percent))) for ink, mask in so_far]
        case [ink, "box", first, second]:
            so_far.append(Shape(ink, _box(size, _point(first), _point(second))))
        case [ink, "oval", first, second]:
            so_far.append(Shape(ink, _oval(size, _point(first), _point(second))))
        case [ink, "poly", *points]:
            so_far.append(Shape(ink, _polygon(size, [_point(point) for point in points])))
        case [ink, "line", width, *points]:
            so_far.append(Shape(ink, _line(size, float(width), [_point(p) for p in points])))
        case _:
            raise ValueError(f"not a drawing step: {' '.join(step)}")
    return [background, *so_far]


def _point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), float(y)


def _centres(size: Size) -> NDArray[np.float64]:
    """The y and the x of the middle of each pixel."""
    return np.indices(size).astype(np.float64) + 0.5


def _box(size: Size, first: Point, second: Point) -> Mask:
    (left, top), (right, bottom) = first, second
    return _polygon(size, [(left, top), (right, top), (right, bottom), (left, bottom)])


def _oval(size: Size, first: Point, second: Point) -> Mask:
    (left, top), (right, bottom) = first, second
    y, x = _centres(size)
    across = (2 * x - left - right) / (right - left)
    down = (2 * y - top - bottom) / (bottom - top)
    return np.asarray(across**2 + down**2 <= 1)


def _polygon(size: Size, corners: list[Point]) -> Mask:
    """A pixel is inside if an odd number of the edges pass to its right."""
    y, x = _centres(size)
    is_inside = np.zeros(size, bool)
    for (x1, y1), (x2, y2) in pairwise([*corners, corners[0]]):
        if y1 != y2:
            is_level = (y1 > y) != (y2 > y)
            is_inside ^= is_level & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return is_inside


def _line(size: Size, width: float, points: list[Point]) -> Mask:
    y, x = _centres(size)
    is_inside = np.zeros(size, bool)
    for (x1, y1), (x2, y2) in pairwise([points[0], *points]):
        across, down = x2 - x1, y2 - y1
        length_squared = across**2 + down**2 or 1
        along = np.clip(((x - x1) * across + (y - y1) * down) / length_squared, 0, 1)
        distance_squared = (x - x1 - along * across) ** 2 + (y - y1 - along * down) ** 2
        is_inside |= distance_squared <= (width / 2) ** 2
    return is_inside


def _moved(mask: Mask, across: int, down: int, size: Size) -> Mask:
    """Moved, on a picture of the given size. Whatever leaves the picture is lost."""
    height, width = size
    margin = max(*size, abs(across), abs(down)) * 2
    return np.pad(mask, margin)[margin - down :, margin - across :][:height, :width]


def _narrowed(mask: Mask, axis: int, percent: int) -> Mask:
    length = mask.shape[axis]
    sources = (np.arange(length) + 0.5 - length / 2) * 100 / percent + length / 2
    return np.asarray(np.take(mask, np.floor(sources).astype(int), axis, mode="clip"))


def _paint(shapes: list[Shape]) -> Pixels:
    pixels = np.zeros(shapes[0].mask.shape, np.uint8)
    for ink, mask in shapes:
        if ink in SHADED_INKS:
            _paint_shaded(pixels, mask, SHADED_INKS[ink])
        else:
            pixels[mask] = int(ink, 16)
    return pixels


def _paint_shaded(pixels: Pixels, mask: Mask, values: tuple[int, int, int, int]) -> None:
    """Outlined, and lit from the top left. Only a thick shape has room for a shadow."""

    def moved(across: int, down: int) -> Mask:
        return _moved(mask, across, down, (mask.shape[0], mask.shape[1]))

    outline, shadow, body, highlight = values
    is_thick = moved(0, 5) & moved(3, 3)
    is_lit = (~moved(0, 1) & moved(0, -1)) | (~moved(1, 0) & moved(-1, 0) & moved(0, -1))
    pixels[moved(1, 0) | moved(-1, 0) | moved(0, 1) | moved(0, -1)] = outline
    pixels[mask] = body
    pixels[mask & is_thick & ~moved(0, -1)] = shadow
    pixels[mask & is_lit] = highlight
