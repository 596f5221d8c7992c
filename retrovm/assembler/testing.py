"""Sets the `.test` blocks aside. A build with tests reads them after the whole program."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.lexer import Mistake, Report, Token, after_labels, host_text
from retrovm.errors import printable

TEST, END_TEST = ".test", ".endtest"
EXPECT = "expect"
EXPECT_KEY = "#expect"  # No source can spell this, so a program's own `expect` is another name.
EXPECT_FILE = Path(__file__).with_name("expect.asm")


class TestBlock(NamedTuple):
    name: str
    heading: list[Token]  # from `.test` to the end of its line
    body: list[list[Token]]
    closer: Token


def is_heading(tokens: list[Token]) -> bool:
    """A program may use `.test` as a local name, so only the directive's whole form counts."""
    return (
        len(tokens) > 1
        and (tokens[0].kind, tokens[0].word, tokens[1].kind) == ("name", TEST, "string")
        and (len(tokens) == 2 or tokens[2].word == ",")
    )


class TestBlocks:
    def __init__(self, report: Report) -> None:
        self.by_name: dict[str, TestBlock] = {}
        self.current: TestBlock | None = None  # the one that is being assembled
        self._report = report

    def set_aside(self, heading: list[Token], lines: Iterator[list[Token]]) -> None:
        """Takes the lines up to `.endtest`."""
        opener = heading[0]
        body, closer = self._read(opener, lines)
        if opener.line.site.file.library:
            return
        if self.current:
            raise _nested(opener, self.current.heading[0])
        name = printable(host_text(heading[1]))
        if not name.strip():
            raise Mistake(heading[1], "a test needs a name")
        if earlier := self.by_name.get(name):
            line = earlier.heading[0].line.site
            message = f"there is already a test of this name at {line.file.shown}:{line.number}"
            raise Mistake(heading[1], message)
        self.by_name[name] = TestBlock(name, heading, body, closer)

    def _read(self, opener: Token, lines: Iterator[list[Token]]) -> tuple[list[list[Token]], Token]:
        body: list[list[Token]] = []
        for tokens in filter(None, lines):
            start = after_labels(tokens)
            first = tokens[start]
            if (first.kind, first.word) == ("name", END_TEST) and start + 1 == len(tokens):
                return [*body, tokens[:start]], first
            if is_heading(tokens[start:]):
                self._report.add(_nested(first, opener))
            else:
                body.append(tokens)
        raise Mistake(opener, f"{opener.text} has no {END_TEST}")


def _nested(inner: Token, outer: Token) -> Mistake:
    message = f"tests do not nest; end the one on line {outer.line.number} with {END_TEST} first"
    return Mistake(inner, message)
