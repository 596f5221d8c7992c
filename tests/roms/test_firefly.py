"""Firefly, played by script."""

import random
import wave

import numpy as np
import pytest

from retrovm import load
from retrovm.devices.host import Host
from retrovm.devices.screens import BOTTOM, CELLS, HEIGHT, SHOW_BG0, SHOW_BG1, TEXT
from retrovm.devices.sprites import with_field_set
from retrovm.input import Controls

from support import cli

FOES, DROPS = range(7, 16), range(16, 32)


def at_title(**options):
    machine = load("firefly", seed=1, **options)
    assert machine.run(20, until="title") == "until"
    machine.run(2)
    return machine


def playing(**options):
    machine = at_title(**options)
    machine.touch(64, 96)
    assert machine.run(2, until="play") == "until"
    return machine


def places(machine, numbers):
    active = with_field_set(machine.memory, BOTTOM, "active")
    return sorted((s.x >> 12, s.y >> 12) for n, s in active if n in numbers)


def chase(machine, numbers):
    """Keep the stylus level with the next of those sprites."""

    def player():
        ahead = [y for x, y in places(machine, numbers) if x > 56]
        return Controls(touch=(64, max(0, ahead[0] + 8) if ahead else 96))

    machine.player = player


def lose(machine, score):
    machine["score"], machine["lives"] = score, 0
    assert machine.run(100, until="invite") == "until"
    machine.run(1)


def test_drops_in_a_run_are_worth_more_and_more_up_to_five():
    machine = playing()
    machine["safe"] = 1000
    chase(machine, DROPS)
    scores = set()
    while len(scores) < 8 and machine.frames < 600:
        machine.run(1)
        scores.add(machine["score"])
    assert sorted(scores) == [0, 1, 3, 6, 10, 15, 20, 25]
    assert machine["beep_count"] == 7


def test_a_missed_drop_ends_the_run():
    machine = playing()
    machine["streak"], machine["safe"] = 4, 1000
    machine.touch(12, 191, 300)
    machine.run(300)
    assert (machine["streak"], machine["score"], machine["lives"]) == (0, 0, 3)


def test_three_hits_end_the_game_and_a_tap_starts_another():
    machine = playing()
    chase(machine, FOES)
    lives = []
    while machine.run(60, until="game_over") == "frames" and machine.frames < 2000:
        lives.append(machine["lives"])
    assert sorted(set(lives)) == [1, 2, 3] and machine["lives"] == 0
    assert machine["pace"] > 20
    assert machine.run(200, until="play") == "frames"  # the stylus was down all along
    assert "The light goes out" in machine.text("bottom")

    machine.player = None
    machine.touch(64, 96, after=1)
    assert machine.run(3, until="play") == "until"
    assert (machine["score"], machine["lives"], machine["pace"]) == (0, 3, 20)
    assert machine.text("bottom") == "" and not places(machine, [*FOES, *DROPS])


def test_the_d_pad_leads_it_as_far_as_the_edges():
    machine = playing()
    machine.press("up", 100)
    machine.press("left", 100)
    machine.run(100)
    assert places(machine, [0]) == [(12, 10)]


def test_only_a_better_score_is_saved():
    host = Host()
    for score, best in [(300, 300), (200, 300), (301, 301)]:
        lose(playing(host=host), score)
        assert at_title(host=host).text().strip() == f"Best {best}"


@pytest.mark.parametrize("content", [b"", b"junk", b"\xff" * 4, b"\1" * 256])
def test_a_damaged_best_score_counts_as_none(content):
    host = Host()
    host.write("MEM", "BEST", content)
    assert at_title(host=host)["best"] == 0


def test_the_front_layer_scrolls_twice_as_fast_as_the_back_on_both_screens():
    machine = at_title()
    machine.memory.write(TEXT[BOTTOM], bytes(CELLS))  # `visible` cannot hide it
    for layer, pixels in [(SHOW_BG0, 16), (SHOW_BG1, 8)]:
        machine["visible"] = layer
        before = machine.pixels()
        machine.run(32)
        after = machine.pixels()
        assert before[:HEIGHT].any() and before[HEIGHT:].any()
        assert (after[:, :-pixels] == before[:, pixels:]).all() and (after != before).any()


def test_the_firefly_and_the_sky_show_on_the_lower_screen():
    machine = playing()
    machine.run(60)
    lower = machine.pixels()[HEIGHT:] >> 3
    assert (lower[80:112, 48:80] == (0xFF >> 3, 0xF0 >> 3, 0x70 >> 3)).all(axis=2).any()  # its lamp
    assert lower[:96].any(axis=2).all()


def test_the_waltz_opens_with_e_a_b_c(tmp_path):
    path = tmp_path / "waltz.wav"
    cli("firefly", "--headless", "--frames", 150, "--wav", path, "--saves", tmp_path)
    with wave.open(str(path)) as file:
        rate, sound = file.getframerate(), np.frombuffer(file.readframes(-1), "<i2")[::2]
    start, beat = np.flatnonzero(sound)[0], rate * 60 // 132
    for n, hertz in enumerate([659, 880, 988, 1047]):
        spectrum = np.abs(np.fft.rfft(sound[start + n * beat :][: beat // 2], rate))
        assert 600 + spectrum[600:].argmax() == pytest.approx(hertz, abs=4)


def test_random_input_at_top_speed_never_faults_it_or_makes_it_late():
    machine, chance = playing(), random.Random(1)
    machine["pace"], machine["score"] = 56, 9990
    for _ in range(150):
        touch = chance.choice([None, (chance.randrange(256), chance.randrange(192))])
        controls = Controls(chance.randrange(4096), touch)
        machine.player = lambda controls=controls: controls
        for _ in range(10):
            assert machine.run(1) == "frames" and not machine.busy
    assert machine["best"] == 9999
