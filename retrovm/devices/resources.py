"""Petit Computer's names for parts of video memory, such as BGU0, COL1L and GRP2."""

import re
from typing import NamedTuple

from retrovm import display
from retrovm.devices import backgrounds, graphics, sprites
from retrovm.devices.base import Device, Layout, service
from retrovm.errors import Fault
from retrovm.memory import Memory

_NAME = re.compile(r"([A-Z]{3})([0-9]?)([UL]?)")


class Resource(NamedTuple):
    kind: str  # of the files that hold it
    address: int
    size: int


RESOURCES = {
    **{
        name: Resource("CHR", display.bank_address(name), display.BANK_BYTES)
        for name in display.BANKS
    },
    **{
        f"COL{number}{side}": Resource(
            "COL", display.palette_address(screen, number), display.PALETTE_BYTES
        )
        for screen, side in enumerate("UL")
        for number in range(3)
    },
    **{
        f"SCU{layer}{side}": Resource(
            "SCR", backgrounds.map_address(screen, layer), backgrounds.MAP_BYTES
        )
        for screen, side in enumerate("UL")
        for layer in range(2)
    },
    **{
        f"GRP{page}": Resource("GRP", graphics.page_address(page), graphics.PAGE_BYTES)
        for page in range(graphics.PAGES)
    },
}


def find(memory: Memory, name: str) -> Resource | None:
    """Without its digit a name means number 0, and without U or L the screen now in use."""
    match = _NAME.fullmatch(name.upper())
    if not match:
        return None
    stem = match[1] + (match[2] or "0")
    register = sprites.SCREEN if stem.startswith(("SP", "COL1")) else backgrounds.SCREEN
    side = match[3] or "UL"[memory.get(graphics.SCREEN if stem == "COL2" else register) & 1]
    # Some exist only once, whichever screen is asked for.
    spellings = (stem + side, stem + "U", stem + "L", stem)
    return next((RESOURCES[name] for name in spellings if name in RESOURCES), None)


class Resources(Device):
    """Resources by name"""

    layout = Layout(0)

    @service("name length -- address")
    def find_bank(self, name: int, length: int) -> int:
        """Where a tile bank such as "BGU0" or "SPS1L" is."""
        resource = find(self.memory, self.text(name, length))
        if not resource or resource.kind != "CHR":
            raise Fault("Illegal character type")
        return resource.address

    @service("address length --", cycles=100)
    def restore(self, address: int, length: int) -> None:
        """Put back what some of the palettes or tiles held at power-on."""
        for start, content in display.stock():
            if start <= address <= address + length <= start + len(content):
                self.memory.write(address, content[address - start : address - start + length])
                return
        raise Fault("Out of range")
