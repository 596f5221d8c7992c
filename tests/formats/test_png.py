"""PNG files of every kind are read without Pillow or numpy, and damaged ones are refused."""

import io
import random
import struct
import subprocess
import sys
import tracemalloc
import zipfile
import zlib

import png as pypng
import pytest
from PIL import Image

from retrovm.errors import RetroError
from retrovm.formats import png, ptc, qr

from support import ROOT

GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
PLANES = {GREY: 1, RGB: 3, GREY_ALPHA: 2, RGBA: 4}


def header(width=2, height=1, depth=8, colour_type=GREY, interlace=0):
    return b"IHDR", struct.pack(">2I5B", width, height, depth, colour_type, 0, 0, interlace)


def rows(data):
    return b"IDAT", zlib.compress(data)


def file_of(*chunks):
    file = io.BytesIO()
    pypng.write_chunks(file, [*chunks, (b"IEND", b"")])
    return file.getvalue()


def seen(data):
    """Each pixel's colour, or None where it is transparent."""
    picture = png.decode(data, "a.png", 256)
    return [picture.colours[index] if index else None for index in picture.pixels]


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize(
    ("colour_type", "depth"),
    [(GREY, 1), (GREY, 2), (GREY, 4), *((kind, depth) for kind in PLANES for depth in (8, 16))],
)
def test_every_colour_type_and_depth(colour_type, depth, interlace):
    chance, planes = random.Random(1), PLANES[colour_type]
    has_alpha = colour_type in (GREY_ALPHA, RGBA)
    levels = [0, 255] if depth == 1 else [0, 85, 170, 255]
    for width, height in [(1, 1), (3, 2), (4, 9), (13, 11)]:
        cells = [chance.choices(levels, k=planes) for _ in range(width * height)]
        samples = [level * (2**depth - 1) // 255 for cell in cells for level in cell]
        options = {"greyscale": planes < 3, "alpha": has_alpha, "interlace": interlace}
        file = io.BytesIO()
        pypng.Writer(width, height, bitdepth=depth, **options).write_array(file, samples)
        assert seen(file.getvalue()) == [
            None
            if has_alpha and cell[-1] < 128
            else tuple(cell[:3] if planes > 2 else cell[:1] * 3)
            for cell in cells
        ]


@pytest.mark.parametrize(
    ("colour_type", "depth", "row", "key", "level"),
    [
        (GREY, 1, "80", "0001", 0),
        (GREY, 2, "60", "0001", 170),
        (GREY, 4, "5a", "0005", 170),
        (GREY, 8, "55aa", "0055", 170),
        (GREY, 16, "5501 5502", "5501", 85),
        (RGB, 8, "010203 555555", "0001 0002 0003", 85),
        (RGB, 16, "550155015501 550155015502", "5501 5501 5501", 85),
    ],
)
def test_one_colour_can_be_marked_as_transparent(colour_type, depth, row, key, level):
    marks, pixels = (b"tRNS", bytes.fromhex(key)), rows(bytes.fromhex("00" + row))
    assert seen(file_of(header(2, 1, depth, colour_type), marks, pixels)) == [None, (level,) * 3]


PIXELS = rows(b"\0\x10\x20")
PLAIN = file_of(header(), PIXELS)
FORGIVEN = {
    "no end": PLAIN[:-12],
    "bytes after the end": PLAIN + b"more",
    "pixels in pieces": file_of(header(), (b"IDAT", PIXELS[1][:3]), (b"IDAT", PIXELS[1][3:])),
    "a wrong background": file_of(header(), (b"bKGD", b"\1"), PIXELS),
    "a long palette": file_of(
        header(depth=2, colour_type=INDEXED),
        (b"PLTE", bytes(level for level in range(0, 256, 16) for _ in range(3))),
        (b"tRNS", b"\xff" * 99),
        rows(b"\0\x60"),
    ),
}
DAMAGED = {
    "no pixels": file_of(header()),
    "no width": file_of(header(0, 2**31), PIXELS),
    "no palette": file_of(header(colour_type=INDEXED), PIXELS),
    "a missing row": file_of(header(2, 2), PIXELS),
    "a missing pass": file_of(header(interlace=1), rows(b"\0\x10")),
    "an unknown depth": file_of(header(depth=3), PIXELS),
    "an unknown filter": file_of(header(), rows(b"\5\x10\x20")),
    "a short key": file_of(header(), (b"tRNS", b"\1"), PIXELS),
    "not deflated": file_of(header(), (b"IDAT", b"\0\x10\x20")),
    "a wrong checksum": PLAIN[:-16] + bytes(4) + PLAIN[-12:],
}


@pytest.mark.parametrize("case", FORGIVEN)
def test_slips_that_lose_no_pixel_are_forgiven(case):
    assert seen(FORGIVEN[case]) == [(16, 16, 16), (32, 32, 32)]


@pytest.mark.parametrize("case", DAMAGED)
def test_damage_is_refused(case):
    with pytest.raises(RetroError, match=r"a\.png: this PNG file is damaged or cut short"):
        seen(DAMAGED[case])


def test_a_file_that_is_cut_anywhere_is_refused():
    for length in range(len(PLAIN) - 12):
        with pytest.raises(RetroError, match=r"not a PNG file|cut short"):
            seen(PLAIN[:length])


def test_a_large_picture_is_refused():
    with pytest.raises(RetroError, match="1025x1024 pixels, and the limit is 1,048,576"):
        seen(file_of(header(1025, 1024), PIXELS))


def test_a_tileset_may_be_larger():
    data = file_of(header(2048, 2048), rows((b"\0" + b"\x10" * 2048) * 2048))
    assert png.read(data, "a.png").rgba(2047, 2047, 1, 1) == b"\x10\x10\x10\xff"
    with pytest.raises(RetroError, match="4097x4096 pixels, and the limit is 16,777,216"):
        png.read(file_of(header(4097, 4096), PIXELS), "a.png")


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *((mode, {}) for mode in ("1", "L", "LA", "RGB", "RGBA", "P")),
        ("P", {"transparency": bytes(range(200))}),
        ("L", {"transparency": 60}),
    ],
)
def test_any_part_has_the_true_colours_that_pillow_reads(mode, options):
    chance, file = random.Random(1), io.BytesIO()
    blurred = Image.frombytes("RGBA", (9, 9), chance.randbytes(324)).resize((40, 40))
    (blurred.convert("RGB") if mode == "P" else blurred).convert(mode).save(file, "PNG", **options)
    expected, image = Image.open(file).convert("RGBA"), png.read(file.getvalue(), "a.png")
    for left, top, width, height in [(30, 20, 7, 5), (1, 33, 8, 2), (0, 0, 40, 40)]:
        part = expected.crop((left, top, left + width, top + height))
        assert image.rgba(left, top, width, height) == part.tobytes()


@pytest.mark.parametrize("more", [[], [header(4096, 4096)]])
def test_no_more_is_inflated_than_the_first_header_needs(more):
    data = file_of(header(), *more, rows(bytes(20 << 20)))
    tracemalloc.start()
    try:
        assert seen(data) == [png.BLACK] * 2
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_the_same_bytes_are_decoded_once():
    first = png.decode(PLAIN, "a.png", 16)
    assert png.decode(bytes(bytearray(PLAIN)), "a.png", 16) is first
    assert png.decode(file_of(header(), rows(b"\0\0\0")), "a.png", 16).pixels == b"\1\1"


@pytest.mark.parametrize("count", [2, 16, 256])
def test_pillow_reads_what_is_written(count):
    colours = [(n, 255 - n, 7) for n in range(count)]
    data = png.encode(png.Picture("a.png", count, 1, bytes(range(count)), colours))
    image = Image.open(io.BytesIO(data))
    assert (image.mode, image.tobytes()) == ("P", bytes(range(count)))
    expected = bytes(level for colour in colours for level in (*colour, 255 if colour[0] else 0))
    assert image.convert("RGBA").tobytes() == expected


def program(line):
    return ptc.program_file("GAME", ptc.ProgramBody([line.encode()], {}))


def without_image_libraries(folder, script):
    """What the script prints where neither Pillow nor numpy can be imported."""
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
    start += "sys.modules.update(PIL=None, numpy=None)\nfrom retrovm import *\n"
    return subprocess.check_output([sys.executable, "-c", start + script], cwd=folder, text=True)


def test_programs_with_art_run_without_pillow_or_numpy(tmp_path):
    listing = 'LOAD "GRP0:SKY",0:PRINT GSPOIT(9,9)'
    Image.new("RGB", (256, 192), "red").save(tmp_path / "sky.png")
    (tmp_path / "game.bas").write_text(listing)
    (tmp_path / "GAME.PTC").write_bytes(ptc.to_sd(program(listing)))
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        for name in ("game.bas", "sky.png"):
            archive.write(tmp_path / name, name)
    script = f"""
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from retrovm import formats

for module in iter_modules(formats.__path__):
    if module.name != "qr_symbols":
        import_module("retrovm.formats." + module.name)
for name in ("game.bas", "GAME.PTC", "game.zip"):
    machine = load(name)
    machine.run(30)
    print(machine.text("top").split()[0], machine.error)
machine = Machine(assemble(Path({str(ROOT / "roms/firefly.asm")!r})))
print(machine.run(5), machine.error)
"""
    assert without_image_libraries(tmp_path, script).splitlines() == ["1 None"] * 3 + [
        "frames None"
    ]


@pytest.mark.parametrize(
    ("platform", "message"),
    [("sys.platform", "pip install pillow"), ("'emscripten'", "cannot be read in a browser")],
)
def test_qr_codes_say_what_they_lack(platform, message, tmp_path):
    (tmp_path / "codes.png").write_bytes(qr.to_sheet(program("PRINT 1")))
    script = f"""
sys.platform = {platform}
try:
    load("codes.png")
except RetroError as error:
    print(error)
"""
    assert message in without_image_libraries(tmp_path, script)
