"""What a ROM does not record of its data: how long each piece is, and which is the library's."""

from bisect import bisect_right

from retrovm import isa
from retrovm.devices.registry import FIELDS
from retrovm.machine import Machine
from retrovm.memory import RAM_START
from retrovm.symbols import Symbol


class DataLayout:
    def __init__(self, machine: Machine) -> None:
        rom = machine.rom
        # The library's private data has no names, but its code holds the addresses.
        self._used_by_library = {
            operand
            for address, (row, operand) in enumerate(isa.decode(rom.code))
            if row.operand in ("value", "address")
            and operand >= RAM_START
            and rom.map.place(address).library
        }
        ends = {RAM_START + len(rom.data), machine.memory.size}
        ends |= {each.value for each in rom.map.symbols if each.kind not in ("label", "constant")}
        ends = {end for end in ends if end <= machine.memory.size}
        self._library_ends = sorted(ends)
        self._user_ends = sorted(ends | self._used_by_library)

    def is_librarys(self, data: Symbol) -> bool:
        return data.value in self._used_by_library

    def extent(self, data: Symbol) -> range:
        """Data runs up to whatever comes next."""
        start = data.value
        for field in FIELDS:
            if (field.name, field.value) == (data.name, start):
                return range(start, start + field.size)
        ends = self._library_ends if self.is_librarys(data) else self._user_ends
        index = bisect_right(ends, start)
        return range(start, ends[index] if index < len(ends) else start)
