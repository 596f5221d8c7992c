"""The assembly language, as analysis.py's `Language`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from retrovm.assembler.lexer import Line, SourceFile, Token, tokenize
from retrovm.assembler.libraries import ASSEMBLY_LIBRARY
from retrovm.assembler.partial_build import partial_build
from retrovm.assembler.source_files import SourceFiles
from retrovm.assembler.testing import TEST
from retrovm.devices.registry import SERVICES
from retrovm.lsp.analysis import (
    Analysis,
    CannotRename,
    Caret,
    Completion,
    Completions,
    LineDepth,
    NameInfo,
    NameUse,
    Problem,
    Section,
    Signature,
    Texts,
    file_key,
)
from retrovm.lsp.assembly_depths import line_depths
from retrovm.lsp.assembly_includes import main_file, user_elsewhere
from retrovm.lsp.assembly_names import LIBRARY_KEYS, NameResolver, end_of_code, scope_of_test
from retrovm.lsp.assembly_words import HARDWARE, SERVICE_NAMES, WORDS

__all__ = ["analyse", "complete", "main_file", "renamer", "signatures", "user_elsewhere"]

_NEW_NAME = re.compile(r"[A-Za-z_@][A-Za-z0-9_@$]{0,127}")
_WORD_SO_FAR = re.compile(r"[A-Za-z0-9_@$.]*")
_INCLUDE_SO_FAR = re.compile(r'\s*\.include\s*"([^"]*)', re.IGNORECASE)
_GLOBAL_LABEL = re.compile(r"\s*([A-Za-z@][A-Za-z0-9_@$.]*):|\s*\.macro\s+([\w@$.]+)")
_END_OF_TEST = re.compile(r"\s*\.endtest\s*(;|$)", re.IGNORECASE)
MAX_ROUTINE_LINES = 2000  # Completion looks no further up for the routine that it is in.


def analyse(path: Path, texts: Texts) -> Analysis:
    files = SourceFiles(texts)
    build = partial_build(path, files)
    names = NameResolver(build)
    problems = [_problem(names, *error, "error") for error in build.errors]
    problems += [_problem(names, *warning, "warning") for warning in build.warnings]
    depths = [
        LineDepth(names.place(tokens[-1])._replace(end=end_of_code(tokens)), depth)
        for tokens, depth in line_depths(build)
    ]
    if file_key(path) in LIBRARY_KEYS:
        # Without a program, it lacks `main` and the names that a program would give it.
        problems = []
    return Analysis(
        files=list(names.files.values()),
        problems=problems,
        definitions=names.definitions,
        references=[NameUse(*use) for use in names.uses.items()],
        outline=list(_outline(names)),
        depths=depths,
        inputs=files.paths,
        is_complete=build.program.names.is_complete,
    )


def _problem(names: NameResolver, token: Token, message: str, severity: str) -> Problem:
    """A mistake inside a macro or the library is shown where the program's own line led to it."""
    origin = token.line
    while cause := token.line.cause:
        is_in_macro = cause.word not in (".include", ".repeat")
        if not is_in_macro and not token.line.file.library:
            break
        token = cause
    if token.line is not origin:
        message += f" (at {origin.file.name}:{origin.number})"
    return Problem(names.place(token), message, severity)


def _outline(names: NameResolver) -> Iterator[Section]:
    by_file = defaultdict(list)
    for name, kind, place, _, detail, _, scope in names.definitions:
        is_counter = scope and not name.startswith(".")
        if place and not is_counter:
            by_file[place.file].append(Section(name, kind, place, place.line, detail))
    for test in names.tests:
        by_file[test.place.file].append(test)
    for file, key in names.files.items():
        groups = _grouped(sorted(by_file[key], key=lambda section: section.place), set(names.tests))
        starts = [group[0].place.line for group in groups[1:]] + [len(file.lines)]
        for (head, *children), next_start in zip(groups, starts, strict=False):
            last_line = max(section.last_line for section in (head, *children))
            if head.kind in ("routine", "macro") and head.last_line == head.place.line:
                last_line = max(last_line, _last_code_line(file, next_start))
            yield head._replace(last_line=last_line, children=tuple(children))


def _grouped(sections: list[Section], tests: set[Section]) -> list[list[Section]]:
    """Each global name with the local ones after it, and each test with all that is inside it."""
    groups: list[list[Section]] = []
    outside: list[Section] = []  # the latest group that is no test
    for section in sections:
        if groups and groups[-1][0] in tests and section.place.line <= groups[-1][0].last_line:
            groups[-1].append(section)
        elif section in tests:
            groups.append([section])
        elif outside and section.name.startswith("."):
            outside.append(section)
        else:
            groups.append(outside := [section])
    return groups


def _last_code_line(file: SourceFile, before: int) -> int:
    """The comment above a routine is no part of the routine before it."""
    line = before - 1
    while line > 0 and file.lines[line].lstrip()[:1] in ("", ";"):
        line -= 1
    return line


def _line(text: str) -> Line:
    return Line(SourceFile("", "", Path(), [text]), 1)


def _tokens_before(caret: Caret) -> list[Token] | None:
    """None if the caret is in a comment or a string."""
    tokens = tokenize(_line(caret.before))
    if ";" in caret.before[end_of_code(tokens) if tokens else 0 :]:
        return None
    if tokens and tokens[-1].kind == "bad" and tokens[-1].text.startswith('"'):
        return None
    return tokens


def complete(caret: Caret, definitions: Iterable[NameInfo]) -> Completions:
    if include := _INCLUDE_SO_FAR.fullmatch(caret.before):
        paths = [*Path(caret.file).parent.glob("*.asm"), *ASSEMBLY_LIBRARY.glob("*.asm")]
        others = {path.name for path in paths if file_key(path) != caret.file}
        return Completions(include.start(1), [Completion(n, "label") for n in sorted(others)])
    backward = _WORD_SO_FAR.match(caret.before[::-1])
    start = caret.column - (backward.end() if backward else 0)
    tokens = _tokens_before(caret._replace(column=start))
    if tokens is None:
        return Completions(start, [])
    if tokens and tokens[-1].word == "sys":
        offered = SERVICE_NAMES
    else:
        routine = _routine_at(caret)
        may_be_directive = all(token.kind == "label" for token in tokens)
        offered = {word: d for word, d in WORDS.items() if may_be_directive or word[0] != "."}
        offered |= HARDWARE
        offered |= {d.name.lower(): d for d in definitions if d.scope in ("", routine)}
    return Completions(
        start, [Completion(d.name, d.kind, d.detail, d.hover) for d in offered.values()]
    )


def _routine_at(caret: Caret) -> str:
    is_past_test = False  # A routine goes on after a test that lies within it.
    for line in reversed(caret.lines[max(0, caret.line - MAX_ROUTINE_LINES) : caret.line + 1]):
        if _END_OF_TEST.match(line):
            is_past_test = True
        elif TEST in line.lower() and (scope := scope_of_test(_line(line))):
            if not is_past_test:
                return scope
            is_past_test = False
        elif not is_past_test and (match := _GLOBAL_LABEL.match(line)):
            return (match[1] or match[2]).lower()
    return "#"


def signatures(caret: Caret) -> list[Signature]:
    """Arguments come before their `sys`, so the next one on the line counts, or else the last."""
    if _tokens_before(caret) is None:
        return []
    tokens = tokenize(_line(caret.lines[caret.line]))
    names = [
        name for before, name in pairwise(tokens) if before.word == "sys" and name.word in SERVICES
    ]
    if not names:
        return []
    ahead = [name for name in names if end_of_code([name]) >= caret.column]
    service = SERVICES[(ahead[0] if ahead else names[-1]).word]
    meanings = dict(service.arguments)
    taken = service.effect.partition("--")[0].split()
    described = "\n".join(f"- {line}" for line in service.describe_arguments())
    label = f"sys {service.name} ( {service.effect} )"
    parameters = tuple((name, meanings.get(name, "")) for name in taken)
    return [Signature(label, f"{service.meaning}\n\n{described}".strip(), parameters)]


def renamer(
    definition: NameInfo, new_name: str, definitions: Iterable[NameInfo]
) -> Callable[[str], str]:
    assert definition.place
    # Of a field such as `Ball.x`, only the last part changes.
    kept = definition.name[: len(definition.name) - (definition.place.end - definition.place.start)]
    dot = "." if definition.name.startswith(".") and not kept else ""
    bare = new_name.removeprefix(dot)
    if not _NEW_NAME.fullmatch(bare):
        rule = "a name is up to 128 letters, digits and underscores, and begins with no digit"
        raise CannotRename(f"'{new_name}' will not do: {rule}")
    whole = (kept + dot + bare).lower()
    if whole in WORDS or whole in HARDWARE or whole == "main":
        raise CannotRename(f"'{new_name}' has a built-in meaning; choose another name")
    is_global_label = definition.kind in ("routine", "array") and not dot
    if is_global_label and bare.startswith("_") != definition.name.startswith("_"):
        raise CannotRename("adding or removing a first '_' would change the reach of local names")
    for other in definitions:
        is_in_reach = other.scope == definition.scope or not other.scope or not definition.scope
        if other.name.lower() == whole and is_in_reach and other.place != definition.place:
            assert other.place
            where = f"{Path(other.place.file).name}:{other.place.line + 1}"
            raise CannotRename(f"'{other.name}' is already defined at {where}")
    return lambda _: dot + bare
