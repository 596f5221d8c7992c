"""Petit Computer's binary files: a tagged body, bare or behind the header of an SD-card file."""

import hashlib
import re
import unicodedata
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

import construct as c

from retrovm import charset
from retrovm.errors import RetroError, Warn
from retrovm.formats.file_types import FileType, type_of

# In the order of the SD header's type ids.
TAGS = {
    "PRG": b"PETC0300RPRG",
    "MEM": b"PETC0200RMEM",
    "GRP": b"PETC0100RGRP",
    "CHR": b"PETC0100RCHR",
    "SCR": b"PETC0100RSCR",
    "COL": b"PETC0100RCOL",
}
KINDS = list(TAGS)
TAG_BYTES = 12
SD_MAGIC = b"PX01"
PAYLOAD_BYTES = {"MEM": 516, "GRP": 49152, "CHR": 8192, "SCR": 8192, "COL": 512}
MAX_MEM_CHARACTERS = 256
MAX_TEXT_BYTES = 2 << 20  # This is four times what a handheld holds.

# A program's package mask has one bit for each of these resources, the lowest bit first.
PACKAGE_BITS = """
    SPU0U SPU1U SPU2U SPU3U SPU4U SPU5U SPU6U SPU7U BGU0U BGU1U BGU2U BGU3U BGF0U
    COL0U COL1U COL2U SCU0U SCU1U GRP0 GRP1 GRP2 GRP3 MEM
    SPD0L SPD1L SPD2L SPD3L BGU0L BGU1L BGU2L BGU3L BGF0L COL0L COL1L COL2L SCU0L SCU1L
    SPS0U SPS1U BGD0U BGD1U SPS0L SPS1L BGD0L BGD1L
""".split()  # noqa: SIM905 - a list of strings would take a line for each

NAME = c.ExprAdapter(
    c.Bytes(8),
    lambda b, _: charset.decode(b.partition(b"\0")[0]),
    lambda name, _: charset.encode(name).ljust(8, b"\0"),
)
SD_FILE = c.Struct(
    c.Const(SD_MAGIC),
    "length" / c.Int32ul,
    "type" / c.Int32ul,
    "name" / NAME,
    "digest" / c.Bytes(16),
    "body" / c.GreedyBytes,
)
SD_HEADER_BYTES = 36
PROGRAM = c.Struct(
    "high_mask" / c.Int32ul,
    "low_mask" / c.Int32ul,
    "text" / c.Prefixed(c.Int32ul, c.GreedyBytes),
    # The padding and the package, in one: some tools leave the padding out of a plain program.
    "rest" / c.GreedyBytes,
)
MEM = c.Struct("units" / c.Int16ul[MAX_MEM_CHARACTERS], "length" / c.Int32ul)

_KIND_BY_TAG = {tag: kind for kind, tag in TAGS.items()}
_LINE_END = b"\r"


class File(NamedTuple):
    name: str
    kind: str
    payload: bytes

    @property
    def body(self) -> bytes:
        return TAGS[self.kind] + self.payload


class ProgramBody(NamedTuple):
    """Lines of console codes, and the payloads of the resources saved with them."""

    lines: list[bytes]
    package: dict[str, bytes]

    @property
    def mask(self) -> int:
        return sum(1 << PACKAGE_BITS.index(resource) for resource in self.package)


def kind_of(resource_name: str) -> str:
    """The kind of file that holds a resource, such as CHR for BGU0U."""
    family = resource_name[:3]
    if family == "SCU":
        return "SCR"
    return family if family in (*TAGS, "MAP") else "CHR"


def name_for(path_name: str) -> str:
    """The nearest that a handheld's file name comes to the stem of a path."""
    return re.sub("[^A-Z0-9]", "_", PurePath(path_name).stem.upper())[:8]


def is_ptc(data: bytes) -> bool:
    return type_of(data) is FileType.PTC


def peek(head: bytes, path_name: str) -> tuple[str, str] | None:
    """The kind and name of a file, from its first 48 bytes."""
    if head.startswith(SD_MAGIC) and len(head) >= SD_HEADER_BYTES:
        sd = SD_FILE.parse(head)
        body, name = sd.body, sd.name
    else:
        body, name = head, name_for(path_name)
    kind = _KIND_BY_TAG.get(body[:TAG_BYTES])
    return (kind, name) if kind else None


def parse(data: bytes, path_name: str, force: bool = False, warn: Warn | None = None) -> File:
    """An SD file or a bare body. `force` overlooks an SD header that does not fit its body.

    With `warn`, a wrong digest alone is only a warning, because editors on a PC leave it so."""
    if not is_ptc(data):
        raise RetroError(f"{path_name}: not a Petit Computer file")
    if not data.startswith(SD_MAGIC):
        return from_body(name_for(path_name), data, path_name)
    if len(data) < SD_HEADER_BYTES + TAG_BYTES:
        raise _damaged(path_name, "it is cut short")
    sd = SD_FILE.parse(data)
    intact = _digest(sd.body[: sd.length]) == sd.digest
    # First, so that --force is offered only where it will help.
    file = from_body(sd.name, sd.body[: sd.length] if intact else sd.body, path_name)
    if sd.length != len(sd.body):
        cause = f"its header gives a length of {sd.length} bytes, and there are {len(sd.body)}"
    elif sd.type != KINDS.index(file.kind):
        cause = f"its header gives the wrong type for a {file.kind} file"
    elif not intact:
        cause = "its MD5 digest is wrong"
        if warn and not force:
            warn(f"{path_name}: {cause}, so it was edited on a PC or is damaged; using it as it is")
            return file
    else:
        return file
    if force:
        return file
    advice = "to use it anyway, make a sound copy with `retrovm convert --force FILE -o NEW.PTC`"
    raise _damaged(path_name, f"{cause}; {advice}")


def from_body(name: str, body: bytes, where: str) -> File:
    """The file that a body holds, checked so that nothing else here can fail on it."""
    tag = body[:TAG_BYTES]
    if tag not in _KIND_BY_TAG:
        raise RetroError(
            f"{where}: not a Petit Computer mkII file: its tag is '{charset.decode(tag)}'"
        )
    file = File(name, _KIND_BY_TAG[tag], body[TAG_BYTES:])
    try:
        if file.kind == "PRG":
            _parse_program(file.payload)
        else:
            _check_payload(file.kind, file.payload)
    except ValueError as error:
        raise _damaged(where, str(error)) from None
    return file


def to_sd(file: File) -> bytes:
    body = file.body
    header = {"length": len(body), "type": KINDS.index(file.kind), "name": file.name}
    return bytes(SD_FILE.build(header | {"digest": _digest(body), "body": body}))


def read_program(file: File) -> ProgramBody:
    if file.kind != "PRG":
        raise RetroError(f"{file.name} is a {file.kind} resource, not a program")
    try:
        return _parse_program(file.payload)
    except ValueError as error:
        raise _damaged(file.name, str(error)) from None


def program_file(name: str, program: ProgramBody) -> File:
    text = b"".join(line + _LINE_END for line in program.lines)
    bodies = [
        TAGS[kind_of(resource)] + program.package[resource]
        for resource in PACKAGE_BITS
        if resource in program.package
    ]
    high, low = divmod(program.mask, 1 << 32)
    rest = bytes(-len(text) % 4) + b"".join(bodies)
    payload = PROGRAM.build({"high_mask": high, "low_mask": low, "text": text, "rest": rest})
    return File(name, "PRG", payload)


def to_memory(kind: str, payload: bytes) -> bytes:
    """A resource as the console keeps it: pages and maps row by row, MEM$ as plain codes."""
    if kind == "MEM":
        mem = MEM.parse(payload)
        codes = {unit: code for code, unit in enumerate(_wide_codes())}
        # Other tools store plain codes, or characters that the console lacks.
        return bytes(codes.get(u, u if u < 256 else ord("?")) for u in mem.units[: mem.length])
    if kind not in ("GRP", "SCR"):
        return payload
    size, starts = _row_pieces(kind)
    return b"".join(payload[start : start + size] for start in starts)


def from_memory(kind: str, data: bytes) -> bytes:
    if kind == "MEM":
        units = [_wide_codes()[code] for code in data.ljust(MAX_MEM_CHARACTERS, b"\0")]
        return bytes(MEM.build({"units": units, "length": len(data)}))
    if kind not in ("GRP", "SCR"):
        return bytes(data)
    size, starts = _row_pieces(kind)
    payload = bytearray(len(data))
    for index, start in enumerate(starts):
        payload[start : start + size] = data[index * size : (index + 1) * size]
    return bytes(payload)


def md5(data: bytes) -> bytes:
    return hashlib.md5(data, usedforsecurity=False).digest()


def _digest(body: bytes) -> bytes:
    return md5(b"PETITCOM" + body)


def _damaged(where: str, cause: str) -> RetroError:
    return RetroError(f"{where}: damaged Petit Computer file: {cause}")


def _check_payload(kind: str, payload: bytes) -> None:
    if len(payload) != PAYLOAD_BYTES[kind]:
        raise ValueError(f"a {kind} resource has {PAYLOAD_BYTES[kind]} bytes, not {len(payload)}")
    if kind == "MEM" and MEM.parse(payload).length > MAX_MEM_CHARACTERS:
        raise ValueError(f"its MEM$ is longer than {MAX_MEM_CHARACTERS} characters")


def _parse_program(payload: bytes) -> ProgramBody:
    try:
        fields = PROGRAM.parse(payload)
    except c.ConstructError:
        raise ValueError("its program text is cut short") from None
    if len(fields.text) > MAX_TEXT_BYTES:
        raise ValueError(f"its program text is over the limit of {MAX_TEXT_BYTES >> 20} MiB")
    mask = fields.high_mask << 32 | fields.low_mask
    if mask >> len(PACKAGE_BITS):
        raise ValueError(f"its package mask, {mask:X}, names resources that do not exist")
    package = {}
    start = -len(fields.text) % 4
    for bit, resource in enumerate(PACKAGE_BITS):
        if not mask & (1 << bit):
            continue
        kind = kind_of(resource)
        if not fields.rest.startswith(TAGS[kind], start):
            raise ValueError(f"its package lacks {resource}")
        start += TAG_BYTES
        package[resource] = fields.rest[start : start + PAYLOAD_BYTES[kind]]
        _check_payload(kind, package[resource])
        start += PAYLOAD_BYTES[kind]
    *lines, unended = fields.text.split(_LINE_END)
    if unended.strip(b"\0"):
        lines.append(unended)
    return ProgramBody(lines, package)


@cache
def _row_pieces(kind: str) -> tuple[int, list[int]]:
    """How many bytes of a row stay together in a file, and where each such run is, row by row."""
    if kind == "SCR":  # A map is stored as four quarters of 32x32 cells.
        return 64, [4096 * (y // 32) + 2048 * x + 64 * (y % 32) for y in range(64) for x in (0, 1)]
    return 8, [  # A page is stored as 4x3 blocks of 8x8 tiles of 8x8 pixels.
        4096 * (4 * (y // 64) + x // 8) + 64 * (8 * (y // 8 % 8) + x % 8) + 8 * (y % 8)
        for y in range(192)
        for x in range(32)
    ]


@cache
def _wide_codes() -> list[int]:
    """Each code's 16-bit form in a MEM file: full-width letters and katakana."""
    units = list(range(256))
    units[33:128] = range(0xFF01, 0xFF60)
    units[161:222] = (ord(unicodedata.normalize("NFKC", k)) for k in charset.CHARACTERS[161:222])
    odd = {34: 0x201D, 39: 0x2019, 92: 0xFFE5, 176: 0xFF70, 222: 0x309B, 223: 0x309C}
    return [odd.get(code, unit) for code, unit in enumerate(units)]


def unpack(file: File) -> dict[str, bytes]:
    """A program's packaged resources, as they lie in memory."""
    package = read_program(file).package
    return {name: to_memory(kind_of(name), payload) for name, payload in package.items()}
