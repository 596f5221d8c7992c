"""All six palettes. Each row of sixteen colours is a sub-palette."""

from itertools import product

from PIL import Image

from retrovm.devices.screens import GRAPHICS_PALETTE, palette_address
from retrovm.memory import Memory
from retrovm.window.layout import Rect
from retrovm.window.lettering import write
from retrovm.window.theme import PRINT
from retrovm.window.viewers import pixels
from retrovm.window.viewers.view import (
    SCREEN_NAMES,
    Thing,
    Viewer,
    cell_at,
    grid,
    place,
    write_small,
)

NAMES = ("BG and text", "sprites", "graphics")
SIDE = 11


class PaletteView(Viewer):
    title = "Palettes"
    shows_both_screens = True

    @property
    def areas(self) -> dict[tuple[int, int], Rect]:
        """From a screen and one of its palettes to where that is shown."""
        boxes = grid(Rect(16, 60, 16 * SIDE, 16 * SIDE), 6, 6 if self.is_wide else 3, 191, 214)
        return dict(zip(product(range(2), range(3)), boxes, strict=True))

    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None:
        for (owner, palette), area in self.areas.items():
            colours = pixels.read_palette(memory, owner, palette)
            place(image, area, Image.frombytes("RGB", (16, 16), colours))
            caption = f"{SCREEN_NAMES[owner].capitalize()} {NAMES[palette]}"
            write(image, area.x, area.y - 21, caption, PRINT)
            for n in range(16):
                write_small(image, area.x + SIDE * n + 2, area.y - 8, str(n))
                write_small(image, area.x - 10, area.y + SIDE * n + 3, str(n))

    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None:
        for (owner, palette), area in self.areas.items():
            if not area.holds(x, y):
                continue
            column, row, box = cell_at(area, SIDE, x, y)
            number = 16 * row + column
            address = palette_address(owner, palette) + 2 * number
            colour = pixels.hex_colour(pixels.read_palette(memory, owner, palette), number)
            settings = {"Entry": f"{memory.get_half(address):#06x}", "Shows as": colour}
            if palette != GRAPHICS_PALETTE:
                settings["Palette"] = f"{row}, colour {column}"
            name = f"Colour {number} of COL{palette}{'UL'[owner]}"
            return Thing(name, address, box, Image.new("RGB", (1, 1), colour), settings)
        return None
