"""The tables of docs/reference/basic-commands.md, which reference.py writes."""

from collections.abc import Iterator
from itertools import groupby

from retrovm.basic import builtins
from retrovm.basic.descriptions import Description, descriptions

OPERATORS = ("AND", "OR", "XOR", "NOT")


def basic_commands() -> Iterator[str]:
    for topic, words in groupby(descriptions().values(), key=lambda word: word.topic):
        yield f"\n## {topic}\n"
        yield "| Form | Kind | Meaning |"
        yield "| --- | --- | --- |"
        for word in words:
            forms = "<br>".join(f"`{form}`" for form in word.forms)
            yield f"| {forms} | {_kind(word)} | {word.meaning} |"


def _kind(word: Description) -> str:
    if word.name in builtins.VARIABLES:
        return "variable" if builtins.VARIABLES[word.name].setter else "read-only variable"
    if word.name in builtins.FUNCTIONS:
        return "function"
    if word.name in OPERATORS:
        return "operator"
    return "statement"
