"""The grammar of expressions, which the assembler and the debugger share.

    expression = operand {OPERATOR operand}
    operand    = PREFIX operand | OPENING expression CLOSING | atom

Each of the two has a dialect: a subclass of `Grammar` that says which signs it has, how tightly
they bind, what an atom is, and what to build from the parts.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from retrovm.isa import quotient


def _divide(a: Any, b: Any) -> Any:
    """Whole numbers round toward zero, as the `div` instruction does. Fractions stay exact."""
    if isinstance(a, int) and isinstance(b, int):
        return quotient(a, b)
    return a / b


def _remainder(a: Any, b: Any) -> Any:
    return a - b * quotient(a, b)


# What the binary operators mean. They take whatever values a dialect has.
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
}


def precedence(*levels: str) -> dict[str, int]:
    """Each operator's level, from rows of operators that are listed loosest first."""
    return {word: level for level, row in enumerate(levels) for word in row.split()}


class AnyToken(Protocol):
    @property
    def word(self) -> str:
        """A token's text, in lower case."""


TokenT = TypeVar("TokenT", bound=AnyToken)
TakenT = TypeVar("TakenT", bound=AnyToken, covariant=True)
NodeT = TypeVar("NodeT")


class Tokens(Protocol[TakenT]):
    """Where tokens come from. It reports a missing one in its own dialect's way."""

    def peek(self) -> TakenT | None: ...
    def take(self, wanted: str) -> TakenT: ...
    def expect(self, word: str) -> None: ...


class Grammar(ABC, Generic[TokenT, NodeT]):
    levels: ClassVar[Mapping[str, int]]
    prefixes: ClassVar[frozenset[str]]
    brackets: ClassVar[Mapping[str, str]]  # from each opening one to its closing one
    max_nesting: ClassVar[int]

    _tokens: Tokens[TokenT]

    def expression(self, depth: int = 0, loosest: int = 0) -> NodeT:
        """Read as far as the operators bind at least as tightly as the level `loosest`."""
        node = self.operand(depth)
        while (token := self._tokens.peek()) and token.word in self.levels:
            level = self.levels[token.word]
            if level < loosest:
                break
            self._tokens.take("an operator")
            node = self._binary(token, node, self.expression(depth + 1, level + 1))
        return node

    def operand(self, depth: int = 0) -> NodeT:
        token = self._tokens.take("a value")
        if depth > self.max_nesting:
            raise self._mistake(token, f"expressions nest at most {self.max_nesting} deep")
        word = token.word
        if word in self.prefixes:
            return self._prefixed(token, self.operand(depth + 1))
        if word in self.brackets:
            inner = self.expression(depth + 1)
            self._tokens.expect(self.brackets[word])
            return inner
        return self._atom(token)

    @abstractmethod
    def _atom(self, token: TokenT) -> NodeT:
        """A number, a name or the like, which begins with that token."""

    @abstractmethod
    def _prefixed(self, sign: TokenT, operand: NodeT) -> NodeT: ...

    @abstractmethod
    def _binary(self, sign: TokenT, left: NodeT, right: NodeT) -> NodeT: ...

    @abstractmethod
    def _mistake(self, token: TokenT, message: str) -> Exception: ...
