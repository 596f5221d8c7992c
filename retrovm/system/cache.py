"""Results that are slow to work out, kept on disk. Whatever goes wrong here costs only time."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from retrovm.errors import RetroError
from retrovm.system import files

PACKAGE = Path(__file__).parent.parent
SOURCE_SUFFIXES = (".py", ".asm", ".wat", ".txt", ".bin")
SUFFIX = ".cached"
MAX_ENTRY_BYTES = 128 << 20
MAX_TOTAL_BYTES = 512 << 20
CHECKSUM_BYTES = 4


@cache
def source_digest(*parts: str) -> str:
    """A hash of those files and folders of the package, to put in the key of what they make."""
    digest = hashlib.sha256()
    for name in sorted(name for part in parts for name in _source_names(part)):
        with open(f"{PACKAGE}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
            content = file.read()
        digest.update(f"{name} {len(content)}\n".encode(errors="backslashreplace") + content)
    return digest.hexdigest()


def _source_names(part: str) -> Iterator[str]:
    """They are the same on every system. Every start pays for this, so it avoids pathlib."""
    if part.endswith(SOURCE_SUFFIXES):
        yield part
        return
    with os.scandir(f"{PACKAGE}/{part}") as entries:
        for entry in entries:
            is_source = entry.is_dir() or entry.name.endswith(SOURCE_SUFFIXES)
            if is_source and not entry.name.startswith((".", "__pycache__")):
                yield from _source_names(f"{part}/{entry.name}")


def read(key: str) -> bytes | None:
    """What was written under that key, if it is still there and whole."""
    try:
        path = _path(key)
        data = files.read_bytes(path, MAX_ENTRY_BYTES)
    except RetroError:
        return None
    content = data[CHECKSUM_BYTES:]
    if data[:CHECKSUM_BYTES] != _checksum(path, content):
        return None
    with suppress(OSError):
        os.utime(path)  # Entries that are in use are the last to be removed.
    return content


def write(key: str, content: bytes) -> None:
    with suppress(OSError, RetroError):
        path = _path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        files.replace(path, _checksum(path, content) + content)
        _trim(path.parent)


def _path(key: str) -> Path:
    name = hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:32]
    return files.user_folder("cache") / (name + SUFFIX)


def _checksum(path: Path, content: bytes) -> bytes:
    """The name counts too, so that one entry cannot pass for another."""
    return zlib.crc32(content, zlib.crc32(path.name.encode())).to_bytes(CHECKSUM_BYTES)


def _trim(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.glob("*" + SUFFIX)]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MAX_TOTAL_BYTES:
            path.unlink()
