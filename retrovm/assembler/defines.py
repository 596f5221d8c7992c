"""Constants that come from outside the source: `-D NAME=VALUE`, or `defines=` in Python."""

from collections.abc import Mapping
from pathlib import Path

from retrovm.assembler.expressions import Definition, ExpressionParser, Names, Reference
from retrovm.assembler.lexer import Cursor, Line, Mistake, SourceFile, Token, tokenize
from retrovm.errors import RetroError, printable

# A value is a number, or the text of an expression without names, such as "0x10" or "1.5".
Defines = Mapping[str, int | str]


def constants(defines: Defines) -> list[Definition]:
    return [_constant(name, value) for name, value in defines.items()]


def _constant(name: str, value: int | str) -> Definition:
    text = str(int(value)) if isinstance(value, bool) else str(value)
    line = Line(SourceFile("-D", "-D", Path(), [f"{name}={text}"]), 1)
    cursor = Cursor(tokenize(line))
    try:
        token = cursor.peek()
        if not token or token.kind != "name" or token.text != name or name.startswith("."):
            raise RetroError(printable(f"-D {line.text}: '{name}' is not a name"))
        cursor.position += 1
        cursor.expect("=")
        number = Names().evaluate(ExpressionParser(cursor, _refuse_name).expression())
        cursor.finish()
    except Mistake as mistake:
        raise RetroError(printable(f"-D {line.text}: {mistake}")) from None
    return Definition(name, "constant", token, expression=[number])


def _refuse_name(token: Token) -> Reference:
    raise Mistake(token, f"the value must be a number, not '{token.text}'")
