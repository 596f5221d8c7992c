"""The assembler: source text in, ROM out. docs/assembly.md describes the language."""

from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.defines import Defines
from retrovm.assembler.lexer import Report
from retrovm.assembler.linker import Linker
from retrovm.assembler.parser import SourceParser
from retrovm.assembler.program import ParsedProgram
from retrovm.assembler.source_files import SourceFiles
from retrovm.assembler.testing import EXPECT_KEY
from retrovm.errors import Warn
from retrovm.rom import Rom
from retrovm.system import collector, progress


class TestCase(NamedTuple):
    """To run it, start a fresh machine on `dataclasses.replace(rom, entry=case.entry)`."""

    name: str
    entry: int
    budget: int | None  # in cycles
    file: str  # as in messages: the path as the user gave it
    line: int
    end: int  # the address of the `halt` that `.endtest` makes


class TestBuild(NamedTuple):
    rom: Rom
    cases: tuple[TestCase, ...]
    # The code of `expect`. If its cells differ, it ends at a `fail`, with this on the stack:
    # ( got wanted address length ).
    expect: range


def assemble(
    source: str | Path,
    *,
    path: Path | None = None,
    defines: Defines | None = None,
    warn: Warn = lambda _: None,
    files: SourceFiles | None = None,
) -> Rom:
    """Assemble text, or the file at a Path. Raises SourceError with every mistake found.

    For text, `path` names it in messages and says where includes are. `defines` gives constants,
    as `-D` does. `warn` is called with each warning, also when the build then fails. Every file
    is read through `files`, which then lists them.
    """
    return _build(source, path, defines, warn, files, with_tests=False)[1]


def assemble_tests(
    source: str | Path,
    *,
    path: Path | None = None,
    defines: Defines | None = None,
    warn: Warn = lambda _: None,
    files: SourceFiles | None = None,
) -> TestBuild:
    """Like `assemble`, but the ROM has the `.test` blocks too."""
    program, rom = _build(source, path, defines, warn, files, with_tests=True)
    if not program.tests:
        return TestBuild(rom, (), range(0))
    cases = []
    for name, _, budget, opener, start, end in program.tests:
        assert start.value is not None and end.value is not None
        line = opener.line.site
        cases.append(TestCase(name, start.value, budget, line.file.shown, line.number, end.value))
    expect = program.names.library[EXPECT_KEY].value
    assert expect is not None
    return TestBuild(rom, tuple(cases), range(expect, rom.length))  # It is assembled last.


def _build(
    source: str | Path,
    path: Path | None,
    defines: Defines | None,
    warn: Warn,
    files: SourceFiles | None,
    with_tests: bool,
) -> tuple[ParsedProgram, Rom]:
    files, defines = files or SourceFiles(), defines or {}
    if isinstance(source, Path):
        path, (source, encoding) = source, files.read_text(source)
        if encoding:
            warn(f"{path}: reading the text as {encoding}")
    report = Report()
    try:
        with collector.paused(), progress.task():
            program = SourceParser(report, files).parse(source, path, defines, with_tests)
            return program, Linker(program, report).link()
    finally:
        for warning in report.warnings:
            warn(warning)
