"""Draws sprites: flipped, then turned and scaled about their home points."""

from retrovm.devices import screens
from retrovm.devices.screens import BANK_BYTES, CHARACTER_BYTES, SPRITE_PALETTE, TILE_BYTES
from retrovm.devices.sprites import COUNT, FULL_TURN, MAX_PERCENT, SIDES, TABLE, Sprite
from retrovm.isa import quotient
from retrovm.picture.canvas import Box, Canvas, first_colour
from retrovm.picture.tiles import STRIPE_BYTES, TILE, draw_tile, flipped
from retrovm.picture.turning import ONE, cosine, sine

# For each screen, where the tiles of its sprites start, and how many bytes they take.
BANKS = (
    (screens.bank_address("SPU0U"), 8 * BANK_BYTES),
    (screens.bank_address("SPS0L"), 2 * BANK_BYTES),
)
ONE_PERCENT = 1 << 12  # of scale
FULL_SIZE = 100 * ONE_PERCENT
# A point on the very edge between two pixels belongs to the second. This outweighs the rounding
# that might leave it just short.
NUDGE = ONE >> 18


def draw(canvas: Canvas, band: Box, depth: int) -> None:
    """Draw the sprites at one depth, so that the lowest number ends up in front."""
    for number in reversed(range(COUNT)):
        sprite = Sprite.at(canvas.memory, TABLE, COUNT * band.screen + number)
        if sprite.active and sprite.depth & 3 == depth:
            clip = covered(band, sprite)
            if clip.is_empty:
                continue
            if _is_upright(sprite):
                _draw_upright(canvas, clip, sprite)
            else:
                _draw_turned(canvas, clip, sprite)


def covered(box: Box, sprite: Sprite) -> Box:
    """The part of a box that a sprite may draw on."""
    width, height = sprite.width, sprite.height
    is_drawable = width in SIDES and height in SIDES and sprite.scale >= ONE_PERCENT
    if not sprite.active or not is_drawable:
        return box.part(0, 0, 0, 0)
    x, y = sprite.x >> 12, sprite.y >> 12
    if _is_upright(sprite):
        return box.part(x - sprite.home_x, y - sprite.home_y, width, height)

    cos = cosine(sprite.angle) * _scale(sprite) // FULL_SIZE
    sin = sine(sprite.angle) * _scale(sprite) // FULL_SIZE
    to_middle_x, to_middle_y = width // 2 - sprite.home_x, height // 2 - sprite.home_y
    x += (to_middle_x * cos - to_middle_y * sin) // ONE
    y += (to_middle_x * sin + to_middle_y * cos) // ONE
    # Two more pixels make up for all that is rounded down here.
    reach_x = (width * abs(cos) + height * abs(sin)) // (2 * ONE) + 2
    reach_y = (width * abs(sin) + height * abs(cos)) // (2 * ONE) + 2
    return box.cut(x - reach_x, y - reach_y, x + reach_x + 1, y + reach_y + 1)


def _is_upright(sprite: Sprite) -> bool:
    return sprite.angle % FULL_TURN == 0 and sprite.scale == FULL_SIZE


def _scale(sprite: Sprite) -> int:
    return min(sprite.scale, MAX_PERCENT * ONE_PERCENT)


def tiles_of(sprite: Sprite, screen: int) -> tuple[int, int]:
    """Where its tiles start, and where the banks end. Any tiles past there are transparent."""
    start, size = BANKS[screen]
    return start + CHARACTER_BYTES * sprite.character % size, start + size


def _draw_upright(canvas: Canvas, clip: Box, sprite: Sprite) -> None:
    first_tile, end = tiles_of(sprite, clip.screen)
    colours = first_colour(clip.screen, SPRITE_PALETTE, sprite.palette & 15)
    across, down = bool(sprite.flip_across), bool(sprite.flip_down)
    left, top = (sprite.x >> 12) - sprite.home_x, (sprite.y >> 12) - sprite.home_y
    columns, rows = sprite.width // TILE, sprite.height // TILE
    for row in range(rows):
        for column in range(columns):
            tile = first_tile + TILE_BYTES * (columns * row + column)
            if tile < end:
                x = left + TILE * flipped(column, columns, across)
                y = top + TILE * flipped(row, rows, down)
                draw_tile(canvas, clip, tile, x, y, colours, across, down)


def _draw_turned(canvas: Canvas, clip: Box, sprite: Sprite) -> None:
    """Undoing the turn leads from the centre of each pixel to a point u, v of the picture."""
    first_tile, end = tiles_of(sprite, clip.screen)
    colours = first_colour(clip.screen, SPRITE_PALETTE, sprite.palette & 15)
    across, down = bool(sprite.flip_across), bool(sprite.flip_down)
    width, height = sprite.width, sprite.height
    # These round toward zero, so that opposite angles give exactly opposite steps.
    cos = quotient(cosine(sprite.angle) * FULL_SIZE, _scale(sprite))
    sin = quotient(sine(sprite.angle) * FULL_SIZE, _scale(sprite))
    halves_x = 2 * (clip.left - (sprite.x >> 12)) + 1  # half pixels from the sprite's place
    for y in range(clip.top, clip.bottom):
        halves_y = 2 * (y - (sprite.y >> 12)) + 1
        u = sprite.home_x * ONE + (halves_x * cos + halves_y * sin) // 2 + NUDGE
        v = sprite.home_y * ONE + (halves_y * cos - halves_x * sin) // 2 + NUDGE
        row_address = clip.row_address(y)
        for x in range(clip.left, clip.right):
            if 0 <= u < width * ONE and 0 <= v < height * ONE:
                column, row = flipped(u // ONE, width, across), flipped(v // ONE, height, down)
                tile = first_tile + TILE_BYTES * (row // TILE * (width // TILE) + column // TILE)
                if tile < end:
                    stripe = canvas.memory.get(tile + STRIPE_BYTES * (row % TILE))
                    if value := stripe >> 4 * (column % TILE) & 15:
                        canvas.plot(row_address, x, canvas.colour(colours + value))
            u += cos
            v -= sin
