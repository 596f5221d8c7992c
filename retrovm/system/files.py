"""Reading and writing the user's files without surprises."""

import os
import re
import stat
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, Literal

from retrovm.errors import RetroError

MAX_FILE_BYTES = 16 << 20
ABANDONED_SECONDS = 600
ON_WINDOWS = sys.platform == "win32"
# Windows takes these for devices, in any folder and with any suffix.
_DEVICE = r"(?i)(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[0-9¹²³])(?= *(?:[.:]|$))"


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with opened(path) as file:
        return read_at_most(file, limit)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open an ordinary file. A failure to open or to read it becomes a RetroError."""
    try:
        # A pipe or a device could keep us waiting, or never end.
        if not stat.S_ISREG(path.stat().st_mode):
            raise RetroError(f"{path}: cannot read it: not an ordinary file")
        with path.open("rb") as file:
            yield file
    except (OSError, ValueError) as error:
        raise RetroError(f"{path}: cannot read it: {reason(error)}") from None


def read_at_most(file: BinaryIO, limit: int) -> bytes:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise RetroError(f"{file.name}: too large; the limit is {limit >> 20} MiB")
    return data


def is_folder(path: Path | str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - unlike Path's, never raises


def check_folder(path: Path | None) -> None:
    """For an option that names a folder to read from. None means that it was left out."""
    if path and not is_folder(path):
        raise RetroError(f"{path}: there is no such folder")


def user_folder(kind: Literal["cache", "config", "data"]) -> Path:
    """Where retrovm keeps the user's files of that kind. It may not exist yet."""
    if home := os.environ.get("RETROVM_HOME"):
        return Path(home, kind)
    import platformdirs

    with suppress(RuntimeError):
        folder: Path = getattr(platformdirs, f"user_{kind}_path")("retrovm", appauthor=False)
        if folder.is_absolute():
            return folder
    raise RetroError("there is no home folder; name one with RETROVM_HOME")


def read_head(path: Path, length: int) -> bytes:
    """The first bytes of an ordinary file, or else none."""
    with suppress(RetroError), opened(path) as file:
        return file.read(length)
    return b""


def children(folder: Path) -> list[Path]:
    """What is in a folder, if it can be read. Hidden files are left out."""
    with suppress(OSError, ValueError):
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return []


def stamp(path: Path) -> tuple[int, int, int] | None:
    """It changes whenever the file does."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


def as_on_disk(path: Path, any_case: bool = False) -> Path:
    """The path as the disk spells it, or unchanged if there is no such file.

    A Mac writes é as two characters, and other systems as one. Either spelling finds the other.
    """
    if os.path.lexists(path):
        return path
    found = Path()
    for step in path.parts:
        if os.path.lexists(found / step):
            found /= step
            continue
        matches = _spellings(found, step, any_case)
        if not matches:
            return path
        if len(matches) > 1:
            raise RetroError(f"{path}: this could be {matches[0]} or {matches[1]}; rename one")
        found = matches[0]
    return found


def _spellings(folder: Path, name: str, any_case: bool) -> list[Path]:
    def plain(spelling: str) -> str:
        return unicodedata.normalize("NFC", spelling.casefold() if any_case else spelling)

    with suppress(OSError, ValueError):
        return sorted(path for path in folder.iterdir() if plain(path.name) == plain(name))
    return []


def portable_name(name: str) -> str:
    """A name that we make up must hold a file on every system, so AUX.PTC becomes AUX_.PTC."""
    device = re.match(_DEVICE, name)
    return f"{device[0]}_{name[device.end() :]}" if device else name


def check_name(path: Path) -> None:
    """Refuse a path where Windows would take what is written, and show no file for it."""
    if not ON_WINDOWS:
        return
    for part in path.parts[1:] if path.anchor else path.parts:
        if device := re.match(_DEVICE, part):
            raise RetroError(
                f"{path}: {device[0].upper()} is a device on Windows; choose another name"
            )
        if ":" in part:  # It would name a hidden stream of another file.
            raise RetroError(f"{path}: a name has no ':' on Windows; choose another name")


def write_whole(path: Path, data: bytes) -> None:
    """Write a file completely, or leave what was there."""
    check_name(path)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device, such as the null device, must not be replaced.
        else:
            replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise RetroError(f"{path}: cannot write it: {reason(error)}") from None


def replace(target: Path, data: bytes) -> None:
    """Put a whole file in the place of whatever has its name, even a link. Raises OSError."""
    _sweep(target.absolute().parent)
    partial = _partial_beside(target)
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            partial.chmod(stat.S_IMODE(target.stat().st_mode))
        partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


def check_writable(path: Path) -> None:
    """Raises RetroError now if `write_whole` would later."""
    if not is_folder(path.parent):
        raise RetroError(f"{path}: cannot write it: there is no folder {path.parent}")
    try:
        exists = path.exists()
        if exists and not os.access(path, os.W_OK):
            raise RetroError(f"{path}: cannot write it: permission denied")
        if path.is_file() or not exists:
            trial = _partial_beside(Path(os.path.realpath(path)))
            trial.open("xb").close()
            trial.unlink()
    except (OSError, ValueError) as error:
        raise RetroError(f"{path}: cannot write it: {reason(error)}") from None


def _partial_beside(target: Path) -> Path:
    return target.with_name(f".retrovm-{os.urandom(6).hex()}.part")


@cache  # Once for each folder is enough, and a run may write thousands of files to one.
def _sweep(folder: Path) -> None:
    """Remove what `replace` was killed in the middle of."""
    for path in folder.glob(".retrovm-*.part"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


def is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False


def reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()
