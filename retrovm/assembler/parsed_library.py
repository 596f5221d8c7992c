"""Files of the bundled library, parsed once into plain values that any program can link with."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.expressions import Expression, Reference
from retrovm.assembler.lexer import Report, SourceFile, Token, quoted
from retrovm.system import cache as disk_cache

# The parts of the package that decide what the library parses to.
_SOURCES = (
    "assembler",
    "basic/library",
    "charset.py",
    "devices",
    "input.py",
    "isa.py",
    "memory.py",
)

# An expression in postfix order: numbers, operators, and names in lower case.
Formula = Sequence[int | str]


class ParsedLibrary(NamedTuple):
    """Nothing changes it. Code addresses count from the library's own first instruction."""

    instructions: list[tuple[str, Formula]]  # each different one; a bare name has no mnemonic
    code: list[int]  # indices of those
    data: str  # in hexadecimal
    kinds: dict[str, str]  # of every name, the hardware's too
    values: dict[str, int]  # those that are the same in every program
    labels: dict[str, int]
    constants: dict[str, Formula]
    strings: list[str]  # in hexadecimal
    buffers: list[tuple[str, Formula]]
    patches: list[tuple[int, int, Formula]]
    public_names: list[str]
    sources: list[tuple[str, str]]
    spans: list[tuple[int, int, int]]
    fault_notes: list[tuple[int, str]]


@cache
def parsed_library(includes: tuple[str, ...]) -> ParsedLibrary:
    key = f"library {disk_cache.source_digest(*_SOURCES)} {includes}"
    if entry := disk_cache.read(key):
        return ParsedLibrary(*json.loads(entry))
    library = _parse(includes)
    disk_cache.write(key, json.dumps(library).encode())
    return library


def _parse(includes: tuple[str, ...]) -> ParsedLibrary:
    from retrovm.assembler.parser import SourceParser
    from retrovm.assembler.source_files import SourceFiles

    report = Report()
    text = "\n".join(f".include {quoted(name)}" for name in includes)
    # In this folder there is no file that could hide one of the library's.
    program = SourceParser(report, SourceFiles()).parse(text, Path(__file__), {})
    report.finish()
    segment, names = program.library, program.names.library
    keys = {id(definition): key for key, definition in names.items()}

    buffer_sizes = {keys[id(each)]: size.expression for each, size in program.buffers}

    def terms(item: int | Reference | Token) -> Formula:
        if isinstance(item, Token):
            return [item.word]
        if isinstance(item, int):
            return [item]
        if not item.size:
            return [item.key]
        if item.key in buffer_sizes:
            return formula(buffer_sizes[item.key])
        return [program.names.evaluate([item])]

    def formula(expression: Expression) -> Formula:
        return tuple(term for item in expression for term in terms(item))

    instructions: dict[tuple[str, Formula], int] = {}
    code = [
        instructions.setdefault((each.mnemonic, formula(each.operand)), len(instructions))
        for each in segment.statements
    ]
    files: dict[SourceFile, int] = {}
    spans: list[tuple[int, int, int]] = []
    for address, line in enumerate(segment.lines):
        place = (files.setdefault(line.file, len(files)), line.number)
        if not spans or spans[-1][1:] != place:
            spans.append((address, *place))
    return ParsedLibrary(
        instructions=list(instructions),
        code=code,
        data=program.data.hex(),
        kinds={key: each.kind for key, each in names.items()},
        values={key: each.value for key, each in names.items() if each.value is not None},
        labels={keys[id(label)]: index for label, index in segment.labels},
        constants={key: formula(each.expression) for key, each in names.items() if each.expression},
        strings=[text.hex() for text in program.strings],
        buffers=[(key, formula(size)) for key, size in buffer_sizes.items()],
        patches=[(at, width, formula(value.expression)) for at, width, value in program.patches],
        public_names=[each.name for each in names.values() if each.token and each.is_public],
        sources=[(file.name, "\n".join(file.lines)) for file in files],
        spans=spans,
        fault_notes=list(segment.fault_notes.items()),
    )
