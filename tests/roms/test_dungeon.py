"""The dungeon."""

import gzip
import struct

import pytest

from retrovm import load

from support import ROOT
from support import dungeon_players as players
from support.dungeon_players import CAGE, GRATE, KEY, Careful, actors, distances, open_places, start

RUN = {"ground": 768, "things": 768, "known": 768, "pack": 4, "turns": 4, "riches": 4, "depth": 4}
RUN |= {"number": 4, "has_key": 4, "strength": 4, "most_health": 4, "stairs": 4}


def run_of(machine):
    return [machine.read(name, length) for name, length in RUN.items()], actors(machine)


def floor_of(machine):
    hero, monsters = actors(machine)
    return machine.read("ground", 768), machine.read("things", 768), hero.place, monsters


def build(machine, number, depth):
    machine["number"], machine["depth"] = number, depth
    machine.call("build_floor")
    return floor_of(machine)


def title(saves):
    machine = load("dungeon", saves=saves)
    machine.run(3)
    return machine


def resumed(saves):
    machine = title(saves)
    machine.press("a")
    assert machine.run(60, until="turn") == "until"
    return machine


def alone(number=1):
    """A game whose first floor is charted, and has no monsters."""
    machine = start(number)
    machine.write("actors", machine.read("actors", 40) + bytes(13 * 40))
    machine["in_danger"] = 0
    machine.call("read_scroll")
    return machine


def beside(kind, health, steps):
    """A game in an empty hall, with one sleeping monster some steps to the hero's right."""
    machine = alone()
    for row in range(1, 14):
        machine.write("ground", machine.read("ground", 32 * row + 1) + b" " * 19)
    machine.write("things", bytes(768))
    hero, monster = (165, 0, 16, 0, 0, 0, 165), (165 + steps, kind, health, 0, 0, 0, 165 + steps)
    machine.write("actors", struct.pack("<7i12x7i", *hero, *monster))
    return machine


def press(machine, button):
    machine.press(button)
    machine.run(20)


def tap(machine, place):
    scale = machine["chart_scale"]
    x, y = machine["chart_left"] + place % 32 * scale, machine["chart_top"] + place // 32 * scale
    machine.touch(x + scale // 2, y + scale // 2)


def test_every_floor_of_200_dungeons_can_be_finished_and_starts_safely():
    machine, grounds = load("dungeon", clock=50_000_000), set()
    for number in range(1, 201):
        for depth in range(1, 8):
            ground, things, hero, monsters = build(machine, number, depth)
            grounds.add(ground)
            places = open_places(machine)
            away = distances(hero, places)
            key, stairs = things.index(KEY), things.index(CAGE if depth == 7 else GRATE)
            assert away.keys() == places >= {key, stairs} and stairs == machine["stairs"]
            assert all(place in places for place, thing in enumerate(things) if thing)
            assert len({m.place for m in monsters}) == len(monsters) >= 6
            assert min(away[m.place] for m in monsters) >= 9
            assert len(monsters) + sum(m.kind == players.SLIME for m in monsters) <= 13
    assert len(grounds) == 1400


def test_buttons_and_stylus_win_without_an_overrun_on_floors_that_play_does_not_change(tmp_path):
    machine, overruns = load("dungeon", parameters={"number": 1}, saves=tmp_path), []
    machine.call_after_each_frame(lambda: overruns.append(machine.busy))
    machine.press("a", after=3)
    machine.run(600, until="turn")
    player, floors, end = Careful(machine), {}, None
    while not end:
        floors.setdefault(
            machine["depth"], machine.read("ground", 768) + machine.read("things", 768)
        )
        end = player.play(1)
    assert end == "won" and len(overruns) > 5000 and not any(overruns)
    other = load("dungeon", seed=9)
    assert floors == {depth: b"".join(build(other, 1, depth)[:2]) for depth in range(7, 0, -1)}
    assert "Resume" not in title(tmp_path).text("bottom")


def test_a_run_is_resumed_where_it_was_left_and_goes_on_the_same(tmp_path):
    machine = start(2, saves=tmp_path)
    Careful(machine).play(45)
    machine.run(15)
    again = resumed(tmp_path)
    assert run_of(again) == run_of(machine)
    for each in machine, again:
        player = Careful(each)
        while each["depth"] == 1:
            assert player.play(1) is None
    assert run_of(again) == run_of(machine)


def test_starting_afresh_asks_first(tmp_path):
    Careful(start(2, saves=tmp_path)).play(20)
    machine = title(tmp_path)
    for _ in range(3):
        press(machine, "y")
    press(machine, "b")
    for _ in range(4):
        machine.touch(128, 100)
        machine.run(40)
    assert "Resume" in machine.text("bottom") and resumed(tmp_path)["turns"] >= 16
    press(machine, "y")
    machine.press("a")
    assert machine.run(600, until="turn") == "until"
    assert resumed(tmp_path)["turns"] == 0


def test_a_run_that_is_closed_between_floors_resumes_at_the_gifts(tmp_path):
    machine = start(2, saves=tmp_path)
    stairs = machine["stairs"]
    step = next(step for step in players.STEPS if stairs - step in open_places(machine))
    machine.write("actors", struct.pack("<3i", stairs - step, 0, 3) + bytes(14 * 40 - 12))
    machine["has_key"] = 1
    machine.press(players.STEPS[step])
    machine.run(60)
    for _ in range(2):
        machine = title(tmp_path)
        machine.press("a")
        machine.run(90)
        assert "Health 11/16   Harm 2" in machine.text("bottom")
        press(machine, "a")
        assert "Floor 2" in machine.text("bottom")
    machine.run(600, until="turn")
    machine = resumed(tmp_path)
    assert (machine["depth"], machine["strength"], actors(machine)[0].health) == (2, 3, 11)


@pytest.mark.parametrize(
    ("before", "digit", "after"), [(1234, 0, 2234), (1294, 2, 1204), (9, 3, 1), (9000, 0, 1000)]
)
def test_a_tap_on_a_digit_of_the_number_counts_it_up(before, digit, after):
    machine = load("dungeon", parameters={"number": before})
    machine.run(3)
    machine.touch(124 + 24 * digit, 124)
    machine.run(3)
    assert machine["number"] == after
    assert "││".join(f"{after:04}") in machine.text("bottom")


def test_a_slime_that_survives_a_blow_becomes_two_blobs():
    machine = beside(players.SLIME, 7, steps=1)
    press(machine, "right")
    hero, blobs = actors(machine)
    assert [(blob.kind, blob.health) for blob in blobs] == [(players.BLOB, 4)] * 2
    assert blobs[0].place != blobs[1].place and hero.health == 15


def test_a_mimic_hides_until_the_hero_is_beside_it_and_does_not_strike_first():
    machine = beside(players.MIMIC, 9, steps=3)
    press(machine, "right")
    assert "mimic" not in machine.text("bottom")
    press(machine, "right")
    assert "mimic" in machine.text("bottom") and actors(machine)[0].health == 16


def test_a_run_that_never_rests_loses_few_turns(tmp_path):
    Careful(start(2, saves=tmp_path)).play(40)
    assert resumed(tmp_path)["turns"] > 40 - 16


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[:-9] + b"x" * 9])
def test_a_damaged_save_is_not_offered(tmp_path, damage):
    start(2, saves=tmp_path)
    (file,) = tmp_path.glob("*.PTC")
    file.write_bytes(damage(file.read_bytes()))
    assert "Resume" not in title(tmp_path).text("bottom")
    assert resumed(tmp_path)["turns"] == 0


def test_another_programs_save_is_refused(tmp_path):
    (tmp_path / "other.asm").write_text('"SPU7:RUN" sys save_file')
    load(tmp_path / "other.asm", saves=tmp_path / "saves").run(1)
    assert "cannot be read" in title(tmp_path / "saves").text("bottom")


def test_death_ends_the_run(tmp_path):
    machine = start(1, saves=tmp_path)
    machine.write("actors", machine.read("actors", 8) + bytes([1, 0, 0, 0]))
    machine.write("pack", bytes(4))
    assert players.Careless(machine).play() == "died"
    assert "Resume" not in title(tmp_path).text("bottom")
    machine.press("a")
    machine.run(5)
    assert "Hardjono" in machine.text("bottom") and "Resume" not in machine.text("bottom")


def test_a_tap_on_the_chart_walks_there_by_a_shortest_way():
    machine = alone()
    away = distances(actors(machine)[0].place, open_places(machine))
    goal = next(place for place, steps in away.items() if steps == 12)
    tap(machine, goal)
    machine.run(12 * 8 + 20)
    assert (actors(machine)[0].place, machine["turns"]) == (goal, 12)


def test_a_walk_to_a_far_place_stops_before_any_harm():
    machine = start(1)
    machine.call("read_scroll")
    tap(machine, actors(machine)[1][0].place)
    machine.run(900)
    hero, monsters = actors(machine)
    in_sight = machine.read("in_sight", 768)
    assert hero.health == 16 and not machine["goal"] and any(in_sight[m.place] for m in monsters)


def test_a_held_direction_walks_to_the_wall():
    machine = alone()
    place, places = actors(machine)[0].place, open_places(machine)

    def room(step):
        return next(n for n in range(32) if place + (n + 1) * step not in places)

    step = max(players.STEPS, key=room)
    machine.press(players.STEPS[step], frames=8 * room(step) + 8)
    machine.run(8 * room(step) + 16)
    assert machine["turns"] == room(step) >= 2


def test_the_pack_works_by_buttons():
    machine = start(1)
    machine.write("pack", bytes([1, 1, 1, 1]))
    machine.press("l")
    machine.press("a", after=3)
    machine.run(60)
    assert list(machine.read("pack", 4)) == [1, 1, 1, 0]
    assert all(machine.read("known", 768)[place] for place in open_places(machine))


def test_the_sources_are_small_enough_for_the_studio():
    files = [ROOT / "roms/dungeon.asm", *(ROOT / "roms/dungeon").iterdir()]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 120_000
