"""Two scrolling layers of tiles for each screen."""

from retrovm.devices.base import Device, Layout

SIDE = 64

LAYOUT = Layout(0x1040)
MAP_BYTES = LAYOUT.constant("MAP_BYTES", 2 * SIDE * SIDE)
SCREEN = LAYOUT.register("map_screen", "The screen that the services work on")
MAPS = LAYOUT.area(
    "maps",
    4 * MAP_BYTES,
    "For each screen, layer 0 (in front) and layer 1: 64 rows of 64 cells. A cell is two bytes: "
    "tile + 1024 × flipped across + 2048 × flipped down + 4096 × sub-palette",
    at=0x1_0000,
)


def map_address(screen: int, layer: int) -> int:
    return MAPS + (2 * screen + layer) * MAP_BYTES


class Backgrounds(Device):
    """Backgrounds"""

    layout = LAYOUT
