"""A state or a recording holds its ROM, and has the files of the program that it is with."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from retrovm import Machine, RetroError, assemble, load
from retrovm.cli.launch import Launch
from retrovm.cli.options import OptionParser, RunOptions, add_run_options
from retrovm.formats import states
from retrovm.formats.rom_file import FORMAT
from retrovm.host import saved_runs
from retrovm.host.saved_runs import SavedFile
from retrovm.input import Controls
from retrovm.replay.script import Hold
from retrovm.session import rebuild
from retrovm.window.hotkey_files import HotkeyFiles

from support import cli, debug

# After ten frames it shows its name and a saved text, and then saves its name.
GAME = 'WAIT 10:MEM$="-":LOAD "MEM:SLOT":?"{0} ";MEM$:MEM$="{0}":SAVE "MEM:SLOT"'
KINDS = [("--save-state", "--load-state"), ("--record", "--replay")]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)


def shown(*arguments):
    result = cli(*arguments, "--headless", "--frames", 30)
    assert result.status == 0, result.err
    return result.out.split("\n")[0]


def launched(*arguments):
    parser = OptionParser("retrovm", "")
    add_run_options(parser)
    return Launch(RunOptions.of(parser.parse_args(arguments)))


def played(session):
    session.machine.run(30)
    return session.machine.text()


def from_a_stranger(path, name, monkeypatch):
    """A state of a program called game.bas, made on another computer."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("RETROVM_HOME", str(Path("their home").absolute()))
        write("theirs/game.bas", GAME.format(name))
        cli("theirs/game.bas", "--json", "--frames", 2, "--save-state", path)


@pytest.mark.parametrize("option", ["--save-state", "--record"])
def test_every_command_takes_one(option):
    write("t.asm", '.title "Sum"\n.param p = 1, 1, 9, "help"\nwait wait\np 64 add top_text storeb')
    first = cli("t.asm", "--json", "--set", "p=3", "--frames", 1, option, "f")
    Path("t.asm").unlink()
    alone = cli("f", "--json", "--frames", 9)
    assert (alone.json["top"][0][0], alone.json["seed"], alone.err) == (67, first.json["seed"], "")
    assert "title:  Sum" in cli("info", "f").out
    assert assemble(cli("disasm", "f").out).identity == load("f").rom.identity
    assert "p 64 add" in debug("list\n", "f").out
    machine = load("f")
    assert (machine.run(), machine.text(), machine.seed) == ("halted", "C", first.json["seed"])
    assert "this is an input" in cli("f", "--json", option, "f").err
    with pytest.raises(RetroError, match="brings its own seed"):
        load("f", seed=1)


def test_load_plays_a_recording():
    first = cli("maze", "--json", "--press", "300:a", "--frames", 400, "--record", "r")
    machine = load("r")
    machine.run(400)
    assert (machine.codes(), machine.cycles) == (first.json["top"], first.json["cycles"])


@pytest.mark.parametrize(("save", "restore"), KINDS)
def test_after_an_edit_it_runs_its_own_rom_with_the_programs_saves(save, restore):
    write("game.bas", GAME.format("OLD"))
    cli("game.bas", "--json", "--frames", 2, save, "f")
    assert cli("game.bas", "--json", restore, "f", "--frames", 1).err == ""
    write("game.bas", GAME.format("NEW"))
    assert shown("game.bas") == "NEW -"
    assert "f runs its own ROM" in cli("game.bas", "--json", restore, "f", "--frames", 1).err
    assert shown("game.bas", restore, "f") == "OLD NEW"
    assert shown("game.bas") == "NEW OLD"
    assert shown("f") == "OLD NEW"


def test_its_saves_follow_a_folder_that_moved():
    write("old/game.bas", GAME.format("GAME"))
    cli("old/game.bas", "--json", "--frames", 2, "--save-state", "old/s")
    shown("old/game.bas")
    Path("old").rename("new")
    assert shown("new/s") == "GAME GAME" and not Path("old").exists()


@pytest.mark.parametrize("option", ["--save-state", "--record"])
def test_in_a_copied_folder_it_has_the_copys_saves(option):
    write("c/game.bas", GAME.format("OLD"))
    cli("c/game.bas", "--json", "--frames", 2, option, "c/f")
    write("c/game.bas", GAME.format("NEW"))
    shutil.copytree("c", "copy")
    assert shown("copy/f") == "OLD -"
    assert (shown("c/game.bas"), shown("copy/game.bas")) == ("NEW -", "NEW OLD")


@pytest.mark.parametrize(("before", "after"), [("old/s", "new/s"), ("s", "s")])
def test_its_saves_outlive_a_move_and_an_edit_together(before, after):
    write("old/game.bas", GAME.format("OLD"))
    shown("old/game.bas")
    cli("old/game.bas", "--json", "--frames", 2, "--save-state", before)
    write("unrelated/game.bas", GAME.format("OTHER"))
    shown("unrelated/game.bas")
    Path("old").rename("new")
    write("new/game.bas", GAME.format("NEW"))
    assert shown("new/game.bas") == "NEW OLD"
    assert shown("new/game.bas", "--load-state", after) == "OLD NEW"
    shown(after)
    assert shown("unrelated/game.bas") == "OTHER OTHER"


def test_two_programs_of_one_name_lose_no_state_in_their_slot():
    for name in "AB":
        write(f"{name}/main.bas", GAME.format(name))
    said = [HotkeyFiles(launched(f"{name}/main.bas").session).save_state() for name in "AB"]
    assert "main-001.state" in said[1]
    assert (shown("main-001.state"), shown("main.state")) == ("A -", "B -")


def test_a_slot_that_runs_by_itself_has_the_slots_of_its_program(monkeypatch):
    write("main.bas", GAME.format("MAIN"))
    cli("main.bas", "--json", "--frames", 2, "--save-state", "main.2.state")
    from_a_stranger("other.2.state", "THEIRS", monkeypatch)
    for stem in ("main", "other"):
        hotkey_files = HotkeyFiles(launched(f"{stem}.2.state").session)
        assert hotkey_files.save_state() == f"Saved {stem}.state"
        hotkey_files.next_slot()
        assert hotkey_files.load_state() == f"Loaded {stem}.2.state"


def test_saving_to_a_slot_keeps_another_programs_state():
    cli("maze", "--json", "--frames", 2, "--save-state", "game.state")
    theirs = Path("game.state").read_bytes()
    write("game.bas", GAME.format("MINE"))
    assert "game-001.state" in HotkeyFiles(launched("game.bas").session).save_state()
    assert shown("game.state") == "MINE -" and Path("game-001.state").read_bytes() == theirs


def test_a_recording_outlives_the_renaming_of_a_parameter():
    source = '.param {0} = 65, 65, 90, "help"\n{0} top_text storeb'
    write("t.asm", source.format("old"))
    cli("t.asm", "--json", "--set", "old=70", "--record", "r")
    write("t.asm", source.format("new"))
    assert shown("t.asm", "--replay", "r") == "F"


def test_a_strangers_rom_reaches_no_other_saves(monkeypatch):
    write("mine.bas", GAME.format("MINE"))
    shown("mine.bas")
    from_a_stranger("mine.state", "THEIRS", monkeypatch)
    assert shown("mine.state") == "THEIRS -"
    session = launched("mine.bas").session
    assert "name it with --load-state" in session.load_state(Path("mine.state"))
    assert played(session) == "THEIRS THEIRS"
    session.reset()
    assert played(session) == "MINE MINE"
    from_a_stranger("mine.state", "OTHERS", monkeypatch)
    assert shown("mine.state") == "OTHERS -"


def test_without_its_program_it_sees_only_the_files_that_it_is_given():
    write("maker.bas", 'MEM$="NEAR":SAVE "MEM:NOTE"')
    shown("maker.bas", "--saves", ".")
    write("game.bas", 'WAIT 10:MEM$="-":LOAD "MEM:NOTE":?MEM$')
    cli("game.bas", "--json", "--frames", 2, "--save-state", "s")
    assert shown("s") == "NEAR"
    Path("game.bas").rename("renamed.bas")
    assert shown("s") == "-"
    assert shown("renamed.bas", "--load-state", "s") == shown("s", "--assets", ".") == "NEAR"
    machine = load("s")
    assert (machine.run(30), machine.text()) == ("halted", "-")


def test_its_rom_is_checked_like_any_other():
    rom = assemble('.title "a?[2Jb"\nhalt')
    state = states._pack_state(Machine(rom).snapshot())
    body = FORMAT.unseal(rom.to_bytes(), "")
    for name, forged in [
        ("title", body.replace(b"a?[", b"a\x1b[")),
        ("code", body.replace(rom.code, b"\xee" * len(rom.code))),
    ]:
        sealed = FORMAT.seal(forged)
        Path(name).write_bytes(states.STATE.build({"state": state, "rom": sealed}))
    assert "a\ufffd[2Jb" in cli("info", "title").out
    assert "damaged ROM: unknown opcode" in cli("code", "--json").err


def test_a_rebuild_goes_back_to_the_program(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    from_a_stranger("s", "THEIRS", monkeypatch)
    write("game.bas", GAME.format("MINE"))
    launch = launched("game.bas", "--load-state", "s")
    assert played(launch.session) == "THEIRS -"
    write("game.bas", GAME.format("EDITED"))
    assert [launch.reload(), launch.reload()] == [False, True]
    assert played(launch.session) == "EDITED THEIRS"


def test_a_rebuild_keeps_the_constants_of_the_command_line(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    write("game.asm", "LEVEL halt")
    launch = launched("game.asm", "-D", "LEVEL=7")
    write("game.asm", "LEVEL 100 add halt")
    assert [launch.reload(), launch.reload()] == [False, True]
    launch.session.machine.run(1)
    assert launch.session.machine.stack == [107]


def test_a_watched_state_that_gets_another_rom_gets_other_saves(monkeypatch):
    monkeypatch.setattr(rebuild, "POLL_SECONDS", 0)
    from_a_stranger("s", "FIRST", monkeypatch)
    launch = launched("s")
    assert played(launch.session) == "FIRST -"
    from_a_stranger("s", "SECOND", monkeypatch)
    assert [launch.reload(), launch.reload()] == [False, True]
    assert played(launch.session) == "SECOND -"


def test_opening_another_file():
    write("game.bas", GAME.format("GAME"))
    cli("game.bas", "--json", "--frames", 2, "--save-state", "s")
    launch = launched("maze", "--set", "ymax=5", "--until", "done", "--saves", "chosen")
    session = launch.session
    launch.open(Path("game.bas"))
    assert played(session) == "GAME -" and not Path("chosen").exists()
    launch.open(Path("s"))
    assert (session.program.location.path, session.machine.frames) == (Path("game.bas"), 2)
    assert played(session) == "GAME GAME"


@pytest.mark.parametrize("name", ["missing.rom", "bad.asm", "cut.state", "output.asm.rom"])
def test_opening_a_bad_file_changes_nothing(name):
    write("bad.asm", "no_such_word")
    Path("cut.state").write_bytes(states.STATE.magic)
    Path("output.asm.rom").write_bytes(assemble("halt").to_bytes())
    launch = launched("maze", "--overwrite", "--record", "output.asm.rom")
    machine, program = launch.session.machine, launch.session.program
    with pytest.raises(RetroError):
        launch.open(Path(name))
    assert launch.session.machine is machine and launch.session.program is program
    launch.session.reset()
    assert launch.session.title == "Maze"


def restored(state, rom):
    file = SavedFile(states.STATE, saved_runs.state_to_bytes(state, rom), "state")
    return file.unpack(file.rom)


def test_a_state_with_much_input_to_come_or_a_long_cause():
    rom = assemble("halt")
    holds = tuple(Hold(frame, frame + 1, Controls(1)) for frame in range(10_001))
    state = replace(Machine(rom).snapshot(), holds=holds)
    assert restored(state, rom) == state
    assert restored(replace(state, holds=(), ending="fault", cause="█" * 9000), rom).ending


def test_a_rom_too_large_with_its_sources_goes_without_them(monkeypatch):
    rom = assemble("halt ; " + "comment " * 100)
    monkeypatch.setattr("retrovm.rom.FORMAT", FORMAT._replace(limit=500))
    state = Machine(rom).snapshot()
    assert restored(state, rom) == state


def test_what_does_not_fit_a_format_gets_a_short_message():
    rom = assemble("halt")
    with pytest.raises(RetroError, match=r"^a part of the save state is too large for its format$"):
        saved_runs.state_to_bytes(replace(Machine(rom).snapshot(), stack=(0,) * 10**6), rom)


@pytest.mark.parametrize("format", [FORMAT, states.STATE, states.RECORDING])
def test_each_version_has_a_reader(format):
    assert len(format.earlier_bodies) == format.version - 1
