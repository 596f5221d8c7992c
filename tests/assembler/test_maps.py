"""`.map`, `.objects` and `.tiles`: what they store, share and remember."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from retrovm import Machine, SourceError, assemble
from retrovm.assembler import map_directives
from retrovm.assembler.source_files import SourceFiles
from retrovm.host.program import open_program
from retrovm.host.rom_copy import files_read

from support import ROOT, run

START = '.include "art.asm"\n'
CASES = sorted(ROOT.glob("tests/stored/art/tiled-*/*.asm"))
# These sources name a .tiles that is not their map's tileset.
REFUSALS = {
    "tiled-other-image/collection": "is a collection of images, not grass.png",
    "tiled-other-image/other": "cave.png, a different picture from",
    "tiled-tile-size/a": "end the .tiles line with 16, 16",
}
ROTATED = 1 << 29


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noise(name, count, side=8, colours=4, groups=1, seed=1):
    """A row of tiles, each in one of some groups of colours. Gives each as a screen shows it."""
    chance = np.random.default_rng(seed)
    numbers = chance.integers(0, colours, (count, side, side))
    numbers += colours * (np.arange(count) % groups)[:, None, None]
    tiles = np.stack([1 + numbers % 31, numbers // 31, np.full_like(numbers, seed)], axis=-1)
    Image.fromarray((np.hstack(tiles) << 3).astype(np.uint8)).convert("RGBA").save(name)
    return tiles


def tmx(name, layers, picture="t.png", side=8, tiles="", more="", columns=None):
    """`layers` has the global IDs of each, by its name."""
    length = len(next(iter(layers.values())))
    size = f'width="{columns or length}" height="{length // (columns or length)}"'
    grid = f'tilewidth="{side}" tileheight="{side}"'
    body = "".join(
        f'<layer name="{layer}" {size}><data encoding="csv">{str(list(ids))[1:-1]}</data></layer>'
        for layer, ids in layers.items()
    )
    tileset = Path(name).with_suffix(".tsx")
    tileset.write_text(f'<tileset name="t" {grid}><image source="{picture}"/>{tiles}</tileset>')
    Path(name).write_text(
        f'<map orientation="orthogonal" {size} {grid}>'
        f'<tileset firstgid="1" source="{tileset}"/>{body}{more}</map>'
    )


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    listed = "".join(
        f'<property name="{name}" type="{kinds[type(value)]}" value="{str(value).lower()}"/>'
        for name, value in values.items()
    )
    return f"<properties>{listed}</properties>"


def tile(number, **values):
    return f'<tile id="{number}">{properties(**values)}</tile>'


def screen(source):
    machine = run(START + source, frames=60)
    assert machine.error is None
    return machine.pixels()[:192] >> 3


def answers(source, *questions):
    asks = "".join(f"\n.var answer{n}\n{each} set answer{n}" for n, each in enumerate(questions))
    machine = run(START + source + asks)
    assert machine.error is None
    return [machine[f"answer{n}"] for n in range(len(questions))]


def mistake(source):
    with pytest.raises(SourceError) as caught:
        assemble(START + source)
    (only,) = caught.value.diagnostics
    return only.message


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_map_looks_as_tiled_draws_it(path):
    source = path.read_text()
    sources = [source, source.replace('.tmx", t', '.tmx"')]
    if path.stem == "widened":  # Tiled asks whether to move its tiles, so it has no one look.
        sources = []
        with pytest.raises(SourceError, match="saved with 2 columns of tiles, but its picture now"):
            assemble(path)
    if refusal := REFUSALS.get(f"{path.parent.name}/{path.stem}"):
        with pytest.raises(SourceError, match=re.escape(refusal)):
            assemble(sources.pop(0), path=path)
    picture = np.array(Image.open(path.with_name(f"{path.stem}-expected.png")).convert("RGBA"))
    expected = np.zeros((192, 256, 3))
    expected[: len(picture), : len(picture[0])] = picture[..., :3] * (picture[..., 3:] > 0)
    for each in sources:
        machine = Machine(assemble(each, path=path))
        machine.run(5)
        assert abs(machine.pixels()[:192] - expected).max() < 8  # The console rounds colours.


def test_the_picture_in_the_manual_is_its_first_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    source = re.search(r"```asm\n(.*?)```", Path("docs/maps.md").read_text("utf-8"), re.S)[1]
    picture = np.array(Image.open("docs/images/meadow.png"))[::2, ::2]
    assert (run(source, frames=30).pixels()[:192] == picture).all()


def test_two_sets_of_many_colours_lie_side_by_side_and_spare_the_text():
    a, b = noise("a.png", 12, colours=7, groups=12), noise("b.png", 8, colours=7, groups=8, seed=2)
    tmx("a.tmx", {"A": range(1, 13)}, "a.png"), tmx("b.tmx", {"A": range(1, 9)}, "b.png")
    source = '.map a, "a.tmx"\n.map b, "b.tmx"\na 0 show_map  b 0 0 1 put_map'
    shown = screen(source)
    assert (shown[:8, :96] == np.hstack(a)).all() and (shown[8:16, :64] == np.hstack(b)).all()
    text_colours = [f"[palettes + {32 * n + 30}] loadh" for n in range(16)]
    assert answers(source, *text_colours) == answers("", *text_colours)


@pytest.mark.parametrize("tiles", ["", ", t"])
def test_twenty_levels_share_one_set(tiles):
    drawn = noise("t.png", 132, colours=15)
    source = '.tiles t, "t.png"\n'
    for n in range(20):
        tmx(f"{n}.tmx", {"A": range(1 + 3 * n, 65 + 3 * n)}, columns=32)
        source += f'.map m{n}, "{n}.tmx"{tiles}\nm{n} 0 0 {n} put_map\n'
    shown = screen(source + ("t load_tiles drop" if tiles else ""))
    for n in range(20):
        assert (shown[8 * n : 8 * n + 8] == np.hstack(drawn[3 * n : 3 * n + 32])).all()


def test_a_sheet_keeps_its_numbers_and_gains_rotated_tiles():
    drawn = noise("t.png", 3)
    tmx("m.tmx", {"A": [3, 2 | ROTATED]})
    source = '.tiles t, "t.png"\n.map m, "m.tmx", t\nm 0 show_map'
    assert answers(source, "t load_tiles", "maps loadh") == [0xF001, 0xF003]
    assert (screen(source)[:8, 8:16] == drawn[1].transpose(1, 0, 2)).all()


def test_levels_that_no_screen_holds_together_take_turns():
    drawn = noise("t.png", 1024)
    tmx("a.tmx", {"A": range(1, 513)}, columns=32)
    tmx("b.tmx", {"A": range(513, 1025)}, columns=32)
    source = '.map a, "a.tmx"\n.map b, "b.tmx"\na 0 show_map\n'
    assert "forget_tiles" in str(run(START + source + "b 0 show_map").error)
    shown = screen(source + "forget_tiles  b 1 show_map  forget_tiles  a 1 show_map")
    assert (shown[:8] == np.hstack(drawn[:32])).all()
    assert (screen(source + "forget_tiles  b 1 show_map")[:8] == np.hstack(drawn[512:544])).all()
    tmx("m.tmx", {"A": range(1, 513), "B": range(513, 1025)}, columns=32)
    message = mistake('.map a, "m.tmx", "A"\n.map b, "m.tmx", "B"\na 0 show_map')
    assert "with 'a', 'b' together, it needs 1024 different tiles" in message


@pytest.mark.parametrize(
    ("count", "groups", "cause"), [(1024, 1, "makes 1024 tiles"), (9, 9, "one colour too many")]
)
def test_a_sheet_that_is_too_large_is_a_mistake_only_where_it_is_used(count, groups, cause):
    drawn = noise("t.png", count, groups=groups)
    Path("m.csv").write_text("8,0")
    source = '.tiles t, "t.png"\n.map m, "m.csv", t\nm 0 show_map  t.count drop\n'
    assert (screen(source)[:8, :8] == drawn[8]).all()
    assert cause in mistake(source + "t load_tiles")


def test_a_sheets_colour_to_see_through_holds_for_its_map():
    drawn = noise("t.png", 1)
    tmx("m.tmx", {"A": [1]})
    shown = screen('.tiles t, "t.png", "#080008"\n.map m, "m.tmx", t\nm 0 show_map')
    assert (shown[:8, :8] == drawn[0] * (drawn[0][..., :1] != 1)).all()
    assert "no pixel is #123456" in mistake('.tiles t, "t.png", "#123456"')


def test_a_cell_of_too_many_colours_is_located():
    noise("t.png", 1, colours=20)
    tmx("m.tmx", {"A": [0, 0, 0, 1]}, columns=2)
    assert "m.tmx: the 8x8 pixels at 8,8 have" in mistake('.map m, "m.tmx"')


def test_tiles_and_flags():
    noise("t.png", 3, side=12)
    first = tile(0, hot=True, Solid=1) + tile(1, hot=False, wet="yes") + tile(2, wet="", hot=0)
    tmx("a.tmx", {"A": [1, 1, 3, 0], "B": [0, 2, 0, 0]}, side=12, tiles=first)
    tmx("b.tmx", {"A": [1]}, side=12, tiles=tile(0, wet=True))
    source = '.map a, "a.tmx"\n.map b, "b.tmx"'
    places = [f"a {at}" for at in ("11 11", "12 0", "24 0", "36 0", "48 0", "-1 0", "0 12")]
    assert answers(source, *(f"{at} map_tile" for at in places)) == [0, 1, 2, -1, -1, -1, -1]
    assert answers(source, *(f"{at} map_flags" for at in places)) == [3, 7, 0, 0, 0, 0, 0]
    asks = "b 0 0 map_flags", "b.flag.wet", "a.flag.wet", "b.flag.solid", "a.width", "a.tile_height"
    assert answers(source, *asks) == [4, 4, 4, 1, 48, 12]
    assert "multiples of 8" in str(run(f"{START}{source}\na 0 0 1 set_map_tile").error)


def test_a_flag_without_a_bit_is_a_mistake_only_where_it_is_used():
    noise("t.png", 1)
    tmx("m.tmx", {"A": [1]}, tiles=tile(0, **{f"p{n}": True for n in range(1, 34)}))
    assert answers('.map m, "m.tmx"', "m 0 0 map_flags", "m.flag.p31") == [-2, -(2**31)]
    assert "a ROM has 32 flags" in mistake('.map m, "m.tmx"\nm.flag.p32')


def test_a_programs_own_names_come_first():
    noise("t.png", 1)
    tmx("m.tmx", {"A": [1]})
    source = '.const m.width = 5, TILE_SOLID = 9\n.map m, "m.tmx"\n.var m.height = 6'
    assert answers(source, "m.width", "m.height", "TILE_SOLID") == [5, 6, 9]


def test_an_empty_map_with_a_local_name():
    noise("t.png", 1)
    tmx("m.tmx", {"A": [0, 0]})
    source = 'main:\n.map .m, "m.tmx"\n.m 0 show_map'
    assert answers(source, ".m.width", ".m 0 0 map_tile", "maps loadh") == [16, -1, 0]


def test_a_tile_can_be_set_to_any_that_its_set_uses():
    drawn = noise("t.png", 8, side=16)
    layers = {"A": [1, 1, 1, 1], "Spare": [2, 4, 5 | ROTATED, 8]}
    tmx("m.tmx", layers, side=16, tiles=tile(4, solid=True), columns=2)
    source = '.map m, "m.tmx", "A"\n.map spare, "m.tmx", "Spare"\n'
    changes = "m 31 31 4 set_map_tile  m 0 16 -1 set_map_tile  m 32 0 1 set_map_tile\n"
    shown = screen(source + changes + "m 0 show_map")
    assert (shown[16:32, 16:32] == drawn[4]).all() and not shown[16:32, :16].any()
    asks = "m 16 16 map_tile", "m 16 16 map_flags", "m 0 16 map_tile", "m 32 0 map_tile"
    assert answers(source + changes, *asks) == [4, 1, -1, -1]
    kept = [-1, 0, 1, 3, 4, 7]
    assert answers(source, *(f"m 0 0 {n} set_map_tile  m 0 0 map_tile" for n in kept)) == kept
    for n in (-2, 2, 8):
        error = run(f"{START}{source}m 0 0 {n} set_map_tile").error
        assert f"tile {n} was not kept; draw it on a spare layer" in str(error)


def test_objects():
    noise("t.png", 2)
    own = properties(speed=1.5, lives=3, says="hi")
    groups = f"""<objectgroup name="A"><object id="7" type="Big Bat" x="5" y="20" gid="2"/>
        </objectgroup><objectgroup name="B"><object id="8" x="1" y="2" width="3" height="4"/>
        <object id="9" name="Bo" type="Big Bat">{own}</object></objectgroup>"""
    tmx("m.tmx", {"L": [1]}, more=groups)
    source = '.objects b, "m.tmx", "B"\n.objects all, "m.tmx"'
    fields = [
        f"OBJECT_{name} add load" for name in ["X", "Y", "WIDTH", "HEIGHT", "KIND", "TILE", "ID"]
    ]
    assert answers(source, *(f"all {field}" for field in fields)) == [5, 12, 8, 8, 1, 1, 7]
    assert answers(source, *(f"b {field}" for field in fields)) == [1, 2, 3, 4, 0, -1, 8]
    assert answers(source, "all.count", "b.count", "b.kind.big_bat") == [3, 2, 1]
    asks = [
        "b 1 object_at all.property.speed 0 object_property",
        "b 1 object_at b.property.lives 0 object_property",
        "b 0 object_at b.property.lives -5 object_property",
        "b 1 object_at b.property.says object_text add 1 sub loadb",
        "b 0 object_at b.property.says object_text nip",
        "b 1 object_at OBJECT_NAME add load loadb",
    ]
    assert answers(source, *asks) == [6144, 3, -5, ord("i"), 0, ord("B")]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('.map m, "m.csv"', "add the name of a .tiles"),
        ('.tiles t, "t.png"\n.map m, "m.csv", t, "A"', "leave out the layer's name"),
        ('.tiles t, "t.png", 32, 32', "less than one tile"),
        ('.map m, "m.tmx", A', "a layer's name goes in quotes"),
        ('.map m, "m.tmx", "B"\nm 0 show_map', 'no tile layer "B"'),
        ('.map m, "m.tmx"\n.if m\n.endif', "not known this early"),
        ('.objects o, "m.csv"', "name a .tmx"),
        ('.objects o, "m.tmx"', 'object 1: property "n": 5000000000 does not fit'),
    ],
)
def test_mistakes(source, message):
    noise("t.png", 1)
    group = f'<objectgroup><object id="1">{properties(n=5 * 10**9)}</object></objectgroup>'
    tmx("m.tmx", {"A": [1]}, more=group)
    Path("m.csv").write_text("0")
    assert message in mistake(source)


def test_a_rebuild_repeats_only_what_changed(monkeypatch):
    noise("t.png", 2)
    tmx("m.tmx", {"A": [2]})
    source = '.map m, "m.tmx"\nm 0 show_map\n'
    first = assemble(START + source)
    with monkeypatch.context() as patch:
        patch.setattr(map_directives, "read_map", lambda *_: pytest.fail("It was drawn again."))
        patch.setattr(map_directives, "share", lambda *_: pytest.fail("It was packed again."))
        files = SourceFiles()
        assert assemble(f"{START}{source}1 drop", files=files).data == first.data
    assert {"m.tmx", "m.tsx", "t.png"} <= {path.name for path in files.paths}
    drawn = noise("t.png", 2, seed=2)
    assert (screen(source)[:8, :8] == drawn[1]).all()
    tmx("m.tmx", {"A": [2]}, tiles=tile(1, solid=True))
    assert answers(source, "m 0 0 map_flags") == [1]
    Path("t.png").unlink()
    assert "t.png: cannot read it" in mistake(source)


def test_a_copy_of_a_program_takes_the_tilesets_even_of_an_empty_map(tmp_path):
    noise("t.png", 1)
    tmx("m.tmx", {"A": [0]})
    Path("game.asm").write_text(START + '.map m, "m.tmx"\nm 0 show_map')
    for _ in ("drawn", "remembered"):
        names = {path.name for path in files_read(open_program(tmp_path / "game.asm"))}
        assert names == {"game.asm", "m.tmx", "m.tsx", "t.png"}
