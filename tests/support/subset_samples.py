"""Functions in the hardware subset, for test_subset.py to run both ways."""

import math
from enum import IntEnum
from typing import NamedTuple

from retrovm.devices.base import Device, Layout, Record, clamp, on_host, service, single, within
from retrovm.errors import Fault
from retrovm.memory import RAM_START, Memory


class Point(NamedTuple):
    x: int
    y: int = 7

    def moved(self, by):
        return Point(self.x + by, y=self.y - by)

    @property
    def area(self):
        return self.x * self.y


class Ray(NamedTuple):
    start: Point
    slope: float


class Colour(IntEnum):
    RED = 1
    GREEN = 2
    BLUE = 5


ORIGIN = Point(0, 0)
SQUARES = [n * n for n in range(40)]
CUBES = [n**3 - 50 for n in range(40)]
HALVES = tuple(n / 2 for n in range(12))
LETTERS = b"hardware\xff"
EVENS = range(-10, 30, 2)
TEENS = range(13, 20)
RAYS = tuple(Ray(Point(n, -n), n / 4) for n in range(10))
GRID = tuple(tuple(row * 100 + column for column in range(12)) for row in range(3))
PAIRS = ((1, 2), (3, 4), (5, 6))


def swapping_in_a_loop(a: int, b: int):
    for _ in range(a % 20):
        a, b = b, a + b
    return a, b


def ranges(a: int, b: int, c: int):
    total = 0
    for n in range(a, b, c or 1):
        total = (total * 3 + n) % 10007
    for n in reversed(range(a, b, 3)):
        total = (total * 3 + n) % 10007
    for n in range(a, b, -1):
        total = (total * 3 + n) % 10007
    for n in reversed(range(b)):
        b -= 1  # The range was fixed when the loop began.
        n += 1
        total = (total * 3 + n) % 10007
    return total, b


def loop_variable_outlives_the_loop(a: int):
    n = -1
    for n in range(a):
        if n == 9:
            break
    return n


def break_continue_and_else(a: int, b: int):
    found = 0
    while a < 30:
        a += 1
        for n in range(2, 6):
            if a % n == 0:
                continue
            if a + n == b:
                break
            found += n
        else:
            found += 100
            continue
        break
    else:
        return -found, a
    return found, a


def value_from_the_pass_before(a: int):
    earlier, current = 0, 1
    while True:
        if current > a:
            return earlier
        if current % 3:
            earlier = current
        current += 1


def order_of_evaluation(a: int, b: int):
    c = d = a + (a := b * 2) + a
    a += (a := 5) + 1
    return a, c, d, (b, (b := 1), b)


def logic(a: int, b: int, c: int):
    chosen = 1 if (a > 0 and not (b > 0 or c > 0)) or a < b <= c else 2
    if not a <= b < c != 4 and (d := a - c) > 3:
        chosen += d
    return a and b, a or b or c, not a, (a > b) + (b > c), a < b < c, (a > 0) & (b > 0), chosen


def short_circuits(a: int, b: int):
    return b != 0 and a // b > 1, 0 < b < 100 // b, b == 0 or a % b


def matching(a: int, b: int):
    match a % 8:
        case 0 | Colour.BLUE:
            return 10
        case Colour.RED if b > 0:
            b += Colour.GREEN
        case 3:
            pass
        case _:
            b = -b
    return b


def named_tuples(a: int, b: int):
    point = ORIGIN if a < 0 else Point(a)
    for _ in range(b % 4):
        point = point.moved(b)
    ray = Ray(slope=a / 3, start=point)
    (x, y), slope = ray
    return ray.start.area, slope, (*point, x)[b % 3], point == (0, 0), y, point[-1]


def tables(a: int, b: int):
    powers = SQUARES if b > 0 else CUBES
    ray, row = RAYS[a % len(RAYS)], GRID[a % 3]
    picked = powers[a % 40], HALVES[a % 12], LETTERS[a % 9], EVENS[a % 20], PAIRS[a % 3][b & 1]
    return picked, ray.start.moved(b), ray.slope, row[b % len(row)]


def membership(a: int, b: int):
    in_tables = a in SQUARES, a not in (1, 2, b), a in EVENS, a in TEENS, a + 90 in LETTERS
    return in_tables, (a, a + 1) in PAIRS, a in HALVES


def loops_over_tables(a: int, b: int):
    total = 0
    for index, ray in enumerate(RAYS, 1):
        total += index * (ray.start.x > a)
    for weight, (low, high) in zip((a, b, 3), PAIRS, strict=True):
        total = total * 2 + weight * low - high
    for letter in reversed(LETTERS):
        total = total * 2 + letter
    return total


def count_into(counts, n):
    for digit in (n % 10, n // 10 % 10):
        counts[digit] += 1


def arrays(a: int, b: int):
    total = 0
    for n in (a, b):
        counts, marks = [0] * 10, bytearray(10)
        count_into(counts, n)
        count_into(marks, a * b)
        counts[0], counts[1] = counts[1], counts[0] - 5
        for index, count in enumerate(counts):
            total = total * 2 + count + 3 * marks[index]
    return total


def weigh(first, second=2, *others, scale=10):
    total = first * scale + second
    for other in others:
        total = total * 2 + other
    return total


def apply_twice(function, value):
    return function(function(value))


def arguments(a: int, b: int):
    calls = weigh(a), weigh(second=a, first=b), weigh(*ORIGIN, a, b, scale=b)
    return calls, apply_twice(weigh, a), apply_twice(abs, b), clamp(a, -5, ord("\n"))


def built_ins(a: int, b: int, c: int):
    numbers = a, b, c
    return min(a, b, c), max(numbers), sum(numbers), any(numbers), all(numbers), bool(a), float(b)


def checked_sum(limit, n):
    total = 0
    for step in range(n):
        total += within(step, 0, limit)
    return total


def faults(a: int, b: int):
    if a == b:
        raise Fault(f"{a} is {b!r}")
    return checked_sum(20, a) + checked_sum(a, b)


ON_SMALL_INTS = [
    swapping_in_a_loop,
    ranges,
    loop_variable_outlives_the_loop,
    break_continue_and_else,
    value_from_the_pass_before,
    order_of_evaluation,
    logic,
    short_circuits,
    matching,
    named_tuples,
    tables,
    membership,
    loops_over_tables,
    arrays,
    arguments,
    built_ins,
    faults,
]


def wide_range(a: int, b: int):
    last = 0
    for n in range(a, b, 1 << 61):
        last = n
    return last, a in TEENS


def rounding(x: float):
    return int(x), round(x), math.floor(x), math.ceil(x), math.trunc(x)


def float_functions(x: float, y: float):
    chosen = min(x, y), max(x, y), x or y, x and y
    return chosen, abs(x), -x, single(x), math.copysign(x, y), math.isinf(x), math.isfinite(x)


class Ball(Record):
    x: int
    speed: int

    def advance(self):
        self.x += self.speed


LAYOUT = Layout(0x1000)
BALLS = LAYOUT.records("balls", Ball, 4, "")
LAST = LAYOUT.register("last", "")
AREA = RAM_START - 100  # The tests' addresses lie around here and at both ends of memory.


class Toy(Device):
    def __init__(self, memory):
        super().__init__(memory)
        self.spare = Memory(400)

    @property
    def last(self):
        return self.memory.get(LAST)

    def fastest(self):
        best = Ball.at(self.memory, BALLS, 0)
        for index in range(1, 4):
            if (ball := Ball.at(self.memory, BALLS, index)).speed > best.speed:
                best = ball
        return best

    @service("")
    def roll(self, index: int, speed: int):
        ball = Ball.at(self.memory, BALLS, within(index, 0, 3))
        before = ball.x
        ball.speed = speed << 20
        self.fastest().advance()
        return before, ball.x, ball.speed, Ball.size()

    @service("")
    def peek_byte(self, address: int):
        return self.memory.get_byte(address), self.memory.size

    @service("")
    def peek_half(self, address: int):
        return self.memory.get_half(address)

    @service("")
    def peek_cell(self, address: int):
        return self.memory.get(address), self.last

    @service("")
    def peek_cells(self, address: int):
        return self.memory.get_cells(address, 3)

    @service("")
    def peek_past_the_end(self, which: int):
        return self.spare.get(397) if which & 1 else self.memory.get(2 * RAM_START)

    @service("")
    def poke_byte(self, address: int, value: int):
        self.memory.set_byte(address, value)

    @service("")
    def poke_half(self, address: int, value: int):
        self.memory.set_half(address, value)

    @service("")
    def poke_cell(self, address: int, value: int):
        self.memory.set(address, value * 40503)

    @service("")
    def poke_cells(self, address: int, value: int):
        self.memory.set_cells(address, value, -value, 1 << 31)

    @service("")
    def fill(self, address: int, length: int, byte: int):
        self.memory.fill(address, length, byte)

    @service("")
    def copy(self, source: int, length: int, to: int):
        self.memory.copy(source, length, to)

    @service("")
    def refresh(self, address: int, length: int):
        was_fresh = self.memory.equals(address, length, self.spare, 3)
        self.memory.copy_to(address, length, self.spare, 3)
        return was_fresh, self.spare.equals(3, length, self.memory, address)

    @service("")
    def sometimes_on_host(self, n: int):
        if n & 1:
            self.remember(str(n))
        return n

    def careless(self):
        self.memory.set(LAST, self.last + 1)
        raise Fault("Too late")

    @on_host
    def remember(self, text):
        self.memory.set(LAST, len(text))
