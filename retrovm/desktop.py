"""The user's own computer as a machine's host. Only the save folder is ever written to."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path

from retrovm import files
from retrovm.devices.resources import RESOURCES
from retrovm.errors import RetroError
from retrovm.host import FileName, Host
from retrovm.ptc import formats
from retrovm.ptc.shelf import Shelf
from retrovm.rom import FORMAT

MAX_SAVED_FILES = 1000
ART_KINDS = ("CHR", "COL", "SCR")  # a GRP or a MEM that is missing is only a game not yet saved


class Desktop(Host):
    def __init__(
        self,
        program: Path,
        saves: Path | None = None,
        assets: Path | None = None,
        date: datetime | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._program, self._chosen_saves, self._set_date = program, saves, date
        self._warn, self._warned = warn, set[str]()
        self._assets = Shelf.of_folder(assets, self._say) if assets else Shelf()

    def now(self) -> datetime:
        return self._set_date or datetime.now()

    def art(self) -> Mapping[str, bytes]:
        return self._art

    def package(self, program: str) -> Mapping[str, bytes] | None:
        file = self._original("PRG", program)
        return formats.unpack(file) if file else None

    def files(self) -> Collection[FileName]:
        saved = (
            re.fullmatch(r"([A-Z]{3})_([A-Z0-9_]{1,8})\.PTC", path.name) for path in self._saved()
        )
        return {(m[1], m[2]) for m in saved if m} | self._beside.names | self._assets.names

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        try:
            path = self._path(kind, name)
            is_saved = path in self._saved()
            file = (
                formats.parse(files.read_bytes(path), str(path))
                if is_saved
                else self._original(kind, name)
            )
            if file and file.kind == kind:
                return formats.to_memory(kind, file.payload)
        except RetroError as error:
            self._say(str(error))
        if kind in ART_KINDS:
            if self._beside.program and (
                packaged := formats.unpack(self._beside.program).get(resource)
            ):
                return packaged
            self._say(f"there is no {kind} file called {name}; --assets DIR says where to look")
        return None

    def write(self, kind: str, name: str, content: bytes) -> bool:
        path, saved = self._path(kind, name), self._saved()
        try:
            if len(saved) >= MAX_SAVED_FILES and path not in saved:
                raise RetroError(f"{self._saves}: a program may save {MAX_SAVED_FILES} files")
            self._saves.mkdir(parents=True, exist_ok=True)
            file = formats.File(name, kind, formats.from_memory(kind, content))
            files.write_whole(path, formats.to_sd(file))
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
        except OSError:
            return False
        return True

    @cached_property
    def _saves(self) -> Path:
        import platformdirs

        name = re.sub(r"[^\w-]", "_", self._program.resolve().stem.lower())
        return (
            self._chosen_saves
            or platformdirs.user_data_path("retrovm", appauthor=False) / "saves" / name
        )

    def _path(self, kind: str, name: str) -> Path:
        return self._saves / f"{kind}_{name}.PTC"

    def _saved(self) -> list[Path]:
        return [path for path in files.children(self._saves) if path.suffix == ".PTC"]

    @cached_property
    def _beside(self) -> Shelf:
        """A ROM is a stranger's file, and sees nothing around it."""
        is_rom = files.read_head(self._program, len(FORMAT.magic)) == FORMAT.magic
        return Shelf() if is_rom else Shelf.around([self._program], self._say)

    def _original(self, kind: str, name: str) -> formats.File | None:
        return self._beside.get(kind, name) or self._assets.get(kind, name)

    @cached_property
    def _art(self) -> dict[str, bytes]:
        """A file named BGU0 serves both screens, and one named BGU0L the lower."""
        found = {}
        for name, kind, _, _ in RESOURCES.values():
            file = self._assets.get(kind, name) or self._assets.get(kind, name[:4])
            if file and kind in ("CHR", "COL"):
                found[name] = file.payload
        return found

    def _say(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < 100:
            self._warned.add(message)
            self._warn(f"retrovm: {message}")
