import dataclasses
import struct
import zlib

import pytest

from retrovm import Machine, RetroError, Rom, assemble, isa
from retrovm.formats.rom_file import FORMAT
from retrovm.symbols import LineSpan, Source, SourceMap, Symbol

from support import ROOT, cli

GOOD = assemble('.title "T"\n.param p = 1, 0, 2, "h"\na: &a drop 0 0 0 0 sys beep').to_bytes()


@pytest.mark.parametrize("source", sorted((ROOT / "roms").glob("*.asm")), ids=lambda p: p.name)
def test_committed_rom_is_fresh(source):
    committed = Rom.from_bytes(source.with_suffix(".rom").read_bytes())
    assert committed == assemble(source), "run tools/build_roms.py"


def test_any_cut_or_changed_byte_is_noticed():
    original = Rom.from_bytes(GOOD)
    for index in range(len(GOOD)):
        with pytest.raises(RetroError):
            Rom.from_bytes(GOOD[:index])
        try:
            changed = Rom.from_bytes(GOOD[:index] + bytes([GOOD[index] ^ 1]) + GOOD[index + 1 :])
        except RetroError:
            continue
        assert changed == original  # a padding bit of the compressed stream


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"hello", "not a retrovm ROM"),
        (GOOD[:8] + b"\x63\0" + GOOD[10:], "format version 99"),
        (GOOD + b"x", "length is wrong"),
        (GOOD[:10] + struct.pack("<II", 2**32 - 1, 0), "the limit"),
        (GOOD[:18] + zlib.compress(bytes(10**7)), "length is wrong"),
        (FORMAT.seal(b"\xff\xff\xff\xff"), "do not fit"),
        (FORMAT.seal(FORMAT.unseal(GOOD, "") + b"x"), "do not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file(data, message):
    with pytest.raises(RetroError, match=message):
        Rom.from_bytes(data)


@pytest.mark.parametrize(
    "code",
    [
        b"",
        b"\x55",
        b"\xee\0\0\0\0",
        isa.encode([("push", 1)]),
        isa.encode([("jump", 1)]),
        isa.encode([("get", -4), ("halt", 0)]),
        isa.encode([("sys", 0), ("halt", 0)]),
        isa.encode([("spend", 0), ("halt", 0)]),
    ],
)
def test_code_is_checked(code):
    with pytest.raises(RetroError):
        Rom(code)


def test_a_service_that_we_lack_is_named():
    with pytest.raises(RetroError, match="needs the service 'teleport'"):
        Machine(dataclasses.replace(assemble(""), services=("teleport",)))


def test_a_roms_text_never_reaches_the_terminal_as_control_codes(tmp_path):
    evil = "\x1b[2J\x07\x9b\r"
    source_map = SourceMap(
        (Symbol(evil, "label", 0),), (Source(evil, False, evil),), (LineSpan(0, 0, 1),)
    )
    rom = Rom(isa.encode([("call", 1), ("drop", 0), ("halt", 0)]), title=evil, map=source_map)
    path = tmp_path / "evil.rom"
    path.write_bytes(rom.to_bytes())
    shown = "".join(result.out + result.err for result in (cli("info", path), cli(path)))
    assert "[2J" in shown
    assert not set(shown) & set("\x1b\x07\x9b\r")
