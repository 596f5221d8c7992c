"""The assembler: source text in, ROM out. docs/assembler.md describes the language."""

from pathlib import Path

from retrovm.assembler.lexer import Report
from retrovm.assembler.linker import Linker
from retrovm.assembler.parser import Parser
from retrovm.common import collector, files, progress
from retrovm.common.errors import SourceError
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
    path = path or Path("source.asm")
    with collector.paused(), progress.task():
        return _build(source, path, inputs)


def _build(source: str, path: Path, inputs: list[Path]) -> Rom:
    earlier_inputs = inputs.copy()
    report = Report()
    program = Parser(report, inputs, shares_statements=True).parse(source, path)
    try:
        return Linker(program, report).link()
    except SourceError:
        if not program.has_shared_statements:
            raise
    # A shared statement knows only where it was first written. To show each mistake at its
    # own place, build again with a statement for every instruction.
    report = Report()
    program = Parser(report, earlier_inputs, shares_statements=False).parse(source, path)
    return Linker(program, report).link()
