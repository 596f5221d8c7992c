"""The two screens: their character cells, palettes and tile banks.

Where it differs from the handheld:
- The font and the built-in tiles are our own drawings, at the same numbers.
- There is one font of 256 characters. The handheld has a second, which a MEM file can reach.
- Text cells lie on tiles of BGD0, and the panel's flag hides the lower screen's sprites and
  graphics, only while `petit_rules` is set.
"""

from functools import cache

from retrovm import stock
from retrovm.devices.base import Device, Layout
from retrovm.memory import Memory

WIDTH, HEIGHT = 256, 192
TOP, BOTTOM = 0, 1
PALETTE_BYTES = 512
BG_PALETTE, SPRITE_PALETTE, GRAPHICS_PALETTE = range(3)
TILE_BYTES = 32
CHARACTER_BYTES = 4 * TILE_BYTES  # Sprites count their tiles in fours.
TILE_PIXELS = 64
BANK_BYTES = 256 * TILE_BYTES

# Petit Computer's tile banks, in memory order. U is the upper screen's copy and L the lower's.
BANKS = [
    f"{family}{number}{screen}"
    for family, count, screens in [
        ("BGF", 1, "UL"),
        ("BGU", 4, "UL"),
        ("BGD", 2, "UL"),
        ("SPU", 8, "U"),
        ("SPS", 2, "UL"),
        ("SPD", 4, "L"),
    ]
    for screen in screens
    for number in range(count)
]

LAYOUT = Layout(0x1000)
COLUMNS = LAYOUT.constant("COLUMNS", 32)
ROWS = LAYOUT.constant("ROWS", 24)
CELLS = LAYOUT.constant("CELLS", COLUMNS * ROWS)
VISIBLE = LAYOUT.register(
    "visible", "The layers that are shown, as SHOW_ bits. The lower text has no bit"
)
CARET = LAYOUT.register("caret", "1 + the number of a cell of the upper screen to underline, or 0")
PETIT_RULES = LAYOUT.register(
    "petit_rules", "Whether the screens follow Petit Computer's finer rules. BASIC sets it to 1"
)
PLAIN_TEXT = LAYOUT.register(
    "plain_text",
    "Whether the upper text is in front of all else, in the built-in font and light inks, on "
    "darkened cells. BASIC's prompt sets it to 1",
)
TEXT = (
    LAYOUT.area("top_text", CELLS, "The upper screen's characters, a byte each", at=0x2000),
    LAYOUT.area("bottom_text", CELLS, "The lower screen's"),
)
COLOURS = (
    LAYOUT.area("top_colours", CELLS, "Each cell's colours: ink + 16 × background"),
    LAYOUT.area("bottom_colours", CELLS, "The lower screen's"),
)
PALETTES = LAYOUT.area(
    "palettes",
    6 * PALETTE_BYTES,
    "For each screen: the BG and text, sprite, and graphics palettes. Each has 256 entries of "
    "two bytes: bits 0-4 red, 5-9 green, 10-14 blue, 15 green's lowest bit",
    at=0x3000,
)
TILES = LAYOUT.area(
    "tiles",
    len(BANKS) * BANK_BYTES,
    "30 banks of 256 tiles. A tile is 8 rows of 4 bytes, with the left pixel in the low 4 bits",
    at=0x5_0000,
)
for _index, _bank in enumerate(BANKS):
    LAYOUT.constant(f"BANK_{_bank}", TILES + _index * BANK_BYTES)
SHOW_TEXT, SHOW_PANEL, SHOW_BG0, SHOW_BG1, SHOW_SPRITES, SHOW_GRAPHICS = (
    LAYOUT.constant(f"SHOW_{layer}", 1 << bit)
    for bit, layer in enumerate(["TEXT", "PANEL", "BG0", "BG1", "SPRITES", "GRAPHICS"])
)
SHOW_ALL = LAYOUT.constant("SHOW_ALL", 63)
_INKS = "WHITE BLACK GREY YELLOW GREEN DARK_GREEN PEACH ORANGE BROWN CYAN PURPLE BLUE PINK RED"
for _index, _ink in enumerate([*_INKS.split(), "DARK_GREY", "OFF_WHITE"]):
    LAYOUT.constant(_ink, _index)

# Everything that the picture depends on lies in this range.
VIDEO = range(VISIBLE, TILES + len(BANKS) * BANK_BYTES)


def bank_address(name: str) -> int:
    return TILES + BANKS.index(name) * BANK_BYTES


def palette_address(screen: int, palette: int) -> int:
    return PALETTES + (3 * screen + palette) * PALETTE_BYTES


def channels_of(entry: int) -> tuple[int, int, int]:
    """A palette entry's red, green and blue, widened to 0-255 as COLREAD gives them."""
    red, green, blue = entry & 31, entry >> 4 & 62 | entry >> 15, entry >> 10 & 31
    return red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2


def read_pixels(memory: Memory, tile: int, pixels: bytearray) -> None:
    """Unpack the tile at that address into a byte for each pixel, in reading order."""
    memory.check(tile, TILE_BYTES)
    for index in range(TILE_BYTES):
        pair = memory.get_byte(tile + index)
        pixels[2 * index] = pair & 15
        pixels[2 * index + 1] = pair >> 4


@cache
def stock_contents() -> list[tuple[int, bytes]]:
    """What the palettes and the tile banks hold at power-on."""
    families = {"BGF": stock.font(), **stock.stand_ins()}
    starts = ((families[name[:3]], int(name[3]) * BANK_BYTES) for name in BANKS)
    tiles = b"".join(family[start : start + BANK_BYTES] for family, start in starts)
    return [(PALETTES, stock.palettes() * 2), (TILES, tiles)]


class Display(Device):
    """Screens"""

    layout = LAYOUT
    is_translated = True

    def power_on(self) -> None:
        self.memory.set(VISIBLE, SHOW_ALL)
        for address, content in stock_contents():
            self.memory.write(address, content)
