"""What published programs rely on, where the manuals are silent."""

import pytest

from support import cli, shows

# A point of the circle in each quarter: top right, top left, bottom left and bottom right.
QUARTERS = "?GSPOIT(53,46);GSPOIT(47,46);GSPOIT(47,54);GSPOIT(53,54)"


@pytest.mark.parametrize(
    ("angles", "drawn"),
    [
        ("0,90", "1000"),
        ("90,180", "0100"),
        ("180,270", "0010"),
        ("270,360", "0001"),
        ("180,360", "0011"),
        ("270,90", "1001"),
        ("-90,0", "0001"),
        ("0,360", "1111"),
    ],
)
def test_an_arc_runs_anticlockwise_from_the_right(angles, drawn):
    assert shows(f"GCIRCLE 50,50,5,1,{angles}:{QUARTERS}") == drawn


def test_paint_stays_inside_a_rounded_corner():
    corner = "GLINE 20,14,20,20,3:GLINE 14,20,20,20,3:GCIRCLE 20,20,6,3,90,180"
    assert shows(f"{corner}:GPAINT 19,19,5:?GSPOIT(17,17);GSPOIT(0,0)") == "50"


MAP_CORNER = "FOR Y=0 TO 2:FOR X=0 TO 3:BGREAD(1,X,Y),C:?HEX$(C);:NEXT:?:NEXT"


@pytest.mark.parametrize(
    ("arguments", "cells"),
    [
        ('1,1,3,2,"00010002000300040005000A"', "0000/0123/045A"),
        ('3,2,1,1,"00010002000300040005000A"', "0000/0123/045A"),
        ('-5,0,1,0,"F0010002"', "F001200/0000/0000"),
        ('2,0,2,2,"000100020003"', "0010/0020/0030"),
        ('0,0,1,1,"0007"', "7700/7700/0000"),
        ('0,0,1,0,"000100020003"', "!Illegal function call"),
        ('0,0,1,0,"0001000G"', "!Illegal function call"),
        ('0,0,1,0,""', "!Illegal function call"),
    ],
)
def test_a_string_may_spell_out_every_cell_that_is_filled(arguments, cells):
    assert shows(f"BGFILL 1,{arguments}:{MAP_CORNER}") == cells


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_a_pc_tools_substitutes_are_the_consoles_symbols(tmp_path, encoding):
    codes = {"А": 1, "К": 12, "П": 19, "Х": 25, "\x7f": 127, "┷": 143, "┸": 159, "а": 241, "╂": 255}
    listing = tmp_path / "game.bas"
    source = f'\'ゲーム\nA$="{"".join(codes)}"\nFOR I=0 TO LEN(A$)-1:?ASC(MID$(A$,I,1)):NEXT'
    listing.write_bytes(source.encode(encoding))
    result = cli(listing, "--headless", "--frames", 5)
    assert result.out.split()[: len(codes)] == [str(code) for code in codes.values()]
    assert "as the console's symbols (first in line 2)" in result.err
