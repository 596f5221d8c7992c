"""Finds each name in a line of BASIC, and tells what kind of thing it is.

The compiler skips the rest of a bad statement, but a rename must reach the names there too. So
this goes by the lexer's tokens alone.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from retrovm.basic import builtins
from retrovm.basic.lexer import BasicToken, Reader, data_items, label_token

OPENERS, CLOSERS = ("(", "["), (")", "]")
# These take their inputs in brackets, and then the variables that they fill.
READING_COMMANDS = {name for name, forms in builtins.STATEMENTS.items() if forms[0].results}
_COMMANDS = {*builtins.STATEMENTS, *builtins.GRAMMAR, "?"}
_COMMANDS -= {"THEN", "ELSE", "TO", "STEP", "AND", "OR", "XOR", "NOT"}
_FILLING_COMMANDS = {*READING_COMMANDS, "READ", "INPUT", "LINPUT", "SWAP"}
# In their strings, @ is a character to show or the choice of an instrument.
_TEXT_COMMANDS = {"PRINT", "?", "PNLSTR", "BGMPLAY", "BGMSET"}
# When a label is looked up by a string, only the string's first word counts.
_LABEL_TEXT = re.compile(r"(@\w*)( .*)?", re.ASCII)


class Role(Enum):
    WORD = auto()  # a keyword, or anything else that is built in
    READ = auto()
    SET = auto()
    DIM = auto()
    LABEL = auto()  # its definition
    JUMP = auto()  # any use that is sure to mean a label
    LABEL_TEXT = auto()  # a string or an item of DATA that is spelt like a label
    LABEL_START = auto()  # such a string with more added to it, as in "@ROOM"+N$
    NUMBERED_LABEL = auto()  # the same, where a number is added, as in "@ROOM"+STR$(N)


class Use(NamedTuple):
    name: str  # in capitals
    role: Role
    start: int  # an offset in the line
    end: int
    is_array: bool = False


def uses(line: str) -> Iterator[Use]:
    if label := label_token(line):
        yield _use(label, Role.LABEL)
        return
    for statement in statements(Reader(line).rest()):
        yield from _uses_in(statement)


def statements(tokens: list[BasicToken]) -> list[list[BasicToken]]:
    """The last one is empty if a statement could begin there. THEN and ELSE stand alone."""
    found: list[list[BasicToken]] = [[]]
    for token in tokens:
        current, text = found[-1], token.text
        if text == ":":
            found.append([])
        elif text in ("THEN", "ELSE"):
            found += [[token], []]
        elif text in ("GOTO", "GOSUB") and current and current[0].text == "ON":
            current.append(token)
        elif current and (text in _COMMANDS or token.kind == "data"):
            found.append([token])  # The colon before a command may be left out.
        else:
            current.append(token)
    return found


def _use(token: BasicToken, role: Role, is_array: bool = False) -> Use:
    return Use(token.text, role, token.column - 1, token.end, is_array)


def _uses_in(statement: list[BasicToken]) -> Iterator[Use]:
    texts = [token.text for token in statement] + ["", ""]
    command = texts[0]
    depth = commas = 0
    for index, token in enumerate(statement):
        text = token.text
        if text in builtins.RESERVED or text == "?":
            yield _use(token, Role.WORD)
        elif token.kind == "word":
            is_array = texts[index + 1] in OPENERS
            if command in ("SORT", "RSORT") and depth == 0 and commas >= 2:
                is_array = True
            yield _use(token, _role_of_variable(texts, index, depth), is_array)
        elif token.kind == "label":
            yield _use(token, Role.JUMP)
        elif token.kind == "string" and command not in _TEXT_COMMANDS:
            yield from _label_in_string(token, command, texts[index + 1 : index + 3])
        elif token.kind == "data":
            yield from _uses_in_data(token)
        elif text in OPENERS:
            depth += 1
        elif text in CLOSERS:
            depth -= 1
        elif text == "," and depth == 0:
            commas += 1


def _role_of_variable(texts: list[str], index: int, depth: int) -> Role:
    if depth > 0:
        return Role.READ
    if texts[0] == "DIM":
        return Role.DIM
    if _after_subscripts(texts, index + 1) == "=":  # A comparison is written ==.
        return Role.SET
    is_in_prompt = texts[0] in ("INPUT", "LINPUT") and ";" in texts[index:]
    if texts[0] in _FILLING_COMMANDS and not is_in_prompt:
        return Role.SET
    return Role.READ


def _after_subscripts(texts: list[str], start: int) -> str:
    depth = 0
    for index in range(start, len(texts)):
        if texts[index] in OPENERS:
            depth += 1
        elif depth == 0:
            return texts[index]
        elif texts[index] in CLOSERS:
            depth -= 1
    return ""


def _label_in_string(token: BasicToken, command: str, following: list[str]) -> Iterator[Use]:
    match = _LABEL_TEXT.fullmatch(token.text[1:].removesuffix('"'))
    if not match:
        return
    if following[0] == "+" and not match[2]:
        role = Role.NUMBERED_LABEL if following[1] == "STR$" else Role.LABEL_START
    elif command == "ON":
        role = Role.JUMP
    else:
        role = Role.LABEL_TEXT
    yield Use(match[1].upper(), role, token.column, token.column + len(match[1]))


def _uses_in_data(token: BasicToken) -> Iterator[Use]:
    yield Use("DATA", Role.WORD, token.column - 1, token.column - 1 + len("DATA"))
    if "@" not in token.text:
        return
    for item in data_items(token):
        if match := _LABEL_TEXT.fullmatch(item.text):
            start = item.text_column - 1
            yield Use(match[1].upper(), Role.LABEL_TEXT, start, start + len(match[1]))
