"""How a script reaches into a machine: memory by name or address, and one routine at a time."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from retrovm import isa
from retrovm.errors import RetroError, check_range
from retrovm.memory import CELL
from retrovm.rom import Rom
from retrovm.symbols import SAVED_TOP
from retrovm.vm import Cpu

CALL_FRAMES = 600  # A routine that has not returned by then is taken to be endless.

Place = str | int  # a name in the ROM or the hardware, or an address


class Runner(Protocol):
    """What `call` needs of a machine."""

    rom: Rom
    cpu: Cpu

    @property
    def frames(self) -> int: ...

    @property
    def error(self) -> str | None: ...

    def run(self, frames: int, *, until: Iterable[int]) -> str: ...


def address(rom: Rom, place: Place, length: int = CELL.size) -> int:
    """Where that place is, once it is sure that so many bytes from there lie in memory."""
    size = rom.memory_size
    if isinstance(place, str):
        start = rom.map.address(place)
    else:
        start = check_range("an address", place, 0, size - 1)
    if start + check_range("a length", length, 0, size) > size:
        raise RetroError(f"{length} bytes at {start:#x} pass the end of memory, at {size:#x}")
    return start


def as_cell(what: str, value: int) -> int:
    """A cell may be given signed or unsigned."""
    return isa.wrap(check_range(what, value, isa.CELL_MIN, 2**32 - 1))


def as_bytes(data: Iterable[int]) -> bytes:
    if isinstance(data, bytes | bytearray):
        return bytes(data)
    if isinstance(data, str) or not isinstance(data, Iterable):
        kind = type(data).__name__
        raise RetroError(f"data must be bytes, or a list of numbers from 0 to 255, not {kind}")
    return bytes(check_range("a byte", byte, 0, 255) for byte in data)


def call(machine: Runner, routine: str, cells: Sequence[int], frames: int) -> list[int]:
    """Run a routine on stacks of its own. However it ends, the program gets its place back."""
    cpu = machine.cpu
    if not isinstance(routine, str):
        raise RetroError(f"a routine is named by its label, not by {routine!r}")
    if machine.rom.map.is_basic:
        raise RetroError("call is for assembly; in BASIC, use run(until=label) and a GOSUB")
    start = machine.rom.map.label(routine)
    if len(cells) > isa.STACK_CELLS:
        raise RetroError(f"the stack holds {isa.STACK_CELLS} cells, not {len(cells)}")
    arguments = [as_cell("a cell", cell) for cell in cells]
    check_range("frames", frames, 1, 2**32)

    pc, stack, returns = cpu.pc, list(cpu.stack), list(cpu.returns)
    cpu.pc, cpu.stack[:] = start, arguments
    cells_of_calls = {address: cpu.memory.get(address) for address in _cells_of_calls(machine.rom)}
    try:
        _run_until_return(machine, routine, frames)
        return list(cpu.stack)
    finally:
        cpu.pc, cpu.stack[:], cpu.returns[:] = pc, stack, returns
        for address, cell in cells_of_calls.items():
            cpu.memory.set(address, cell)


def _cells_of_calls(rom: Rom) -> list[int]:
    """A recursive routine's locals belong to the program's place, as its stacks do."""
    top = rom.map.names.get(SAVED_TOP)
    return [top.value, *(saved.variable for saved in rom.map.saved_cells)] if top else []


def _run_until_return(machine: Runner, routine: str, frames: int) -> None:
    # Any address would do to return to, since only that return empties the return stack.
    # The last is the least likely to be met on the way.
    cpu = machine.cpu
    way_out = len(cpu.program) - 1
    cpu.returns[:] = [way_out]
    last_frame = machine.frames + frames
    status = "until"
    while status == "until" and cpu.returns:
        status = machine.run(last_frame - machine.frames, until=[way_out])
    if not cpu.returns:
        return

    del cpu.returns[0]  # No instruction made this call, so a report must not blame one.
    if status == "fault":
        raise RetroError(f"'{routine}' faulted: {machine.error}")
    place = machine.rom.map.place(cpu.pc)
    if status == "halted":
        raise RetroError(f"'{routine}' halted at {place}, and did not return")
    raise RetroError(
        f"'{routine}' has not returned after {frames} frames, and is at {place}; "
        "frames=N gives it longer"
    )
