"""Tuples, constant tables and local arrays: their lengths, their items and their comparison."""

import ast
import builtins
import operator
from collections.abc import Iterable

from retrovm.native.subset import operators
from retrovm.native.subset.code import Code
from retrovm.native.subset.data import NUMBER_BYTES, is_sequence, read_table
from retrovm.native.subset.values import (
    BOOL,
    FALSE,
    FLOAT,
    INT,
    ONE,
    TRUE,
    ZERO,
    Array,
    Number,
    Static,
    Table,
    Tuple,
    Unsupported,
    Value,
    as_address,
    as_int,
    as_type,
    constant_int,
    describe,
    map_numbers,
    numbers_in,
    shape_of,
    stored_type,
    type_of,
)

LONGEST_UNROLLED_SEARCH = 16


def length_of(sequence: Value) -> int:
    if isinstance(sequence, Tuple):
        return len(sequence.items)
    if isinstance(sequence, Table | Array):
        return sequence.length
    if isinstance(sequence, Static) and is_sequence(sequence.value):
        return len(sequence.value)
    raise Unsupported(f"a tuple, table or array is needed, not {describe(sequence)}")


def items_of(code: Code, sequence: Value) -> list[Value]:
    return [read(code, sequence, Static(index)) for index in range(length_of(sequence))]


def get_item(code: Code, sequence: Value, index: Value) -> Value:
    if operators.is_constant(sequence) and operators.is_constant(index):
        return operators.fold(code, operator.getitem, sequence, index)
    return read(code, sequence, _checked_index(code, sequence, index))


def read(code: Code, sequence: Value, index: Value) -> Value:
    """The item at an index that is known to be inside the sequence."""
    position = constant_int(index)
    match sequence:
        case Static() if position is not None:
            return Static(sequence.value[position])
        case Static(range(start=start, step=step)):
            offset = operators.binary(code, ast.Mult, index, Static(step))
            return operators.binary(code, ast.Add, Static(start), offset)
        case Static():
            return read_table(code.data.table(sequence), index)
        case Table():
            return read_table(sequence, index)
        case Tuple() if position is not None:
            return sequence.items[position]
        case Tuple():
            return _choose(code, sequence, index)
        case Array():
            load = "load8_u" if sequence.kind is bytearray else "load"
            type_ = sequence.item.type
            return code.compute(type_, f"({type_}.{load} {_place_in(sequence, index)})")
    raise AssertionError(sequence)


def set_item(code: Code, array: Value, index: Value, value: Value) -> None:
    if not isinstance(array, Array):
        raise Unsupported("only the items of a local array can be assigned")
    if shape_of(value) != array.item:
        raise Unsupported(f"this array cannot hold {describe(value)}")
    place = _place_in(array, _checked_index(code, array, index))
    if array.kind is bytearray:
        _check_byte(code, value)
        code.emit(f"(i64.store8 {place} {as_int(value)})")
    else:
        code.emit(f"({array.item.type}.store {place} {as_type(value, array.item.type)})")


def new_array(code: Code, kind: type, zero: Value, length: Value) -> Array:
    count = constant_int(length)
    if count is None or count < 0:
        raise Unsupported("the size of an array must be a constant")
    if not isinstance(zero, Static) or repr(zero.value) not in ("0", "0.0", "False"):
        raise Unsupported("an array must start as zeros")
    size = count if kind is bytearray else count * NUMBER_BYTES
    address = code.data.reserve(size)
    code.emit(f"(call $subset.fill (i32.const {address}) (i32.const 0) (i32.const {size}))")
    return Array(kind, Number(stored_type(zero), ""), count, address)


def _checked_index(code: Code, sequence: Value, index: Value) -> Value:
    length = length_of(sequence)
    position = constant_int(index)
    if length == 0 or (position is not None and not -length <= position < length):
        code.trap()
    if position is not None:
        return Static(position % length)
    index = code.keep(index)
    code.trap_if(f"(i64.ge_u {as_int(index)} (i64.const {length}))")
    return index


def _check_byte(code: Code, value: Value) -> None:
    code.trap_if(f"(i64.gt_u {as_int(value)} (i64.const 255))")


def _place_in(array: Array, index: Value) -> str:
    """The operands by which a load or a store finds an item."""
    stride = 1 if array.kind is bytearray else NUMBER_BYTES
    return f"offset={array.address} (i32.mul {as_address(index)} (i32.const {stride}))"


def _choose(code: Code, options: Tuple, index: Value) -> Value:
    """An item of a tuple that is in locals, and so has no address."""
    items = [code.data.lower(item) for item in options.items]
    if not items:
        code.trap()  # This is the body of a loop over nothing.
    if len({shape_of(item) for item in items}) != 1:
        raise Unsupported("to be chosen at run time, the items of a tuple must have one type")
    chosen = numbers_in(items[0])
    for position, item in enumerate(items[1:], start=1):
        is_this = operators.compare(ast.Eq, index, Static(position))
        pairs = zip(numbers_in(item), chosen, strict=True)
        chosen = [operators.select(is_this, this, earlier) for this, earlier in pairs]
    return map_numbers(items[0], lambda _: chosen.pop(0))


def are_equal(code: Code, left: Value, right: Value) -> Value:
    """Compare two numbers, or two tuples item by item."""
    if operators.is_constant(left) and operators.is_constant(right):
        return operators.fold(code, operator.eq, left, right)
    if not (is_tuple(left) and is_tuple(right)):
        return operators.compare(ast.Eq, left, right)
    if length_of(left) != length_of(right):
        return FALSE
    pairs = zip(items_of(code, left), items_of(code, right), strict=True)
    return combine(code, ast.BitAnd, TRUE, (_items_match(code, a, b) for a, b in pairs))


def is_tuple(value: Value) -> bool:
    if isinstance(value, Static):
        return isinstance(value.value, tuple)
    return isinstance(value, Tuple | Table) and issubclass(value.kind, tuple)


def _items_match(code: Code, left: Value, right: Value) -> Value:
    # Inside a sequence, Python takes a NaN to equal itself if it is the very same object.
    if type_of(left) == type_of(right) == FLOAT:
        raise Unsupported("floats can be compared only one by one")
    return are_equal(code, left, right)


def contains(code: Code, sequence: Value, wanted: Value) -> Value:
    if operators.is_constant(sequence) and operators.is_constant(wanted):
        return operators.fold(code, operator.contains, sequence, wanted)
    wanted = code.keep(wanted)
    length = length_of(sequence)
    match sequence:
        case Static(range(start=start, step=1)) if type_of(wanted) == INT:
            distance = as_int(operators.binary(code, ast.Sub, wanted, Static(start)))
            return Number(BOOL, f"(i64.lt_u {distance} {as_int(Static(length))})")
        case Static(bytes()) | Table(kind=builtins.bytes) | Array(kind=builtins.bytearray):
            _check_byte(code, wanted)
    if length <= LONGEST_UNROLLED_SEARCH or isinstance(sequence, Tuple):
        matches = (_items_match(code, item, wanted) for item in items_of(code, sequence))
        return combine(code, ast.BitOr, FALSE, matches)
    return _search(code, sequence, wanted)


def _search(code: Code, sequence: Value, wanted: Value) -> Value:
    length = length_of(sequence)
    counter = "index of a search"
    code.variables[counter] = ZERO
    with code.block() as search, code.loop([counter]):
        index = code.variables[counter]
        code.leave_if(operators.compare(ast.Eq, index, Static(length)), search, FALSE)
        code.leave_if(_items_match(code, read(code, sequence, index), wanted), search, TRUE)
        code.variables[counter] = operators.binary(code, ast.Add, index, ONE)
    del code.variables[counter]
    return search.value


def combine(code: Code, op: type[ast.AST], first: Value, others: Iterable[Value]) -> Value:
    """Put an operator between all the values."""
    result = first
    for value in others:
        result = operators.binary(code, op, result, value)
    return result
