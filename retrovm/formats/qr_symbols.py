"""Finding QR symbols in a picture, and drawing them. Nothing here knows what they hold."""

import io
import math
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from retrovm.errors import RetroError

try:
    import zxingcpp
    from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
except ImportError as error:
    if sys.platform == "emscripten":
        raise RetroError(
            "QR codes cannot be read in a browser; make .PTC files of them with `retrovm convert`"
        ) from None
    package = "zxing-cpp" if error.name == "zxingcpp" else "pillow"
    raise RetroError(f"QR codes need another package: pip install {package}") from None

FORMATS = ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF"]
MAX_PIXELS = 64_000_000
MAX_SIDE = 65535  # This is the decoder's own limit.
WHITE = 255

MODULE_PIXELS = 4
CELL_PIXELS = (97 + 2 * 10) * MODULE_PIXELS  # A cell holds a symbol and its margins.
LABEL_PIXELS = 16
SHEET_COLUMNS = 5


def find_symbols(data: bytes, name: str) -> list[bytes]:
    """The bytes of every QR symbol that can be read in an image file."""
    picture = _open(data, name)
    found: list[bytes] = []
    smallest = math.inf
    for scale, treatment, binarizer in _attempts(picture):
        # The decoder gives up on a crowd, so we paint out what it has read and ask again.
        while symbols := _decode(picture, scale, treatment, binarizer):
            for _, corners in symbols:
                ImageDraw.Draw(picture).polygon(corners, fill=WHITE)
                smallest = min(smallest, math.dist(*corners[:2]))
            fresh = {content for content, _ in symbols}.difference(found)
            found += sorted(fresh)
            if _is_blank(picture, smallest):
                return found
            if not fresh:
                break
    return found


def draw_sheet(symbols: list[tuple[bytes, str]]) -> bytes:
    """A PNG of symbols, each above its label."""
    columns = min(len(symbols), SHEET_COLUMNS)
    height = CELL_PIXELS + LABEL_PIXELS
    sheet = Image.new("1", (columns * CELL_PIXELS, math.ceil(len(symbols) / columns) * height), 1)
    font = ImageFont.load_default(LABEL_PIXELS)
    draw = ImageDraw.Draw(sheet)
    for index, (content, label) in enumerate(symbols):
        # Left to itself, the library announces binary data with an ECI, which is not in the format.
        code = zxingcpp.create_barcode(
            content, zxingcpp.BarcodeFormat.QRCode, version=20, ec_level="M", eci=0
        )
        pixels: Any = code.to_image(scale=MODULE_PIXELS)
        symbol = Image.fromarray(pixels)
        left, top = index % columns * CELL_PIXELS, index // columns * height
        margin = (CELL_PIXELS - symbol.width) // 2
        sheet.paste(symbol, (left + margin, top + margin))
        indent = (CELL_PIXELS - draw.textlength(label, font)) // 2
        draw.text((left + indent, top + margin + symbol.height), label, fill=0, font=font)
    png = io.BytesIO()
    sheet.save(png, "PNG")
    return png.getvalue()


def _open(data: bytes, name: str) -> Image.Image:
    too_large = RetroError(
        f"{name}: the picture is too large; the limits are {MAX_PIXELS // 10**6} million pixels "
        f"and {MAX_SIDE} on a side"
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=FORMATS)
            if _fits(picture, 1):
                return _grey(picture)
    except Image.DecompressionBombError:
        pass
    except Exception:  # Pillow's decoders raise nearly anything at a damaged file
        raise RetroError(f"{name}: the picture is damaged or cut short") from None
    raise too_large


def _fits(picture: Image.Image, scale: float) -> bool:
    pixels = picture.width * picture.height
    return pixels * scale**2 <= MAX_PIXELS and max(picture.size) * scale <= MAX_SIDE


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # It has 16 bits, which `convert` would clip.
        return picture.convert("I").point(lambda level: level / 256).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    ink, alpha = picture.convert("RGBA").convert("LA").split()
    for paper in (WHITE, 0):  # Black paper is needed if the dark modules are the transparent ones.
        grey = Image.composite(ink, Image.new("L", picture.size, paper), alpha)
        if any(grey.histogram()[:128]):
            break
    return grey


def _attempts(picture: Image.Image) -> Iterator[tuple[float, Any, Any]]:
    """Ways to look at a picture, quickest first: scale, filter, and how to tell dark from light."""
    local, overall = zxingcpp.Binarizer.LocalAverage, zxingcpp.Binarizer.GlobalHistogram
    sharpen = ImageFilter.UnsharpMask(radius=2, percent=200, threshold=0)
    for attempt in [
        (1, None, local),
        (1, None, overall),
        (2, None, local),
        (1, ImageFilter.SMOOTH_MORE, local),
        (2, sharpen, local),
        (3, sharpen, overall),
        (1.5, sharpen, local),
    ]:
        if _fits(picture, attempt[0]):
            yield attempt


def _decode(
    picture: Image.Image, scale: float, treatment: Any, binarizer: Any
) -> list[tuple[bytes, list[tuple[float, float]]]]:
    """Each symbol's bytes and corners."""
    if treatment:
        picture = picture.filter(treatment)
    if scale != 1:
        picture = ImageOps.scale(picture, scale, Image.Resampling.BICUBIC)
    found = []
    only_qr = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    for code in zxingcpp.read_barcodes(picture, only_qr, binarizer=binarizer):
        at = code.position
        corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        found.append((code.bytes, [(corner.x / scale, corner.y / scale) for corner in corners]))
    return found


def _is_blank(picture: Image.Image, symbol_side: float) -> bool:
    """Whether no patch is dark enough to be part of another symbol. Labels are too thin."""
    return not any(picture.reduce(max(1, int(symbol_side / 3))).histogram()[:200])
