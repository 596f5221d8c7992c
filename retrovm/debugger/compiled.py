"""Compiles the parts of an expression to steps that the native engine can test by itself.

Each function here mirrors one of `slots.py` or `operators.py`. It gives None for what it cannot
compile, and so does every expression that contains such a part.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from retrovm import charset, isa
from retrovm.basic.values import CELL_BYTES, MAX_STRING, POOL_SYMBOL, SLOT_SHIFT, ArrayHeader, Value
from retrovm.devices import screens
from retrovm.devices.maths import ONE
from retrovm.native.conditions import Op, Step, Steps
from retrovm.symbols import SourceMap, Symbol

_COUNTERS = {"$pc": Op.PC, "$cycles": Op.CYCLES, "$frame": Op.FRAME, "$depth": Op.DEPTH}
_LOADS = {1: Op.BYTE, 2: Op.HALF, CELL_BYTES: Op.CELL}
# These give a fraction if they take one.
_ARITHMETIC = {
    "+": Op.ADD,
    "-": Op.SUBTRACT,
    "*": Op.MULTIPLY,
    "/": Op.DIVIDE,
    "%": Op.REMAINDER,
}
_GIVE_WHOLES = {
    "==": Op.EQUAL,
    "<": Op.LESS,
    ">": Op.GREATER,
    "&": Op.AND,
    "|": Op.OR,
    "^": Op.XOR,
    "<<": Op.SHIFT_LEFT,
    ">>": Op.SHIFT_RIGHT,
}
_OPPOSITES = {"!=": "==", ">=": "<", "<=": ">"}
_FLOORED = {"and": Op.AND, "or": Op.OR}


class NumberCode(NamedTuple):
    steps: Steps
    is_fraction: bool = False  # Even 2.0 is one, which matters to `/`.


class StringCode(NamedTuple):
    """One of BASIC's, in memory."""

    start: Steps
    length: Steps


Code = NumberCode | StringCode | bytes | None  # A quoted string is its bytes.


def constant(value: Value) -> Code:
    if isinstance(value, str):
        return charset.encode(value)
    if isinstance(value, Fraction):
        return _fixed(_steps(int(value * ONE)))
    return NumberCode(_steps(value))


def counter(name: str) -> Code:
    return NumberCode(_steps(Step(_COUNTERS[name])))


def stack_cell(depth: int) -> Code:
    return NumberCode(_steps(Step(Op.STACK_CELL, depth)))


def memory(indices: Sequence[Code], width: int = CELL_BYTES, base: int = 0) -> Code:
    match indices:
        case [NumberCode(offset)]:
            return NumberCode(_steps(offset, base, Step(Op.ADD), Step(_LOADS[width])))
    return None


def screen_cell(screen: int, indices: Sequence[Code]) -> Code:
    match indices:
        case [NumberCode(x), NumberCode(y)]:
            position = _position(y, _steps(screens.ROWS), x, _steps(screens.COLUMNS))
            return memory([NumberCode(position)], 1, screens.TEXT[screen])
    return None


def named(symbol: Symbol) -> Code:
    cell = _steps(symbol.value, Step(Op.CELL))
    match symbol.kind:
        case "variable":
            return NumberCode(cell)
        case "fixed":
            return _fixed(cell)
        case "string":
            return _string(cell, _steps(symbol.value + CELL_BYTES))
    return constant(symbol.value)


def element(array: Symbol, indices: Sequence[Code], source_map: SourceMap) -> Code:
    length, rows, columns, elements = (
        _steps(array.value + CELL_BYTES * place, Step(Op.CELL))
        for place in range(len(ArrayHeader._fields))
    )
    match indices:
        case [NumberCode(index)]:
            is_flat = _steps(rows, columns, Step(Op.OR), Step(Op.NOT))
            position = _steps(is_flat, Step(Op.REQUIRE), index, length, Step(Op.INDEX))
        case [NumberCode(row), NumberCode(column)]:
            position = _position(row, rows, column, columns)
        case _:
            return None
    offset = _steps(position, CELL_BYTES, Step(Op.MULTIPLY))
    cell = _steps(elements, Step(Op.REQUIRE), elements, offset, Step(Op.ADD), Step(Op.CELL))
    if array.kind != "strings":
        return _fixed(cell)
    if POOL_SYMBOL not in source_map.names:
        return None
    slot = _steps(cell, SLOT_SHIFT, Step(Op.SHIFT_RIGHT))
    before_pool = source_map.address(POOL_SYMBOL) - MAX_STRING
    start = _steps(slot, MAX_STRING, Step(Op.MULTIPLY), before_pool, Step(Op.ADD))
    return _string(cell, _and_then(slot, start))


def prefix(sign: str, operand: Code) -> Code:
    if sign == "-":
        return binary("-", constant(0), operand)
    if sign == "~":
        return binary("^", operand, constant(-1))
    if sign == "!" and isinstance(operand, NumberCode):
        return NumberCode(_steps(operand.steps, Step(Op.NOT)))
    return None


def binary(sign: str, left: Code, right: Code) -> Code:
    if sign in _OPPOSITES:
        return prefix("!", binary(_OPPOSITES[sign], left, right))
    if sign == "||":
        return prefix("!", binary("&&", prefix("!", left), prefix("!", right)))
    if isinstance(left, NumberCode) and isinstance(right, NumberCode):
        return _of_numbers(sign, left, right)
    if sign == "==" and isinstance(left, StringCode) and isinstance(right, bytes):
        return _has_text(left, right)
    if sign == "==" and isinstance(left, bytes) and isinstance(right, StringCode):
        return _has_text(right, left)
    return None


def _of_numbers(sign: str, left: NumberCode, right: NumberCode) -> Code:
    a, b = left.steps, right.steps
    has_fraction = left.is_fraction or right.is_fraction
    if sign == "&&":
        return NumberCode(_and_then(a, _steps(b, Step(Op.NOT), Step(Op.NOT))))
    if sign == "/" and not has_fraction:
        return NumberCode(_steps(a, b, Step(Op.QUOTIENT)))
    if sign in _ARITHMETIC:
        return NumberCode(_steps(a, b, Step(_ARITHMETIC[sign])), has_fraction)
    if sign in _GIVE_WHOLES:
        return NumberCode(_steps(a, b, Step(_GIVE_WHOLES[sign])))
    if sign in _FLOORED:
        return NumberCode(_steps(a, Step(Op.FLOOR), b, Step(Op.FLOOR), Step(_FLOORED[sign])))
    return None


def _has_text(string: StringCode, text: bytes) -> NumberCode:
    steps = _steps(string.length, len(text), Step(Op.EQUAL))
    for place, code in enumerate(text):
        found = _steps(string.start, place, Step(Op.ADD), Step(Op.BYTE))
        steps = _and_then(steps, _steps(found, code, Step(Op.EQUAL)))
    return NumberCode(steps)


def _string(cell: Steps, start: Steps) -> StringCode:
    """Python cuts a string short at the end of memory, so the byte after it must be readable."""
    length = _steps(cell, (1 << SLOT_SHIFT) - 1, Step(Op.AND))
    is_readable = _steps(start, length, Step(Op.ADD), Step(Op.BYTE), -1, Step(Op.GREATER))
    return StringCode(start, _steps(is_readable, Step(Op.REQUIRE), length))


def _fixed(steps: Steps) -> NumberCode:
    return NumberCode(_steps(steps, Step(Op.SCALE, ONE)), is_fraction=True)


def _position(row: Steps, rows: Steps, column: Steps, columns: Steps) -> Steps:
    row_start = _steps(row, rows, Step(Op.INDEX), columns, Step(Op.MULTIPLY))
    return _steps(row_start, column, columns, Step(Op.INDEX), Step(Op.ADD))


def _and_then(first: Steps, second: Steps) -> Steps:
    """They give 0 if the first does, and otherwise the second's value."""
    return _steps(first, Step(Op.SKIP_IF_ZERO, len(second)), second)


def _steps(*parts: Steps | Step | int) -> Steps:
    """Joins the parts. A number stands for the steps that push it."""
    steps: list[Step] = []
    for part in parts:
        if isinstance(part, Step):
            steps.append(part)
        elif not isinstance(part, int):
            steps.extend(part)
        elif isa.CELL_MIN <= part <= isa.CELL_MAX:
            steps.append(Step(Op.NUMBER, part))
        else:
            high, low = divmod(part, 1 << 31)
            steps += _steps(high, 31, Step(Op.SHIFT_LEFT), low, Step(Op.ADD))
    return tuple(steps)
