"""Keeps what was worked out from art files, so that an edit of the source does not repeat it."""

import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from retrovm.errors import RetroError
from retrovm.formats.tiled_files import ReadBytes
from retrovm.system import cache

Result = TypeVar("Result")

# The parts of the package that decide the results.
_SOURCES = ("assembler", "formats", "stock/__init__.py")


def remembered(
    question: object, read_bytes: ReadBytes, work: Callable[[ReadBytes], Result]
) -> tuple[Result, str]:
    """The result of `work`, and a digest of all that it depends on.

    That is `question`, by its repr, and the files that `work` reads. They are read every time, so
    whoever watches `read_bytes` learns of them.
    """
    key = f"art {cache.source_digest(*_SOURCES)} {question!a}"
    if entry := cache.read(key):
        known, result = pickle.loads(entry)
        if all(_file_digest(Path(path), read_bytes) == known[path] for path in known):
            return cast(Result, result), _digest(f"{key} {known!a}".encode())

    digests: dict[str, str | None] = {}

    def read_and_note(path: Path) -> bytes:
        digests[str(path)] = None  # A file that is missing may appear.
        data = read_bytes(path)
        digests[str(path)] = _digest(data)
        return data

    result = work(read_and_note)
    cache.write(key, pickle.dumps((digests, result)))
    return result, _digest(f"{key} {digests!a}".encode())


def _file_digest(path: Path, read_bytes: ReadBytes) -> str | None:
    try:
        return _digest(read_bytes(path))
    except RetroError:
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
