"""Draws the panel over the lower screen."""

from typing import NamedTuple

from retrovm import charset
from retrovm.devices import keys, panel, screens
from retrovm.devices.keys import Key
from retrovm.devices.screens import BOTTOM, HEIGHT, TILE_BYTES, WIDTH
from retrovm.memory import Memory
from retrovm.picture.canvas import Box, Canvas, first_colour, rgba
from retrovm.picture.lettering import GLYPHS, LEGEND_HEIGHT, LEGENDS, centred, stamp
from retrovm.picture.tiles import TILE, draw_tile

ICON_TILES = screens.bank_address("SPD0L")
ICON_SIDE = 4  # tiles
ICON_BYTES = ICON_SIDE * ICON_SIDE * TILE_BYTES
ICON_COUNT = 64
CAPTION_LENGTH = 4
SELECTOR_CAPTIONS = charset.encode("A♥ｱ")
NAME = b"retrovm"


class KeyColours(NamedTuple):
    """The four colours of one kind of key, or of the surface behind the keys."""

    shine: int
    face: int
    shade: int
    ink: int


def _key_colours(colours: str) -> KeyColours:
    return KeyColours(*(rgba(*bytes.fromhex(colour)) for colour in colours.split()))


DECK = _key_colours("35626b 24474f 11242b 7fb5b2")
CREAM = _key_colours("ffffff e9e3d3 a39d8e 22343c")
TEAL = _key_colours("58a7a6 35807f 1f5458 f2faf6")
LIT = _key_colours("ffe29a ffc94d c98a1c 3a2a08")
CORAL = _key_colours("ffa98a e8704f 9c402c fff6ee")
SLATE = _key_colours("4a6675 344b59 1d2d37 d5e6e6")


def is_shown(memory: Memory, screen: int) -> bool:
    return screen == BOTTOM and memory.get(screens.VISIBLE) & screens.SHOW_PANEL != 0


def hides_layers(memory: Memory, screen: int) -> bool:
    """Whether it fills the screen. Otherwise it is at most some icons and their arrows."""
    kind = memory.get(panel.KIND)
    return is_shown(memory, screen) and (kind == panel.PLAIN or kind in panel.KEYBOARDS)


def hides_text(memory: Memory, screen: int) -> bool:
    """Petit Computer's keyboard does, even while it is hidden itself."""
    has_keyboard = screen == BOTTOM and memory.get(panel.KIND) in panel.KEYBOARDS
    return has_keyboard and bool(memory.get(screens.PETIT_RULES))


def draw(canvas: Canvas, band: Box) -> None:
    memory = canvas.memory
    kind = memory.get(panel.KIND)
    if kind == panel.PLAIN:
        # It is quiet, and of a shade that both white and black text can be read on.
        canvas.fill(band, DECK.shade)
        _fill_rounded(canvas, band, _box(1, 1, WIDTH - 2, HEIGHT - 2), DECK.shine)
    elif kind in panel.KEYBOARDS:
        _draw_deck(canvas, band)
        for key in keys.KEYBOARD:
            _draw_key(canvas, band, key, _colours_of(memory, key.number))
    if memory.get(panel.ARROWS):
        page, last = memory.get(panel.PAGE), memory.get(panel.LAST_PAGE)
        for key, can_turn in zip(keys.ARROWS, (page > 0, page < last), strict=True):
            _draw_key(canvas, band, key, TEAL if can_turn else SLATE)
    for slot, key in enumerate(keys.ICONS):
        if icon := memory.get(panel.ICONS + 4 * slot):
            _draw_icon(canvas, band, key, ICON_TILES + (icon - 1) % ICON_COUNT * ICON_BYTES)


def _draw_deck(canvas: Canvas, band: Box) -> None:
    """What the keyboard's keys are set in."""
    canvas.fill(band, DECK.face)
    for top, bottom in ((0, 17), (46, 162)):  # the wells that the keys lie in
        canvas.fill(band.cut(0, top, WIDTH, bottom), DECK.shade)
        canvas.fill(band.part(0, bottom, WIDTH, 1), DECK.shine)
    for left in (10, 176):  # two speakers
        for x in range(left, left + 72, 4):
            for y in range(24 + x // 4 % 2 * 2, 40, 4):
                canvas.fill(band.part(x, y, 2, 1), DECK.shade)
                canvas.fill(band.part(x, y + 1, 2, 1), DECK.shine)
    x, y = centred(_box(0, 20, WIDTH, 24), TILE * len(NAME), TILE)
    for index, code in enumerate(NAME):
        stamp(canvas, band, GLYPHS[code], x + TILE * index, y + 1, DECK.shade)
        stamp(canvas, band, GLYPHS[code], x + TILE * index, y, DECK.ink)
    _fill_rounded(canvas, band, _box(245, 5, 6, 6), LIT.face)  # the power light
    for stripe, colour in enumerate((CORAL.face, LIT.face, TEAL.face)):
        canvas.fill(band.part(0, 173 + 4 * stripe, 136 - 6 * stripe, 2), colour)
    for key in keys.ICONS:
        socket = _box(key.x + 1, key.y + 1, key.width - 2, key.height - 2)
        _fill_rounded(canvas, band, socket, DECK.shade)


def _colours_of(memory: Memory, number: int) -> KeyColours:
    """What a key of the keyboard is made of, unless it is down."""
    if number == keys.SHIFT:
        return LIT if memory.get(panel.SHIFT) else TEAL
    if number == keys.CAPS:
        return LIT if memory.get(panel.CAPS) else TEAL
    if number == keys.SELECTORS[memory.get(panel.KIND) - panel.LETTERS]:
        return LIT
    if number in keys.CHARACTER_KEYS or number == keys.SPACE:
        return CREAM
    if number == keys.RETURN:
        return CORAL
    if number in keys.FUNCTIONS:
        return SLATE
    return TEAL


def _is_down(memory: Memory, key: Key) -> bool:
    return key.number == (memory.get(panel.HELD) or memory.get(panel.KEY))


def _draw_key(canvas: Canvas, band: Box, key: Key, colours: KeyColours) -> None:
    """A key from above, with its front edge showing until it is pressed."""
    if band.part(key.x, key.y, key.width, key.height).is_empty:
        return
    edge = 3 if key.height > 16 else 2
    sunk = 0
    if _is_down(canvas.memory, key):
        colours, sunk = LIT, edge - 1
    body = _box(key.x, key.y + 1 + sunk, key.width - 1, key.height - 1 - sunk)
    top = _box(body.left, body.top, key.width - 1, key.height - 1 - edge)
    _fill_rounded(canvas, band, body, colours.shade)
    _fill_rounded(canvas, band, top, colours.face)
    canvas.fill(band.cut(top.left + 1, top.top, top.right - 1, top.top + 1), colours.shine)
    _print_on_key(canvas, band, key.number, top, colours.ink)


def _print_on_key(canvas: Canvas, band: Box, number: int, top: Box, ink: int) -> None:
    for legend in LEGENDS:
        if legend.key == number:
            x, y = centred(top, legend.width, LEGEND_HEIGHT)
            stamp(canvas, band, legend.rows, x, y, ink)
    caption = bytearray(CAPTION_LENGTH + 1)
    length = _read_caption(canvas.memory, number, caption)
    x, y = centred(top, TILE * length, TILE)
    for index in range(length):
        stamp(canvas, band, GLYPHS[caption[index]], x + TILE * index, y, ink)


def _read_caption(memory: Memory, number: int, caption: bytearray) -> int:
    """Fill in the characters that a key shows, and say how many they are."""
    if number in keys.CHARACTER_KEYS:
        caption[0] = panel.key_code(memory, number)
        return 1
    if number in keys.SELECTORS:
        caption[0] = SELECTOR_CAPTIONS[number - keys.SELECTORS[0]]
        return 1
    if number in keys.FUNCTIONS:
        function = number - keys.FUNCTIONS[0]
        for index in range(CAPTION_LENGTH):
            caption[index] = memory.get_byte(panel.TEXTS + panel.TEXT_LENGTH * function + index)
        caption[CAPTION_LENGTH] = ord(".")  # This stands for the rest of a longer text.
        return min(panel.function_length(memory, function), CAPTION_LENGTH + 1)
    return 0


def _draw_icon(canvas: Canvas, band: Box, key: Key, tiles: int) -> None:
    clip = band.part(key.x, key.y, key.width, key.height)
    top = key.y + 1 if _is_down(canvas.memory, key) else key.y
    colours = first_colour(BOTTOM, screens.SPRITE_PALETTE)
    for index in range(ICON_SIDE * ICON_SIDE):
        row, column = divmod(index, ICON_SIDE)
        x, y = key.x + TILE * column, top + TILE * row
        draw_tile(canvas, clip, tiles + TILE_BYTES * index, x, y, colours)


def _box(x: int, y: int, width: int, height: int) -> Box:
    return Box(BOTTOM, x, y, x + width, y + height)


def _fill_rounded(canvas: Canvas, band: Box, area: Box, colour: int) -> None:
    """Fill all of an area but its four corner pixels."""
    _, left, top, right, bottom = area
    canvas.fill(band.cut(left + 1, top, right - 1, top + 1), colour)
    canvas.fill(band.cut(left, top + 1, right, bottom - 1), colour)
    canvas.fill(band.cut(left + 1, bottom - 1, right - 1, bottom), colour)
