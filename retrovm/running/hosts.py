"""Which files and which save folder a ROM gets, when a state or recording may have brought it.

Such a ROM is a stranger's file, whose title and file name prove nothing. Its identity cannot be
forged, so that alone leads to its saves.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from retrovm import files
from retrovm.errors import RetroError, Warn
from retrovm.host import Host
from retrovm.rom import Rom
from retrovm.running import saving
from retrovm.running.desktop import Desktop


@dataclass(frozen=True)
class Hosts:
    saves: Path | None
    assets: Path | None
    date: datetime | None
    warn: Warn

    def for_rom(self, rom: Rom, origin: Path) -> Host:
        """`origin` is the program that the ROM was built from, or the file that brought it."""
        saves = self.saves
        if not saves and saving.format_of(origin):
            with suppress(RetroError):  # there is no home, which a save will say
                saves = _save_folder(rom)
        return Desktop(origin, saves, self.assets, self.date, self.warn)

    def remember(self, rom: Rom, host: Host) -> None:
        """Note where a ROM saves, so that it goes on saving there once a file has brought it."""
        if self.saves or not isinstance(host, Desktop):
            return
        with suppress(OSError, RetroError):  # without the note, it gets a folder of its own
            if host.save_folder != _save_folder(rom):
                _note(rom).parent.mkdir(parents=True, exist_ok=True)
                files.write_whole(_note(rom), os.fsencode(host.save_folder.absolute()))


def _note(rom: Rom) -> Path:
    return files.user_folder("data") / "roms" / rom.identity.hex() / "save-folder.txt"


def _save_folder(rom: Rom) -> Path:
    note = _note(rom)
    with suppress(RetroError, ValueError):
        folder = Path(os.fsdecode(files.read_bytes(note)))
        if folder.is_absolute():
            return folder
    return note.with_name("saves")
