"""PNG files as the console's pixels, tiles and palettes. Pillow is imported only to use one."""

import io
import struct
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from retrovm.errors import RetroError
from retrovm.stock import pack_colour

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_PIXELS = 1024 * 1024
TILE_SIDE = 8
_HEADER = struct.Struct(">12x4sIIB")  # the first chunk's type, the width, the height and the depth
_LEAST_OPAQUE = 128  # The console has no translucency, so a fainter pixel is transparent.

Colour = tuple[int, int, int]
BLACK: Colour = (0, 0, 0)


class Picture(NamedTuple):
    name: str  # of its file, for messages
    width: int
    height: int
    pixels: bytes  # an index into `colours` for each, in reading order; 0 is transparent
    colours: list[Colour]

    def check_size(self, width: int, height: int, purpose: str) -> None:
        """`purpose` is what the picture is to be, such as "a graphics page"."""
        if (self.width, self.height) != (width, height):
            raise RetroError(
                f"{self.name}: it is {self.width}x{self.height} pixels, "
                f"but {purpose} must be {width}x{height}"
            )

    def tiles(self, width: int = TILE_SIDE, height: int = TILE_SIDE) -> bytes:
        """Cut a picture of 16 colours into frames of that size, and each frame into tiles.

        Both the frames and the tiles of one frame come in reading order.
        """
        if self.width % width or self.height % height:
            raise RetroError(
                f"{self.name}: it is {self.width}x{self.height} pixels, which does not divide "
                f"into pieces of {width}x{height}; the next size that does is "
                f"{self.width + -self.width % width}x{self.height + -self.height % height}"
            )
        return b"".join(
            self._tile(left + x, top + y)
            for left, top in _corners(self.width, self.height, width, height)
            for x, y in _corners(width, height, TILE_SIDE, TILE_SIDE)
        )

    def palette(self, entries: int) -> bytes:
        """That many palette entries. Those that the picture has no colour for are black."""
        colours = self.colours + [BLACK] * entries
        return b"".join(pack_colour(*colour) for colour in colours[:entries])

    def _tile(self, left: int, top: int) -> bytes:
        starts = (left + self.width * y for y in range(top, top + TILE_SIDE))
        pixels = b"".join(self.pixels[start : start + TILE_SIDE] for start in starts)
        pairs = zip(pixels[::2], pixels[1::2], strict=True)
        return bytes(first | second << 4 for first, second in pairs)


def _corners(width: int, height: int, across: int, down: int) -> list[tuple[int, int]]:
    return [(x, y) for y in range(0, height, down) for x in range(0, width, across)]


def decode(data: bytes, name: str, entries: int, *, shows_zero: bool = False) -> Picture:
    """A PNG for a palette of that many entries, of which entry 0 is transparent.

    An indexed file keeps its indices where they fit. If it marks no colour as transparent, its
    index 0 is taken to be so, unless `shows_zero` is set and there is a spare entry to move it to.
    The colours of any other file are numbered as they first appear.
    """
    image = _open(data, name)
    indexed = _keeping_indices(image, name, entries, shows_zero) if image.mode == "P" else None
    return indexed or _numbering_colours(image, name, entries)


def encode(picture: Picture) -> bytes:
    """An indexed PNG in which index 0 is transparent."""
    from PIL import Image

    image = Image.frombytes("P", (picture.width, picture.height), picture.pixels)
    image.putpalette([channel for colour in picture.colours for channel in colour])
    file = io.BytesIO()
    image.save(file, "PNG", transparency=0)
    return file.getvalue()


def _open(data: bytes, name: str) -> "Image":
    """The image, which is either indexed or RGBA."""
    from PIL import Image

    if not data.startswith(SIGNATURE):
        raise RetroError(f"{name}: this is not a PNG file; export the picture as one")
    damaged = RetroError(f"{name}: this PNG file is damaged or cut short; export it again")
    if len(data) < _HEADER.size:
        raise damaged
    chunk, width, height, depth = _HEADER.unpack_from(data)
    if chunk != b"IHDR":
        raise damaged
    if width * height > MAX_PIXELS:
        raise RetroError(
            f"{name}: it is {width}x{height} pixels, and the limit is {MAX_PIXELS:,} in all"
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["PNG"])
            if image.size != (width, height):
                raise damaged
            image.load()
            if image.mode == "P":
                return image
            if depth == 16 and image.mode.startswith("I"):
                return _from_deep_grey(image)
            return image.convert("RGBA")
    except Exception:  # Pillow raises many kinds of error for a damaged file.
        raise damaged from None


def _from_deep_grey(image: "Image") -> "Image":
    """Pillow's own conversion would turn every level above 255 into white."""
    import numpy as np
    from PIL import Image

    levels = np.asarray(image)
    alpha = np.where(levels == image.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([levels >> 8] * 3 + [alpha]).astype(np.uint8))


def _keeping_indices(image: "Image", name: str, entries: int, shows_zero: bool) -> Picture | None:
    """None if an opaque pixel's index is beyond the palette."""
    pixels = image.tobytes()
    clear = _transparent_indices(image)
    opaque = set(pixels) - clear
    if max(opaque, default=0) >= entries:
        return None
    channels = (image.getpalette() or []) + [0] * (3 * entries)
    colours = [(channels[n], channels[n + 1], channels[n + 2]) for n in range(0, 3 * entries, 3)]
    numbers = bytearray(0 if index in clear else index for index in range(256))
    if 0 in opaque and (clear or shows_zero):
        spare = max(set(range(entries)) - opaque, default=0)
        if clear and not spare:
            return None
        numbers[0], colours[spare] = spare, colours[0]
    return Picture(name, image.width, image.height, pixels.translate(numbers), colours)


def _transparent_indices(image: "Image") -> set[int]:
    marked: int | Sequence[int] = image.info.get("transparency", b"")
    if isinstance(marked, int):
        return {marked}
    return {index for index, alpha in enumerate(marked) if alpha < _LEAST_OPAQUE}


def _numbering_colours(image: "Image", name: str, entries: int) -> Picture:
    """Colours that the console cannot tell apart share an entry."""
    cells = memoryview(image.convert("RGBA").tobytes()).cast("I").tolist()
    colours = [BLACK]
    by_entry: dict[bytes, int] = {}
    numbers: dict[int, int] = {}
    for cell in dict.fromkeys(cells):
        red, green, blue, alpha = struct.pack("I", cell)
        if alpha < _LEAST_OPAQUE:
            numbers[cell] = 0
            continue
        entry = pack_colour(red, green, blue)
        if entry not in by_entry:
            if len(colours) == entries:
                y, x = divmod(cells.index(cell), image.width)
                raise RetroError(
                    f"{name}: the pixel at {x},{y} is #{red:02X}{green:02X}{blue:02X}, one colour "
                    f"too many; there is room for {entries - 1} and transparency"
                )
            by_entry[entry] = len(colours)
            colours.append((red, green, blue))
        numbers[cell] = by_entry[entry]
    pixels = bytes(numbers[cell] for cell in cells)
    return Picture(name, image.width, image.height, pixels, colours)
