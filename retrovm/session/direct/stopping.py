"""Where a BASIC program may be broken into, and what the prompt says of how it stopped."""

from dataclasses import replace

from retrovm.basic.builtins import STOP_MARK
from retrovm.devices import screens
from retrovm.errors import RetroError
from retrovm.machine import Machine
from retrovm.memory import Memory
from retrovm.replay.state import Snapshot
from retrovm.session.direct.transfer import CELL, BasicLayout

# In the order of their numbers, which start at 1.
ERRORS = (
    "Syntax error", "Out of range", "Out of memory", "Undefined label", "NEXT without FOR",
    "Out of DATA", "Illegal function call", "Duplicate definition", "Can't continue",
    "Missing operand", "Duplicate label", "Illegal resource type", "Illegal character type",
    "String too long", "Division by zero", "Overflow", "Subscript out of range", "Type mismatch",
    "Formula too complex", "RETURN without GOSUB", "FOR without NEXT", "Illegal MML",
)  # fmt: skip


class BasicError(Exception):
    """One of BASIC's errors, from a program, a typed line or a command of direct mode."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail


def from_host(error: RetroError) -> BasicError:
    """The host's messages may start with the name of one of BASIC's errors."""
    message = str(error).partition("\n")[0]
    cause, _, detail = message.partition(": ")
    if cause in ERRORS:
        return BasicError(cause, detail)
    return BasicError("Illegal function call", message)


def error_number(cause: str) -> int:
    """A fault of the machine's own counts as an illegal function call."""
    return ERRORS.index(cause if cause in ERRORS else "Illegal function call") + 1


def safe_places(machine: Machine) -> frozenset[int]:
    """The start of each statement and the end of each wait, where nothing is half done.

    In the ROMs of every release, the program's own code has a `spend` only between statements.
    """
    places = set()
    for address, instruction in enumerate(machine.cpu.program):
        if instruction.mnemonic == "wait":
            places.add(address + 1)
        elif instruction.mnemonic == "spend" and not machine.rom.map.place(address).library:
            places.add(address)
    return frozenset(places)


def is_at_stop(machine: Machine) -> bool:
    """Whether the machine has halted at a STOP, and not at an end."""
    following = machine.cpu.program[machine.cpu.pc + 1]
    is_marked = following.mnemonic == "spend" and following.operand == STOP_MARK
    return machine.ending == "halted" and is_marked


def line_number(machine: Machine) -> int:
    return machine.rom.map.blame(machine.calls).line


def other_program(machine: Machine) -> str:
    """The file of the listing that EXEC has led to, or nothing while the first one runs."""
    source_map = machine.rom.map
    first = next(n for n, source in enumerate(source_map.sources) if not source.library)
    place = source_map.blame(machine.calls)
    return "" if place.source == first else place.file


def fault_of(machine: Machine) -> BasicError:
    state = machine.snapshot()
    return BasicError(state.cause, state.detail)


class Paused:
    """A program that CONT can go on with."""

    def __init__(self, machine: Machine, layout: BasicLayout) -> None:
        self.state = machine.snapshot()
        self._source = machine.rom.map
        self._text: dict[int, bytes] = {}  # by address
        if machine.ending:
            self.state = replace(self.state, pc=self.state.pc + 1)
            return
        places = dict.fromkeys([screens.TEXT[0], screens.COLOURS[0]], screens.CELLS)
        places |= {layout.runtime[name]: CELL for name in ("cursor_x", "cursor_y")}
        self._text = {place: machine.memory.read(place, size) for place, size in places.items()}

    def put_text_back(self, memory: Memory) -> None:
        """A program expects its STOP, but not Select, so then it gets its text and cursor back."""
        for address, content in self._text.items():
            memory.write(address, content)

    def at_label(self, address: int) -> Snapshot:
        """The statement that was waiting is given up. Loops and GOSUBs stay open."""
        place, returns = self.state.pc, list(self.state.returns)
        while self._source.place(place).library:
            place = returns.pop()
        return replace(self.state, pc=address, stack=(), returns=tuple(returns))
