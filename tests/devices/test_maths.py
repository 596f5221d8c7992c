"""The maths services use no maths library, and must give what the first release gave with one."""

import math
import random
import zlib
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import product

import pytest

from retrovm.devices import precise
from retrovm.devices.maths import ONE, Maths
from retrovm.devices.precise import Precise
from retrovm.errors import Fault
from retrovm.isa import CELL_MAX, CELL_MIN, arity
from retrovm.memory import Memory

from support import ROOT
from support.both_ways import BothWays

MATHS = Maths(Memory(1 << 20))
ACROSS_ALL_CELLS = range(CELL_MIN, CELL_MAX, 214_749)


def outcome(name, *arguments):
    try:
        return str(getattr(MATHS, name)(*arguments))
    except Fault as fault:
        return str(fault)


def hard_cases():
    for line in (ROOT / "tests" / "stored" / "formats" / "maths-1.txt").read_text().splitlines():
        if not line.startswith("#"):
            call, expected = line.split(" = ")
            name, *arguments = call.split()
            yield name, tuple(map(int, arguments)), expected


def test_hard_cases_as_in_the_first_release():
    expected = list(hard_cases())
    assert [(name, given, outcome(name, *given)) for name, given, _ in expected] == expected


@pytest.mark.parametrize(
    ("name", "ranges", "first_release_checksum"),
    [
        ("sin", [ACROSS_ALL_CELLS], 0xFD92809D),
        ("cos", [ACROSS_ALL_CELLS], 0xB7B1DB7C),
        ("tan", [ACROSS_ALL_CELLS], 0x692E3B80),
        ("exp", [range(-35_000, 55_000, 3)], 0x4DFADE4F),
        ("log", [range(-1, 20_000)], 0xD5C26DE2),
        ("sqrt", [range(-1, CELL_MAX, 214_749)], 0xA791A5CC),
        ("atan", [range(-70, 70), range(-70, 70)], 0xAC7ACDAE),
        ("pow", [range(-8192, 100_000, 1024), range(-16384, 40_000, 256)], 0xF10F1B77),
    ],
)
def test_sweeps_as_in_the_first_release(name, ranges, first_release_checksum):
    outcomes = " ".join(outcome(name, *arguments) for arguments in product(*ranges))
    assert zlib.crc32(outcomes.encode()) == first_release_checksum


def exact_tan(angle):
    """Lambert's continued fraction, taken far beyond any precision that matters here."""
    rest = Fraction(0)
    for odd in range(41, 1, -2):
        rest = angle * angle / (odd - rest)
    return angle / (1 - rest)


def points_at_the_steps_of_atan():
    """For some steps, the point nearest to where an angle starts to round to that step."""
    for step in range(1, 3200, 97):
        float_before = math.nextafter(step / ONE, 0)
        slope = exact_tan((Fraction(step, ONE) + Fraction(float_before)) / 2)
        nearest = slope.limit_denominator(CELL_MAX)
        yield nearest.numerator, nearest.denominator, step if nearest > slope else step - 1


def test_atan_is_exact_where_a_float_cannot_tell():
    expected = list(points_at_the_steps_of_atan())
    assert [(y, x, MATHS.atan(y, x)) for y, x, _ in expected] == expected


def test_precise_exp_has_27_digits():
    chance = random.Random(1)
    with localcontext(prec=50):
        for _ in range(20):
            power = chance.uniform(-90, 90)
            high, low = precise.exp(Precise(power))
            assert abs((Decimal(high) + Decimal(low)) / Decimal(power).exp() - 1) < 1e-27


def random_calls():
    """Calls of every service, with cells of every size."""
    chance = random.Random(1)
    for service in Maths.services():
        takes, _ = arity(service.effect)
        for _ in range(200):
            cells = [chance.randint(CELL_MIN, CELL_MAX) for _ in range(takes)]
            yield service.name, [cell >> chance.randrange(32) for cell in cells]


def test_webassembly_agrees_with_cpython():
    both = BothWays(Maths(Memory(16)))
    calls = [(name, arguments) for name, arguments, _ in hard_cases()]
    calls += [("atan", (y, x)) for y, x, _ in points_at_the_steps_of_atan()]
    for name, arguments in [*calls, *random_calls()]:
        assert str(both.outcome(name, *arguments)) == outcome(name, *arguments)
