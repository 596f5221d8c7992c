"""Art from PNG files and Tiled maps is on the screen as it was drawn."""

import base64
import gzip
import json
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from retrovm import SourceError, assemble
from retrovm.assembler.source_files import SourceFiles
from retrovm.errors import RetroError
from retrovm.formats import png, tiled
from retrovm.system.files import read_bytes

from support import run

START = '.include "art.asm"\n'
ACROSS, DOWN = 1 << 31, 1 << 30
GRID = [1, 0, 2 | ACROSS, 3 | DOWN, 4 | ACROSS | DOWN, 4]  # 3 across and 2 down
TILESET = '<tileset name="t" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>'
UNUSED_TILESET = '<tileset firstgid="1" source="other.tsx"/>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("t.tsx", TILESET)


def draw(name, width, height, colours=15, seed=1):
    """Noise with holes in it. Gives what a screen should show of it, to five bits a channel."""
    chance = np.random.default_rng(seed)
    table = np.array([(8 * (n % 31) + 8, 8 * (n // 31), 8 * seed, 255) for n in range(colours + 1)])
    table[0] = 0
    pixels = table[chance.integers(0, colours + 1, (height, width))].astype(np.uint8)
    Image.fromarray(pixels).save(name)
    return pixels[..., :3] >> 3


def shown(source, screen=0):
    machine = run(START + source, frames=30)
    assert machine.error is None
    return machine.pixels()[192 * screen :][:192] >> 3


def mistake(source):
    with pytest.raises(SourceError) as caught:
        assemble(source)
    (only,) = caught.value.diagnostics
    return only.message


def write(name, text):
    with open(name, "w") as file:  # noqa: PTH123
        file.write(text)


def tmx(data, attributes='encoding="csv"', more="", size=16, first=1):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="{size}" tileheight="{size}">
 <tileset firstgid="{first}" source="t.tsx"/>{more}
 <objectgroup name="Things"><object x="1" y="2"/></objectgroup>
 <group name="All"><layer name="A" width="3" height="2"><data {attributes}>
 {data}
 </data></layer></group>
</map>"""


def tmj(**layer):
    layers = [{"type": "tilelayer", "name": "A", "width": 3, "height": 2, **layer}]
    sizes = {"tilewidth": 16, "tileheight": 16, "infinite": False, "orientation": "orthogonal"}
    sizes |= {"width": 3, "height": 2}
    return json.dumps({**sizes, "tilesets": [{"firstgid": 1, "source": "t.tsx"}], "layers": layers})


def csv(values):
    return ",".join(map(str, values))


def packed(compress):
    return base64.b64encode(compress(struct.pack("<6I", *GRID))).decode()


MAPS = {
    "csv": tmx(csv(GRID)),
    "xml": tmx("".join(f'<tile gid="{n}"/>' if n else "<tile/>" for n in GRID), ""),
    "base64": tmx(packed(bytes), 'encoding="base64"'),
    "zlib": tmx(packed(zlib.compress), 'encoding="base64" compression="zlib"'),
    "gzip": tmx(packed(gzip.compress), 'encoding="base64" compression="gzip"'),
    "second tileset": tmx(csv(n and n + 9 for n in GRID), more=UNUSED_TILESET, first=10),
    "json": tmj(data=GRID),
    "json zlib": tmj(data=packed(zlib.compress), encoding="base64", compression="zlib"),
    "exported": "0,-1,-2147483647\r\n1073741826,-1073741821,3\r\n",
}
SIZES = [(w, h) for w in (8, 16, 32) for h in (8, 16, 32)] + [(32, 64), (64, 32), (64, 64)]


@pytest.mark.parametrize(("width", "height"), SIZES)
@pytest.mark.parametrize("screen", [0, 1])
def test_a_frame_of_a_sheet(width, height, screen):
    sheet, other = draw("a.png", 2 * width, 2 * height), draw("b.png", 8, 8, seed=2)
    source = f""".sprites a, "a.png", {width}, {height}
        .sprites b, "b.png"
        .assert a.frames == 4
        {screen} set sprite_screen  1 b 100 0 show_sprite  0 a 5 7 show_sprite  0 a 2 set_frame"""
    expected = np.zeros((192, 256, 3))
    expected[7 : 7 + height, 5 : 5 + width] = sheet[height:, :width]
    expected[:8, 100:108] = other
    assert (shown(source, screen) == expected).all()


@pytest.mark.parametrize("kind", MAPS)
@pytest.mark.parametrize("screen", [0, 1])
def test_a_map_with_flips_and_an_empty_place(kind, screen):
    tiles = draw("t.png", 32, 32)
    write("m", MAPS[kind])
    expected = np.zeros((192, 256, 3))
    expected[:16, :16], expected[:16, 32:48] = tiles[:16, :16], tiles[:16, 16:][:, ::-1]
    expected[16:32, :16], expected[16:32, 32:48] = tiles[16:, :16][::-1], tiles[16:, 16:]
    expected[16:32, 16:32] = tiles[16:, 16:][::-1, ::-1]
    source = f'.tiles t, "t.png", 16, 16\n.map m, "m", t\n{screen} set map_screen  m 1 show_map'
    assert (shown(source, screen) == expected).all()


def test_a_large_map_is_clipped_and_can_be_asked():
    tiles = draw("t.png", 16, 8)
    write("m.csv", "\n".join(csv(int((x, y) == (70, 3)) for x in range(140)) for y in range(70)))
    source = '.tiles t, "t.png"\n.map m, "m.csv", t\n'
    screen = shown(source + "0 set map_screen  m 0 -69 -2 put_map")
    assert (screen[8:16, 8:16] == tiles[:, 8:]).all() and (screen[:8, :8] == tiles[:, :8]).all()
    assert not shown(source + "m 1 -69 -2 put_map", screen=1).any()
    asks = ".var a, b, c, d\nm 567 31 map_tile set a  m 568 31 map_tile set b\n"
    machine = run(START + source + asks + "m -1 0 map_tile set c  m 0 560 map_tile set d")
    assert [machine[name] for name in "abcd"] == [1, 0, -1, -1]


@pytest.mark.parametrize("screen", [0, 1])
def test_a_full_picture(screen):
    picture = draw("p.png", 256, 192, colours=255)
    source = f'.picture p, "p.png"\n{screen} set draw_screen  p show_picture'
    assert (shown(source, screen) == picture).all()


@pytest.mark.parametrize(("seeds", "fits"), [([1] * 17, True), (range(17), False)])
def test_equal_palettes_share_one_of_the_sixteen(seeds, fits):
    for n, seed in enumerate(seeds):
        draw(f"{n}.png", 8, 8, seed=seed)
    source = "".join(f'.sprites s{n}, "{n}.png"\n{n} s{n} 0 0 show_sprite\n' for n in range(17))
    assert ("no palette left" not in str(run(START + source).error)) == fits


@pytest.mark.parametrize(
    ("code", "cause"),
    [("1 set sprite_screen 0 a 0 0 show_sprite", "no room left"), ("0 a 256 set_frame", "frame")],
)
def test_faults(code, cause):
    draw("a.png", 256, 256)
    assert cause in str(run(f'{START}.sprites a, "a.png", 16, 16\n{code}').error)


EVERY_KIND = """.sprites s, "s.png", 8, 8
.sprites whole, "s.png"
.tiles t, "s.png"
.map m, "m.csv", t
"""


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("t 0 show_map", "( map layer -- ): the art must be a map from .map, not a tileset"),
        ("0 m show_map", "a map from .map, not the number 0"),
        ("m 2 show_map", "the layer must be from 0 to 1, not 2"),
        ("m m 0 0 put_map", "the layer must be from 0 to 1, not a map"),
        ("s show_picture", "a picture from .picture, not a sheet"),
        ("0 t 0 0 show_sprite", "a sheet from .sprites, not a tileset"),
        ("100 s 0 0 show_sprite", "the id must be from 0 to 99, not 100"),
        ("0 s 2 set_frame", "the frame must be from 0 to 1, not 2"),
        ("0 s -19 set_frame", "from 0 to 1, not -19"),
        ("s 1 flip_sprite", "from 0 to 99, not a sheet"),
        ("2147483647 0 0 map_tile", "not the number 2147483647"),
        ("-2147483648 load_tiles", "not the number -2147483648"),
        ("m load_sprites", "not a map"),
        ("0 whole 15 animate_sheet", "the width and height of one frame"),
        ("0 s 0 animate_sheet", "the time must be 1 or more, not 0"),
    ],
)
def test_a_routine_says_what_it_was_given(code, ending):
    draw("s.png", 16, 8)
    write("m.csv", "0,1")
    error = str(run(START + EVERY_KIND + code).error)
    assert f"{code.split()[-1]} ( " in error and ending in error


def test_an_animation_keeps_to_its_sheet():
    draw("s.png", 24, 8)
    source = '.sprites s, "s.png", 8, 8\n0 s 0 0 show_sprite  0 s 2 set_frame  0 s 1 animate_sheet'
    ask = """
        .var seen
        9 for i
            1  0 sys read_sprite nip nip nip nip  shl seen or set seen  wait
        endfor"""
    assert run(START + source + ask, frames=30)["seen"] == 0b111


@pytest.mark.parametrize("name", ["frogs.png", "frog.pgn", "Frog.png", "FROG.PNG"])
def test_a_missing_file_suggests_a_near_one(name, tmp_path):
    draw("frog.png", 8, 8)
    if not (tmp_path / name).exists():  # Some file systems ignore case.
        assert mistake(f'.sprites s, "{name}"').endswith("did you mean 'frog.png'?")


def indexed(pixels, **options):
    image = Image.frombytes("P", (len(pixels), 1), bytes(pixels))
    image.putpalette([level for level in range(0, 256, 8) for _ in range(3)])
    image.save("i.png", **options)


@pytest.mark.parametrize(
    ("pixels", "options", "expected"),
    [
        ([0, 9, 3], {}, [14, 9, 3]),
        ([0, 9, 3], {"transparency": 0, "bits": 4}, [0, 9, 3]),
        ([0, 9, 31], {"transparency": 31}, [14, 9, 0]),
        ([1, 2, 3], {"transparency": b"\xff\x00\x7f\x80"}, [0, 0, 3]),
        ([20, 5, 30], {"transparency": 5}, [1, 0, 2]),
    ],
)
def test_an_indexed_file(pixels, options, expected, tmp_path):
    indexed(pixels, **options)
    picture = png.decode((tmp_path / "i.png").read_bytes(), "i.png", 16)
    assert list(picture.pixels) == expected
    for before, after in zip(pixels, expected, strict=True):
        assert after == 0 or picture.colours[after] == (8 * before,) * 3


@pytest.mark.parametrize(
    ("mode", "value"), [("L", 128), ("LA", (128, 255)), ("I;16", 0x8000), ("RGB", (128,) * 3)]
)
def test_other_kinds_of_png(mode, value, tmp_path):
    Image.new(mode, (2, 1), value).save("g.png")
    picture = png.decode((tmp_path / "g.png").read_bytes(), "g.png", 16)
    assert (picture.pixels, picture.colours[1]) == (b"\1\1", (128, 128, 128))


def test_the_sixteenth_colour_is_located():
    image = Image.new("RGBA", (8, 8))
    for n in range(16):
        image.putpixel((n % 8, 2 + n // 8), (16 * n, 0, 0, 255))
    image.save("a.png")
    assert "a.png: the pixel at 7,3 is #F00000, one colour" in mistake('.sprites a, "a.png"\na')


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('.sprites a, "t.png", 65, 16', "cannot be 65x16"),
        ('.sprites a, "t.png", 0, 0\na.frames', "cannot be 0x0"),
        ('.tiles a, "t.png", 12, 8', "multiple of 8"),
        ('.picture a, "t.png"', "48x16 pixels, but a full picture must be 256x192"),
        ('.picture a, "m"', "not a PNG file"),
        ('.tiles t, "no.png"\n.map m, "m", t\nm', "no.png: cannot read it"),
        ('.map m, "m", t', "'t' must be named by a .tiles above"),
        ('.tiles t, "t.png"\n.map m, "m", t', "end the .tiles line with 16, 16"),
        ('.tiles t, "t.png", 16, 16\n.map m, "m", t', 'number 3, but "t" has only 3 tiles'),
        ('.tiles t, "t.png"\n.map m, "m", t, "B"', 'no tile layer "B"; name one of "A"'),
    ],
)
def test_mistakes(source, message):
    draw("t.png", 48, 16)
    write("m", MAPS["csv"])
    assert message in mistake(source)


def test_damaged_files_are_refused_or_read(tmp_path):
    draw("a.png", 8, 8)
    chance, refused = random.Random(1), 0
    for data in [(tmp_path / "a.png").read_bytes(), *(text.encode() for text in MAPS.values())]:
        for _ in range(60):
            place = chance.randrange(len(data))
            changed = data[:place] + bytes([chance.choice(b'0-9",[x')]) + data[place + 1 :]
            (tmp_path / "m").write_bytes(changed)
            try:
                if data.startswith(png.SIGNATURE):
                    png.decode((tmp_path / "m").read_bytes(), "m", 16)
                else:
                    tiled.read(tmp_path / "m", read_bytes)
            except RetroError:
                refused += 1
    assert refused > 200


def test_files_are_watched_even_when_they_are_missing():
    write("m.tmx", MAPS["csv"])
    files = SourceFiles()
    with pytest.raises(SourceError):
        assemble('.map m, "m.tmx"', files=files)
    assert [path.name for path in files.paths] == ["m.tmx", "t.tsx", "t.png"]


def test_the_directives_are_still_free_as_local_names():
    source = ".var x\nmain:\n.var .map = 3, .tiles = 4\n.map .tiles add set x\njump .picture\n"
    assert run(source + ".picture: halt")["x"] == 7
