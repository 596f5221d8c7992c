"""Strings in a standalone module, which has them only to word its faults.

A string is an int there: FIRST_TEXT plus its place in a list that the host keeps. No number in a
message is that low. The list starts with the templates, and the host adds each one that it fills.
"""

from collections.abc import Sequence

from retrovm.native.subset.values import Static, Value

FIRST_TEXT = -(1 << 63)


class Texts:
    def __init__(self) -> None:
        # A template is the pieces between its blanks, so a plain string has one piece.
        self.templates: dict[tuple[str, ...], int] = {}

    def add(self, pieces: Sequence[str]) -> Static:
        return Static(self.templates.setdefault(tuple(pieces), FIRST_TEXT + len(self.templates)))

    def lower(self, value: Value) -> Value:
        """A constant string as its int. Any other value stays as it is."""
        if isinstance(value, Static) and isinstance(value.value, str):
            return self.add([value.value])
        return value
