"""Turns a line of source into tokens that remember where they came from."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from retrovm import charset
from retrovm.errors import Diagnostic, SourceError

MAX_ERRORS = 100
MAX_WARNINGS = 100
MAX_TRAIL = 8
MAX_WORDS = 1_400_000  # room for the densest BASIC program that a handheld could hold

_NAME = r"\.?[A-Za-z_@][A-Za-z0-9_@$.]{0,127}+(?![A-Za-z0-9_@$.])"
_TOKEN = re.compile(
    rf"""(?=\S)  # This spares trying every kind of token at each space.
         (?: (?P<label>   {_NAME} ) :
           | (?P<name>    {_NAME} )
           | (?P<number>  [0-9]++ \.[0-9]\w* | [0-9]\w* )
           | (?P<comment> ;.* )
           | (?P<string>  "(?:[^"\\]++|\\.)*+" )
           | (?P<char>    '(?:[^'\\]|\\x..|\\.)' )
           | (?P<effect>  \( (?=[^();]*+\)) (?:[^();]*?\s)? -- (?=[\s)]) [^();]*+ \) )
           | (?P<symbol>  << | >> | [<>=!]= | [-+*/%&|^~<>=,()\[\]] )
           | (?P<bad>     ".* | [\w@$.]+ | \S ) )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(x[0-9A-Fa-f]{2}|.)")
_LATIN_1 = "".join(map(chr, range(256)))
_SPELLINGS = [
    chr(code) if 32 <= code < 127 and chr(code) not in '"\\' else f"\\x{code:02X}"
    for code in range(256)
]


@dataclass(eq=False)
class SourceFile:
    shown: str  # in messages: the path as the user gave it
    name: str  # in the ROM: relative to the main file, so that it builds the same anywhere
    folder: Path
    lines: list[str]
    library: bool = False


class Line(NamedTuple):
    file: SourceFile
    number: int
    # What brought this line in, if anything: an `.include`, a `.repeat` or a macro's name.
    cause: "Token | None" = None

    @property
    def text(self) -> str:
        return self.file.lines[self.number - 1]

    @property
    def site(self) -> "Line":
        """The line that the code belongs to: for a macro's body, where the macro was used."""
        line = self
        while line.cause and line.cause.word not in (".include", ".repeat"):
            line = line.cause.line
        return line


class Token(NamedTuple):
    kind: str
    text: str
    word: str  # in lower case, since case never matters
    line: Line
    column: int
    parameter: "Token | None" = None  # In a macro's body, an argument takes the place of this.


class Mistake(Exception):
    def __init__(self, token: Token, message: str) -> None:
        super().__init__(message)
        self.token = token


class Report:
    """Collects mistakes, so that one run shows them all."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, int, int, str], Diagnostic] = {}
        self._count = 0
        self.warnings: list[str] = []

    @property
    def has_errors(self) -> bool:
        return bool(self._found)

    def warn(self, token: Token, message: str) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            warning = str(_diagnostic(token, message, "warning"))
            if warning not in self.warnings:
                self.warnings.append(warning)

    def add(self, mistake: Mistake) -> None:
        found = _diagnostic(mistake.token, str(mistake), "error")
        self._found.setdefault((found.file, found.line, found.column, found.message), found)
        self._count += 1
        if self._count >= MAX_ERRORS:
            self.finish()

    def fatal(self, mistake: Mistake) -> None:
        self.add(mistake)
        self.finish()

    def finish(self) -> None:
        if self._found:
            raise SourceError([self._found[key] for key in sorted(self._found)])


def _diagnostic(token: Token, message: str, severity: str) -> Diagnostic:
    line = token.line
    text = "".join(line.file.lines[line.number - 1 : line.number])
    place = (line.file.shown, line.number, token.column)
    return Diagnostic(*place, text, message, severity, _trail(line))


def _trail(line: Line) -> tuple[str, ...]:
    """The includes, repeats and macros that led to a line, from the inside out."""
    steps = []
    while cause := line.cause:
        line = cause.line
        if cause.word == ".include":
            how = "included from"
        elif cause.word == ".repeat":
            how = "repeated from"
        else:
            how = f"in macro {cause.text}, used at"
        steps.append(f"{how} {line.file.shown}:{line.number}")
    if len(steps) > MAX_TRAIL:
        steps = [*steps[: MAX_TRAIL - 2], "...", steps[-1]]
    return tuple(steps)


def tokenize(line: Line, start: int = 0, end: int = sys.maxsize) -> list[Token]:
    """The tokens of a line, or of the part of it between two offsets."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(line.text, start, end):
        kind = match.lastgroup or ""
        if kind != "comment":
            text = match[kind]
            tokens.append(Token(kind, text, text.lower(), line, match.start() + 1))
    return tokens


def after_labels(tokens: list[Token]) -> int:
    """The index of the first token that is not a label, or 0 if all are."""
    for index, token in enumerate(tokens):
        if token.kind != "label":
            return index
    return 0


def _explain(text: str) -> str:
    if text.startswith('"'):
        return "this string has no closing quote"
    if text in "“”‘’":
        return "this is a curly quote; use a straight one"
    if text == "'":
        return "single quotes hold one character, such as 'A'; comments start with ;"
    if re.fullmatch(r"\$[0-9A-Fa-f]{1,16}", text):
        return f"hexadecimal is written 0x{text[1:]}, not {text}"
    if re.fullmatch(r"\.[0-9]{1,30}", text):
        return f"a fraction needs a digit before its point: 0{text}"
    if text == "#":
        return "a number needs no # before it, and comments start with ;"
    if len(text) > 1:
        return "a name is up to 128 letters (A to Z), digits and underscores"
    return f"unexpected character {text!r}"


def number(token: Token) -> int:
    try:
        if len(token.word) > 70:
            raise Mistake(token, "this number is too large")
        return int(token.word, 0 if token.word[:2] in ("0x", "0b") else 10)
    except ValueError:
        raise Mistake(token, f"'{token.text}' is not a number; try 42, 0x2A or 0b101010") from None


def host_text(token: Token) -> str:
    """A string meant for people, such as a title or a path."""
    try:
        return unquoted(token.text)
    except ValueError as error:
        raise Mistake(token, str(error)) from None


def console_text(token: Token) -> bytes:
    """A string in the console's character set."""
    try:
        return unquoted_bytes(token.text)
    except ValueError as error:
        raise Mistake(token, str(error)) from None


def quoted(text: str) -> str:
    """For programs that write assembly: the string that means this text."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def quoted_bytes(codes: bytes) -> str:
    return '"' + "".join(map(_SPELLINGS.__getitem__, codes)) + '"'


def unquoted_bytes(written: str) -> bytes:
    return charset.encode(unquoted(written, charset.CHARACTERS))


def unquoted(written: str, alphabet: str = _LATIN_1) -> str:
    def replace(match: re.Match[str]) -> str:
        if len(match[1]) == 3:
            return alphabet[int(match[1][1:], 16)]
        if match[1] not in "\\\"'":
            raise ValueError(f'unknown escape {match[0]}; there are \\\\, \\" and \\xNN')
        return match[1]

    return _ESCAPE.sub(replace, written[1:-1])


class Cursor:
    """Reads a line's tokens one by one."""

    def __init__(self, tokens: list[Token], position: int = 0) -> None:
        self.tokens = tokens
        self.position = position

    def peek(self) -> Token | None:
        return self.tokens[self.position] if self.position < len(self.tokens) else None

    def take(self, wanted: str, kind: str | None = None) -> Token:
        token = self.peek()
        if token is None:
            raise Mistake(self.tokens[-1], f"expected {wanted} after this")
        if token.kind == "bad":
            raise Mistake(token, _explain(token.text))
        if kind and token.kind != kind:
            raise Mistake(token, f"expected {wanted}")
        self.position += 1
        return token

    def accept(self, word: str) -> bool:
        token = self.peek()
        if token is None or token.word != word:
            return False
        self.position += 1
        return True

    def expect(self, word: str) -> None:
        token = self.take(f"'{word}'")
        if token.word != word:
            raise Mistake(token, f"expected '{word}'")

    def finish(self) -> None:
        if self.peek():
            raise Mistake(self.take(""), "expected the end of the line")
