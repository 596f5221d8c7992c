"""Python's operators on numbers, with Python's meaning where WebAssembly's differs."""

import ast
import operator
from collections.abc import Callable
from enum import Enum
from typing import Any

from retrovm.native.subset.code import Code
from retrovm.native.subset.data import is_sequence
from retrovm.native.subset.values import (
    BOOL,
    FALSE,
    FLOAT,
    INT,
    TRUE,
    Array,
    Number,
    Static,
    Table,
    Tuple,
    Unsupported,
    Value,
    as_bool,
    as_float,
    as_int,
    constant_int,
    type_of,
)

EXACT_IN_FLOAT = 1 << 53  # A float can hold every int up to this one.

IN_PYTHON: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
ARITHMETIC: dict[type[ast.AST], str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
BITWISE: dict[type[ast.AST], str] = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
COMPARISONS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Eq: ("i64.eq", "f64.eq"),
    ast.NotEq: ("i64.ne", "f64.ne"),
    ast.Lt: ("i64.lt_s", "f64.lt"),
    ast.LtE: ("i64.le_s", "f64.le"),
    ast.Gt: ("i64.gt_s", "f64.gt"),
    ast.GtE: ("i64.ge_s", "f64.ge"),
}


def is_constant(value: Value) -> bool:
    """Whether it is plain data, on which an operator does the same now as it would later."""
    if not isinstance(value, Static):
        return False
    thing = value.value
    return thing is None or isinstance(thing, int | float | str | Enum) or is_sequence(thing)


def fold(code: Code, function: Callable[..., Any], *constants: Value) -> Static:
    """Have CPython work out the result now."""
    arguments = [constant.value for constant in constants if isinstance(constant, Static)]
    try:
        return Static(function(*arguments))
    except (ArithmeticError, IndexError, ValueError):
        code.trap()  # This is no reason to refuse, since the path may never be taken.
    except TypeError as error:
        raise Unsupported(str(error)) from None


def truth(value: Value) -> Value:
    """TRUE, FALSE, or a run-time bool."""
    if isinstance(value, Static) and is_constant(value):
        return TRUE if value.value else FALSE
    if isinstance(value, Tuple):
        return TRUE if value.items else FALSE
    if isinstance(value, Table | Array):
        return TRUE if value.length else FALSE
    return Number(BOOL, as_bool(value))


def negation(value: Value) -> Value:
    condition = truth(value)
    if isinstance(condition, Static):
        return Static(not condition.value)
    return Number(BOOL, f"(i32.eqz {as_bool(condition)})")


def select(condition: Value, if_true: Value, if_false: Value) -> Value:
    """One of two numbers, chosen without a jump."""
    if isinstance(condition, Static):
        return if_true if condition.value else if_false
    test = as_bool(condition)
    if FLOAT not in (type_of(if_true), type_of(if_false)):
        return Number(INT, f"(select {as_int(if_true)} {as_int(if_false)} {test})")
    if type_of(if_true) != type_of(if_false):
        raise Unsupported("the result must be always an int or always a float")
    return Number(FLOAT, f"(select {as_float(if_true)} {as_float(if_false)} {test})")


def unary(code: Code, op: type[ast.AST], value: Value) -> Value:
    if op is ast.Not:
        return negation(value)
    if is_constant(value):
        return fold(code, IN_PYTHON[op], value)
    if op is ast.Invert:
        return binary(code, ast.BitXor, value, Static(-1))
    if type_of(value) == FLOAT:
        return Number(FLOAT, f"(f64.neg {as_float(value)})") if op is ast.USub else value
    return binary(code, ast.Sub if op is ast.USub else ast.Add, Static(0), value)


def binary(code: Code, op: type[ast.AST], left: Value, right: Value) -> Value:
    if is_constant(left) and is_constant(right):
        return fold(code, IN_PYTHON[op], left, right)
    types = (type_of(left), type_of(right))
    if op in ARITHMETIC and FLOAT in types:
        return Number(FLOAT, f"(f64.{ARITHMETIC[op]} {as_float(left)} {as_float(right)})")
    if op in ARITHMETIC:
        return Number(INT, f"(i64.{ARITHMETIC[op]} {as_int(left)} {as_int(right)})")
    if op in BITWISE and types == (BOOL, BOOL):
        return Number(BOOL, f"(i32.{BITWISE[op]} {as_bool(left)} {as_bool(right)})")
    if op in BITWISE:
        return Number(INT, f"(i64.{BITWISE[op]} {as_int(left)} {as_int(right)})")
    if op not in ROUNDING_AND_SHIFTING:
        raise Unsupported("this operator works only on constants")
    return ROUNDING_AND_SHIFTING[op](code, left, right)


def compare(op: type[ast.AST], left: Value, right: Value) -> Value:
    """Compare two numbers."""
    if isinstance(left, Static) and isinstance(right, Static) and type_of(left) and type_of(right):
        return Static(IN_PYTHON[op](left.value, right.value))
    on_ints, on_floats = COMPARISONS[op]
    if FLOAT not in (type_of(left), type_of(right)):
        return Number(BOOL, f"({on_ints} {as_int(left)} {as_int(right)})")
    # Python compares an int with a float exactly, even where converting the int would round it.
    if not _converts_exactly(left):
        sides = f"(call $subset.difference {as_int(left)} {as_float(right)}) (f64.const 0)"
    elif not _converts_exactly(right):
        sides = f"(f64.const 0) (call $subset.difference {as_int(right)} {as_float(left)})"
    else:
        sides = f"{as_float(left)} {as_float(right)}"
    return Number(BOOL, f"({on_floats} {sides})")


def _converts_exactly(number: Value) -> bool:
    constant = constant_int(number)
    return type_of(number) != INT or (constant is not None and abs(constant) <= EXACT_IN_FLOAT)


def _divide(code: Code, left: Value, right: Value) -> Value:
    left, right = code.keep(left), code.keep(right)
    if FLOAT not in (type_of(left), type_of(right)):
        # Python rounds only once, which dividing two floats can match only for ints that they hold.
        for number in (left, right):
            if not _converts_exactly(number):
                shifted = f"(i64.add {as_int(number)} (i64.const {EXACT_IN_FLOAT}))"
                code.trap_if(f"(i64.gt_u {shifted} (i64.const {2 * EXACT_IN_FLOAT}))")
    divisor = constant_int(right) or 0
    if divisor > 0 and divisor.bit_count() == 1:
        # The reciprocal of a power of two is exact, and multiplying is quicker.
        return Number(FLOAT, f"(f64.mul {as_float(left)} {as_float(Static(1 / divisor))})")
    code.trap_if(f"(f64.eq {as_float(right)} (f64.const 0))")
    return Number(FLOAT, f"(f64.div {as_float(left)} {as_float(right)})")


def _floor_divide(code: Code, left: Value, right: Value) -> Value:
    divisor = constant_int(right) or 0
    if divisor > 0 and divisor.bit_count() == 1:
        return _shift_right(code, left, Static(divisor.bit_length() - 1))
    a, b = as_int(code.keep(left)), as_int(code.keep(right))
    if divisor > 0:
        # For a negative a, a // b is ~(~a // b). The sign is all ones just then.
        sign = f"(i64.shr_s {a} (i64.const 63))"
        return Number(INT, f"(i64.xor (i64.div_u (i64.xor {a} {sign}) {b}) {sign})")
    quotient = code.compute(INT, f"(i64.div_s {a} {b})").code
    remainder = code.compute(INT, f"(i64.sub {a} (i64.mul {quotient} {b}))").code
    return Number(INT, f"(i64.sub {quotient} (i64.extend_i32_u {_was_rounded_up(remainder, b)}))")


def _modulo(code: Code, left: Value, right: Value) -> Value:
    divisor = constant_int(right) or 0
    if divisor > 0 and divisor.bit_count() == 1:
        return binary(code, ast.BitAnd, left, Static(divisor - 1))
    a, b = as_int(code.keep(left)), as_int(code.keep(right))
    remainder = code.compute(INT, f"(i64.rem_s {a} {b})").code
    if divisor > 0:
        is_off = f"(i64.lt_s {remainder} (i64.const 0))"
    else:
        is_off = _was_rounded_up(remainder, b)
    return Number(INT, f"(select (i64.add {remainder} {b}) {remainder} {is_off})")


def _was_rounded_up(remainder: str, divisor: str) -> str:
    """WebAssembly rounds towards zero. That was upwards if the remainder has the wrong sign."""
    signs_differ = f"(i64.lt_s (i64.xor {remainder} {divisor}) (i64.const 0))"
    return f"(i32.and {signs_differ} (i64.ne {remainder} (i64.const 0)))"


def _shift_left(code: Code, left: Value, right: Value) -> Value:
    count = _shift_count(code, right)
    shifted = Number(INT, f"(i64.shl {as_int(left)} {as_int(count)})")
    return select(compare(ast.Lt, count, Static(64)), shifted, Number(INT, "(i64.const 0)"))


def _shift_right(code: Code, left: Value, right: Value) -> Value:
    count = _shift_count(code, right)
    count = select(compare(ast.Lt, count, Static(64)), count, Static(63))
    return Number(INT, f"(i64.shr_s {as_int(left)} {as_int(count)})")


def _shift_count(code: Code, count: Value) -> Value:
    """Python rejects a negative count, where WebAssembly takes any count modulo 64."""
    count = code.keep(count)
    constant = constant_int(count)
    if constant is None or constant < 0:
        code.trap_if(f"(i64.lt_s {as_int(count)} (i64.const 0))")
    return count


ROUNDING_AND_SHIFTING: dict[type[ast.AST], Callable[[Code, Value, Value], Value]] = {
    ast.Div: _divide,
    ast.FloorDiv: _floor_divide,
    ast.Mod: _modulo,
    ast.LShift: _shift_left,
    ast.RShift: _shift_right,
}
