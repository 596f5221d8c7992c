"""The user's own computer as a machine's host. Only the save folder is ever written to."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path

from retrovm import files
from retrovm.devices.resources import RESOURCES
from retrovm.errors import RetroError, Warn
from retrovm.host import FileName, Host
from retrovm.ptc import formats, qr
from retrovm.ptc.shelf import Shelf
from retrovm.rom import FORMAT

MAX_SAVED_FILES = 1000
MAX_WARNINGS = 100
_SAVED = re.compile(r"([A-Z]{3})_([A-Z0-9_]{1,8})\.PTC")
ART_KINDS = ("CHR", "COL", "SCR")  # a GRP or a MEM that is missing is only a game not yet saved


class Visitor(Host):
    """Reads the files that lie around a program, and keeps what it saves in RAM."""

    def __init__(
        self, program: Path, assets: Path | None = None, warn: Warn = lambda _: None
    ) -> None:
        super().__init__()
        self._program = program
        self._warn, self._warned = warn, set[str]()
        self._assets = Shelf.of_folder(assets, self._say) if assets else Shelf()

    def art(self) -> Mapping[str, bytes]:
        """A file named BGU0 serves both screens, and one named BGU0L the lower."""
        found = {}
        for name, kind, _, _ in RESOURCES.values():
            file = self._assets.get(kind, name) or self._assets.get(kind, name[:4])
            if file and kind in ("CHR", "COL"):
                found[name] = file.payload
        return found

    def package(self, program: str) -> Mapping[str, bytes] | None:
        file = self._original("PRG", program)
        return formats.unpack(file) if file else None

    def files(self) -> Collection[FileName]:
        return {*self._saved_files(), *self._beside.names, *self._assets.names}

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        if (kind, name) in self._saved_files():
            return self._read_saved(kind, name)
        if file := self._original(kind, name):
            return formats.to_memory(kind, file.payload)
        if kind in ART_KINDS:
            if self._beside.program and (
                packaged := formats.unpack(self._beside.program).get(resource)
            ):
                return packaged
            self._say(f"there is no {kind} file called {name}; --assets DIR says where to look")
        return None

    def _saved_files(self) -> Collection[FileName]:
        return super().files()

    def _read_saved(self, kind: str, name: str) -> bytes | None:
        return super().read(kind, name)

    @cached_property
    def _beside(self) -> Shelf:
        """A ROM is a stranger's file, and sees nothing around it."""
        is_rom = files.read_head(self._program, len(FORMAT.magic)) == FORMAT.magic
        return Shelf() if is_rom else Shelf.around([self._program], self._say)

    def _original(self, kind: str, name: str) -> formats.File | None:
        return self._beside.get(kind, name) or self._assets.get(kind, name)

    def _say(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < MAX_WARNINGS:
            self._warned.add(message)
            self._warn(f"retrovm: {message}")


class Desktop(Visitor):
    """Has the host's clock too, and a save folder."""

    def __init__(
        self,
        program: Path,
        saves: Path | None = None,
        assets: Path | None = None,
        date: datetime | None = None,
        warn: Warn = lambda _: None,
    ) -> None:
        super().__init__(program, assets, warn)
        self._chosen_saves, self._set_date = saves, date

    def now(self) -> datetime:
        return self._set_date or datetime.now()

    def write(self, kind: str, name: str, content: bytes) -> bool:
        saved = self._saved_files()
        try:
            if len(saved) >= MAX_SAVED_FILES and (kind, name) not in saved:
                raise RetroError(f"{self._saves}: a program may save {MAX_SAVED_FILES} files")
            self._saves.mkdir(parents=True, exist_ok=True)
            files.sweep(self._saves)
            file = formats.File(name, kind, formats.from_memory(kind, content))
            files.write_whole(self._path(kind, name), formats.to_sd(file))
        except OSError as error:
            self._say(f"{self._saves}: cannot save there: {files.reason(error)}")
        except RetroError as error:
            self._say(str(error))
        else:
            return True
        return False

    def delete(self, kind: str, name: str) -> bool:
        try:
            self._path(kind, name).unlink()
        except (OSError, RetroError):
            return False
        return True

    def _saved_files(self) -> Collection[FileName]:
        try:
            matches = (_SAVED.fullmatch(path.name) for path in files.children(self._saves))
        except RetroError:  # there is no home, which a save will say
            return set()
        return {(match[1], match[2]) for match in matches if match}

    def _read_saved(self, kind: str, name: str) -> bytes | None:
        path = self._path(kind, name)
        try:
            file = formats.parse(files.read_bytes(path), str(path))
        except RetroError as error:
            self._say(str(error))
            return None
        return formats.to_memory(kind, file.payload) if file.kind == kind else None

    @cached_property
    def _saves(self) -> Path:
        # Folders and images of QR codes tend to have names that say nothing.
        is_qr = self._program.is_dir() or qr.is_image(files.read_head(self._program, 12))
        program = self._beside.program if is_qr else None
        name = re.sub(r"[^\w-]", "_", (program.name if program else self._program.stem).lower())
        return self._chosen_saves or files.user_folder("data") / "saves" / name

    def _path(self, kind: str, name: str) -> Path:
        return self._saves / f"{kind}_{name}.PTC"
