"""Which files a program names, from what the compiler has parsed or from its machine code.

A program names a file by the text that a command's own argument starts with. Where that has no
part of a name, it names those that stand whole in its strings and its DATA, and those that a
string such as ":ROOM" starts before a +.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from retrovm import isa
from retrovm.devices.host import FileName
from retrovm.formats import ptc
from retrovm.memory import RAM_START
from retrovm.rom import Rom

if TYPE_CHECKING:
    from retrovm.basic.sources import Listing

_RESOURCE = re.compile(r"MAP|(?:MEM|PRG|GRP|SCU|COL|BG[UFD]?|SP[USD]?)[0-9]?[UL]?(?:\.[0-9]*)?")
_COMMANDS = {
    "load_file": "LOAD",
    "save_file": "SAVE",
    "save_any": "SAVE",
    "rename_file": "RENAME",
    "list_files": "FILES",
}
MAX_TEXT_BYTES = 32  # A longer string in machine code is no file's name.


class NamePattern(NamedTuple):
    """What is known of a file before the program runs."""

    kind: str  # This is empty if even that is worked out.
    start: str
    is_whole: bool

    @classmethod
    def of(cls, text: str, is_whole: bool) -> "NamePattern":
        """From the start of a name with its resource, such as "GRP0:ROOM"."""
        resource, colon, name = text.upper().rpartition(":")
        if colon or is_whole:
            return cls(ptc.kind_of(resource or "PRG"), name, is_whole)
        if name != "MAP" and _RESOURCE.fullmatch(name):  # "MAP"+N$ is the name of a program.
            return cls(ptc.kind_of(name), "", False)
        return cls("PRG" if name else "", name, False)

    def allows(self, file: FileName) -> bool:
        kind, name = file
        is_same_name = name == self.start if self.is_whole else name.startswith(self.start)
        return self.kind in (kind, "") and is_same_name


@dataclass
class NamedFiles:
    loads: set[NamePattern] = field(default_factory=set)
    saves: set[NamePattern] = field(default_factory=set)
    execs: set[NamePattern] = field(default_factory=set)
    strings: set[tuple[str, str, bool]] = field(default_factory=set)  # See `WrittenString`.
    sees_names: bool = False  # FILES shows every name, and RENAME shows whether one is free.
    parts: list["NamedFiles"] = field(default_factory=list)  # Each program of a chain has its own.

    def add(self, command: str, start: str, is_whole: bool) -> None:
        pattern = NamePattern.of(start, is_whole)
        if command in ("LOAD", "RENAME"):
            self.loads.add(pattern)
        if command == "SAVE":
            self.saves.add(pattern)
        if command == "RENAME":
            self.saves.add(NamePattern(pattern.kind, "", False))
        if command == "EXEC":
            self.execs.add(NamePattern("PRG", start.upper().rpartition(":")[2], is_whole))
        self.sees_names |= command in ("FILES", "RENAME")

    def names(self, patterns: set[NamePattern], file: FileName) -> bool:
        """Whether one of those patterns names that file."""
        is_in_strings = not self._whole_names.isdisjoint([file, ("", file[1])])
        is_in_strings |= any(pattern.allows(file) for pattern in self._continued_names)
        return any(each.allows(file) and (each.start or is_in_strings) for each in patterns)

    def has_save_for(self, file: FileName) -> bool:
        """The program's own SAVE is for any name that it could work out.

        One in a program that EXEC reaches is only for the files that that program names."""
        own, *chained = self.parts or [self]
        patterns = {pattern for pattern in own.saves if pattern.kind}
        if patterns != own.saves:
            patterns |= self._started_outside_loads
        is_own = any(pattern.allows(file) for pattern in patterns)
        return is_own or any(part.names(part.saves, file) for part in chained)

    @cached_property
    def _whole_names(self) -> set[FileName]:
        parts = (text.upper().rpartition(":") for _, text, _ in self.strings)
        return {
            (ptc.kind_of(resource) if _RESOURCE.fullmatch(resource) else "", name)
            for resource, _, name in parts
        }

    @cached_property
    def _continued_names(self) -> set[NamePattern]:
        parts = (
            text.upper().partition(":") for _, text, is_continued in self.strings if is_continued
        )
        return {
            NamePattern(resource and ptc.kind_of(resource), name, is_whole=False)
            for resource, _, name in parts
            if name and (not resource or _RESOURCE.fullmatch(resource))
        }

    @cached_property
    def _started_outside_loads(self) -> set[NamePattern]:
        """A SAVE that works out even its resource is for all that a string like "MEM:A" starts."""
        texts = (text.upper() for command, text, _ in self.strings if command != "LOAD")
        return {
            NamePattern.of(text, is_whole=False)
            for text in texts
            if ":" in text and _RESOURCE.fullmatch(text.partition(":")[0])
        }


def of_listings(listings: Iterable["Listing"]) -> NamedFiles:
    from retrovm.basic.compiler import survey_files

    named = NamedFiles()
    for unit in map(survey_files, listings):
        part = NamedFiles(strings=set(unit.strings))
        for use in unit.file_uses:
            part.add(*use)
            named.add(*use)
        named.strings |= unit.strings
        named.parts.append(part)
    return named


def of_rom(rom: Rom) -> NamedFiles:
    texts = [source.text for source in rom.map.sources if not source.library]
    if not (rom.map.is_basic and any(texts)):
        return _of_code(rom)

    from retrovm.basic.sources import from_text

    return of_listings(map(from_text, texts))


def _of_code(rom: Rom) -> NamedFiles:
    """A service's own argument is a string whose address and length are pushed just before it."""
    named = NamedFiles()
    code = list(isa.decode(rom.code))
    jumped_to = {*rom.targets, *(operand for row, operand in code if row.operand == "label")}
    pushed = [operand if row.mnemonic == "push" else 0 for row, operand in code]
    for address, (row, operand) in enumerate(code):
        service = rom.services[operand] if row.operand == "service" else ""
        if command := _COMMANDS.get(service):
            is_direct = service in ("load_file", "save_file") and address >= 2
            is_direct &= jumped_to.isdisjoint([address - 1, address])
            text = _text_at(rom, *pushed[address - 2 : address]) if is_direct else ""
            named.add(command, text, is_whole=bool(text))
    if named.loads:
        pairs = [*pairwise(pushed), *pairwise(_cells(rom.data))]
        named.strings = {("", _text_at(rom, *pair), False) for pair in pairs}
    return named


def _cells(data: bytes) -> Iterator[int]:
    return (cell for (cell,) in struct.iter_unpack("<i", data[: len(data) // 4 * 4]))


def _text_at(rom: Rom, address: int, length: int) -> str:
    """This is empty for anything but a string that could be part of a file's name."""
    start = address - RAM_START
    if start < 0 or not 0 < length <= MAX_TEXT_BYTES:
        return ""
    text = rom.data[start : start + length].decode("latin-1")
    return text if len(text) == length and re.fullmatch(r"[\w:.]+", text, re.ASCII) else ""
