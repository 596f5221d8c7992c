"""MaZeR in plain Python, from the tutorial and docs/mazes.md. It shares no code with the ROM."""

from typing import NamedTuple

SIZES = [(31, 23), (127, 95), (255, 191)]


class Pass(NamedTuple):
    spacing: int
    straight: int
    turn: int
    centre: int
    border: int
    tries: int


STYLES = [
    [Pass(1, 55, 85, 50, 80, 2)],
    [Pass(1, 0, 100, 50, 100, 2)],
    [Pass(1, 93, 100, 50, 100, 1)],
    [Pass(4, 40, 100, 50, 100, 4), Pass(2, 40, 100, 50, 50, 2), Pass(1, 30, 70, 50, 100, 1)],
    [Pass(1, 100, 100, 100, 100, 1)],
    [Pass(1, 15, 45, 50, 10, 8)],
    [Pass(1, 85, 20, 50, 100, 1)],
    [Pass(3, 80, 30, 50, 0, 8), Pass(1, 0, 90, 0, 100, 1)],
]


def generator(state):
    def rnd(n):
        nonlocal state
        state = (state + 0x9E3779B9) % 2**32
        z = (state ^ state >> 16) * 0x85EBCA6B % 2**32
        z = (z ^ z >> 13) * 0xC2B2AE35 % 2**32
        return (z ^ z >> 16) * n >> 32

    return rnd


def maze(seed, style=0, size=0, space=-1, **overrides):
    """The set of wall cells. Points and directions are complex numbers."""
    rnd = generator(seed)
    width, height = SIZES[size]
    walls = {complex(x, y) for x in range(width) for y in (0, height - 1)}
    walls |= {complex(x, y) for x in (0, width - 1) for y in range(height)}
    passes = [options._replace(**overrides) for options in STYLES[style]]
    if space >= 2:
        passes.insert(0, passes[0]._replace(spacing=space))
    for options in passes:
        run_pass(walls, width, height, options, rnd)
    return {(int(cell.real), int(cell.imag)) for cell in walls}


def run_pass(walls, width, height, options, rnd):
    gap = 2 * options.spacing
    xs, ys = range(gap, width - 1, gap), range(gap, height - 1, gap)

    def step(point, way):
        """The cells up to the pass's next point, or None if a wall is in the way."""
        cells = [point + way]
        while cells[-1].real % gap or cells[-1].imag % gap:
            cells.append(cells[-1] + way)
        return cells if walls.isdisjoint(cells) else None

    def both_ways(point, axis):
        beyond = point.real > width // 2 if axis == 1 else point.imag > height // 2
        inward = -axis if beyond else axis
        first = inward if rnd(100) < options.centre else -inward
        return [first, -first]

    def first_open(point, ways):
        return next((way for way in ways if step(point, way)), None)

    def aside(point, way):
        return first_open(point, both_ways(point, 1j if way.real else 1))

    def draw(point, way):
        while way:
            cells = step(point, way)
            walls.update([point, *cells])
            point = cells[-1]
            if rnd(100) < options.straight:
                way = first_open(point, [way]) or aside(point, way)
            elif rnd(100) < options.turn:
                way = aside(point, way) or first_open(point, [way])
            else:
                break

    for _ in range(-(-len(xs) * len(ys) // 4) * options.tries):
        if rnd(100) < options.border:
            starts = [[(x, 1j), (complex(x, height - 1), -1j)] for x in xs]
            starts += [[(y * 1j, 1), (complex(width - 1, y), -1)] for y in ys]
            point, way = starts[rnd(len(starts))][rnd(2)]
            draw(point, first_open(point, [way]))
        else:
            point = complex(xs[rnd(len(xs))], ys[rnd(len(ys))])
            way, back = both_ways(point, [1, 1j][rnd(2)])
            draw(point, first_open(point, [way]) or aside(point, way) or first_open(point, [back]))

    for point in (complex(x, y) for y in ys for x in xs):
        if point not in walls and point - gap in walls:
            draw(point - gap, first_open(point - gap, [1]))
