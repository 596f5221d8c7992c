"""Random functions in the hardware subset, whose variables change along tangled paths."""

NAMES = ("a", "b", "c", "d")
EXPRESSIONS = (
    "({} + {})",
    "({} - {})",
    "({} ^ {})",
    "({} // ({} or 3))",
    "({} % ({} or -3))",
    "({} and {})",
    "({} or {})",
    "(not {})",
    "({} < {})",
    "({} <= {} != {})",
    "({} if {} else {})",
    "({name} := {} % 100)",
    "min({}, {})",
    "pick({}, {})",
    "({}, {})[{} & 1]",
)
HELPER = """
def pick(a, b):
    if a > b:
        b -= a
    elif a:
        return a
    return b
"""


def expression(generator, depth=2):
    if depth == 0 or generator.random() < 0.2:
        return generator.choice([*NAMES, *NAMES, "0", "1", "(-7)"])
    operands = [expression(generator, depth - 1) for _ in range(3)]
    return generator.choice(EXPRESSIONS).format(*operands, name=generator.choice(NAMES))


def statement(generator, depth, is_in_loop):
    def block(is_in_loop):
        count = generator.randint(1, 3)
        statements = [statement(generator, depth - 1, is_in_loop) for _ in range(count)]
        return ["    " + line for lines in statements for line in lines]

    name, other = generator.sample(NAMES, 2)
    value = expression(generator)
    kind = generator.randrange(7 if depth else 4)
    if kind == 0:
        return [f"{name} += {value} % 100"]
    if kind == 1:
        return [f"{name}, {other} = {value} % 100, {name}"]
    if kind == 2:
        return [f"{name} = {other}"]
    if kind == 3:
        way_out = generator.choice(["break", "continue"]) if is_in_loop else "return d, c, b, a"
        return [f"if {value}: {way_out}"]
    if kind == 4:
        return [f"if {value}:", *block(is_in_loop), "else:", *block(is_in_loop)]
    if kind == 5:
        return [f"for {name} in range({value} % 4):", *block(True), "else:", *block(is_in_loop)]
    fuel = f"fuel{depth}"
    return [f"{fuel} = 4", f"while ({fuel} := {fuel} - 1) and {value}:", *block(True)]


def program(generator):
    """The source of a function `f` of two ints."""
    body = [line for _ in range(4) for line in statement(generator, 3, is_in_loop=False)]
    lines = ["def f(a: int, b: int):", "c, d = 0, 1", *body, "return a, b, c, d"]
    return HELPER + "\n    ".join(lines)
