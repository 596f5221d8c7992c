"""Gets a program's text from wherever it has survived: a text file, a .PTC file or QR codes."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrovm import charset, files
from retrovm.errors import Diagnostic, RetroError, SourceError
from retrovm.ptc import formats, qr
from retrovm.ptc.shelf import Shelf

SUFFIXES = (".bas", ".txt", ".ptc")
MAX_LINES = 30_000
MAX_LINE_LENGTH = 1000
MAX_CHARACTERS = 1_500_000
MAX_CHAINED_CHARACTERS = 1_000_000
# EXEC as a statement, and the name if that is written out.
_EXEC = re.compile(
    r"""^(?:[^"']|"[^"]*")*?(?<![\w@$])EXEC(?![\w$])\s*(?:"(?:PRG\w*:)?(\w+)(?:"\s*(?!\+)|$))?""",
    re.IGNORECASE,
)


class Listing(NamedTuple):
    """A program's text, and what came packaged with it."""

    name: str  # as PRGNAME$ gives it
    file: str
    lines: list[str]
    package: dict[str, bytes]
    mask: int = 0


def is_basic(path: Path, data: bytes) -> bool:
    is_binary = formats.is_ptc(data) or qr.is_image(data)
    return is_binary or path.suffix.lower() in SUFFIXES or files.is_folder(path)


def read(paths: list[Path], inputs: list[Path]) -> list[Listing]:
    """A program, and then those that it can reach by EXEC. Several paths are its QR images."""
    inputs += paths
    listings = [_read_one(paths)]
    shelf, tried, room = None, {listings[0].name}, MAX_CHAINED_CHARACTERS
    for listing in listings:
        wanted = _chained_names(listing)
        if not wanted:
            continue
        shelf = shelf or Shelf.around(paths, lambda _: None)
        beside = files.children(paths[0].parent)
        texts = {
            formats.name_for(str(path)): path for path in beside if path.suffix.lower() == ".bas"
        }
        if "" in wanted:
            wanted = {name for kind, name in shelf.names if kind == "PRG"} | texts.keys()
        for name in sorted(wanted - tried):
            tried.add(name)
            with suppress(RetroError):  # then the EXEC fails, as for a file that is not there
                if name in texts:
                    inputs.append(texts[name])
                    other = _read_one([texts[name]])
                elif file := shelf.get("PRG", name):
                    other = _from_file(file, paths[0].with_name(f"{name}.PTC"))._replace(name=name)
                else:
                    continue
                if (size := sum(map(len, other.lines))) <= room:
                    listings.append(other)
                    room -= size
    inputs += shelf.paths if shelf else []
    return listings


def _chained_names(listing: Listing) -> set[str]:
    """With "" among them if a name is worked out at run time."""
    names = set()
    for line in listing.lines:
        while "EXEC" in line.upper() and (match := _EXEC.match(line)):
            names.add((match[1] or "").upper())
            line = line[match.end() :]
    return names


def _read_one(paths: list[Path]) -> Listing:
    first = paths[0]
    others = [p for p in paths if not (files.is_folder(p) or qr.is_image(files.read_head(p, 12)))]
    if not others:
        return _from_file(_only_program(qr.read_images(paths), first), first)
    data = files.read_bytes(others[0])
    if len(paths) > 1:
        raise RetroError(f"{others[0]}: only QR images can come as several; name an output with -o")
    if formats.is_ptc(data):
        return _from_file(_only_program([formats.parse(data, str(first))], first), first)
    return from_text(files.decode_text(data, str(first)), str(first))


def from_text(text: str, file: str = "program.bas") -> Listing:
    _check_size(file, len(text), text.count("\n"))
    return _checked(Listing(formats.name_for(file), file, files.split_lines(text), {}))


def _check_size(file: str, characters: int, lines: int) -> None:
    if lines > MAX_LINES or characters > MAX_CHARACTERS:
        limits = f"{MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters"
        raise RetroError(f"{file}: too large; BASIC is limited to {limits}")


def _checked(listing: Listing) -> Listing:
    _check_size(listing.file, sum(map(len, listing.lines)), len(listing.lines))
    for number, line in enumerate(listing.lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            message = f"a line has at most {MAX_LINE_LENGTH} characters"
            raise SourceError(
                [Diagnostic(listing.file, number, MAX_LINE_LENGTH + 1, line, message)]
            )
    return listing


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
    _check_size(str(path), 0, len(program.lines))
    lines = [charset.decode(line) for line in program.lines]
    return _checked(Listing(file.name, str(path), lines, formats.unpack(file), program.mask))
