"""The instruction table: the one description that every tool and both engines read."""

import struct
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

STACK_CELLS = 256
RETURN_CELLS = 4096
BYTES_PER_CYCLE = 4  # of the block instructions
CELL_MIN, CELL_MAX = -(2**31), 2**31 - 1

# An opcode and an operand. Code addresses count instructions, so none points inside one.
ENCODING = struct.Struct("<Bi")

Operand = Literal["", "value", "depth", "bits", "cycles", "address", "label", "service"]
OPERAND_RANGES = {
    "": (0, 0),
    "value": (CELL_MIN, CELL_MAX),
    "depth": (0, STACK_CELLS - 1),
    "bits": (0, 31),
    "cycles": (1, CELL_MAX),
}

# Where the run goes after an instruction. A branch goes to its label, or else to the next.
Flow = Literal[
    "next", "jump", "branch", "call", "return", "computed jump", "computed call", "wait", "stop"
]
# What it may do to memory. A variable is the cell that its operand names.
Access = Literal["none", "reads variable", "writes variable", "reads", "writes"]


class Instruction(NamedTuple):
    opcode: int
    mnemonic: str
    operand: Operand
    effect: str
    cycles: int
    meaning: str
    flow: Flow = "next"
    access: Access = "none"

    @property
    def falls_through(self) -> bool:
        """Can the next instruction in the code run after this one, at once or on a return?"""
        return self.flow not in ("jump", "computed jump", "return", "stop")


_ = Instruction
# fmt: off
GROUPS = {
    "Stack": [
        _(0x01, "push", "value", "-- n", 1, "Push a number"),
        _(0x02, "drop", "", "a --", 1, "Discard the top"),
        _(0x03, "dup", "", "a -- a a", 1, "Copy the top"),
        _(0x04, "swap", "", "a b -- b a", 1, "Exchange the top two"),
        _(0x05, "over", "", "a b -- a b a", 1, "Copy the second"),
        _(0x06, "nip", "", "a b -- b", 1, "Discard the second"),
        _(0x07, "rot", "", "a b c -- b c a", 1, "Bring the third to the top"),
        _(0x08, "pick", "depth", "-- n", 1, "Copy the cell that far down; `pick 0` is `dup`"),
    ],
    "Arithmetic": [
        _(0x10, "add", "", "a b -- n", 1, "a + b"),
        _(0x11, "sub", "", "a b -- n", 1, "a - b"),
        _(0x12, "mul", "", "a b -- n", 3, "a × b"),
        _(0x13, "div", "", "a b -- n", 6, "a / b, rounded toward zero"),
        _(0x14, "mod", "", "a b -- n", 6, "What `div` leaves; it has the sign of a"),
        _(0x15, "neg", "", "a -- n", 1, "-a"),
        _(0x16, "abs", "", "a -- n", 1, "a without its sign"),
        _(0x17, "min", "", "a b -- n", 1, "The smaller"),
        _(0x18, "max", "", "a b -- n", 1, "The larger"),
    ],
    "Arithmetic that faults on overflow": [
        _(0x1C, "addv", "", "a b -- n", 1, "a + b"),
        _(0x1D, "subv", "", "a b -- n", 1, "a - b"),
        _(0x1E, "mulv", "bits", "a b -- n", 3, "a × b / 2^bits, rounded down"),
        _(0x1F, "divv", "bits", "a b -- n", 6, "a × 2^bits / b, rounded toward zero"),
    ],
    "Bits": [
        _(0x20, "and", "", "a b -- n", 1, "Bits set in both"),
        _(0x21, "or", "", "a b -- n", 1, "Bits set in either"),
        _(0x22, "xor", "", "a b -- n", 1, "Bits set in just one"),
        _(0x23, "shl", "", "a b -- n", 1, "Shift a left by b modulo 32"),
        _(0x24, "shr", "", "a b -- n", 1, "Shift right, bringing in zeros"),
        _(0x25, "sar", "", "a b -- n", 1, "Shift right, keeping the sign"),
    ],
    "Comparison": [
        _(0x28, "eq", "", "a b -- flag", 1, "1 if a = b, else 0"),
        _(0x29, "ne", "", "a b -- flag", 1, "a ≠ b"),
        _(0x2A, "lt", "", "a b -- flag", 1, "a < b"),
        _(0x2B, "le", "", "a b -- flag", 1, "a ≤ b"),
        _(0x2C, "gt", "", "a b -- flag", 1, "a > b"),
        _(0x2D, "ge", "", "a b -- flag", 1, "a ≥ b"),
        _(0x2E, "ltu", "", "a b -- flag", 1, "a < b unsigned, which tests 0 ≤ a < b at once"),
        _(0x2F, "not", "", "a -- flag", 1, "a = 0"),
    ],
    "Memory": [
        _(0x30, "get", "address", "-- n", 2, "Read a variable", access="reads variable"),
        _(0x31, "set", "address", "n --", 2, "Write a variable", access="writes variable"),
        _(0x32, "load", "", "addr -- n", 2, "Read a cell", access="reads"),
        _(0x33, "store", "", "n addr --", 2, "Write a cell", access="writes"),
        _(0x34, "loadh", "", "addr -- n", 2, "Read two bytes, as 0 to 65535", access="reads"),
        _(0x35, "storeh", "", "n addr --", 2, "Write the low two bytes", access="writes"),
        _(0x36, "loadb", "", "addr -- n", 2, "Read a byte, as 0 to 255", access="reads"),
        _(0x37, "storeb", "", "n addr --", 2, "Write the low byte", access="writes"),
    ],
    "Blocks": [
        _(0x38, "copy", "", "from len to --", 4,
          "Copy bytes; the two may overlap", access="writes"),
        _(0x39, "fill", "", "addr len byte --", 4, "Set every byte", access="writes"),
        _(0x3A, "compare", "", "a alen b blen -- order", 4,
          "-1, 0 or 1, in dictionary order", access="reads"),
        _(0x3B, "find", "", "a alen b blen -- index", 4,
          "Where b first occurs in a, or -1", access="reads"),
    ],
    "Control": [
        _(0x40, "jump", "label", "--", 2, "Go to the label", "jump"),
        _(0x41, "jz", "label", "n --", 2, "Jump if zero", "branch"),
        _(0x42, "jnz", "label", "n --", 2, "Jump unless zero", "branch"),
        _(0x43, "call", "label", "--", 3, "Jump, noting the way back on the return stack", "call"),
        _(0x44, "ret", "", "--", 3, "Go back to after the latest call", "return"),
        _(0x45, "jumpi", "", "target --", 3,
          "Jump to a label whose address the source took", "computed jump"),
        _(0x46, "calli", "", "target --", 4, "Call such a label", "computed call"),
    ],
    "Machine": [
        _(0x50, "rnd", "", "n -- r", 4, "A random number from 0 to n - 1; always one draw"),
        _(0x56, "setrnd", "", "seed --", 1, "Start the random numbers afresh from that seed"),
        _(0x51, "spend", "cycles", "--", 0, "Only spend that many cycles, for pacing"),
        _(0x52, "wait", "", "--", 1, "End the frame", "wait"),
        _(0x53, "sys", "service", "--", 8,
          "Ask a device; each service has its own effect", access="writes"),
        _(0x54, "fail", "", "addr len --", 1,
          "Fault, with that text as the cause", "stop", "reads"),
        _(0x55, "halt", "", "--", 1, "Stop for good", "stop"),
    ],
}
# fmt: on
BY_MNEMONIC = {row.mnemonic: row for group in GROUPS.values() for row in group}
BY_OPCODE = {row.opcode: row for row in BY_MNEMONIC.values()}


@cache
def arity(effect: str) -> tuple[int, int]:
    """How many cells a stack picture such as "x y -- code" takes, and how many it gives."""
    taken, _, given = effect.partition("--")
    return len(taken.split()), len(given.split())


def wrap(value: int) -> int:
    """The cell that holds a number's low 32 bits."""
    return ((value + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000


def quotient(a: int, b: int) -> int:
    """Division that rounds toward zero, where Python's rounds down."""
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def encode(code: Iterable[tuple[str, int]]) -> bytes:
    return b"".join(ENCODING.pack(BY_MNEMONIC[name].opcode, operand) for name, operand in code)


def decode(code: bytes) -> Iterator[tuple[Instruction, int]]:
    return ((BY_OPCODE[opcode], operand) for opcode, operand in ENCODING.iter_unpack(code))
