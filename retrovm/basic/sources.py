"""Gets a program's text from wherever it has survived: a text file, a .PTC file or QR codes."""

import os
from pathlib import Path
from typing import NamedTuple

from retrovm import charset, files
from retrovm.errors import RetroError
from retrovm.ptc import formats, qr

SUFFIXES = (".bas", ".txt", ".ptc")


class Listing(NamedTuple):
    """A program's text, and what came packaged with it."""

    name: str  # as PRGNAME$ gives it
    file: str
    lines: list[str]
    package: dict[str, bytes]
    mask: int = 0


def is_basic(path: Path, data: bytes) -> bool:
    is_binary = formats.is_ptc(data) or qr.is_image(data)
    return is_binary or path.suffix.lower() in SUFFIXES or os.path.isdir(path)  # noqa: PTH112


def read(paths: list[Path], inputs: list[Path]) -> list[Listing]:
    """Several paths are the images of one program."""
    inputs += paths
    first = paths[0]
    data = b"" if os.path.isdir(first) else files.read_bytes(first)  # noqa: PTH112
    if len(paths) > 1 or qr.is_image(data) or os.path.isdir(first):  # noqa: PTH112
        return [_from_file(_only_program(qr.read_images(paths), first), first)]
    if formats.is_ptc(data):
        return [_from_file(_only_program([formats.parse(data, str(first))], first), first)]
    return [from_text(files.decode_text(data, str(first)), str(first))]


def from_text(text: str, file: str = "program.bas") -> Listing:
    return Listing(formats.name_for(file), file, files.split_lines(text), {})


def _only_program(found: list[formats.File], path: Path) -> formats.File:
    programs = [file for file in found if file.kind == "PRG"]
    if len(programs) > 1:
        names = ", ".join(file.name for file in programs)
        raise RetroError(f"{path}: there are several programs here ({names}); name one's images")
    if not programs:
        held = ", ".join(f"{file.kind}:{file.name}" for file in found) or "nothing"
        raise RetroError(f"{path}: this holds {held}, and no program")
    return programs[0]


def _from_file(file: formats.File, path: Path) -> Listing:
    program = formats.read_program(file)
    package = {
        name: formats.to_memory(formats.kind_of(name), payload)
        for name, payload in program.package.items()
    }
    lines = [charset.decode(line) for line in program.lines]
    return Listing(file.name, str(path), lines, package, program.mask)
