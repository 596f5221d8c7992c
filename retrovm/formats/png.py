"""PNG files as the console's pixels, tiles and palettes.

pypng does the work, because it is pure Python and so runs in a browser too.
"""

import io
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import png as pypng

from retrovm.errors import RetroError
from retrovm.stock import pack_colour

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_PIXELS = 4096 * 4096  # of a file, such as a tileset of which a map uses a part
MAX_PICTURE_PIXELS = 1024 * 1024  # of one that is used whole
TILE_SIDE = 8
_HEADER = struct.Struct(">12x4sII")  # the first chunk's type, the width and the height
LEAST_OPAQUE = 128  # The console has no translucency, so a fainter pixel is transparent.
_TEXT_ENTRY = 15  # In a sub-palette of tiles, this is also a colour of the text.
_FILTER_UP, _LAST_FILTER = 2, 4  # These, and the one between them, need the row above.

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

    def padded(self, width: int, height: int, to_width: int, to_height: int) -> "Picture":
        """Its frames of that size in one column, each widened and heightened with transparency."""
        self._check_divides(width, height)
        pixels = bytearray()
        for left, top in _corners(self.width, self.height, width, height):
            for y in range(top, top + height):
                start = y * self.width + left
                pixels += self.pixels[start : start + width].ljust(to_width, b"\0")
            pixels += bytes(to_width * (to_height - height))
        return self._replace(width=to_width, height=len(pixels) // to_width, pixels=bytes(pixels))

    def tiles(self, width: int = TILE_SIDE, height: int = TILE_SIDE) -> bytes:
        """Cut a picture of 16 colours into frames of that size, and each frame into tiles.

        Both the frames and the tiles of one frame come in reading order.
        """
        self._check_divides(width, height)
        return b"".join(
            self._tile(left + x, top + y)
            for left, top in _corners(self.width, self.height, width, height)
            for x, y in _corners(width, height, TILE_SIDE, TILE_SIDE)
        )

    def palette(self, entries: int) -> bytes:
        """That many palette entries. Those that the picture has no colour for are black."""
        colours = self.colours + [BLACK] * entries
        return b"".join(pack_colour(*colour) for colour in colours[:entries])

    def _check_divides(self, width: int, height: int) -> None:
        if self.width % width or self.height % height:
            raise RetroError(
                f"{self.name}: it is {self.width}x{self.height} pixels, which does not divide "
                f"into pieces of {width}x{height}; the next size that does is "
                f"{self.width + -self.width % width}x{self.height + -self.height % height}"
            )

    def _tile(self, left: int, top: int) -> bytes:
        starts = (left + self.width * y for y in range(top, top + TILE_SIDE))
        pixels = b"".join(self.pixels[start : start + TILE_SIDE] for start in starts)
        pairs = zip(pixels[::2], pixels[1::2], strict=True)
        return bytes(first | second << 4 for first, second in pairs)


def _corners(width: int, height: int, across: int, down: int) -> list[tuple[int, int]]:
    return [(x, y) for y in range(0, height, down) for x in range(0, width, across)]


class Image(NamedTuple):
    """What a file holds, before it is fitted to the console."""

    width: int
    height: int
    depth: int  # the bits in a sample
    planes: int  # the samples in a pixel: an index or grey, grey and alpha, RGB, or RGBA
    row: Callable[[int], Sequence[int]]  # the samples of the row with that number
    palette: list[bytes]  # 256 RGBA colours if the file is indexed, or else none
    clear: Cell | None  # the one colour that a file without palette or alpha marks as transparent

    def rgba(self, left: int, top: int, width: int, height: int) -> bytes:
        """Red, green, blue and alpha for each pixel of a part that lies inside the picture."""
        start, end = left * self.planes, (left + width) * self.planes
        rows = (self.row(y)[start:end] for y in range(top, top + height))
        if (self.depth, self.planes) == (8, 4):
            return b"".join(map(bytes, rows))
        return b"".join(self.rgba_of(cell) for row in rows for cell in self._cells_in(row))

    def cells(self) -> Iterator[Cell]:
        for y in range(self.height):
            yield from self._cells_in(self.row(y))

    def rgba_of(self, cell: Cell) -> bytes:
        if self.palette:
            return self.palette[cell[0]]
        brightest = (1 << self.depth) - 1
        levels = [n >> 8 if self.depth == 16 else n * 255 // brightest for n in cell]
        alpha = levels.pop() if self.planes in (2, 4) else 0 if cell == self.clear else 255
        return bytes([*(levels * 3 if len(levels) == 1 else levels), alpha])

    def _cells_in(self, samples: Sequence[int]) -> Iterator[Cell]:
        return zip(*[iter(samples)] * self.planes, strict=True)


def parse_colour(text: str) -> Colour:
    if not re.fullmatch("#[0-9A-Fa-f]{6}", text):
        raise RetroError('a colour is # and six hexadecimal digits, as in "#FF00FF"')
    return _colour(bytes.fromhex(text[1:]))


@lru_cache(maxsize=256)  # Every edit of a source builds its art again, and pypng is slow.
def decode(data: bytes, name: str, entries: int, see_through: Colour | None = None) -> Picture:
    """A PNG for a palette of that many entries, of which entry 0 is transparent.

    An indexed file keeps its indices where they fit, but an opaque index 0 moves to a spare entry.
    The colours of any other file are numbered as they first appear.
    """
    image = _read_whole(data, name)
    if see_through:
        check_has(image, name, see_through)
    indexed = _keeping_indices(image, name, entries, see_through) if image.palette else None
    return indexed or _numbering_colours(image, name, entries, see_through)


def decode_palette(data: bytes, name: str) -> Picture:
    """A PNG whose pixels are never shown, so that an opaque index 0 need not move."""
    image = _read_whole(data, name)
    if not image.palette or any(rgba[3] < LEAST_OPAQUE for rgba in image.palette):
        return decode(data, name, 256)
    colours = [_colour(rgba) for rgba in image.palette]
    return Picture(name, image.width, image.height, _indices(image), colours)


def encode(picture: Picture) -> bytes:
    """An indexed PNG in which index 0 is transparent."""
    first, *others = picture.colours
    depth = next(bits for bits in (1, 2, 4, 8) if len(picture.colours) <= 1 << bits)
    palette = [(*first, 0), *others]
    file = io.BytesIO()
    writer = pypng.Writer(picture.width, picture.height, palette=palette, bitdepth=depth)
    writer.write_array(file, picture.pixels)
    return file.getvalue()


@lru_cache(maxsize=16)  # An image keeps the rows that it has worked out.
def read(data: bytes, name: str) -> Image:
    """A PNG in its true colours, however many they are."""
    if not data.startswith(SIGNATURE):
        raise RetroError(f"{name}: this is not a PNG file; export the picture as one")
    damaged = RetroError(f"{name}: this PNG file is damaged or cut short; export it again")
    if len(data) < _HEADER.size:
        raise damaged
    chunk, width, height = _HEADER.unpack_from(data)
    if chunk != b"IHDR" or not width * height:
        raise damaged
    _check_area(name, width, height, MAX_PIXELS)
    try:
        return _image(_chunks(data))
    except (pypng.Error, zlib.error, struct.error):
        raise damaged from None


def _read_whole(data: bytes, name: str) -> Image:
    """Every pixel will be looked at, so the limit is lower."""
    if data.startswith(SIGNATURE) and len(data) >= _HEADER.size:
        _, width, height = _HEADER.unpack_from(data)
        _check_area(name, width, height, MAX_PICTURE_PIXELS)
    return read(data, name)


def _check_area(name: str, width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise RetroError(
            f"{name}: it is {width}x{height} pixels, and the limit is {limit:,} in all"
        )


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


def _image(chunks: dict[bytes, bytes]) -> Image:
    """pypng is given the header and the pixels alone, in a file of their own.

    It would inflate without limit, and refuse slips in other chunks that picture viewers forgive.
    """
    header = _reader(chunks[b"IHDR"], b"")
    header.preamble()
    size = _inflated_size(header)
    rows = zlib.decompressobj().decompress(chunks[b"IDAT"], size)
    if len(rows) < size or (header.colormap and not chunks[b"PLTE"]):
        raise pypng.FormatError("The pixels or the palette are missing.")
    width, height, planes = header.width, header.height, header.planes
    if header.bitdepth == 8 and not header.interlace:
        row = _rows_on_demand(header, rows)
    else:
        row = list(_reader(chunks[b"IHDR"], rows).read()[2]).__getitem__

    marks = chunks[b"tRNS"]
    palette: list[bytes] = []
    clear = None
    if header.colormap:
        listed, alphas = chunks[b"PLTE"].ljust(3 * 256, b"\0"), marks.ljust(256, b"\xff")
        palette = [listed[3 * n : 3 * n + 3] + alphas[n : n + 1] for n in range(256)]
    elif marks and not header.alpha:
        key = struct.unpack_from(f">{planes}H", marks)
        clear = tuple(sample % (1 << header.bitdepth) for sample in key)
    return Image(width, height, header.bitdepth, planes, row, palette, clear)


def _rows_on_demand(header: pypng.Reader, filtered: bytes) -> Callable[[int], Sequence[int]]:
    """Undoing the filters is the slow part, so it is done only for the rows that are needed."""
    length = len(filtered) // header.height
    filters = filtered[::length]
    if max(filters) > _LAST_FILTER:
        raise pypng.FormatError("A row has an unknown filter.")
    done: dict[int, bytearray] = {}

    def row(wanted: int) -> bytearray:
        first = wanted
        while first and first not in done and filters[first] >= _FILTER_UP:
            first -= 1
        for y in range(first, wanted + 1):
            if y not in done:
                samples = bytearray(filtered[y * length + 1 : (y + 1) * length])
                done[y] = header.undo_filter(filters[y], samples, done.get(y - 1))
        return done[wanted]

    return row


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


def _colour(rgba: bytes) -> Colour:
    return rgba[0], rgba[1], rgba[2]


def _spelt(colour: Colour) -> str:
    return f"#{bytes(colour).hex().upper()}"


def _shown(rgba: bytes, see_through: Colour | None) -> Colour | None:
    """None if it is transparent."""
    return None if rgba[3] < LEAST_OPAQUE or _colour(rgba) == see_through else _colour(rgba)


def _indices(image: Image) -> bytes:
    return b"".join(bytes(image.row(y)) for y in range(image.height))


def _corner(image: Image) -> str:
    """The top left pixel is most often the background."""
    return _spelt(_colour(image.rgba(0, 0, 1, 1)))


def check_has(image: Image, name: str, colour: Colour) -> None:
    if all(_colour(image.rgba_of(cell)) != colour for cell in set(image.cells())):
        raise RetroError(
            f"{name}: no pixel is {_spelt(colour)}, the colour to see through; "
            f"the top left one is {_corner(image)}"
        )


def _keeping_indices(
    image: Image, name: str, entries: int, see_through: Colour | None
) -> Picture | None:
    """None if the palette has no room for some opaque pixel's index."""
    pixels = _indices(image)
    opaque = {index for index in set(pixels) if _shown(image.palette[index], see_through)}
    if max(opaque, default=0) >= entries or len(opaque) == entries:
        return None
    colours = [_colour(rgba) for rgba in image.palette[:entries]]
    numbers = bytearray(index if index in opaque else 0 for index in range(256))
    if 0 in opaque:
        spare = max(set(range(1, entries)) - opaque - {_TEXT_ENTRY}, default=_TEXT_ENTRY)
        numbers[0], colours[spare] = spare, colours[0]
    return Picture(name, image.width, image.height, pixels.translate(numbers), colours)


def _numbering_colours(
    image: Image, name: str, entries: int, see_through: Colour | None
) -> Picture:
    """Colours that the console cannot tell apart share an entry."""
    colours = [BLACK]
    by_entry: dict[bytes, int] = {}
    pixels = bytearray()

    @lru_cache(maxsize=4096)
    def number_of(cell: Cell) -> int:
        colour = _shown(image.rgba_of(cell), see_through)
        if colour is None:
            return 0
        entry = pack_colour(*colour)
        if entry not in by_entry:
            if len(colours) == entries:
                y, x = divmod(len(pixels), image.width)
                raise RetroError(
                    f"{name}: the pixel at {x},{y} is {_spelt(colour)}, one colour too many; there "
                    f"is room for {entries - 1} and transparency. {_mend(image, see_through)}"
                )
            by_entry[entry] = len(colours)
            colours.append(colour)
        return by_entry[entry]

    for cell in image.cells():
        pixels.append(number_of(cell))
    return Picture(name, image.width, image.height, bytes(pixels), colours)


def _mend(image: Image, see_through: Colour | None) -> str:
    """What to do about too many colours."""
    if not all(_shown(image.rgba_of(cell), see_through) for cell in set(image.cells())):
        return "Use fewer colours"
    return (
        "Use fewer colours, or choose one to see through: make it transparent in a paint program, "
        f'or in assembly end the directive with it, as in , "{_corner(image)}"'
    )
