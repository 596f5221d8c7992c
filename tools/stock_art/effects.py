"""Stand-in sprites that are worked out from circles and lines: light, fire, smoke and balloons."""

import numpy as np
from numpy.typing import NDArray

from stock_art.shades import BLACK, FIRST, LAST, SECOND, WARM, WHITE, Pixels, cut

Field = NDArray[np.float64]

# Each pixel's place, measured from the middle of the cell.
Y, X = np.mgrid[:16, :16] - 7.5
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)
# Pixel values from the rim of a shape to its core.
FIRE = [SECOND, SECOND + 1, WARM + 2, WHITE]
ENERGY = [FIRST + 1, FIRST + 2, WHITE]
SMOKE = [LAST + 1, LAST + 2, LAST + 2, WHITE]
LIGHT = [LAST + 2, WHITE]


def glow(depth: Field, shades: list[int]) -> Pixels:
    """Clear where the depth is 0 or less. Each pixel of depth from there is the next shade."""
    return np.take([0, *shades], np.ceil(depth).astype(int), mode="clip").astype(np.uint8)


def disc(radius: float, x: float = 0, y: float = 0) -> Field:
    """How deep each pixel lies in a circle."""
    distance: Field = np.hypot(X - x, Y - y)
    return radius - distance


def turns(pixels: Pixels) -> list[Pixels]:
    """As it is, and then each quarter turn clockwise."""
    return [np.rot90(pixels, -quarters) for quarters in range(4)]


def balloon() -> list[Pixels]:
    """Two tails, four corners clockwise from the top left, the middle, and two shaded edges."""
    tail = glow(Y - 1 - 1.5 * abs(X), [WHITE])
    y, x = np.mgrid[:48, :48] - 23.5
    depth = 7 - np.hypot(np.maximum(abs(x) - 17, 0), np.maximum(abs(y) - 17, 0))
    whole = glow(depth, [WHITE])
    whole[(whole != 0) & (depth < 1) & ((x > 17) | (y > 17))] = LAST + 2
    pieces = cut(whole, 16)
    return [tail, np.flipud(tail), *(pieces[number] for number in (0, 2, 8, 6, 4, 5, 7))]


def slashes() -> list[Pixels]:
    """Quarters of a ring, clockwise from the top left. Each thickens as the blade goes on."""
    width = 0.8 + (X + 8) / 12
    return turns(glow(width - abs(disc(13, 8, 8)), [FIRST + 2, WHITE]))


def swung_balls() -> list[Pixels]:
    trail = np.where(X < 3, (X + 10) / 6 - abs(disc(12, 8, 8)), 0)
    return turns(glow(np.maximum(trail, disc(4.2, 3, -3)), ENERGY))


def sparkles() -> list[Pixels]:
    """Three glints that swell and fade in turn."""
    sizes = [2, 4, 3, 1]
    frames = []
    for frame in range(4):
        pixels = np.zeros((16, 16), np.uint8)
        for phase, (x, y) in enumerate([(-3.5, -3.5), (3.5, -0.5), (-1.5, 4.5)]):
            across, down = abs(X - x), abs(Y - y)
            depth = sizes[(frame + phase) % 4] - across - down - 2 * across * down
            pixels = np.maximum(pixels, glow(depth, [WARM + 2, WHITE]))
        frames.append(pixels)
    return frames


def beam(half_height: int) -> list[Pixels]:
    """Its left end, middle and right end."""
    shades = [FIRST + 2, WHITE]
    left = glow(half_height - np.hypot(np.minimum(X + 8 - half_height, 0), Y), shades)
    return [left, glow(half_height - abs(Y), shades), np.fliplr(left)]


def lasers() -> list[Pixels]:
    """Upright, and then level."""
    return [glow(2 - abs(axis), [FIRST + 2, WHITE]) for axis in (X, Y)]


def spinners() -> list[Pixels]:
    """A ball with three vanes, which six frames turn by a third."""
    frames = []
    for frame in range(6):
        pixels = glow(disc(7.6), [BLACK, FIRST + 1])
        is_body = pixels == FIRST + 1
        is_vane = np.sin(3 * ANGLE + RADIUS / 2 - frame * np.pi / 3) > 0.2
        pixels[is_body & (disc(7, -1, -1) < 0)] = FIRST
        pixels[is_body & is_vane] = LAST + 2
        eye = glow(disc(3.6), [BLACK, SECOND + 1, SECOND + 1, WHITE])
        frames.append(np.where(eye != 0, eye, pixels))
    return frames


def ladder() -> Pixels:
    pixels = np.zeros((16, 16), np.uint8)
    pixels[1::4, 2:14], pixels[2::4, 2:14] = WARM + 2, WARM
    pixels[:, 1:4] = pixels[:, 12:15] = WARM + 2, WARM + 1, WARM
    return pixels


def waves() -> list[Pixels]:
    """A blast that goes right, thins to a crescent, and breaks up."""
    frames = []
    for frame, width in enumerate([10, 6.5, 4, 2]):
        depth = np.minimum(disc(8, frame - 3), -disc(8, frame - 3 - width))
        pixels = glow(2 * depth, LIGHT)
        if frame == 3:
            pixels[1::3] = 0
        frames.append(pixels)
    return frames


def smoke() -> list[Pixels]:
    """Three puffs, which drift apart as they rise."""
    frames = []
    for frame, size in enumerate([1.8, 2.5, 3, 3.2, 2.9, 2.4, 1.8, 1.2]):
        spread, y = 1.5 + 0.6 * frame, 5.5 - 1.3 * frame
        puffs = [disc(size, 0, y - frame / 3), disc(0.8 * size, -spread, y + 1)]
        puffs.append(disc(0.7 * size, spread, y + 1 + frame / 4))
        frames.append(glow(np.max(puffs, axis=0), SMOKE))
    return frames


def explosion() -> list[Pixels]:
    """It grows to fill the cell in the fourth frame, shrinks, and leaves sparks."""
    rays = np.cos(8 * ANGLE)
    balls = [(3, 0), (4.2, 0.9), (6.2, 1), (8, 0.2), (6.2, -0.9), (3.8, -0.8)]
    frames = [glow(1.3 * (disc(radius) + spikes * rays), FIRE) for radius, spikes in balls]
    for reach, size in [(5, 1.7), (6.6, 1.1)]:
        angles = np.arange(8) * np.pi / 4 + np.pi / 8
        sparks = [disc(size, reach * np.cos(angle), reach * np.sin(angle)) for angle in angles]
        frames.append(glow(2 * np.max(sparks, axis=0), FIRE[1:]))
    return frames
