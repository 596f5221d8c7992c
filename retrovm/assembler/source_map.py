"""Writes down, for a linked program, all that a debugger needs to know of its source."""

from collections.abc import Iterator
from itertools import islice

from retrovm.assembler.lexer import Line, Mistake, Report, SourceFile
from retrovm.assembler.program import ParsedProgram, Statement, Word
from retrovm.errors import printable
from retrovm.formats.rom_file import MAX_SOURCES, MAX_SYMBOLS, MAX_WORD_SPANS
from retrovm.symbols import (
    FaultNote,
    LineSpan,
    SavedCell,
    Source,
    SourceMap,
    StackPicture,
    Symbol,
    WordSpan,
)


def build_source_map(
    program: ParsedProgram, symbols: list[Symbol], targets: set[int], report: Report
) -> SourceMap:
    code = program.user.statements + program.library.statements
    files: dict[SourceFile, int] = {}  # Each gets its index when it is first met.
    spans = tuple(_spans(program.user.lines + program.library.lines, files))
    words = tuple(islice(_words(code, files), MAX_WORD_SPANS))
    symbols = [*symbols, *_private_routines(program, code, targets)]
    symbols += (Symbol(test.scope, "label", test.start.value or 0) for test in program.tests)
    if len(files) > MAX_SOURCES or len(symbols) > MAX_SYMBOLS:
        message = f"a ROM holds at most {MAX_SOURCES} files and {MAX_SYMBOLS:,} names"
        report.add(Mistake(code[0].token, message))
    return SourceMap(
        symbols=tuple(symbols),
        sources=tuple(Source(file.name, file.library, "\n".join(file.lines)) for file in files),
        spans=spans,
        notes=tuple(_fault_notes(program)),
        words=words,
        # A compiler's user never sees the stack, so its runtime's pictures would only take room.
        pictures=() if program.is_compiled else tuple(_pictures(program, code)),
        saved_cells=tuple(_saved_cells(program, code)),
    )


def _spans(lines: list[Line], files: dict[SourceFile, int]) -> Iterator[LineSpan]:
    previous: Line | None = None
    for address, line in enumerate(lines):
        if previous is None or line.file is not previous.file or line.number != previous.number:
            yield LineSpan(address, files.setdefault(line.file, len(files)), line.number)
        previous = line


def _words(code: list[Statement], files: dict[SourceFile, int]) -> Iterator[WordSpan]:
    before: list[Word] = []
    for address, statement in enumerate(code):
        if not statement.word:
            continue
        chain = [word for word in _with_uses(statement.word) if not word.line.file.library]
        # All of a library's macro is one word.
        if chain != before or not statement.word.line.file.library:
            for line, column, length in chain:
                source = files.setdefault(line.file, len(files))
                yield WordSpan(address, source, line.number, column, length)
        before = chain


def _with_uses(word: Word) -> list[Word]:
    """The uses of macros that led to a word, outermost first, and then the word."""
    chain, cause = [word], word.line.cause
    while cause and cause.word != ".include":
        if cause.word != ".repeat":
            chain.append(Word(cause.line, cause.column, len(cause.text)))
        cause = cause.line.cause
    return chain[::-1]


def _private_routines(
    program: ParsedProgram, code: list[Statement], targets: set[int]
) -> Iterator[Symbol]:
    """Without their names, their cycles and calls would go to whatever routine lies above."""
    if program.is_compiled:  # A compiler's own labels mean nothing to its user.
        return
    called = targets | {statement.value for statement in code if statement.mnemonic == "call"}
    for label, _ in program.user.labels + program.library.labels:
        if label.name.startswith("_") and (label.effect or label.value in called):
            yield Symbol(label.name, "label", label.value or 0)


def _pictures(program: ParsedProgram, code: list[Statement]) -> Iterator[StackPicture]:
    for label, _ in program.user.labels + program.library.labels:
        if label.effect:
            yield StackPicture(label.value or 0, "routine", printable(label.effect.text))
    for address, statement in enumerate(code):
        if statement.comment:
            yield StackPicture(address, "comment", printable(statement.comment.text))
        if statement.effect:
            yield StackPicture(address, "calli", printable(statement.effect.text))


def _saved_cells(program: ParsedProgram, code: list[Statement]) -> Iterator[SavedCell]:
    if program.saved_cells:
        addresses = {statement: address for address, statement in enumerate(code)}
        for call, variable in program.saved_cells:
            yield SavedCell(addresses[call], variable.value or 0)


def _fault_notes(program: ParsedProgram) -> Iterator[FaultNote]:
    for base, segment in ((0, program.user), (len(program.user.statements), program.library)):
        for index, text in segment.fault_notes.items():
            if index < len(segment.statements):
                yield FaultNote(base + index, text)
