"""A program's text, from a text file or a Petit Computer file, held to BASIC's limits."""

from collections.abc import Iterator
from typing import NamedTuple

from retrovm import charset
from retrovm.devices.host import ProgramSave
from retrovm.errors import Diagnostic, RetroError, SourceError
from retrovm.formats import listing as handheld_listing
from retrovm.formats import ptc, tidy
from retrovm.formats.text import decode, split_lines

MAX_LINES = 30_000
MAX_LINE_LENGTH = 1000
MAX_CHARACTERS = 1_500_000


class Listing(NamedTuple):
    """A program's text, and what came packaged with it."""

    name: str  # as PRGNAME$ gives it
    file: str
    lines: list[str]
    package: dict[str, bytes]
    mask: int = 0
    notes: tuple[str, ...] = ()  # These tell the user what was guessed, and what EXEC cannot reach.
    exec_names: tuple[str, ...] = ()  # EXEC reaches it by these.

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def from_saved_text(data: bytes, file: str) -> Listing:
    """From a text file as a PC or a web page left it."""
    check_size(file, len(decode(data, file).text), 0)  # Tidying a huge file would take long.
    tidied = tidy.read(data, file)
    listing = from_text(tidied.text, file)
    if complaint := handheld_listing.pasted_numbers(listing.lines, file):
        raise SourceError([complaint])
    return listing._replace(notes=tidied.notes)


def from_ptc(program_file: ptc.File, file: str) -> Listing:
    program = ptc.read_program(program_file)
    check_size(file, 0, len(program.lines))
    lines = [charset.decode(line) for line in program.lines]
    package = ptc.unpack(program_file)
    return _checked(Listing(program_file.name, file, lines, package, program.mask))


def to_ptc(listing: Listing, request: ProgramSave) -> ptc.File:
    """Raises RetroError for a character that the console lacks, or a mask that is too large."""
    package = listing.package
    if request.mask is not None:
        package = {name: request.content_of(name) for name in _resources_in(request.mask)}
    payloads = {
        name: ptc.from_memory(ptc.kind_of(name), content) for name, content in package.items()
    }
    # Whatever retrovm runs can be saved, even if its lines are too long for a handheld.
    lines = handheld_listing.from_text(listing.text, listing.file, force=True)
    return ptc.program_file(request.name, ptc.ProgramBody(lines, payloads))


def _resources_in(mask: int) -> list[str]:
    if mask >> len(ptc.PACKAGE_BITS):
        raise RetroError(f"the package mask {mask:X} names resources that do not exist")
    return [name for bit, name in enumerate(ptc.PACKAGE_BITS) if mask >> bit & 1]


def from_text(text: str, file: str = "program.bas") -> Listing:
    check_size(file, len(text), text.count("\n"))
    name = ptc.name_for(file)
    return _checked(Listing(name, file, split_lines(text), {}, exec_names=(name,)))


def check_size(file: str, characters: int, lines: int) -> None:
    if lines > MAX_LINES or characters > MAX_CHARACTERS:
        limits = f"{MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters"
        raise RetroError(f"{file}: too large; BASIC is limited to {limits}")


def _checked(listing: Listing) -> Listing:
    check_size(listing.file, sum(map(len, listing.lines)), len(listing.lines))
    if complaint := next(long_lines(listing), None):
        raise SourceError([complaint])
    return listing


def long_lines(listing: Listing) -> Iterator[Diagnostic]:
    for number, line in enumerate(listing.lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            message = f"a line has at most {MAX_LINE_LENGTH} characters"
            yield Diagnostic(listing.file, number, MAX_LINE_LENGTH + 1, line, message)
