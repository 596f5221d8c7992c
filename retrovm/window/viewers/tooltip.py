"""The card that tells of the thing under the pointer."""

from PIL import Image

from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, write
from retrovm.window.theme import BEZEL, LIT, PRINT, SHELL
from retrovm.window.viewers.view import DIM, Thing, fill, outline, place

PADDING, GAP, LINE_HEIGHT, PICTURE_SIDE = 8, 14, 10, 64


def draw(image: Image.Image, thing: Thing, x: int, y: int) -> None:
    """Mark the thing, and put its card beside the pointer, on a side where there is room."""
    outline(image, thing.box.grown(1), LIT)
    outline(image, thing.box.grown(2), BEZEL)
    rows = {"Address": f"{thing.address:#x}", **thing.settings}
    label_columns = max(map(len, rows)) + 1
    table_width = GLYPH * (label_columns + max(map(len, rows.values())))
    width = max(PICTURE_SIDE + PADDING + table_width, GLYPH * len(thing.name)) + 2 * PADDING
    height = max(PICTURE_SIDE, LINE_HEIGHT * len(rows)) + GLYPH + 3 * PADDING
    card = Rect(_beside(x, width, image.width), _beside(y, height, image.height), width, height)
    fill(image, card, BEZEL)
    outline(image, card, SHELL.shine)
    left, top = card.x + PADDING, card.y + GLYPH + 2 * PADDING
    write(image, left, card.y + PADDING, thing.name, LIT)
    zoom = PICTURE_SIDE // max(thing.picture.size)
    picture_box = Rect(left, top, zoom * thing.picture.width, zoom * thing.picture.height)
    place(image, picture_box, thing.picture)
    left += PICTURE_SIDE + PADDING
    for row, (label, value) in enumerate(rows.items()):
        write(image, left, top + LINE_HEIGHT * row, label, DIM)
        write(image, left + GLYPH * label_columns, top + LINE_HEIGHT * row, value, PRINT)


def _beside(pointer: int, length: int, room: int) -> int:
    if pointer + GAP + length <= room:
        return pointer + GAP
    return max(0, pointer - GAP - length)
