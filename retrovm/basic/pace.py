"""How long BASIC takes on the handheld. `tools/pace.py` compares these figures with it."""

from collections.abc import Mapping

from retrovm.assembler.items import Constant

Costs = Mapping[str, int]  # in cycles, by the names below; whatever is left out is free

CLOCK = 424_000  # cycles a frame
MKII_SPEED = 1.3  # times the first edition's, by one owner's report

MICROSECONDS = {
    "statement": 1,
    "literal": 8.5,
    "variable": 8.5,
    "operator": 2,
    "function": 4,
    "NEXT": 9,
    "BGPUT": 5,
    "PRINT": 200,
    "scroll": 4200,
    "GPUTCHR": 650,
    "CLS": 1000,
    "GCLS": 6000,
}
HANDHELD: Costs = {
    name: round(time / 1e6 / MKII_SPEED * 60 * CLOCK) for name, time in MICROSECONDS.items()
}


def library_constants(costs: Costs) -> list[Constant]:
    """The library spends these itself, since only a run shows how often they are due."""
    return [Constant(f"_cost.{name}", costs.get(name, 1)) for name in ("scroll",)]
