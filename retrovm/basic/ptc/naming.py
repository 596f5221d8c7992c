"""Which of several files answers to a name. The most exact wins, and a tie is never hidden."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, TypeVar

from retrovm.basic.ptc import formats
from retrovm.common.errors import RetroError, Warn

Content = TypeVar("Content")


class Fit(IntEnum):
    """How well a file answers to a name, from best to worst."""

    GIVEN = 0  # The file is in the QR images that the user named.
    EXACT = 1  # The name is the file's name on disk, and no header says otherwise.
    RENAMED = 2  # The name is the file's name on disk, though its header has another.
    HEADER = 3  # Only the header has the name, as in "LV (old).PTC".
    STEM = 4  # The name is the file's name on disk, less a suffix such as .bak.
    SHORTENED = 5  # The name on disk fits once it is cut to eight letters, digits and underscores.


class Candidate(NamedTuple):
    fit: Fit
    path: Path
    file: formats.File | None = None  # Only a file from QR codes has been read already.


def names_of(path: Path, kind: str, header_name: str | None, is_qr: bool = False) -> dict[str, Fit]:
    """Every name that a file answers to."""
    # `convert` adds a resource's kind to the name of a file, and a number to that of a QR code.
    stem = re.sub(r"-[0-9]{3}$", "", path.stem) if is_qr else path.stem
    stem = stem.upper().removesuffix(f"-{kind}")
    if is_qr and header_name is not None:
        return {header_name: Fit.EXACT if stem == header_name else Fit.HEADER}
    names = {formats.name_for(str(path)): Fit.SHORTENED, stem: Fit.STEM}
    if header_name is not None:
        names[header_name] = Fit.HEADER
    if path.suffix.lower() in (".ptc", ".bas"):
        names[stem] = Fit.EXACT if header_name in (None, stem) else Fit.RENAMED
    return names


def choose(
    name: str, candidates: Sequence[Candidate], read: Callable[[Candidate], Content], warn: Warn
) -> tuple[Candidate, Content]:
    """The file that a name means, and its content. Copies of one file are no tie."""
    fit = min(candidate.fit for candidate in candidates)
    best = [candidate for candidate in candidates if candidate.fit == fit]
    chosen, content = best[0], read(best[0])
    if any(read(other) != content for other in best[1:]):
        listed = " or ".join(str(candidate.path) for candidate in best)
        differ_in_case = len({candidate.path.name.lower() for candidate in best}) == 1
        as_spelt = [candidate for candidate in best if candidate.path.stem == name]
        if not differ_in_case or len(as_spelt) != 1:
            raise RetroError(f"{name} could mean {listed}, so none is used; rename or remove one")
        chosen, content = as_spelt[0], read(as_spelt[0])
        warn(f"{name} could mean {listed}; using {chosen.path}")
    elif fit == Fit.SHORTENED:
        warn(f"no file is called exactly {name}; using {chosen.path}")
    elif fit == Fit.RENAMED:
        for other in candidates:
            if other.fit == Fit.HEADER:
                warn(f"{other.path} is called {name} in its header; using {chosen.path}")
    return chosen, content
