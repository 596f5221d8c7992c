"""The items that BASIC links, against the text that `-S` prints and the assembler reads."""

import copy

import pytest

from retrovm.asm import assemble
from retrovm.assembler import item_linker, parsed_library
from retrovm.basic import builtins, compiler
from retrovm.basic.forms import ValueKind
from retrovm.basic.sources import from_text
from retrovm.basic.unit import Typed
from retrovm.errors import RetroError

from support import ROOT

EXAMPLES = sorted([*ROOT.glob("examples/**/*.bas"), *ROOT.glob("roms/**/*.bas")])
CORNERS = """\
DIM A(3),B$(2,2):SORT 0,3,A:SWAP A(0),A(1)
@TOP
ON X GOTO @TOP,@END:ON X GOSUB @END
@TOP
L$="@END":GOSUB L$:RESTORE L$:READ A(1),B$(0,1)
DATA 1,"two: ;\\",three
TMREAD(TIME$),H,M,S:INPUT "NAME";N$,N:LINPUT N$
IF X THEN ?"a b:" ELSE IF Y THEN ?-1.5,"\\":STOP
FOR I=0 TO N STEP S:FOR J=9 TO 0 STEP -1:NEXT:NEXT I
A$=1:PRNT "\\"
\t
@END
FOR K=0 TO 1
"""


def assert_same_as_its_text(listings, typed=None):
    assembly, _ = compiler.translate(listings, typed)
    assert compiler.link(assembly, "test").to_bytes() == assemble(str(assembly)).to_bytes()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_links_as_its_text_assembles(path):
    assert_same_as_its_text([from_text(path.read_text(encoding="utf-8"), path.name)])


def test_programs_with_tables_mistakes_and_packages_link_as_their_text_assembles():
    first = from_text(CORNERS)._replace(package={"MEM": bytes(range(70))})
    assert_same_as_its_text([first, from_text(CORNERS, "other.bas"), from_text("", "empty.bas")])
    assert_same_as_its_text([from_text("END"), first])


def test_a_typed_line_links_as_its_text_assembles():
    assert_same_as_its_text([from_text('?ERR:LIST 1-2:LOAD "A":GOTO @A:RUN')], Typed(1, 2))


def test_every_built_in_links_as_its_text_assembles():
    def arguments(form):
        given = [each.kind for each in form.arguments if each.kind != ValueKind.IMPLIED]
        return ",".join("N" if kind in "in" else "S$" for kind in given)

    lines = [f"?{name}\n{name}={name}" for name in builtins.VARIABLES]
    for name, forms in builtins.FUNCTIONS.items():
        lines += [f"?{name}({arguments(form)})" for form in forms]
    for name, forms in builtins.STATEMENTS.items():
        for form in forms:
            results = "".join(",S$" if kind == "s" else ",N" for kind in form.results)
            lines.append(f"{name}({arguments(form)}){results}")
            lines.append(f"{name} {arguments(form)}{results}")
    assert_same_as_its_text([from_text("\n".join(lines))])


def test_the_runtime_is_parsed_once_and_linking_leaves_it_unchanged(monkeypatch, tmp_path):
    monkeypatch.setenv("RETROVM_HOME", str(tmp_path))
    assembly, _ = compiler.translate([from_text(CORNERS)])
    parsed_library.parsed_library.cache_clear()
    library = parsed_library.parsed_library(compiler.RUNTIME)
    before = copy.deepcopy(library)
    monkeypatch.delattr(parsed_library, "_parse")
    first = compiler.link(assembly, "test")
    assert library == before
    parsed_library.parsed_library.cache_clear()  # As in another process, it comes from the disk.
    assert compiler.link(assembly, "test") == first


@pytest.mark.parametrize("limit", ["INSTRUCTIONS", "DATA", "MEMORY", "SOURCES", "SYMBOLS"])
def test_a_program_past_a_limit_of_roms_is_refused(monkeypatch, limit):
    monkeypatch.setattr(item_linker, f"MAX_{limit}", 5)
    with pytest.raises(RetroError, match=r"big\.bas: too large for one ROM: .* at most 5 "):
        compiler.link(compiler.translate([from_text("?1")])[0], "big.bas")
