"""The tutorial's steps build, look as pictured, and add up to a game that can be played."""

import pytest
import tutorial
from PIL import Image

from retrovm import load

from support import ROOT

STEPS = list(tutorial.steps())
GAME = tutorial.GAME / "pearls.asm"
ONE = 4096
PEARL_X = 0x4008 + 148 + 44  # sprite 1's x, from the memory map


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
        game["x"], game["y"] = game[PEARL_X], game[PEARL_X + 4]
        assert game.call("is_blocked", game["x"] // ONE, game["y"] // ONE) == [0]
        game.run(1)
        assert (game["score"], game["jelly_count"]) == (score, min(score + 2, 12))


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
