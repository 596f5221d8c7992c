"""A whole ROM as assembly, which assembles back to the same code and data."""

import re
from collections.abc import Iterator

from retrovm import isa
from retrovm.assembler.lexer import quoted, quoted_bytes
from retrovm.assembler.listing import number
from retrovm.assembler.parser import KEYWORDS
from retrovm.common.errors import printable
from retrovm.devices.catalog import FIELDS
from retrovm.memory import CELL, RAM_START
from retrovm.rom import Rom

ROW_BYTES = 16
MAX_LISTED_BYTES = 1024
_NAME = re.compile(r"[A-Za-z_@][A-Za-z0-9_@$.]{0,100}")
_PIECES = re.compile(rb"([ -\[\]-~]{5,60})")  # text, and the bytes between


def decompile(rom: Rom) -> Iterator[str]:
    return _Decompiler(rom).lines()


class _Decompiler:
    def __init__(self, rom: Rom) -> None:
        self._rom = rom
        self._code = list(isa.decode(rom.code))
        self._taken = {*KEYWORDS, "main"}
        self._parameters = {p.address: p for p in rom.parameters}
        self._data = {p.address: self._claim(p.name) for p in rom.parameters}
        self._labels = {rom.entry: "main"}
        self._variables = set(self._data)
        for name, kind, value in rom.map.symbols:
            names = self._labels if kind == "label" else self._data
            if kind != "constant" and value not in names:
                names[value] = self._claim(name)
                if kind == "variable":
                    self._variables.add(value)
        jumped_to = (operand for row, operand in self._code if row.operand == "label")
        for address in sorted({*jumped_to, *rom.targets} - self._labels.keys()):
            self._labels[address] = self._claim(f"_{address}")
        self._hardware = {
            field.value: field.name
            for field in FIELDS
            if field.kind != "constant" and field.name.lower() not in self._taken
        }

    def _claim(self, wish: str) -> str:
        """A name that the assembler takes, and that nothing else has."""
        name = base = wish if _NAME.fullmatch(wish) else "name"
        while name.lower() in self._taken:
            name = f"{base}_{len(self._taken)}" if name == base else name + "_"
        self._taken.add(name.lower())
        return name

    def lines(self) -> Iterator[str]:
        rom = self._rom
        yield f".title {quoted(rom.title)}"
        yield f".clock {rom.clock}"
        yield f".memory {rom.memory_size:#x}"
        yield from (f".target {self._labels[address]}" for address in rom.targets)
        yield ""
        yield from self._data_lines()
        yield from self._code_lines()

    def _data_lines(self) -> Iterator[str]:
        data, names = self._rom.data, dict(self._data)
        end, address = RAM_START + len(data), RAM_START
        for start in [*sorted(a for a in names if RAM_START <= a < end), end]:
            if start < address:
                continue  # it lies inside a variable
            yield from _bytes(data[address - RAM_START : start - RAM_START])
            address = start
            if start in self._variables and start % 4 == 0 and start + 4 <= end:
                value = CELL.unpack_from(data, start - RAM_START)[0]
                if p := self._parameters.get(start):
                    rest = f"{p.low}, {p.high}, {quoted(p.help)}"
                    yield f".param {names.pop(start)} = {value}, {rest}"
                else:
                    yield f".var {names.pop(start)} = {value}"
                address += 4
            elif start < end:
                yield f"{names.pop(start)}:"
        yield from (f".const {name} = {number(value)}" for value, name in names.items())

    def _code_lines(self) -> Iterator[str]:
        source_map = self._rom.map
        starts = {span.address for span in source_map.spans}
        addresses = self._hardware | self._data
        for address, (row, operand) in enumerate(self._code):
            if label := self._labels.get(address):
                yield f"{label}:" if label[0] == "_" or "." in label else f"\n{label}:"
            text = number(operand) if row.operand else ""
            if row.operand == "label":
                text = self._labels[operand]
            elif row.operand == "service":
                text = self._rom.services[operand]
            elif row.operand in ("address", "value") and operand in addresses and operand > 255:
                is_name = row.operand == "address" or operand > 8192  # a small one is just a number
                text = addresses[operand] if is_name else text
            line = f"    {row.mnemonic} {text}".rstrip()
            if address in starts:
                line = f"{line:<31} ; {source_map.text(source_map.place(address)).strip()[:100]}"
            yield printable(line)


def _bytes(data: bytes) -> Iterator[str]:
    """Much data goes in strings, since the assembler limits its words."""
    if len(data) > MAX_LISTED_BYTES:
        yield from (f"    .byte {quoted_bytes(data[i : i + 64])}" for i in range(0, len(data), 64))
        return
    for index, piece in enumerate(_PIECES.split(data)):
        if index % 2:
            yield f"    .byte {quoted_bytes(piece)}"
        else:
            for start in range(0, len(piece), ROW_BYTES):
                yield "    .byte " + ", ".join(map(str, piece[start : start + ROW_BYTES]))
