"""Reading and writing QR codes."""

import hashlib
import io
import random
import re
import struct
import sys
import zlib

import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageOps

from retrovm.errors import RetroError
from retrovm.formats import ptc, qr
from retrovm.formats.ptc import File, ProgramBody
from retrovm.host import qr_images

TILES = File("TILES", "CHR", random.Random(1).randbytes(2000).ljust(8192, b"\0"))  # four codes
COLOURS = File("COLOURS", "COL", bytes(512))


def read_images(paths):
    return list(qr_images.read(paths).found)


def md5(data):
    return hashlib.md5(data).digest()


def chunks_of(file, piece_bytes, size=None):
    packed = zlib.compress(file.body)
    head = (file.name.encode(), file.body[8:12], len(packed), size or len(file.body))
    stream = struct.pack("<8s4sII", *head) + packed
    pieces = [stream[i : i + piece_bytes] for i in range(0, len(stream), piece_bytes)]
    return [
        b"PT" + bytes([number, len(pieces)]) + md5(piece) + md5(stream) + piece
        for number, piece in enumerate(pieces, 1)
    ]


def save_codes(folder, contents):
    paths = [folder / f"{index}.png" for index in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        code = zxingcpp.create_barcode(content, zxingcpp.BarcodeFormat.QRCode)
        Image.fromarray(np.array(code.to_image(scale=2))).save(path)
    return paths


@pytest.fixture(scope="module")
def sheet():
    return Image.open(io.BytesIO(qr.to_sheet(TILES))).convert("L")


def test_the_reference_vectors(shared, tmp_path):
    section = (shared / "ptc/formats.md").read_text(encoding="utf-8").split("## 6.")[1]
    sd, chunk = (bytes.fromhex(re.sub(r"\w\w:", "", d)) for d in section.split("```")[1:4:2])
    file = ptc.program_file("TEST", ProgramBody([b"?1"], {}))
    assert ptc.to_sd(file) == sd
    assert read_images(save_codes(tmp_path, [chunk])) == [file]


def test_written_codes_are_version_20_level_m():
    codes = [zxingcpp.read_barcode(Image.open(io.BytesIO(png))) for png in qr.to_images(TILES)]
    # A full chunk fits that version only in plain byte mode, with no ECI.
    assert [code.bytes for code in codes] == chunks_of(TILES, 630)
    assert {(code.extra["Version"], code.ec_level) for code in codes} == {("20", "M")}


def test_any_order_any_piece_size_duplicates_and_several_files(tmp_path):
    chunks = chunks_of(TILES, 300) * 2 + chunks_of(COLOURS, 7)
    random.Random(2).shuffle(chunks)
    paths = save_codes(tmp_path, chunks)
    assert sorted(read_images(paths)) == sorted(read_images([tmp_path])) == [COLOURS, TILES]


def transparent(sheet, level, alpha):
    return Image.merge("LA", [Image.new("L", sheet.size, level), alpha])


@pytest.mark.parametrize(
    ("suffix", "change"),
    [
        ("png", lambda sheet: ImageOps.scale(sheet, 0.45)),
        ("jpg", lambda sheet: ImageOps.scale(sheet, 0.7).convert("CMYK")),
        ("gif", lambda sheet: sheet.rotate(90, expand=True)),
        ("bmp", lambda sheet: sheet.rotate(25, Image.BICUBIC, expand=True, fillcolor=255)),
        ("tiff", ImageOps.invert),
        ("webp", lambda sheet: sheet),
        ("png", lambda sheet: transparent(sheet, 0, ImageOps.invert(sheet))),
        ("png", lambda sheet: transparent(sheet, 255, sheet)),
        ("png", lambda sheet: Image.fromarray(np.array(sheet, np.uint16) * 200 + 5000)),
    ],
)
def test_pictures_as_people_have_them(sheet, suffix, change, tmp_path):
    change(sheet).save(tmp_path / f"sheet.{suffix}")
    assert read_images([tmp_path]) == [TILES]


def test_a_sheet_with_more_codes_than_the_decoder_finds_at_once(tmp_path):
    paths = save_codes(tmp_path, chunks_of(TILES, 9))
    assert len(paths) > 230
    sheet = Image.new("L", (1000, 2600), 255)
    for index, path in enumerate(paths):
        sheet.paste(Image.open(path), (index % 10 * 100, index // 10 * 100))
    sheet.save(tmp_path / "sheet.png")
    assert read_images([tmp_path / "sheet.png"]) == [TILES]


def test_missing_and_damaged_codes_are_named(tmp_path):
    one, _, _, four, five, _, seven, *rest = chunks_of(TILES, 250)
    save_codes(tmp_path, [one, four, five, seven[:-1], *rest, *chunks_of(COLOURS, 630)])
    complaint = "TILES: QR codes 2-3, 6 of 9 are missing or unreadable; QR code 7 of 9 is damaged"
    with pytest.raises(RetroError, match=complaint):
        read_images([tmp_path])
    found, complaints, _ = qr_images.scan([tmp_path])
    assert (list(found), complaints) == ([COLOURS], [f"{tmp_path / '0.png'}: {complaint}"])


def test_a_blotted_code_is_named(sheet, tmp_path):
    blotted = sheet.copy()
    blotted.paste(0, (100, 100, 350, 350))
    blotted.save(tmp_path / "sheet.png")
    with pytest.raises(RetroError, match=r"sheet\.png: QR code 1 of 4 is missing or unreadable"):
        read_images([tmp_path / "sheet.png"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a shopping list", "not Petit Computer's"),
        (b"PT\2\1" + bytes(40), "not Petit Computer's"),
        (b"PT\1\1" + md5(b"abc") * 2 + b"abc", "cut short"),
        (b"PT\1\1" + md5(b"abc") + bytes(16) + b"abc", "digest is wrong"),
        (chunks_of(COLOURS, 630, size=100)[0], "length is wrong"),
        (chunks_of(COLOURS, 630, size=1 << 31)[0], "limit of 4 MiB"),
        (chunks_of(File("SHORT", "COL", b"1"), 630)[0], "512 bytes, not 1"),
    ],
)
def test_a_code_with_bad_content(content, cause, tmp_path):
    with pytest.raises(RetroError, match=cause):
        read_images(save_codes(tmp_path, [content]))


def test_other_pictures_are_skipped_only_in_a_folder(tmp_path):
    paths = save_codes(tmp_path, chunks_of(COLOURS, 630))
    Image.new("RGB", (1, 1)).save(tmp_path / "photo.jpg")
    (tmp_path / "notes.txt").write_text("BM is not a bitmap")
    scan = qr_images.read([tmp_path])
    assert list(scan.found) == [COLOURS]
    assert scan.strays == [f"{tmp_path / 'photo.jpg'}: no QR code can be read in it"]
    with pytest.raises(RetroError, match="no QR code"):
        read_images([*paths, tmp_path / "photo.jpg"])


def test_unusable_paths(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut").write_bytes(qr.to_sheet(COLOURS)[:300])
    (tmp_path / "text").write_text("END")
    Image.new("1", (8001, 8000)).save(tmp_path / "huge", "PNG")
    causes = {"empty": "no images", "cut": "cut short", "text": "not a PNG", "huge": "too large"}
    for name, cause in (causes | {"absent": "cannot read"}).items():
        with pytest.raises(RetroError, match=f"{name}: .*{cause}"):
            read_images([tmp_path / name])


def test_too_many_codes():
    noise = ProgramBody([random.Random(3).randbytes(170_000)], {})
    with pytest.raises(RetroError, match="the limit is 255"):
        qr.to_sheet(ptc.program_file("BIG", noise))


def test_without_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "zxingcpp", None)
    monkeypatch.delitem(sys.modules, "retrovm.formats.qr_symbols", raising=False)
    (tmp_path / "a.png").write_bytes(b"\x89PNG")
    with pytest.raises(RetroError, match="pip install zxing-cpp"):
        qr_images.scan([tmp_path])
