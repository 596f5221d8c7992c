"""The envelope of every binary file that we write: magic, version, checksum, packed body."""

import struct
import zlib
from itertools import starmap
from typing import Any, NamedTuple

import construct as c

from retrovm.errors import RetroError

MAX_BODY_BYTES = 96 << 20

ENVELOPE = c.Struct(
    "magic" / c.Bytes(8),
    "version" / c.Int16ul,
    "size" / c.Int32ul,
    "checksum" / c.Int32ul,
    "packed" / c.GreedyBytes,
)


def blob(limit: int) -> Any:
    """Up to `limit` bytes, after their length. A false length allocates nothing."""
    field = c.Prefixed(c.Int32ul, c.GreedyBytes)
    return c.ExprValidator(field, lambda data, _: len(data) <= limit)


def text(limit: int) -> Any:
    """A string of up to `limit` bytes of UTF-8."""
    return c.ExprAdapter(
        blob(limit),
        decoder=lambda data, _: data.decode(),
        encoder=lambda string, _: string.encode(errors="replace"),
    )


def rows(layout: str, limit: int) -> Any:
    """A table of up to `limit` rows of numbers. Far faster than one construct field per number."""
    row = struct.Struct("<" + layout)
    return c.ExprAdapter(
        blob(limit * row.size),
        decoder=lambda data, _: tuple(row.iter_unpack(data)),
        encoder=lambda table, _: b"".join(starmap(row.pack, table)),
    )


def cells(limit: int) -> Any:
    """Up to `limit` signed numbers of 32 bits."""
    return c.ExprAdapter(
        rows("i", limit),
        decoder=lambda table, _: tuple(row[0] for row in table),
        encoder=lambda numbers, _: [(number,) for number in numbers],
    )


def several(item: Any, limit: int) -> Any:
    """Up to `limit` items, after their count."""
    return c.PrefixedArray(c.ExprValidator(c.Int32ul, lambda count, _: count <= limit), item)


def inflate(packed: bytes, size: int) -> bytes:
    """Exactly `size` bytes from a zlib stream, or ValueError. Never inflates more."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, size + 1)
    except zlib.error:
        raise ValueError("its compressed data is damaged") from None
    if len(data) != size or not inflater.eof or inflater.unused_data:
        raise ValueError("its length is wrong")
    return data


class Format(NamedTuple):
    """Files are written in `version`, and read in every version up to that."""

    noun: str
    magic: bytes
    version: int
    body: Any
    earlier_bodies: tuple[Any, ...] = ()  # The first is that of version 1.
    limit: int = MAX_BODY_BYTES

    def build(self, fields: dict[str, Any], level: int = zlib.Z_DEFAULT_COMPRESSION) -> bytes:
        try:
            body = self.body.build(fields)
        except c.ValidationError:  # Its message would quote all that did not fit.
            raise RetroError(f"a part of the {self.noun} is too large for its format") from None
        return self.seal(body, level)

    def seal(self, body: bytes, level: int = zlib.Z_DEFAULT_COMPRESSION) -> bytes:
        if len(body) > self.limit:
            raise RetroError(f"the {self.noun} would pass the limit of {self.limit >> 20} MiB")
        envelope = {
            "magic": self.magic,
            "version": self.version,
            "size": len(body),
            "checksum": zlib.crc32(body),
            "packed": zlib.compress(body, level),
        }
        return bytes(ENVELOPE.build(envelope))

    def parse(self, data: bytes, name: str) -> Any:
        """The fields that the file's own version has."""
        body = self.unseal(data, name)
        version = ENVELOPE.parse(data).version
        bodies = (*self.earlier_bodies, self.body)
        try:
            return bodies[version - 1].parse(body)
        except (c.ConstructError, struct.error, ValueError):
            raise self.damaged(name, "its fields do not fit together") from None

    def unseal(self, data: bytes, name: str) -> bytes:
        if not data.startswith(self.magic):
            raise RetroError(f"{name}: not a retrovm {self.noun}")
        try:
            envelope = ENVELOPE.parse(data)
        except c.ConstructError:
            raise self.damaged(name, "it is cut short") from None
        if not 1 <= envelope.version <= self.version:
            raise RetroError(
                f"{name}: this {self.noun} has format version {envelope.version}, and this retrovm "
                f"reads up to version {self.version}; try a newer retrovm"
            )
        if envelope.size > self.limit:
            raise self.damaged(name, f"it claims more than the limit of {self.limit >> 20} MiB")
        try:
            body = inflate(envelope.packed, envelope.size)
        except ValueError as error:
            raise self.damaged(name, str(error)) from None
        if zlib.crc32(body) != envelope.checksum:
            raise self.damaged(name, "its checksum is wrong")
        return body

    def damaged(self, name: str, cause: str) -> RetroError:
        return RetroError(f"{name}: damaged {self.noun}: {cause}")
