"""Four pages of pixels. Each screen shows one, and draws on one."""

from retrovm.devices.base import Device, Layout
from retrovm.display import HEIGHT, WIDTH

PAGES = 4

LAYOUT = Layout(0x1010)
PAGE_BYTES = LAYOUT.constant("PAGE_BYTES", WIDTH * HEIGHT)
SHOWN = LAYOUT.area("shown_pages", 8, "A cell for each screen: the page that it shows")
PRIORITY = LAYOUT.area("page_depths", 8, "Likewise: its depth, from 0 (before the text) to 3")
PIXELS = LAYOUT.area(
    "pages",
    PAGES * PAGE_BYTES,
    "4 pages of 192 rows of 256 bytes, each a colour of the graphics palette. 0 is transparent",
    at=0x2_0000,
)


def page_address(page: int) -> int:
    return PIXELS + page % PAGES * PAGE_BYTES


class Graphics(Device):
    """Graphics pages"""

    layout = LAYOUT

    def power_on(self) -> None:
        self.memory.set_cells(SHOWN, 0, 1)
        self.memory.set_cells(PRIORITY, 3, 3)
