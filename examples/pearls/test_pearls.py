from pathlib import Path

from retrovm import load

GAME = Path(__file__).with_name("pearls.asm")


def start_dive(saves):
    game = load(GAME, seed=1, saves=saves)
    game.press("a", after=10)
    game.run(12)
    return game


def test_a_wall_stops_the_submarine():
    game = load(GAME)
    game.call("launch")
    game["dx"] = -2000 * 4096  # 2,000 pixels to the left at once, in fixed point
    game.call("glide")
    assert game["hull"] == 440 * 4096  # A box starts with its x. The nearest rock ends there.


def test_the_camera_follows_the_submarine(tmp_path):
    game = start_dive(tmp_path)
    before, _ = game.call("camera_corner")
    game.press("right", frames=60)
    game.run(60)
    after, _ = game.call("camera_corner")
    assert after > before + 50


def test_the_best_score_is_kept(tmp_path):
    game = start_dive(tmp_path)
    game["score"] = 200
    assert game.run(3600, until="sink") == "until"  # A jellyfish comes by within a minute.

    next_day = start_dive(tmp_path)
    assert "Best     200" in next_day.text("bottom")
