"""Write the VS Code extension's TextMate grammars, from the assembler's and BASIC's own tables."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from basic_reference import OPERATORS

from retrovm import isa
from retrovm.assembler import art, conditions, directives, expander, testing
from retrovm.assembler.control import CONTROL_WORDS
from retrovm.basic import builtins
from retrovm.basic.descriptions import descriptions
from retrovm.devices.registry import DEVICES

SYNTAXES = Path(__file__).parent.parent / "editors" / "vscode" / "syntaxes"

Rule = dict[str, str]


def _rule(scope: str, pattern: str) -> Rule:
    return {"name": scope, "match": pattern}


def _words(scope: str, words: Iterable[str], after: str) -> Rule:
    choices = "|".join(re.escape(word) for word in sorted(set(words)))
    return _rule(scope, f"(?i)(?:{choices}){after}")


def assembly() -> list[Rule]:
    name = r"\.?[A-Za-z_@][\w@$.]*"

    def words(scope: str, found: Iterable[str]) -> Rule:
        return _words(scope, found, after=r"(?![\w@$.])")

    all_directives = [
        *directives.DIRECTIVES,
        *expander.DIRECTIVES,
        *art.KINDS,
        directives.LOCAL,
        testing.TEST,
        testing.END_TEST,
        *conditions.CONDITIONALS,
    ]
    services = [service.name for device in DEVICES for service in device.services()]
    fields = [field.name for device in DEVICES for field in device.layout.fields]
    return [
        _rule("comment.line.semicolon", ";.*"),
        _rule("string.quoted.double", r'"(?:[^"\\]|\\.)*"?'),
        _rule("string.quoted.single", r"'(?:[^'\\]|\\x..|\\.)'"),
        _rule("comment.block.effect", r"\((?:[^();]*?\s)?--(?=[\s)])[^();]*\)"),
        _rule("entity.name.function.label", f"{name}:"),
        words("keyword.control.directive", all_directives),
        words("keyword.control", CONTROL_WORDS),
        words("storage.type.instruction", [*isa.BY_MNEMONIC, "set", "2dup", "2drop", "sizeof"]),
        words("support.function.service", services),
        words("support.constant.hardware", fields),
        _rule("constant.numeric", r"[0-9]+\.[0-9]\w*|[0-9]\w*"),
        # This takes a whole name, so that no rule above finds a word inside it.
        _rule("meta.name", name),
    ]


def basic() -> list[Rule]:
    def words(scope: str, found: Iterable[str]) -> Rule:
        return _words(scope, found, after=r"(?![\w$])")

    described = descriptions()
    control = [word.name for word in described.values() if word.topic == "Control"]
    # THEN, TO and the like are parts of control statements, and have no description of their own.
    control += [word for word in builtins.GRAMMAR if word not in described]
    return [
        _rule("comment.line", r"(?i)'.*|REM(?![\w$]).*"),
        _rule("string.quoted.double", '"[^"]*"?'),
        _rule("entity.name.function.label", r"@\w+"),
        words("keyword.operator.expression", OPERATORS),
        words("keyword.control", control),
        words("support.function", builtins.FUNCTIONS),
        words("variable.language", builtins.VARIABLES),
        words("storage.type.statement", builtins.RESERVED),
        _rule("constant.numeric", r"(?i)[0-9]+\.?[0-9]*|\.[0-9]+|&H[0-9A-F]+|&B[01]+"),
        _rule("variable.other", r"[A-Za-z_]\w*\$?"),
    ]


GRAMMARS = {"retrovm-asm": assembly, "retrovm-basic": basic}


def grammar(language: str) -> str:
    content = {
        "comment": "tools/highlighting.py writes this file.",
        "scopeName": f"source.{language}",
        "patterns": GRAMMARS[language](),
    }
    return json.dumps(content, indent=2) + "\n"


if __name__ == "__main__":
    for language in GRAMMARS:
        path = SYNTAXES / f"{language}.json"
        path.write_text(grammar(language), encoding="utf-8", newline="\n")
