"""The assembler: source text in, ROM out. docs/assembly.md describes the language."""

from pathlib import Path

from retrovm.assembler.defines import Defines
from retrovm.assembler.lexer import Report
from retrovm.assembler.linker import Linker
from retrovm.assembler.parser import SourceParser
from retrovm.assembler.source_files import SourceFiles
from retrovm.errors import Warn
from retrovm.rom import Rom
from retrovm.system import collector, progress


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
    files, defines = files or SourceFiles(), defines or {}
    if isinstance(source, Path):
        path, (source, encoding) = source, files.read_text(source)
        if encoding:
            warn(f"{path}: reading the text as {encoding}")
    report = Report()
    try:
        with collector.paused(), progress.task():
            program = SourceParser(report, files).parse(source, path, defines)
            return Linker(program, report).link()
    finally:
        for warning in report.warnings:
            warn(warning)
