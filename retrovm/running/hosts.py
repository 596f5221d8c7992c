"""Which files and which save folder a ROM gets, when a state or recording may have brought it.

Such a ROM is a stranger's file, whose title and file name prove nothing. Its identity cannot be
forged, so that alone leads to its saves.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from retrovm.common import files
from retrovm.common.errors import RetroError, Warn
from retrovm.devices.host import Host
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
        saves, program = self.saves, None
        with suppress(RetroError):  # there is no home, and so no note
            noted = _noted_program(rom)
            if not saving.format_of(origin):
                if not noted and os.path.lexists(_note(rom)):
                    note_program(rom, origin)  # its folder has moved here
            elif not saves:
                program = noted
                saves = None if noted else _note(rom).with_name("saves")
        return Desktop(origin, saves, self.assets, self.date, self.warn, saves_of=program)


def note_program(rom: Rom, origin: Path) -> None:
    """Note which program a ROM is, so that it keeps its saves when a file brings it back."""
    if saving.format_of(origin):
        return
    with suppress(OSError, RetroError):  # without the note, it gets a save folder of its own
        _note(rom).parent.mkdir(parents=True, exist_ok=True)
        files.write_whole(_note(rom), os.fsencode(origin.absolute()))


def _noted_program(rom: Rom) -> Path | None:
    """The program may have been renamed since, but its folder must still be there."""
    with suppress(RetroError, ValueError):
        program = Path(os.fsdecode(files.read_bytes(_note(rom))))
        if program.is_absolute() and files.is_folder(program.parent):
            return program
    return None


def _note(rom: Rom) -> Path:
    return files.user_folder("data") / "roms" / rom.identity.hex() / "program.txt"
