"""Folders in the cache that hold the files of a zip, or of a folder of QR pictures.

All else in retrovm then works on ordinary files. The user knows such a file by its outer path, as
in games.zip/GAME.PTC. Nothing is saved in these folders, so they may be removed at any time.
"""

import atexit
import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.formats.file_types import FileType
from retrovm.host import input_files, qr_images
from retrovm.system import files

ORIGIN = ".origin"  # It holds a stamp, and on the next line the path of what was unpacked.
DRAFT = "draft-"
UNUSED_SECONDS = 30 * 24 * 3600  # A folder that has not been opened for so long is removed.

_temporary_roots: list[Path] = []  # There is one if the cache could not be written.


def is_zip(path: Path) -> bool:
    """The name decides, because many kinds of document are zips inside."""
    return path.suffix.lower() == ".zip" and os.path.isfile(path)  # noqa: PTH113 - never raises


def of_zip(path: Path) -> Path:
    from retrovm.host import zips  # Most runs have no use for zipfile, which is slow to import.

    return _folder_for(path, [path], partial(zips.unpack, path))


def skipped_in(folder: Path) -> dict[str, str]:
    """The names of the files that a zip has in this folder but could not give, with the causes."""
    if not any(folder.is_relative_to(root) for root in _roots()):
        return {}
    from retrovm.host import zips

    note = files.read_head(folder / zips.SKIPPED, files.MAX_FILE_BYTES)
    lines = (line.partition("\t") for line in note.decode(errors="replace").split("\n") if line)
    return {name: cause for name, _, cause in lines}


def of_pictures(folder: Path) -> Path:
    """Each file in the folder's QR codes as a .PTC file, with the folder's own .PTC files."""

    def fill(target: Path) -> None:
        target.mkdir()
        for path in files.children(folder):
            if input_files.peek(path).type is FileType.PTC:
                (target / path.name).write_bytes(files.read_bytes(path))
        for file in qr_images.files_in([folder]):
            stem = files.portable_name(ptc.name_for(f"{file.name}.PTC"))
            stem += "" if file.kind == "PRG" else f"-{file.kind}"
            path, data, number = target / f"{stem}.PTC", ptc.to_sd(file), 1
            while path.exists() and path.read_bytes() != data:
                number += 1
                path = target / f"{stem}-{number}.PTC"
            path.write_bytes(data)

    sources = [path for path in files.children(folder) if not files.is_folder(path)]
    return _folder_for(folder, sources, fill)


def inner_path(path: Path, any_case: bool = False) -> Path:
    """The real file for a path that leads through a zip or QR pictures. Any other path is kept."""
    path = files.as_on_disk(path, any_case)
    if os.path.lexists(path) or path.parent == path:
        return path
    parent = inner_path(path.parent, any_case)
    if is_zip(parent):
        parent = of_zip(parent)
    inner = files.as_on_disk(parent / path.name, any_case)
    if path.suffix == ".PTC" and not os.path.lexists(inner) and has_pictures(parent):
        with suppress(RetroError):  # The QR library may be missing.
            if (decoded := of_pictures(parent) / path.name).exists():
                return decoded
    return inner


def outer_path(path: Path) -> Path:
    """The reverse of `inner_path`."""
    for root in _roots():
        if path.is_relative_to(root) and len(parts := path.relative_to(root).parts) >= 2:
            _, origin = _read_note(root / parts[0])
            if origin:
                return Path(origin, *parts[2:])
    return path


def on_disk(path: Path) -> Path:
    """The user's own file or folder that a path leads into, or else the path itself."""
    outer = outer_path(path)
    return next((step for step in (outer, *outer.parents) if os.path.lexists(step)), path)


def has_pictures(folder: Path) -> bool:
    return any(input_files.peek(path).type is FileType.IMAGE for path in files.children(folder))


def _roots() -> list[Path]:
    with suppress(RetroError):  # There may be no home folder.
        return [Path(os.path.realpath(files.user_folder("cache") / "unpacked")), *_temporary_roots]
    return list(_temporary_roots)


def _folder_for(source: Path, inputs: list[Path], fill: Callable[[Path], object]) -> Path:
    import shutil
    import tempfile

    for root in _roots():
        with suppress(OSError):
            return _folder_in(root, source, inputs, fill)
    try:
        root = Path(os.path.realpath(tempfile.mkdtemp(prefix="retrovm-")))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
        _temporary_roots.append(root)
        return _folder_in(root, source, inputs, fill)
    except OSError as error:
        raise RetroError(f"{source}: cannot unpack it: {files.reason(error)}") from None


def _folder_in(
    root: Path, source: Path, inputs: list[Path], fill: Callable[[Path], object]
) -> Path:
    import shutil

    source = Path(os.path.realpath(source))
    origin = os.fsencode(outer_path(source))
    home = root / hashlib.sha256(origin).hexdigest()[:16]
    folder = home / source.name
    _remove_unused(root, home)
    if _read_note(home)[0] == _stamp(inputs, folder):
        os.utime(home)
        return folder

    # It is made under another name, so that no run sees half of it.
    draft = root / f"{DRAFT}{os.urandom(6).hex()}"
    draft.mkdir(parents=True)
    try:
        fill(draft / source.name)
        (draft / ORIGIN).write_bytes(_stamp(inputs, draft / source.name) + b"\n" + origin)
        if _read_note(home) != _read_note(draft) or _read_note(home)[0] != _stamp(inputs, folder):
            shutil.rmtree(home, ignore_errors=True)
            draft.rename(home)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def _remove_unused(root: Path, kept: Path) -> None:
    """A draft is left only by a run that was killed."""
    import shutil

    for other in files.children(root):
        limit = files.ABANDONED_SECONDS if other.name.startswith(DRAFT) else UNUSED_SECONDS
        with suppress(OSError):
            if other != kept and time.time() - other.stat().st_mtime > limit:
                shutil.rmtree(other)


def _read_note(home: Path) -> tuple[bytes, str]:
    stamp, _, origin = files.read_head(home / ORIGIN, 1 << 16).partition(b"\n")
    return stamp, os.fsdecode(origin)


def _stamp(inputs: list[Path], folder: Path) -> bytes:
    """It changes with the inputs, and when something has removed or changed an unpacked file."""
    made = sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    digest = hashlib.sha256()
    for path in [*inputs, *made]:
        status = path.stat()
        digest.update(f"{status.st_size} {status.st_mtime_ns} {status.st_ino};".encode())
    return digest.hexdigest().encode()
