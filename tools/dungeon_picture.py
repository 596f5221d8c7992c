"""Have the dungeon draw itself, for docs/dungeon.md."""

import sys
from importlib import import_module
from pathlib import Path

from PIL import Image

from retrovm import load
from retrovm.devices.screens import HEIGHT, WIDTH

ROOT = Path(__file__).parent.parent
MARGIN, NUMBER = 8, 3


def picture() -> Image.Image:
    """The title, and a fight on each of two floors, as the tests' careful player has them."""
    sys.path.insert(0, str(ROOT / "tests"))
    players = import_module("support.dungeon_players")
    machine = load("dungeon", parameters={"number": NUMBER})
    machine.run(5)
    scenes = [machine.pixels()]
    machine = players.start(NUMBER)
    player = players.Careful(machine)
    for depth, turns in (3, 20), (6, 100):
        while machine["depth"] < depth:
            player.play(1)
        player.play(turns)
        player.look()
        while len(player.awake) < 3 and all(m.mood != players.READY for m in player.awake):
            player.play(1)
            player.look()
        scenes.append(machine.pixels())
    sheet = Image.new("RGB", (len(scenes) * (WIDTH + MARGIN) - MARGIN, 2 * HEIGHT))
    for index, scene in enumerate(scenes):
        sheet.paste(Image.fromarray(scene), (index * (WIDTH + MARGIN), 0))
    return sheet


if __name__ == "__main__":
    picture().save(ROOT / "docs/images/dungeon.png", optimize=True)
