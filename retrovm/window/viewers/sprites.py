"""A screen's hundred sprites, and a plan of where they are, on the screen or off it."""

from typing import NamedTuple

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
    WELL,
    Thing,
    Viewer,
    fill,
    flips,
    grid,
    outline,
    write_small,
)

THUMBNAIL = 32
MARGIN = 64  # The plan shows this many pixels beyond each edge of the screen, at half size.
PLAN_SIZE = (WIDTH + 2 * MARGIN) // 2, (HEIGHT + 2 * MARGIN) // 2


class Parts(NamedTuple):
    slots: list[Rect]
    plan: Rect
    list_rows: list[Rect]


TALL = Parts(
    grid(Rect(10, 46, 34, 40), COUNT, 10, 37, 42),
    Rect(390, 59, *PLAN_SIZE),
    grid(Rect(390, 243, 192, 10), 22, 1, 0, 10),
)
WIDE = Parts(
    grid(Rect(10, 32, 34, 40), COUNT, 20, 36, 42),
    Rect(740, 47, *PLAN_SIZE),
    grid(Rect(948, 47, 192, 10), 18, 1, 0, 10),
)


class SpriteView(Viewer):
    title = "Sprites"

    @property
    def parts(self) -> Parts:
        return WIDE if self.is_wide else TALL

    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None:
        active = dict(with_field_set(memory, screen, "active"))
        for number, slot in enumerate(self.parts.slots):
            fill(image, slot, RULE if number in active else WELL)
            write_small(
                image, slot.x + 2, slot.y + 1, str(number), PRINT if number in active else FAINT
            )
        for number, sprite in active.items():
            picture, slot = _picture(memory, screen, sprite), self.parts.slots[number]
            longest = max(picture.size)
            size = picture.width * THUMBNAIL // longest, picture.height * THUMBNAIL // longest
            corner = (
                slot.x + 1 + (THUMBNAIL - size[0]) // 2,
                slot.y + 7 + (THUMBNAIL - size[1]) // 2,
            )
            image.paste(picture.resize(size, Image.Resampling.NEAREST), corner)
        _draw_plan(image, self.parts.plan, active)
        _draw_list(image, self.parts.list_rows, active)

    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None:
        slots, plan, rows = self.parts
        for number, slot in enumerate(slots):
            if slot.holds(x, y):
                return _describe(memory, screen, number, slot)
        for row, (number, sprite) in enumerate(with_field_set(memory, screen, "active")):
            box = _on_plan(sprite)
            is_on_plan = box is not None and box.moved(plan.x, plan.y).holds(x, y)
            if is_on_plan or (row < len(rows) and rows[row].holds(x, y)):
                return _describe(memory, screen, number, slots[number])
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


def _draw_plan(image: Image.Image, area: Rect, active: dict[int, Sprite]) -> None:
    write(image, area.x, area.y - 12, f"{len(active)} of {COUNT} in use", PRINT)
    plan = Image.new("RGB", (area.width, area.height), WELL)
    fill(plan, Rect(MARGIN // 2, MARGIN // 2, WIDTH // 2, HEIGHT // 2), RULE)
    write_small(plan, MARGIN // 2, MARGIN // 2 - 7, "screen")
    for sprite in active.values():
        if box := _on_plan(sprite):
            outline(plan, box, LIT)
    image.paste(plan, (area.x, area.y))
    outline(image, area.grown(1), RULE)


def _draw_list(image: Image.Image, rows: list[Rect], active: dict[int, Sprite]) -> None:
    write(image, rows[0].x, rows[0].y - 12, "No      X      Y   Char", DIM)
    for row, (number, sprite) in zip(rows, active.items(), strict=False):
        line = f"{number:2}{sprite.x >> 12:7}{sprite.y >> 12:7}{sprite.character:7}"
        write(image, row.x, row.y, line, PRINT)
    if len(active) > len(rows):
        write_small(image, rows[-1].x, rows[-1].y + 10, f"and {len(active) - len(rows)} more")


def _describe(memory: Memory, screen: int, number: int, slot: Rect) -> Thing:
    index = COUNT * screen + number
    sprite = Sprite.at(memory, TABLE, index)
    settings = _settings(sprite, screen) if sprite.active else {"State": "not in use"}
    address, picture = TABLE + index * Sprite.size(), _picture(memory, screen, sprite)
    return Thing(f"Sprite {number}", address, slot, picture, settings, _covered(sprite, 0))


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
