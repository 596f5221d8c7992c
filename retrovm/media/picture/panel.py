"""Draws the panel over the lower screen."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retrovm.common import charset
from retrovm.devices import keys, panel, screens
from retrovm.devices.keys import Key
from retrovm.devices.screens import HEIGHT, TILE_BYTES, WIDTH
from retrovm.media import art
from retrovm.media.picture.tiles import Canvas, join, overlay, unpack
from retrovm.memory import Memory

Mask = NDArray[np.bool_]
ICON_BYTES = 16 * TILE_BYTES
ICON_COUNT = 64
CAPTION_LENGTH = 4
FIRST_COLOUR = 3 * 256  # on a canvas, the panel's colours come after the screen's three palettes


class Plastic(NamedTuple):
    """The four colours of one material, as values for a canvas."""

    shine: int
    face: int
    shade: int
    ink: int


_PLASTICS = {
    "deck": "35626b 24474f 11242b 7fb5b2",
    "cream": "ffffff e9e3d3 a39d8e 22343c",
    "teal": "58a7a6 35807f 1f5458 f2faf6",
    "lit": "ffe29a ffc94d c98a1c 3a2a08",
    "coral": "ffa98a e8704f 9c402c fff6ee",
    "slate": "4a6675 344b59 1d2d37 d5e6e6",
}
COLOURS = np.frombuffer(bytes.fromhex("".join(_PLASTICS.values())), np.uint8).reshape(-1, 3)
DECK, CREAM, TEAL, LIT, CORAL, SLATE = (
    Plastic(*range(first, first + 4))
    for first in range(FIRST_COLOUR, FIRST_COLOUR + len(COLOURS), 4)
)
LEGENDS = {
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
CAPTIONS = dict(zip(keys.SELECTORS, map(charset.encode, "A♥ｱ"), strict=True))


def draw(canvas: Canvas, memory: Memory) -> None:
    kind = memory.get(panel.KIND)
    down = memory.get(panel.HELD) or memory.get(panel.KEY)
    if kind == panel.PLAIN:
        canvas[:] = _plain()
    elif kind in panel.KEYBOARDS:
        codes = panel.key_codes(memory)
        characters = bytes(codes[number] for number in keys.CHARACTER_KEYS)
        texts = tuple(panel.function_text(memory, n) for n in range(len(keys.FUNCTIONS)))
        latches = {keys.SHIFT: panel.SHIFT, keys.CAPS: panel.CAPS}
        lit = [number for number, latch in latches.items() if memory.get(latch)]
        selector = keys.SELECTORS[panel.KEYBOARDS.index(kind)]
        canvas[:] = _keyboard(characters, texts, (selector, *lit), down)
    if memory.get(panel.ARROWS):
        page, last = memory.get(panel.PAGE), memory.get(panel.LAST_PAGE)
        for key, can_turn in zip(keys.ARROWS, (page > 0, page < last), strict=True):
            _draw_key(canvas, key, TEAL if can_turn else SLATE, b"", key.number == down)
    for key, icon in zip(keys.ICONS, memory.get_cells(panel.ICONS, 4), strict=True):
        if icon:
            address = screens.bank_address("SPD0L") + (icon - 1) % ICON_COUNT * ICON_BYTES
            _draw_icon(canvas, key, memory.read(address, ICON_BYTES), key.number == down)


@cache
def _plain() -> Canvas:
    """Quiet, and of a shade that both white and black text can be read on."""
    canvas = np.full((HEIGHT, WIDTH), DECK.shade, np.uint16)
    _fill_rounded(canvas[1:-1, 1:-1], DECK.shine)
    return canvas


@cache
def _deck() -> Canvas:
    """What the keyboard's keys are set in."""
    canvas = np.full((HEIGHT, WIDTH), DECK.face, np.uint16)
    for top, bottom in ((0, 17), (46, 162)):  # the wells that the keys lie in
        canvas[top:bottom], canvas[bottom] = DECK.shade, DECK.shine
    for x in (*range(10, 82, 4), *range(176, 248, 4)):  # two speakers
        for y in range(24 + x // 4 % 2 * 2, 40, 4):
            canvas[y, x : x + 2], canvas[y + 1, x : x + 2] = DECK.shade, DECK.shine
    name = _lettering(b"retrovm")
    _stamp(canvas[21:45], name, DECK.shade)
    _stamp(canvas[20:44], name, DECK.ink)
    _fill_rounded(canvas[5:11, 245:251], LIT.face)  # the power light
    for stripe, plastic in enumerate((CORAL, LIT, TEAL)):
        canvas[173 + 4 * stripe : 175 + 4 * stripe, : 136 - 6 * stripe] = plastic.face
    for key in keys.ICONS:
        _fill_rounded(_area(canvas, key)[1:-1, 1:-1], DECK.shade)
    return canvas


@lru_cache(16)
def _keyboard(
    characters: bytes, texts: tuple[bytes, ...], lit: tuple[int, ...], down: int
) -> Canvas:
    canvas = _deck().copy()
    captions = CAPTIONS | {
        number: bytes([code]) for number, code in zip(keys.CHARACTER_KEYS, characters, strict=True)
    }
    for number, text in zip(keys.FUNCTIONS, texts, strict=True):
        captions[number] = text if len(text) <= CAPTION_LENGTH else text[:CAPTION_LENGTH] + b"."
    for key in keys.KEYBOARD:
        plastic = LIT if key.number in lit else _plastic(key.number)
        _draw_key(canvas, key, plastic, captions.get(key.number, b""), key.number == down)
    return canvas


def _plastic(number: int) -> Plastic:
    if number in keys.CHARACTER_KEYS or number == keys.SPACE:
        return CREAM
    if number == keys.RETURN:
        return CORAL
    if number in keys.FUNCTIONS:
        return SLATE
    return TEAL


def _draw_key(canvas: Canvas, key: Key, plastic: Plastic, caption: bytes, is_down: bool) -> None:
    cap = _cap(key, LIT if is_down else plastic, caption, is_down)
    np.copyto(_area(canvas, key), cap, where=cap != 0)


@lru_cache(512)
def _cap(key: Key, plastic: Plastic, caption: bytes, is_down: bool) -> Canvas:
    """A key from above, with its front edge showing until it is pressed."""
    cap = np.zeros((key.height, key.width), np.uint16)
    edge = 3 if key.height > 16 else 2
    sunk = edge - 1 if is_down else 0
    body = cap[1 + sunk :, :-1]
    top = body[: key.height - 1 - edge]
    _fill_rounded(body, plastic.shade)
    _fill_rounded(top, plastic.face)
    top[0, 1:-1] = plastic.shine
    if key.number in LEGENDS:
        _stamp(top, _legends()[LEGENDS[key.number]], plastic.ink)
    elif caption:
        _stamp(top, _lettering(caption), plastic.ink)
    return cap


def _draw_icon(canvas: Canvas, key: Key, tiles: bytes, is_down: bool) -> None:
    sunk = 1 if is_down else 0
    area = _area(canvas, key)[sunk:]
    pixels = join(unpack(tiles).reshape(4, 4, 8, 8))[: len(area), : key.width]
    overlay(area, pixels.astype(np.uint16) + 256 * screens.SPRITE_PALETTE, pixels != 0)


def _area(canvas: Canvas, key: Key) -> Canvas:
    return canvas[key.y : key.y + key.height, key.x : key.x + key.width]


def _fill_rounded(area: Canvas, colour: int) -> None:
    """Fill all but the four corner pixels."""
    area[1:-1] = area[:, 1:-1] = colour


def _stamp(area: Canvas, mask: Mask, colour: int) -> None:
    """Paint a mask in the middle of an area."""
    height, width = mask.shape
    y, x = (area.shape[0] - height + 1) // 2, (area.shape[1] - width + 1) // 2
    area[y : y + height, x : x + width][mask] = colour


def _lettering(codes: bytes) -> Mask:
    """Text in the stock font, so that the keys stay legible if a program redefines its own."""
    tiles = b"".join(art.font()[TILE_BYTES * code : TILE_BYTES * (code + 1)] for code in codes)
    mask: Mask = join(unpack(tiles)[None]) != 0
    return mask


@cache
def _legends() -> dict[str, Mask]:
    return {
        name: np.array([[letter == "#" for letter in row] for row in rows])
        for name, rows in art.drawings("legends.txt", 7).items()
    }
