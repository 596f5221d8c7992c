"""The rules for files, as a user meets them: nothing is lost, leaked or guessed."""

import base64
import contextlib
import json
import os
import re
import shutil
import unicodedata
import zipfile
import zlib
from pathlib import Path

import pytest
from PIL import Image

from retrovm import load
from retrovm.cli.main import retrovm, retrovm_asm, retrovm_basic
from retrovm.formats import ptc, qr

from support import cli

SECRET = "DEAR DIARY"
A, X = ("--press", "0:a:20"), ("--press", "0:x:20")
QUICK = ("--json", "--engine", "python", "--frames", 30)
ASM = "main: halt\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, ptc.File):
        content = ptc.to_sd(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def mem(name, text):
    return ptc.File(name, "MEM", ptc.from_memory("MEM", text.encode()))


def program(name, text):
    return ptc.program_file(name, ptc.ProgramBody(text.encode().splitlines(), {}))


def picture(path):
    Image.new("RGB", (256, 192), "red").save(path)


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def shows(name):
    return f'LOAD "MEM:{name}",0\nIF RESULT==1 THEN PRINT MEM$ ELSE PRINT "NONE"\n'


def saves(name, text):
    return f'MEM$="{text}":SAVE "MEM:{name}"\n'


def game(text):
    """A program that shows its save. First it saves the text if A is held, or LATER for X."""
    return (
        f"VSYNC 3:IF BUTTON()==16 THEN {saves('SAVE', text)}"
        f"IF BUTTON()==64 THEN {saves('SAVE', 'LATER')}{shows('SAVE')}"
    )


def succeed(*arguments, **options):
    result = cli(*arguments, **options)
    assert result.status == 0, result.err
    return result


def run(*arguments):
    return succeed(*arguments, *QUICK)


def screen(result):
    rows = (bytes(row).replace(b"\0", b" ").decode().strip() for row in result.json["top"])
    return "/".join(row for row in rows if row)


def play(*arguments):
    return screen(run(*arguments))


def said(result):
    return result.out + result.err


def tree(top="."):
    return {path: path.read_bytes() for path in Path(top).rglob("*") if path.is_file()}


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def data_folder():
    return Path(os.environ["RETROVM_HOME"], "data")


def layers(data):
    """The bytes, and all that is packed in them at any depth."""
    yield data
    streams = [data[found.start() + 18 :] for found in re.finditer(rb"RVM\x1a[A-Z]{3}\n", data)]
    streams += [base64.b64decode(text) for text in re.findall(rb'"(H4sI[\w+/=]+)"', data)]
    for stream in streams:
        with contextlib.suppress(zlib.error):
            yield from layers(zlib.decompressobj(wbits=47).decompress(stream))


def holds(path, text):
    """BASIC's strings are looked for as bytes, and as 16-bit and 32-bit cells."""
    forms = [text.encode(encoding) for encoding in ("ascii", "utf-16-le", "utf-32-le")]
    return any(form in layer for layer in layers(Path(path).read_bytes()) for form in forms)


def build(kind, *options):
    """Makes out.rom, out.state, out.rec or out.html from game.bas."""
    if kind == "rom":
        return succeed("game.bas", "-o", "out.rom", *options, entry=retrovm_basic)
    if kind == "html":
        return succeed("export", "game.bas", "-o", "out.html", *options)
    option = {"state": "--save-state", "rec": "--record"}[kind]
    return run("game.bas", option, f"out.{kind}", *options)


def refused(name, *arguments, entry=retrovm):
    """The command ends with status 2, names the file, and changes nothing."""
    before = tree()
    result = cli(*arguments, entry=entry)
    assert tree() == before
    assert result.status == 2
    assert name in result.err
    return result


# Rule 1: names.


@pytest.mark.parametrize(
    ("on_disk", "in_header"),
    [
        ("LEVEL.PTC", "OTHER"),
        ("level.ptc", "OTHER"),
        ("Level.bin", "OTHER"),
        ("a (2).PTC", "LEVEL"),
    ],
)
def test_a_file_answers_to_its_name_on_disk_or_in_its_header(on_disk, in_header):
    write(on_disk, mem(in_header, "FOUND"))
    assert play(write("game.bas", shows("level"))) == "FOUND"


def test_the_name_on_disk_comes_before_a_name_in_a_header():
    write("LEVEL.PTC", mem("OTHER", "ON DISK"))
    write("BACKUP.PTC", mem("LEVEL", "IN HEADER"))
    assert play(write("game.bas", shows("LEVEL"))) == "ON DISK"


def test_a_files_name_is_not_shortened_to_fit():
    write("level-100.PTC", mem("OTHER", "FOUND"))
    assert play(write("game.bas", shows("LEVEL_10"))) == "NONE"


def test_exec_does_not_take_chapter_10_for_chapter_1():
    write("chapter10.bas", 'PRINT "TEN"')
    assert "TEN" not in screen(cli(write("game.bas", 'EXEC "CHAPTER1"'), *QUICK))
    assert play(write("game.bas", 'EXEC "CHAPTER10"')) == "TEN"
    write("chapter1.bas", 'PRINT "ONE"')
    assert play(write("game.bas", 'EXEC "CHAPTER1"')) == "ONE"


@pytest.mark.parametrize("names", [("A.PTC", "B.PTC"), ("LV.PTC", "lv.PTC"), ("LV.PTC", "LV.bin")])
def test_two_files_that_answer_equally_are_both_named_and_neither_is_loaded(names):
    first, second = write(names[0], mem("LV", "ONE")), write(names[1], mem("LV", "TWO"))
    if first.samefile(second):
        pytest.skip("this disk ignores letter case")
    result = run(write("game.bas", shows("LV")))
    assert screen(result) == "NONE"
    assert all(name in result.err for name in names)


def test_two_copies_of_one_file_are_no_tie():
    write("A.PTC", mem("LV", "SAME"))
    write("B.PTC", mem("LV", "SAME"))
    assert play(write("game.bas", shows("LV"))) == "SAME"


def test_a_png_and_a_ptc_file_of_one_name_are_a_tie():
    write("game.bas", 'LOAD "GRP0:SKY",0:PRINT RESULT')
    picture("sky.png")
    assert play("game.bas") == "1"
    write("SKY.PTC", ptc.File("SKY", "GRP", bytes(range(256)) * 192))
    result = run("game.bas")
    assert screen(result) == "0"
    assert "sky.png" in result.err and "SKY.PTC" in result.err


# Rule 2: what a program carries.

KINDS = ["rom", "state", "rec", "html"]


@pytest.fixture
def diary():
    write("diary.bas", f'PRINT "{SECRET}"\n\'A PRIVATE REMARK\n')
    write("level1.bas", 'PRINT "FIRST LEVEL"\n')


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "text",
    [
        "REM EXEC THE NEXT PART",
        "DATA RUN,EXEC",
        'IF N THEN EXEC "LEVEL"+STR$(N)',
        '\'EXEC "DIARY"',
        'PRINT "DIARY"',
        "IF N THEN EXEC F$",
        'F$="MY DIARY":IF N THEN EXEC F$',
    ],
)
def test_a_program_that_is_not_named_is_not_carried(diary, text, kind):
    write("game.bas", f"PRINT 1\n{text}")
    build(kind)
    assert not holds(f"out.{kind}", SECRET)
    assert not holds(f"out.{kind}", "A PRIVATE REMARK")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('IF N THEN EXEC "DIARY"', ()),
        ('IF N THEN EXEC "DIA"+F$', ()),
        ('F$="DIARY":IF N THEN EXEC F$', ()),
        ("DATA DIARY\nREAD F$:IF N THEN EXEC F$", ()),
        ("IF N THEN EXEC F$", ("--with", "diary.bas")),
    ],
)
def test_a_program_that_is_named_is_carried_and_reported(diary, text, options, kind):
    write("game.bas", text)
    result = build(kind, *options)
    assert holds(f"out.{kind}", SECRET)
    assert not holds(f"out.{kind}", "FIRST LEVEL")
    assert "diary.bas" in said(result)


def test_exec_runs_a_program_whose_name_it_works_out(diary):
    assert play(write("game.bas", 'N=1:EXEC "LEVEL"+STR$(N)')) == "FIRST LEVEL"
    write("game.bas", 'F$=CHR$(68)+"IARY":EXEC F$')
    assert play("game.bas", "--with", "diary.bas") == SECRET


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ('F$="MEM:SAVE":LOAD F$', (), ""),
        ("@MENU LOAD OR SAVE\nPRINT 1", (), ""),
        ('PRINT 1\nREM LOAD "MEM:DIARY"', (), ""),
        ('PRINT "MEM:DIARY"', (), ""),
        ('LOAD "MEM:"+F$', (), ""),
        ('LOAD "MEM:ROOM1"', (), "ROOM1"),
        ('LOAD "MEM:ROOM"+STR$(N)', (), "ROOM1 ROOM2"),
        ('F$="MEM:ROOM2":LOAD F$', (), "ROOM2"),
        ('DATA ROOM1\nREAD F$:LOAD "MEM:"+F$', (), "ROOM1"),
        ("LOAD F$", ("--with", "DIARY.PTC"), "DIARY"),
        ("LOAD F$", ("--with", "ROOM1.PTC", "--with", "ROOM2.PTC"), "ROOM1 ROOM2"),
        ('LOAD "GRP0:HOLIDAY"', (), "HOLIDAY"),
    ],
)
def test_a_page_carries_only_the_files_that_are_named(text, options, expected):
    names = ["DIARY", "ROOM1", "ROOM2"]
    for name in names:
        write(f"{name}.PTC", mem(name, f"TEXT OF {name}"))
    picture("holiday.png")
    write("game.bas", text)
    report = said(build("html", *options))
    carried = [name for name in names if holds("out.html", f"TEXT OF {name}")]
    if holds("out.html", "\1" * 256 * 192):
        carried.append("HOLIDAY")
    assert carried == expected.split()
    assert all(name in report.upper() for name in carried)


def test_export_says_what_it_left_out_and_what_it_could_not_find():
    write("DIARY.PTC", mem("DIARY", SECRET))
    write("game.bas", 'LOAD "GRP0:ABSENT":LOAD F$')
    report = said(build("html"))
    assert "ABSENT" in report and "DIARY" in report
    assert not holds("out.html", SECRET)


def test_with_refuses_a_file_that_is_not_there():
    refused("ABSENT.PTC", "export", write("game.bas", "LOAD F$"), "--with", "ABSENT.PTC")


# Rule 3: where saves lie.


def test_saves_lie_beside_the_program_even_with_retrovm_home():
    run(write("games/rpg.bas", game("GOLD")), *A)
    assert Path("games/retrovm-saves/rpg/MEM_SAVE.PTC").is_file()
    assert names_in("games") == ["retrovm-saves", "rpg.bas"]
    assert not list(data_folder().rglob("MEM_*"))
    assert play(Path("games").rename("moved") / "rpg.bas") == "GOLD"


@pytest.mark.parametrize(
    "names", [("game 1", "game_1"), ("a.b", "a_b"), ("a+", "a!"), ("chapter10", "chapter11")]
)
def test_programs_whose_names_differ_keep_their_saves_apart(names):
    first, second = (write(f"{name}.bas", game(f"NO {n}")) for n, name in enumerate(names))
    run(first, *A)
    assert play(second) == "NONE"
    run(second, *A)
    assert [play(first), play(second)] == ["NO 0", "NO 1"]


def test_a_save_that_a_program_has_just_made_is_not_taken_for_an_old_one():
    run(write("game_1.bas", game("GOLD")), *A)
    assert play(write("game 1.bas", game("OTHER"))) == "NONE"


def test_letter_case_and_the_suffix_make_no_other_save_folder():
    run(write("rpg.bas", game("GOLD")), *A)
    succeed("rpg.bas", entry=retrovm_basic)
    assert play("rpg.rom") == "GOLD"
    assert play(write("RPG.PTC", program("RPG", game("OTHER")))) == "GOLD"


def test_saves_go_to_the_data_folder_if_their_place_cannot_be_written():
    for folder in ("one", "two"):
        write(f"{folder}/retrovm-saves", "")
        write(f"{folder}/rpg.bas", game(folder.upper()))
    run("one/rpg.bas", *A)
    assert list(data_folder().rglob("MEM_SAVE.PTC"))
    assert [play("one/rpg.bas"), play("two/rpg.bas")] == ["ONE", "NONE"]


@pytest.mark.parametrize("top", ["game-1.1/", ""])
def test_saves_outlast_a_newer_zip_with_another_top_folder(top):
    zipped("game.zip", {"game-1.0/rpg.bas": game("GOLD")})
    run("game.zip", *A)
    zipped("game.zip", {f"{top}rpg.bas": game("NEWER GOLD")})
    assert play("game.zip") == "GOLD"
    assert list(Path("retrovm-saves/game.zip").rglob("MEM_SAVE.PTC"))


def test_programs_of_one_name_in_a_zip_keep_their_saves_apart():
    zipped("all.zip", {"one/main.bas": game("ONE"), "two/main.bas": game("TWO")})
    run("all.zip/one/main.bas", *A)
    assert [play("all.zip/one/main.bas"), play("all.zip/two/main.bas")] == ["ONE", "NONE"]


def test_qr_codes_save_under_the_name_in_them():
    write("scan.png", qr.to_sheet(program("QUEST", game("GOLD"))))
    run("scan.png", *A)
    assert play(Path("scan.png").rename("photo.png")) == "GOLD"


def test_a_bundled_rom_has_its_saves_in_the_data_folder():
    best = ptc.File("BEST", "MEM", ptc.from_memory("MEM", (77).to_bytes(4, "little")))
    write(data_folder() / "saves/firefly/MEM_BEST.PTC", best)
    assert "Best 77" in succeed("firefly", "--headless", "--frames", 30).out
    assert not tree()


# Rule 4: neighbours.


def test_a_puzzle_does_not_start_with_the_gold_of_an_rpg():
    run(write("rpg.bas", game("GOLD")), *A)
    assert play(write("puzzle.bas", game("SOLVED"))) == "NONE"


def test_a_scratch_program_does_not_replace_a_neighbours_save():
    run(write("rpg.bas", game("GOLD")), *A)
    before = tree()
    run(write("scratch.bas", saves("SAVE", "JUNK")))
    assert play("rpg.bas") == "GOLD"
    assert before.items() <= tree().items()


def test_a_game_reads_the_newest_of_what_its_installers_saved():
    write("game.bas", shows("LEVELS"))
    for name in ("setup", "editor"):
        run(write(f"{name}.bas", saves("LEVELS", name.upper())))
    for day, name in enumerate(["setup", "editor", "setup"], 1):
        moment = 2_000_000_000 + day * 86400
        os.utime(f"retrovm-saves/{name}/MEM_LEVELS.PTC", (moment, moment))
        assert play("game.bas") == name.upper()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('IF N THEN SAVE "MEM:SCORE"', "THEIRS"),
        ('REM SAVE "MEM:LEVELS"', "THEIRS"),
        ('F$="MEM:SCORE":IF N THEN SAVE F$', "THEIRS"),
        ('IF N THEN SAVE "MEM:LEVELS"', "NONE"),
        ('IF N THEN SAVE "MEM:LEV"+F$', "NONE"),
        ('F$="MEM:LEVELS":IF N THEN SAVE F$', "NONE"),
        ('F$="MEM:LEV"+G$:IF N THEN SAVE F$', "NONE"),
    ],
)
def test_a_neighbours_save_is_read_only_for_a_name_that_has_no_save(text, expected):
    run(write("setup.bas", saves("LEVELS", "THEIRS")))
    assert play(write("game.bas", f"{text}\n{shows('LEVELS')}")) == expected


def test_a_program_cannot_delete_its_neighbours_save():
    run(write("rpg.bas", game("GOLD")), *A)
    run(write("tidy.bas", 'DELETE "MEM:SAVE"'))
    assert play("rpg.bas") == "GOLD"


# Rule 5: states and recordings.

SAVED_RUNS = pytest.mark.parametrize("option", ["--save-state", "--record"])


def begin(program, option, path):
    """Keeps a run that has not yet looked at the buttons or at any file."""
    succeed(program, "--json", "--engine", "python", "--frames", 1, option, path)


def new_computer(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("RETROVM_HOME", str(tmp_path_factory.mktemp("other-home")))


def test_a_friends_state_does_not_overwrite_my_saved_game(monkeypatch, tmp_path_factory):
    write("mine/rpg.bas", game("GOLD"))
    Path("downloads").mkdir()
    with monkeypatch.context() as theirs:
        new_computer(theirs, tmp_path_factory)
        begin(write("theirs/rpg.bas", game("GOLD")), "--save-state", "downloads/friend.state")
    shutil.rmtree("theirs")
    begin("mine/rpg.bas", "--save-state", "mine/my.state")
    run("mine/rpg.bas", *A)
    assert play("downloads/friend.state", *X) == "LATER"
    assert play("mine/rpg.bas") == "GOLD"
    assert any(Path("downloads/retrovm-saves/friend.state").glob("*/MEM_SAVE.PTC"))
    assert play("downloads/friend.state") == "LATER"


@SAVED_RUNS
@pytest.mark.parametrize("name", ["rpg.bas", "my long game.bas"])
def test_my_state_finds_its_files_on_a_new_computer(option, name, monkeypatch, tmp_path_factory):
    write("old/MAP.PTC", mem("MAP", "ISLAND"))
    run(write(f"old/{name}", game("GOLD") + shows("MAP")), *A)
    begin(f"old/{name}", option, "old/slot")
    Path("old").rename("new")
    new_computer(monkeypatch, tmp_path_factory)
    assert play("new/slot") == "GOLD/ISLAND"


def test_a_state_keeps_the_saves_of_a_program_that_was_edited():
    run(write("rpg.bas", game("GOLD")), *A)
    begin("rpg.bas", "--save-state", "slot.state")
    write("rpg.bas", "N=1\n" + game("GOLD"))
    assert play("slot.state") == "GOLD"


@pytest.mark.parametrize(
    ("option", "back"), [("--save-state", "--load-state"), ("--record", "--replay")]
)
def test_a_state_has_the_files_of_the_program_that_is_named_with_it(option, back):
    write("mine/MAP.PTC", mem("MAP", "ISLAND"))
    run(write("mine/rpg.bas", game("GOLD") + shows("MAP")), *A)
    begin("mine/rpg.bas", option, "slot")
    assert play("mine/rpg.bas", back, "slot") == "GOLD/ISLAND"


@SAVED_RUNS
def test_any_other_state_sees_no_files_and_says_how_to_give_it_some(option):
    for folder in ("mine", "."):
        write(f"{folder}/MAP.PTC", mem("MAP", "ISLAND"))
    run(write("mine/rpg.bas", game("GOLD") + shows("MAP")), *A)
    run(write("puzzle.bas", game("SOLVED")), *A)
    begin("mine/rpg.bas", option, "puzzle.run")
    result = run("puzzle.run")
    assert screen(result) == "NONE/NONE"
    assert re.search("--(assets|saves|with|load-state|replay)", result.err)
    assert play("puzzle.run", "--assets", "mine") == "NONE/ISLAND"


@SAVED_RUNS
def test_nothing_about_a_state_is_noted_in_the_data_folder(option):
    begin(write("rpg.bas", game("GOLD")), option, "slot")
    run("slot")
    assert not tree(data_folder())


def test_python_finds_the_files_of_a_state_by_the_same_rule():
    write("mine/MAP.PTC", mem("MAP", "ISLAND"))
    begin(write("mine/rpg.bas", "VSYNC 3\n" + shows("MAP")), "--save-state", "mine/slot.state")
    shutil.copy("mine/slot.state", ".")
    for path, expected in [("mine/slot.state", "ISLAND"), ("slot.state", "NONE")]:
        machine = load(path)
        machine.run(30)
        assert machine.text().strip() == expected


# Rule 6: damaged saves.


@pytest.mark.parametrize("first", [shows("SAVE"), ""], ids=["loaded first", "never loaded"])
def test_each_damaged_save_is_kept_when_a_game_saves_over_it(first):
    write("rpg.bas", first + saves("SAVE", "FRESH"))
    run("rpg.bas", "--saves", "saves")
    path = Path("saves/MEM_SAVE.PTC")
    sound = path.read_bytes()
    damaged = [sound[:50] + bytes([sound[50] ^ 1]) + sound[51:], sound[:100]]
    for content in damaged:
        path.write_bytes(content)
        result = run("rpg.bas", "--saves", "saves")
        assert path.read_bytes() == sound
    run("rpg.bas", "--saves", "saves")
    kept = {copy.read_bytes(): copy.name for copy in Path("saves").glob("MEM_SAVE.PTC.*")}
    assert sorted(kept) == sorted(damaged)
    assert all(re.fullmatch(r"MEM_SAVE\.PTC\.\d+", name) for name in kept.values())
    assert kept[damaged[-1]] in result.err


def test_a_damaged_save_beside_the_program_is_kept_too():
    damaged = ptc.to_sd(mem("SAVE", "GOLD"))[:-1]
    write("retrovm-saves/rpg/MEM_SAVE.PTC", damaged)
    assert play(write("rpg.bas", game("FRESH")), *A) == "FRESH"
    kept = Path("retrovm-saves/rpg").glob("MEM_SAVE.PTC.*")
    assert [path.read_bytes() for path in kept] == [damaged]


# Rule 7: outputs.

# Each has the file in the way, the entry and its arguments.
IN_THE_WAY = {
    "an edited listing": ("GAME.bas", retrovm, "convert GAME.PTC -o . --to text"),
    "a listing by name": ("other.bas", retrovm, "convert GAME.PTC -o other.bas"),
    "a hand-written page": ("sky.html", retrovm, "export sky.bas"),
    "a hand-written page by name": ("sky.html", retrovm, "export sky.bas -o sky.html"),
    "a state onto a program": ("OTHER.PTC", retrovm, "sky.bas --json --save-state OTHER.PTC"),
    "a recording onto a source": ("other.bas", retrovm, "sky.bas --json --record other.bas"),
    "sound onto notes": ("notes.wav", retrovm, "sky.bas --json --wav notes.wav"),
    "assembly onto a source": ("src.asm", retrovm_basic, "sky.bas -S -o src.asm"),
    "a BASIC ROM onto a source": ("src.asm", retrovm_basic, "sky.bas -o src.asm"),
    "a ROM onto a source": ("other.bas", retrovm_asm, "src.asm -o other.bas"),
    "a ROM onto notes": ("src.rom", retrovm_asm, "src.asm"),
    "a list onto a source": ("other.bas", retrovm_asm, "src.asm -o a.rom --listing other.bas"),
}


@pytest.fixture
def project():
    write("sky.bas", 'LOAD "GRP0:SKY",0:PRINT RESULT\n')
    picture("sky.png")
    write("sky.html", "<!doctype html>\n<title>About my game</title>\n")
    write("src.asm", ASM)
    write("other.bas", "PRINT 2\n")
    write("notes.wav", "These are notes.\n")
    write("src.rom", "These are notes.\n")
    write("GAME.PTC", program("GAME", "PRINT 1"))
    write("OTHER.PTC", program("OTHER", "PRINT 2"))
    listing = succeed("convert", "GAME.PTC", "-o", ".", "--to", "text").out.split()[-1]
    write(listing, "PRINT 1:'AN EDIT\n")


@pytest.mark.parametrize("case", IN_THE_WAY)
def test_an_output_does_not_replace_the_users_work(project, case):
    name, entry, command = IN_THE_WAY[case]
    assert "--overwrite" in refused(name, *command.split(), entry=entry).err


@pytest.mark.parametrize("case", IN_THE_WAY)
def test_overwrite_replaces_it(project, case):
    name, entry, command = IN_THE_WAY[case]
    before = Path(name).read_bytes()
    succeed(*command.split(), "--overwrite", entry=entry)
    assert Path(name).read_bytes() not in (before, b"")


@pytest.mark.parametrize("case", IN_THE_WAY)
def test_an_empty_file_is_replaced(project, case):
    name, entry, command = IN_THE_WAY[case]
    write(name, "")
    succeed(*command.split(), entry=entry)
    assert Path(name).read_bytes()


def test_a_screenshot_does_not_replace_the_picture_that_the_program_loads(project):
    refused("sky.png", "sky.bas", *QUICK, "--screenshot", "sky.png")


def test_a_state_does_not_replace_a_rom():
    succeed(write("src.asm", ASM), entry=retrovm_asm)
    refused("src.rom", write("game.bas", "PRINT 1"), *QUICK, "--save-state", "src.rom")


@pytest.mark.parametrize(
    ("name", "entry", "command"),
    [
        ("sky.bas", retrovm, "sky.bas --json --save-state sky.bas"),
        ("sky.bas", retrovm, "export sky.bas -o sky.bas"),
        ("GAME.PTC", retrovm, "convert GAME.PTC -o GAME.PTC"),
        ("sky.bas", retrovm_basic, "sky.bas -S -o sky.bas"),
        ("src.asm", retrovm_asm, "src.asm -o src.asm"),
    ],
)
def test_not_even_overwrite_replaces_an_input(project, name, entry, command):
    succeed("src.asm", "-o", "new.rom", "--overwrite", entry=retrovm_asm)
    assert "unrecognized" not in refused(name, *command.split(), "--overwrite", entry=entry).err


@pytest.mark.parametrize(
    ("name", "entry", "command"),
    [
        ("game.html", retrovm, "export game.bas"),
        ("game.rom", retrovm_basic, "game.bas"),
        ("src.rom", retrovm_asm, "src.asm"),
        ("src.lst", retrovm_asm, "src.asm --listing src.lst"),
        ("a.state", retrovm, "game.bas --json --save-state a.state"),
        ("a.rec", retrovm, "game.bas --json --record a.rec"),
        ("shot.png", retrovm, "game.bas --json --screenshot shot.png"),
        ("card/GAME.PTC", retrovm, "convert game.bas -o card --to ptc"),
    ],
)
def test_an_earlier_output_of_the_same_kind_is_replaced(name, entry, command):
    contents = set()
    for number in (1, 2):
        write("game.bas", f"PRINT {number}\n")
        write("src.asm", f"main: {number} halt\n")
        succeed(*command.split(), entry=entry)
        contents.add(Path(name).read_bytes())
    assert len(contents) == 2


def test_a_name_that_had_to_be_shortened_replaces_nothing():
    to_card = "-o", "card", "--to", "ptc"
    succeed("convert", write("chapter1.bas", 'PRINT "ONE"'), *to_card)
    refused("CHAPTER1.PTC", "convert", write("chapter10.bas", 'PRINT "TEN"'), *to_card)
    succeed("convert", "chapter10.bas", *to_card, "--overwrite")
    assert play("card/CHAPTER1.PTC") == "TEN"


@pytest.mark.parametrize("option", ["--record", "--save-state", "--screenshot", "--gif", "--wav"])
def test_an_output_that_cannot_be_written_is_found_out_before_the_run(option, monkeypatch):
    def refuse_in_locked(function):
        def guarded(path, *arguments, **options):
            if "locked" in Path(str(path)).parts[:-1] and not os.path.lexists(path):
                raise PermissionError(13, "Permission denied", str(path))
            return function(path, *arguments, **options)

        return guarded

    # No permission stops the root user, so the folder is locked by patching.
    Path("locked").mkdir()
    access = os.access
    monkeypatch.setattr(
        "os.access", lambda p, *a, **k: "locked" not in str(p) and access(p, *a, **k)
    )
    for name, function in {"os.open": os.open, "io.open": open, "builtins.open": open}.items():
        monkeypatch.setattr(name, refuse_in_locked(function))
    name = "out" + {"--screenshot": ".png", "--gif": ".gif", "--wav": ".wav"}.get(option, "")
    write("game.bas", saves("SAVE", "IT RAN"))
    result = refused(name, "game.bas", *QUICK, "--saves", "saves", option, f"locked/{name}")
    assert not result.out


def test_one_refused_output_stops_the_others(project):
    outputs = "--screenshot", "new.png", "--save-state", "OTHER.PTC"
    assert not refused("OTHER.PTC", "sky.bas", *QUICK, *outputs).out


def test_a_failed_build_leaves_the_earlier_one():
    succeed(write("src.asm", ASM), entry=retrovm_asm)
    write("src.asm", "main: no_such_word")
    before = tree()
    assert cli("src.asm", entry=retrovm_asm).status == 1
    assert tree() == before


# Rule 8: a page's saves.


def page_id(program, *options):
    """The id in the page, which the report must give too."""
    report = said(succeed("export", program, "-o", "out.html", *options))
    found = re.search(r'"id":("[^"]*")', Path("out.html").read_text(encoding="utf-8"))
    id = json.loads(found[1])
    assert f"--id {id}" in report
    return id


def test_a_page_keeps_its_id_when_the_project_moves_or_changes():
    first = page_id(write("old/rpg.bas", game("GOLD")))
    Path("old").rename("new")
    assert page_id(write("new/rpg.bas", game("MORE GOLD"))) == first
    assert first in Path("new/rpg.page-id").read_text()


def test_two_games_built_in_turn_in_one_place_have_two_ids():
    first = page_id(write("build/main.bas", game("GOLD")))
    shutil.rmtree("build")
    assert page_id(write("build/main.bas", game("SOLVED"))) != first


def test_the_id_option_overrides_the_file_and_leaves_it():
    first = page_id(write("rpg.bas", game("GOLD")))
    assert page_id("rpg.bas", "--id", "mine") == "mine"
    assert page_id("rpg.bas") == first


def test_a_program_that_never_saves_gets_no_id_file():
    succeed("export", write("demo.bas", "PRINT 1"))
    assert names_in(".") == ["demo.bas", "demo.html"]


def test_a_refused_export_leaves_no_id_file():
    write("rpg.html", "<p>About my game</p>")
    refused("rpg.html", "export", write("rpg.bas", game("GOLD")))


def test_a_bundled_roms_id_is_its_name():
    assert page_id("firefly") == "firefly"
    assert names_in(".") == ["out.html"]


# Finding a program.


def test_a_name_in_a_zip_is_read_as_zipfile_reads_it():
    zipped("games.zip", {"Pok#mon.bas": "PRINT 1", "other.bas": "PRINT 2"})
    write("games.zip", Path("games.zip").read_bytes().replace(b"Pok#", "Poké".encode("cp437")))
    assert "Pokémon.bas" in succeed("games.zip", "--headless").out
    assert play("games.zip/Pokémon.bas") == "1"


def test_a_name_as_macs_write_it_is_found_in_a_zip():
    name = "Pokémon.bas"
    zipped("games.zip", {unicodedata.normalize("NFD", name): "PRINT 1", "other.bas": "PRINT 2"})
    assert play(f"games.zip/{name}") == "1"


def test_a_folders_one_assembly_program_runs_beside_its_page():
    succeed("export", write("game.asm", ASM))
    assert run(".").json["status"] == "halted"


def test_a_manual_beside_a_zips_top_folder_does_not_tie_the_saves_to_its_name():
    zipped("game.zip", {"g-1.0/rpg.bas": game("GOLD"), "README.txt": "A game."})
    run("game.zip", *A)
    zipped("game.zip", {"g-1.1/rpg.bas": game("GOLD"), "README.txt": "A game."})
    assert play("game.zip") == "GOLD"


def test_a_ptc_file_does_not_replace_one_of_another_name():
    write("new.bas", "PRINT 1")
    before = write("G.PTC", program("OLD", "PRINT 2")).read_bytes()
    assert cli("convert", "new.bas", "-o", "G.PTC").status == 2
    assert Path("G.PTC").read_bytes() == before


def test_a_screenshot_at_the_prompt_does_not_replace_a_picture_that_could_be_loaded():
    picture("room.png")
    before = Path("room.png").read_bytes()
    assert cli("basic", "--headless", "--screenshot", "room.png").status == 2
    assert Path("room.png").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "packed"),
    [
        ('"MEM"+STR$(I)+":ROOM"+STR$(I)', True),
        ('"MEM:ROOM"+STR$(I)', True),
        ('"MEM:ROOM"', False),
        ('"GRP0:ROOM"+STR$(I)', False),
        ('"MEM:":PRINT "ROOM"+STR$(I);"SEE:ROOM"+STR$(I)', False),
    ],
)
def test_a_name_that_is_put_together_before_its_load_counts_by_its_start(name, packed):
    write("ROOM1.PTC", mem("ROOM1", "WALLS"))
    write("game.bas", f"F$={name}:LOAD F$")
    assert ("it can load: MEM:ROOM1" in cli("export", "game.bas").out) == packed
