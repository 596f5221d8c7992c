"""A project's files in a scratch folder, where retrovm finds them as it would on the desktop."""

import posixpath
import re
import shutil
import tempfile
import unicodedata
import weakref
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from retrovm.errors import RetroError, printable

MAX_FILES = 1000
MAX_BYTES = 16 << 20
MAX_PATH_BYTES = 200
MAX_DEPTH = 8

Json = dict[str, Any]  # One of the protocol's objects.
Files = dict[str, str | bytes]

# These are the names that every system can hold, and that are not left out of a zip as hidden.
_NAME = re.compile(r'(?!\.)[^\\<>:"|?*]+(?<![ .])')


class ProjectFolder:
    """The folder lasts as long as this object."""

    def __init__(self, project: Json) -> None:
        self.files, self.main = checked_files(project["files"]), project["main"]
        if self.main not in self.files:
            raise RetroError(f"the project has no file '{printable(self.main[:80])}' to run")
        self.root = Path(tempfile.mkdtemp(prefix="retrovm-")).resolve()
        self.remove = weakref.finalize(self, shutil.rmtree, self.root, ignore_errors=True)
        for name, content in self.files.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).write_bytes(as_bytes(content))

    def path(self, name: str) -> Path:
        return self.root / name

    def relative(self, text: str) -> str:
        """A path or a message, with the project's own names for its files."""
        return without_folder(text, self.root)

    def beside_main(self, name: str) -> str:
        """A ROM names its sources from the main file's folder."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.main), name))


def without_folder(text: str, folder: Path) -> str:
    return text.replace(f"{folder}/", "").replace(str(folder), "the project")


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def checked_files(given: Mapping[str, str | bytes]) -> Files:
    """Raises RetroError for files that could leave their folder, clash in it, or fill it."""
    if len(given) > MAX_FILES:
        raise RetroError(f"a project has at most {MAX_FILES} files, and this has {len(given):,}")
    files = {name: each if isinstance(each, str) else bytes(each) for name, each in given.items()}
    if sum(len(as_bytes(content)) for content in files.values()) > MAX_BYTES:
        raise RetroError(f"a project's files hold at most {MAX_BYTES >> 20} MiB in all")
    spellings: dict[str, str] = {}
    for name in files:
        check_path(name)
        folders = [str(folder) for folder in PurePosixPath(name).parents]
        if clash := next((folder for folder in folders if folder in files), None):
            raise RetroError(f"'{clash}' is the name of both a file and a folder; rename one")
        for path in (name, *folders):
            other = spellings.setdefault(unicodedata.normalize("NFC", path).casefold(), path)
            if other != path:
                raise RetroError(f"'{other}' and '{path}' differ only in case; rename one")
    return files


def check_path(name: str) -> None:
    shown, parts = printable(name[:MAX_PATH_BYTES]), name.split("/")
    if len(as_bytes(name)) > MAX_PATH_BYTES or len(parts) > MAX_DEPTH:
        limits = f"{MAX_PATH_BYTES} bytes and {MAX_DEPTH} parts"
        raise RetroError(f"'{shown}' is too long a name; the limits are {limits}")
    if name.startswith("/") or ".." in parts:
        raise RetroError(f"'{shown}' leads out of the project")
    if shown != name or not all(map(_NAME.fullmatch, parts)):
        raise RetroError(
            f"'{shown}' cannot name a file: no part may be empty, begin with a dot, "
            'end with a dot or a space, or have any of \\ < > : " | ? *'
        )
