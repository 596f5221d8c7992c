"""How long BASIC takes on the handheld. `tools/pace.py` compares these figures with it.

They are fitted to videos of the programs that the comments name, which `tests/stored/cases` has
the timings of. A command that has no row was not timed, and costs only its statement and terms.
"""

from collections.abc import Mapping

from retrovm.assembler.items import Constant

Costs = Mapping[str, int]  # in cycles, by the names below; whatever is left out is free

CLOCK = 424_000  # cycles a frame
MKII_SPEED = 1.3  # times the first edition's, by one owner's report

# Microseconds on the first edition, which the videos show. A statement pays for each that it has.
# fmt: off
MICROSECONDS = {
    "statement":   1,     # These three fit MANDELBR, LIFEGAME, PATPAT and the loops of BGPUTs.
    "term":        8.5,   # A term is a number, a string, a variable or a function.
    "operator":    1.5,
    "NEXT":        9.5,   # OSE and HIHOUNOT. VSSNAKE shows that it pays again for limit and step.
    "new_string":  80,    # from a function: SHADOWFO, UCHIAGEH and WALL

    "PRINT":       265,   # MEIROSAK, MAZER, MARUBATS, ESCAPE3, FUDO3 and BLOCK
    "scroll":      4200,  # NUMATK alone
    "CLS":         4200,  # DOTGAME, KIMUKIMU and MARUBATS, which tell these two apart only roughly
    "GCLS":        1500,

    "GPSET":       50,    # DOTGAME
    "GSPOIT":      50,    # ESCAPE3
    "GPUTCHR":     650,   # RESOURCE alone
    "line_pixel":  0.45,  # MARUBATS alone, with lines of one length
    "box_pixel":   7,     # of the outline: ANOGAKKI alone, with boxes of one size
    "radius":      100,   # for each pixel of it, up to 42: REVERSI and ESCAPE3
}
# fmt: on
HANDHELD: Costs = {
    name: round(time / 1e6 / MKII_SPEED * 60 * CLOCK) for name, time in MICROSECONDS.items()
}

# Only a run shows how often these are due, so the library spends them.
IN_LIBRARY = ("scroll", "line_pixel", "box_pixel", "radius")


def library_constants(costs: Costs) -> list[Constant]:
    """A `spend` takes at least one cycle."""
    return [Constant(f"_cost.{name}", costs.get(name, 1)) for name in IN_LIBRARY]


def size_code(command: str, arguments: int, costs: Costs) -> str:
    """Code that pays for a drawing by its size, and leaves its arguments in place."""
    match command:
        case "GLINE" if "line_pixel" in costs:
            return " pay_for_line"
        case "GBOX" if "box_pixel" in costs:
            return " pay_for_box"
        case "GCIRCLE" if "radius" in costs:
            return f" pick {arguments - 3} pay_for_radius"
    return ""
