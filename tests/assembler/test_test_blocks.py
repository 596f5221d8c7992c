"""`.test`, `.endtest` and `expect`."""

from dataclasses import replace

import pytest

from retrovm import Machine, SourceError, assemble
from retrovm.asm import assemble_tests
from retrovm.assembler import expander
from retrovm.assembler.partial_build import partial_build
from retrovm.assembler.source_files import SourceFiles
from retrovm.lsp.assembly import analyse

from support import run


def run_tests(build):
    machines = [Machine(replace(build.rom, entry=case.entry)) for case in build.cases]
    for machine in machines:
        machine.run(10)
    return machines


def stacks(source):
    machines = run_tests(assemble_tests(source))
    assert not any(machine.error for machine in machines)
    return [list(machine.stack) for machine in machines]


PROGRAM = """
table: .byte 1, 2
{}
    .byte 3
double: ( n -- n )
    .var .n
    set .n
{}
    .n 2 mul  ret
main:
{}
    sizeof(table) double
{}
"""
BLOCK = """.test "number {}", 100
    .include "log.asm"
    .var .n = 5
    .buffer .room, 64
    "text" 2drop  &double drop  2 for i i double endfor  .n sizeof(table)
.endtest"""
WITH_TESTS = PROGRAM.format(*map(BLOCK.format, range(4)))


def test_an_ordinary_build_is_that_of_the_source_without_its_tests():
    rom, plain = assemble(WITH_TESTS), assemble(PROGRAM.format("", "", "", ""))
    assert (rom.code, rom.data, rom.identity) == (plain.code, plain.data, plain.identity)
    assert rom.map.symbols == plain.map.symbols


def test_each_test_is_code_of_its_own():
    assert stacks(WITH_TESTS) == [[0, 2, 5, 3]] * 4
    machine = Machine(assemble_tests(WITH_TESTS).rom)
    machine.run(1)
    assert list(machine.stack) == [6]


def test_a_case_has_its_name_budget_and_place_and_halts_at_its_end():
    build = assemble_tests('.test "a", N * 2\n1\n.endtest\n.TEST "b"\n.x: .ENDTEST\n.const N = 4')
    described = [(case.name, case.budget, case.file, case.line) for case in build.cases]
    assert described == [("a", 8, "source.asm", 1), ("b", None, "source.asm", 4)]
    assert [machine.cpu.pc for machine in run_tests(build)] == [case.end for case in build.cases]
    assert [build.rom.map.place(case.end).line for case in build.cases] == [3, 5]


def test_expect_faults_with_both_cells_on_the_stack():
    build = assemble_tests('.test "a"\n7 3 3 expect\n1 2 expect\n.endtest')
    (machine,) = run_tests(build)
    assert machine.cpu.pc in build.expect
    assert list(machine.stack)[:-2] == [7, 1, 2]
    assert "called from test 1 (source.asm:3)" in machine.error


@pytest.mark.parametrize(
    "own", ["expect: 9 ret", ".var expect = 9", ".macro expect\n9\n.endmacro"], ids=range(3)
)
def test_a_program_keeps_its_own_expect_outside_tests(own):
    assert stacks(f'{own}\nf: expect ret\n.test "a"\nf 1 1 expect\n.endtest') == [[9]]


def test_a_macro_may_make_tests_and_use_expect():
    source = '.macro same name, n\n.test name\nn dup n expect\n.endtest\n.endmacro\nsame "a", 1'
    assert stacks(source + '\nsame "b", 2') == [[1], [2]]


def test_a_condition_may_leave_a_test_out():
    assert assemble_tests('.if 0\n.test "a"\n.endtest\n.endif').cases == ()


def test_the_tests_of_a_library_file_count_only_when_it_is_named(tmp_path, monkeypatch):
    library = tmp_path / "library" / "bundled.asm"
    library.parent.mkdir()
    library.write_text('one: 1 ret\n.test "same"\none\n.endtest')
    monkeypatch.setattr(expander, "library_files", lambda: {"bundled.asm": library})
    (tmp_path / "part.asm").write_text('\n.test "same"\none\n.endtest')
    (tmp_path / "game.asm").write_text('.include "bundled.asm"\n.include "part.asm"')
    cases = assemble_tests(tmp_path / "game.asm").cases
    assert [(case.file, case.line) for case in cases] == [(str(tmp_path / "part.asm"), 2)]
    assert [case.name for case in assemble_tests(library).cases] == ["same"]


@pytest.mark.parametrize(
    ("source", "stack"),
    [
        ('f:\n.var .test = 4, .endtest = 5\n.test\n.endtest\n.test "ab" nip', [4, 5, 4, 2]),
        ("f: jump .test\n.endtest: 1 halt\n.test: 2 jump .endtest", [2, 1]),
    ],
)
def test_the_directives_can_still_be_local_names(source, stack):
    assert list(run(source).stack) == stack


def only_error(build, source):
    with pytest.raises(SourceError) as caught:
        build(source)
    (error,) = caught.value.diagnostics
    return error


@pytest.mark.parametrize("build", [assemble, assemble_tests])
@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ('.test "a"\n.test "b"\n.endtest', 2, "tests do not nest; end the one on line 1"),
        ('1\n.test "a"\n2', 2, ".test has no .endtest"),
        ("1\n.endtest", 2, "needs a .test before it"),
        ('.test "a"\n.endtest\n.test "a"\n.endtest', 3, "of this name at source.asm:1"),
        ('.test ""\n.endtest', 1, "a test needs a name"),
        (".test 5", 1, '.test "name", cycles'),
        ('1 1 expect\n.test "a"\n.endtest', 1, "only between .test and .endtest"),
    ],
)
def test_mistakes_that_every_build_finds(build, source, line, message):
    error = only_error(build, source)
    assert error.line == line
    assert message in error.message


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ('.test "a", -1\n.endtest', 1, "0 or more"),
        ('.test "a", 1.5\n.endtest', 1, "whole"),
        ('.test "a",\n.endtest', 1, "expected a value"),
        ('.test "a"\n3 for i\n.endtest', 2, "has no 'endfor'"),
        ('f:\n.var .n\n.test "a"\n.n\n.endtest', 4, "unknown name '.n'"),
        ('.test "a"\nexpect: ret\n.endtest', 2, "reserved"),
        ('.test "a"\n.clock 5\n.endtest', 2, "outside the test"),
        ('get FRAME\n.test "a"\n.var frame\n.endtest', 3, "a test cannot define it"),
        ('.macro m\n.test "b"\n.endtest\n.endmacro\n.test "a"\nm\n.endtest', 2, "do not nest"),
    ],
)
def test_mistakes_inside_a_test(source, line, message):
    error = only_error(assemble_tests, source)
    assert error.line == line
    assert message in error.message


def test_an_editor_analyses_tests(tmp_path):
    path = tmp_path / "game.asm"
    path.write_text('.test "a"\n1 2 3\nexpect\nmissing\n.endtest')
    assert [token.text for token, _ in partial_build(path, SourceFiles()).errors] == ["missing"]
    assert [depth for _, depth in analyse(path, {}).depths][:2] == [3, 1]
