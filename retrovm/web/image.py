"""The contents of a module's memory, without its long runs of zeros or its repeats."""

import struct
from collections.abc import Mapping

from retrovm.web import blobs

PIECE_BYTES = 1024
ZEROS = bytes(PIECE_BYTES)
# A piece's address and length, and where it first lies. Its bytes follow only if that is here.
HEADER = struct.Struct("<III")


def image_of(blocks: Mapping[int, bytes | memoryview]) -> str:
    """Those blocks, by their addresses. gzip alone would miss the copies of a bank of tiles."""
    parts = []
    first_addresses: dict[bytes, int] = {}
    for base, block in blocks.items():
        for start in range(0, len(block), PIECE_BYTES):
            piece, address = bytes(block[start : start + PIECE_BYTES]), base + start
            if not ZEROS.startswith(piece):
                first_address = first_addresses.setdefault(piece, address)
                parts.append(HEADER.pack(address, len(piece), first_address))
                if first_address == address:
                    parts.append(piece)
    return blobs.pack(b"".join(parts))
