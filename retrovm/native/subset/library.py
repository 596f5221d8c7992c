"""The built-in functions, and those of `math`, that the subset knows."""

import ast
import inspect
import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from retrovm.devices.base import single
from retrovm.native.subset import sequences
from retrovm.native.subset.code import Code
from retrovm.native.subset.operators import binary, compare, fold, is_constant, select, truth
from retrovm.native.subset.values import (
    BOOL,
    FALSE,
    FLOAT,
    INT,
    TRUE,
    ZERO,
    Number,
    Static,
    Tuple,
    Unsupported,
    Value,
    as_float,
    as_int,
    type_of,
)

# These depend on nothing but their arguments, so they can be called during translation.
FOR_CONSTANTS: list[object] = [ord, chr, pow, range, tuple, bytes]


def call(code: Code, function: Any, arguments: list[Value]) -> Value:
    name = getattr(function, "__name__", type(function).__name__)
    if function is bytearray and len(arguments) == 1:
        return sequences.new_array(code, bytearray, ZERO, arguments[0])
    is_from_math = inspect.isbuiltin(function) and function.__module__ == "math"
    if not (is_from_math or function in FOR_CONSTANTS or function in list(FUNCTIONS)):
        raise Unsupported(f"'{name}' is not in the subset")
    if all(is_constant(argument) for argument in arguments):
        return fold(code, function, *arguments)
    if function not in FUNCTIONS:
        raise Unsupported(f"'{name}' works only on constants here")
    try:
        _signature(function).bind(code, *arguments)
    except TypeError:
        raise Unsupported(f"'{name}' cannot take {len(arguments)} arguments here") from None
    return FUNCTIONS[function](code, *map(code.keep, arguments))


@cache
def _signature(function: object) -> inspect.Signature:
    return inspect.signature(FUNCTIONS[function])


def _extreme(beats: type[ast.AST], code: Code, first: Value, *others: Value) -> Value:
    """Like Python, this keeps the earlier of two that are equal or cannot be ordered."""
    candidates = [first, *others] if others else sequences.items_of(code, first)
    if not candidates:
        code.trap()
    best = candidates[0]
    for other in candidates[1:]:
        best = code.keep(select(compare(beats, other, best), other, best))
    return best


def _abs(code: Code, x: Value) -> Value:
    if type_of(x) == FLOAT:
        return Number(FLOAT, f"(f64.abs {as_float(x)})")
    return select(compare(ast.Lt, x, ZERO), binary(code, ast.Sub, ZERO, x), x)


def _divmod(code: Code, left: Value, right: Value) -> Value:
    quotient = code.keep(binary(code, ast.FloorDiv, left, right))
    remainder = binary(code, ast.Sub, left, binary(code, ast.Mult, quotient, right))
    return Tuple(tuple, (quotient, remainder))


def _to_int(rounding: str, code: Code, x: Value) -> Value:
    if type_of(x) != FLOAT:
        return Number(INT, as_int(x))
    return code.compute(INT, f"(i64.trunc_f64_s ({rounding} {as_float(x)}))")


def _bit_length(code: Code, x: Value) -> Value:
    return Number(INT, f"(i64.sub (i64.const 64) (i64.clz {as_int(_abs(code, x))}))")


def _sqrt(code: Code, x: Value) -> Value:
    code.trap_if(f"(f64.lt {as_float(x)} (f64.const 0))")
    return Number(FLOAT, f"(f64.sqrt {as_float(x)})")


def _isqrt(code: Code, x: Value) -> Value:
    return code.compute(INT, f"(call $subset.isqrt {as_int(x)})")


def _copysign(code: Code, x: Value, sign: Value) -> Value:
    return Number(FLOAT, f"(f64.copysign {as_float(x)} {as_float(sign)})")


def _ldexp(code: Code, x: Value, exponent: Value) -> Value:
    """Multiply by a power of two that is made from its bits, and so must be a normal float."""
    biased = f"(i64.add {as_int(exponent)} (i64.const 1023))"
    code.trap_if(f"(i64.ge_u (i64.sub {biased} (i64.const 1)) (i64.const 2046))")
    power = f"(f64.reinterpret_i64 (i64.shl {biased} (i64.const 52)))"
    result = code.compute(FLOAT, f"(f64.mul {as_float(x)} {power})")
    code.trap_if(f"(i32.and {_magnitude_is('eq', result).code} {_magnitude_is('lt', x).code})")
    return result


def _magnitude_is(relation_to_infinity: str, x: Value) -> Number:
    return Number(BOOL, f"(f64.{relation_to_infinity} (f64.abs {as_float(x)}) (f64.const inf))")


def _single(code: Code, x: Value) -> Value:
    return Number(FLOAT, f"(f64.promote_f32 (f32.demote_f64 {as_float(x)}))")


def _sum(code: Code, sequence: Value) -> Value:
    # Only ints, since the way in which floats are summed depends on the version of Python.
    items = [Number(INT, as_int(item)) for item in sequences.items_of(code, sequence)]
    return sequences.combine(code, ast.Add, ZERO, items)


def _any(code: Code, sequence: Value) -> Value:
    return sequences.combine(code, ast.BitOr, FALSE, map(truth, sequences.items_of(code, sequence)))


def _all(code: Code, sequence: Value) -> Value:
    return sequences.combine(code, ast.BitAnd, TRUE, map(truth, sequences.items_of(code, sequence)))


FUNCTIONS: dict[object, Callable[..., Value]] = {
    min: partial(_extreme, ast.Lt),
    max: partial(_extreme, ast.Gt),
    abs: _abs,
    divmod: _divmod,
    len: lambda code, sequence: Static(sequences.length_of(sequence)),
    sum: _sum,
    any: _any,
    all: _all,
    bool: lambda code, x: truth(x),
    float: lambda code, x: Number(FLOAT, as_float(x)),
    int: partial(_to_int, "f64.trunc"),
    round: partial(_to_int, "f64.nearest"),
    int.bit_length: _bit_length,
    math.trunc: partial(_to_int, "f64.trunc"),
    math.floor: partial(_to_int, "f64.floor"),
    math.ceil: partial(_to_int, "f64.ceil"),
    math.sqrt: _sqrt,
    math.isqrt: _isqrt,
    math.copysign: _copysign,
    math.ldexp: _ldexp,
    math.isinf: lambda code, x: _magnitude_is("eq", x),
    math.isfinite: lambda code, x: _magnitude_is("lt", x),
    single: _single,
}
