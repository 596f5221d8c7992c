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
NORMAL = 100 << 12
# The centres of pixels as complex numbers, for the largest sprite turned and at its largest.
_GRID = np.add.outer(1j * np.arange(0.5, 184), np.arange(0.5, 184))

Look = tuple[bytes, int, int, bool, bool]  # tiles, width, sub-palette, and the two flips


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
    first_bank, banks = BANKS[screen]
    start, size = screens.bank_address(first_bank), banks * BANK_BYTES
    for s in sprites:
        offset, length = 4 * TILE_BYTES * s.character % size, s.width * s.height // 2
        tiles = memory.read(start + offset, min(length, size - offset)).ljust(length, b"\0")
        look = tiles, s.width, s.palette & 15, bool(s.flip_across), bool(s.flip_down)
        angle, scale = s.angle % FULL_TURN, min(s.scale, MAX_PERCENT << 12)
        if angle == 0 and scale == NORMAL:
            left, top, pixels, is_opaque = -s.home_x, -s.home_y, *_upright(*look)
        elif scale >= 1 << 12:
            left, top, pixels, is_opaque = _turned(look, s.home_x, s.home_y, angle, scale)
        else:
            continue
        x, y, (height, width) = (s.x >> 12) + left, (s.y >> 12) + top, pixels.shape
        if -width < x < WIDTH and -height < y < HEIGHT:
            part = np.s_[max(0, -y) : HEIGHT - y, max(0, -x) : WIDTH - x]
            under = canvas[max(0, y) : y + height, max(0, x) : x + width]
            np.copyto(under, pixels[part], where=is_opaque[part])


@lru_cache(512)
def _upright(
    tiles: bytes, width: int, palette: int, across: bool, down: bool
) -> tuple[Canvas, NDArray[np.bool_]]:
    values = join(unpack(tiles).reshape(-1, width // 8, 8, 8))[:: 1 - 2 * down, :: 1 - 2 * across]
    return values.astype(np.uint16) + (256 * screens.SPRITE_PALETTE + 16 * palette), values != 0


@lru_cache(64)
def _with_margin(look: Look) -> tuple[Canvas, int]:
    """Transparent all round, as far as the corners of any turned box reach."""
    pixels, is_opaque = _upright(*look)
    margin = max(pixels.shape) + 16
    return np.pad(pixels * is_opaque, margin), margin


@lru_cache(256)
def _turned(look: Look, home_x: int, home_y: int, angle: int, scale: int) -> Image:
    """Each pixel of the result takes the one under its centre."""
    pixels, margin = _with_margin(look)
    height, width = (side - 2 * margin for side in pixels.shape)
    radians = angle / FULL_TURN * math.tau
    turn = complex(round(math.cos(radians), 9), round(math.sin(radians), 9)) * scale / NORMAL
    centre = complex(width / 2 - home_x, height / 2 - home_y) * turn
    reach_x = (width * abs(turn.real) + height * abs(turn.imag)) / 2
    reach_y = (width * abs(turn.imag) + height * abs(turn.real)) / 2
    left, top = math.floor(centre.real - reach_x), math.floor(centre.imag - reach_y)
    grid = _GRID[
        : math.ceil(centre.imag + reach_y) - top, : math.ceil(centre.real + reach_x) - left
    ]
    sources = grid * (1 / turn) + (
        complex(left, top) / turn + complex(home_x + margin, home_y + margin)
    )
    places = sources.view(np.float64).astype(np.intp)
    result = pixels.take(places[:, 1::2] * pixels.shape[1] + places[:, ::2], mode="clip")
    return Image(left, top, result, result != 0)
