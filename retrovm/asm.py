"""The assembler: source text in, ROM out. docs/assembler.md describes the language."""

from pathlib import Path

from retrovm.assembler.lexer import Report
from retrovm.assembler.linker import Linker
from retrovm.assembler.parser import Parser
from retrovm.common import files
from retrovm.rom import Rom


def assemble(
    source: str | Path, *, path: Path | None = None, inputs: list[Path] | None = None
) -> Rom:
    """Assemble text, or the file at a Path. Raises SourceError with every mistake found.

    For text, `path` names it in messages and says where includes are. `inputs` collects the
    files that are read, even when the build fails.
    """
    inputs = [] if inputs is None else inputs
    if isinstance(source, Path):
        path, source = source, files.read_text(source)
    if path:
        inputs.append(path)
    report = Report()
    program = Parser(report, inputs).parse(source, path or Path("source.asm"))
    return Linker(program, report).link()
