"""Players of the dungeon. They press buttons and tap, and know only what the screens show.

`python tests/support/dungeon_players.py 100` plays that many dungeons with each, and sums up.
"""

import statistics
import struct
import sys
from collections import Counter, deque, namedtuple

from retrovm import load

STEPS = {-32: "up", 32: "down", -1: "left", 1: "right"}
POTION, BOMB, FROST, SCROLL, GOLD, KEY, BLADE, HEART, GRATE, STAIRS, CAGE, EMBER = range(1, 13)
ASLEEP, HUNTING, READY, RESTING = range(4)
HARM, REACH = (1, 2, 2, 5, 3, 8, 2, 1, 3), (1, 1, 1, 1, 3, 1, 1, 1, 1)
OGRE, WITCH, WARDEN, SLIME, BLOB, MIMIC = range(3, 9)
FLOORS = 7

Actor = namedtuple("Actor", "place kind health mood frozen")


def actors(machine):
    rows = struct.iter_unpack("<5i20x", machine.read("actors", 14 * 40))
    hero, *monsters = map(Actor._make, rows)
    return hero, [monster for monster in monsters if monster.health]


def open_places(machine):
    return {place for place, code in enumerate(machine.read("ground", 768)) if code == 32}


def distances(start, places):
    found, queue = {start: 0}, deque([start])
    while queue:
        place = queue.popleft()
        for step in STEPS:
            if place + step in places and place + step not in found:
                found[place + step] = found[place] + 1
                queue.append(place + step)
    return found


def start(number, **options):
    machine = load("dungeon", parameters={"number": number}, **options)
    machine.run(3)
    machine.press("a")
    assert machine.run(600, until="turn") == "until", machine.error
    return machine


class Careless:
    """Explores, and walks into whatever is in the way. It drinks when its health shows red."""

    def __init__(self, machine):
        self.machine, self.fights, self.goal = machine, 0, None

    def play(self, turns=5000):
        """Gives "won" or "died", or None if the turns run out."""
        machine = self.machine
        for _ in range(turns):
            self.look()
            self.fights += bool(self.awake)
            self.act()
            before = machine["turns"]
            machine.run(2)
            assert machine.run(600, until="turn") != "fault", machine.error
            if "two gifts" in machine.text("bottom"):
                self.look()
                machine.touch(128, 76 if self.wants_blade() else 124)
                assert machine.run(600, until="turn") == "until", machine.error
            if "Press" in machine.text("bottom"):
                return "won" if "sun rises" in machine.text("bottom") else "died"
            assert machine["turns"] == before + 1, machine.text("bottom")
        return None

    def look(self):
        machine = self.machine
        self.known, in_sight = machine.read("known", 768), machine.read("in_sight", 768)
        self.hero, monsters = actors(machine)
        shown = [m for m in monsters if (m.kind, m.mood) != (MIMIC, ASLEEP)]
        self.seen = {m.place: m for m in shown if in_sight[m.place]}
        self.awake = [m for m in self.seen.values() if m.mood != ASLEEP]
        self.open = {place for place in open_places(machine) if self.known[place]}
        things = machine.read("things", 768)
        self.things = {place: things[place] for place in self.open if things[place]}
        self.pack = dict(enumerate(machine.read("pack", 4), POTION))
        self.away = distances(self.hero.place, self.open)

    def act(self):
        beside = [step for step in STEPS if self.hero.place + step in self.seen]
        if 3 * self.hero.health <= self.machine["most_health"] and self.pack[POTION]:
            self.use(POTION)
        else:
            self.go(beside[0] if beside else self.explore())

    def go(self, step):
        self.machine.press(STEPS.get(step, "b"))

    def use(self, thing):
        self.machine.touch(224, 32 * thing)

    def wants_blade(self):
        return self.machine["depth"] % 2

    def explore(self):
        """The step toward a thing, the open stairs, or else the nearest unknown place."""
        things = [p for p in self.away if self.things.get(p) not in (None, GRATE, CAGE)]
        loot = [p for p in things if self.things[p] < GRATE and self.away[p] < 20]
        edges = (p for p in self.away if not all(self.known[p + step] for step in STEPS))
        needed = [p for p in things if self.things[p] >= KEY]
        goal = next(iter(loot or needed or edges))
        back = distances(goal, self.open)
        return min(STEPS, key=lambda step: back.get(self.hero.place + step, 999))


class Careful(Careless):
    """Follows the game's own advice: it lets monsters come, dodges, and uses its pack."""

    def wants_blade(self):
        return self.machine["strength"] < 5 and self.hero.health + 10 * self.pack[POTION] > 16

    def harm_at(self, place, monsters):
        away = distances(place, self.open)
        return sum(
            HARM[m.kind]
            for m in monsters
            if not m.frozen
            and (m.kind not in (OGRE, WITCH, WARDEN) or m.mood == READY)
            and away.get(m.place, 99) <= REACH[m.kind]
            and (m.place % 32 == place % 32 or m.place // 32 == place // 32)
        )

    def act(self):
        if not self.awake:
            if self.pack[SCROLL]:
                return self.use(SCROLL)
            if self.hero.health <= 6 and self.pack[POTION]:
                return self.use(POTION)
            return self.go(self.explore())
        here, strength = self.hero.place, self.machine["strength"]

        def harm_after(step):
            target = self.seen.get(here + step)
            left = [m for m in self.awake if m != target or m.health > strength]
            return self.harm_at(here if target else here + step, left)

        near = [m for m in self.awake if self.away.get(m.place, 99) <= 3 and not m.frozen]
        crowd = len(near) > 1 and sum(HARM[m.kind] for m in near) > 5
        if self.pack[BOMB] and crowd and harm_after(0) < self.hero.health:
            return self.use(BOMB)
        if self.pack[FROST] and (crowd or any(m.kind == WARDEN for m in near)):
            return self.use(FROST)
        if self.pack[POTION] and harm_after(0) < self.hero.health <= 5:
            return self.use(POTION)
        steps = [step for step in STEPS if here + step in self.open]
        blows = [step for step in steps if here + step in self.seen]
        if blows:
            # A light blow is worth taking in return for one's own.
            best = min(blows, key=harm_after)
            if harm_after(best) < min(5, self.hero.health):
                return self.go(best)
            return self.go(min(blows + steps, key=harm_after))
        coming = [m for m in near if m.kind != WITCH and self.away[m.place] == 2]
        if coming and not harm_after(0):
            return self.go(0)
        nearest = min(self.awake, key=lambda m: self.away.get(m.place, 99))
        back = distances(nearest.place, self.open)
        closer = min(steps, key=lambda step: back.get(here + step, 99))
        wanted = closer if near else self.explore()
        return self.go(min([wanted, 0, *steps], key=harm_after))


def minutes(turns, fights):
    """At four steps a second, a second for a turn in danger, and 15 s of reading for a floor."""
    return ((turns - fights) / 4 + fights + FLOORS * 15) / 60


if __name__ == "__main__":
    for player_class in Careful, Careless:
        ends, lengths = Counter(), []
        for number in range(1, int(sys.argv[1]) + 1):
            player = player_class(start(number))
            end = player.play()
            ends[end if end == "won" else f"{end} on floor {player.machine['depth']}"] += 1
            if end == "won":
                lengths.append(minutes(player.machine["turns"], player.fights))
        print(player_class.__name__, dict(ends))
        if lengths:
            low, middle, high = min(lengths), statistics.median(lengths), max(lengths)
            print(f"  a win takes {middle:.1f} minutes ({low:.1f} to {high:.1f})")
