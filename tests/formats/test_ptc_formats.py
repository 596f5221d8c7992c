"""Petit Computer's binary files, against bytes laid out here by the format's rules."""

import hashlib
import random
import re
import struct
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrovm.devices.screens import BANKS
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.formats.ptc import File, ProgramBody

TILES, COLOURS = random.Random(1).randbytes(8192), random.Random(2).randbytes(512)


def program_body(text, high=0, low=0, package=b""):
    head = b"PETC0300RPRG" + struct.pack("<III", high, low, len(text))
    return head + text + bytes(-len(text) % 4) + package


def sd_file(body, type_id=0, name=b"GAME"):
    digest = hashlib.md5(b"PETITCOM" + body).digest()
    return struct.pack("<4sII8s", b"PX01", len(body), type_id, name) + digest + body


PLAIN = sd_file(program_body(b"BEEP\r"))
PACKAGED = program_body(b"END\r?\r", 2, 0x80, b"PETC0100RCHR" + TILES + b"PETC0100RCOL" + COLOURS)


@pytest.mark.parametrize(
    ("type_id", "tag", "size"),
    [
        (0, b"PETC0300RPRG", 12),
        (1, b"PETC0200RMEM", 516),
        (2, b"PETC0100RGRP", 49152),
        (3, b"PETC0100RCHR", 8192),
        (4, b"PETC0100RSCR", 8192),
        (5, b"PETC0100RCOL", 512),
    ],
)
def test_every_kind_on_a_card_and_bare(type_id, tag, size):
    body, kind = tag + bytes(size), tag[9:].decode()
    data = sd_file(body, type_id, b"EIGHT_88")
    assert ptc.parse(data, "other.PTC") == ("EIGHT_88", kind, bytes(size))
    assert ptc.to_sd(File("EIGHT_88", kind, bytes(size))) == data
    assert ptc.peek(data[:48], "other.PTC") == (kind, "EIGHT_88")
    assert ptc.parse(body, "raw/my game.bin") == ("MY_GAME", kind, bytes(size))
    assert ptc.peek(body[:48], "raw/title") == (kind, "TITLE")


@pytest.mark.parametrize("data", [b"", b"PX01=5:?PX01\n" * 9, b"PETC=1\n", b"\x89PNG\0\0\0\0"])
def test_other_files_are_not_taken_for_ours(data):
    assert not ptc.is_ptc(data)
    assert ptc.peek(data[:48], "x") is None


def test_only_code_13_ends_a_line():
    file = ptc.parse(program_body(b"A\n\x0b\x85 \r\r\0B"), "x")
    assert ptc.read_program(file).lines == [b"A\n\x0b\x85 ", b"", b"\0B"]


def test_a_package_has_its_high_mask_first_and_its_bodies_in_bit_order():
    program = ptc.read_program(ptc.parse(PACKAGED, "x"))
    assert program.lines == [b"END", b"?"]
    assert list(program.package.items()) == [("SPU7U", TILES), ("COL1L", COLOURS)]
    assert program.mask == 0x2_0000_0080
    backwards = ProgramBody(program.lines, {"COL1L": COLOURS, "SPU7U": TILES})
    assert ptc.program_file("X", backwards).body == PACKAGED


def test_package_bits():
    firsts = {0: "SPU0U", 8: "BGU0U", 12: "BGF0U", 13: "COL0U", 16: "SCU0U", 18: "GRP0", 22: "MEM"}
    firsts |= {23: "SPD0L", 27: "BGU0L", 31: "BGF0L", 32: "COL0L", 35: "SCU0L", 37: "SPS0U"}
    firsts |= {39: "BGD0U", 41: "SPS0L", 43: "BGD0L", 44: "BGD1L"}
    assert {bit: ptc.PACKAGE_BITS[bit] for bit in firsts} == firsts
    assert {name for name in ptc.PACKAGE_BITS if ptc.kind_of(name) == "CHR"} == set(BANKS)
    assert [ptc.kind_of(name) for name in ("SCU1L", "GRP3", "MEM")] == ["SCR", "GRP", "MEM"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PLAIN[:4] + b"\1" + PLAIN[5:], "length of 1 bytes"),
        (PLAIN + b"junk", "there are 36"),
        (PLAIN[:8] + b"\3" + PLAIN[9:], "wrong type"),
        (PLAIN[:20] + bytes(16) + PLAIN[36:], "digest"),
    ],
)
def test_a_wrong_header_can_be_forced(data, cause):
    with pytest.raises(RetroError, match=f"x.PTC: .*{cause}.*retrovm convert --force"):
        ptc.parse(data, "x.PTC")
    assert ptc.to_sd(ptc.parse(data, "x.PTC", force=True)) == PLAIN


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PLAIN[:30], "cut short"),
        (PLAIN[:62], "cut short"),
        (PACKAGED[:-1], "512 bytes, not 511"),
        (program_body(b"", low=1), "lacks SPU0U"),
        (program_body(b"", high=1 << 13), "do not exist"),
        (b"PETC0200RMEM" + bytes(512) + struct.pack("<I", 257), "longer than 256"),
        (b"PETC0100RPRG" + bytes(12), "PETC0100RPRG"),
    ],
)
def test_a_broken_body_cannot(data, cause):
    with pytest.raises(RetroError, match=cause):
        ptc.parse(data, "x.PTC", force=True)


@given(st.integers(0, 80), st.binary(max_size=6), st.integers(0, 6))
def test_damage_is_refused_or_harmless(start, junk, removed):
    data = sd_file(PACKAGED)
    try:
        file = ptc.parse(data[:start] + junk + data[start + removed :], "x", force=True)
    except RetroError:
        return
    assert ptc.parse(ptc.to_sd(file), "x") == file


def test_a_page_comes_in_scan_line_order():
    payload = random.Random(3).randbytes(49152)
    page = bytes(
        payload[
            4096 * (4 * (y // 64) + x // 64) + 64 * (8 * (y // 8 % 8) + x // 8 % 8)
            + 8 * (y % 8) + x % 8
        ]
        for y in range(192)
        for x in range(256)
    )  # fmt: skip
    assert ptc.to_memory("GRP", payload) == page
    assert ptc.from_memory("GRP", page) == payload


def test_a_map_comes_row_by_row():
    payload = struct.pack("<4096H", *range(4096))
    rows = ptc.to_memory("SCR", payload)
    cells = struct.unpack("<4096H", rows)
    expected = {(31, 0): 31, (32, 0): 1024, (0, 1): 32, (0, 32): 2048, (33, 34): 3137}
    assert {(x, y): cells[64 * y + x] for x, y in expected} == expected
    assert ptc.from_memory("SCR", rows) == payload


def test_tiles_and_colours_stay_as_stored():
    assert ptc.to_memory("CHR", TILES) == ptc.from_memory("CHR", TILES) == TILES
    assert ptc.to_memory("COL", COLOURS) == ptc.from_memory("COL", COLOURS) == COLOURS


def test_mem_is_stored_in_wide_characters():
    codes = b"A \"'\\\x7f\x97\xb0\xb1\xde\0"
    units = [0xFF21, 32, 0x201D, 0x2019, 0xFFE5, 0xFF5F, 151, 0xFF70, 0x30A2, 0x309B, 0]
    payload = struct.pack("<11H", *units).ljust(512, b"\0") + struct.pack("<I", 11)
    assert ptc.from_memory("MEM", codes) == payload
    assert ptc.to_memory("MEM", payload) == codes
    for text in (b"", bytes(range(256))):
        assert ptc.to_memory("MEM", ptc.from_memory("MEM", text)) == text


def test_katakana_match_the_reference(shared):
    table = (shared / "ptc/hardware.md").read_text(encoding="utf-8").split("\n161: ")[1]
    units = [int(unit, 16) for unit in re.findall("[0-9A-F]{4}", table.split("```")[0])]
    assert list(struct.unpack_from("<63H", ptc.from_memory("MEM", bytes(range(161, 224))))) == units


def test_telling_files_apart_loads_no_image_library():
    heavy = "{'numpy', 'PIL', 'zxingcpp'}"
    code = f"import sys, retrovm.formats.qr; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
