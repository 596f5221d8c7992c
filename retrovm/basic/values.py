"""BASIC's values, and how they lie in memory. library/basic/arrays.asm must agree."""

from fractions import Fraction

from retrovm.devices.maths import ONE

MAX_STRING = 256
MAX_ELEMENTS = 262_144
MAX_STRINGS = 4096
MAX_NAMES = 2048

# A string variable is a cell for its length, and then room for its characters.
# An array is four cells: its length if it has one dimension, its two sizes if it has two, and the
# address of its elements, or 0 before it is made.
ARRAY_BYTES = 16
# An element of a string array is 0, or the number of its slot in the pool × 512 + its length.
SLOT_SHIFT = 9
POOL_SYMBOL = "string_pool.slots"  # no BASIC name has a dot


def from_decimal(text: str) -> int:
    """Literals are cut to 12 bits of fraction, not rounded."""
    return int(Fraction(text) * ONE)
