"""The maze lab's algorithms and figures in plain Python. It shares no code with the ROM.

A maze is the set of its open cells, which are complex numbers. Each algorithm takes `rnd`.
"""

from collections import deque
from itertools import pairwise

WIDTH, HEIGHT = 31, 23
WAYS = [1, 1j, -1, -1j]
ROOMS = [complex(x, y) for y in range(1, HEIGHT, 2) for x in range(1, WIDTH, 2)]


def beside(room):
    return [room + 2 * way for way in WAYS if room + 2 * way in ROOMS]


def any_of(items, rnd):
    return items[rnd(len(items))]


def take(bag, rnd):
    index = rnd(len(bag))
    bag[index], bag[-1] = bag[-1], bag[index]
    return bag.pop()


def backtracker(rnd):
    trail = [any_of(ROOMS, rnd)]
    maze = set(trail)
    while trail:
        if fresh := [room for room in beside(trail[-1]) if room not in maze]:
            room = any_of(fresh, rnd)
            maze |= {room, (room + trail[-1]) / 2}
            trail.append(room)
        else:
            trail.pop()
    return maze


def kruskal(rnd):
    pairs = [(room, room + step) for room in ROOMS for step in (2, 2j) if room + step in ROOMS]
    maze, group = set(ROOMS), {room: {room} for room in ROOMS}
    while pairs:
        one, other = take(pairs, rnd)
        if other not in group[one]:
            maze.add((one + other) / 2)
            joined = group[one] | group[other]
            group |= dict.fromkeys(joined, joined)
    return maze


def prim(rnd):
    first = any_of(ROOMS, rnd)
    maze, frontier = {first}, beside(first)
    while frontier:
        room = take(frontier, rnd)
        old = any_of([other for other in beside(room) if other in maze], rnd)
        maze |= {room, (room + old) / 2}
        frontier += [other for other in beside(room) if other not in maze | set(frontier)]
    return maze


def wilson(rnd):
    maze = {ROOMS[len(ROOMS) // 2]}
    for start in ROOMS:
        walk = [start]
        while walk[-1] not in maze:
            room = any_of(beside(walk[-1]), rnd)
            walk = walk[: walk.index(room) + 1] if room in walk else [*walk, room]
        maze |= {*walk, *((a + b) / 2 for a, b in pairwise(walk))}
    return maze


def division(rnd):
    maze = {complex(x, y) for x in range(1, WIDTH - 1) for y in range(1, HEIGHT - 1)}

    def divide(corner, along, across, length, breadth):
        if min(length, breadth) == 1:
            return
        if length < breadth or (length == breadth and rnd(2)):
            along, across, length, breadth = across, along, breadth, length
        cut, door = 1 + rnd(length - 1), 2 * rnd(breadth)
        start = corner + (2 * cut - 1) * along
        maze.difference_update(start + i * across for i in range(2 * breadth - 1) if i != door)
        divide(corner, along, across, cut, breadth)
        divide(start + along, along, across, length - cut, breadth)

    divide(1 + 1j, 1, 1j, WIDTH // 2, HEIGHT // 2)
    return maze


def binary_tree(rnd):
    maze = set(ROOMS)
    for room in ROOMS[1:]:
        is_up = room.imag > 1 and (room.real == 1 or rnd(2))
        maze.add(room - (1j if is_up else 1))
    return maze


def distances(maze, start):
    found, queue = {start: 0}, deque([start])
    while queue:
        cell = queue.popleft()
        for other in {cell + way for way in WAYS} & maze:
            if other not in found:
                found[other] = found[cell] + 1
                queue.append(other)
    return found


def door_counts(maze):
    rooms = [cell for cell in maze if cell.real % 2 and cell.imag % 2]
    return [sum(room + way in maze for way in WAYS) for room in rooms]


def is_tree(maze):
    links = sum(cell + way in maze for cell in maze for way in (1, 1j))
    return links == len(maze) - 1 and len(distances(maze, 1 + 1j)) == len(maze)


def flood(maze):
    """The distances from the room that is farthest from the top left one."""
    return distances(maze, max(ROOMS, key=distances(maze, 1 + 1j).get))
