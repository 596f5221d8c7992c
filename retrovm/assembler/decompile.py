"""A whole ROM as assembly, which assembles back to the same code and data."""

import re
from collections.abc import Iterator

from retrovm import isa
from retrovm.assembler.lexer import quoted, quoted_bytes
from retrovm.assembler.listing import number
from retrovm.assembler.naming import KEYWORDS
from retrovm.devices.registry import FIELDS
from retrovm.errors import printable
from retrovm.memory import CELL, RAM_START
from retrovm.rom import Rom

ROW_BYTES = 16
STRING_ROW_BYTES = 64
MAX_LISTED_BYTES = 1024
MAX_COMMENT = 100
# A smaller operand is more likely a plain number than the address that it happens to equal.
FIRST_NAMED_OPERAND = {"address": 256, "value": 8193}
_NAME = re.compile(r"[A-Za-z_@][A-Za-z0-9_@$.]{0,100}")
_TEXT = re.compile(rb"[ -\[\]-~]{5,60}")  # printable characters other than the backslash


def decompile(rom: Rom) -> Iterator[str]:
    return _Decompiler(rom).lines()


class _Decompiler:
    def __init__(self, rom: Rom) -> None:
        self._rom = rom
        self._code = list(isa.decode(rom.code))
        self._taken = {*KEYWORDS, "main"}
        self._parameters = {p.address: p for p in rom.parameters}
        self._data = {p.address: self._unique_name(p.name) for p in rom.parameters}
        self._labels = {rom.entry: "main"}
        self._variables = set(self._data)
        for name, kind, value in rom.map.symbols:
            names = self._labels if kind == "label" else self._data
            if kind != "constant" and value not in names:
                names[value] = self._unique_name(name)
                if kind == "variable":
                    self._variables.add(value)
        jumped_to = (operand for row, operand in self._code if row.operand == "label")
        for address in sorted({*jumped_to, *rom.targets} - self._labels.keys()):
            self._labels[address] = self._unique_name(f"_{address}")
        hardware = {
            field.value: field.name
            for field in FIELDS
            if field.kind != "constant" and field.name.lower() not in self._taken
        }
        self._address_names = hardware | self._data

    def _unique_name(self, wanted: str) -> str:
        """A name that the assembler takes, and that nothing else has."""
        name = wanted if _NAME.fullmatch(wanted) else "name"
        if name.lower() in self._taken:
            name = f"{name}_{len(self._taken)}"
        while name.lower() in self._taken:
            name += "_"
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
        data = self._rom.data
        unplaced = dict(self._data)
        end = RAM_START + len(data)
        address = RAM_START  # The data before it has been listed.
        for start in sorted(named for named in unplaced if RAM_START <= named < end):
            if start < address:
                continue  # It lies inside a variable, so it becomes a constant.
            yield from _data_rows(data[address - RAM_START : start - RAM_START])
            name = unplaced.pop(start)
            is_whole_cell = start % CELL.size == 0 and start + CELL.size <= end
            if start in self._variables and is_whole_cell:
                yield self._variable(name, start)
                address = start + CELL.size
            else:
                yield f"{name}:"
                address = start
        yield from _data_rows(data[address - RAM_START :])
        for value, name in unplaced.items():
            yield f".const {name} = {number(value)}"

    def _variable(self, name: str, address: int) -> str:
        (value,) = CELL.unpack_from(self._rom.data, address - RAM_START)
        if parameter := self._parameters.get(address):
            limits = f"{parameter.low}, {parameter.high}"
            return f".param {name} = {value}, {limits}, {quoted(parameter.help)}"
        return f".var {name} = {value}"

    def _code_lines(self) -> Iterator[str]:
        source_map = self._rom.map
        starts = {span.address for span in source_map.spans}
        for address, (row, operand) in enumerate(self._code):
            if label := self._labels.get(address):
                begins_routine = not label.startswith("_") and "." not in label
                yield f"\n{label}:" if begins_routine else f"{label}:"
            line = f"    {row.mnemonic} {self._operand(row, operand)}".rstrip()
            if address in starts:
                place = source_map.place(address)
                source = source_map.text(place).strip() or str(place)
                line = f"{line:<31} ; {source[:MAX_COMMENT]}"
            yield printable(line)

    def _operand(self, row: isa.Instruction, operand: int) -> str:
        if not row.operand:
            return ""
        if row.operand == "label":
            return self._labels[operand]
        if row.operand == "service":
            return self._rom.services[operand]
        if row.operand in FIRST_NAMED_OPERAND and operand >= FIRST_NAMED_OPERAND[row.operand]:
            return self._address_names.get(operand, number(operand))
        return number(operand)


def _data_rows(data: bytes) -> Iterator[str]:
    """Text is shown as text. So is all of a long block, since the assembler limits its words."""
    if len(data) > MAX_LISTED_BYTES:
        for start in range(0, len(data), STRING_ROW_BYTES):
            yield f"    .byte {quoted_bytes(data[start : start + STRING_ROW_BYTES])}"
        return
    position = 0
    for text in _TEXT.finditer(data):
        yield from _number_rows(data[position : text.start()])
        yield f"    .byte {quoted_bytes(text[0])}"
        position = text.end()
    yield from _number_rows(data[position:])


def _number_rows(data: bytes) -> Iterator[str]:
    for start in range(0, len(data), ROW_BYTES):
        yield "    .byte " + ", ".join(map(str, data[start : start + ROW_BYTES]))
