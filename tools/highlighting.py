"""Highlighting for VS Code and the Studio, from the assembler's and BASIC's own tables.

Run as a script, it writes the VS Code extension's TextMate grammars.
"""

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
Tables = dict[str, list[str]]


def _assembly_words() -> Tables:
    all_directives = {
        *directives.DIRECTIVES,
        *expander.DIRECTIVES,
        *art.CONSTANTS,
        directives.LOCAL,
        testing.TEST,
        testing.END_TEST,
        *conditions.CONDITIONALS,
    }
    return {
        "directives": sorted(all_directives),
        "control": sorted(CONTROL_WORDS),
        "instructions": [*isa.BY_MNEMONIC, "set", "2dup", "2drop", "sizeof"],
        "services": [service.name for device in DEVICES for service in device.services()],
        "registers": [field.name for device in DEVICES for field in device.layout.fields],
    }


def _basic_words() -> Tables:
    described = descriptions()
    control = [word.name for word in described.values() if word.topic == "Control"]
    # THEN, TO and the like are parts of control statements, and have no description of their own.
    control += [word for word in builtins.GRAMMAR if word not in described]
    return {
        "operators": sorted(OPERATORS),
        "control": sorted(control),
        "functions": sorted(builtins.FUNCTIONS),
        "variables": sorted(builtins.VARIABLES),
        "statements": sorted(builtins.RESERVED),
    }


def studio_words() -> dict[str, Tables]:
    """Give each language's words by kind. A word that is in several tables is of the first kind."""
    return {"assembly": _assembly_words(), "basic": _basic_words()}


def _rule(scope: str, pattern: str) -> Rule:
    return {"name": scope, "match": pattern}


def _words(scope: str, words: Iterable[str], after: str) -> Rule:
    choices = "|".join(re.escape(word) for word in sorted(set(words)))
    return _rule(scope, f"(?i)(?:{choices}){after}")


def assembly() -> list[Rule]:
    name = r"\.?[A-Za-z_@][\w@$.]*"

    def words(scope: str, found: Iterable[str]) -> Rule:
        return _words(scope, found, after=r"(?![\w@$.])")

    tables = _assembly_words()
    return [
        _rule("comment.line.semicolon", ";.*"),
        _rule("string.quoted.double", r'"(?:[^"\\]|\\.)*"?'),
        _rule("string.quoted.single", r"'(?:[^'\\]|\\x..|\\.)'"),
        _rule("comment.block.effect", r"\((?:[^();]*?\s)?--(?=[\s)])[^();]*\)"),
        _rule("entity.name.function.label", f"{name}:"),
        words("keyword.control.directive", tables["directives"]),
        words("keyword.control", tables["control"]),
        words("storage.type.instruction", tables["instructions"]),
        words("support.function.service", tables["services"]),
        words("support.constant.hardware", tables["registers"]),
        _rule("constant.numeric", r"[0-9]+\.[0-9]\w*|[0-9]\w*"),
        # This takes a whole name, so that no rule above finds a word inside it.
        _rule("meta.name", name),
    ]


def basic() -> list[Rule]:
    def words(scope: str, found: Iterable[str]) -> Rule:
        return _words(scope, found, after=r"(?![\w$])")

    tables = _basic_words()
    return [
        _rule("comment.line", r"(?i)'.*|REM(?![\w$]).*"),
        _rule("string.quoted.double", '"[^"]*"?'),
        _rule("entity.name.function.label", r"@\w+"),
        words("keyword.operator.expression", tables["operators"]),
        words("keyword.control", tables["control"]),
        words("support.function", tables["functions"]),
        words("variable.language", tables["variables"]),
        words("storage.type.statement", tables["statements"]),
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
