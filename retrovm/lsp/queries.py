"""What an editor asks about a program, as plain functions that need no protocol and no thread.

Make an index with `analyse` after each edit, and put the questions to it. Lines and columns count
from 0, columns are in UTF-16, and prose is Markdown. `texts` has the unsaved texts by `file_key`;
all other files are read from the disk.
"""

import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.lsp.analysis import Analysis, Caret, Completion, Problem, TextRange, Texts, file_key
from retrovm.lsp.documents import from_utf16, language_of, load_language, read_lines, to_utf16
from retrovm.lsp.index import Index

# Longer answers would hold up the editor, and nobody reads them.
MAX_COMPLETIONS = 1000
MAX_PLACES = 5000


class Hover(NamedTuple):
    place: TextRange
    text: str


class Offer(NamedTuple):
    """The completions that fit what has been typed, with the likeliest first."""

    replaced: TextRange
    items: list[Completion]
    is_incomplete: bool  # If so, ask again when more has been typed.


def analyse(path: Path, texts: Texts) -> Index:
    """The whole program that a file is a part of. Its suffix tells its language."""
    language = language_of(path)
    if not language:
        raise RetroError(f"{path}: the name of a source must end in .asm or .bas")
    return build_index(language, Path(find_main(language, file_key(path), texts)), texts)


def problems(index: Index, path: Path) -> list[Problem]:
    file = file_key(path)
    return sorted({problem for problem in index.problems if problem.place.file == file})


def hover(index: Index, path: Path, line: int, column: int) -> Hover | None:
    use = index.reference_at(file_key(path), line, column)
    return Hover(use.place, index.definition(use.definition).hover) if use else None


def depths(index: Index, path: Path) -> dict[int, int]:
    """The stack's depth at the end of each line where it is known. BASIC shows no stack."""
    return {line: depth for line, _, depth in index.depths(file_key(path))}


def completions(index: Index, path: Path, texts: Texts, line: int, column: int) -> Offer:
    """The texts may be newer than the index."""
    file = file_key(path)
    lines = read_lines(file, texts)
    return offer(index.language, index, Caret(file, lines, line, from_utf16(lines[line], column)))


# The parts of those, for a caller that knows the language and spreads the work over time


def find_main(language: str, file: str, texts: Texts) -> str:
    return file_key(load_language(language).main_file(Path(file), texts))


def build_index(language: str, main: Path, texts: Texts) -> Index:
    try:
        return Index(language, load_language(language).analyse(main, texts), texts)
    except RetroError as error:
        return failed_index(language, file_key(main), str(error))


def failed_index(language: str, file: str, message: str) -> Index:
    problem = Problem(TextRange(file, 0, 0, 0), message)
    return Index(language, Analysis([file], [problem], is_complete=False), {file: ""})


def offer(language: str, index: Index | None, caret: Caret) -> Offer:
    is_huge = index is not None and index.definition_count > MAX_PLACES
    word = re.split(r"\W", caret.before[-128:])[-1].lower() if is_huge else ""
    definitions = islice(index.definitions(word), MAX_PLACES) if index else iter(())
    start, offered = load_language(language).complete(caret, definitions)
    typed = caret.before[start:].lower()
    fitting = [item for item in offered if typed in item.name.lower()]
    fitting.sort(key=lambda item: not item.name.lower().startswith(typed))
    line = caret.lines[caret.line]
    replaced = TextRange(
        caret.file, caret.line, to_utf16(line, start), to_utf16(line, caret.column)
    )
    return Offer(replaced, fitting[:MAX_COMPLETIONS], is_huge or len(fitting) > MAX_COMPLETIONS)
