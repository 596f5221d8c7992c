"""Stand-in sprites 0-255, in the order of their numbers. docs/reference/stock-art.md shows them."""

import numpy as np

from stock_art import effects, large
from stock_art.effects import ENERGY, FIRE, disc, glow
from stock_art.inking import drawing, inked, moved, recoloured
from stock_art.shades import BLACK, Letters, Pixels

ROW = np.arange(16).reshape(16, 1)
NECK, HEM = 9, 13  # the first rows of a figure's body and of its feet


def characters() -> list[Pixels]:
    people = [*_person("boy"), *_person("wizard")]
    return [*_things(), *people, *_enemies(), *_extras(), *large.characters()]


def _things() -> list[Pixels]:
    """Sprites 0-63."""
    shield, coin, fire = drawing("shield-side"), drawing("coin-turned"), drawing("fireball")
    flickers = zip(_turns(fire), _turns(np.flipud(fire)), strict=True)
    return [
        *_ink(*_turns(drawing("arrowhead"))),
        *effects.balloon(),
        *_ink("bag", "key", "shadow"),
        *_ink(*_turns(drawing("sword"))),
        *effects.slashes(),
        *_ink(*_turns(drawing("staff"))),
        *effects.swung_balls(),
        *_ink(shield, "shield-front", np.fliplr(shield), "shield-back"),
        *_ink("coin", coin, "coin-edge", np.fliplr(coin)),
        *(_unlined(frame) for pair in flickers for frame in pair),
        *effects.sparkles(),
        *(_dizzy_stars(frame) for frame in range(4)),
        *_ink("chest-open", "chest", "door", "gate", "potion", "bottle"),
        *_ink("question", "exclamation"),
    ]


def _person(name: str) -> list[Pixels]:
    """Its 32 poses: walking, attacking and hurt each way, then fallen, cheering and jumping."""
    side, front, back = (drawing(f"{name}-{view}") for view in ("side", "front", "back"))
    stride, swing = drawing(f"{name}-side-step"), drawing(f"{name}-side-swing")
    down, up = drawing(f"{name}-front-step"), drawing(f"{name}-back-step")
    walks = _four_ways(
        [side, stride, side, swing],
        [front, down, front, _other_foot(down)],
        [back, up, back, _other_foot(up)],
    )
    attacks = _four_ways(
        [_leaning(stride, -1), drawing(f"{name}-side-strike")],
        [_ducking(down), drawing(f"{name}-front-strike")],
        [_ducking(up), drawing(f"{name}-back-strike")],
    )
    hurts = _four_ways(
        [_wincing(_leaning(swing, -1))], [_ducking(_wincing(front))], [_ducking(back)]
    )
    fallen = np.rot90(_wincing(side))
    jump = drawing(f"{name}-jump")
    return _ink(*walks, *attacks, *hurts, fallen, f"{name}-cheer", jump, np.fliplr(jump))


def _enemies() -> list[Pixels]:
    """Sprites 128-199."""
    front, back = drawing("skeleton-front"), drawing("skeleton-back")
    skeletons = _four_ways(
        [drawing("skeleton-side"), drawing("skeleton-side-step")],
        [front, _other_foot(front)],
        [back, _other_foot(back)],
    )
    robots = [drawing(name) for name in ("robot", "robot-step", "robot", "robot-swing")]
    turret, star, pod = drawing("turret"), drawing("star"), drawing("pod")
    tilted, shuttle, lamp = drawing("star-tilted"), drawing("shuttle"), drawing("lamp")
    hands = zip(_turns(drawing("hand")), _turns(drawing("hand-tilted")), strict=True)
    views = [drawing(f"ghost-{view}") for view in ("side", "front", "back")]
    ghosts = _four_ways(*([view, _fluttering(view)] for view in views))
    return [
        *_ink(*skeletons, *_turns(drawing("ship")), "mine", "mine-spiked"),
        *(glow(disc(radius), ENERGY[:1] + ENERGY) for radius in (4.6, 5.8)),
        *_ink(*robots, *map(np.fliplr, robots)),
        *_ink(turret, np.fliplr(turret), np.flipud(turret), np.flip(turret)),
        *_ink(star, tilted, np.flipud(star), np.fliplr(tilted)),
        *_ink(*(frame for pair in hands for frame in pair)),
        *effects.beam(4),
        *effects.beam(7),
        *_ink(pod, recoloured(_fluttering(pod), "k", "2")),
        *_ink(shuttle, recoloured(shuttle, "59", ".5")),
        *effects.spinners(),
        *_ink(lamp, recoloured(lamp, "t", "w")),
        *_ink("gun-shut", "gun-ajar", "gun-open", "gun-firing"),
        glow(1.5 * disc(3.2), FIRE),
        *_ink("sign", *ghosts),
    ]


def _extras() -> list[Pixels]:
    """Sprites 200-255."""
    ball, paddle, rising = drawing("ball"), drawing("paddle"), drawing("missile-tilted")
    power, bomb = drawing("power-p"), drawing("power-b")
    return [
        *_ink("slime", "slime-flat", ball, recoloured(ball, "gC", "Cw")),
        *_ink("spring", "spring-pressed", "jar"),
        effects.ladder(),
        *_ink(*_turns(drawing("missile")), rising, np.flipud(rising)),
        glow(disc(3.2), ENERGY),
        glow(1.5 * disc(3.9), ENERGY),
        *_ink(paddle, recoloured(paddle, "gr", "w6")),
        *effects.lasers(),
        *map(_unlined, _turns(drawing("bullet"))),
        *_ink("sword-icon", "shield-icon", "staff-icon", "large-shield"),
        *_ink("helmet", "armour", "glove", "boot"),
        *_ink(power, recoloured(power, "rw", "64"), bomb, recoloured(bomb, "bw", "31")),
        *effects.waves(),
        *effects.smoke(),
        *effects.explosion(),
    ]


def _ink(*shapes: Letters | str) -> list[Pixels]:
    """Each is a shape, or the name of a drawing."""
    return [inked(drawing(shape) if isinstance(shape, str) else shape) for shape in shapes]


def _unlined(shape: Letters) -> Pixels:
    """What gives off light has no outline."""
    pixels = inked(shape)
    pixels[pixels == BLACK] = 0
    return pixels


def _turns(shape: Letters) -> list[Letters]:
    """A shape that points right, pointing right, down, left and up."""
    return [np.rot90(shape, -quarters) for quarters in range(4)]


def _four_ways(right: list[Letters], down: list[Letters], up: list[Letters]) -> list[Letters]:
    return [*right, *down, *map(np.fliplr, right), *up]


def _other_foot(shape: Letters) -> Letters:
    return np.where(ROW < NECK, shape, np.fliplr(shape))


def _leaning(shape: Letters, across: int) -> Letters:
    return np.where(ROW < NECK, moved(shape, across, 0), shape)


def _ducking(shape: Letters) -> Letters:
    return np.where(ROW <= NECK, moved(shape, 0, 1), shape)


def _fluttering(shape: Letters) -> Letters:
    return np.where(ROW < HEM, _ducking(shape), moved(shape, 1, 0))


def _wincing(shape: Letters) -> Letters:
    """An upright eye becomes a level line."""
    is_eye = (shape == "k") & (moved(shape, 0, 1) == "k")
    is_shut = is_eye | np.roll(is_eye, -1, axis=1)
    return np.where(is_shut, "k", recoloured(shape, "k", "9"))


def _dizzy_stars(frame: int) -> Pixels:
    """Two stars on a flat orbit, which four frames take half way round."""
    angle = frame * np.pi / 4
    across, down = round(5 * np.cos(angle)), round(3 * np.sin(angle))
    star = drawing("twinkle")
    near, far = moved(star, across, down), moved(star, -across, -down)
    return _unlined(np.where(near != ".", near, far))
