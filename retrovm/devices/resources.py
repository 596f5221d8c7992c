"""Petit Computer's names for parts of video memory, such as BGU0, COL1L and GRP2."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from retrovm.common.errors import Fault
from retrovm.devices import backgrounds, graphics, screens, sprites
from retrovm.devices.base import ILLEGAL, Device, Layout, service
from retrovm.media import art
from retrovm.memory import Memory

_NAME = re.compile(r"([A-Z]{3})([0-9]?)([UL]?)")
_PALETTES = {"BG": "COL0", "SP": "COL1", "GRP": "COL2"}

LAYOUT = Layout(0x880)
OWN_ART = LAYOUT.register("own_art", "Whether the user has supplied tiles or palettes")


class Resource(NamedTuple):
    name: str
    kind: str  # of the files that hold it
    address: int
    size: int


def _all() -> Iterator[Resource]:
    for name in screens.BANKS:
        yield Resource(name, "CHR", screens.bank_address(name), screens.BANK_BYTES)
    for screen, side in enumerate("UL"):
        for number in range(3):
            address = screens.palette_address(screen, number)
            yield Resource(f"COL{number}{side}", "COL", address, screens.PALETTE_BYTES)
        for layer in range(2):
            address = backgrounds.map_address(screen, layer)
            yield Resource(f"SCU{layer}{side}", "SCR", address, backgrounds.MAP_BYTES)
    for page in range(graphics.PAGES):
        yield Resource(f"GRP{page}", "GRP", graphics.page_address(page), graphics.PAGE_BYTES)


RESOURCES = {resource.name: resource for resource in _all()}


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


def bundle(contents: Mapping[str, bytes]) -> bytes:
    """Several resources as one answer of the host's: five bytes of name before each."""
    return b"".join(f"{name:5}".encode() + contents[name] for name in RESOURCES if name in contents)


def install(memory: Memory, bundled: bytes, within: range = screens.VIDEO) -> None:
    """Only the parts that fall within that range."""
    position = 0
    while resource := RESOURCES.get(bundled[position : position + 5].decode("latin-1").strip()):
        content = bundled[position + 5 : position + 5 + resource.size]
        _write_part(memory, resource.address, content, within)
        position += 5 + resource.size


def _write_part(memory: Memory, address: int, content: bytes, within: range) -> None:
    start, end = max(address, within.start), min(address + len(content), within.stop)
    if start < end:
        memory.write(start, content[start - address : end - address])


class Resources(Device):
    """Tiles and colours by name"""

    layout = LAYOUT

    def start(self) -> None:
        bundled = self.ask(lambda host: bundle(host.art()))
        self.memory.set(OWN_ART, bool(bundled))
        install(self.memory, bundled)

    @service("name length -- address")
    def find_bank(self, name: int, length: int) -> int:
        """Where a tile bank such as "BGU0" or "SPS1L" is."""
        resource = find(self.memory, self.text(name, length))
        if not resource or resource.kind != "CHR":
            raise Fault("Illegal character type")
        return resource.address

    @service("name length -- address")
    def find_palette(self, name: int, length: int) -> int:
        """Where the palette "BG", "SP" or "GRP" of the screen in use is."""
        resource = find(self.memory, _PALETTES.get(self.text(name, length).upper(), ""))
        if not resource:
            raise Fault(ILLEGAL)
        return resource.address

    @service("address length --", cycles=100)
    def restore(self, address: int, length: int) -> None:
        """Put back what palettes and tiles in that range held at the start."""
        for start, content in screens.stock():
            _write_part(self.memory, start, content, range(address, address + length))
        if self.memory.get(OWN_ART):
            bundled = self.ask(lambda host: bundle(host.art()))
            install(self.memory, bundled, range(address, address + length))

    @service("address digits length --")
    def set_tile(self, address: int, digits: int, length: int) -> None:
        """Define a tile by 64 hexadecimal digits, one a pixel, in reading order."""
        self.memory.write(address, art.pack_pixels(self._digits(digits, length, 64)))

    @service("address buffer -- buffer length")
    def read_tile(self, address: int, buffer: int) -> tuple[int, int]:
        """Those digits."""
        digits = art.unpack_pixels(self.memory.read(address, screens.TILE_BYTES))
        self.memory.write(buffer, digits.upper().encode())
        return buffer, len(digits)

    @service("address digits length --")
    def set_colour(self, address: int, digits: int, length: int) -> None:
        """Set an entry of a palette to "RRGGBB"."""
        self.memory.write(address, art.pack_colour(*bytes.fromhex(self._digits(digits, length, 6))))

    @service("address -- red green blue")
    def read_colour(self, address: int) -> tuple[int, int, int]:
        """An entry's channels, widened to 0-255."""
        entry = int.from_bytes(self.memory.read(address, 2), "little")
        red, green, blue = entry & 31, entry >> 4 & 62 | entry >> 15, entry >> 10 & 31
        return red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2

    def _digits(self, address: int, length: int, count: int) -> str:
        digits = self.text(address, length)
        if length != count or not re.fullmatch("[0-9A-Fa-f]*", digits):
            raise Fault(ILLEGAL)
        return digits
