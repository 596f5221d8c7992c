"""A ROM: its contents, and the checks that make a stranger's one safe to run."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from retrovm import isa
from retrovm.errors import RetroError, printable
from retrovm.formats.rom_file import FORMAT, MAX_CLOCK, MAX_INSTRUCTIONS, MAX_SYMBOLS, MAX_TEXT
from retrovm.memory import CELL, MAX_MEMORY, RAM_START
from retrovm.symbols import (
    KINDS,
    PICTURE_KINDS,
    SAVED_CELLS,
    FaultNote,
    LineSpan,
    SavedCell,
    Source,
    SourceMap,
    StackPicture,
    Symbol,
    WordSpan,
)

DEFAULT_CLOCK = 20_000


class Parameter(NamedTuple):
    name: str
    address: int
    default: int
    low: int
    high: int
    help: str


@dataclass(frozen=True, repr=False)
class Rom:
    """Making one checks it, so the engines can trust every operand."""

    code: bytes
    data: bytes = b""
    title: str = ""
    clock: int = DEFAULT_CLOCK
    memory_size: int = RAM_START
    entry: int = 0
    targets: tuple[int, ...] = ()
    services: tuple[str, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    map: SourceMap = field(default_factory=SourceMap)

    def __post_init__(self) -> None:
        self._check_header()
        self._check_code()
        self._check_map()

    def __repr__(self) -> str:
        return f"<Rom {self.title!r}: {self.length} instructions>"

    @cached_property
    def length(self) -> int:
        return len(self.code) // isa.ENCODING.size

    @cached_property
    def identity(self) -> bytes:
        """A digest of all that decides how it runs. Comments and names are no part of it.

        Version 1 states and recordings know their ROM by this alone, so it must never change.
        """
        rest = repr((self.length, self.memory_size, self.entry, self.targets, self.services))
        return hashlib.sha256(rest.encode() + self.code + self.data).digest()[:16]

    def without_source(self) -> "Rom":
        """The same ROM, less the text of its sources and the folders that they lay in."""
        return replace(self, map=self.map.without_source())

    def to_bytes(self, level: int = zlib.Z_DEFAULT_COMPRESSION) -> bytes:
        pictures = self.map.pictures
        return FORMAT.build(
            vars(self)
            | {
                "symbol_names": "".join(symbol.name + "\n" for symbol in self.map.symbols),
                "symbol_values": [(KINDS.index(s.kind), s.value) for s in self.map.symbols],
                "sources": self.map.sources,
                "spans": self.map.spans,
                "note_texts": "".join(note.text + "\n" for note in self.map.notes),
                "note_addresses": [note.address for note in self.map.notes],
                "words": self.map.words,
                "picture_texts": "".join(picture.text + "\n" for picture in pictures),
                "picture_places": [(p.address, PICTURE_KINDS.index(p.kind)) for p in pictures],
                "saved_cells": self.map.saved_cells,
            },
            level,
        )

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "ROM") -> "Rom":
        raw = FORMAT.parse(data, name)
        try:
            names = raw.symbol_names.split("\n", MAX_SYMBOLS)[:-1]
            _require(len(names) == len(raw.symbol_values), "its symbols do not add up")
            _require(all(kind < len(KINDS) for kind, _ in raw.symbol_values), "unknown symbol kind")
            symbols = zip(names, raw.symbol_values, strict=True)
            texts = raw.get("note_texts", "").split("\n", MAX_INSTRUCTIONS)[:-1]
            addresses = raw.get("note_addresses", ())
            _require(len(texts) == len(addresses), "its notes do not add up")
            source_map = SourceMap(
                tuple(Symbol(printable(n), KINDS[kind], value) for n, (kind, value) in symbols),
                tuple(Source(printable(n), library, text) for n, library, text in raw.sources),
                tuple(map(LineSpan._make, raw.spans)),
                tuple(map(FaultNote, addresses, texts)),
                tuple(map(WordSpan._make, raw.get("words", ()))),
                _pictures(raw.get("picture_texts", ""), raw.get("picture_places", ())),
                tuple(map(SavedCell._make, raw.get("saved_cells", ()))),
            )
            return cls(
                raw.code,
                raw.data,
                printable(raw.title),
                raw.clock,
                raw.memory_size,
                raw.entry,
                raw.targets,
                tuple(map(printable, raw.services)),
                tuple(
                    Parameter(printable(name), address, default, low, high, printable(help))
                    for name, address, default, low, high, help in raw.parameters
                ),
                source_map,
            )
        except RetroError as error:
            raise FORMAT.damaged(name, str(error)) from None

    def _check_header(self) -> None:
        _require(1 <= self.clock <= MAX_CLOCK, f"its clock must be from 1 to {MAX_CLOCK}")
        _require(
            RAM_START + len(self.data) <= self.memory_size <= MAX_MEMORY,
            f"its memory must hold its data, and be at most {MAX_MEMORY >> 20} MiB",
        )
        for p in self.parameters:
            _require(
                p.low <= p.default <= p.high and 0 <= p.address <= self.memory_size - 4,
                f"parameter '{p.name}' is out of range",
            )

    def _check_code(self) -> None:
        _require(self.length > 0 and len(self.code) % isa.ENCODING.size == 0, "its code is cut")
        ranges = isa.OPERAND_RANGES | {
            "address": (0, self.memory_size - 4),
            "label": (0, self.length - 1),
            "service": (0, len(self.services) - 1),
        }
        for opcode, operand in set(isa.ENCODING.iter_unpack(self.code)):
            if opcode not in isa.BY_OPCODE:
                raise RetroError(f"unknown opcode {opcode:#04x}")
            low, high = ranges[isa.BY_OPCODE[opcode].operand]
            if not low <= operand <= high:
                raise RetroError(f"'{isa.BY_OPCODE[opcode].mnemonic} {operand}' is out of range")
        last = isa.BY_OPCODE[self.code[-isa.ENCODING.size]]
        _require(not last.falls_through, "its code runs off the end")
        labels = (symbol.value for symbol in self.map.symbols if symbol.kind == "label")
        addresses = (self.entry, *self.targets, *labels)
        _require(
            min(addresses) >= 0 and max(addresses) < self.length, "a label is outside its code"
        )

    def _check_map(self) -> None:
        for address, text in self.map.notes:
            _require(0 <= address < self.length, "a note is outside its code")
            _require(len(text) <= MAX_TEXT, "a note is too long")
        for address, _, text in self.map.pictures:
            _require(address < self.length and "--" in text, "a stack picture is not one")
        for call, variable in self.map.saved_cells:
            is_inside = call < self.length and variable <= self.memory_size - 4
            _require(is_inside, "a saved cell is outside its memory")
        if self.map.saved_cells:
            most = max(Counter(call for call, _ in self.map.saved_cells).values())
            stack = self.map.names.get(SAVED_CELLS)
            room = self.memory_size - stack.value if stack and stack.kind == "data" else 0
            _require(saved_bytes(most) <= room, "it has no room for its saved cells")
        if self.map.words:
            addresses, sources, lines, columns, _ = zip(*self.map.words, strict=True)
            _require(
                max(sources) < len(self.map.sources)
                and min(lines + columns) > 0
                and addresses[-1] < self.length
                and addresses == tuple(sorted(addresses)),
                "its words are out of order",
            )
        if not self.map.spans:
            return
        addresses, sources, lines = zip(*self.map.spans, strict=True)
        _require(
            max(sources) < len(self.map.sources)
            and min(lines) > 0
            and addresses[-1] < self.length
            and all(earlier < later for earlier, later in pairwise(addresses)),
            "its source map is out of order",
        )


def saved_bytes(most: int) -> int:
    """The room for calls that each keep that many cells. One that overflows has saved its own."""
    return (isa.RETURN_CELLS + 1) * most * CELL.size


def _pictures(texts: str, places: Sequence[tuple[int, int]]) -> tuple[StackPicture, ...]:
    lines = texts.split("\n", MAX_INSTRUCTIONS)[:-1]
    _require(len(lines) == len(places), "its stack pictures do not add up")
    _require(all(kind < len(PICTURE_KINDS) for _, kind in places), "unknown kind of stack picture")
    return tuple(
        StackPicture(address, PICTURE_KINDS[kind], printable(text))
        for text, (address, kind) in zip(lines, places, strict=True)
    )


def _require(condition: bool, cause: str) -> None:
    if not condition:
        raise RetroError(cause)
