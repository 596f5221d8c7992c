"""Unpacks a zip, and the zips in it, into a folder that none of its names can leave."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

from retrovm.errors import RetroError, printable
from retrovm.formats.file_types import MAX_IMAGE_BYTES
from retrovm.system import files

MAX_ZIP_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 512 << 20
MAX_MEMBER_BYTES = MAX_IMAGE_BYTES
MAX_MEMBERS = 20_000
MAX_NESTING = 4
MAX_DEPTH = 16
SKIPPED = ".skipped"  # Each line has a file that could not be unpacked, a tab and the cause.

_ENCRYPTED = 1  # This is a bit of a member's flags.
# Python puts no bound on what one read of bzip2 or LZMA inflates to.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)


class _Unreadable(Exception):
    """The cause of a fault that costs only one file, or one inner zip."""


def unpack(path: Path, folder: Path, max_bytes: int | None = None) -> list[str]:
    """Raises RetroError for a fault of the zip, and OSError if the folder cannot be written.

    A file in it that cannot be read is left out, and noted in its folder. Gives those faults.
    """
    data = files.read_bytes(path, MAX_ZIP_BYTES)
    unpacker = _Unpacker(max_bytes or MAX_UNPACKED_BYTES)
    try:
        unpacker.unpack(io.BytesIO(data), str(path), folder, nesting=1)
    except _Unreadable as cause:
        raise RetroError(f"{path}: {cause}") from None
    if unpacker.faults and not unpacker.has_written:
        raise RetroError(unpacker.faults[0])
    return unpacker.faults


class _Unpacker:
    """The limits are for a zip and all the zips in it together."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._members = 0
        self._bytes = 0
        self.has_written = False
        self.faults: list[str] = []

    def unpack(self, file: BinaryIO, name: str, folder: Path, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise RetroError(f"{name}: zips may lie at most {MAX_NESTING} deep in one another")
        folder.mkdir(parents=True)
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGE:
            raise _Unreadable("the zip is damaged or cut short; fetch it again") from None
        self._count(archive.infolist(), name)
        for member in archive.infolist():
            member_name = unicodedata.normalize("NFC", member.filename).replace("\\", "/")
            where = printable(f"{name}/{member_name}")
            if member_name.endswith("/") or stat.S_ISLNK(member.external_attr >> 16):
                continue
            parts = _safe_parts(member_name, where)
            if not parts or any(part.startswith(".") or part == "__MACOSX" for part in parts):
                continue
            target = folder.joinpath(*parts)
            inner_folders = target.parents[: len(parts) - 1]
            if target.exists() or any(path.is_file() for path in inner_folders):
                raise RetroError(f"{where}: the zip has two files of this name; unpack it yourself")
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                data = _read(archive, member, where)
                if target.suffix.lower() == ".zip":
                    self.unpack(io.BytesIO(data), where, target, nesting + 1)
                else:
                    target.write_bytes(data)
                    self.has_written = True
            except _Unreadable as cause:
                self.faults.append(f"{where}: {cause}")
                with (target.parent / SKIPPED).open("a", encoding="utf-8") as note:
                    note.write(f"{target.name}\t{cause}\n")

    def _count(self, members: list[zipfile.ZipInfo], name: str) -> None:
        self._members += len(members)
        self._bytes += sum(member.file_size for member in members)
        if self._members > MAX_MEMBERS:
            raise RetroError(f"{name}: too many files; the limit is {MAX_MEMBERS:,}")
        if self._bytes > self._max_bytes:
            limit = f"{self._max_bytes >> 20} MiB"
            raise RetroError(f"{name}: too large when unpacked; the limit is {limit}")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, where: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise _Unreadable("it is encrypted; unpack the zip with its password first")
    if member.compress_type not in _METHODS:
        raise _Unreadable("it is packed by another method than deflate; unpack it first")
    if member.file_size > MAX_MEMBER_BYTES:
        raise RetroError(f"{where}: too large; the limit is {MAX_MEMBER_BYTES >> 20} MiB")
    try:
        with archive.open(member) as file:
            # Asking for a size keeps a member that understates its own from filling the memory.
            return file.read(member.file_size + 1)
    except _DAMAGE:
        raise _Unreadable("the zip is damaged here; fetch it again") from None


def _safe_parts(name: str, where: str) -> list[str]:
    """The steps of a path, as every system can hold them."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts:
        raise RetroError(f"{where}: this name leads out of the zip, so the zip is not opened")
    if len(parts) > MAX_DEPTH:
        raise RetroError(f"{where}: folders may lie at most {MAX_DEPTH} deep")
    return [files.portable_name(re.sub(r'[\0-\x1f<>:"|?*]|[ .]$', "_", part)) for part in parts]
