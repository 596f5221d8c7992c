"""What native code and Python share, in the wasm memory that follows the ROM's own."""

from typing import Literal, NamedTuple

from retrovm import isa
from retrovm.native import inlining

DONE = -1  # in place of a service's number
MAX_CELLS = 48  # kept in locals
# Native code runs only while the stacks have room for all that it keeps out of them.
MAX_STACK = isa.STACK_CELLS - MAX_CELLS
MAX_RETURNS = isa.RETURN_CELLS - inlining.MAX_INSTRUCTIONS - 1


class Layout:
    def __init__(self, memory_size: int, code_length: int) -> None:
        self.memory_size, self.code_length = memory_size, code_length
        self.registers = memory_size + -memory_size % 64 + 64
        self.left, self.sp, self.rp, self.pc, self.random, self.exit, self.port = range(
            self.registers, self.registers + 28, 4
        )
        self.cells = self.registers + 32  # those of an exit, or of a service
        self.stack = self.cells + 4 * MAX_CELLS
        self.returns = self.stack + 4 * isa.STACK_CELLS
        # For each code address, 0 or else its region × 65536 + its label there.
        self.entries = self.returns + 4 * isa.RETURN_CELLS
        self.targets = self.entries + 4 * code_length  # a byte each: may a computed jump go there?
        self.end = self.targets + code_length


class Exit(NamedTuple):
    """A way out of native code, with all that it knew without writing it down."""

    reason: Literal["budget", "wait", "other"]
    address: int
    returns: tuple[int, ...]
    cells: tuple[int | None, ...]  # to push: a constant, or None for the next of `Layout.cells`
    taken: int  # cells to pop first
    cycles: int  # spent, and not yet taken from the budget
    rare_call: int | None  # the call that this avoids
