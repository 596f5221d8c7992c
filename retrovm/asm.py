"""The assembler: source text in, ROM out. docs/assembler.md describes the language."""

from pathlib import Path

from retrovm.assembler.defines import Defines
from retrovm.assembler.lexer import Report
from retrovm.assembler.linker import Linker
from retrovm.assembler.parser import Parser
from retrovm.assembler.program import ParsedProgram
from retrovm.assembler.source_files import SourceFiles
from retrovm.assembler.vocabulary import Vocabulary
from retrovm.errors import SourceError, Warn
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
    files = files or SourceFiles()
    if isinstance(source, Path):
        path, (source, encoding) = source, files.read_text(source)
        if encoding:
            warn(f"{path}: reading the text as {encoding}")
    build = _Build(source, path, files, defines or {})
    try:
        with collector.paused(), progress.task():
            return build.rom()
    finally:
        for warning in build.report.warnings:
            warn(warning)


class _Build:
    """One source, which may have to be read more than once."""

    def __init__(
        self, source: str, path: Path | None, files: SourceFiles, defines: Defines
    ) -> None:
        self.report = Report()
        self._source = source
        self._path = path
        self._files = files
        self._defines = defines
        self._vocabulary = Vocabulary()

    def rom(self) -> Rom:
        program = self._parse(shares_statements=True)
        try:
            return Linker(program, self.report).link()
        except SourceError:
            if not program.has_shared_statements:
                raise
        # A shared statement knows only where it was first written. To show each mistake at its
        # own place, build again with a statement for every instruction.
        program = self._parse(shares_statements=False)
        return Linker(program, self.report).link()

    def _parse(self, shares_statements: bool) -> ParsedProgram:
        """Read the source until it is clear which unreserved words are its own names."""
        while True:
            self.report = Report()
            parser = Parser(self.report, self._files, self._vocabulary, shares_statements)
            failure = None
            try:
                parser.parse(self._source, self._path, self._defines)
            except SourceError as error:
                failure = error
            if revised := self._vocabulary.revised(parser.own_names()):
                self._vocabulary = revised
            elif failure:
                raise failure
            else:
                return parser.program
