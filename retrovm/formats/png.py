"""PNG files as the console's pixels, tiles and palettes.

pypng does the work, because it is pure Python and so runs in a browser too.
"""

import io
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import png as pypng

from retrovm.errors import RetroError
from retrovm.stock import pack_colour

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_PIXELS = 1024 * 1024
TILE_SIDE = 8
_HEADER = struct.Struct(">12x4sII")  # the first chunk's type, the width and the height
_LEAST_OPAQUE = 128  # The console has no translucency, so a fainter pixel is transparent.

Colour = tuple[int, int, int]
Cell = tuple[int, ...]  # the samples of one pixel in a file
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


class _Image(NamedTuple):
    """What a file holds, before it is fitted to the console."""

    width: int
    height: int
    depth: int  # the bits in a sample
    planes: int  # the samples in a pixel: an index or grey, grey and alpha, RGB, or RGBA
    samples: Sequence[int]
    palette: list[Colour]  # 256 colours if the file is indexed, or else none
    clear: set[Cell]  # what the file marks as transparent, apart from an alpha plane

    def cells(self) -> Iterator[Cell]:
        return zip(*[iter(self.samples)] * self.planes, strict=True)

    def colour_of(self, cell: Cell) -> Colour | None:
        """None if it is transparent."""
        if cell in self.clear:
            return None
        if self.palette:
            return self.palette[cell[0]]
        brightest = (1 << self.depth) - 1
        levels = [n >> 8 if self.depth == 16 else n * 255 // brightest for n in cell]
        if self.planes in (2, 4) and levels.pop() < _LEAST_OPAQUE:
            return None
        red, green, blue = levels * 3 if len(levels) == 1 else levels
        return red, green, blue


@lru_cache(maxsize=256)  # Every edit of a source builds its art again, and pypng is slow.
def decode(data: bytes, name: str, entries: int, *, shows_zero: bool = False) -> Picture:
    """A PNG for a palette of that many entries, of which entry 0 is transparent.

    An indexed file keeps its indices where they fit. If it marks no colour as transparent, its
    index 0 is taken to be so, unless `shows_zero` is set and there is a spare entry to move it to.
    The colours of any other file are numbered as they first appear.
    """
    image = _open(data, name)
    indexed = _keeping_indices(image, name, entries, shows_zero) if image.palette else None
    return indexed or _numbering_colours(image, name, entries)


def encode(picture: Picture) -> bytes:
    """An indexed PNG in which index 0 is transparent."""
    first, *others = picture.colours
    depth = next(bits for bits in (1, 2, 4, 8) if len(picture.colours) <= 1 << bits)
    palette = [(*first, 0), *others]
    file = io.BytesIO()
    writer = pypng.Writer(picture.width, picture.height, palette=palette, bitdepth=depth)
    writer.write_array(file, picture.pixels)
    return file.getvalue()


@lru_cache(maxsize=4)  # `decode` does not remember a picture that has too many colours.
def _open(data: bytes, name: str) -> _Image:
    if not data.startswith(SIGNATURE):
        raise RetroError(f"{name}: this is not a PNG file; export the picture as one")
    damaged = RetroError(f"{name}: this PNG file is damaged or cut short; export it again")
    if len(data) < _HEADER.size:
        raise damaged
    chunk, width, height = _HEADER.unpack_from(data)
    if chunk != b"IHDR" or not width * height:
        raise damaged
    if width * height > MAX_PIXELS:
        raise RetroError(
            f"{name}: it is {width}x{height} pixels, and the limit is {MAX_PIXELS:,} in all"
        )
    try:
        return _read(_chunks(data))
    except (pypng.Error, zlib.error, struct.error):
        raise damaged from None


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """The contents of each type of chunk. Damage that comes after the pixels does no harm."""
    chunks: dict[bytes, bytes] = defaultdict(bytes)
    packed = bytearray()
    with suppress(pypng.Error):
        for kind, content in pypng.Reader(bytes=data).chunks():
            chunks.setdefault(kind, content)  # The first header is the one that was checked.
            if kind == b"IDAT":
                packed += content
    return chunks | {b"IDAT": bytes(packed)}


def _read(chunks: dict[bytes, bytes]) -> _Image:
    """pypng is given the header and the pixels alone, in a file of their own.

    It would inflate without limit, and refuse slips in other chunks that picture viewers forgive.
    """
    header = _reader(chunks[b"IHDR"], b"")
    header.preamble()
    size = _inflated_size(header)
    rows = zlib.decompressobj().decompress(chunks[b"IDAT"], size)
    if len(rows) < size or (header.colormap and not chunks[b"PLTE"]):
        raise pypng.FormatError("The pixels or the palette are missing.")
    width, height, samples, _ = _reader(chunks[b"IHDR"], rows).read_flat()

    marks = chunks[b"tRNS"]
    palette: list[Colour] = []
    clear: set[Cell] = set()
    if header.colormap:
        listed = chunks[b"PLTE"][: 3 * 256]
        palette = list(zip(listed[::3], listed[1::3], listed[2::3], strict=False))
        palette += [BLACK] * (256 - len(palette))
        clear = {(index,) for index, alpha in enumerate(marks[:256]) if alpha < _LEAST_OPAQUE}
    elif marks and not header.alpha:
        key = struct.unpack_from(f">{header.planes}H", marks)
        clear = {tuple(sample % (1 << header.bitdepth) for sample in key)}
    return _Image(width, height, header.bitdepth, header.planes, samples, palette, clear)


def _reader(header: bytes, rows: bytes) -> pypng.Reader:
    """pypng wants an indexed file to have a palette, and any colour will do."""
    chunks = {b"IHDR": header, b"PLTE": bytes(3), b"IDAT": zlib.compress(rows, 0), b"IEND": b""}
    file = io.BytesIO()
    pypng.write_chunks(file, chunks.items())
    return pypng.Reader(bytes=file.getvalue())


def _inflated_size(header: pypng.Reader) -> int:
    """Each row of each pass is a whole number of bytes, after one that names its filter."""
    size = 0
    for left, top, across, down in pypng.adam7 if header.interlace else [(0, 0, 1, 1)]:
        if bits := len(range(left, header.width, across)) * header.planes * header.bitdepth:
            size += len(range(top, header.height, down)) * (1 + (bits + 7) // 8)
    return size


def _keeping_indices(image: _Image, name: str, entries: int, shows_zero: bool) -> Picture | None:
    """None if an opaque pixel's index is beyond the palette."""
    pixels = bytes(image.samples)
    clear = {index for (index,) in image.clear}
    opaque = set(pixels) - clear
    if max(opaque, default=0) >= entries:
        return None
    colours = image.palette[:entries]
    numbers = bytearray(0 if index in clear else index for index in range(256))
    if 0 in opaque and (clear or shows_zero):
        spare = max(set(range(entries)) - opaque, default=0)
        if clear and not spare:
            return None
        numbers[0], colours[spare] = spare, colours[0]
    return Picture(name, image.width, image.height, pixels.translate(numbers), colours)


def _numbering_colours(image: _Image, name: str, entries: int) -> Picture:
    """Colours that the console cannot tell apart share an entry."""
    colours = [BLACK]
    by_entry: dict[bytes, int] = {}
    pixels = bytearray()

    @lru_cache(maxsize=4096)
    def number_of(cell: Cell) -> int:
        colour = image.colour_of(cell)
        if colour is None:
            return 0
        entry = pack_colour(*colour)
        if entry not in by_entry:
            if len(colours) == entries:
                y, x = divmod(len(pixels), image.width)
                raise RetroError(
                    f"{name}: the pixel at {x},{y} is #{bytes(colour).hex().upper()}, one colour "
                    f"too many; there is room for {entries - 1} and transparency"
                )
            by_entry[entry] = len(colours)
            colours.append(colour)
        return by_entry[entry]

    for cell in image.cells():
        pixels.append(number_of(cell))
    return Picture(name, image.width, image.height, bytes(pixels), colours)
