"""How the mixer keeps samples in memory."""

import ctypes

from retrovm.devices.base import Record, with_fields


class Sample(Record):
    value: int
    _fields_ = (("value", ctypes.c_int16),)


@with_fields
class Pair(Record):
    """One moment of a mix."""

    left: float
    right: float
