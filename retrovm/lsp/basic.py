"""BASIC as a `Language` of the server: its mistakes, labels, variables and arrays."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from retrovm.basic import builtins, compiler, sources
from retrovm.basic.lexer import Reader
from retrovm.basic.unit import Advice, CompilationUnit
from retrovm.errors import Diagnostic
from retrovm.formats import tidy
from retrovm.formats.listing import pasted_numbers
from retrovm.host import input_files
from retrovm.lsp import markdown
from retrovm.lsp.analysis import (
    Analysis,
    CannotRename,
    Kind,
    NameInfo,
    NameUse,
    Problem,
    Section,
    TextRange,
    Texts,
    file_key,
)
from retrovm.lsp.basic_names import Role, Use, uses
from retrovm.lsp.basic_words import built_in, code_block, complete, signatures
from retrovm.system import collector

__all__ = ["analyse", "complete", "main_file", "renamer", "signatures", "user_elsewhere"]

MAX_COMMENT_LINES = 10
MAX_QUOTED = 100  # characters of a line in a hover
_COMMENT = re.compile(r"\s*(?:'|REM(?![\w$]))(.*)", re.IGNORECASE)
_RULES_AND_MARKS = " \t:'-=*#_─"

# A use, and the index of its line.
_Found = tuple[int, Use]


class _Source:
    """The lines as the compiler reads them, and the way back to the editor's columns."""

    def __init__(self, file: str, text: str) -> None:
        sources.check_size(file, len(text), text.count("\n"))
        self.file = file
        self._written = re.split(r"\r\n?|\n", text)
        self.lines = [tidy.one_line(line) for line in self._written]
        self._origins: dict[int, list[int]] = {}

    def place(self, line: int, start: int, end: int) -> TextRange:
        written = self._written[line]
        if start < end and written != self.lines[line]:
            if line not in self._origins:
                self._origins[line] = tidy.origins(written)
            start, end = self._origins[line][start], self._origins[line][end - 1] + 1
        return TextRange(self.file, line, start, end)

    def place_of(self, found: _Found) -> TextRange:
        line, use = found
        return self.place(line, use.start, use.end)


def main_file(path: Path, texts: Texts) -> Path:
    """BASIC has no includes."""
    return path


def user_elsewhere(
    definition: NameInfo, edited: Collection[str], program: Collection[str], texts: Texts
) -> str | None:
    """Without includes, no two programs share a file."""
    return None


@collector.paused()
def analyse(path: Path, texts: Texts) -> Analysis:
    file = file_key(path)
    source = _Source(file, texts[file] if file in texts else input_files.read_text(path))
    whole = sources.Listing("", file, source.lines, {})
    too_long = list(sources.long_lines(whole))
    listing = whole._replace(lines=[line[: sources.MAX_LINE_LENGTH] for line in whole.lines])
    unit = compiler.check(listing)

    analysis = Analysis(files=[file], is_complete=not too_long)
    analysis.problems = [_problem(source, each) for each in too_long + _mistakes(unit)]
    named, label_starts = _gather(unit)
    for (name, kind), found in named.items():
        if kind == "keyword":
            definition = built_in().get(name)
        elif kind == "label":
            definition = _label(source, found, label_starts)
        else:
            definition = _variable(source, kind, found)
        if definition:
            index = len(analysis.definitions)
            analysis.definitions.append(definition)
            analysis.references += (NameUse(source.place_of(each), index) for each in found)
    analysis.outline = list(_outline(source, analysis.definitions))
    return analysis


def _mistakes(unit: CompilationUnit) -> list[Diagnostic]:
    listing = unit.listing
    if complaint := pasted_numbers(listing.lines, listing.file):
        return [complaint]
    if not unit.has_good_statement and not unit.warnings and any(map(str.strip, listing.lines)):
        return [compiler.no_statement(listing)]
    return unit.warnings


def _problem(source: _Source, diagnostic: Diagnostic) -> Problem:
    """A bad statement is an error here, as it is with --strict."""
    line = source.lines[diagnostic.line - 1]
    reader = Reader(line)
    reader.go_to(diagnostic.column - 1)
    # Where something is missing at the end of the line, the last character is marked.
    start = max(0, min(diagnostic.column, len(line.rstrip())) - 1)
    end = min(start + 1, len(line)) if reader.next.kind == "end" else reader.next.end
    severity = "warning" if isinstance(diagnostic, Advice) else "error"
    return Problem(source.place(diagnostic.line - 1, start, end), diagnostic.message, severity)


def _gather(unit: CompilationUnit) -> tuple[dict[tuple[str, Kind], list[_Found]], dict[str, int]]:
    """The uses of each name, and the line of each start from which labels' names are put together.

    In a program that never looks a label up by a string, no string names one.
    """
    named: dict[tuple[str, Kind], list[_Found]] = defaultdict(list)
    label_starts: dict[str, int] = {}
    for line, text in enumerate(unit.listing.lines):
        for use in uses(text):
            if use.role is Role.WORD:
                named[use.name, "keyword"].append((line, use))
            elif use.role in (Role.READ, Role.SET, Role.DIM):
                named[use.name, "array" if use.is_array else "variable"].append((line, use))
            elif use.role in (Role.LABEL, Role.JUMP):
                named[use.name, "label"].append((line, use))
            elif not unit.computes_labels:
                continue
            elif use.role is Role.LABEL_TEXT:
                named[use.name, "label"].append((line, use))
                if use.name not in unit.label_lines and use.name != "@":
                    label_starts.setdefault(use.name, line)  # More may be added to it elsewhere.
            elif use.role is Role.LABEL_START:
                label_starts.setdefault(use.name, line)
            elif use.role is Role.NUMBERED_LABEL:
                for digit in "0123456789":
                    label_starts.setdefault(use.name + digit, line)
    return named, label_starts


def _first(found: list[_Found], role: Role) -> _Found | None:
    return next((each for each in found if each[1].role is role), None)


def _label(source: _Source, found: list[_Found], label_starts: dict[str, int]) -> NameInfo | None:
    defined = _first(found, Role.LABEL)
    if not defined:
        return None
    line, use = defined
    comment = _comment(source.lines, line, use.end)
    paragraphs = [code_block(use.name)]
    if comment:
        paragraphs.append(markdown.escaped(comment))
    starts = (use.name[:length] for length in range(1, len(use.name) + 1))
    joined_at = [label_starts[start] for start in starts if start in label_starts]
    rename_error = ""
    if joined_at:
        rename_error = f"line {joined_at[-1] + 1} may put this name together from strings"
        paragraphs.append(f"{rename_error.capitalize()}, so it cannot be renamed.")
    detail = comment[0] if comment else ""
    hover = "\n\n".join(paragraphs)
    return NameInfo(use.name, "label", source.place_of(defined), hover, detail, rename_error)


def _comment(lines: list[str], line: int, label_end: int) -> list[str]:
    """What follows a label on its line, or else the comments just above it, or else below it."""
    rest = lines[line][label_end:]
    marked = _COMMENT.match(rest)
    above = lines[max(0, line - MAX_COMMENT_LINES) : line]
    below = lines[line + 1 : line + 1 + MAX_COMMENT_LINES]
    candidates = [
        [marked[1] if marked else rest],
        _leading_comments(above[::-1])[::-1],
        _leading_comments(below),
    ]
    for candidate in candidates:
        stripped = (text.strip(_RULES_AND_MARKS) for text in candidate)
        if comment := [text for text in stripped if text]:
            return comment
    return []


def _leading_comments(lines: list[str]) -> list[str]:
    comments = []
    for line in lines:
        match = _COMMENT.match(line)
        if not match:
            break
        comments.append(match[1])
    return comments


def _variable(source: _Source, kind: Kind, found: list[_Found]) -> NameInfo:
    """Its place is its DIM, or else where it is first set, or else its first use."""
    name = found[0][1].name
    value, empty = ("string", '`""`') if name.endswith("$") else ("number", "0")
    if kind == "array":
        title, detail = f"{name}()", f"array of {value}s"
        summary = f"An {detail}"
    else:
        title, detail = name, value
        summary = f"A {detail}"
    if origin := _first(found, Role.DIM):
        summary += f", made on line {origin[0] + 1}:"
    elif origin := _first(found, Role.SET):
        summary += f", first set on line {origin[0] + 1}:"
    else:
        summary += f". Nothing sets it, so it holds {empty}."
    paragraphs = [code_block(title), summary]
    if origin:
        paragraphs.append(code_block(_excerpt(source.lines[origin[0]], origin[1])))
    place = source.place_of(origin or found[0])
    return NameInfo(name, kind, place, "\n\n".join(paragraphs), detail)


def _excerpt(line: str, use: Use) -> str:
    start = 0 if use.end <= MAX_QUOTED else use.start
    return line[start : start + MAX_QUOTED].strip()


def _outline(source: _Source, definitions: list[NameInfo]) -> Iterator[Section]:
    """A label's section runs up to the next label."""
    labels = sorted(
        (each.place, each.name, each.detail)
        for each in definitions
        if each.kind == "label" and each.place
    )
    ends = [place.line for place, _, _ in labels[1:]] + [len(source.lines)]
    for (place, name, detail), end in zip(labels, ends, strict=False):
        yield Section(name, "label", place, end - 1, detail)


def renamer(
    definition: NameInfo, new_name: str, definitions: Iterable[NameInfo]
) -> Callable[[str], str]:
    new_name = tidy.one_line(new_name).strip()
    if definition.kind == "label":
        new_name = "@" + new_name.removeprefix("@")
        _check_spelling(new_name, "label", "a label is 1 to 64 letters, digits and _")
    else:
        _check_variable(definition.name, new_name)
    for other in definitions:
        is_same = (other.name, other.kind) == (new_name.upper(), definition.kind)
        if is_same and other.name != definition.name and other.place:
            line = other.place.line + 1
            raise CannotRename(f"the {other.kind} {other.name} exists already, on line {line}")

    def new_text(old_text: str) -> str:
        # After LABEL, a label is written without its @.
        return new_name if old_text.startswith(("@", "＠")) else new_name.removeprefix("@")

    return new_text


def _check_variable(old_name: str, new_name: str) -> None:
    if new_name.upper() in builtins.RESERVED or new_name.upper() in built_in():
        raise CannotRename(f"{new_name.upper()} is a reserved word")
    rule = "a variable's name is 1 to 64 letters, digits and _, and starts with no digit"
    _check_spelling(new_name, "word", rule)
    if old_name.endswith("$") and not new_name.endswith("$"):
        raise CannotRename(f"{old_name} holds text, so its name must end in $")
    if new_name.endswith("$") and not old_name.endswith("$"):
        raise CannotRename(f"{old_name} holds numbers, so its name cannot end in $")


def _check_spelling(name: str, token_kind: str, rule: str) -> None:
    token = Reader(name).next
    if token.kind != token_kind or token.text != name.upper():
        raise CannotRename(f"'{name}' will not do: {rule}")
