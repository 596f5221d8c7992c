"""What the debugger's operators do to whole numbers, BASIC's fractions, and strings."""

import math
import operator
from collections.abc import Callable

from retrovm.assembler import grammar
from retrovm.basic.values import Value
from retrovm.debugger.slots import whole
from retrovm.errors import RetroError

MAX_MAGNITUDE = 2**64

_PREFIX: dict[str, Callable[..., Value]] = {
    "-": operator.neg,
    "~": operator.inv,
    "!": operator.not_,
}
_BINARY: dict[str, Callable[..., Value]] = {
    **grammar.OPERATIONS,
    # Shifts count modulo 32, as the machine's do.
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
    # These two are BASIC's, which drop fractions.
    "or": lambda a, b: math.floor(a) | math.floor(b),
    "and": lambda a, b: math.floor(a) & math.floor(b),
}
_NEED_WHOLE_NUMBERS = frozenset({"|", "^", "&", "<<", ">>", "~"})


def prefix(sign: str, value: Value) -> Value:
    return _checked(sign, _PREFIX[sign], [value])


def binary(sign: str, left: Callable[[], Value], right: Callable[[], Value]) -> Value:
    """The operands come as functions, since && and || may not need the second."""
    if sign == "&&":
        return 1 if left() and right() else 0
    if sign == "||":
        return 1 if left() or right() else 0
    return _checked(sign, _BINARY[sign], [left(), right()])


def _checked(sign: str, operation: Callable[..., Value], values: list[Value]) -> Value:
    # Python would repeat the string, perhaps billions of times.
    if sign == "*" and any(isinstance(value, str) for value in values):
        raise RetroError("'*' does not work on these")
    if sign in _NEED_WHOLE_NUMBERS:
        values = [whole(value) for value in values]
    try:
        result = operation(*values)
    except ZeroDivisionError:
        raise RetroError("division by zero") from None
    except TypeError:
        raise RetroError(f"'{sign}' does not work on these") from None
    if not isinstance(result, str) and not -MAX_MAGNITUDE < result < MAX_MAGNITUDE:
        raise RetroError("the result is too large")
    return int(result) if isinstance(result, bool) else result
