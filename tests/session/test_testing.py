"""Running the `.test` blocks of a source. The cycles come from the instruction table."""

import pytest

from retrovm.asm import assemble_tests
from retrovm.session.testing import run_tests


def results(source):
    return run_tests(assemble_tests(source))


def result(body, budget=None, program="halt"):
    """The body starts on line 2."""
    heading = '.test "t"' if budget is None else f'.test "t", {budget}'
    [only] = results(f"{heading}\n{body}\n.endtest\n{program}")
    return only


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("", 0),
        ("6 7 mul 42 expect", 6),
        ("1 1 expect  2 2 expect  3 3 expect  8 2 div drop", 15),
        ("1 1 2 2 expect expect", 4),
        ("spend 50000  wait  1 1 expect", 50003),
        # This one is long enough for the native engine, and for frames to end inside `expect`.
        ("30000 begin  spend 100  1 1 expect  1 sub  dup not until drop", 2 + 30000 * 108),
    ],
)
def test_cycles_leave_out_expect_and_the_halt(body, cycles):
    ran = result(body)
    assert (ran.failure, ran.cycles) == (None, cycles)


def test_a_result_has_the_name_the_place_and_the_budget():
    ran = results('halt\n\n.test "product", 6\n6 7 mul 42 expect\n.endtest')[0]
    assert ran.passed
    assert ran[:5] == ("product", "source.asm", 3, 6, 6)


@pytest.mark.parametrize(("earlier", "cycles"), [("", 6), ("1 1 expect 1 1 expect", 10)])
def test_a_failed_expect_gives_both_values(earlier, cycles):
    ran = result(f"{earlier}\n6 -7 mul 41 expect")
    cause, message, place, text, got, wanted = ran.failure
    assert (ran.passed, ran.cycles, cause, got, wanted) == (False, cycles, "expect", -42, 41)
    assert (message, place.line, text) == ("got -42, wanted 41", 3, "6 -7 mul 41 expect")


@pytest.mark.parametrize(("budget", "over"), [(5, "1 cycle over"), (2, "4 cycles over")])
def test_a_test_over_budget_runs_to_its_end(budget, over):
    ran = result("6 7 mul 42 expect", budget)
    assert (ran.cycles, ran.failure.cause, ran.failure.place.line) == (6, "budget", 1)
    assert ran.failure.message.startswith(over)


def test_a_fault_is_blamed_on_the_nearest_line_of_the_program():
    failure = result("-1 5 print", program='.include "console.asm"').failure
    assert (failure.cause, failure.place.line, failure.got) == ("fault", 2, None)
    assert failure.message.startswith("Bad address 0xffffffff (")


def test_a_fault_in_expect_is_no_difference():
    failure = result("one expect", program="one: 1 ret").failure
    assert (failure.cause, failure.got) == ("fault", None)
    assert "Stack underflow" in failure.message


@pytest.mark.parametrize(("body", "line"), [("halt", 2), ("quit", 4)])
def test_an_early_halt_fails(body, line):
    failure = result(body, program="quit: halt").failure
    assert (failure.cause, failure.place.line) == ("halt", line)


@pytest.mark.parametrize(
    ("body", "budget", "limit"),
    [
        ("begin spend 1000 repeat", None, "10,000,000 cycles"),
        ("begin spend 1000 repeat", 5, "10,000,005 cycles"),
        ("begin wait repeat", None, "36,000 frames"),
        ("begin 1 1 expect repeat", None, "50,000 uses of expect"),
    ],
)
def test_an_endless_test_is_stopped(body, budget, limit):
    failure = result(body, budget).failure
    assert (failure.cause, failure.place.line) == ("endless", 2)
    assert failure.message.endswith(limit)


def test_a_large_budget_lifts_the_limits():
    body = "40000 begin  spend 1000  1 sub  dup not until drop"
    assert result(body, 41_000_000, program=".clock 1000").passed


def test_each_test_has_a_fresh_machine_and_no_saves():
    # The generator's first state from seed 0 is 0x9E3779B9, which it mixes to 0x92CA2F0E.
    body = """x 5 expect  6 set x  256 rnd 0x92 expect
        "MEM:A" sys load_file 0 expect  "MEM:A" sys save_file 1 expect"""
    source = ".var x = 5\n" + "".join(f'.test "{name}"\n{body}\n.endtest\n' for name in "ab")
    assert [ran.failure for ran in results(source)] == [None, None]
