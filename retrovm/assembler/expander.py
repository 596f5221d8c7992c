"""Includes, macros, repeats and conditions: makes one stream of lines from many files."""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler import fixed, testing
from retrovm.assembler.conditions import CONDITIONALS, Conditions
from retrovm.assembler.directives import LOCAL, is_local_directive
from retrovm.assembler.expressions import Broken
from retrovm.assembler.lexer import (
    MAX_WORDS,
    Cursor,
    Line,
    Mistake,
    Report,
    SourceFile,
    Token,
    after_labels,
    host_text,
    tokenize,
)
from retrovm.assembler.libraries import ROM_PREFIX, library_files, library_name
from retrovm.assembler.notes import Notes
from retrovm.assembler.source_files import SourceFiles
from retrovm.errors import RetroError, suggestion
from retrovm.formats.text import split_lines
from retrovm.system import files, progress

MAX_DEPTH = 32
MAX_EXPANDED_TOKENS = 200_000
MAX_FILES = 500
MAX_LINES = 300_000
# Each match takes the space after its word, which makes counting them quicker.
_WORD = re.compile(r'(?:"(?:[^"\\\r\n]++|\\.)*+"?|;[^\r\n]*|[\w@$.]+:?|\S)\s*+')

# What the expander reads: a file's lines as they are, and the tokens of a macro's or a repeat's.
Input = Iterator[Line | list[Token]]
# What it gives the parser.
Lines = Iterator[list[Token]]
_CLOSERS = {".macro": ".endmacro", ".repeat": ".endrepeat"}
DIRECTIVES = (".include", *_CLOSERS, *_CLOSERS.values())


class Macro(NamedTuple):
    parameters: list[str]
    body: list[list[Token]]
    library: bool


class Macros(dict[str, Macro]):
    def has(self, token: Token) -> bool:
        """A program's macros mean nothing inside the library."""
        macro = self.get(token.word)
        return macro is not None and (macro.library or not token.line.file.library)


class SourceExpander:
    """It yields as the parser asks, so a `.repeat` can use every constant defined before it."""

    def __init__(
        self,
        report: Report,
        macros: Macros,
        evaluate: Callable[[Cursor], int],
        check_name: Callable[[Token], None],
        is_defined: Callable[[Token], bool],
        source_files: SourceFiles,
        notes: Notes | None,
    ) -> None:
        self.tests = testing.TestBlocks(report)
        self._notes = notes
        self._macros = macros
        self._report = report
        self._evaluate = evaluate
        self._check_name = check_name
        self._is_defined = is_defined
        self._files = source_files
        # Each file that has been begun, and whether it is finished.
        self._included: dict[str, bool] = {}
        self._expanded_tokens = 0
        self._expansions = 0
        self._characters = self._words = self._lines = 0

    def begin(self, main: Path) -> None:
        """Note the main file, which nothing may include."""
        self._included[self._files.identity(main)] = False

    def split(self, text: str, name: str) -> list[str]:
        """A file's lines. Counting first makes the refusal of a huge one quick."""
        self._characters += len(text)
        self._lines += max(text.count("\n"), text.count("\r"))
        self._words += _WORD.subn("", text, MAX_WORDS + 1)[1]
        if (
            self._characters > files.MAX_FILE_BYTES
            or self._lines > MAX_LINES
            or self._words > MAX_WORDS
        ):
            limits = (
                f"{files.MAX_FILE_BYTES >> 20} MiB, {MAX_LINES:,} lines and {MAX_WORDS:,} words"
            )
            raise RetroError(f"{name}: too large; the limits, with all includes, are {limits}")
        return split_lines(text)

    def file(
        self, file: SourceFile, path: Path, cause: Token | None = None, depth: int = 0
    ) -> Lines:
        if self._notes:
            self._notes.files[file] = path
        numbers = progress.counted(f"assembling {file.name}", range(1, len(file.lines) + 1))
        return self._expand((Line(file, number, cause) for number in numbers), depth)

    def test(self, block: testing.TestBlock) -> Lines:
        self.tests.current = block
        return self._expand(iter(block.body), depth=1)

    def expect(self) -> Lines:
        """The routine that only tests have."""
        path = testing.EXPECT_FILE
        name, lines = ROM_PREFIX + path.name, split_lines(path.read_text(encoding="utf-8"))
        return self.file(SourceFile(name, name, path.parent, lines, library=True), path)

    def _expand(self, lines: Input, depth: int) -> Lines:
        conditions = Conditions(self._test)
        for line in lines:
            tokens = _tokens_of(line)
            if not tokens:
                continue
            start = after_labels(tokens)
            first = tokens[start]
            try:
                if first.kind == "name" and first.word in CONDITIONALS:
                    if not conditions.is_skipping:
                        yield tokens[:start]
                    conditions.follow(first, Cursor(tokens, start + 1))
                elif conditions.is_skipping:
                    continue
                elif first.kind == "name" and first.word in DIRECTIVES:
                    yield tokens[:start]
                    yield from self._directive(first, Cursor(tokens, start + 1), lines, depth)
                elif first.word == testing.TEST and testing.is_heading(tokens[start:]):
                    yield tokens[:start]
                    self.tests.set_aside(tokens[start:], map(_tokens_of, lines))
                elif first.word == LOCAL and is_local_directive(tokens[start:]):
                    # The parser could not tell, since a macro's use cuts a line into parts.
                    yield [*tokens[:start], first._replace(kind="directive"), *tokens[start + 1 :]]
                elif self._macros:
                    yield from self._use_macros(tokens, depth)
                else:
                    yield tokens
            except Mistake as mistake:
                self._report.add(mistake)
            except Broken:
                pass
        for condition in conditions.open:
            self._report.add(Mistake(condition.opener, f"{condition.opener.text} has no .endif"))

    def _test(self, directive: Token, cursor: Cursor) -> bool:
        if directive.word in (".if", ".elif"):
            return self._evaluate(cursor) != 0
        name = cursor.take("a name", "name")
        is_defined = self._macros.has(name) or self._is_defined(name)
        return is_defined if directive.word == ".ifdef" else not is_defined

    def _directive(self, token: Token, cursor: Cursor, lines: Input, depth: int) -> Lines:
        if token.word == ".include":
            name = cursor.take("a file name in quotes", "string")
            cursor.finish()
            yield from self._include(token, name, depth)
        elif token.word == ".macro":
            body = _block(token, lines)
            self._define(cursor, body)
        elif token.word == ".repeat":
            body = _block(token, lines)
            count = fixed.whole(self._evaluate(cursor), token)
            counter = cursor.take("a name", "name").word if cursor.accept(",") else ""
            cursor.finish()
            if count < 0:
                raise Mistake(token, f"cannot repeat {count} times")
            if count > MAX_EXPANDED_TOKENS:
                self._count_tokens(token, count)
            for index in range(count):
                value = token._replace(kind="number", text=str(index), word=str(index))
                yield from self._substitute(token, body, {counter: [value]}, depth)
        else:
            raise Mistake(token, f"{token.text} has no .{token.word[4:]} before it")

    def _include(self, directive: Token, name: Token, depth: int) -> Lines:
        self._check_depth(directive, depth)
        parent, written = directive.line.file, host_text(name)
        try:
            path, library = self._find(name, parent)
            key = self._files.identity(path)
            if key in self._included:  # once is enough
                if not self._included[key]:
                    raise Mistake(name, f"'{written}' includes itself")
                return
            text, encoding = self._files.read_text(path)
        except RetroError as error:
            raise Mistake(name, str(error)) from None
        if encoding:
            self._report.warn(name, f"reading '{written}' as {encoding}")
        if len(self._included) > MAX_FILES:
            self._report.fatal(Mistake(name, f"includes are limited to {MAX_FILES} files"))
        if library:
            shown = rom_name = ROM_PREFIX + library_name(written, parent)
        else:
            shown = str(path)
            rom_name = posixpath.normpath(posixpath.join(posixpath.dirname(parent.name), written))
        self._included[key] = False
        file = SourceFile(shown, rom_name, path.parent, self.split(text, shown), library)
        yield from self.file(file, path, directive, depth + 1)
        self._included[key] = True

    def _find(self, name: Token, parent: SourceFile) -> tuple[Path, bool]:
        """The file that an `.include` means, and whether it is of the library."""
        written = host_text(name)
        if not parent.library:
            path = self._files.find(parent.folder / written)
            if self._files.exists(path):
                return path, False
        if bundled := library_files().get(library_name(written, parent)):
            return bundled, True
        raise Mistake(name, f"cannot find '{written}'{suggestion(written, library_files())}")

    def _define(self, cursor: Cursor, body: list[list[Token]]) -> None:
        name = cursor.take("the macro's name", "name")
        self._check_name(name)
        parameters = []
        while token := cursor.peek():
            if token.kind == "effect" or token.word == ",":
                cursor.position += 1
            else:
                parameters.append(cursor.take("a parameter's name", "name").word)
        self._macros[name.word] = Macro(parameters, body, name.line.file.library)
        if self._notes:
            self._notes.macros[name.word] = name

    def _use_macros(self, tokens: list[Token], depth: int) -> Lines:
        cursor, start = Cursor(tokens), 0
        while token := cursor.peek():
            cursor.position += 1
            if token.kind == "name" and self._macros.has(token):
                yield tokens[start : cursor.position - 1]
                parameters, body, _ = self._macros[token.word]
                arguments: dict[str, list[Token]] = {}
                for parameter in parameters:
                    if arguments:
                        cursor.accept(",")
                    arguments[parameter] = _argument(cursor, f"{token.text}'s '{parameter}'")
                yield from self._substitute(token, body, arguments, depth)
                start = cursor.position
        yield tokens[start:]

    def _substitute(
        self, cause: Token, body: list[list[Token]], arguments: dict[str, list[Token]], depth: int
    ) -> Lines:
        self._check_depth(cause, depth)
        self._count_tokens(cause, 1)
        self._expansions += 1
        own = _local_names(body)  # each copy of the body gets its own
        copies = []
        for tokens in body:
            line = Line(tokens[0].line.file, tokens[0].line.number, cause)
            copy: list[Token] = []
            for kind, text, word, _, column, replaced in tokens:
                parameter = replaced._replace(line=line) if replaced else None
                if kind == "name" and word in arguments:
                    self._count_tokens(cause, len(arguments[word]))
                    parameter = parameter or Token(kind, text, word, line, column)
                    copy += (each._replace(parameter=parameter) for each in arguments[word])
                elif kind == "label" and word in arguments:
                    copy.append(arguments[word][0]._replace(kind="label"))
                else:
                    unique = f"{word}#{self._expansions}" if word in own else word
                    copy.append(Token(kind, text, unique, line, column, parameter))
            self._count_tokens(cause, len(tokens))
            copies.append(copy)
        return self._expand(iter(copies), depth + 1)

    def _count_tokens(self, cause: Token, tokens: int) -> None:
        self._expanded_tokens += tokens
        if self._expanded_tokens > MAX_EXPANDED_TOKENS:
            message = f"macros and repeats may make at most {MAX_EXPANDED_TOKENS:,} words in all"
            self._report.fatal(Mistake(cause, message))

    def _check_depth(self, cause: Token, depth: int) -> None:
        if depth >= MAX_DEPTH:
            message = f"includes, macros and repeats nest at most {MAX_DEPTH} deep"
            self._report.fatal(Mistake(cause, message))


def _tokens_of(line: Line | list[Token]) -> list[Token]:
    return tokenize(line) if isinstance(line, Line) else line


def _local_names(body: list[list[Token]]) -> set[str]:
    """The names with a dot in front that these lines define."""
    names = set()
    for line in body:
        names |= {token.word for token in line if token.kind == "label"}
        if line[0].word in (".var", ".const", ".enum", ".buffer") and len(line) > 1:
            names.add(line[1].word)
        if line[0].word in (".var", ".const", ".enum"):
            names |= {token.word for before, token in pairwise(line) if before.word == ","}
        declaration = line[after_labels(line) :]
        if is_local_directive(declaration):
            names |= {token.word for token in declaration[1:]}
    return {name for name in names if name.startswith(".")}


def _block(opener: Token, lines: Input) -> list[list[Token]]:
    """The lines up to the directive that closes `opener`."""
    body: list[list[Token]] = []
    open_blocks = 1
    for line in lines:
        tokens = _tokens_of(line)
        if not tokens:
            continue
        start = after_labels(tokens)
        if tokens[start].word == opener.word:
            open_blocks += 1
        elif tokens[start].word == _CLOSERS[opener.word]:
            open_blocks -= 1
        if open_blocks == 0:
            Cursor(tokens, start + 1).finish()
            return [*body, tokens[:start]] if start else body
        body.append(tokens)
    raise Mistake(opener, f"{opener.text} has no {_CLOSERS[opener.word]}")


def _argument(cursor: Cursor, wanted: str) -> list[Token]:
    """One word with any sign in front of it, or all that is in brackets."""
    tokens, open_brackets = [], 0
    while True:
        token = cursor.take("']'" if open_brackets else wanted)
        tokens.append(token)
        if token.word in ("[", "("):
            open_brackets += 1
        elif token.word in ("]", ")"):
            open_brackets -= 1
        if open_brackets <= 0 and token.word not in ("-", "~", "&"):
            return tokens
