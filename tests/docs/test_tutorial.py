"""The tutorial's steps build, look as pictured, and add up to a game that can be played."""

import struct
from xml.etree import ElementTree

import pytest
import tutorial
from PIL import Image

from retrovm import load

from support import ROOT

STEPS = list(tutorial.steps())
GAME = tutorial.GAME / "pearls.asm"
ONE = 4096
THREE_BY_THREE = [(i, j) for i in (-1, 0, 1) for j in (0, 1, 2)]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.number)
def test_step(step, tmp_path):
    machine = tutorial.play(step, tmp_path)
    assert (machine.error, machine.text()) == (None, step.screen)
    if step.number in tutorial.SCREENS_PICTURED:
        with Image.open(tutorial.picture_path(step)) as shown:
            is_fresh = shown.tobytes() == tutorial.picture(step, machine).tobytes()
        assert is_fresh, "run tools/tutorial.py"


def code(source):
    """Its paragraphs, but for those that are only comment."""
    return [
        paragraph
        for paragraph in tutorial.paragraphs(source)
        if not all(line.startswith(";") for line in paragraph.splitlines())
    ]


def test_the_steps_add_up_to_the_example():
    assert code(STEPS[-1].source) == code(GAME.read_text(encoding="utf-8"))


def test_the_page_shows_the_examples_test():
    page = (ROOT / "docs/tutorial-game.md").read_text(encoding="utf-8")
    assert (tutorial.GAME / "test_pearls.py").read_text(encoding="utf-8") in page


def test_each_pearl_scores_and_brings_a_jellyfish_up_to_twelve():
    game = load(GAME, seed=1)
    game.press("a", after=10)
    game.run(15)
    for score in range(1, 13):
        x, y = game.call("pearl_place")
        game.write("hull", struct.pack("<2i", (x - 6) * ONE, (y - 6) * ONE))
        game.run(5)  # The camera takes a few frames over such a jump.
        assert (game["score"], game["jelly_count"]) == (score, min(score + 2, 12))


def test_the_submarine_can_reach_every_bed():
    reef = ElementTree.parse(tutorial.GAME / "reef.tmx")
    tiles = map(int, reef.find("layer[@name='Reef']/data").text.split(","))
    water = {(at % 128, at // 128) for at, tile in enumerate(tiles) if not 9 <= tile <= 24}

    def cells_of(layer):
        points = reef.findall(f"objectgroup[@name='{layer}']/object")
        return {(int(point.get("x")) // 8, int(point.get("y")) // 8) for point in points}

    # A way that is three cells wide leaves the hull, of 12 pixels, room to steer.
    roomy = {(x, y) for x, y in water if {(x + i, y - j) for i, j in THREE_BY_THREE} <= water}
    reached, edge = set(), cells_of("Start")
    while edge:
        reached |= edge
        beside = {(x + i, y + j) for x, y in edge for i, j in [(1, 0), (-1, 0), (0, 1), (0, -1)]}
        edge = beside & roomy - reached
    assert len(cells_of("Beds")) > 10
    assert cells_of("Beds") - reached == set()


def test_a_worse_dive_starts_afresh_and_leaves_the_best_score():
    game = load(GAME, seed=1)
    for score in (30, 20):
        game.press("a", after=10)
        game.run(15)
        assert (game["score"], game["jelly_count"]) == (0, 2)
        game["score"] = score
        assert game.run(3600, until="sink") == "until"
        game.run(100)
        assert "Press Ⓐ" in game.text("bottom")
    assert game["best"] == 30
