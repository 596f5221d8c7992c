"""Petit Computer files as QR codes: one compressed stream, cut into numbered chunks."""

import zlib
from pathlib import Path
from typing import Any

import construct as c

from retrovm.errors import RetroError
from retrovm.formats.container import inflate
from retrovm.formats.ptc import NAME, TAG_BYTES, File, from_body, md5

MAX_BODY_BYTES = 4 << 20
MAX_CODES = 255
PIECE_BYTES = 630  # With its header, a chunk then fills a version 20 symbol at level M.

STREAM = c.Struct(
    "name" / NAME,
    "type" / c.Bytes(4),
    "packed_size" / c.Int32ul,
    "size" / c.Int32ul,
    "packed" / c.GreedyBytes,
)
CHUNK = c.Struct(
    c.Const(b"PT"),
    "number" / c.Int8ul,
    "count" / c.Int8ul,
    "digest" / c.Bytes(16),
    "stream_digest" / c.Bytes(16),
    "piece" / c.GreedyBytes,
)


def to_chunks(file: File) -> list[bytes]:
    """What each of a file's codes holds."""
    body = file.body
    packed = zlib.compress(body)
    head = {"name": file.name, "type": body[8:TAG_BYTES], "size": len(body)}
    stream = STREAM.build(head | {"packed_size": len(packed), "packed": packed})
    pieces = [stream[start : start + PIECE_BYTES] for start in range(0, len(stream), PIECE_BYTES)]
    if len(pieces) > MAX_CODES:
        raise RetroError(f"{file.name} needs {len(pieces)} QR codes, and the limit is {MAX_CODES}")
    if len(body) > MAX_BODY_BYTES:
        raise RetroError(f"{file.name} passes the limit of {MAX_BODY_BYTES >> 20} MiB for QR codes")
    common = {"count": len(pieces), "stream_digest": md5(stream)}
    return [
        CHUNK.build(common | {"number": number, "digest": md5(piece), "piece": piece})
        for number, piece in enumerate(pieces, 1)
    ]


def to_sheet(file: File) -> bytes:
    """One PNG with all of a file's codes."""
    from retrovm.formats.qr_symbols import draw_sheet

    return draw_sheet(_labelled(file))


def to_images(file: File) -> list[bytes]:
    """One PNG for each code, in order."""
    from retrovm.formats.qr_symbols import draw_sheet

    return [draw_sheet([symbol]) for symbol in _labelled(file)]


def _labelled(file: File) -> list[tuple[bytes, str]]:
    chunks = to_chunks(file)
    return [
        (chunk, f"{file.kind}:{file.name}   {number} / {len(chunks)}")
        for number, chunk in enumerate(chunks, 1)
    ]


def chunks_in(symbols: list[bytes], image: Path) -> list[Any]:
    parsed = map(c.Optional(CHUNK).parse, symbols)
    chunks = [chunk for chunk in parsed if chunk and 1 <= chunk.number <= chunk.count]
    if not chunks:
        cause = "its QR code is not Petit Computer's" if symbols else "no QR code can be read in it"
        raise RetroError(f"{image}: {cause}")
    return chunks


def join(chunks: list[Any], where: str) -> File:
    count = chunks[0].count
    pieces = {chunk.number: chunk.piece for chunk in chunks if md5(chunk.piece) == chunk.digest}
    if len(pieces.get(1, b"")) >= NAME.sizeof():
        where += f": {NAME.parse(pieces[1])}"
    if lacking := set(range(1, count + 1)).difference(pieces):
        damaged = lacking.intersection(chunk.number for chunk in chunks)
        states = [(lacking - damaged, "missing or unreadable"), (damaged, "damaged")]
        causes = [f"{_codes(numbers, count)} {state}" for numbers, state in states if numbers]
        raise RetroError(f"{where}: {'; '.join(causes)}")
    data = b"".join(piece for _, piece in sorted(pieces.items()))
    try:
        if md5(data) != chunks[0].stream_digest:
            raise ValueError("its MD5 digest is wrong")
        stream = c.Optional(STREAM).parse(data)
        if not stream or stream.packed_size > len(stream.packed):
            raise ValueError("it is cut short")
        if stream.size > MAX_BODY_BYTES:
            raise ValueError(f"it claims more than the limit of {MAX_BODY_BYTES >> 20} MiB")
        body = inflate(stream.packed[: stream.packed_size], stream.size)
    except ValueError as error:
        raise RetroError(f"{where}: the file in the QR codes is damaged: {error}") from None
    return from_body(stream.name, body, where)


def _codes(numbers: set[int], count: int) -> str:
    """Such as 'QR codes 2, 5-7 of 9 are'."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    if len(numbers) == 1:
        return f"QR code {listed} of {count} is"
    return f"QR codes {listed} of {count} are"
