"""A save state or a recording together with its ROM."""

from contextlib import suppress
from dataclasses import replace

from retrovm.errors import RetroError, printable
from retrovm.formats import states
from retrovm.formats.container import Format
from retrovm.formats.states import RECORDING, STATE
from retrovm.replay.recording import Recording
from retrovm.replay.state import Snapshot
from retrovm.rom import Rom
from retrovm.symbols import SourceMap


class SavedFile:
    """A state or a recording that has been parsed. Unpacking it takes its ROM."""

    def __init__(self, format: Format, data: bytes, name: str) -> None:
        self.format, self.name = format, name
        self._raw = raw = format.parse(data, name)
        self.rom = Rom.from_bytes(raw.rom, name) if "rom" in raw else None
        self.identity: bytes = self.rom.identity if self.rom else raw.identity
        self.title: str = self.rom.title if self.rom else printable(raw.title)

    def suits(self, rom: Rom) -> bool:
        """Whether that ROM runs just as the file's own does."""
        if self.rom and self.format is RECORDING and _settable(rom) != _settable(self.rom):
            return False
        return rom.identity == self.identity

    def mismatch_with(self, rom: Rom) -> str:
        """The message for a ROM that is not the file's own."""
        message = f"{self.name}: this {self.format.noun} belongs to another ROM"
        if not self.title:
            return message
        if self.title == rom.title:
            return f"{message}: another build of this one"
        return f"{message}: '{self.title[:80]}'"

    def unpack(self, rom: Rom) -> Snapshot | Recording:
        try:
            if self.format is STATE:
                return states.unpack_state(self._raw.state, rom)
            return states.unpack_recording(self._raw, rom)
        except ValueError as error:
            raise self.format.damaged(self.name, str(error)) from None


def state_to_bytes(state: Snapshot, rom: Rom) -> bytes:
    return states.build_state(state, _pack_rom(rom))


def recording_to_bytes(recording: Recording, rom: Rom) -> bytes:
    return states.build_recording(recording, _pack_rom(rom))


def _settable(rom: Rom) -> list[tuple[str, int, int, int]]:
    """A recording sets parameters by name, and names are no part of a ROM's identity."""
    return [(p.name.lower(), p.address, p.low, p.high) for p in rom.parameters]


def _pack_rom(rom: Rom) -> bytes:
    """A ROM that is too large for a file with its sources always fits without them."""
    with suppress(RetroError):
        return rom.to_bytes()
    return replace(rom, map=SourceMap()).to_bytes()
