"""A program's lines as Unicode text, and text as lines that a handheld can hold."""

from collections.abc import Iterator
from itertools import islice

from retrovm import charset
from retrovm.errors import Diagnostic, RetroError, SourceError
from retrovm.formats.text import split_lines

MAX_LINES = 9999
MAX_LINE_CHARACTERS = 99
MAX_CHARACTERS = 1 << 19  # The handheld's manual says about 520,000.
MAX_DIAGNOSTICS = 20

_RETURN_MARK = charset.CHARACTERS[13]
# The console's form of these would change what the line means.
_ADVICE = {
    "＂": 'on a handheld this quote would begin or end a string; use " or CHR$(34)',
    "，": "on a handheld this comma would end the item; use , or put the item in quotes",
}


def to_text(lines: list[bytes]) -> str:
    return "".join(charset.decode(line) + "\n" for line in lines)


def from_text(text: str, name: str, force: bool = False) -> list[bytes]:
    """`force` lets through more lines, and longer ones, than a handheld's editor takes."""
    # One space for a tab, so that indenting never makes a line too long.
    lines = split_lines(text.replace("\t", " "))
    diagnostics = (
        Diagnostic(name, number, column, line, message)
        for number, line in enumerate(lines, 1)
        for column, message in _mistakes(number, line, force)
    )
    if first := list(islice(diagnostics, MAX_DIAGNOSTICS)):
        raise SourceError(first)
    if (size := sum(len(line) + 1 for line in lines)) > MAX_CHARACTERS and not force:
        raise RetroError(f"{name}: it has {size} characters, and a handheld holds {MAX_CHARACTERS}")
    return [charset.encode(line) for line in lines]


def pasted_numbers(lines: list[str], name: str) -> Diagnostic | None:
    """The complaint about a listing whose first statement, and most others, follow a number."""
    code = {n: line for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "'")}
    numbered = [n for n, line in code.items() if line.lstrip()[0] in "0123456789"]
    if 2 * len(numbered) <= len(code) or numbered[0] != min(code):
        return None
    message = (
        "the lines begin with numbers, and Petit Computer BASIC has none; "
        "remove them, and give GOTO and GOSUB labels such as @LOOP"
    )
    return Diagnostic(name, numbered[0], 1, code[numbered[0]], message)


def _mistakes(number: int, line: str, force: bool) -> Iterator[tuple[int, str]]:
    if number == MAX_LINES + 1 and not force:
        yield 1, f"a handheld holds at most {MAX_LINES} lines"
    if len(line) > MAX_LINE_CHARACTERS and not force:
        limit = MAX_LINE_CHARACTERS
        yield limit + 1, f"this line has {len(line)} characters, and a handheld holds {limit}"
    if _RETURN_MARK in line:
        yield line.index(_RETURN_MARK) + 1, "this character would end the line; use CHR$(13)"
    try:
        charset.encode(line)
    except ValueError as error:
        index = next(i for i, character in enumerate(line) if character not in charset.CODES)
        yield index + 1, _ADVICE.get(line[index], str(error))
