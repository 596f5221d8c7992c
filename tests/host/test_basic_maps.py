"""LOAD brings a Tiled map to a screen, and a picture's colours to one sub-palette."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from retrovm import Machine, RetroError, load
from retrovm.devices import screens
from retrovm.host.location import OpenOptions
from retrovm.host.program import open_program
from retrovm.session import rebuild
from retrovm.web import exporter

from support import cli, outcome

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
RED_ENTRY = (31).to_bytes(2, "little")


def strip(name, *colours):
    """A row of plain tiles of 8x8."""
    picture = Image.new("RGB", (8 * len(colours), 8))
    for number, colour in enumerate(colours):
        picture.paste(colour, (8 * number, 0, 8 * number + 8, 8))
    picture.save(name)


def write_map(*layers, width=3, height=1, name="level.tmx"):
    """Every layer has the same name. One that starts with a minus is hidden."""
    size = f'width="{width}" height="{height}"'
    Path(name).write_text(
        f'<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" source="art/set.tsx"/>'
        + "".join(
            f'<layer name="A" {size} visible="{int(not tiles.startswith("-"))}">'
            f'<data encoding="csv">{tiles.lstrip("-")}</data></layer>'
            for tiles in layers
        )
        + "</map>"
    )


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    (tmp_path / "game/art").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "game")
    strip("art/set.png", RED, GREEN, BLUE)
    Path("art/set.tsx").write_text(
        '<tileset name="set" tilewidth="8" tileheight="8" tilecount="3" columns="3">'
        '<image source="set.png" width="24" height="8"/></tileset>'
    )
    write_map("1,1,1", "0,2,2", "0,0,3", "-1,1,1")
    Path("game.bas").write_text('LOAD "MAP:LEVEL",0\nWAIT 99')


def played(source=None, name="game.bas"):
    if source is not None:
        Path(name).write_text(source)
    machine = load(name)
    machine.run(5)
    return machine


def shown(machine, y=0):
    return [tuple(pixel) for pixel in machine.pixels()[y, 0:32:8].tolist()]


def palettes(machine):
    return machine.read("palettes", 6 * 512)


def test_a_map_shows_its_visible_layers_also_from_a_zip():
    for name in ("game.bas", shutil.make_archive("../packed", "zip")):
        assert shown(played(name=name)) == [RED, GREEN, BLUE, BLACK]


@pytest.mark.parametrize(
    ("layers", "expected"),
    [(["1,1,1", "0,2,2", "0,0,3"], "01 01 11 00"), (["1,0,2"], "10 00 10 00")],
)
def test_the_top_layer_is_layer_0_and_all_other_cells_are_emptied(layers, expected):
    write_map(*layers)
    source = """BGFILL 0,0,0,63,63,5:BGFILL 1,0,0,63,63,5:LOAD "MAP:LEVEL",0
    FOR X=0 TO 3:BGREAD(0,X,0),A:BGREAD(1,X,0),B:PRINT A>0;B>0;" ";:NEXT"""
    assert played(source).text() == expected


def test_a_map_goes_to_the_screen_of_bgpage_and_changes_only_its_own_colours():
    before = played('PNLTYPE "OFF"')
    after = played('PNLTYPE "OFF":BGPAGE 1:LOAD "map:level",0:WAIT 99')
    assert (shown(after), shown(after, 192)) == ([BLACK] * 4, [RED, GREEN, BLUE, BLACK])
    pairs = enumerate(zip(palettes(before), palettes(after), strict=True))
    assert {index // 2 - 3 * 256 for index, (old, new) in pairs if old != new} == {1, 2, 3}
    later_tiles = screens.bank_address("BGU0L") + 4 * screens.TILE_BYTES
    assert after.read(later_tiles, 999) == before.read(later_tiles, 999)


def test_assembly_loads_both_and_its_page_carries_them():
    strip("bat.png", RED)
    machine = played('"MAP:LEVEL" sys load_file "COL1.2:BAT" sys load_file  halt', "a.asm")
    assert (machine.stack, shown(machine)) == ([1, 1], [RED, GREEN, BLUE, BLACK])
    carried = exporter.prepare(open_program("a.asm")).packed.contents
    assert set(carried) == {("MAP", "LEVEL"), ("COL", "BAT")}


@pytest.mark.parametrize(
    ("source", "carried"),
    [
        ('LOAD "MAP:LE"+A$', {("MAP", "LEVEL")}),
        ('LOAD "MAP:"+A$:DATA "OTHER"', {("MAP", "OTHER")}),
        ('LOAD A$:DATA "MAP:LEVEL","COL1.3:BAT"', {("MAP", "LEVEL"), ("COL", "BAT")}),
        ('LOAD "COL1."+STR$(N)+":BAT"', {("COL", "BAT")}),
        ('LOAD "MAP"+A$:DATA "LEVEL"', set()),
    ],
)
def test_a_page_carries_only_what_is_named(source, carried):
    strip("bat.png", RED)
    write_map("1,1,1", name="other.tmx")
    Path("game.bas").write_text(source)
    assert set(exporter.prepare(open_program("game.bas")).packed.contents) == carried


def test_translucent_pixels_of_the_top_layer_are_blended_and_only_dense_ones_are_walls():
    picture = Image.new("RGBA", (24, 8), (*RED, 255))
    picture.paste((*BLUE, 66), (8, 0, 16, 8))
    picture.paste((*BLUE, 189), (16, 0, 24, 8))
    picture.save("art/set.png")
    write_map("1,1,1", "0,2,3")
    machine = played('LOAD "MAP:LEVEL",0:LOCATE 0,1:FOR X=0 TO 2:BGREAD(0,X,0),T:?T>0;:NEXT')
    assert shown(machine) == [RED, (189, 0, 66), (66, 0, 189), BLACK]
    assert machine.text().strip() == "001"


def fade_top_layer():
    below, _, top = Path("level.tmx").read_text().rpartition("<layer ")
    Path("level.tmx").write_text(f'{below}<layer opacity="0.26" {top}')


def test_a_translucent_top_layer_is_blended_and_is_still_layer_0():
    write_map("1,1,1", "0,3,0")
    fade_top_layer()
    machine = played('LOAD "MAP:LEVEL",0:LOCATE 0,1:FOR X=0 TO 2:BGREAD(0,X,0),T:?T>0;:NEXT')
    assert shown(machine) == [RED, (189, 0, 66), RED, BLACK]
    assert machine.text().strip() == "010"


def test_the_largest_map_loads():
    write_map("0," * 4095 + "3", width=64, height=64)
    assert shown(played('LOAD "MAP:LEVEL",0:BGOFS 0,504,504:WAIT 99'))[0] == BLUE


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: write_map("1," * 64 + "1", width=65), "520x8 pixels.*64x64 cells; divide it"),
        (lambda: (write_map("1,0,0", "0,3,0"), fade_top_layer()), "pixel at 8,0.*layer below"),
        (lambda: Path("art/set.png").unlink(), "set.png"),
        (lambda: Path("level.tmx").write_text("<map"), "level.tmx"),
    ],
)
def test_a_map_that_will_not_do_fails_the_load_and_stops_an_export(spoil, cause):
    spoil()
    Path("game.bas").write_text('LOAD "MAP:LEVEL",0:PRINT RESULT')
    result = cli("game.bas", "--headless", "--frames", 5)
    assert result.out.startswith("0")
    with pytest.raises(RetroError, match=cause) as refusal:
        exporter.prepare(open_program("game.bas"))
    assert str(refusal.value) in result.err


def test_a_tape_repeats_the_loads_without_the_files():
    strip("bat.png", RED)
    Path("game.bas").write_text('LOAD "MAP:LEVEL",0:LOAD "COL1.2:BAT",0:WAIT 99')
    first = load("game.bas")
    tape = first.insert_tape()
    first.run(5)
    second = Machine(first.rom)
    second.insert_tape(tape.copy())
    second.run(5)
    assert (shown(second), palettes(second)) == ([RED, GREEN, BLUE, BLACK], palettes(first))


def test_watching_follows_a_tileset_and_the_next_load_shows_the_change(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    machine = played('@A\nLOAD "MAP:LEVEL",0:VSYNC 1:GOTO @A')
    rebuilder = rebuild.Rebuilder(Path("game.bas"), OpenOptions())
    rebuilder.build()
    rebuilder.follow(machine.host.originals.art_used)
    assert [rebuilder.changed(), rebuilder.changed()] == [False, False]
    strip("art/set.png", BLUE, BLUE, BLUE)
    assert [rebuilder.changed(), rebuilder.changed()] == [False, True]
    machine.run(2)
    assert shown(machine) == [BLUE, BLUE, BLUE, BLACK]


def test_an_output_does_not_replace_a_tileset():
    result = cli("game.bas", "--headless", "--frames", 1, "--screenshot", "art/set.png")
    assert "the program can load this file" in result.err


def test_two_sheets_keep_their_own_colours():
    strip("hero.png", *[RED] * 4)
    strip("enemy.png", *[BLUE] * 4)
    source = """LOAD "SPU0:HERO",0:LOAD "COL1.0:HERO",0:LOAD "SPU1:ENEMY",0:LOAD "COL1.3:ENEMY",0
    SPSET 0,0,0,0,0,1:SPSET 1,64,3,0,0,1:SPOFS 1,16,0:WAIT 99"""
    assert shown(played(source)) == [RED, RED, BLUE, BLUE]


@pytest.mark.parametrize(
    ("resource", "number"), [("COL1.3", 19), ("col0l.15", 63), ("COL2U.0", 32), ("COL.07", 7)]
)
def test_only_the_named_sub_palette_changes(resource, number):
    strip("bat.png", RED)
    before, after = palettes(played("END")), palettes(played(f'LOAD "{resource}:BAT",0'))
    start = 32 * number
    assert after[start + 2 : start + 4] == RED_ENTRY
    assert (after[:start], after[start + 32 :]) == (before[:start], before[start + 32 :])


@pytest.mark.parametrize("name", ["MAP:NONE", "COL1.3:NONE"])
def test_a_missing_file_changes_nothing(name):
    machine = played(f'LOAD "{name}",0:PRINT RESULT')
    assert (machine.text(), palettes(machine)) == ("0", palettes(played("END")))


@pytest.mark.parametrize(
    "statement",
    [
        *(f'LOAD "{each}:A"' for each in ["COL1.16", "COL1.", "COL1.X", "COL1.001", "COL3.1"]),
        *(f'LOAD "{each}:A"' for each in ["SPU0.1", "MAP0"]),
        *['SAVE "MAP:A"', 'SAVE "COL1.3:A"', 'DELETE "MAP:A"'],
    ],
)
def test_other_spellings_and_commands_are_errors(statement):
    assert "Illegal resource type" in outcome(played(statement))
