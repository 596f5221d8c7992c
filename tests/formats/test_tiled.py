"""Tiled's files are read, and drawn as Tiled draws them.

tmxrasterizer 1.8.2 drew the picture beside each stored map, through `compare_maps.rasterize`.
"""

import base64
import gzip
import json
import random
import shutil
import struct
import zlib
from pathlib import Path

import compare_maps
import numpy as np
import pytest
from PIL import Image

from retrovm.errors import RetroError
from retrovm.formats import map_drawing, tiled, tiled_objects
from retrovm.formats.tiled_tilesets import ImageFile
from retrovm.system.files import read_bytes

from support import ROOT, run

STORED = ROOT / "tests/stored/tiled"
MAPS = sorted(STORED.glob("*.tm[xj]"))
ACROSS, DOWN = 1 << 31, 1 << 30
SHEET = 'name="holes" tilewidth="8" tileheight="8"><image source="art/holes.png"/>'
TILESET = f'<tileset firstgid="1" {SHEET}</tileset>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(STORED / "art", tmp_path / "art")
    monkeypatch.chdir(tmp_path)


def layer(data="1,2", more="", encoding='encoding="csv"', name="A"):
    return (
        f'<layer name="{name}" width="2" height="1" {more}><data {encoding}>{data}</data></layer>'
    )


def tmx(layers, tilesets=TILESET):
    size = 'width="2" height="1" tilewidth="8" tileheight="8"'
    return f'<map orientation="orthogonal" {size}>{tilesets}{layers}</map>'


def tmj(tileset=(), **keys):
    sizes = {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8}
    sheet = {"firstgid": 1, "image": "art/holes.png", **sizes, **dict(tileset)}
    layers = [{"type": "tilelayer", "name": "A", "width": 2, "height": 1, **keys}]
    return json.dumps({"orientation": "orthogonal", **sizes, "tilesets": [sheet], "layers": layers})


def read(text):
    Path("m").write_text(text, encoding="utf-8")
    return tiled.read(Path("m"), read_bytes)


def read_csv(data):
    Path("m").write_bytes(data)
    return tiled.read_csv(Path("m"), read_bytes, ImageFile(Path("art/holes.png")), 8, 8)


def picture(path, box=None):
    with Image.open(path) as image:
        return compare_maps.rounded(image.crop(box))


def is_drawn_as(drawing, expected):
    return np.array_equal(compare_maps.joined(drawing), expected)


@pytest.mark.parametrize("path", MAPS, ids=lambda path: path.stem)
def test_a_map_is_drawn_as_tiled_draws_it(path):
    drawing = map_drawing.draw(tiled.read(path, read_bytes))
    assert is_drawn_as(drawing, picture(path.with_suffix(".png")))


@pytest.mark.parametrize("name", ["oblong", "infinite", "collection"])
def test_the_console_shows_tileds_picture_and_the_comparison_sees_one_wrong_pixel(name):
    path, expected = STORED / f"{name}.tmx", picture(STORED / f"{name}.png")
    assert compare_maps.console_difference(path, [], expected) is None
    expected[5, 9] = 12345
    assert compare_maps.console_difference(path, [], expected) == "1 pixels, from 9,5"


def test_named_layers_are_merged_in_the_maps_order_even_if_hidden():
    tiled_map = tiled.read(STORED / "offsets.tmx", read_bytes)
    drawing = map_drawing.draw(tiled_map, ["Hidden", "A"])
    assert is_drawn_as(drawing, picture(STORED / "offsets-a-hidden.png"))
    assert drawing.places[:3] == [(4, 11), (10,), (5,)]


@pytest.mark.parametrize(("group", "names"), [("Group", ["A"]), ("Off", ["B"])])
def test_a_groups_name_stands_for_its_visible_layers(group, names):
    tiled_map = tiled.read(STORED / "offsets.tmx", read_bytes)
    assert [each.name for each in map_drawing.chosen_layers(tiled_map, [group])] == names


def test_an_infinite_maps_places_count_from_its_first_chunk():
    drawing = map_drawing.draw(tiled.read(STORED / "infinite.tmx", read_bytes))
    used = {divmod(index, 32): place for index, place in enumerate(drawing.places) if place}
    assert used == {(1, 1): (0,), (15, 15): (1,), (0, 19): (2,)}


def test_one_tile_alone():
    drawing = map_drawing.draw_tile(tiled.read(STORED / "flips.tmx", read_bytes), 2)
    assert is_drawn_as(drawing, picture("art/holes.png", (0, 16, 16, 32)))


def test_a_tile_of_a_collection_may_be_a_part_of_its_image():
    tile = '<tile id="0" x="3" y="5" width="16" height="8"><image source="art/holes.png"/></tile>'
    tileset = f'<tileset firstgid="1" tilewidth="16" tileheight="8">{tile}</tileset>'
    drawing = map_drawing.draw(read(tmx(layer("1,0"), tileset)))
    assert is_drawn_as(drawing, picture("art/holes.png", (3, 5, 19, 13)))


def packed(compress):
    return base64.b64encode(compress(struct.pack("<2I", 1, 2))).decode()


@pytest.mark.parametrize(
    "text",
    [
        tmx(layer('<tile gid="1"/><tile gid="2"/>', encoding="")),
        tmx(layer(packed(bytes), encoding='encoding="base64"')),
        tmx(layer(packed(zlib.compress), encoding='encoding="base64" compression="zlib"')),
        tmx(layer(packed(gzip.compress), encoding='encoding="base64" compression="gzip"')),
        tmj(data=[1, 2]),
        tmj(data=packed(gzip.compress), encoding="base64", compression="gzip"),
        tmj(data=packed(bytes), encoding="base64", compression=""),
        "\ufeff" + tmx(layer()),
        tmx(layer()).replace("art/", ".\\art\\"),
        tmx(layer(), TILESET + '<tileset firstgid="99" source="unused.tsx"/>'),
    ],
)
def test_each_way_to_save_a_map(text):
    assert is_drawn_as(map_drawing.draw(read(text)), picture("art/holes.png", (0, 0, 16, 8)))


@pytest.mark.parametrize(
    "data",
    [
        b"0,-1,-2147483646\n3,4,-1\n",
        b"0,-1,2147483650,\n3,4,-1,\n",
        b"0, -1, 2147483650,\n3, 4, -1",
        b"0;;2147483650\r\n3;4;\r\n",
        b'\xef\xbb\xbf"0","-1","2147483650"\r\n"3","4",""\r\n\r\n',
        "0\t\t2147483650\r\n3\t4\t\r\n".encode("utf-16"),
    ],
)
def test_a_csv_file_as_tiled_or_a_spreadsheet_saves_it(data):
    tiled_map = read_csv(data)
    assert (tiled_map.columns, tiled_map.rows) == (3, 2)
    assert tiled_map.layers[0].tiles == {(0, 0): 1, (2, 0): 3 | ACROSS, (0, 1): 4, (1, 1): 5}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"1,2\n3\n", "m: line 2 has 1 numbers, but line 1 has 2"),
        (b"1;2\n3;x\n", "m: line 2 has 'x' in column 2; write a tile's number"),
        (b"1,-2\n", "m: line 1 has '-2' in column 2"),
        (b"1,4294967297\n", "m: line 1 has '4294967297' in column 2"),
        (b"1,16\n", 'm: the tile at 1,0: it is number 16, but "holes.png" has only 16 tiles'),
        (b"", "m: it is 0x0 tiles"),
    ],
)
def test_bad_csv_files(data, message):
    with pytest.raises(RetroError, match=message):
        map_drawing.draw(read_csv(data))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx(layer()).replace("orthogonal", "isometric"), "it is isometric.*Orthogonal"),
        (tmx(layer("AA==", encoding='encoding="base64" compression="zstd"')), "zstd; set the"),
        (tmx(layer("1")), 'layer "A": .*the 2 tiles'),
        (tmx(layer("1,17")), 'layer "A": the tile at 1,0: it is number 16, but "holes" has only'),
        (tmx(layer(), ""), "the tile at 0,0: it is in none of the map's tilesets"),
        (tmx(layer()).replace("holes.png", "no.png"), "no.png: cannot read it.*put the picture"),
        (tmx(layer()).replace("holes.png", "things.tsx"), "things.tsx: this is not a PNG file"),
        (
            tmx("<imagelayer><image><data>AA==</data></image></imagelayer>"),
            "an image is stored inside",
        ),
        (tmx(layer(), '<tileset firstgid="1" source="no.tsx"/>'), "no.tsx: cannot.*locate that"),
        (tmx(layer(), '<tileset firstgid="1" source="art/things.tsx"/>'), "no image for tile 1"),
        (tmx(layer(more='opacity="0.9"')), '"A" is translucent.* pixel at .*an opaque layer below'),
        (tmx(layer(more='tintcolor="#20ffffff"')), '"A" is translucent'),
        (tmx(layer(more='mode="multiply"')), "Blend Mode to Normal"),
        (tmx(layer(f"1,{1 | DOWN}", 'offsetx="0.5"')), "at 1,0: .*Offset whole numbers"),
        (
            tmx(layer(), TILESET.replace('"8"', '"16"').replace("name", 'tilerendersize="grid" n')),
            "stretches it from 16x16 pixels to 8x8",
        ),
        (tmx(layer()).replace('width="2"', 'width="999999"'), "999999x1 tiles.*resize it"),
        (tmx("").replace('tilewidth="8"', 'tilewidth="9999999"'), "cells of 8x8, and the limit"),
        (f"<tileset {SHEET}</tileset>", "this is a 'tileset' file; name a map"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "XML entities"),
        (tmx(layer())[:-3], "line 1, column"),
    ],
)
def test_bad_maps(text, message):
    with pytest.raises(RetroError, match=f"^m: .*{message}"):
        map_drawing.draw(read(text))


def test_a_wrong_layer_name_is_answered_with_the_right_ones():
    with pytest.raises(RetroError, match='m: it has no tile layer "C"; name one of "A", "B"'):
        map_drawing.draw(read(tmx(layer() + layer(name="B"))), ["C"])


PROPERTIES = """<properties>
 <property name="solid" type="bool" value="true"/><property name="hurts" type="int" value="0"/>
 <property name="drag" type="float" value="0.5"/><property name="says">a\nb</property>
 <property name="door" type="class"><properties>
  <property name="locked" type="bool" value="false"/>
 </properties></property>
</properties>"""
VALUES = {"solid": True, "hurts": 0, "drag": 0.5, "says": "a\nb"}


def test_the_properties_of_tiles():
    values = VALUES | {"door": {"locked": False}}
    listed = [{"name": name, "value": value} for name, value in values.items()]
    for text in (
        tmx("", f'<tileset firstgid="5" {SHEET}<tile id="2">{PROPERTIES}</tile></tileset>'),
        tmj({"firstgid": 5, "tiles": [{"id": 2, "properties": listed}]}, data=[0, 0]),
        tmj({"firstgid": 5, "tileproperties": {"2": values}}, data=[0, 0]),
    ):
        assert read(text).tile_properties() == {6: VALUES | {"door.locked": False}}


@pytest.mark.parametrize(("text", "flags"), [("yes", 1), ("False", 0), ("0", 0), ("", 0)])
def test_a_property_that_is_text_can_leave_its_flag_clear(text, flags):
    tile = f'<tile id="0"><properties><property name="solid" value="{text}"/></properties></tile>'
    read(tmx(layer(), f'<tileset firstgid="1" {SHEET}{tile}</tileset>'))
    assert run('.include "art.asm"\n.map m, "m"\nm 0 0 map_flags halt').stack == [flags]


def objects(text, tilesets=TILESET, more=""):
    group = f'<objectgroup name="Things" {more}>{text}</objectgroup>'
    return tiled_objects.objects(read(tmx(group, tilesets)))


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ('<object x="10.4" y="20.6" width="5" height="6"/>', (10, 21, 5, 6)),
        ('<object x="10" y="20"><point/></object>', (10, 20, 0, 0)),
        ('<object x="10" y="20" width="5" height="6" rotation="90"/>', (4, 20, 6, 5)),
        ('<object x="10" y="20"><polygon points="0,0 -3,4 5,-1"/></object>', (7, 19, 8, 5)),
        ('<object x="10" y="20" gid="2" width="16" height="4"/>', (10, 16, 16, 4)),
        (f'<object x="10" y="20" gid="{2 | ACROSS}"/>', (10, 12, 8, 8)),
    ],
)
def test_an_objects_box(text, box):
    assert objects(text)[0][3:7] == box


def test_an_object_is_moved_by_its_layer_and_its_tileset():
    tileset = f'<tileset firstgid="1" objectalignment="center" {SHEET}<tileoffset x="1" y="2"/>'
    text = '<object x="50" y="60" gid="1" width="16" height="16"/>'
    (found,) = objects(text, tileset + "</tileset>", 'offsetx="100" visible="0"')
    assert (found.x, found.y) == (50 - 8 + 2 + 100, 60 - 8 + 4)


def test_an_object_takes_what_it_lacks_from_its_template_and_then_its_tile():
    Path("t.tsx").write_text(
        f'<tileset {SHEET}<tile id="2" type="bat">{PROPERTIES}</tile></tileset>'
    )
    Path("art/bat.tx").write_text("""<template><tileset firstgid="1" source="..\\t.tsx"/>
        <object name="Bat" gid="3" width="8" height="8"><properties>
        <property name="hurts" type="int" value="2"/><property name="says" value="eek"/>
        </properties></object></template>""")
    text = """<object id="4" template="art/bat.tx" x="8" y="8"><properties>
        <property name="says" value="boo"/></properties></object>
        <object id="5" template="art/bat.tx" name="Boss" class="king" x="8" y="8" height="3"/>"""
    bat, boss = objects(text, '<tileset firstgid="11" source="t.tsx"/>')
    assert bat[:8] == (4, "Bat", "bat", 8, 0, 8, 8, 12)
    assert bat.properties == VALUES | {"door.locked": False, "hurts": 2, "says": "boo"}
    assert boss[:8] == (5, "Boss", "king", 8, 5, 8, 3, 12)


def test_a_missing_template():
    with pytest.raises(RetroError, match=r'm: layer "Things": object 4: no\.tx: .*that template'):
        objects('<object id="4" template="no.tx"/>')


def test_a_damaged_map_is_refused_or_drawn():
    chance, refused = random.Random(1), 0
    things = f'<objectgroup><object gid="1" x="1" rotation="9">{PROPERTIES}</object></objectgroup>'
    texts = [path.read_text() for path in MAPS if path.stem != "infinite"] + [tmx(things)] * 4
    for text in texts:
        for _ in range(15):
            at = chance.choice([n for n, letter in enumerate(text) if letter.isalnum()])
            try:
                tiled_map = read(
                    text[:at] + chance.choice(["0", "-", "9", "x", ""]) + text[at + 1 :]
                )
                map_drawing.draw(tiled_map)
                tiled_objects.objects(tiled_map)
            except RetroError:
                refused += 1
    assert 50 < refused < 15 * len(texts) - 50
