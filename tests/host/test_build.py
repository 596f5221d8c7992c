"""What makes a build quick must not change its result, and a slow one shows its progress."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest

from retrovm import SourceError, assemble
from retrovm.basic import compiler
from retrovm.basic.sources import from_text
from retrovm.cli import terminal
from retrovm.host import basic_builds
from retrovm.system import cache, files

from support import ROOT


def statements(text):
    assembly, _ = compiler.translate([from_text(text)])
    lines = [line.strip() for line in str(assembly).split("\n")]
    return [line.split(maxsplit=2)[2] for line in lines if line.startswith("spend")]


def test_statements_that_only_begin_alike_are_compiled_apart():
    assert statements('?"A:B":PRINT "A\nPRINT "A:\nPRINT "A:B";:PRINT "A:C";')[1:] == [
        '"A" put_text  next_row',
        '"A:" put_text  next_row',
        '"A:B" put_text',
        '"A:C" put_text',
    ]
    assert statements("A=1 B=2:A=1 B=2:") == ["0x1000 set _A", "0x2000 set _B"] * 2


def test_variables_that_only_begin_alike_are_compiled_apart():
    assert statements("B=A:B=A(1):B=A (2):B=A[3]:B=A(1,0):C=A(1)+A") == [
        "get _A set _B",
        "1 _A.array element1 load set _B",
        "2 _A.array element1 load set _B",
        "3 _A.array element1 load set _B",
        "1 0 _A.array element2 load set _B",
        "1 _A.array element1 load get _A addv set _C",
    ]


def test_an_element_that_was_seen_before_still_counts_as_nesting():
    assert "Formula too complex" in statements(f"B=A(1):B={'(' * 49}A(1){')' * 49}")[1]


def test_a_repeated_bad_statement_is_warned_of_each_time():
    _, warnings = compiler.translate([from_text('A=1\nA="X"\nA=1:A="X"')])
    assert [(warning.line, warning.column) for warning in warnings] == [(2, 3), (3, 7)]


def test_a_program_is_compiled_again_only_if_its_entry_is_damaged(monkeypatch, tmp_path):
    monkeypatch.setenv("RETROVM_HOME", str(tmp_path))
    links, link = [], compiler.link
    monkeypatch.setattr(compiler, "link", lambda *given: links.append(1) or link(*given))
    listings = [from_text("PRINT 1")]
    first = basic_builds.rom(listings, print, False)
    assert (basic_builds.rom(listings, print, False), len(links)) == (first, 1)
    for entry in files.user_folder("cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-1])
    assert (basic_builds.rom(listings, print, False), len(links)) == (first, 2)


def test_the_cache_key_covers_every_module_that_the_compiler_uses():
    script = (
        "import sys, retrovm.basic.compiler\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('retrovm.'): print(module.__file__)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    used = [Path(line) for line in output.splitlines() if not line.endswith("__init__.py")]
    covered = [cache.PACKAGE / part for part in basic_builds.COMPILER_SOURCES]
    assert used
    assert [path for path in used if not any(map(path.is_relative_to, covered))] == []


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_only_on_a_terminal_and_then_cleared(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr(terminal, "QUIET_SECONDS", -1)
    monkeypatch.setattr(terminal, "PROGRESS_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    basic_builds.rom([from_text(f"A={int(is_terminal)}\n" * 400, "long.bas")], print, False)
    shown = capsys.readouterr().err
    if is_terminal:
        assert "compiling LONG:  50%" in shown
        assert "linking" in shown
        assert shown.endswith(" \r")
    else:
        assert shown == ""


def test_a_failed_build_leaves_the_garbage_collector_on():
    with pytest.raises(SourceError):
        assemble("nope")
    assert gc.isenabled()
