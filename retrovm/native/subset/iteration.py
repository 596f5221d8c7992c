"""What a `for` can run over. Each comes down to a count, and a way to get the item at an index."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from retrovm.native.subset import sequences
from retrovm.native.subset.code import Code
from retrovm.native.subset.expressions import Expressions
from retrovm.native.subset.operators import binary, compare, select
from retrovm.native.subset.values import (
    INT,
    ONE,
    ZERO,
    Number,
    Static,
    Tuple,
    Unsupported,
    Value,
    as_int,
    constant_int,
)


class Items(NamedTuple):
    length: Value  # It is unsigned, since a range can have more items than the largest int.
    at: Callable[[Value], Value]


def items_to_visit(expressions: Expressions, node: ast.expr) -> Items:
    code = expressions.code
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        function = expressions.value(node.func)
        if function == Static(range) and 1 <= len(node.args) <= 3 and not node.keywords:
            return _range(code, [code.keep(bound) for bound in expressions.spread(node.args)])
        if function == Static(reversed) and len(node.args) == 1 and not node.keywords:
            return _reversed(code, items_to_visit(expressions, node.args[0]))
        if function == Static(enumerate):
            return _enumerate(expressions, node)
        if function == Static(zip):
            return _zip(expressions, node)
    sequence = code.keep(expressions.value(node))
    length = Static(sequences.length_of(sequence))
    return Items(length, lambda index: sequences.read(code, sequence, index))


def _range(code: Code, arguments: list[Value]) -> Items:
    match arguments:
        case [stop]:
            start: Value = ZERO
            step: Value = ONE
        case [start, stop]:
            step = ONE
        case [start, stop, step]:
            pass
        case _:
            raise Unsupported("a range takes one, two or three arguments")
    is_rising = compare(ast.Gt, step, ZERO)
    low = code.keep(select(is_rising, start, stop))
    high = code.keep(select(is_rising, stop, start))
    length = f"(i64.sub {as_int(high)} {as_int(low)})"
    if constant_int(step) not in (1, -1):
        # A step of zero makes the division trap.
        stride = as_int(select(is_rising, step, binary(code, ast.Sub, ZERO, step)))
        steps = code.compute(INT, f"(i64.div_u (i64.sub {length} (i64.const 1)) {stride})")
        length = f"(i64.add {steps.code} (i64.const 1))"
    return Items(
        code.keep(select(compare(ast.Lt, low, high), Number(INT, length), ZERO)),
        lambda index: binary(code, ast.Add, start, binary(code, ast.Mult, index, step)),
    )


def _reversed(code: Code, items: Items) -> Items:
    last = binary(code, ast.Sub, items.length, ONE)
    return Items(items.length, lambda index: items.at(binary(code, ast.Sub, last, index)))


def _enumerate(expressions: Expressions, node: ast.Call) -> Items:
    code = expressions.code
    match node.args, node.keywords:
        case [inner], []:
            first: ast.expr = ast.Constant(0)
        case ([inner, first], []) | ([inner], [ast.keyword("start", first)]):
            pass
        case _:
            raise Unsupported("enumerate takes a sequence, and perhaps a start")
    items = items_to_visit(expressions, inner)
    start = code.keep(Number(INT, as_int(expressions.value(first))))

    def pair(index: Value) -> Value:
        return Tuple(tuple, (binary(code, ast.Add, start, index), items.at(index)))

    return Items(items.length, pair)


def _zip(expressions: Expressions, node: ast.Call) -> Items:
    columns = [items_to_visit(expressions, argument) for argument in node.args]
    lengths = {constant_int(column.length) for column in columns}
    if len(lengths) != 1 or None in lengths:
        raise Unsupported("zip takes tuples, tables or arrays of one length")
    return Items(
        columns[0].length, lambda index: Tuple(tuple, tuple(column.at(index) for column in columns))
    )
