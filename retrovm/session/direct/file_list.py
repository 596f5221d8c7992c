"""What a typed FILES prints."""

from collections.abc import Collection
from itertools import groupby

from retrovm.devices.host import FileName
from retrovm.devices.screens import COLUMNS, ROWS

PAGE_ROWS = ROWS - 3  # The question, OK and the cursor take a row each.
NAME_COLUMNS = 11
MORE = "- Enter or button A shows more -"


def pages(names: Collection[FileName], kinds: str) -> list[list[str]]:
    """One name a row, as on the handheld, or in columns if that would not fit on the screen."""
    wanted = sorted(file for file in names if file[0] in kinds.upper() or not kinds)
    rows = [row for kind, name in wanted for row in _folded(f"{kind}:{name}")]
    if len(rows) > PAGE_ROWS:
        rows = []
        for kind, group in groupby(wanted, key=lambda file: file[0]):
            of_kind = [name for _, name in group]
            rows += [f"{kind}: ({len(of_kind)})", *_in_columns(of_kind)]
    found = [rows[start : start + PAGE_ROWS] for start in range(0, len(rows) or 1, PAGE_ROWS)]
    return [[*page, MORE] for page in found[:-1]] + found[-1:]


def _in_columns(names: list[str]) -> list[str]:
    rows: list[str] = []
    for name in names:
        start = (len(rows[-1]) // NAME_COLUMNS + 1) * NAME_COLUMNS if rows else COLUMNS
        if start + len(name) <= COLUMNS:
            rows[-1] = rows[-1].ljust(start) + name
        else:
            rows += _folded(name)
    return rows


def _folded(text: str) -> list[str]:
    return [text[start : start + COLUMNS] for start in range(0, len(text), COLUMNS)]
