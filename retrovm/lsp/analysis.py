"""What a language tells the server about a program, in plain values that can be pickled.

Lines and columns count from 0, and a column counts Python's characters. The server turns them
into the editor's units. All prose is Markdown.
"""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

Kind = Literal["routine", "label", "variable", "array", "constant", "macro", "keyword", "service"]
# The text of each file that is open in the editor, by `file_key`.
Texts = Mapping[str, str]


def file_key(path: Path | str) -> str:
    """One spelling for all the paths of a file."""
    return os.path.realpath(path)


class TextRange(NamedTuple):
    """A stretch of one line."""

    file: str  # a `file_key`
    line: int
    start: int
    end: int  # just after the last character


class Problem(NamedTuple):
    place: TextRange
    message: str
    severity: str = "error"  # or "warning"


class NameInfo(NamedTuple):
    """Anything that has a hover. What is built in has no place."""

    name: str
    kind: Kind
    place: TextRange | None
    hover: str
    detail: str = ""  # a few plain words to show beside the name, such as a stack effect
    rename_error: str = ""  # why it cannot be renamed, if it has a place and yet cannot
    scope: str = ""  # the routine or macro that a local name belongs to


class NameUse(NamedTuple):
    place: TextRange
    definition: int  # an index into `Analysis.definitions`


class Section(NamedTuple):
    """An entry of a file's outline."""

    name: str
    kind: Kind
    place: TextRange  # of the name
    last_line: int
    detail: str = ""
    children: tuple["Section", ...] = ()


class LineDepth(NamedTuple):
    """The stack's depth after a line, whose code ends where the place does."""

    place: TextRange
    depth: int


@dataclass
class Analysis:
    """All that is known of one program, even if it has errors."""

    files: list[str] = field(default_factory=list)  # the `file_key` of each that was read
    problems: list[Problem] = field(default_factory=list)
    definitions: list[NameInfo] = field(default_factory=list)
    # Every use. A definition's own place need not be among them.
    references: list[NameUse] = field(default_factory=list)
    outline: list[Section] = field(default_factory=list)
    depths: list[LineDepth] = field(default_factory=list)
    # Each source, picture or other file that was looked for, by the path that the program gave.
    inputs: list[Path] = field(default_factory=list)
    is_complete: bool = True  # If not, some uses may be missing, and so nothing can be renamed.


class Completion(NamedTuple):
    name: str
    kind: Kind
    detail: str = ""
    documentation: str = ""


class Completions(NamedTuple):
    start: int  # the column from which a completion replaces what has been typed
    items: Iterable[Completion]  # The server keeps those that fit what has been typed.


class Signature(NamedTuple):
    label: str
    documentation: str
    parameters: tuple[tuple[str, str], ...] = ()  # each one's text in the label, and its meaning
    active_parameter: int | None = None


class Caret(NamedTuple):
    """Where the user is typing. The lines may be newer than the last analysis."""

    file: str
    lines: Sequence[str]
    line: int
    column: int

    @property
    def before(self) -> str:
        return self.lines[self.line][: self.column]


class CannotRename(Exception):
    """The message tells the user why."""


class Language(Protocol):
    """A module with these functions. Only the first three may be slow: a worker runs them."""

    def main_file(self, path: Path, texts: Texts) -> Path:
        """The program that a file is a part of, which may be the file itself."""

    def analyse(self, path: Path, texts: Texts) -> Analysis:
        """Mistakes become problems. A RetroError is shown at the first line."""

    def user_elsewhere(
        self,
        definition: NameInfo,
        edited: Collection[str],
        program: Collection[str],
        texts: Texts,
    ) -> str | None:
        """A file of another program, which renaming in this one's `edited` files would break."""

    def complete(self, caret: Caret, definitions: Iterable[NameInfo]) -> Completions:
        """`definitions` are those of the last analysis that have a place."""

    def signatures(self, caret: Caret) -> list[Signature]:
        """The forms of the call that is being typed, with the likeliest first."""

    def renamer(
        self, definition: NameInfo, new_name: str, definitions: Iterable[NameInfo]
    ) -> Callable[[str], str]:
        """A function from the text of each use to its new text. May raise CannotRename."""
