"""Assembles a source for an editor, which wants all that was learned even when there is no ROM."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.lexer import MAX_ERRORS, MAX_WARNINGS, Mistake, Report, Token
from retrovm.assembler.linker import Linker
from retrovm.assembler.notes import Notes
from retrovm.assembler.parser import SourceParser
from retrovm.assembler.program import ParsedProgram
from retrovm.assembler.source_files import SourceFiles
from retrovm.errors import SourceError


class PartialBuild(NamedTuple):
    program: ParsedProgram
    notes: Notes
    errors: list[tuple[Token, str]]
    warnings: list[tuple[Token, str]]


class _TokenReport(Report):
    """Keeps the token of each mistake, and lets the parser read on however many there are."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[tuple[Token, str]] = []
        self.token_warnings: list[tuple[Token, str]] = []
        self.is_reading = True

    @property
    def has_errors(self) -> bool:
        return bool(self.errors)

    def warn(self, token: Token, message: str) -> None:
        if len(self.token_warnings) < MAX_WARNINGS:
            self.token_warnings.append((token, message))

    def add(self, mistake: Mistake) -> None:
        if len(self.errors) < MAX_ERRORS:
            self.errors.append((mistake.token, str(mistake)))
        elif not self.is_reading:
            self.finish()

    def finish(self) -> None:
        if self.errors:
            raise SourceError([])


def partial_build(path: Path, files: SourceFiles) -> PartialBuild:
    """Raises RetroError only for a source that cannot be read, or is too large to begin on."""
    source = files.read_text(path).text
    report, notes = _TokenReport(), Notes()
    parser = SourceParser(report, files, notes=notes)
    with suppress(SourceError):
        parser.parse(source, path, {}, with_tests=True)
    program = parser.program
    report.is_reading = False
    if program.names.is_complete:
        with suppress(SourceError):
            Linker(program, report, notes).link()
    return PartialBuild(program, notes, report.errors, report.token_warnings)
