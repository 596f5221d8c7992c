"""A PNG picture as a GRP, CHR or COL file, and the reverse."""

import re
import struct
from functools import lru_cache
from pathlib import Path

from retrovm import stock
from retrovm.devices.screens import HEIGHT, PALETTE_BYTES, WIDTH, channels_of
from retrovm.errors import RetroError
from retrovm.formats import png, ptc, qr
from retrovm.formats.png import TILE_SIDE, Colour, Picture
from retrovm.formats.ptc import File

KINDS = ("GRP", "CHR", "COL")
BANK_TILES = 256
BANK_SIZE = (256, 64)  # A whole bank is written so, in pixels.
SWATCH_SIDE = 16  # A palette is written as 16 rows of 16 such squares.
PALETTE_SIZE = (256, 256)
QR_MODULES = 97  # A picture with a shorter side cannot hold one of the handheld's codes.
FRAME_SIDES = (8, 16, 32, 64)
SPRITE_SIDE = 16  # A sprite has this size unless the program gives another.

# As in hero.16x16.png, or in SKY-GRP.png, which `convert` writes into a folder.
_STEM = re.compile(r"(.*?)(?:-(GRP|CHR|COL))?(?:\.([0-9]{1,4})X([0-9]{1,4}))?", re.DOTALL)

Size = tuple[int, int]


def name_of(path: Path) -> str:
    return _parts_of_name(path)[1]


def is_named_for(path: Path, kind: str) -> bool:
    return _parts_of_name(path)[2] in (None, kind)


def size_of(head: bytes) -> Size | None:
    """None if the file does not start as a PNG does."""
    if not head.startswith(png.SIGNATURE) or len(head) < 24:
        return None
    return struct.unpack_from(">II", head, 16)


def kinds_for(size: Size | None) -> tuple[str, ...]:
    """What a picture of that size seems meant for."""
    if size == (WIDTH, HEIGHT):
        return "GRP", "COL"
    if size and _is_whole_tiles(size) and _tile_count(size) <= BANK_TILES:
        return "CHR", "COL"
    return ("COL",) if size == PALETTE_SIZE else ()


def seems_uncut_sheet(path: Path, size: Size) -> bool:
    """A single column of sprites needs no cutting, and `convert` writes a whole bank uncut."""
    if _parts_of_name(path)[3] or size == BANK_SIZE:
        return False
    return size[0] > SPRITE_SIDE and all(side % SPRITE_SIDE == 0 for side in size)


def could_be_art(size: Size) -> bool:
    """This is true of nearly all art, and of few pictures of QR codes."""
    is_small = _tile_count(size) <= _tile_count(PALETTE_SIZE)
    return min(size) < QR_MODULES or (is_small and _is_whole_tiles(size))


@lru_cache(maxsize=16)
def holds_qr_codes(data: bytes) -> bool:
    size = size_of(data)
    if size and min(size) < QR_MODULES:
        return False
    try:
        from retrovm.formats.qr_symbols import find_symbols

        return bool(qr.chunks_in(find_symbols(data, ""), Path()))
    except RetroError:  # It has none, or the QR library is missing.
        return False


@lru_cache(maxsize=64)
def from_png(data: bytes, path: Path, kind: str) -> bytes:
    """The payload of a file of that kind."""
    if kind == "GRP":
        page = _as_page(data, path)
        page.check_size(WIDTH, HEIGHT, "a graphics page")
        return ptc.from_memory(kind, page.pixels)
    if kind == "CHR":
        return _bank(data, path).ljust(ptc.PAYLOAD_BYTES[kind], b"\0")
    return _palette(data, path)


def to_png(file: File, path: Path, palette: bytes | None) -> bytes:
    """A page or a bank is drawn in that palette, or else in the one that it has at power-on."""
    if file.kind not in KINDS:
        raise RetroError(f"{file.name} is a {file.kind} file; only GRP, CHR and COL make a picture")
    colours = _colours(palette or _stock_palette(is_for_page=file.kind == "GRP"))
    if file.kind == "GRP":
        size, pixels = (WIDTH, HEIGHT), ptc.to_memory(file.kind, file.payload)
    elif file.kind == "CHR":
        size, pixels = BANK_SIZE, _bank_pixels(file.payload, _frame_size(path))
        colours = colours[:16]
    else:
        size, pixels, colours = PALETTE_SIZE, _swatches(), _colours(file.payload)
    return png.encode(Picture(str(path), *size, pixels, colours))


def _parts_of_name(path: Path) -> re.Match[str]:
    parts = _STEM.fullmatch(path.stem.upper())
    assert parts
    return parts


def _frame_size(path: Path) -> Size:
    parts = _parts_of_name(path)
    width, height = int(parts[3] or TILE_SIDE), int(parts[4] or TILE_SIDE)
    if width not in FRAME_SIDES or height not in FRAME_SIDES:
        raise RetroError(f"{path}: its name says {width}x{height}, but a side is 8, 16, 32 or 64")
    return width, height


def _is_whole_tiles(size: Size) -> bool:
    return all(side % TILE_SIDE == 0 for side in size)


def _tile_count(size: Size) -> int:
    return size[0] * size[1] // TILE_SIDE**2


def _as_page(data: bytes, path: Path) -> Picture:
    return png.decode(data, str(path), 256)


def _bank(data: bytes, path: Path) -> bytes:
    size = size_of(data)
    if size and _tile_count(size) > BANK_TILES:
        raise RetroError(
            f"{path}: it is {size[0]}x{size[1]} pixels, but a bank holds {BANK_TILES} tiles, "
            "such as 256x64 or 128x128 pixels"
        )
    return png.decode(data, str(path), 16).tiles(*_frame_size(path))


def _palette(data: bytes, path: Path) -> bytes:
    """The colours have the numbers that they have in the picture's page or bank."""
    kinds = kinds_for(size_of(data))
    if "GRP" in kinds:
        picture = _as_page(data, path)
    elif "CHR" in kinds:
        try:
            picture = png.decode(data, str(path), 16)
        except RetroError:  # It is no bank then, but may still be a palette.
            picture = png.decode_palette(data, str(path))
    else:
        picture = png.decode_palette(data, str(path))

    # The spare entries get the stock colours, and not black, so that text stays readable.
    colours = _colours(_stock_palette(is_for_page="GRP" in kinds))
    used = set(picture.pixels)
    for index, colour in enumerate(picture.colours):
        if index in used or colour != png.BLACK:
            colours[index] = colour
    return picture._replace(colours=colours).palette(256)


def _stock_palette(is_for_page: bool) -> bytes:
    return stock.palettes()[-PALETTE_BYTES:] if is_for_page else stock.palettes()[:PALETTE_BYTES]


def _colours(palette: bytes) -> list[Colour]:
    return [channels_of(entry) for (entry,) in struct.iter_unpack("<H", palette)]


def _swatches() -> bytes:
    width, height = PALETTE_SIZE
    return bytes(
        16 * (y // SWATCH_SIDE) + x // SWATCH_SIDE for y in range(height) for x in range(width)
    )


def _bank_pixels(tiles: bytes, frame_size: Size) -> bytes:
    """The reverse of `Picture.tiles`."""
    width, height = BANK_SIZE
    frame_width, frame_height = frame_size
    digits = stock.unpack_pixels(tiles)
    pixels = bytearray()
    for y in range(height):
        for x in range(width):
            frame = y // frame_height * (width // frame_width) + x // frame_width
            column, row = x % frame_width // TILE_SIDE, y % frame_height // TILE_SIDE
            tile = frame * _tile_count(frame_size) + row * (frame_width // TILE_SIDE) + column
            in_tile = TILE_SIDE * (y % TILE_SIDE) + x % TILE_SIDE
            pixels.append(int(digits[TILE_SIDE**2 * tile + in_tile], 16))
    return bytes(pixels)
