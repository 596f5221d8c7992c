"""Conditional assembly: which lines of one file, macro or repeat count."""

from collections.abc import Callable
from dataclasses import dataclass

from retrovm.assembler.lexer import Cursor, Mistake, Token

BRANCHES = (".elif", ".else", ".endif")
CONDITIONALS = (".if", ".ifdef", ".ifndef", *BRANCHES)


@dataclass
class _Condition:
    opener: Token
    is_active: bool = False
    is_settled: bool = True  # No later branch may be taken.
    has_else: bool = False


class Conditions:
    def __init__(self, test: Callable[[Token, Cursor], bool]) -> None:
        self.open: list[_Condition] = []
        self.is_skipping = False
        self._test = test

    def follow(self, token: Token, cursor: Cursor) -> None:
        """Take in a directive. After a mistake in a test, none of its branches counts."""
        try:
            if token.word in BRANCHES:
                self._branch(token, cursor)
            else:
                self.open.append(_Condition(token))
                if not self.is_skipping:
                    self._try(token, cursor)
        finally:
            self.is_skipping = bool(self.open) and not self.open[-1].is_active

    def _branch(self, token: Token, cursor: Cursor) -> None:
        if not self.open:
            raise Mistake(token, f"{token.text} needs an .if before it in the same file or macro")
        condition = self.open[-1]
        condition.is_active = False
        if token.word == ".endif":
            self.open.pop()
            cursor.finish()
        elif condition.has_else:
            raise Mistake(token, f"{token.text} cannot come after .else")
        elif token.word == ".else":
            condition.has_else = True
            condition.is_active = not condition.is_settled
            cursor.finish()
        elif not condition.is_settled:
            self._try(token, cursor)

    def _try(self, token: Token, cursor: Cursor) -> None:
        condition = self.open[-1]
        condition.is_settled = True  # It stays so if the test has a mistake.
        is_true = self._test(token, cursor)
        cursor.finish()
        condition.is_active = condition.is_settled = is_true
