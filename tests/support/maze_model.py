"""Harry Hardjono's maze in plain Python. It shares nothing with the ROM or the machine."""

STEPS = {"U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0)}
LONGEST_TRAIL = 250


class Generator:
    """The console's random numbers, from the formula in the manual."""

    def __init__(self, seed):
        self.state = seed

    def below(self, n):
        self.state = (self.state + 0x9E3779B9) % 2**32
        z = (self.state ^ self.state >> 16) * 0x85EBCA6B % 2**32
        z = (z ^ z >> 13) * 0xC2B2AE35 % 2**32
        return (z ^ z >> 16) * n >> 32


def dig(seed, link=88, xmax=29, ymax=21):
    """The cells that are dug out of the rock."""
    return {cell for _, walked in passes(seed, link, xmax, ymax) for cell in walked}


def passes(seed, link=88, xmax=29, ymax=21):
    """For each pass, the string that it follows and the cells that it walks through."""
    random = Generator(seed)
    start = 2 * random.below(xmax // 2) + 1, 2 * random.below(ymax // 2) + 1
    dug, trail = {start}, ""
    while True:
        (x, y), walked = start, [start]
        for letter in trail[1:]:
            dx, dy = STEPS[letter]
            walked += [(x + dx, y + dy), (x + 2 * dx, y + 2 * dy)]
            x, y = x + 2 * dx, y + 2 * dy
        dug.update(walked)
        yield trail, walked

        choices = []
        for letter, (dx, dy) in STEPS.items():
            to_x, to_y = x + 2 * dx, y + 2 * dy
            looks = random.below(link) != 0 or link == 0
            is_inside = 1 <= to_x <= xmax and 1 <= to_y <= ymax
            is_blocked = looks and (to_x, to_y) in dug
            if is_inside and not is_blocked and len(trail) <= LONGEST_TRAIL:
                choices.append(letter)

        chosen = random.below(len(choices))
        if choices:
            trail += 2 * choices[chosen]
        trail = trail[:-1]
        if not trail:
            return


def drawing(dug, ymax=21):
    rows = range(ymax + 2)
    return ["".join(" " if (x, y) in dug else "#" for x in range(31)) for y in rows]
