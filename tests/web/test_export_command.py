"""`retrovm export`, and the site of the bundled ROMs."""

import base64
import gzip
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import build_site
import pytest

from retrovm.formats import ptc
from retrovm.host.program import open_program
from retrovm.web import exporter

from support import ROOT, cli
from support.browser import wait_until_ready


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game").mkdir()
    Path("game/quest.bas").write_text('LOAD "MEM:MAP":FILES:SAVE "MEM:BEST" \'A SECRET')
    for name in ("MAP", "DIARY"):
        file = ptc.File(name, "MEM", ptc.from_memory("MEM", b"text"))
        Path(f"game/{name}.PTC").write_bytes(ptc.to_sd(file))


def test_it_says_what_it_packed(tmp_path):
    result = cli("export", tmp_path / "game" / "quest.bas", "--id", "quest")
    assert result.out.split("\n")[1:] == [
        "Packed files that it can load: MEM:MAP",
        "Packed only the names, which it can list: MEM:DIARY",
        "Its saved games go by --id quest.",
        "",
    ]
    page = Path("game/quest.html").read_text(encoding="utf-8")
    assert page.lower().startswith("<!doctype html>")


@pytest.mark.parametrize("name", ["quest.bas", "quest.asm"])
def test_a_page_holds_no_source_and_no_path(name, tmp_path):
    Path("game/quest.bas").write_text('PRINT "GREETING" \'A SECRET')
    Path("part.asm").write_text('greet: "GREETING" drop drop ret ; A SECRET')
    Path("game/quest.asm").write_text(f'.include "{tmp_path}/part.asm"\nmain: greet halt')
    cli("export", tmp_path / "game" / name)
    held = Path("game/quest.html").read_bytes()
    for blob in re.findall(rb'"(H4sI.*?)"', held):  # This is how gzip's header begins in Base64.
        held += gzip.decompress(base64.b64decode(blob))
    assert b"GREETING" in held
    assert b"SECRET" not in held and tmp_path.name.encode() not in held


def test_titles():
    Path("Café Invaders 2.bas").write_text("PRINT 1")
    Path("plain.asm").write_text("main: halt")
    Path("named.asm").write_text('.title "Own Title"\nmain: halt')
    file = ptc.program_file("INNER", ptc.ProgramBody([b"PRINT 1"], {}))
    Path("download (1).PTC").write_bytes(ptc.to_sd(file))
    assert exporter.prepare(open_program("Café Invaders 2.bas")).title == "Café Invaders 2"
    assert exporter.prepare(open_program("plain.asm")).title == "plain"
    assert exporter.prepare(open_program("named.asm")).title == "Own Title"
    assert exporter.prepare(open_program("download (1).PTC")).title == "INNER"


@pytest.mark.parametrize("stem", ["-dash", "--", "ゲーム 1.5", "a:b!"])
def test_the_id_that_it_reports_can_be_given_back(stem):
    Path(f"game/{stem}.bas").write_text('SAVE "MEM:BEST"')
    reported = cli("export", f"game/{stem}.bas").out.splitlines()[2]
    option = reported.removeprefix("Its saved games go by ").removesuffix(".").split()
    assert cli("export", "game/quest.bas", *option).out.splitlines()[-1] == reported


def test_settings_reach_a_machine_that_has_no_source():
    game = exporter.prepare(open_program("maze"), seed=5, parameters={"xmax": 9}, clock=777)
    assert (game.seed, game.machine["xmax"], game.machine.clock) == (5, 9, 777)
    assert {source.text for source in game.machine.rom.map.sources} == {""}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mase"], "did you mean 'maze'"),
        (["maze", "--set", "size=1"], "no parameter 'size'"),
        (["maze", "--seed", "-1"], "not a whole number from 0"),
        (["maze", "--id", "a:b"], "'a:b' is not made of"),
        (["maze", "--layout", "left"], "stacked"),
        (["maze", "--assets", "none"], "none: there is no such folder"),
        (["maze", "-o", "none/a.html"], "there is no folder none"),
        (["maze", "-o", "game"], "it is a folder"),
        (["game/quest.bas", "-o", "game/quest.bas"], "this is an input"),
        (["game/quest.bas", "-o", "game/MAP.PTC"], "this is the Petit Computer file MEM:MAP"),
        (["game/MAP.PTC"], "no program"),
        ([ROOT / "tests/stored/formats/upgrade/maze.state", "-o", "a.html"], "export its program"),
    ],
)
def test_a_refusal_changes_no_file(arguments, message):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    before = contents()
    result = cli("export", *arguments)
    assert result.status == 2 and message in result.err
    assert contents() == before


def test_a_zip_holds_the_page_at_its_top_and_replaces_an_earlier_one():
    cli("export", "maze", "-o", "maze.page")
    assert cli("export", "game/quest.bas", "-o", "a.ZIP").status == 0
    assert cli("export", "maze", "-o", "a.ZIP").status == 0
    with zipfile.ZipFile("a.ZIP") as archive:
        assert archive.namelist() == ["index.html"]
        assert archive.read("index.html") == Path("maze.page").read_bytes()
        assert archive.getinfo("index.html").date_time == (1980, 1, 1, 0, 0, 0)
    cli("export", "maze", "-o", "b.zip")
    assert Path("b.zip").read_bytes() == Path("a.ZIP").read_bytes()


@pytest.mark.parametrize("holds", ["programs", "another page", "more files", "half a page"])
def test_a_zip_of_anything_else_is_kept(holds):
    if holds in ("more files", "half a page"):
        cli("export", "maze", "-o", "a.zip")
    if holds == "half a page":
        os.truncate("a.zip", 5000)
    else:
        with zipfile.ZipFile("a.zip", "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("index.html" if holds == "another page" else "quest.bas", "PRINT 1")
    before = Path("a.zip").read_bytes()
    result = cli("export", "maze", "-o", "a.zip")
    assert result.status == 2 and "not an exported zip" in result.err
    assert Path("a.zip").read_bytes() == before
    assert cli("export", "maze", "-o", "a.zip", "--overwrite").status == 0
    assert Path("a.zip").read_bytes() != before


def test_a_failed_build_leaves_the_old_page():
    Path("bad.asm").write_text("main: nonsense")
    Path("bad.html").write_text("old")
    assert cli("export", "bad.asm").status == 1
    assert Path("bad.html").read_text() == "old"


@pytest.mark.own_cache
@pytest.mark.parametrize("error", ["ModuleNotFoundError", "OSError"])
def test_without_a_prebuilt_module_or_a_working_wasmtime(error):
    Path("wasmtime.py").write_text(f"raise {error}('not here')")
    script = "from retrovm.native import prebuilt; prebuilt.FOLDER /= 'absent'"
    script += "; from retrovm.cli.main import retrovm; raise SystemExit(retrovm())"
    command = [sys.executable, "-c", script, "export", "maze"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 2 and "pip install wasmtime" in result.stderr
    assert not Path("maze.html").exists()


def top_row(page):
    return bytes(page.evaluate("retrovm.run(10)")["top"][0]).rstrip(b"\0").decode()


def test_a_new_build_keeps_its_saves_and_a_namesake_does_not_see_them(open_page, tmp_path):
    counting = 'MEM$="":LOAD "MEM:RUNS",0:MEM$=MEM$+"I":SAVE "MEM:RUNS":PRINT MEM$'
    Path("game/quest.bas").write_text('LOAD "MEM:MAP",0:PRINT MEM$;:EXEC "PART2"')
    Path("game/part2.bas").write_text(counting)
    Path("quest.bas").write_text(counting)
    assert "can EXEC: part2.bas" in cli("export", "game/quest.bas", "-o", "a.html").out
    page = open_page(tmp_path / "a.html")
    assert top_row(page) == "textI"

    Path("game/part2.bas").write_text('PRINT "2";:' + counting)
    for source, shown in [("game/quest.bas", "text2II"), ("quest.bas", "I")]:
        cli("export", source, "-o", "a.html")
        page.reload()
        wait_until_ready(page)
        assert top_row(page) == shown


def test_a_save_fails_and_the_game_plays_on_when_the_browsers_storage_is_full(open_page, tmp_path):
    Path("full.bas").write_text(
        'FOR I=1 TO 150:GPSET 0,0,I:SAVE "GRP0:P"+STR$(I):NEXT\n'
        'R=RESULT:GCLS:LOAD "GRP0:P50",0:PRINT R;",";GSPOIT(0,0)'
    )
    cli("export", "full.bas")
    page = open_page(tmp_path / "full.html")
    assert top_row(page) == "0,50"
    assert "no room" in page.inner_text("#notice")


def test_the_site_links_to_a_page_for_each_bundled_rom():
    build_site.build(Path("site"))
    links = re.findall('<a href="(.*?)"', Path("site/index.html").read_text(encoding="utf-8"))
    assert links == ["dungeon.html", "firefly.html", "maze.html", "mazelab.html", "mazer.html"]
    assert all(Path("site", link).stat().st_size > 10_000 for link in links)
