"""Which files go into a page, and that its host answers as the desktop's does."""

import json
import random
from pathlib import Path

import pytest

from retrovm.cli.main import retrovm_asm
from retrovm.devices import resources
from retrovm.formats import ptc, qr
from retrovm.host.desktop import DesktopHost
from retrovm.host.location import OpenOptions
from retrovm.host.program import open_program
from retrovm.web import document, exporter

from support import ROOT, cli

PALETTE = bytes(range(256)) * 2


def mem(name, text):
    return ptc.File(name, "MEM", ptc.from_memory("MEM", text.encode()))


def program(name, text, **package):
    return ptc.program_file(name, ptc.ProgramBody([text.encode()], package))


def write(path, file):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(ptc.to_sd(file))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("LV1", "LV2", "DIARY"):
        write(f"{name}.PTC", mem(name, name.lower()))
    write("LV1-GRP.PTC", ptc.File("LV1", "GRP", bytes(range(256)) * 192))
    write("ART.PTC", program("ART", "'A SECRET", COL0U=PALETTE))
    write("assets/EXTRA.PTC", mem("EXTRA", "extra"))
    Path("notes.txt").write_text("private")


def prepare(name, **options):
    return exporter.prepare(open_program(name, OpenOptions(**options)))


def export(text, name="game.bas"):
    Path(name).write_text(text)
    return prepare(name, assets=Path("assets"))


def packed(game):
    return " ".join(":".join(file) for file in game.packed.contents)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PRINT 1", ""),
        ('PRINT "LOAD A$" \'LOAD A$\nDATA LOAD A$\nRELOAD=1', ""),
        ('SAVE "MEM:DIARY"', ""),
        ('load "mem:lv1",0', "MEM:LV1"),
        ('LOAD "MEM:LV1', "MEM:LV1"),
        ('LOAD "MEM:"+"LV2"', "MEM:LV2"),
        ('IF A THEN LOAD "MEM:LV1" ELSE LOAD"GRP1:LV1"', "GRP:LV1 MEM:LV1"),
        ('LOAD "MEM:LV"+STR$(N+1),FALSE', "MEM:LV1 MEM:LV2"),
        ('LOAD "GRP"+STR$(N)+":LV1"', "GRP:LV1"),
        ('LOAD K$+"1"', ""),
        ('LOAD "MEM:"+MID$("LV1,LV2",0,3)', ""),
        ('READ N$:LOAD "MEM:"+N$\nDATA LV2,EXTRA', "MEM:EXTRA MEM:LV2"),
        ('LOAD "ART"', "PRG:ART"),
        ('RENAME "MEM:LV2","NEW"', "MEM:LV2"),
        ("LOAD F$", ""),
        ('F$="MEM:LV1":LOAD F$', "MEM:LV1"),
    ],
)
def test_basic_gets_what_it_names(text, expected):
    assert packed(export(text)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('"MEM:DIARY" sys save_file drop', ""),
        ('"MEM:LV1" sys load_file drop', "MEM:LV1"),
        ('1 if "MEM:LV1" else "MEM:LV2" endif sys load_file drop', "MEM:LV1 MEM:LV2"),
        (".buffer name, 7\n name 7 sys load_file drop", ""),
    ],
)
def test_assembly_gets_what_it_names(code, expected):
    assert packed(export(f"main:\n{code}\nhalt", "game.asm")) == expected


def test_a_rom_sees_nothing_around_it():
    Path("game.asm").write_text('main: "MEM:LV1" sys load_file "MEM:EXTRA" sys load_file halt')
    cli("game.asm", entry=retrovm_asm)
    assert packed(prepare("game.rom", assets=Path("assets"))) == "MEM:EXTRA"


def test_a_program_that_exec_reaches_brings_its_files():
    Path("part2.bas").write_text('LOAD "MEM:LV2",0')
    assert packed(export('EXEC "PART2"')) == "MEM:LV2"


def test_qr_codes_bring_the_files_in_their_folder():
    Path("codes").mkdir()
    Path("codes/1.png").write_bytes(qr.to_sheet(program("QUEST", 'LOAD "MEM:MAP"')))
    Path("codes/2.png").write_bytes(qr.to_sheet(mem("MAP", "here")))
    game = prepare("codes")
    assert game.packed.contents == {("MEM", "MAP"): b"here"}
    assert prepare("codes/1.png").packed == game.packed


def test_names_are_packed_only_for_a_program_that_lists_them():
    assert export('LOAD "MEM:LV1"').packed.names == []
    listing = export("FILES").packed
    assert ("MEM", "DIARY") in listing.names and not listing.contents


def test_the_authors_saved_games_stay_out():
    Path("game.bas").write_text('MEM$="MINE":SAVE "MEM:LV1":SAVE "MEM:BEST":FILES:LOAD "MEM:"+A$')
    cli("game.bas", "--json", "--frames", 5)
    assert Path("retrovm-saves/game/MEM_BEST.PTC").exists()
    game = prepare("game.bas").packed
    assert game.contents["MEM", "LV1"] == b"lv1"
    assert ("MEM", "BEST") not in [*game.contents, *game.names]
    offered = prepare("game.bas", assets=Path("retrovm-saves/game")).packed
    assert offered.contents["MEM", "BEST"] == b"MINE"


def test_trouble_with_a_file_is_told():
    Path("LV2.PTC").write_bytes(Path("LV2.PTC").read_bytes()[:-1])
    Path("game.bas").write_text('LOAD "MEM:LV2":LOAD "BGU0:GONE":LOAD "MEM:NEW":SAVE "MEM:NEW"')
    result = cli("export", "game.bas")
    assert "Packed no other files.\nCould not find: CHR:GONE\n" in result.out
    assert result.err.count("LV2.PTC: damaged") == 1


@pytest.fixture
def on_page(chromium):
    """A function that gives the answers of files.js, and what it told the player."""
    driver = (ROOT / "tests" / "support" / "page_host.js").read_text(encoding="utf-8")

    def on_page(game, *calls):
        question = json.dumps({"files": game.packed.to_json(game.can_save), "calls": calls})
        result = page.evaluate(f"askHost({question})")
        return result["answers"], result["troubles"]

    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.add_script_tag(content=document.join_modules("files.js", "saved-games.js") + driver)
        yield on_page


def on_desktop(host, method, *values):
    if method == "write":
        return host.write(*values[:2], bytes.fromhex(values[2]))
    answer = getattr(host, method)(*values)
    if method == "files":
        return sorted(map(list, answer))
    if isinstance(answer, dict):
        answer = resources.bundle(answer)
    return answer.hex() if isinstance(answer, bytes) else answer


def test_the_page_answers_as_the_desktop_does(on_page):
    write("level-100.PTC", mem("OLD", "named in its header"))
    write("assets/LV1.PTC", mem("LV1", "hidden by the one beside the program"))
    write("assets/COL0.PTC", ptc.File("COL0", "COL", PALETTE))
    write("TIE (1).PTC", mem("TIE", "one"))
    write("TIE (2).PTC", mem("TIE", "two"))
    names = ["LV1", "LV2", "EXTRA", "ART", "GAME", "OLD", "LEVEL_10", "TIE", "COL0", "NEW", "NEWER"]
    text = "FILES:LOAD F$:DATA " + ",".join(names)
    write("GAME.PTC", program("GAME", text, COL1U=PALETTE[::-1]))
    kinds = {"MEM": ["MEM"], "GRP": ["GRP0"], "COL": ["COL0U", "COL1U"]}
    reads = [("read", k, name, resource) for k in kinds for resource in kinds[k] for name in names]
    calls = [("art",), ("files",), *reads, *(("package", name) for name in names)]
    chance = random.Random(1)
    for _ in range(60):
        name, other = chance.choices(names, k=2)
        content = chance.randbytes(chance.randrange(3)).hex()
        kind = chance.choice(["MEM", "MEM", "COL", "PRG"])
        changes = [("write", "MEM", name, content), ("delete", kind, name)]
        changes.append(("rename", kind.replace("PRG", "GRP"), name, other))
        calls += [chance.choice(changes), ("files",), ("read", "MEM", name, "MEM")]

    options = OpenOptions(saves=Path("saves"), assets=Path("assets"))
    host = DesktopHost(open_program("GAME.PTC", options), print)
    expected = [on_desktop(host, *call) for call in calls]
    game = prepare("GAME.PTC", assets=Path("assets"))
    assert on_page(game, ("open", "game"), *calls) == (expected, [])
    only_reads = calls[: 2 + len(reads)]
    refused = on_page(game, ("room", "refused"), ("open", "game"), *only_reads)
    assert refused[0] == expected[: len(only_reads)]


SAVE, LOAD = ("write", "MEM", "BEST", "00ff"), ("read", "MEM", "BEST", "MEM")


def test_saves_outlast_a_page_and_stay_apart(on_page):
    calls = ("open", "a"), SAVE, ("open", "a"), LOAD, ("open", "a-1"), LOAD, ("files",)
    assert on_page(export('SAVE "MEM:BEST"'), *calls) == ([True, "00ff", None, []], [])


def test_refused_storage_is_told_once_and_only_if_the_game_saves(on_page):
    start = ("room", "refused"), ("open", "a")
    game = export('SAVE "MEM:BEST"')
    answers, troubles = on_page(game, *start, SAVE, LOAD)
    assert answers == [False, None]
    assert len(troubles) == 1 and troubles == on_page(game, *start)[1]
    assert on_page(export("PRINT 1"), *start) == ([], [])


def test_full_storage_loses_no_earlier_save(on_page):
    calls = [("open", "a"), SAVE, ("room", 1), ("rename", "MEM", "BEST", "NEW"), ("files",)]
    answers, troubles = on_page(export('SAVE "MEM:BEST"'), *calls, ("open", "a"), LOAD)
    assert answers == [True, False, [["MEM", "BEST"]], "00ff"]
    assert len(troubles) == 1 and "no room" in troubles[0]


def test_a_game_saves_at_most_a_thousand_files(on_page):
    writes = [("write", "MEM", f"F{number}", "") for number in [*range(1001), 0]]
    assert on_page(export("PRINT 1"), ("open", "a"), *writes)[0] == [True] * 1000 + [False, True]
