"""Video memory filled at random, for comparing pictures.

To print the digests that tests/stored/formats/pictures.txt holds, run this file and name a
checkout of the first release, commit fc31618. Give that today's font.txt, which letters
the keyboard.
"""

import subprocess
import sys
import zlib
from random import Random

from retrovm.devices import backgrounds, graphics, panel, screens, sprites
from retrovm.memory import RAM_START, Memory

SEEDS = range(60)
EXTREMES = (-(2**31), -1, 0, 2**31 - 1)
FULL_SIZE = 100 << 12


def scene(seed):
    """Its sprites are turned only in ways that the first release drew without rounding."""
    random = Random(seed)
    memory = Memory(RAM_START)
    memory.write(screens.VIDEO.start, random.randbytes(len(screens.VIDEO)))
    # Most of each layer is cleared, or the front one would hide the others.
    for start, length, piece in [
        (screens.TILES, screens.VIDEO.stop - screens.TILES, 32),
        (screens.TILES, screens.VIDEO.stop - screens.TILES, 52),
        (graphics.PIXELS, 4 * graphics.PAGE_BYTES, 700),
    ]:
        for address in range(start, start + length - piece, piece):
            if random.random() < 0.5:
                memory.write(address, bytes(piece))
    for address in range(screens.COLOURS[0], screens.COLOURS[1] + screens.CELLS):
        if random.random() < 0.9:
            memory.view[address] &= 15
    memory.set(screens.VISIBLE, random.getrandbits(32) | random.choice([0, 63]))
    memory.set(screens.CARET, near(random, -10, 800))
    # These are `petit_rules` and `plain_text`, names that the release lacks.
    memory.set_cells(screens.CARET + 4, 0, 0)
    for screen in (0, 1):
        corners = [near(random, low, low + 12) for low in (-6, -6, 24, 16)]
        memory.set_cells(backgrounds.CLIPS + 16 * screen, *corners)
    set_panel(memory, random)
    for index in range(2 * sprites.COUNT):
        set_sprite(sprites.Sprite.at(memory, sprites.TABLE, index), random)
    return memory


def near(random, low, high):
    """Mostly a likely value, and sometimes a wild one."""
    return random.choice(EXTREMES) if random.random() < 0.05 else random.randint(low, high)


def set_panel(memory, random):
    memory.set(panel.KIND, near(random, 0, 5))
    for register in (panel.SHIFT, panel.CAPS, panel.ARROWS, panel.PAGE, panel.LAST_PAGE):
        memory.set(register, near(random, 0, 1))
    for register in (panel.HELD, panel.KEY):
        memory.set(register, random.choice([0, near(random, 1, 68), 101, 111, 112, 122]))
    memory.set_cells(panel.ICONS, *(near(random, -2, 2) for _ in range(4)))
    memory.set_cells(panel.LENGTHS, *(near(random, 0, 6) for _ in range(5)))


def set_sprite(sprite, random):
    sprite.active = random.choice([0, 0, near(random, 1, 1)])
    sprite.width, sprite.height = random.choices([8, 16, 32, 64, near(random, 0, 70)], k=2)
    sprite.character = random.choice([sprite.character, 510, 511])
    sprite.flip_across, sprite.flip_down = near(random, 0, 1), near(random, 0, 1)
    sprite.x, sprite.y = near(random, -40 << 12, 280 << 12), near(random, -40 << 12, 210 << 12)
    sprite.home_x, sprite.home_y = near(random, -20, 40), near(random, -20, 40)
    sprite.angle = random.choice([0, 0, 0, 90, 180, -90, 720]) << 12
    sprite.scale = random.choice([FULL_SIZE] * 4 + [FULL_SIZE // 2, 2 * FULL_SIZE, *EXTREMES])


def digest(pixels):
    return f"{zlib.crc32(pixels.tobytes()):08x}"


DRAW_IN_FIRST_RELEASE = """
import sys, zlib
from retrovm import picture
from retrovm.memory import RAM_START, Memory

memory = Memory(RAM_START)
while content := sys.stdin.buffer.read(RAM_START):
    memory.write(0, content)
    print(f"{zlib.crc32(picture.compose(memory).tobytes()):08x}")
"""

if __name__ == "__main__":
    scenes = b"".join(scene(seed).read(0, RAM_START) for seed in SEEDS)
    command = [sys.executable, "-c", DRAW_IN_FIRST_RELEASE]
    subprocess.run(command, input=scenes, cwd=sys.argv[1], check=True)
