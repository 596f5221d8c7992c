"""Turns a line of BASIC into tokens, and reads them one by one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from retrovm import charset

_SPACE = r" \t\f\v\xa0\u3000\ufeff"
_END = r"(?![A-Z0-9_$])"
_COMMENT = rf"'.*|REM{_END}.*"
_TOKEN = re.compile(
    rf"""(?P<comment> {_COMMENT} )
       | (?P<data>    DATA{_END}.* )
       | (?P<word>    [A-Z_][A-Z0-9_]{{0,63}}+\$?(?<![A-Z0-9_](?=[A-Z0-9_])) )
       | (?P<number>  [0-9]+\.?[0-9]* | \.[0-9]+ | &H[0-9A-F]+ | &B[01]+ )
       | (?P<string>  "[^"]*"? )
       | (?P<label>   @[A-Z0-9_]{{1,64}} )
       | (?P<symbol>  [<>=!]= | [A-Z0-9_]+ | [^{_SPACE}] )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)
# A piece of a line ends before a colon or a ' that is outside strings, and has no spaces around it.
PIECE = re.compile(
    rf"""[:{_SPACE}]*+ (?!{_COMMENT})
         ( (?: [{_SPACE}]*+ (?: [^:'"{_SPACE}]++ | "[^"]*+"? ) )+ )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_BLANK = re.compile(rf"[{_SPACE}]*(?:{_COMMENT}|\Z)", re.IGNORECASE | re.ASCII)
_LABEL = re.compile(rf"[{_SPACE}]*(?:@|LABEL[{_SPACE}]+)(\w{{1,64}})", re.IGNORECASE | re.ASCII)
# An item of DATA: its text in quotes or bare, whatever is ignored after that, and any comma.
_ITEM = re.compile(r"""\s*(?:"([^"]*)"?|([^,\s]*))\s*('.*|[^,]*)(,?)""", re.DOTALL)
_NO_DATA = re.compile(rf"[:{_SPACE}]*(?:{_COMMENT}|$)", re.IGNORECASE)


@dataclass(slots=True)
class BasicToken:
    kind: str  # the name of a group in _TOKEN, or "end"
    text: str  # in capitals, but for strings and data
    column: int  # from 1
    end: int  # the offset in the line of what follows it


class BadStatement(Exception):
    """It compiles to this error of the machine's, with the detail as its note, and to a warning."""

    def __init__(self, token: BasicToken, error: str, detail: str) -> None:
        super().__init__(f"{error}: {detail}")
        self.token, self.error, self.detail = token, error, detail
        self.code_before = ""  # the part of the statement that runs before the error


def is_blank(line: str, offset: int) -> bool:
    """Whether no token follows that offset."""
    return bool(_BLANK.match(line, offset))


def label_of(line: str) -> str | None:
    """The label that a line defines. The rest of such a line is ignored."""
    match = _LABEL.match(line)
    return f"@{match[1].upper()}" if match else None


def label_token(line: str) -> BasicToken | None:
    """The label that a line defines, and where it is written. After LABEL it has no @."""
    match = _LABEL.match(line)
    if not match:
        return None
    start = match.start(1)
    if line[start - 1] == "@":
        start -= 1
    return BasicToken("label", f"@{match[1].upper()}", start + 1, match.end())


@dataclass(slots=True)
class DataItem:
    text: str
    ignored: str  # what follows the text before the next comma, unless that is a comment
    column: int  # of what is ignored
    text_column: int


def data_items(token: BasicToken) -> Iterator[DataItem]:
    position = len("DATA")
    while match := _ITEM.match(token.text, position):
        in_quotes, bare, rest, comma = match.groups()
        ignored = "" if _NO_DATA.match(rest) else rest.rstrip()
        start = match.start(1) if bare is None else match.start(2)
        text = in_quotes or bare or ""
        yield DataItem(text, ignored, token.column + match.start(3), token.column + start)
        position = match.end()
        if not comma:
            return


def encode(token: BasicToken, text: str) -> bytes:
    try:
        return charset.encode(charset.narrow(text))
    except ValueError as error:
        raise BadStatement(token, "Syntax error", str(error)) from None


class Reader:
    """Finds each token only when it is reached, so that skipping part of a line costs nothing."""

    def __init__(self, line: str) -> None:
        self.line = line
        self.taken = 0  # This much of the line has been read.
        self.next = self._token_from(0)

    def _token_from(self, offset: int) -> BasicToken:
        match = _TOKEN.search(self.line, offset)
        kind = match.lastgroup if match else None
        if match is None or kind is None or kind == "comment":
            return BasicToken("end", "", len(self.line.rstrip()) + 1, len(self.line))
        text = match[0] if kind in ("string", "data") else match[0].upper()
        return BasicToken(kind, text, match.start() + 1, match.end())

    @property
    def after_next(self) -> BasicToken:
        return self._token_from(self.next.end)

    def go_to(self, offset: int) -> None:
        self.taken = offset
        if self.next.column != offset + 1:
            self.next = self._token_from(offset)

    def take(self) -> BasicToken:
        token = self.next
        self.taken = token.end
        self.next = self._token_from(token.end)
        return token

    def accept(self, *texts: str) -> bool:
        if self.next.text not in texts:
            return False
        self.taken = self.next.end
        self.next = self._token_from(self.taken)
        return True

    def expect(self, *texts: str) -> None:
        if not self.accept(*texts):
            raise self.unexpected(f"'{texts[0]}'")

    def rest(self) -> list[BasicToken]:
        """Takes all the tokens that are left."""
        tokens = []
        while self.next.kind != "end":
            tokens.append(self.take())
        return tokens

    def unexpected(self, wanted: str, error: str = "Syntax error") -> BadStatement:
        token = self.next
        found = "" if token.kind == "end" else f", not '{token.text[:20]}'"
        return BadStatement(token, error, f"expected {wanted}{found}")

    def skip_to(self, *texts: str) -> None:
        while self.next.kind not in ("end", "data") and self.next.text not in texts:
            self.take()
