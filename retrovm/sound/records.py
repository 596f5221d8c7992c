"""How the mixer keeps samples and its own state in memory."""

import ctypes
from typing import Any, TypeVar

from retrovm.devices.base import Record

Kind = TypeVar("Kind", bound=type[Record])


def with_fields(record: Kind) -> Kind:
    """Give a record that no ROM sees a field for each of its annotations, `int` or `float`."""
    c_types: dict[type, Any] = {int: ctypes.c_int32, float: ctypes.c_double}
    record._fields_ = [(name, c_types[kind]) for name, kind in record.__annotations__.items()]
    return record


class Sample(Record):
    value: int
    _fields_ = (("value", ctypes.c_int16),)


@with_fields
class Pair(Record):
    """One moment of a mix."""

    left: float
    right: float
