"""The quick count that refuses a huge program must never count more than the compiler makes."""

from random import Random

import pytest

from retrovm import RetroError
from retrovm.basic import compiler, forecast
from retrovm.basic.sources import from_text

VALUES = [
    "0", "7", "99999", "524288", ".5", "1.0", "&H1F", "&B12", "&HFFFFFF", "X", "y2", "N" * 65, "A(I)",
    "A$", "PI()", "PI", "TRUE", "-X", "(X<Y)*2", "X/2", "1AND X", "RND(9)", "premium", "@A", "@B", "",
    '"a b"', '"a:b', '"\'"', '"漢"', '"' + "a" * 257 + '"', "é", "A$+B$", "MID$(A$,1,2)",
]  # fmt: skip
STATEMENTS = [
    "X=#", "A(#)=#+#", "A$=A$+#", "A$=B$+#", "?#;#", "LOCATE #,#", "IF # THEN #", "IF # THEN", "ELSE",
    "IF # THEN X=# ELSE Y=#", "FOR I=#TO #", "FOR J=1 TO 2 STEP #", "NEXT", "NEXT I", "GOTO #", "#",
    "ON # GOTO #,#", "SWAP #,#", "DATA #", "rem #", "X=1'#", "@A", "LABEL B", "DIM A(#)", "nope #",
]  # fmt: skip


def words_of_code(listing):
    """What the limit counts: from the program's first line to its tables."""
    assembly, _ = compiler.translate([listing])
    code = assembly[assembly.index("\n.line ") : assembly.index("\n_data.start:")]
    return sum(4 if line.startswith(".line") else len(line.split()) for line in code.split("\n"))


def random_statement(random):
    statement = random.choice(STATEMENTS)
    while "#" in statement:
        statement = statement.replace("#", random.choice(VALUES), 1)
    return statement


def test_a_line_makes_at_least_the_words_that_are_forecast():
    random = Random(1)
    for _ in range(400):
        line = random.choice(": ").join(random_statement(random) for _ in range(2))[:1000]
        fewer, more = (from_text("@A\nCLS\n" + f"{line}\n" * count) for count in (4, 8))
        promised = forecast.fewest_words(more) - forecast.fewest_words(fewer)
        assert promised <= words_of_code(more) - words_of_code(fewer), line


def test_statements_that_differ_only_in_names_and_numbers_are_all_counted():
    listing = from_text("\n".join(f"A{n}=B{n}+{n}" for n in range(100)))
    # .line 1, "..." is four words, and `spend 500 get _B1 0x1000 addv set _A1` is eight.
    assert forecast.fewest_words(listing) == 100 * 12


def test_a_huge_program_is_refused_before_it_is_compiled(monkeypatch):
    monkeypatch.delattr(compiler, "_code")
    lines = (f"?A{n}" + ";X;Y" * 200 for n in range(1300))
    with pytest.raises(RetroError, match="too large; it makes over 1,400,000 words"):
        compiler.translate([from_text("\n".join(lines))])
