"""Code back to text: one instruction, or a listing beside the source."""

from collections.abc import Iterator
from functools import cached_property

from retrovm import isa
from retrovm.devices.registry import SERVICES
from retrovm.errors import printable
from retrovm.rom import Rom

FIRST_HEXADECIMAL = 4096


class Disassembler:
    def __init__(self, rom: Rom) -> None:
        self.rom = rom

    @cached_property
    def _names(self) -> dict[str, dict[int, str]]:
        """For each kind of operand, what its values are called."""
        symbols = self.rom.map.names.values()
        return {
            "label": {s.value: s.name for s in reversed(self.rom.map.labels)},
            "address": {s.value: s.name for s in symbols if s.kind not in ("label", "constant")},
            "service": dict(enumerate(self.rom.services)),
        }

    def encoded(self, address: int) -> bytes:
        return self.rom.code[address * isa.ENCODING.size : (address + 1) * isa.ENCODING.size]

    def instruction(self, address: int) -> str:
        row, operand = next(isa.decode(self.encoded(address)))
        if not row.operand:
            return row.mnemonic
        name = self._names.get(row.operand, {}).get(operand)
        return f"{row.mnemonic} {name or number(operand)}"

    def cycles(self, address: int) -> str:
        """An instruction's cost, followed by + if that grows with the length of a block."""
        row, operand = next(isa.decode(self.encoded(address)))
        if row.operand == "service" and (service := SERVICES.get(self.rom.services[operand])):
            return str(row.cycles + service.cycles)
        if row.operand == "cycles":
            return str(operand)
        if row in isa.GROUPS["Blocks"]:
            return f"{row.cycles}+"
        return str(row.cycles)

    def listing(self) -> Iterator[str]:
        source_map = self.rom.map
        starts = {span.address for span in source_map.spans}
        labels = self._names["label"]
        yield "address  bytes           cycles  instruction"
        for address in range(self.rom.length):
            if address in labels:
                yield f"\n{labels[address]}:"
            if address in starts:
                place = source_map.place(address)
                yield printable(f"; {place}: {source_map.text(place).strip()}")
            encoded, cycles = self.encoded(address).hex(" "), self.cycles(address)
            yield f"{address:7}  {encoded}  {cycles:>6}  {self.instruction(address)}"


def number(value: int) -> str:
    """Small numbers read best in decimal, and addresses in hexadecimal."""
    return f"{value:#x}" if value >= FIRST_HEXADECIMAL else str(value)
