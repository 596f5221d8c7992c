"""The sketch pad among the examples."""

from pathlib import Path

from retrovm import load

SKETCH = Path(__file__).parents[2] / "examples" / "sketch.bas"


def test_a_drawing_is_wiped_only_by_two_presses_in_a_row():
    machine = load(SKETCH)
    machine.run(10)
    machine.touch(100, 100, 3)
    machine.run(5)
    is_drawn = []
    for button in ("a", "left", "a", "a"):
        machine.press(button)
        machine.run(3)
        is_drawn.append(machine.pixels()[192 + 100, 100].any())
    assert is_drawn == [True, True, True, False]
