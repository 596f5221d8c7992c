"""A screen's hundred sprites, and a plan of where they are, on the screen or off it."""

import numpy as np
from PIL import Image

from retrovm.devices.base import decimal
from retrovm.devices.screens import HEIGHT, SPRITE_PALETTE, TILE_BYTES, WIDTH
from retrovm.devices.sprites import COUNT, SIDES, TABLE, Sprite, with_field_set
from retrovm.memory import Memory
from retrovm.picture import canvas
from retrovm.picture.sprites import covered, tiles_of
from retrovm.picture.tiles import TILE
from retrovm.window.layout import Rect
from retrovm.window.lettering import write
from retrovm.window.theme import LIT, PRINT
from retrovm.window.viewers import pixels
from retrovm.window.viewers.view import (
    DIM,
    FAINT,
    RULE,
    TOP,
    WELL,
    Thing,
    Viewer,
    fill,
    flips,
    outline,
    write_small,
)

COLUMNS = 10
THUMBNAIL = 32
SLOT_WIDTH, SLOT_HEIGHT = 37, 42
SLOTS = [
    Rect(10 + n % COLUMNS * SLOT_WIDTH, TOP - 12 + n // COLUMNS * SLOT_HEIGHT, 34, 40)
    for n in range(COUNT)
]
MARGIN = 64  # The plan shows this many pixels beyond each edge of the screen, at half size.
PLAN = Rect(390, TOP + 1, (WIDTH + 2 * MARGIN) // 2, (HEIGHT + 2 * MARGIN) // 2)
LIST_TOP, LIST_ROWS = PLAN.y + PLAN.height + 24, 22


class SpriteView(Viewer):
    title = "Sprites"

    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None:
        active = dict(with_field_set(memory, screen, "active"))
        for number, slot in enumerate(SLOTS):
            fill(image, slot, RULE if number in active else WELL)
            write_small(
                image, slot.x + 2, slot.y + 1, str(number), PRINT if number in active else FAINT
            )
        for number, sprite in active.items():
            picture, slot = _picture(memory, screen, sprite), SLOTS[number]
            longest = max(picture.size)
            size = picture.width * THUMBNAIL // longest, picture.height * THUMBNAIL // longest
            corner = (
                slot.x + 1 + (THUMBNAIL - size[0]) // 2,
                slot.y + 7 + (THUMBNAIL - size[1]) // 2,
            )
            image.paste(picture.resize(size, Image.Resampling.NEAREST), corner)
        _draw_plan(image, active)
        _draw_list(image, active)

    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None:
        for number, slot in enumerate(SLOTS):
            if slot.holds(x, y):
                return _describe(memory, screen, number)
        for row, (number, sprite) in enumerate(with_field_set(memory, screen, "active")):
            box = _on_plan(sprite)
            is_on_plan = box is not None and box.moved(PLAN.x, PLAN.y).holds(x, y)
            if is_on_plan or (row < LIST_ROWS and _list_row(row).holds(x, y)):
                return _describe(memory, screen, number)
        return None


def _picture(memory: Memory, screen: int, sprite: Sprite) -> Image.Image:
    """It is flipped, but neither turned nor scaled."""
    if sprite.width not in SIDES or sprite.height not in SIDES:
        return pixels.painted(np.zeros((TILE, TILE), np.uint8), bytes(3))
    columns, rows = sprite.width // TILE, sprite.height // TILE
    first, end = tiles_of(sprite, screen)
    tiles = np.zeros((columns * rows, TILE, TILE), np.uint8)
    count = min(len(tiles), (end - first) // TILE_BYTES)
    tiles[:count] = pixels.read_tiles(memory, first, count)
    values = pixels.in_rows(tiles, columns)
    if sprite.flip_across:
        values = values[:, ::-1]
    if sprite.flip_down:
        values = values[::-1]
    palette = pixels.read_palette(memory, screen, SPRITE_PALETTE)
    return pixels.painted(values, pixels.sub_palette(palette, sprite.palette & 15))


def _covered(sprite: Sprite, margin: int) -> Rect | None:
    """Where it may draw, on the screen and that many pixels around it."""
    box = covered(canvas.Box(0, -margin, -margin, WIDTH + margin, HEIGHT + margin), sprite)
    if box.is_empty:
        return None
    return Rect(box.left, box.top, box.right - box.left, box.bottom - box.top)


def _on_plan(sprite: Sprite) -> Rect | None:
    if not (box := _covered(sprite, MARGIN)):
        return None
    box = box.moved(MARGIN, MARGIN)
    return Rect(box.x // 2, box.y // 2, (box.width + 1) // 2, (box.height + 1) // 2)


def _draw_plan(image: Image.Image, active: dict[int, Sprite]) -> None:
    write(image, PLAN.x, TOP - 12, f"{len(active)} of {COUNT} in use", PRINT)
    plan = Image.new("RGB", (PLAN.width, PLAN.height), WELL)
    fill(plan, Rect(MARGIN // 2, MARGIN // 2, WIDTH // 2, HEIGHT // 2), RULE)
    write_small(plan, MARGIN // 2, MARGIN // 2 - 7, "screen")
    for sprite in active.values():
        if box := _on_plan(sprite):
            outline(plan, box, LIT)
    image.paste(plan, (PLAN.x, PLAN.y))
    outline(image, PLAN.grown(1), RULE)


def _list_row(row: int) -> Rect:
    return Rect(PLAN.x, LIST_TOP + 10 * row, PLAN.width, 10)


def _draw_list(image: Image.Image, active: dict[int, Sprite]) -> None:
    write(image, PLAN.x, LIST_TOP - 12, "No      X      Y   Char", DIM)
    for row, (number, sprite) in enumerate(list(active.items())[:LIST_ROWS]):
        line = f"{number:2}{sprite.x >> 12:7}{sprite.y >> 12:7}{sprite.character:7}"
        write(image, PLAN.x, _list_row(row).y, line, PRINT)
    if len(active) > LIST_ROWS:
        write_small(image, PLAN.x, _list_row(LIST_ROWS).y, f"and {len(active) - LIST_ROWS} more")


def _describe(memory: Memory, screen: int, number: int) -> Thing:
    index = COUNT * screen + number
    sprite = Sprite.at(memory, TABLE, index)
    settings = _settings(sprite, screen) if sprite.active else {"State": "not in use"}
    address, picture = TABLE + index * Sprite.size(), _picture(memory, screen, sprite)
    return Thing(f"Sprite {number}", address, SLOTS[number], picture, settings, _covered(sprite, 0))


def _settings(sprite: Sprite, screen: int) -> dict[str, str]:
    first_tile, _ = tiles_of(sprite, screen)
    settings = {
        "Place": f"{decimal(sprite.x)}, {decimal(sprite.y)}",
        "Size": f"{sprite.width}x{sprite.height}",
        "Character": str(sprite.character),
        "Tiles at": f"{first_tile:#x}",
        "Palette": str(sprite.palette & 15),
        "Depth": str(sprite.depth & 3),
        "Flipped": flips(sprite.flip_across, sprite.flip_down),
        "Home": f"{sprite.home_x}, {sprite.home_y}",
        "Angle": f"{decimal(sprite.angle)} degrees",
        "Scale": f"{decimal(sprite.scale)}%",
    }
    if sprite.move_frames > 0:
        settings["Moving to"] = f"{decimal(sprite.to_x)}, {decimal(sprite.to_y)}"
        settings["Arrives"] = f"in {sprite.move_frames} frames"
    return settings
