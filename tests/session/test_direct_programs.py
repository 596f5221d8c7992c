"""The program in memory: LOAD, SAVE, NEW, APPEND, LIST and EDIT against real folders."""

import shlex
import sys

import pytest

from retrovm import load
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.host.location import OpenOptions
from retrovm.session.direct.listing import ProgramInMemory, untitled_in
from retrovm.session.direct.session import DirectSession
from retrovm.session.session import Settings

from support import cli

TILES = b"\x21" * 8192


def sd_file(name, *lines, **package):
    program = ptc.ProgramBody([line.encode() for line in lines], package)
    return ptc.to_sd(ptc.program_file(name, program))


def held_by(path):
    return ptc.read_program(ptc.parse(path.read_bytes(), str(path)))


def first_row(*arguments):
    return cli(*arguments, "--headless").out.split("\n")[0]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("RETROVM_HOME", raising=False)
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "GAME.PTC").write_bytes(sd_file("GAME", "?1", BGU0U=TILES))
    return tmp_path / "games"


@pytest.fixture
def said():
    return []


@pytest.fixture
def program(folder, said):
    return ProgramInMemory(untitled_in(folder, OpenOptions()), said.append)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """It adds one line to the file."""
    script = tmp_path / "my editor.py"
    script.write_text("import sys\nwith open(sys.argv[1], 'a') as file: file.write('?9\\n')")
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", str(script)]))


def edit(program):
    path = program.edit()
    program.wait_for_editor()
    program.take_up_edit()
    return path


# SAVE in an ordinary run


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_program_saves_itself_with_its_package_and_says_where(folder, engine):
    original = sd_file("SELF", 'SAVE "SELF":?RESULT', BGU0U=TILES)
    (folder / "SELF.PTC").write_bytes(original)
    run = cli(folder / "SELF.PTC", "--headless", "--engine", engine)
    copy = folder / "retrovm-saves" / "self" / "PRG_SELF.PTC"
    assert run.out.startswith("1\n") and str(copy) in run.err
    assert copy.read_bytes() == original == (folder / "SELF.PTC").read_bytes()


def test_a_mask_packages_the_resources_as_they_are_now(folder):
    (folder / "a.bas").write_text('CHRSET "BGU1",0,"7"*64:MEM$="HI":SAVE "B","400200"')
    first_row(folder / "a.bas")
    package = held_by(folder / "retrovm-saves" / "a" / "PRG_B.PTC").package
    assert list(package) == ["BGU1U", "MEM"] and package["BGU1U"][:32] == b"\x77" * 32
    assert ptc.to_memory("MEM", package["MEM"]) == b"HI"


def test_after_exec_the_program_that_now_runs_is_saved(folder):
    (folder / "a.bas").write_text('EXEC "B"')
    (folder / "b.bas").write_text('SAVE "C"')
    first_row(folder / "a.bas")
    assert held_by(folder / "retrovm-saves" / "a" / "PRG_C.PTC").lines == [b'SAVE "C"']


@pytest.mark.parametrize(
    ("source", "cause"),
    [('SAVE "B","800000000000":?RESULT', "do not exist"), ('SAVE "B":?RESULT\'語', "a.bas:1")],
)
def test_what_cannot_be_saved_is_explained_and_leaves_no_file(folder, source, cause):
    (folder / "a.bas").write_text(source, encoding="utf-8")
    run = cli(folder / "a.bas", "--headless")
    assert run.out.startswith("0\n") and "B was not saved" in run.err and cause in run.err
    assert not list(folder.rglob("PRG_*"))


def test_a_rom_has_no_text_to_save(folder):
    (folder / "a.bas").write_text('SAVE "B":?RESULT')
    (folder / "a.rom").write_bytes(load(folder / "a.bas").rom.to_bytes())
    run = cli(folder / "a.rom", "--headless")
    assert run.out.startswith("0\n") and "does not hold a program's text" in run.err


def test_a_replay_gives_the_same_result_and_saves_nothing(folder):
    (folder / "a.bas").write_text('SAVE "B":?RESULT')
    assert first_row(folder / "a.bas", "--record", folder / "a.rec") == "1"
    (folder / "retrovm-saves" / "a" / "PRG_B.PTC").unlink()
    assert first_row(folder / "a.rec") == "1" and not list(folder.rglob("PRG_*"))


# LOAD, APPEND, NEW and LIST


def test_a_program_loads_from_each_form(folder, program):
    (folder / "text.bas").write_text("?2\n")
    codes = ptc.program_file("CODES", ptc.ProgramBody([b"?3"], {}))
    (folder / "c.PTC").write_bytes(ptc.to_sd(codes))
    cli("convert", folder / "c.PTC", "-o", folder / "codes.png")
    (folder / "c.PTC").unlink()
    assert program.file_names() == {("PRG", "GAME"), ("PRG", "TEXT"), ("PRG", "CODES")}
    for name, line in [("codes", "?3"), ("PRG:TEXT", "?2"), ("game.ptc", "?1")]:
        assert program.load(name) and program.listing.lines == [line]
    assert program.listing.package == {"BGU0U": TILES}
    assert not program.load("NONE") and program.listing.lines == ["?1"]


def test_two_programs_of_one_name_are_both_named(folder, program):
    (folder / "game.bas").write_text("?2\n")
    with pytest.raises(RetroError, match=r"GAME\.PTC or .*game\.bas"):
        program.load("GAME")
    assert program.load("GAME.BAS") and program.listing.lines == ["?2"]


def test_a_saved_copy_does_not_hide_its_original_in_silence(folder, program):
    (folder / "retrovm-saves" / "game").mkdir(parents=True)
    (folder / "retrovm-saves" / "game" / "PRG_GAME.PTC").write_bytes(sd_file("GAME", "?2"))
    program.new()
    assert program.load("GAME") and program.listing.lines == ["?2"]
    assert program.tell_of_copies() == (
        'Took your edited copy "PRG_GAME.PTC", not the original "GAME.PTC"'
    )
    assert program.load("GAME.PTC") and program.listing.lines == ["?1"]


def test_append_adds_text_and_new_forgets_it(program):
    assert program.append("GAME") and program.append("GAME") and not program.append("NONE")
    assert (program.listing.lines, program.listing.package) == (["?1", "?1"], {})
    with pytest.raises(RetroError, match="Illegal resource type"):
        program.append("MEM:GAME")
    program.new()
    assert program.listed() == []


def test_list_takes_a_number_a_range_or_a_label(folder, program):
    (folder / "a.bas").write_text("?1\n@A\n?3\n@B\n?5\n")
    program.load("A")
    assert program.listed_at(3) == ["3 ?3"] and program.listed_at(6) == []
    assert program.listed_at("@a") == ["2 @A", "3 ?3"]
    assert program.listed(4, 99) == program.listed("@B") == ["4 @B", "5 ?5"]
    with pytest.raises(RetroError, match="Undefined label"):
        program.listed_at("@C")


# EDIT


def test_a_listing_is_edited_in_place(folder, program, editor):
    (folder / "a.bas").write_text("?1\n")
    program.load("A")
    assert edit(program) == folder / "a.bas" and program.listing.lines == ["?1", "?9"]


def test_a_ptc_is_edited_as_a_copy_and_keeps_its_package(folder, program, editor, said):
    original = (folder / "GAME.PTC").read_bytes()
    program.load("GAME")
    copy = edit(program)
    assert copy == folder / "retrovm-saves" / "game" / "GAME.bas"
    assert (program.listing.lines, program.listing.package) == (["?1", "?9"], {"BGU0U": TILES})
    assert (folder / "GAME.PTC").read_bytes() == original

    program.load("GAME")
    assert edit(program) == copy and program.listing.lines == ["?1", "?9", "?9"]
    assert "your earlier edit" in said[-1]


def test_an_earlier_edit_is_never_written_over(program, editor, said):
    first = edit(program)
    program.new()
    program.append("GAME")
    second = edit(program)
    assert (first.read_text(), second.read_text()) == ("?9\n", "?1\n?9\n")
    assert 'LOAD "UNTITLED.bas"' in said[-1]
    assert program.load("UNTITLED.bas") and program.listing.lines == ["?9"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("", "there is no editor"), ("no-such-editor", "cannot start"), ("'", "is no command")],
)
def test_a_missing_editor_is_told_in_plain_words(tmp_path, program, monkeypatch, setting, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("VISUAL", "")
    monkeypatch.setenv("EDITOR", setting)
    with pytest.raises(RetroError, match=cause):
        program.edit()


def test_an_editor_that_fails_is_reported_once(program, monkeypatch, said):
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", "-c", "raise SystemExit(3)"]))
    path = program.edit()
    program.wait_for_editor()
    program.take_up_edit()
    assert len(said) == 1 and "status 3" in said[0] and str(path) in said[0]


# Typed at the prompt


@pytest.fixture
def answer(program):
    """Types one line on an empty screen, and gives the rows before its OK."""
    direct = DirectSession(program, Settings(seed=1, engine="python"), waits_for_editor=True)

    def to(line):
        direct.machine.type(f"CLS:{line}\n")
        direct.advance()
        while not direct.is_idle:
            direct.advance()
        *rows, last = [row.rstrip() for row in direct.machine.text().rstrip().split("\n")]
        assert last == "OK"
        return rows

    return to


def test_files_load_append_list_and_save_when_typed(folder, answer):
    (folder / "more.bas").write_text("@M\n?2\n")
    assert answer('SAVE "MEM:A":FILES') == ["MEM:A", "PRG:GAME", "PRG:MORE"]
    assert answer('LOAD "GAME":CHRREAD("BGU0",1),S$:?RESULT;LEFT$(S$,4)') == ["11212"]
    assert answer('APPEND "NONE":?RESULT') == ["There is no program NONE", "0"]
    assert answer('APPEND "MORE":LIST @M') == ["2 @M", "3 ?2"]
    assert answer('SAVE "BOTH":?RESULT:NEW:FILES "PRG"') == [
        "1",
        "PRG:BOTH",
        "PRG:GAME",
        "PRG:MORE",
    ]
    refusal = ["BOTH was not saved; the terminal", "says why"]
    assert answer('SAVE "BOTH":?RESULT:LIST') == ["0", *refusal]
    assert answer('LOAD "BOTH":RUN') == ["1", "2"]
    saved = held_by(folder / "retrovm-saves" / "game" / "PRG_BOTH.PTC")
    assert saved == ptc.ProgramBody([b"?1", b"@M", b"?2"], {"BGU0U": TILES})


def test_edit_and_run_when_typed_and_a_second_save_keeps_the_first(folder, answer, editor):
    answer('LOAD "GAME":SAVE "GAME":EDIT')
    assert answer("RUN") == ["1", "9"]
    answer('SAVE "GAME":SAVE "GAME"')
    saves = sorted((folder / "retrovm-saves" / "game").glob("PRG_*"))
    assert [held_by(path).lines for path in saves] == [[b"?1", b"?9"], [b"?1"]]
    assert held_by(folder / "GAME.PTC").lines == [b"?1"]


@pytest.mark.parametrize("first", ["", "LIST"])
@pytest.mark.parametrize("name", ["text.bas", "PACKED.PTC"])
def test_after_an_edit_cont_refuses_and_goto_runs_the_new_text(folder, answer, editor, name, first):
    (folder / "text.bas").write_text("STOP\n@ON\n?3\n")
    (folder / "PACKED.PTC").write_bytes(sd_file("PACKED", "STOP", "@ON", "?3"))
    assert answer(f'LOAD "{name}":RUN') == ["BREAK in 1"]
    answer("EDIT")
    answer(first)
    assert answer("CONT")[0] == "Can't continue"
    assert answer("GOTO @ON") == ["3", "9"]


def test_cont_goes_on_if_the_editor_changed_nothing(folder, answer, monkeypatch):
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", "-c", "pass"]))
    (folder / "PACKED.PTC").write_bytes(sd_file("PACKED", "STOP", "?3"))
    answer('LOAD "PACKED":RUN')
    answer("EDIT")
    assert answer("CONT") == ["3"]


@pytest.mark.parametrize(("edited", "shown"), [("a.bas", "72"), ("b.bas", "17")])
@pytest.mark.parametrize("command", ["RUN", "LIST"])
def test_after_append_an_edit_of_either_file_counts(folder, answer, edited, shown, command):
    (folder / "a.bas").write_text("?1\n")
    (folder / "b.bas").write_text("?2\n")
    assert answer('LOAD "A":APPEND "B":RUN') == ["1", "2"]
    (folder / edited).write_text("?7\n")
    listed = [f"1 ?{shown[0]}", f"2 ?{shown[1]}"]
    assert answer(command) == (listed if command == "LIST" else list(shown))


def test_after_append_edit_opens_the_whole_text_and_changes_neither_file(folder, answer, editor):
    (folder / "a.bas").write_text("?1\n")
    (folder / "b.bas").write_text("?2\n")
    answer('LOAD "A":APPEND "B":EDIT')
    assert answer("RUN") == ["1", "2", "9"]
    assert [(folder / name).read_text() for name in ("a.bas", "b.bas")] == ["?1\n", "?2\n"]


@pytest.mark.parametrize("name", ["PUZZLES/GAME.PTC", "puzzles/game.ptc"])
def test_a_path_is_loaded_in_any_case(folder, answer, name):
    (folder / "Puzzles").mkdir()
    (folder / "Puzzles" / "Game.ptc").write_bytes(sd_file("GAME", "?5"))
    assert answer(f'LOAD "{name}":RUN') == ["5"]


def test_files_gives_a_long_name_whole_and_load_takes_it(folder, answer):
    (folder / "adventure10.bas").write_text("?10\n")
    assert answer("FILES") == ["PRG:ADVENTURE10", "PRG:GAME"]
    assert answer('LOAD "ADVENTURE10":RUN') == ["10"]
