"""What the editor shows of BASIC's own words: their hovers, completions and signatures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from retrovm.basic import builtins
from retrovm.basic.descriptions import argument_names, descriptions
from retrovm.basic.lexer import BasicToken, Reader, label_token
from retrovm.basic.sources import MAX_LINE_LENGTH
from retrovm.formats import tidy
from retrovm.lsp.analysis import Caret, Completion, Completions, Kind, NameInfo, Signature
from retrovm.lsp.basic_names import CLOSERS, OPENERS, READING_COMMANDS, statements

_PART_OF = {"THEN": "IF", "ELSE": "IF", "TO": "FOR", "STEP": "FOR", "?": "PRINT"}
_INNER_WORDS = {"THEN", "ELSE", "TO", "STEP", "AND", "OR", "XOR", "NOT", "GOTO", "GOSUB"}
_SEPARATORS = {",", ";", "=", "TO", "STEP", "GOTO", "GOSUB"}
_TYPED_NAME = re.compile(r"[@＠]?[A-Za-z0-9_Ａ-Ｚａ-ｚ０-９＿]*[$＄]?$")
# An optional part with more after it, which changes the place of the arguments that follow.
_INNER_OPTION = re.compile(r"\[([^][]*)\](?=[ ,[])")


@cache
def built_in() -> dict[str, NameInfo]:
    found = {}
    for word in [*descriptions(), *_PART_OF]:
        description = descriptions()[_PART_OF.get(word, word)]
        if description.topic == "Direct mode":
            continue  # A program cannot use these, and may have a variable called EDIT.
        kind: Kind = "keyword"
        if word in builtins.VARIABLES:
            kind = "variable"
        elif word in builtins.FUNCTIONS:
            kind = "routine"
        hover = f"{code_block(*description.forms)}\n\n{description.meaning}"
        found[word] = NameInfo(word, kind, None, hover, description.forms[0])
    return found


def code_block(*lines: str) -> str:
    return "\n".join(["```retrovm-basic", *lines, "```"])


def _tokens_of_code(before: str) -> list[BasicToken] | None:
    """None if the caret is in a comment, in DATA, or on a line that defines a label."""
    if len(before) > MAX_LINE_LENGTH:
        return None
    line = tidy.one_line(before)
    tokens = Reader(line).rest()
    if label_token(line) or (tokens and tokens[-1].kind == "data"):
        return None
    comment = line[tokens[-1].end :] if tokens else line
    # REM at the very end may yet become a longer name.
    return tokens if comment.lstrip().upper() in ("", "REM") else None


def complete(caret: Caret, definitions: Iterable[NameInfo]) -> Completions:
    typed = _TYPED_NAME.search(caret.before[-MAX_LINE_LENGTH:])
    name = tidy.one_line(typed[0]) if typed else ""
    start = caret.column - len(name)
    tokens = _tokens_of_code(caret.before[:start])
    if tokens is None or name[:1].isdigit() or caret.before[:start].endswith("&"):
        return Completions(start, [])
    statement = statements(tokens)[-1]
    if name.startswith("@"):
        return Completions(start, _items(each for each in definitions if each.kind == "label"))
    if statement and _is_open_string(statement[-1]):
        return Completions(start, [])

    offered = [each for each in definitions if not _is_being_typed(each, caret)]
    if not _takes_label(statement):
        offered = [each for each in offered if each.kind != "label"]
    offered += (each for word, each in built_in().items() if _fits(word, statement))
    return Completions(start, _items(offered))


def _items(definitions: Iterable[NameInfo]) -> list[Completion]:
    return [Completion(each.name, each.kind, each.detail, each.hover) for each in definitions]


def _is_open_string(token: BasicToken) -> bool:
    return token.kind == "string" and token.text.count('"') == 1


def _is_being_typed(definition: NameInfo, caret: Caret) -> bool:
    """Half a name counts as a variable, and should not be offered as its own completion."""
    place = definition.place
    if place is None or place.line != caret.line:
        return False
    return place.start <= caret.column <= place.end + 1


def _takes_label(statement: list[BasicToken]) -> bool:
    return any(token.text in ("GOTO", "GOSUB", "RESTORE", "BGMSETD") for token in statement)


def _fits(word: str, statement: list[BasicToken]) -> bool:
    """A statement begins with a command, and the rest of it is made of values."""
    if word == "?":
        return False
    if statement:
        return word in builtins.FUNCTIONS or word in builtins.VARIABLES or word in _INNER_WORDS
    if word in builtins.VARIABLES:
        return bool(builtins.VARIABLES[word].setter)
    return word not in builtins.FUNCTIONS and word not in _INNER_WORDS - {"GOTO", "GOSUB", "ELSE"}


@dataclass
class _Call:
    """A command, or an open bracket and the name before it."""

    name: str
    arguments: list[list[BasicToken]] = field(default_factory=lambda: [[]])
    keywords: list[str] = field(default_factory=list)  # those that came between its arguments


def signatures(caret: Caret) -> list[Signature]:
    statement = statements(_tokens_of_code(caret.before) or [])[-1]
    if not statement or not (call := _innermost_call(statement)):
        return []
    description = descriptions()[call.name]
    forms = [variant for form in description.forms for variant in _variants(form)]
    forms.sort(key=lambda form: _mismatches(form, call))
    return [
        Signature(
            form,
            description.meaning,
            tuple((name, "") for name in argument_names(form)),
            _active_argument(form, call),
        )
        for form in forms
    ]


def _innermost_call(statement: list[BasicToken]) -> _Call | None:
    command = _Call("PRINT" if statement[0].text == "?" else statement[0].text)
    calls = [command]
    for previous, token in pairwise(statement):
        if token.text in OPENERS and previous.text in READING_COMMANDS:
            calls.append(command)  # Its arguments begin in these brackets, and go on after them.
        elif token.text in OPENERS:
            calls.append(_Call(previous.text if previous.text in builtins.FUNCTIONS else ""))
        elif token.text in CLOSERS and len(calls) > 1:
            calls.pop()
        elif token.text in _SEPARATORS:
            calls[-1].arguments.append([])
            if token.kind == "word":
                calls[-1].keywords.append(token.text)
        else:
            calls[-1].arguments[-1].append(token)
    for call in reversed(calls):
        is_described = call.name in descriptions() and call.name in built_in()
        if is_described and call.name not in builtins.VARIABLES:
            return call
    return None


def _variants(form: str) -> Iterator[str]:
    """So "BGMVOL [track,] volume" gives "BGMVOL volume" and "BGMVOL track, volume"."""
    option = _INNER_OPTION.search(form)
    if not option:
        yield form
        return
    before, after = form[: option.start()], form[option.end() :]
    yield from _variants(before + after.lstrip())
    yield from _variants(before + option[1] + after)


def _active_argument(form: str, call: _Call) -> int | None:
    count = len(argument_names(form))
    if len(call.arguments) <= count and call.name != "DIM":
        return len(call.arguments) - 1
    if "..." in form and call.name != "DIM":
        return count - 1
    return None


def _mismatches(form: str, call: _Call) -> tuple[bool, int]:
    """Whether too many arguments were typed for this form, and how many things are wrong for it."""
    wrong = sum(keyword not in form for keyword in call.keywords)
    for name, tokens in zip(argument_names(form), call.arguments, strict=False):
        if tokens:
            is_string = tokens[0].kind == "string" or tokens[0].text.endswith("$")
            if is_string != name.endswith("$"):
                wrong += 1
    return _active_argument(form, call) is None, wrong
