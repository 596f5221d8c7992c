"""Draws sprites: flipped, then turned and scaled about their home points."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retrovm.devices import screens
from retrovm.devices.screens import BANK_BYTES, HEIGHT, TILE_BYTES, WIDTH
from retrovm.devices.sprites import FULL_TURN, MAX_PERCENT, SIDES, Sprite, with_field_set
from retrovm.media.picture.tiles import Canvas, join, unpack
from retrovm.memory import Memory

BANKS = (("SPU0U", 8), ("SPS0L", 2))  # for each screen, the first and how many
ONE_PERCENT = 1 << 12  # of scale
FULL_SIZE = 100 * ONE_PERCENT
# The centres of pixels as complex numbers, for the largest sprite turned and at its largest.
_GRID = np.add.outer(1j * np.arange(0.5, 184), np.arange(0.5, 184))


class Look(NamedTuple):
    """All that a sprite's upright picture depends on, and so the key to the caches of them."""

    tiles: bytes
    width: int
    palette: int
    flip_across: bool
    flip_down: bool


class Image(NamedTuple):
    left: int  # from the sprite's place
    top: int
    pixels: Canvas
    is_opaque: NDArray[np.bool_]


def by_depth(memory: Memory, screen: int) -> dict[int, list[Sprite]]:
    """In the order of drawing, so that the lowest number ends up in front."""
    found: dict[int, list[Sprite]] = {}
    for _, sprite in reversed(with_field_set(memory, screen, "active")):
        if sprite.width in SIDES and sprite.height in SIDES:
            found.setdefault(sprite.depth & 3, []).append(sprite)
    return found


def draw(canvas: Canvas, memory: Memory, screen: int, sprites: list[Sprite]) -> None:
    first_bank, bank_count = BANKS[screen]
    banks, banks_bytes = screens.bank_address(first_bank), bank_count * BANK_BYTES
    for sprite in sprites:
        scale = min(sprite.scale, MAX_PERCENT * ONE_PERCENT)
        if scale < ONE_PERCENT:
            continue
        look = _look(memory, sprite, banks, banks_bytes)
        angle = sprite.angle % FULL_TURN
        if angle == 0 and scale == FULL_SIZE:
            left, top = -sprite.home_x, -sprite.home_y
            pixels, is_opaque = _upright(look)
        else:
            left, top, pixels, is_opaque = _turned(look, sprite.home_x, sprite.home_y, angle, scale)
        x, y = (sprite.x >> 12) + left, (sprite.y >> 12) + top
        height, width = pixels.shape
        if -width < x < WIDTH and -height < y < HEIGHT:
            on_screen = np.s_[max(0, -y) : HEIGHT - y, max(0, -x) : WIDTH - x]
            under = canvas[max(0, y) : y + height, max(0, x) : x + width]
            np.copyto(under, pixels[on_screen], where=is_opaque[on_screen])


def _look(memory: Memory, sprite: Sprite, banks: int, banks_bytes: int) -> Look:
    """A character is four tiles. Any tiles past the end of the banks are transparent."""
    offset = (4 * TILE_BYTES * sprite.character) % banks_bytes
    length = sprite.width * sprite.height // 2
    tiles = memory.read(banks + offset, min(length, banks_bytes - offset)).ljust(length, b"\0")
    across, down = bool(sprite.flip_across), bool(sprite.flip_down)
    return Look(tiles, sprite.width, sprite.palette & 15, across, down)


@lru_cache(512)
def _upright(look: Look) -> tuple[Canvas, NDArray[np.bool_]]:
    """Its pixels, and which of them are opaque."""
    values = join(unpack(look.tiles).reshape(-1, look.width // 8, 8, 8))
    if look.flip_across:
        values = values[:, ::-1]
    if look.flip_down:
        values = values[::-1]
    first_colour = 256 * screens.SPRITE_PALETTE + 16 * look.palette
    return values.astype(np.uint16) + first_colour, values != 0


@lru_cache(64)
def _with_margin(look: Look) -> tuple[Canvas, int]:
    """Its pixels in a clear margin, wide enough for the corners of any turned box to land in."""
    pixels, is_opaque = _upright(look)
    margin = max(pixels.shape) + 16
    return np.pad(pixels * is_opaque, margin), margin


@lru_cache(256)
def _turned(look: Look, home_x: int, home_y: int, angle: int, scale: int) -> Image:
    """Each pixel of the result takes the one under its centre.

    Points are complex numbers, so that one multiplication both turns and scales them.
    """
    pixels, margin = _with_margin(look)
    height, width = (side - 2 * margin for side in pixels.shape)
    radians = angle / FULL_TURN * math.tau
    turn = complex(round(math.cos(radians), 9), round(math.sin(radians), 9)) * scale / FULL_SIZE

    # The result is the upright box that just holds the turned sprite.
    centre = complex(width / 2 - home_x, height / 2 - home_y) * turn
    reach_x = (width * abs(turn.real) + height * abs(turn.imag)) / 2
    reach_y = (width * abs(turn.imag) + height * abs(turn.real)) / 2
    left, top = math.floor(centre.real - reach_x), math.floor(centre.imag - reach_y)
    right, bottom = math.ceil(centre.real + reach_x), math.ceil(centre.imag + reach_y)

    # Undoing the turn leads from each of its pixels to a point of the upright picture.
    corner = complex(left, top) / turn + complex(home_x + margin, home_y + margin)
    sources = _GRID[: bottom - top, : right - left] * (1 / turn) + corner
    places = sources.view(np.float64).astype(np.intp)
    columns, rows = places[:, ::2], places[:, 1::2]
    result = pixels.take(rows * pixels.shape[1] + columns, mode="clip")
    return Image(left, top, result, result != 0)
