"""BASIC's reference describes just what the compiler accepts."""

import re

import pytest

from retrovm.basic import builtins
from retrovm.basic.descriptions import argument_names, descriptions
from retrovm.basic.forms import ValueKind

TABLE = builtins.STATEMENTS | builtins.FUNCTIONS
MARKS = {
    ValueKind.INTEGER: "n",
    ValueKind.NUMBER: "n",
    ValueKind.STRING: "$",
    ValueKind.STRINGS: "$...",
    ValueKind.LABEL: "@",
}


def spellings(form):
    """Each way to write a form, with and without what is in square brackets."""
    innermost = re.search(r"\[([^][]*)\]", form)
    if not innermost:
        return {form}
    before, after = form[: innermost.start()], form[innermost.end() :]
    return spellings(before + after) | spellings(before + innermost[1] + after)


def described_shape(spelling):
    """The types of the arguments, and of the variables that are read into."""
    taken, _, given = spelling.partition("),")
    return marks(taken) + ("..." if "..." in taken else ""), marks(given)


def marks(text):
    return "".join(re.sub(r"\w", "", name) or "n" for name in argument_names(text))


def accepted_shapes(form):
    written = [MARKS[each.kind] for each in form.arguments if each.kind != ValueKind.IMPLIED]
    given = ""
    if form.name in builtins.STATEMENTS:
        given = "".join(MARKS[kind] for kind in form.results)
    counts = range(form.fewest_arguments, len(written) + 1)
    return {("".join(written[:count]), given) for count in counts}


def test_every_word_is_described():
    keywords = set(descriptions())
    for name in ("IF", "FOR"):
        keywords.update(re.findall("[A-Z]+", " ".join(descriptions()[name].forms)))
    read_by_the_lexer = {"REM", "DATA"}
    assert keywords == builtins.RESERVED - {"REBOOT"} | read_by_the_lexer | set(builtins.COMMANDS)


@pytest.mark.parametrize("name", TABLE)
def test_arguments_agree_in_number_and_type(name):
    forms = descriptions()[name].forms
    described = {described_shape(each) for form in forms for each in spellings(form)}
    accepted = {shape for form in TABLE[name] for shape in accepted_shapes(form)}
    assert described == accepted


@pytest.mark.parametrize("name", builtins.FUNCTIONS)
def test_a_function_is_shown_with_its_brackets(name):
    assert all(re.fullmatch(r"[A-Z$]+\(.*\)", form) for form in descriptions()[name].forms)


def test_a_description_names_its_arguments():
    word = descriptions()["PNLSTR"]
    assert word.topic == "The panel"
    assert [argument_names(form) for form in word.forms] == [["column", "row", "text$", "ink"]]
