"""Where things are in the WebAssembly memory.

On the desktop the machine's own memory comes first, where it is fastest to reach. A web page has
it last, so that the page's memory can end where its ROM's does. See `Placement`.
"""

import struct
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, Protocol

from retrovm import isa
from retrovm.devices.registry import TRANSLATED_SERVICES
from retrovm.formats.rom_file import MAX_INSTRUCTIONS
from retrovm.memory import MAX_MEMORY, Memory
from retrovm.replay.tape import MAX_PLANNED_CHANGES

PAGE_BYTES = 65536
MAX_REGIONS = 2000
MAX_CELLS = 48  # that a region keeps in locals
MAX_INLINED_DEPTH = 56  # of calls that a region keeps off the return stack
# A region runs only while the stacks have room for all that it keeps out of them.
MAX_STACK = isa.STACK_CELLS - MAX_CELLS
MAX_RETURNS = isa.RETURN_CELLS - MAX_INLINED_DEPTH - 1
MAX_EXIT_BYTES = 1024
CONDITION_BYTES = 65536
STOP_OPCODE = 0  # replaces that of an instruction that has a breakpoint


class Reason(IntEnum):
    """Why a region or the interpreter has stopped. Only the first three reach Python."""

    PAUSED = 0  # a limit is reached, or the next instruction has a breakpoint
    GAVE_UP = 1  # the next instruction faults or needs the host, so vm.py must run it
    HOOK_GAVE_UP = 2  # likewise a device's `end_frame`
    FRAME_OVER = 3
    BUDGET = 4  # the region might have passed the frame's deadline, or the limit
    AT_ENTRY = 5  # a region can take over


class Registers(NamedTuple):
    """What Python and the module hand to each other. Each has eight bytes."""

    cycles: int
    limit: int
    deadline: int
    clock: int
    frames: int
    last_frame: int
    plan_end: int  # the first frame whose input is not in the plan
    is_latched: int
    was_busy: int
    pc: int
    sp: int
    rp: int
    random: int
    memory_size: int
    code_length: int
    jit_countdown: int  # how many more instructions are interpreted before some are translated
    work_left: int  # how much more services and searches may do before the host gets a turn
    region_cycles: int = 0
    hooks_done: int = 0
    reason: int = 0


REGISTER_FORMAT = struct.Struct(f"<{len(Registers._fields)}q")
CHANGE_FORMAT = struct.Struct("<6q")  # its frame, and then the arguments of `Input.sample`
COUNTS_FORMAT = struct.Struct("<3i")  # a `profile.Counts`

OVERREAD_BYTES = 64  # The block instructions may read a little past the machine's memory.

_next = MAX_MEMORY + OVERREAD_BYTES


def _reserve(size: int) -> int:
    """Pages that are never touched cost nothing, so each table has room for the largest ROM."""
    global _next
    start, _next = _next, _next + size + -size % 64
    return start


REGISTERS = _reserve(REGISTER_FORMAT.size)
AT = Registers(*range(REGISTERS, REGISTERS + REGISTER_FORMAT.size, 8))  # the address of each
LEFT = _reserve(4)  # the cycles that a region may still spend
COUNTED_LENGTH = _reserve(4)
CELLS = _reserve(4 * MAX_CELLS)  # those that a region had in locals when it left
EXIT = _reserve(MAX_EXIT_BYTES)  # all else that it knew; see `emitter.Exit`
STACK = _reserve(4 * isa.STACK_CELLS)
RETURNS = _reserve(4 * isa.RETURN_CELLS)
PORTS = _reserve(MAX_INSTRUCTIONS)  # a byte each: 0, or one of these numbers
PORT_NUMBERS = {service.name: number for number, service in enumerate(TRANSLATED_SERVICES, 1)}
CODE = _reserve(isa.ENCODING.size * MAX_INSTRUCTIONS)
TARGETS = _reserve(MAX_INSTRUCTIONS)  # a byte for each code address: may a computed jump go there?
_SHARED_END = _next  # A web page has none of the tables that follow.
PLAN = _reserve(CHANGE_FORMAT.size * (MAX_PLANNED_CHANGES + 1))
# These have an element for each code address.
ENTRIES = _reserve(4 * MAX_INSTRUCTIONS)  # 0, or else its region × 65536 + its label there
MISSED = _reserve(MAX_INSTRUCTIONS)  # a byte: has a region gone there, and found no other?
COUNTS = _reserve(COUNTS_FORMAT.size * MAX_INSTRUCTIONS)
COUNTED = _reserve(4 * MAX_INSTRUCTIONS)  # a list of the addresses whose counts are not all 0
CONDITIONS = _reserve(CONDITION_BYTES)  # see conditions.py
_WORKSPACES = _next

# What a web page has instead, between its tables and the machine's memory.
SPARSE = 1 << 31  # see sparse.wat
SPARSE_BLOCKS = _SHARED_END - REGISTERS  # where each really is, or 0
WEB_WORKSPACES = SPARSE_BLOCKS + 4 * SPARSE // PAGE_BYTES  # and then the translator's data
WEB_WORKSPACE_BYTES = 5 << 20


class Placement(NamedTuple):
    """Where a module has the machine's memory, and the tables from REGISTERS to TARGETS."""

    memory: int
    tables: int

    def of(self, address: int) -> int:
        """Where it has what the desktop has at that address. Any other number stays as it is."""
        return address - REGISTERS + self.tables if REGISTERS <= address < _SHARED_END else address

    @property
    def at(self) -> Registers:
        return Registers(*map(self.of, AT))


DESKTOP = Placement(memory=0, tables=REGISTERS)
WEB = Placement(memory=WEB_WORKSPACES + WEB_WORKSPACE_BYTES, tables=0)


class Unit(Protocol):
    """An object of the subset, such as a device."""

    memory: Memory  # the machine's


def workspaces(units: Iterable[Unit]) -> tuple[dict[Memory, int], int]:
    """An address for each further Memory that a unit keeps, and the first address after them."""
    return place_memories(further_memories(units), _WORKSPACES)


def further_memories(units: Iterable[Unit]) -> list[Memory]:
    return [m for unit in units for m in memories_of(unit) if m is not unit.memory]


def memories_of(owner: object) -> list[Memory]:
    return [value for value in vars(owner).values() if isinstance(value, Memory)]


def place_memories(memories: Iterable[Memory], start: int) -> tuple[dict[Memory, int], int]:
    """An address for each, from `start` upward, and the first address after them."""
    places, address = {}, start
    for memory in memories:
        places[memory] = address
        address += memory.size + -memory.size % 64
    return places, address
