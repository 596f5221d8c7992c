"""PNG files answer LOAD, and convert to and from GRP, CHR and COL files."""

import random
import shutil
from pathlib import Path

import pytest
from PIL import Image

from retrovm import RetroError, load
from retrovm.formats import ptc, qr
from retrovm.host import catalogue
from retrovm.host.desktop import ReadOnlyHost
from retrovm.host.location import OpenOptions
from retrovm.host.program import open_program
from retrovm.session import rebuild
from retrovm.web import exporter

from support import ROOT, cli

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")
    Path("game.bas").write_text('LOAD "GRP0:SKY",0\nLOAD "COL2:SKY",0\nWAIT 99')


def draw(name, size=(256, 192), dots=None):
    picture = Image.new("RGBA", size)
    for place, colour in (dots or {(size[0] - 1, 3): RED}).items():
        picture.putpixel(place, (*colour, 255))
    picture.save(name)


def read(kind, name):
    said = []
    return ReadOnlyHost(open_program("game.bas"), said.append).read(kind, name), "\n".join(said)


def packed(**options):
    return exporter.prepare(open_program("game.bas", OpenOptions(**options))).packed


def played(name, **options):
    machine = load(name, **options)
    machine.run(5)
    return machine


def test_a_page_shows_in_its_own_colours_also_from_a_zip():
    draw("sky.png", dots={(200, 100): RED, (201, 100): BLUE})
    for name in ("game.bas", shutil.make_archive("../packed", "zip")):
        assert played(name).pixels()[100, 200:202].tolist() == [[*RED], [*BLUE]]


def test_a_sheet_is_cut_into_sprites_of_the_size_in_its_name():
    draw("hero.16x16.png", (32, 16), {(16, 0): RED, (31, 15): BLUE})
    Path("game.bas").write_text(
        'LOAD "SPU0:HERO",0\nLOAD "COL1:HERO",0\nSPSET 0,1,0,0,0,0\nSPOFS 0,100,100\nWAIT 99'
    )
    pixels = played("game.bas").pixels()
    assert (tuple(pixels[100, 100]), tuple(pixels[115, 115])) == (RED, BLUE)


def test_assets_replace_a_stock_bank_and_answer_assembly(tmp_path):
    draw(tmp_path / "bgu0.png", (8, 8), {(1, 0): RED})
    draw(tmp_path / "sky.png")
    Path("a.asm").write_text('"GRP1:SKY" sys load_file  BANK_BGU0L load  halt')
    assert played("a.asm", assets=tmp_path).stack == [1, 0x10]


def test_a_picture_that_will_not_do_says_where():
    draw("small.png", (20, 8))
    draw("gaudy.png", (16, 8), {(x, 2): (16 * x, 0, 0) for x in range(16)})
    assert read("GRP", "SMALL")[1].endswith("20x8 pixels, but a graphics page must be 256x192")
    content, said = read("CHR", "GAUDY")
    assert content is None and "gaudy.png: the pixel at 15,2" in said and "\n" not in said


def draw_opaque(name, size, count):
    picture = Image.frombytes("P", size, bytes(n % count for n in range(size[0] * size[1])))
    picture.putpalette([level for n in range(count) for level in (n % 32 * 8, n // 32 * 8, 8)])
    picture.save(name)


@pytest.mark.parametrize(("kind", "size", "count"), [("CHR", (8, 8), 16), ("GRP", (256, 192), 256)])
def test_no_colour_is_dropped_to_make_room_for_transparency(kind, size, count):
    draw_opaque("full.png", size, count)
    content, said = read(kind, "FULL")
    assert content is None and "make it transparent in a paint program" in said


@pytest.mark.parametrize("size", [(16, 16), (256, 256)])
def test_a_palette_alone_may_use_all_its_entries(size):
    draw_opaque("full.png", size, 256)
    entries = b"".join((1024 + n).to_bytes(2, "little") for n in range(256))
    assert read("COL", "FULL") == (entries, "")


def test_no_file_is_chosen_in_silence():
    draw("sky.png")
    draw("sky-GRP.png", dots={(0, 0): RED})
    assert read("GRP", "SKY")[0] is None and "could mean" in read("GRP", "SKY")[1]


def test_qr_codes_are_not_art():
    Path("sky.png").write_bytes(qr.to_sheet(ptc.File("SKY", "COL", bytes(512))))
    missing = "retrovm: there is no GRP file called SKY; --assets DIR says where to look"
    assert read("GRP", "SKY") == (None, missing)
    assert read("COL", "SKY")[0] is None


def test_art_adds_nothing_to_a_menu():
    Path("art").mkdir()
    for number in range(25):
        draw(f"art/{number}.png", (16, 16))
    assert [entry.name for entry in catalogue.search(Path()).entries] == ["game"]


def test_a_page_packs_the_pictures_that_its_program_names():
    draw("sky.png")
    draw("other.png")
    assert packed().contents.keys() == {("GRP", "SKY"), ("COL", "SKY")}
    Path("game.bas").write_text('N$="OTHER":LOAD R$+N$')
    found = packed()
    assert (found.contents["GRP", "OTHER"][4 * 256 - 1], found.warnings) == (1, [])
    assert {name for _, name in found.contents} == {"OTHER"}


def test_export_stops_at_a_bad_picture_that_the_program_names():
    draw("sky.png", (20, 8))
    result = cli("export", "game.bas", "-o", "game.html")
    assert result.status != 0 and result.err.count("sky.png: it is 20x8") == 1
    assert not Path("game.html").exists()


def test_export_stops_at_a_bad_picture_for_a_stock_bank(tmp_path):
    draw(tmp_path / "bgu0.png", (20, 8))
    with pytest.raises(RetroError, match=r"bgu0\.png"):
        packed(assets=tmp_path)


def test_a_screenshot_with_the_name_of_a_saved_page_does_not_stop_an_export():
    draw("game.png", (256, 384))
    Path("game.bas").write_text('LOAD "GRP0:GAME",0:SAVE "GRP0:GAME"')
    assert packed().contents == {}


def manuals_examples(start):
    page = (ROOT / "docs/basic.md").read_text(encoding="utf-8")
    return [line.strip() for line in page.splitlines() if line.startswith(f"    {start}")]


def test_the_manuals_loads_succeed():
    draw("sky.png")
    draw("hero.png", (16, 16))
    loads = manuals_examples("LOAD")
    Path("game.bas").write_text("".join(f"{line}\nPRINT RESULT;\n" for line in loads))
    assert played("game.bas").text() == "1111"


def test_the_manuals_conversions_bring_the_picture_back():
    draw("sky.png", dots={(5, 6): BLUE})
    for command in manuals_examples("retrovm convert"):
        assert cli(*command.split()[1:]).status == 0
    with Image.open("again.png") as again:
        assert again.convert("RGBA").getpixel((5, 6)) == (*BLUE, 255)


def test_watching_follows_the_pictures_that_were_loaded(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    draw("sky.png")
    machine = played("game.bas")
    rebuilder = rebuild.Rebuilder(Path("game.bas"), OpenOptions())
    rebuilder.build()
    rebuilder.follow(machine.host.originals.pictures_used)
    draw("screenshot.png")
    assert [rebuilder.changed(), rebuilder.changed()] == [False, False]
    draw("sky.png", dots={(0, 0): RED, (9, 9): BLUE})
    assert [rebuilder.changed(), rebuilder.changed()] == [False, True]
    assert machine.host.read("GRP", "SKY")[9 * 256 + 9] == 2


@pytest.mark.parametrize(
    ("kind", "picture"),
    [("GRP", "x.png"), ("CHR", "x.png"), ("CHR", "x.32x16.png"), ("COL", "x.png")],
)
def test_a_file_goes_to_a_picture_and_back(kind, picture):
    payload = random.Random(1).randbytes(ptc.PAYLOAD_BYTES[kind])
    Path("X.PTC").write_bytes(ptc.to_sd(ptc.File("X", kind, payload)))
    cli("convert", "X.PTC", "-o", picture, "--to", "picture")
    cli("convert", picture, "-o", "Y.PTC", "--kind", kind)
    assert Path("Y.PTC").read_bytes() == Path("X.PTC").read_bytes()


def test_converting_a_picture_without_a_kind_says_to_add_one():
    draw("sky.png")
    assert "add --kind GRP" in cli("convert", "sky.png", "-o", "G.PTC").err
    assert cli("convert", "sky.png", "-o", "G.PTC", "--kind", "grp").status == 0
