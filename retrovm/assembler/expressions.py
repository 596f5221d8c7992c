"""Expressions, and the table of names that they are worked out against."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from retrovm.assembler import fixed, hints
from retrovm.assembler.grammar import OPERATIONS, Grammar, precedence
from retrovm.assembler.lexer import Cursor, Mistake, SourceFile, Token, console_text, number
from retrovm.devices.registry import FIELDS
from retrovm.errors import suggestion

MAX_NESTING = 64
MAX_BITS = 64


class Reference(NamedTuple):
    key: str  # in lower case; a local name has its routine's in front
    token: Token
    size: bool = False  # sizeof(name)


# In postfix order, so that a long sum is no deep tree. A Token is a binary operator.
Expression = list[int | Reference | Token]


@dataclass
class Definition:
    name: str
    kind: str  # label, variable, data or constant
    token: Token | None
    value: int | None = None  # None until it is worked out or laid out
    expression: Expression | None = None
    size: int | None = None
    same_size_as: "Definition | None" = None  # another label of the same data
    effect: Token | None = None
    broken: bool = False
    refusal: str = ""  # Why a broken name has no value, if that is a mistake only where it is used.
    is_local: bool = False  # Each call of its routine has its own.

    @property
    def is_public(self) -> bool:
        return not self.name.startswith("_") and "#" not in self.name

    @property
    def never_returns(self) -> bool:
        return self.effect is not None and self.effect.word[1:-1].split()[-1] == "never"


class Broken(Exception):
    """A value depends on a mistake that has been reported already."""


class ExpressionParser(Grammar[Token, Expression]):
    """The assembler's dialect. Unlike in C, the bit operators bind tighter than comparisons."""

    levels = precedence("== != < <= > >=", "|", "^", "&", "<< >>", "+ -", "* / %")
    prefixes = frozenset("-~")
    brackets: ClassVar = {"(": ")", "[": "]"}
    max_nesting = MAX_NESTING

    _tokens: Cursor

    def __init__(self, cursor: Cursor, refer: Callable[[Token], Reference]) -> None:
        self._tokens = cursor
        self._refer = refer

    def _atom(self, token: Token) -> Expression:
        if token.kind == "number":
            return [fixed.literal(token) if "." in token.text else number(token)]
        if token.word == "sizeof":
            self._tokens.expect("(")
            name = self._tokens.take("a name", "name")
            self._tokens.expect(")")
            return [self._refer(name)._replace(size=True)]
        if token.kind == "name":
            return [self._refer(token)]
        if token.kind == "char":
            return [console_text(token)[0]]
        if token.word == "&":
            return [self._refer(self._tokens.take("a name", "name"))]
        raise Mistake(token, "expected a value")

    def _prefixed(self, sign: Token, operand: Expression) -> Expression:
        """Both become subtractions: -n is 0 - n, and ~n is -1 - n."""
        if sign.word == "-":
            return [0, *operand, sign]
        return [-1, *operand, sign._replace(word="-")]

    def _binary(self, sign: Token, left: Expression, right: Expression) -> Expression:
        # Growing the left side in place keeps a long sum from being copied at every term.
        left += right
        left.append(sign)
        return left

    def _mistake(self, token: Token, message: str) -> Exception:
        return Mistake(token, message)


class Names:
    """A program's names hide the library's, so a library that grows breaks no program."""

    def __init__(self) -> None:
        self.user: dict[str, Definition] = {}
        self.library = {
            f.name.lower(): Definition(f.name, f.kind, None, f.value, size=f.size) for f in FIELDS
        }
        self.is_complete = False  # True once the whole source has been read.
        self._working: list[Definition] = []  # the constants that are being worked out

    def define(self, reference: Reference, definition: Definition) -> None:
        table = self.library if reference.token.line.site.file.library else self.user
        if earlier := table.get(reference.key):
            where = ""
            if earlier.token:
                line = earlier.token.line
                where = f" at {line.file.shown}:{line.number}"
            raise Mistake(reference.token, f"'{reference.token.text}' is already defined{where}")
        table[reference.key] = definition

    def lookup(self, key: str, file: SourceFile) -> Definition | None:
        """What a name means in that file. The library sees its own names first."""
        first, second = (self.library, self.user) if file.library else (self.user, self.library)
        return first.get(key) or second.get(key)

    def find(self, reference: Reference, also_known: tuple[str, ...] = ()) -> Definition:
        key, token, _ = reference
        if definition := self.lookup(key, token.line.file):
            return definition
        scope = key.removesuffix(token.word)
        names = (*self.user, *self.library)
        known = [name.removeprefix(scope) for name in names if name.startswith(scope)]
        if not self.is_complete:
            hint = suggestion(token.word, known) or "; only names from the lines above count here"
        else:
            hint = hints.for_unknown_word(token.word) if also_known else ""
            hint = hint or suggestion(token.word, [*also_known, *known])
        raise Mistake(token, f"unknown name '{token.text}'{hint}")

    def forget_constants(self) -> None:
        """For when addresses change, since a constant may depend on one."""
        for definition in (*self.user.values(), *self.library.values()):
            if definition.expression:
                definition.value = None

    def evaluate(self, expression: Expression, targets: set[int] | None = None) -> int:
        """`targets` collects the code addresses that the expression takes."""
        values: list[int] = []
        for item in expression:
            if isinstance(item, int):
                values.append(item)
            elif isinstance(item, Reference):
                definition = self.find(item)
                if item.size:
                    values.append(self._size(definition, item))
                elif definition.is_local:
                    message = (
                        f"'{item.token.text}' is a .local, so it has no address of its own: a "
                        "recursive call moves its value elsewhere; use .var or .buffer"
                    )
                    raise Mistake(item.token, message)
                else:
                    values.append(self.value(definition, item.token))
                if targets is not None and definition.kind == "label":
                    targets.add(values[-1])
            else:
                right = values.pop()
                values[-1] = _apply(item, values[-1], right)
        return values[0]

    def value(self, definition: Definition, use: Token) -> int:
        if definition.value is not None:
            return definition.value
        if definition.refusal:
            raise Mistake(use, f"'{definition.name}' cannot be used: {definition.refusal}")
        if definition.broken:
            raise Broken
        if definition.expression is None:
            raise Mistake(use, f"the address of '{definition.name}' is not known this early")
        if any(definition is other for other in self._working):
            raise Mistake(use, f"'{definition.name}' is defined in terms of itself")
        if len(self._working) > MAX_NESTING:
            raise Mistake(use, f"constants refer ahead at most {MAX_NESTING} deep")
        self._working.append(definition)
        try:
            definition.value = self.evaluate(definition.expression)
        except (Mistake, Broken):
            definition.broken = True
            raise
        finally:
            self._working.pop()
        return definition.value

    @staticmethod
    def _size(definition: Definition, use: Reference) -> int:
        definition = definition.same_size_as or definition
        if definition.size is None:
            raise Mistake(use.token, f"'{definition.name}' has no size, or none yet")
        return definition.size


def _apply(token: Token, left: int, right: int) -> int:
    if token.word in ("/", "%") and right == 0:
        raise Mistake(token, "division by zero")
    if token.word in ("<<", ">>") and not 0 <= right < MAX_BITS:
        raise Mistake(token, f"a shift must be from 0 to {MAX_BITS - 1}")
    result = int(OPERATIONS[token.word](left, right))
    if isinstance(left, fixed.Fixed) or isinstance(right, fixed.Fixed):
        result = fixed.scaled(token, left, right, result)
    if result.bit_length() > MAX_BITS:
        raise Mistake(token, f"the result needs more than {MAX_BITS} bits")
    return result
