"""The assembler: source text in, ROM out. docs/assembler.md describes the language."""

from pathlib import Path

from retrovm import files
from retrovm.assembler.lexer import File, Report
from retrovm.assembler.linker import Linker
from retrovm.assembler.parser import Parser
from retrovm.errors import RetroError, printable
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
    if len(source) > files.MAX_FILE_BYTES:
        raise RetroError(f"{path}: too large; the limit is {files.MAX_FILE_BYTES >> 20} MiB")
    file = File(str(path), printable(path.name), path.parent, files.split_lines(source))
    report = Report()
    program = Parser(report, inputs).parse(file)
    return Linker(program, report).link()
