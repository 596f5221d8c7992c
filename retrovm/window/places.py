"""A key as the host reports it, and the places of the keys that layouts move about."""

from typing import NamedTuple

# Each row's keys, by what they are on a US keyboard.
_ROWS = (
    "1 2 3 4 5 6 7 8 9 0 minus equal",
    "q w e r t y u i o p bracketleft bracketright",
    "a s d f g h j k l semicolon apostrophe quoteleft",
    "backslash z x c v b n m comma period slash",
)
PLACES = " ".join(_ROWS).split()

# A PC keyboard counts along those rows, and Windows and X11 pass its numbers on.
_PC_ROW_STARTS = (2, 16, 30, 43)
PC_PLACES = {
    code: place
    for start, row in zip(_PC_ROW_STARTS, _ROWS, strict=True)
    for code, place in enumerate(row.split(), start)
}

_MAC_ROWS = (
    (18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24),
    (12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30),
    (0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39, 50),
    (42, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44),
)
MAC_PLACES = {
    code: place
    for codes, row in zip(_MAC_ROWS, _ROWS, strict=True)
    for code, place in zip(codes, row.split(), strict=True)
}


class HostKey(NamedTuple):
    code: int  # The host's number for the key itself, which no modifier or layout changes.
    name: str  # What the layout calls it.
    place: str | None = None
    shifted_name: str | None = None  # What it is called instead, because Shift is down.

    def __str__(self) -> str:
        if self.place in (None, self.name):
            return self.name
        return f"{self.name} (place:{self.place})"
