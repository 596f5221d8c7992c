"""The banks of tiles, two at a time, in any sub-palette."""

from statistics import mode
from typing import NamedTuple

import numpy as np
from PIL import Image

from retrovm.devices.backgrounds import MAP_BYTES, map_address
from retrovm.devices.screens import BANKS, BG_PALETTE, SPRITE_PALETTE, TILE_BYTES, bank_address
from retrovm.devices.sprites import SIDES, with_field_set
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.picture.layers import MAP_TILE_COUNT, MAP_TILES
from retrovm.picture.sprites import tiles_of
from retrovm.picture.tiles import TILE
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, write
from retrovm.window.theme import PRINT
from retrovm.window.viewers import pixels
from retrovm.window.viewers.view import (
    DIM,
    LEFT,
    TOP,
    Choice,
    Thing,
    Viewer,
    cell_at,
    fill,
    grid,
    place,
    write_small,
)

BANK_TILES, COLUMNS, SIDE = 256, 32, 2 * TILE
AS_USED = 0  # The other options of the palette are the sub-palettes, in order.


class BankFamily(NamedTuple):
    use: str
    palette: int
    piece: str  # This is what a square of tiles is called when they are used together.
    piece_side: int  # The tiles are shown in squares with this many on a side.


FAMILIES = {
    "BGF": BankFamily("the font", BG_PALETTE, "Code", 1),
    "BGU": BankFamily("map tiles", BG_PALETTE, "In a map", 1),
    "BGD": BankFamily("system tiles", BG_PALETTE, "Number", 1),
    "SPU": BankFamily("sprite characters", SPRITE_PALETTE, "Character", 2),
    "SPS": BankFamily("sprite characters", SPRITE_PALETTE, "Character", 2),
    "SPD": BankFamily("the panel's icons", SPRITE_PALETTE, "Icon", 4),
}


def _pairs(side: str) -> list[list[str]]:
    """A screen's banks, each even one with the next of its family."""
    own = [bank for bank in BANKS if bank.endswith(side)]
    pairs = []
    for bank in own:
        if int(bank[3]) % 2 == 0:
            pairs.append([bank])
        else:
            pairs[-1].append(bank)
    return pairs


def _caption(pair: list[str]) -> str:
    return pair[0][:4] if len(pair) == 1 else f"{pair[0][:4]}-{pair[1][3]}"


PAIRS = [_pairs("U"), _pairs("L")]


class TileView(Viewer):
    title = "Tiles"

    def __init__(self) -> None:
        self._banks = [Choice("Banks", [_caption(pair) for pair in pairs], 1) for pairs in PAIRS]
        self._palette = Choice("Palette", ["As used", *map(str, range(16))])

    @property
    def areas(self) -> list[Rect]:
        first = Rect(LEFT + 8, TOP + 28, COLUMNS * SIDE, 8 * SIDE)
        return grid(first, 2, 2 if self.is_wide else 1, 560, 164)

    def choices(self, screen: int) -> list[Choice]:
        return [self._banks[screen], self._palette]

    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None:
        for bank, area in self._shown(screen):
            family = FAMILIES[bank[:3]]
            colours = pixels.read_palette(memory, screen, family.palette)
            tiles = pixels.read_tiles(memory, bank_address(bank), BANK_TILES)
            tiles = pixels.in_sub_palettes(tiles, self._sub_palettes(memory, screen, bank))
            values = pixels.in_rows(tiles[_order(family).ravel()], COLUMNS)
            place(image, area, pixels.painted(values, colours))
            write(image, area.x, area.y - 13, bank, PRINT)
            caption = f"{family.use}, at {bank_address(bank):#x}"
            write(image, area.x + 7 * GLYPH, area.y - 13, caption, DIM)
            for row in range(0, area.height // SIDE, family.piece_side):
                write_small(image, area.x - 16, area.y + SIDE * row + 1, str(COLUMNS * row))
        if self._palette.chosen != AS_USED:
            top = self.areas[-1].y + self.areas[-1].height + 8
            _draw_swatches(image, top, colours, self._palette.chosen - 1)

    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None:
        for bank, area in self._shown(screen):
            if not area.holds(x, y):
                continue
            family = FAMILIES[bank[:3]]
            column, row, box = cell_at(area, SIDE, x, y)
            number = int(_order(family)[row, column])
            address = bank_address(bank) + TILE_BYTES * number
            (values,) = pixels.read_tiles(memory, address, 1)
            piece = (BANK_TILES * int(bank[3]) + number) // family.piece_side**2
            value = values[(y - box.y) // 2, (x - box.x) // 2]
            sub_palette = int(self._sub_palettes(memory, screen, bank)[number])
            settings = {
                family.piece: str(piece),
                "Palette": str(sub_palette),
                "This pixel": f"colour {value}",
            }
            colours = pixels.read_palette(memory, screen, family.palette)
            picture = pixels.painted(values, pixels.sub_palette(colours, sub_palette))
            return Thing(f"Tile {number} of {bank}", address, box, picture, settings)
        return None

    def _shown(self, screen: int) -> list[tuple[str, Rect]]:
        return list(zip(PAIRS[screen][self._banks[screen].chosen], self.areas, strict=False))

    def _sub_palettes(self, memory: Memory, screen: int, bank: str) -> Bytes:
        """The one to show each tile of a bank in."""
        if self._palette.chosen != AS_USED:
            return np.full(BANK_TILES, self._palette.chosen - 1, np.uint8)
        start = bank_address(bank)
        used = _sub_palettes_in_use(memory, screen)
        addresses = range(start, start + BANK_TILES * TILE_BYTES, TILE_BYTES)
        own = [used.get(address) for address in addresses]
        # A tile that nothing uses just now most likely belongs with its neighbours.
        usual = mode([number for number in own if number is not None] or [0])
        return np.array([usual if number is None else number for number in own], np.uint8)


def _sub_palettes_in_use(memory: Memory, screen: int) -> dict[int, int]:
    """From a tile's address to a sub-palette in which a map or a sprite shows it."""
    used = {}
    entries = np.frombuffer(memory.read(map_address(screen, 0), 2 * MAP_BYTES), "<u2")
    for entry in np.unique(entries[entries != 0]).tolist():
        used[MAP_TILES[screen] + TILE_BYTES * (entry % MAP_TILE_COUNT)] = entry >> 12
    for _, sprite in with_field_set(memory, screen, "active"):
        if sprite.width in SIDES and sprite.height in SIDES:
            first, _ = tiles_of(sprite, screen)
            for tile in range(sprite.width * sprite.height // TILE**2):
                used[first + TILE_BYTES * tile] = sprite.palette & 15
    return used


def _draw_swatches(image: Image.Image, top: int, palette: bytes, number: int) -> None:
    write(image, LEFT + 8, top + 2, f"Sub-palette {number}", PRINT)
    for value, swatch in enumerate(grid(Rect(LEFT + 138, top, 22, 12), 16, 16, 24, 0)):
        fill(image, swatch, pixels.hex_colour(palette, 16 * number + value))
        write_small(image, swatch.x, swatch.y + swatch.height + 3, str(value))


def _order(family: BankFamily) -> Bytes:
    """The number of the tile at each row and column."""
    side = family.piece_side
    numbers = np.arange(BANK_TILES, dtype=np.uint8).reshape(-1, side, side)
    return pixels.in_rows(numbers, COLUMNS // side)
