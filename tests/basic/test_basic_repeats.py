"""A statement that the compiler has met before must come out as if it were new."""

import random

import pytest

from retrovm.basic import compiler
from retrovm.basic.sources import from_text
from retrovm.basic.unit import CompilationUnit

from support import shows

STATEMENTS = [
    *["A=1", "a=1", "A$=A$+STR$(A)", "CLS", "CLS;", "?A", "PRINT A;", "INPUT A", "READ A,B$"],
    *['A$="X:Y"', 'PRINT "A', 'PRINT "A"', '"', "'", "REM", "REMX=1", "DATA 1", "PRNT 1", "A="],
    *["GOTO @A", "GOTO @NO", "@A", "IF A THEN", "IF A", "ELSE", "FOR I=0 TO 3", "NEXT", "RETURN"],
]
JOINS = [":", ":", ":", " ", "", " : ", "::", "\t", "\u3000", " ELSE "]
ENDINGS = ["", "", " ", ":", " 'X", " 'X:", " REM:"]


@pytest.mark.parametrize(
    ("program", "shown"),
    [
        ('S=5\nPRINT "SCORE:\nPRINT "SCORE:";S', "SCORE:/SCORE:5"),
        ('PRINT "A\nPRINT "A:PRINT 1', "A/A:PRINT 1"),
        ("A=1 'NOTE:\nA=1 'NOTE:B=2\n?B", "0"),
        ("A=1 REM NOTE:\nA=1 REM NOTE:B=2\n?B", "0"),
        ("A=A+1\nA=A+1 'ONCE:A=A+1\nREM:A=A+1\n?A", "2"),
        ("A=2\nA=2*3:?A", "6"),
    ],
)
def test_a_known_start_does_not_decide_the_rest_of_a_line(program, shown):
    assert shows(program) == shown


def random_program(chance):
    """It has only a few different statements, so that they repeat."""
    statements, lines = chance.sample(STATEMENTS, 4), ["@A", "END"]
    for _ in range(15):
        parts = [
            chance.choice(statements) + chance.choice(JOINS) for _ in range(chance.randrange(3))
        ]
        lines.append("".join(parts) + chance.choice(statements) + chance.choice(ENDINGS))
    return from_text("\n".join(lines))


def test_remembering_statements_changes_no_code_and_no_warning(monkeypatch):
    chance = random.Random(1)
    programs = [random_program(chance) for _ in range(400)]
    remembered = [compiler.translate([program]) for program in programs]
    always_empty = property(lambda _: {}, lambda _, __: None)
    monkeypatch.setattr(CompilationUnit, "known_statements", always_empty, raising=False)
    for program, expected in zip(programs, remembered, strict=True):
        assert compiler.translate([program]) == expected, program.text
