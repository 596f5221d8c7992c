"""What is printed on the panel. It uses the stock font, so it stays legible in any program."""

from typing import NamedTuple

from retrovm import stock
from retrovm.devices import keys
from retrovm.picture.canvas import Box, Canvas
from retrovm.picture.tiles import TILE

LEGEND_HEIGHT = 7
_LEGEND_NAMES = {
    keys.ESCAPE: "escape",
    keys.RUB_OUT: "rub-out",
    keys.TAB: "tab",
    keys.SHIFT: "shift",
    keys.RETURN: "enter",
    keys.CAPS: "caps",
    keys.INSERT: "insert",
    keys.DELETE: "delete",
    keys.SEARCH: "search",
    keys.PAGE_BACK: "back",
    keys.PAGE_ON: "on",
}


class Legend(NamedTuple):
    key: int
    width: int
    rows: tuple[int, ...]


def _as_bits(rows: list[str], ink: str) -> tuple[int, ...]:
    """A number for each row of a drawing, with its left pixel in the lowest bit."""
    return tuple(sum(1 << x for x, mark in enumerate(row) if mark == ink) for row in rows)


def _glyphs() -> list[tuple[int, ...]]:
    digits = stock.unpack_pixels(stock.font())
    rows = [digits[start : start + TILE] for start in range(0, len(digits), TILE)]
    return [_as_bits(rows[start : start + TILE], "f") for start in range(0, len(rows), TILE)]


def _legends() -> list[Legend]:
    drawings = stock.drawings("legends.txt", LEGEND_HEIGHT)
    return [
        Legend(key, len(drawings[name][0]), _as_bits(drawings[name], "#"))
        for key, name in _LEGEND_NAMES.items()
    ]


GLYPHS = _glyphs()
LEGENDS = _legends()


def centred(area: Box, width: int, height: int) -> tuple[int, int]:
    """The top left corner of something of that size in the middle of an area."""
    return (area.left + area.right - width + 1) // 2, (area.top + area.bottom - height + 1) // 2


def stamp(canvas: Canvas, band: Box, rows: tuple[int, ...], x: int, y: int, colour: int) -> None:
    """Paint a glyph or a legend."""
    for screen_y, bits in enumerate(rows, y):
        if band.top <= screen_y < band.bottom:
            for column in range(bits.bit_length()):
                if bits >> column & 1:
                    canvas.plot(band.row_address(screen_y), x + column, colour)
