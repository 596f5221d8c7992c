"""The Petit Computer files in pictures of QR codes, and in folders of such pictures."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from retrovm.errors import RetroError
from retrovm.formats.file_types import FileType
from retrovm.formats.ptc import File
from retrovm.host import input_files
from retrovm.system import files


class Scan(NamedTuple):
    found: dict[File, Path]  # Each complete file, with the first image that has one of its codes.
    complaints: list[str]
    strays: list[str]  # These complain of pictures that only happen to be in a folder.


def images_in(folder: Path) -> list[Path]:
    """The images directly in a folder, whatever they are called."""
    try:
        heads = [input_files.peek(path) for path in sorted(folder.iterdir()) if path.is_file()]
    except OSError as error:
        raise RetroError(f"{error.filename}: cannot read it: {files.reason(error)}") from None
    for head in heads:
        if not head.data:
            input_files.read(head.path)  # If it is unreadable and not just empty, this says why.
    return [head.path for head in heads if head.type is FileType.IMAGE]


def files_in(paths: Sequence[Path]) -> dict[File, Path]:
    """The files that are complete, each with the first image that has one of its codes."""
    return scan(paths).found


def read(paths: Sequence[Path]) -> Scan:
    """Raises RetroError, with a list of what is missing, unless every file is complete."""
    result = scan(paths)
    if result.complaints or not result.found:
        raise RetroError("\n".join(result.complaints + result.strays))
    return result


def scan(paths: Sequence[Path]) -> Scan:
    if not paths:
        return Scan({}, [], [])
    from retrovm.formats import qr  # Every run asks, and few have any images.

    complaints: list[str] = []
    strays: list[str] = []
    # For each stream, where it was first seen, and its chunks.
    streams: dict[tuple[bytes, int], tuple[Path, list[Any]]] = {}
    for path in paths:
        is_folder = files.is_folder(path)
        images = images_in(path) if is_folder else [path]
        if not images:
            complaints.append(f"{path}: there are no images in this folder")
        for image in images:
            # Without the optional package this raises an error, which is no fault of one image.
            import retrovm.formats.qr_symbols  # noqa: F401

            try:
                for chunk in qr.chunks_in(_symbols(image.absolute(), files.stamp(image)), image):
                    key = chunk.stream_digest, chunk.count
                    streams.setdefault(key, (image, []))[1].append(chunk)
            except RetroError as error:
                (strays if is_folder else complaints).append(str(error))
    found: dict[File, Path] = {}
    incomplete = []
    for image, chunks in streams.values():
        try:
            found.setdefault(qr.join(chunks, str(image)), image)
        except RetroError as error:
            incomplete.append(str(error))
    return Scan(found, incomplete + complaints, strays)


@lru_cache(maxsize=4096)
def _symbols(image: Path, stamp: Hashable) -> list[bytes]:
    """Decoding is slow, so it is done once for each version of a file."""
    from retrovm.formats.qr_symbols import find_symbols

    file = input_files.read(image)
    if file.type is not FileType.IMAGE:
        raise RetroError(f"{image}: not a PNG, JPEG, GIF, BMP, WebP or TIFF image")
    return find_symbols(file.data, str(image))
