"""Petit Computer's names for parts of video memory, such as BGU0, COL1L and GRP2.

Where it differs from the handheld:
- `restore` brings back our own built-in tiles, or those that the user has supplied.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from retrovm.devices import backgrounds, graphics, screens, sprites
from retrovm.devices.base import (
    CAPITALS,
    HEX_DIGITS,
    ILLEGAL,
    MAX_TEXT,
    UNCONNECTED,
    Device,
    HostLink,
    Layout,
    must_be,
    on_host,
    service,
    within,
)
from retrovm.devices.screens import PALETTES, TILE_BYTES, TILE_PIXELS, TILES
from retrovm.devices.spans import Span
from retrovm.errors import Fault
from retrovm.memory import Memory

NOWHERE = -1
NAME = {"name": "the address of its name", "length": "the name's characters"}
TILE = {"address": "the address of a tile, which is 32 bytes"}
ENTRY = {"address": "the address of a palette's entry, which is 2 bytes"}

# The parts of video memory that `restore` puts back.
ALL_PALETTES = Span(PALETTES, PALETTES + 6 * screens.PALETTE_BYTES)
ALL_TILES = Span(TILES, screens.VIDEO.stop)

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


def _screen_register(stem: str) -> int:
    """The register that says which screen is in use, for a name such as BGU0."""
    if stem == "COL2":
        return graphics.SCREEN
    return sprites.SCREEN if stem.startswith(("SP", "COL1")) else backgrounds.SCREEN


def _on_side(stem: str, side: str) -> Resource | None:
    # Some exist only once, whichever screen is asked for.
    spellings = (stem + side, stem + "U", stem + "L", stem)
    return next((RESOURCES[name] for name in spellings if name in RESOURCES), None)


class Name(NamedTuple):
    """A name without its U or L, as numbers, since the subset has no strings."""

    word: int  # a 1, and then a byte for each of its characters
    screen_register: int
    upper: int  # the resource's address for the upper screen
    lower: int


def word_of(spelling: str) -> int:
    return int.from_bytes(b"\1" + spelling.encode())


def _name(spelling: str, stem: str) -> Name:
    upper, lower = _on_side(stem, "U"), _on_side(stem, "L")
    assert upper and lower
    return Name(word_of(spelling), _screen_register(stem), upper.address, lower.address)


ALL_NAMES = [_name(stem, stem) for stem in sorted({name[:4] for name in RESOURCES})]
BANK_NAMES = [_name(stem, stem) for stem in sorted({bank[:4] for bank in screens.BANKS})]
PALETTE_NAMES = [_name("BG", "COL0"), _name("SP", "COL1"), _name("GRP", "COL2")]


def _in_words(names: Iterable[str]) -> str:
    """Such as "BGF0, BGU0-3", for the detail of a fault."""
    families = []
    for _, family in groupby(sorted({name[:4] for name in names}), key=lambda stem: stem[:3]):
        first, *others = family
        families.append(f"{first}-{others[-1][3]}" if others else first)
    return ", ".join(families)


BANKS_IN_WORDS, RESOURCES_IN_WORDS = _in_words(screens.BANKS), _in_words(RESOURCES)


def find_address(memory: Memory, text: int, length: int, names: Sequence[Name]) -> int:
    """Where the resource is that a text names, or NOWHERE if it is not among those names.

    Without its digit a name means number 0, and without U or L the screen now in use.
    """
    side = CAPITALS[memory.get_byte(text + length - 1)] if length > 3 else 0
    if side in b"UL":
        length -= 1
    word = word_at(memory, text, length)
    if length == 3:
        word = word << 8 | ord("0")
    for name in names:
        if name.word == word:
            if side == ord("U"):
                return name.upper
            if side == ord("L"):
                return name.lower
            return _on_screen_in_use(memory, name)
    return NOWHERE


def word_at(memory: Memory, text: int, length: int) -> int:
    """That text in capitals, as a `Name` has it, or 0 if it is too long to be one."""
    if length > 4:
        return 0
    word = 1
    for index in range(length):
        word = word << 8 | CAPITALS[memory.get_byte(text + index)]
    return word


def _on_screen_in_use(memory: Memory, name: Name) -> int:
    return name.lower if memory.get(name.screen_register) & 1 else name.upper


def bundle(contents: Mapping[str, bytes]) -> bytes:
    """Several resources as one answer of the host's: five bytes of name before each."""
    return b"".join(f"{name:5}".encode() + contents[name] for name in RESOURCES if name in contents)


def install(memory: Memory, bundled: bytes, only: range = screens.VIDEO) -> None:
    """Only the parts that fall within that range."""
    position = 0
    while resource := RESOURCES.get(bundled[position : position + 5].decode("latin-1").strip()):
        content = bundled[position + 5 : position + 5 + resource.size]
        start = max(resource.address, only.start)
        stop = min(resource.address + len(content), only.stop)
        if start < stop:
            memory.write(start, content[start - resource.address : stop - resource.address])
        position += 5 + resource.size


class Resources(Device):
    """Tiles and colours by name"""

    layout = LAYOUT
    is_translated = True

    def __init__(self, memory: Memory, link: HostLink = UNCONNECTED) -> None:
        super().__init__(memory, link)
        self.stock = Memory(ALL_PALETTES.length + ALL_TILES.length)  # one after the other
        self.stock.write(0, b"".join(content for _, content in screens.stock_contents()))

    def start(self) -> None:
        self.memory.set(OWN_ART, self._install_own_art(screens.VIDEO.start, screens.VIDEO.stop))

    @service("name length -- address", arguments=NAME)
    def find_bank(self, name: int, length: int) -> int:
        """Where a tile bank such as "BGU0" or "SPS1L" is."""
        self._check_text(name, length)
        address = find_address(self.memory, name, length, BANK_NAMES)
        if address == NOWHERE:
            raise Fault(
                "Illegal character type",
                must_be("the bank", self.quoted(name, length), f"one of {BANKS_IN_WORDS}"),
            )
        return address

    @service("name length -- address", arguments=NAME)
    def find_palette(self, name: int, length: int) -> int:
        """Where the palette "BG", "SP" or "GRP" of the screen in use is."""
        self._check_text(name, length)
        word = word_at(self.memory, name, length)
        for palette in PALETTE_NAMES:
            if palette.word == word:
                return _on_screen_in_use(self.memory, palette)
        raise Fault(ILLEGAL, must_be("the palette", self.quoted(name, length), "BG, SP or GRP"))

    @service(
        "address length --",
        cycles=100,
        arguments={"address": "the address where the range starts", "length": "bytes"},
    )
    def restore(self, address: int, length: int) -> None:
        """Put back what palettes and tiles in that range held at the start."""
        if self.memory.get(OWN_ART):
            self._restore_own_art(address, length)
        else:
            self.restore_stock(address, length)

    @service(
        "address digits length --",
        arguments=TILE | {"digits": "the address of the digits", "length": "64"},
    )
    def set_tile(self, address: int, digits: int, length: int) -> None:
        """Define a tile by 64 hexadecimal digits, one a pixel, in reading order."""
        pixels = bytearray(TILE_PIXELS)
        self._read_digits(digits, length, TILE_PIXELS, pixels)
        self.memory.check(address, TILE_BYTES)
        for index in range(TILE_BYTES):
            self.memory.set_byte(address + index, pixels[2 * index] | pixels[2 * index + 1] << 4)

    @service(
        "address buffer -- buffer length",
        arguments=TILE | {"buffer": "the address of 64 bytes for the digits"},
    )
    def read_tile(self, address: int, buffer: int) -> tuple[int, int]:
        """A tile as the 64 hexadecimal digits that `set_tile` takes."""
        pixels = bytearray(TILE_PIXELS)
        screens.read_pixels(self.memory, address, pixels)
        self.memory.check(buffer, TILE_PIXELS)
        for index in range(TILE_PIXELS):
            self.memory.set_byte(buffer + index, HEX_DIGITS[pixels[index]])
        return buffer, TILE_PIXELS

    @service(
        "address digits length --",
        arguments=ENTRY | {"digits": "the address of the hexadecimal digits", "length": "6"},
    )
    def set_colour(self, address: int, digits: int, length: int) -> None:
        """Set an entry of a palette to "RRGGBB"."""
        values = bytearray(6)
        self._read_digits(digits, length, 6, values)
        red = (16 * values[0] + values[1]) >> 3
        green = (16 * values[2] + values[3]) >> 2
        blue = (16 * values[4] + values[5]) >> 3
        self.memory.set_half(address, red | (green >> 1) << 5 | blue << 10 | (green & 1) << 15)

    @service("address -- red green blue", arguments=ENTRY)
    def read_colour(self, address: int) -> tuple[int, int, int]:
        """An entry's channels, widened to 0-255."""
        return screens.channels_of(self.memory.get_half(address))

    def restore_stock(self, address: int, length: int) -> None:
        self._restore_part(ALL_PALETTES, 0, address, length)
        self._restore_part(ALL_TILES, ALL_PALETTES.length, address, length)

    def _restore_part(self, area: Span, place_in_stock: int, address: int, length: int) -> None:
        part = area.part(address, address + max(0, length))
        source = place_in_stock + part.start - area.start
        self.stock.copy_to(source, part.length, self.memory, part.start)

    @on_host
    def _restore_own_art(self, address: int, length: int) -> None:
        self.restore_stock(address, length)
        self._install_own_art(address, address + length)

    @on_host
    def _install_own_art(self, start: int, stop: int) -> int:
        """The part that lies between those addresses. Gives 1 if the user has any art at all."""
        bundled = self.link.ask(lambda host: bundle(host.art()))
        install(self.memory, bundled, range(start, stop))
        return int(bool(bundled))

    def _check_text(self, address: int, length: int) -> None:
        self.memory.check(address, within(length, 0, MAX_TEXT, name="length"))

    def _read_digits(self, address: int, length: int, count: int, values: bytearray) -> None:
        """The values of a text that must be just that many hexadecimal digits."""
        self._check_text(address, length)
        if length != count:
            raise Fault(ILLEGAL, must_be("the number of digits", length, f"{count}"))
        for index in range(count):
            values[index] = self.hex_digit(address, index)
