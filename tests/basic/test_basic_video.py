"""Backgrounds, sprites, tiles and colours: what programs read back, and what is seen."""

import numpy as np
import pytest

from support import basic, cases, run, shows

SET = "SPSET 0,0,0,0,0,0:"
TWO = SET + "SPSET 1,0,0,0,0,0:"
CASES = f"""
BGPUT 0,1,1,5,3,1,1:BGREAD(0,1,1),N:BGREAD(0,65,-63),S$:?N;" ";S$ => 15365 3C05
BGFILL 1,70,3,62,2,"1002":BGREAD(1,63,2),A:BGREAD(1,61,3),B:BGREAD(1,0,3),C:?A;B;C => 409800
BGPUT 0,0,0,1:BGPUT 0,1,0,2:BGCOPY 0,0,0,2,0,1,0:BGREAD(0,1,0),A:BGREAD(0,2,0),B:?A;B => 12
BGPAGE 1:BGPUT 0,0,0,7:BGPUT 1,0,0,8:BGCLR 0:BGREAD(0,0,0),A:BGREAD(1,0,0),B:BGPAGE 0:BGREAD(1,0,0),C:?A;B;C => 080
BGOFS 0,9,9,3:WAIT 2:?BGCHK(0);BGCHK(1);:WAIT 1:?BGCHK(0);:BGOFS 0,0,0,9:BGOFS 0,1,1:?BGCHK(0) => 1000
BGPUT 0,0,0,1024,0,0,0 => !Out of range
BGPUT 0,0,0,"12G4" => !Illegal function call
BGCLIP 0,0,32,23 => !Out of range
{SET}SPOFS 0,100,-10,4:WAIT 1:SPREAD(0),X,Y:?X;Y;SPCHK(0):WAIT 3:SPREAD(0),X,Y:?X;Y;SPCHK(0) => 25-31/100-100
{SET}SPOFS 0,100,0,4:SPOFS 0,7,7:WAIT 5:SPREAD(0),X:?X;SPCHK(0);SPCHK(9) => 700
{SET}SPANGLE 0,90,2,-1:SPSCALE 0,200,4:WAIT 1:SPREAD(0),X,Y,A,S:?A;" ";S;" ";SPCHK(0) => 225 125 6
{SET}SPANGLE 0,350:SPANGLE 0,10,2:WAIT 1:SPREAD(0),X,Y,A:?A;:SPANGLE 0,180,2:WAIT 1:SPREAD(0),X,Y,A:?A => 090
{SET}SPANIM 0,2,1:WAIT 3:SPCHR 0,20:WAIT 1:SPREAD(0),X,Y,A,S,C:?C;SPCHK(0) => 208
{SET}SPSETV 0,1,3:{SET}?SPGETV(0,1):SPCLR:SPHOME 0,1,1 => 0!Illegal function call
SPSET 0,0,0,0,0,0,16,64 => !Illegal function call
SPPAGE 1:SPSET 0,118,0,0,0,0 => !Out of range
SPSET 32,0,0,0,0,0:SPSCALE 32,50 => !Out of range
{TWO}SPOFS 1,15,15:?SPHITSP(0,1);:SPOFS 1,16,0:?SPHITSP(0,1);SPHIT(0);SPHITSP(0,5);SPHIT(7) => 10000
{TWO}SPCOL 0,0,0,16,16,0,1:SPCOL 1,0,0,16,16,0,2:?SPHIT(0);:SPCOL 1,-9,0,10,1,0,3:?SPHIT(0) => 01
{TWO}SPOFS 1,24,0:SPCOLVEC 0,16,0:?SPHIT(0);SPHITNO;" ";SPHITX;" ";SPHITT:SPCOLVEC 0:?SPHIT(0) => 11 8 0.5/0
{TWO}SPOFS 1,40,0:SPOFS 1,-60,0,1:?SPHIT(0);:SPOFS 1,40,-40:SPOFS 1,-10,60,1:?SPHIT(0) => 11
{TWO}SPOFS 1,20,0:SPSCALE 0,200:?SPHIT(0);:SPCOL 0,0,0,16,16,0:?SPHIT(0) => 10
{SET}?SPHITRC(0,15,15,5,5);SPHITRC(0,20,0,5,5);SPHITRC(0,20,0,5,5,-8,0) => 101
COLREAD("BG",15),R,G,B:?R;G;B:COLSET "SP",3,"FF8008":COLREAD("SP",3),R,G,B:?R;" ";G;" ";B => 255251255/255 130 8
COLSET "GRP",2,"000000":COLSET "GRP",3,"000000":COLINIT "GRP",2:COLREAD("GRP",2),A,G,B:COLREAD("GRP",3),C,G,B:?A;C => 2550
COLSET "BG",0,"FFF" => !Illegal function call
CHRSET "BGU1",5,"0123456789abcdef"*4:CHRREAD("BGU1U",5),S$:?LEFT$(S$,18):CHRREAD("BGU1L",5),T$:?S$==T$ => 0123456789ABCDEF01/0
CHRREAD("BGF",65),A$:CHRSET "BGF",65,"1"*64:CHRINIT "BGF0":CHRREAD("BGF",65),B$:?A$==B$ => 1
CHRINIT "BGD2" => !Illegal character type
{SET}BGPUT 0,0,0,5:BGPAGE 1:ACLS:BGREAD(0,0,0),T:?T:SPOFS 0,0,0 => 0!Illegal function call
"""


@pytest.mark.parametrize(("source", "expected"), cases(CASES))
def test_commands(source, expected):
    assert shows(source) == expected


BLACK, RED, BLUE, GREEN, YELLOW, WHITE = (
    tuple(bytes.fromhex(c)) for c in ["000000", "FF1800", "0039F7", "00F718", "FFE700", "FFFFFF"]
)
# Tile 1 of the maps is red with a blue top left pixel; so is the first tile of sprite 0.
MARKED = (
    'M$="4"+"2"*63:CHRSET "BGU0",1,M$:CHRSET "SPU0",0,M$:FOR I=1 TO 3:CHRSET "SPU0",I,"2"*64:NEXT:'
)


def picture(source):
    machine = basic(MARKED + source)
    assert machine.run(60) == "halted"
    return machine.pixels()


def where(pixels, colour):
    """The corners of all that has that colour on the upper screen, as x1, y1, x2, y2."""
    ys, xs = np.nonzero((pixels[:192] == colour).all(axis=-1))
    return (xs.min(), ys.min(), xs.max(), ys.max()) if len(xs) else None


@pytest.mark.parametrize(
    ("source", "red", "blue"),
    [
        ("BGPUT 0,2,1,1", (16, 8, 23, 15), (16, 8)),
        ("BGPUT 1,2,1,1,0,1,0:BGOFS 1,3,-2", (13, 10, 20, 17), (20, 10)),
        ("BGPUT 0,63,63,1,0,0,1:BGOFS 0,-8,500", (0, 4, 7, 11), (0, 11)),
        ("BGFILL 0,0,0,63,63,1:BGCLIP 3,2,3,2", (24, 16, 31, 23), (24, 16)),
        (SET + "SPOFS 0,50,40", (50, 40, 65, 55), (50, 40)),
        (SET + "SPOFS 0,-3,-5:SPCHR 0,0,0,1,1,0", (0, 0, 12, 10), (12, 10)),
        ("SPSET 0,0,0,0,0,0,32,8:SPHOME 0,4,2:SPOFS 0,50,40", (46, 38, 77, 45), (46, 38)),
        (SET + "SPOFS 0,50,40:SPANGLE 0,90", (34, 40, 49, 55), (49, 40)),
        (SET + "SPHOME 0,8,8:SPOFS 0,50,40:SPANGLE 0,180", (42, 32, 57, 47), (57, 47)),
        (SET + "SPHOME 0,8,8:SPOFS 0,50,40:SPSCALE 0,200", (34, 24, 65, 55), (34, 24)),
    ],
)
def test_geometry(source, red, blue):
    pixels = picture(source)
    assert (where(pixels, RED), where(pixels, BLUE)[:2]) == (red, blue)


def test_the_order_of_the_layers():
    """Each in turn is laid over all that is behind it, and must be what shows."""

    def sprite(depth):
        return f'SPSET {3 - depth},0,{depth},0,0,{depth}:COLSET "SP",{16 * depth + 2},C$'

    def page(depth):
        return f'GCLS 1:GPRIO {depth}:COLSET "GRP",1,C$'

    def layer(number):
        return f'BGPUT {number},0,0,1,{number + 1},0,0:COLSET "BG",{16 * number + 18},C$'

    order = [
        'COLSET "BG",0,C$',
        page(3),
        sprite(3),
        layer(1),
        page(2),
        sprite(2),
        layer(0),
        page(1),
    ]
    order += [sprite(1), 'COLOR 0,5:?" ":COLSET "BG",95,C$', 'LOCATE 0,0:?"█":COLSET "BG",15,C$']
    order += [page(0), sprite(0)]
    steps = (f'C$=HEX$({8 * n},2)+"0000":{step}:WAIT 1' for n, step in enumerate(order, 1))
    machine = basic(MARKED + "\n".join(steps))
    seen = [(machine.run(1), machine.pixels()[4, 4, 0] >> 3)[1] for _ in order]
    assert seen == list(range(1, len(order) + 1))


def test_the_lower_number_is_in_front_and_hidden_layers_are_gone():
    assert where(picture(TWO + "SPCHR 1,0,4,0,0,0:SPOFS 1,8,8"), RED) == (0, 0, 15, 15)
    assert not picture(SET + 'BGPUT 0,9,9,1:BGPUT 1,8,8,1:GCLS 3:?"A":VISIBLE 0,0,0,0,0,0').any()


def test_the_lower_screen_has_its_own_banks_and_palettes():
    source = 'PNLTYPE "OFF":SPPAGE 1:CHRSET "SPS0",4,"B"*64:SPSET 0,1,0,0,0,0,8,8:'
    pixels = picture(
        source + 'BGPAGE 1:CHRSET "BGU0",1,"C"*64:BGPUT 0,1,0,1:COLSET "BG",0,"FFFBFF"'
    )
    assert [tuple(pixels[y, x]) for x, y in [(0, 192), (8, 192), (16, 192), (0, 0)]] == [
        *(GREEN, YELLOW, WHITE, BLACK)
    ]


@pytest.mark.parametrize("byte", ["0xFF", "0x80", "0x7F", "0x20", "256 rnd"])
def test_devices_survive_any_bytes_in_their_memory(byte):
    fill = f"0x800 begin  {byte} over storeb  1 add  dup 0x10000 eq until"
    sizes = "[sprites + SPRITE_WIDTH] begin 64 over store  64 over 4 add store  SPRITE_BYTES add  dup sprite_variables gt until"
    machine = run(f".clock 9999999\n{fill} {sizes} wait  0 0 99 sys hits_sprites  wait wait")
    assert machine.ending == "halted" and machine.pixels().shape == (384, 256, 3)
