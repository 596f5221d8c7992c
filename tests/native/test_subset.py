"""The translator of the hardware subset agrees with CPython, or else refuses."""

import itertools
import math
import random
import re
import runpy
import textwrap

import pytest
import wasmtime

from retrovm.devices.registry import TRANSLATED
from retrovm.errors import Fault
from retrovm.native.subset import Refusal, Translator

from support import random_programs
from support import subset_samples as samples
from support.both_ways import BothWays, Wasm, flatten

LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1
EDGES = [0, 1, 2, 3, 7, 8, 63, 64, 65, 1 << 31, 1 << 32, 1 << 53, (1 << 53) + 1, HIGHEST]
INTS = [*EDGES, *(-edge for edge in EDGES), LOWEST]
FLOATS = [0.0, 0.5, 1.5, 2.5, 0.1, 7.0, 2.0**53, 2.0**63, 1e39, 1e308, 5e-324, math.inf]
FLOATS += [*(-number for number in FLOATS), math.nan]
PRELUDE = """\
import math, random
from enum import IntFlag
from typing import NamedTuple
from retrovm.memory import Memory
"""


@pytest.fixture
def define(tmp_path):
    """Gives the function `f` of some source. It needs a file, as the translator reads that."""

    def define(source):
        path = tmp_path / "sample.py"
        path.write_text(PRELUDE + textwrap.dedent(source), encoding="utf-8")
        return runpy.run_path(str(path))["f"]

    return define


def random_int(generator):
    bits = generator.randrange(1, 64)
    return generator.randrange(-(1 << bits), 1 << bits)


def pairs_of(first, second):
    """Every pair of edge cases, and some random pairs."""
    generator = random.Random(1)
    edges = {"int": INTS, "float": FLOATS}
    draw = {"int": random_int, "float": lambda generator: random_int(generator) / 1000}
    yield from itertools.product(edges[first], edges[second])
    for _ in range(200):
        yield draw[first](generator), draw[second](generator)


def low_64_bits(number):
    return (number - LOWEST) % (1 << 64) + LOWEST if isinstance(number, int) else number


def assert_agree_or_both_fail(wasm, function, *arguments):
    try:
        expected = [low_64_bits(number) for number in flatten(function(*arguments))]
    except (ArithmeticError, AssertionError, IndexError, ValueError):
        with pytest.raises(wasmtime.Trap):
            wasm.run(function, *arguments)
    else:
        assert repr(wasm.run(function, *arguments)) == repr(expected), arguments


@pytest.mark.parametrize(
    "expression",
    [
        "a + b, a - b, a * b, -a, +a, ~a, a & b, a | b, a ^ b",
        "a < b, a <= b, a == b, a != b, a > b, a >= b, min(a, b), max(a, b)",
        "a % b",
        "divmod(max(a, 1 - (1 << 63)), b)",  # The lowest int over -1 would be past 64 bits.
        "a // 1, a // 8, a // 7, a // -8, a // -7, a // (1 << 62), a // ((1 << 63) - 1)",
        "a % 1, a % 8, a % 7, a % -8, a % -7, divmod(a, 360), divmod(a, 4096)",
        "a >> b",
        "a << min(b, 200)",
        "a << 0, a << 63, a << 64, a >> 0, a >> 63, a >> 64, 1 << (b & 127), -5 >> (b & 127)",
        "abs(a), a.bit_length(), float(a), int(a), round(a), bool(a)",
        "math.isqrt(a), math.isqrt((b & 0x7FFF_FFFF) * (b & 0x7FFF_FFFF) - (b & 1))",
        "(a >> 11) / (b >> 11)",
        "(10, 20, 30)[a & 3], (a, b)[b & 3]",
        "a in b'abc'",
        "a // 0 if b == 3 else 1 // 0 if b == 7 else 1",
    ],
)
def test_int_operators(define, expression):
    function = define(f"def f(a: int, b: int): return {expression}")
    wasm = Wasm([function])
    for a, b in pairs_of("int", "int"):
        assert_agree_or_both_fail(wasm, function, a, b)


@pytest.mark.parametrize("types", [("float", "float"), ("int", "float"), ("float", "int")])
@pytest.mark.parametrize(
    "expression",
    [
        "a + b, a - b, a * b, a < b, a <= b, a == b, a != b, a > b, a >= b, a < 2, not a",
        "a / b",
        "math.sqrt(a)",
        "math.ldexp(a, 1000), math.ldexp(b, -1000)",
    ],
)
def test_float_operators(define, types, expression):
    function = define(f"def f(a: {types[0]}, b: {types[1]}): return {expression}")
    wasm = Wasm([function])
    for a, b in pairs_of(*types):
        assert_agree_or_both_fail(wasm, function, a, b)


def test_float_functions():
    wasm = Wasm([samples.rounding, samples.float_functions])
    for x, y in pairs_of("float", "float"):
        wasm.compare(samples.float_functions, x, y)
        if not HIGHEST < abs(x) < math.inf:
            assert_agree_or_both_fail(wasm, samples.rounding, x)


@pytest.mark.parametrize(
    ("body", "argument"),
    [
        ("return a / 3", (1 << 53) + 1),
        ("return int(a * 4.0)", 1 << 62),
        ("return math.ldexp(1.0, a)", -1023),
        ("return (1, 2, 3)[a]", -1),
        ("bytearray(4)[a] = 1", 4),
        ("bytearray(4)[0] = a", 256),
        ("assert a > 0", 0),
        ("for n in range(0, 5, a): pass", 0),
    ],
)
def test_what_has_no_exact_result_traps(define, body, argument):
    function = define(f"def f(a: int):\n    {body}")
    wasm = Wasm([function])
    wasm.compare(function, 1)
    with pytest.raises(wasmtime.Trap):
        wasm.run(function, argument)


@pytest.mark.parametrize("function", samples.ON_SMALL_INTS, ids=lambda function: function.__name__)
def test_statements_and_values(function):
    wasm, generator = Wasm([function]), random.Random(2)
    for _ in range(300):
        reach = generator.choice([2, 6, 40])
        arguments = [generator.randint(-reach, reach) for _ in wasm.functions[function].takes]
        wasm.compare(function, *arguments)


@pytest.mark.parametrize("seed", range(20))
def test_random_programs(define, seed):
    function = define(random_programs.program(random.Random(seed)))
    wasm = Wasm([function])
    for a, b in itertools.product((-5, 0, 1, 6), repeat=2):
        wasm.compare(function, a, b)


def test_a_range_may_span_all_the_ints():
    wasm = Wasm([samples.wide_range])
    for a, b in itertools.product(INTS, INTS):
        wasm.compare(samples.wide_range, a, b)


@pytest.fixture(scope="module")
def toy():
    both = BothWays(samples.Toy)
    both.memory.write(0, random.Random(3).randbytes(both.memory.size))
    return both


@pytest.mark.parametrize("name", [service.name for service in samples.Toy.services()])
def test_memory_and_faults(toy, name):
    generator = random.Random(4)
    centres = [0, 0, 0, samples.AREA, samples.AREA, toy.memory.size, 1 << 32, -(1 << 32)]
    takes = toy.wasm.functions[getattr(toy.device, name)].takes
    for _ in range(40):
        toy.outcome(name, *(generator.choice(centres) + generator.randint(-3, 6) for _ in takes))


@pytest.mark.parametrize(("name", "width"), [("byte", 1), ("half", 2), ("cell", 4), ("cells", 12)])
def test_the_ends_of_memory(toy, name, width):
    last = toy.memory.size - width
    for address, is_inside in [(-1, False), (0, True), (last, True), (last + 1, False)]:
        assert isinstance(toy.outcome(f"peek_{name}", address), Fault) != is_inside
        assert isinstance(toy.outcome(f"poke_{name}", address, -2), Fault) != is_inside


def test_blocks_of_every_short_length(toy):
    generator = random.Random(5)
    for length in [*range(36), 255, 256, 257]:
        toy.call("fill", samples.AREA, length, length - 3)
        for distance in (-1, 1):
            toy.memory.write(samples.AREA, generator.randbytes(300))
            toy.call("copy", samples.AREA, length, samples.AREA + distance)
        toy.call("refresh", samples.AREA, length)
        changed = generator.randint(0, length)
        toy.memory.set_byte(samples.AREA + changed, ~toy.memory.get_byte(samples.AREA + changed))
        assert toy.call("refresh", samples.AREA, length) == (changed == length, True)


def test_the_comparison_notices_a_change_before_a_fault(toy):
    wasm = Wasm([toy.device.careless], [toy.memory])
    with pytest.raises(AssertionError, match="changed memory before it gave up"):
        wasm.compare(toy.device.careless)


def test_the_comparison_notices_a_value_past_64_bits(define):
    function = define("def f(a: int): return a * a >> 64")
    with pytest.raises(AssertionError, match=r"\[0\] != 65536"):
        Wasm([function]).compare(function, 1 << 40)


def test_a_function_says_what_it_takes_and_gives():
    translator = Translator({}, data_start=1001)
    assert translator.add(samples.rounding)[1:] == (("f64",), ("i64",) * 5, False)
    assert translator.add(samples.faults)[1:] == (("i64", "i64"), ("i64",), True)
    assert translator.data_end == 1001
    translator.add(samples.arrays)
    assert translator.data_end >= 1001 + 10 * 8 + 10


@pytest.mark.parametrize("device", TRANSLATED, ids=lambda device: device.__name__)
def test_devices_translate_to_webassembly_2(device):
    config = wasmtime.Config()
    for later_feature in ("tail_call", "multi_memory", "memory64", "threads", "relaxed_simd"):
        setattr(config, f"wasm_{later_feature}", False)
    text = BothWays(device).wasm.text
    wasmtime.Module.validate(wasmtime.Engine(config), wasmtime.wat2wasm(text))


AROUND_REFUSED = """\
class Thing: count = 0
class Flags(IntFlag): ONE = 1
class Odd(NamedTuple):
    x: int
    def __bool__(self): return False
THING, UNPLACED, BUFFER = Thing(), Memory(8), bytearray(4)
TABLE, MIXED, RAGGED, NAMES = [1, 2, 3], [1, 2.5], [(1,), (1, 2)], {{1: 2}}
def f(a: int, x: float):
    {}
"""


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return f'{a}'", "JoinedStr"),
        ("return 'ab'[a]", "type str"),
        ("return {a: 1}", "Dict"),
        ("return NAMES[a]", "type dict"),
        ("return a in {1, 2}", "Set"),
        ("return [a, a]", "List"),
        ("return TABLE[a:]", "Slice"),
        ("return [n for n in TABLE]", "ListComp"),
        ("return sum(n for n in TABLE)", "GeneratorExp"),
        ("return (lambda: a)()", "Lambda"),
        ("def inner(): pass", "FunctionDef"),
        ("with THING: pass", "With"),
        ("try: pass\n    finally: pass", "Try"),
        ("global TABLE", "Global"),
        ("del a", "Delete"),
        ("import os", "Import"),
        ("raise ValueError", "only Fault"),
        ("return f(a - 1, x)", "recursion"),
        ("return random.random()", "'random' is not in the subset"),
        ("print(1)", "'print' is not in the subset"),
        ("return math.sin(x)", "only on constants"),
        ("return a**2", "only on constants"),
        ("return x // 2", "an int is needed"),
        ("return round(x, 2)", "cannot take 2 arguments"),
        ("return min(a, x)", "always an int or always a float"),
        ("return a or x", "same type"),
        ("return a if a else None", "same type"),
        ("return a & (1 << 64) - 1", "64 bits"),
        ("return a & ~Flags.ONE", "type Flags"),
        ("return a is a", "`is`"),
        ("return (x,) == (x,)", "one by one"),
        ("return 1 if THING else 0", "truth"),
        ("return 1 if Odd(a) else 0", "'Odd' is not in the subset"),
        ("return missing", "not defined"),
        ("return THING.missing", "no attribute"),
        ("THING.count = a", "Record's fields"),
        ("THING.count += 1", "Record's fields"),
        ("TABLE[0] = a", "local array"),
        ("return BUFFER[a]", "type bytearray"),
        ("return MIXED[a]", "one shape"),
        ("return RAGGED[a]", "one shape"),
        ("return bytearray(a)[0]", "constant"),
        ("return ([1] * 4)[a]", "zeros"),
        ("([0] * 4)[a] = x", "cannot hold"),
        ("return UNPLACED.get(a)", "has a place"),
        ("b, c = a, a, a", "3 values"),
        ("b, *c = a, a", "Starred"),
        ("while a: a = x", "one type"),
        ("for b in zip(TABLE, (1, 2)): pass", "one length"),
        ("if a: b = 1\n    return b  # here", "every path"),
        ("if a: a = x\n    return a  # here", "one type"),
        ("match a:\n        case [b]: pass  # here", "pattern"),
    ],
)
def test_refusal(define, body, reason):
    source = PRELUDE + AROUND_REFUSED.format(body)
    line = source.count("\n") - (0 if body.endswith("# here") else body.count("\n"))
    with pytest.raises(Refusal, match=rf"^.*sample\.py:{line}: .*{re.escape(reason)}"):
        Translator({}, 0).add(define(AROUND_REFUSED.format(body)))


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def f(a): pass", "annotated"),
        ("def f(*a: int): pass", "* parameter"),
        ("def f(a: int): yield a", "generators"),
        ("def f(a: int): return bytearray(4)", "an array"),
        ("def f(a: int): return 'text'", "out of the module"),
        ("def f(a: int):\n    if a: return 1", "same type"),
        ("f = lambda: 1", "`def`"),
    ],
)
def test_refusal_of_a_whole_function(define, source, reason):
    line = PRELUDE.count("\n") + 1
    with pytest.raises(Refusal, match=rf"sample\.py:{line}: .*{re.escape(reason)}"):
        Translator({}, 0).add(define(source))


def test_a_closure_is_refused_with_the_call_that_led_to_it(define):
    source = """\
        def make(n):
            def inner(): return n
            return inner
        one = make(1)
        def f(): return one()
    """
    with pytest.raises(Refusal, match=r"sample\.py:6: closures.*\n.*sample\.py:9: called from"):
        Translator({}, 0).add(define(source))
