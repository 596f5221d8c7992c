"""Breakpoints' conditions as small programs, which the hardware module tests without Python.

A program works on a stack of exact fractions. The module passes a breakpoint only if its program
ends with 0. Where anything is amiss, such as a bad address or a number too large for 64 bits, the
program faults. The module then stops, so Python always has the last word.

`Tester` and the functions below it are written in the hardware subset.
"""

import struct
from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple

from retrovm import isa
from retrovm.errors import Fault
from retrovm.memory import Memory
from retrovm.native.layout import CONDITION_BYTES, STOP_OPCODE

MAX_DEPTH = 16
MAX_BITS = 61  # of a product, so that the sum of two still fits

# The table has a header and then the steps for each breakpoint, and ends with `_END`.
_HEADER = struct.Struct("<3i")  # the code address, its real opcode, and the bytes of its steps
_STEP = struct.Struct("<2i")
_END = _HEADER.pack(-1, 0, 0)
_HEADER_BYTES, _STEP_BYTES = _HEADER.size, _STEP.size


class Op(IntEnum):
    # These push a value.
    NUMBER = auto()  # the operand
    STACK_CELL = auto()  # the one that is as deep as the operand
    PC = auto()
    CYCLES = auto()
    FRAME = auto()
    DEPTH = auto()
    # These change the top value.
    BYTE = auto()
    HALF = auto()
    CELL = auto()
    SCALE = auto()  # It divides a whole number by the operand.
    FLOOR = auto()
    NOT = auto()
    # These drop the top value.
    REQUIRE = auto()  # It faults at 0.
    SKIP_IF_ZERO = auto()  # At 0 it keeps the value, and skips as many steps as the operand.
    # These make one value of the top two.
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    QUOTIENT = auto()  # It rounds toward zero.
    REMAINDER = auto()
    EQUAL = auto()
    LESS = auto()
    GREATER = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    INDEX = auto()  # It keeps the first, which must count from 0 to less than the second.


class Step(NamedTuple):
    op: Op
    operand: int = 0


Steps = tuple[Step, ...]
Conditions = Mapping[int, Steps]  # by code address


def encode(conditions: Conditions, code: bytes) -> bytes:
    """The table that `Tester` reads. Conditions that do not fit are left to Python."""
    table = bytearray()
    for address, steps in conditions.items():
        program = b"".join(_STEP.pack(*step) for step in steps)
        entry = _HEADER.pack(address, code[address * isa.ENCODING.size], len(program)) + program
        if len(table) + len(entry) + len(_END) <= CONDITION_BYTES:
            table += entry
    return bytes(table) + _END


class StopContext(NamedTuple):
    pc: int
    cycles: int
    frame: int
    depth: int


class Ratio(NamedTuple):
    numerator: int
    denominator: int  # It is above 0.


class Tester:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.stack = Memory(4 * isa.STACK_CELLS)
        self.table = Memory(CONDITION_BYTES)

    def test(self, pc: int, cycles: int, frame: int, depth: int) -> tuple[int, int]:
        """The opcode to run at this breakpoint, or STOP_OPCODE; and the work that it took."""
        start, work = 0, 1
        while self.table.get(start) >= 0:
            address, opcode, length = self.table.get_cells(start, 3)
            start += _HEADER_BYTES
            if address == pc:
                if self._holds(start, start + length, StopContext(pc, cycles, frame, depth)):
                    break
                return opcode, work + length // _STEP_BYTES
            start += length
            work += 1
        return STOP_OPCODE, work

    def _holds(self, place: int, end: int, context: StopContext) -> bool:
        """The top of the stack is in `top`, and the two arrays have what lies below it."""
        numerators, denominators = [0] * MAX_DEPTH, [0] * MAX_DEPTH
        top, below = Ratio(0, 1), 0
        while place < end:
            op, operand = self.table.get_cells(place, 2)
            place += _STEP_BYTES
            if op <= Op.DEPTH:
                _require(below < MAX_DEPTH)
                numerators[below], denominators[below] = top
                below += 1
                top = Ratio(self._pushed(op, operand, context), 1)
            elif op <= Op.NOT:
                top = self._changed(op, operand, top)
            elif op == Op.SKIP_IF_ZERO and top.numerator == 0:
                place += operand * _STEP_BYTES
            else:
                below -= 1
                second = Ratio(numerators[below], denominators[below])
                if op <= Op.SKIP_IF_ZERO:
                    _require(top.numerator != 0)
                    top = second
                else:
                    top = _combined(op, second, top)
        return top.numerator != 0

    def _pushed(self, op: int, operand: int, context: StopContext) -> int:
        match op:
            case Op.NUMBER:
                return operand
            case Op.STACK_CELL:
                return self.stack.get(4 * (context.depth - 1 - operand))
            case Op.PC:
                return context.pc
            case Op.CYCLES:
                return context.cycles
            case Op.FRAME:
                return context.frame
            case Op.DEPTH:
                return context.depth
        raise AssertionError

    def _changed(self, op: int, operand: int, value: Ratio) -> Ratio:
        match op:
            case Op.BYTE:
                return Ratio(self.memory.get_byte(_whole(value)), 1)
            case Op.HALF:
                return Ratio(self.memory.get_half(_whole(value)), 1)
            case Op.CELL:
                return Ratio(self.memory.get(_whole(value)), 1)
            case Op.SCALE:
                return Ratio(_whole(value), operand)
            case Op.FLOOR:
                return Ratio(value.numerator // value.denominator, 1)
            case Op.NOT:
                return Ratio(int(value.numerator == 0), 1)
        raise AssertionError


def _combined(op: int, left: Ratio, right: Ratio) -> Ratio:
    if op >= Op.AND:
        return Ratio(_combined_wholes(op, _whole(left), _whole(right)), 1)
    if op == Op.MULTIPLY:
        numerator = _times(left.numerator, right.numerator)
        return _reduced(numerator, _times(left.denominator, right.denominator))

    shared = _gcd(left.denominator, right.denominator)
    denominator = _times(left.denominator, right.denominator // shared)
    a = _times(left.numerator, right.denominator // shared)
    b = _times(right.numerator, left.denominator // shared)
    if Op.DIVIDE <= op <= Op.REMAINDER:
        _require(b != 0)
    match op:
        case Op.ADD:
            return Ratio(a + b, denominator)
        case Op.SUBTRACT:
            return Ratio(a - b, denominator)
        case Op.DIVIDE:
            return _reduced(a if b > 0 else -a, abs(b))
        case Op.QUOTIENT:
            return Ratio(isa.quotient(a, b), 1)
        case Op.REMAINDER:
            return Ratio(a - b * isa.quotient(a, b), denominator)
        case Op.EQUAL:
            return Ratio(int(a == b), 1)
        case Op.LESS:
            return Ratio(int(a < b), 1)
        case Op.GREATER:
            return Ratio(int(a > b), 1)
    raise AssertionError


def _combined_wholes(op: int, a: int, b: int) -> int:
    match op:
        case Op.AND:
            return a & b
        case Op.OR:
            return a | b
        case Op.XOR:
            return a ^ b
        case Op.SHIFT_LEFT:
            return _times(a, 1 << (b & 31))
        case Op.SHIFT_RIGHT:
            return a >> (b & 31)
        case Op.INDEX:
            _require(0 <= a < b)
            return a
    raise AssertionError


def _whole(value: Ratio) -> int:
    _require(value.numerator % value.denominator == 0)
    return value.numerator // value.denominator


def _times(a: int, b: int) -> int:
    _require(a.bit_length() + b.bit_length() <= MAX_BITS)
    return a * b


def _reduced(numerator: int, denominator: int) -> Ratio:
    shared = _gcd(abs(numerator), denominator)
    return Ratio(numerator // shared, denominator // shared)


def _gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a


def _require(is_so: bool) -> None:
    if not is_so:
        raise Fault("Undecided", "Python must work this condition out")
