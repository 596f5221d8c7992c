"""Finds the program that includes a file, since most included files make no sense alone."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from retrovm.assembler.libraries import library_files
from retrovm.assembler.source_files import SourceFiles, included_names
from retrovm.errors import RetroError
from retrovm.lsp.analysis import NameInfo, Texts, file_key
from retrovm.lsp.documents import read_text

FOLDERS_SEARCHED = 3  # the file's own, and those above it
MAX_NEIGHBOURS = 200  # in each of them


def main_file(path: Path, texts: Texts) -> Path:
    """Follow the includes backward. An open file comes before one that is only nearby."""
    chain = [file_key(path)]
    while True:
        includers = (
            candidate
            for candidate in _candidates(Path(chain[-1]), texts)
            if candidate not in chain and chain[-1] in _included_by(candidate, texts)
        )
        includer = next(includers, None)
        if includer is None:
            return Path(chain[-1])
        chain.append(includer)


def user_elsewhere(
    definition: NameInfo, edited: Collection[str], program: Collection[str], texts: Texts
) -> str | None:
    """Any word that is spelled like the name counts as a use, even in a comment."""
    name = re.escape(definition.scope + definition.name)
    word = re.compile(rf"(?<![\w@$.]){name}(?![\w@$])", re.IGNORECASE)
    for candidate in sorted({c for file in edited for c in _candidates(Path(file), texts)}):
        if candidate in program:
            continue
        parts = _parts_of(candidate, texts)
        if parts.isdisjoint(edited):
            continue
        for part in sorted(parts.difference(program)):
            if word.search(read_text(part, texts)):
                return part
    return None


def _parts_of(main: str, texts: Texts) -> set[str]:
    parts, unread = {main}, [main]
    while unread:
        new = set(_included_by(unread.pop(), texts)) - parts
        parts |= new
        unread += new
    return parts


def _candidates(path: Path, texts: Texts) -> Iterator[str]:
    yield from texts
    for folder in path.parents[:FOLDERS_SEARCHED]:
        with suppress(OSError):
            yield from map(file_key, sorted(islice(folder.glob("*.asm"), MAX_NEIGHBOURS)))


def _included_by(file: str, texts: Texts) -> Iterator[str]:
    files = SourceFiles(texts)
    for name in included_names(read_text(file, texts)):
        with suppress(RetroError, ValueError):  # The name fits two files, or has a zero in it.
            beside = files.find(Path(file).parent / name)
            if path := beside if files.exists(beside) else library_files().get(name.lower()):
                yield file_key(path)
