"""Data memory: one flat buffer, with the hardware in its first mebibyte."""

import struct

from retrovm.errors import BadAddress, Fault
from retrovm.isa import wrap

RAM_START = 0x10_0000
MAX_MEMORY = 64 << 20
CELL = struct.Struct("<i")
HALF = struct.Struct("<H")


class Memory:
    """Owns the buffer. `view` may be replaced between runs, so nobody keeps a slice of it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.view = memoryview(bytearray(size))

    def check(self, address: int, length: int) -> None:
        if length < 0:
            raise Fault(f"Bad length {length}", "a size in bytes must be 0 or more")
        if not 0 <= address <= self.size - length:
            raise BadAddress(address, length, self.size)

    def read(self, address: int, length: int) -> bytes:
        self.check(address, length)
        return self.view[address : address + length].tobytes()

    def write(self, address: int, data: bytes | bytearray) -> None:
        self.check(address, len(data))
        self.view[address : address + len(data)] = data

    def get(self, address: int) -> int:
        self.check(address, 4)
        value: int = CELL.unpack_from(self.view, address)[0]
        return value

    def set(self, address: int, value: int) -> None:
        self.check(address, 4)
        CELL.pack_into(self.view, address, wrap(value))

    def get_half(self, address: int) -> int:
        self.check(address, 2)
        value: int = HALF.unpack_from(self.view, address)[0]
        return value

    def set_half(self, address: int, value: int) -> None:
        self.check(address, 2)
        HALF.pack_into(self.view, address, value & 0xFFFF)

    def get_byte(self, address: int) -> int:
        self.check(address, 1)
        return self.view[address]

    def set_byte(self, address: int, value: int) -> None:
        self.check(address, 1)
        self.view[address] = value & 0xFF

    def get_cells(self, address: int, count: int) -> tuple[int, ...]:
        self.check(address, 4 * count)
        return struct.unpack_from(f"<{count}i", self.view, address)

    def set_cells(self, address: int, *values: int) -> None:
        self.write(address, struct.pack(f"<{len(values)}i", *map(wrap, values)))

    def fill(self, address: int, length: int, byte: int) -> None:
        self.check(address, length)
        self.view[address : address + length] = bytes([byte & 0xFF]) * length

    def copy(self, source: int, length: int, to: int) -> None:
        """The two blocks may overlap."""
        self.copy_to(source, length, self, to)

    def copy_to(self, address: int, length: int, other: "Memory", other_address: int) -> None:
        self.check(address, length)
        other.check(other_address, length)
        other.view[other_address : other_address + length] = self.view[address : address + length]

    def equals(self, address: int, length: int, other: "Memory", other_address: int) -> bool:
        return self.read(address, length) == other.read(other_address, length)
