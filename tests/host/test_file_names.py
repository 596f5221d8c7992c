"""Names that two files answer to, that Windows takes for devices, or that hold control codes."""

import errno
from pathlib import Path

import pytest

from retrovm.cli import welcome
from retrovm.cli.main import retrovm_asm, retrovm_basic
from retrovm.formats import ptc, qr
from retrovm.system import files

from support import cli

LOAD = 'LOAD "MEM:LV",0:?RESULT;MEM$'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mem(name, text):
    return ptc.File(name, "MEM", ptc.from_memory("MEM", text.encode()))


def program(name, text):
    return ptc.program_file(name, ptc.ProgramBody([text.encode()], {}))


def run(contents, *options):
    """Writes the files and runs the first. Gives the top row, and the messages."""
    for name, content in contents.items():
        Path(name).parent.mkdir(exist_ok=True)
        if isinstance(content, str):
            Path(name).write_text(content)
        else:
            Path(name).write_bytes((qr.to_sheet if ".png" in name else ptc.to_sd)(content))
    result = cli(next(iter(contents)), "--headless", "--seed", 1, *options)
    return result.out.split("\n")[0], result.err


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("LV.PTC", "LV (old).PTC"),
        ("lv.ptc", "A.PTC"),
        ("LV-MEM.PTC", "LV-MEM (2).PTC"),
    ],
)
@pytest.mark.parametrize("folder", [".", "assets"])
def test_load_takes_the_exact_name(right, wrong, folder):
    found = {f"{folder}/{right}": mem("LV", "NEW"), f"{folder}/{wrong}": mem("LV", "OLD")}
    assert run({"main.bas": LOAD} | found, "--assets", folder) == ("1NEW", "")


def test_load_says_so_when_no_name_is_exact():
    row, said = run({"main.bas": LOAD, "A.PTC": mem("LV", "A"), "B.PTC": mem("LV", "B")})
    assert row == "0" and "LV could mean A.PTC or B.PTC" in said
    assert run({"main.bas": LOAD, "B.PTC": mem("LV", "A")}) == ("1A", "")


def test_a_longer_name_beside_the_program_does_not_hide_an_asset():
    found = {"CHAPTER10.PTC": mem("X", "TEN"), "art/CHAPTER1.PTC": mem("CHAPTER1", "ONE")}
    text = 'LOAD "MEM:CHAPTER1":?MEM$'
    assert run({"main.bas": text} | found, "--assets", "art") == ("ONE", "")


def test_qr_images_go_by_the_same_rule():
    images = {"G.png": program("G", LOAD), "A.png": mem("LV", "A"), "B.png": mem("LV", "B")}
    row, said = run(images)
    assert row == "0" and "LV could mean A.png or B.png" in said
    assert run(images | {"LV-MEM-001.png": mem("LV", "C")}) == ("1C", "")


@pytest.mark.parametrize("name", ['"CHAPTER{}"', '"chapter"+"{}"'])
@pytest.mark.parametrize("number", [1, 10])
def test_exec_takes_the_exact_name(name, number):
    chapters = {f"chapter{n}.bas": f"?{n}" for n in (1, 10, 11)}
    assert run({"main.bas": "EXEC " + name.format(number)} | chapters) == (str(number), "")


def test_a_program_does_not_take_its_neighbours_name_for_its_own():
    text = 'N=N+1:?PRGNAME$;" ";:IF N<3 THEN EXEC "CHAPTER1"'
    chapters = {"chapter10.bas": text, "chapter1.bas": '?"ONE ";:N=5:EXEC "CHAPTER10"'}
    assert run(chapters) == ("CHAPTER10 ONE CHAPTER10", "")


def test_exec_fails_and_says_so_in_a_tie():
    rivals = {"chapter1.bas": "?1", "CHAPTER1.PTC": program("CHAPTER1", "?2")}
    row, said = run({"main.bas": 'EXEC "CHAPTER1":?RESULT'} | rivals)
    assert row == "0" and all(name in said for name in rivals)


def test_a_listing_and_its_own_conversion_are_no_tie():
    assert run({"main.bas": 'EXEC "B"', "b.bas": "?7", "B.PTC": program("B", "?7")}) == ("7", "")


def test_exec_names_a_file_that_it_cannot_read():
    row, said = run({"main.bas": 'EXEC "B":?RESULT', "b.bas": "\0"})
    assert row == "0" and "EXEC cannot reach B: b.bas: this is not text" in said


@pytest.mark.parametrize("name", ["NUL", "aux", "Con.x", "com1", "LPT9 ", "conout$", "a:b/../c:d"])
def test_no_output_goes_to_a_windows_device(name, monkeypatch):
    Path("a.bas").write_text("?1")
    Path("a.asm").write_text("main: halt")
    monkeypatch.setattr(files, "ON_WINDOWS", True)
    results = [
        cli("new", name),
        cli("convert", "a.bas", "-o", f"{name}.PTC"),
        cli("convert", "a.bas", "-o", f"{name}/"),
        cli("a.bas", "--headless", "--screenshot", f"{name}.png"),
        cli("a.bas", "--headless", "--saves", name),
        cli("a.bas", "-o", f"{name}.rom", entry=retrovm_basic),
        cli("a.asm", "-l", name, entry=retrovm_asm),
    ]
    assert all(result.status == 2 and "on Windows" in result.err for result in results)
    assert sorted(path.name for path in Path().iterdir()) == ["a.asm", "a.bas"]


@pytest.mark.parametrize(("name", "made"), [("AUX", "AUX_"), ("COM1", "COM1_"), ("NULL", "NULL")])
def test_convert_makes_up_no_device_name(name, made):
    Path("a.bas").write_text("?1")
    cli("convert", "a.bas", "--name", name, "-o", "card", "--to", "ptc")
    assert Path(f"card/{made}.PTC").is_file()
    assert run({"card/main.bas": f'EXEC "{name}"'}) == ("1", "")


@pytest.mark.parametrize(
    ("on_windows", "file", "status"), [(True, None, 141), (True, "a?", 2), (False, None, 2)]
)
def test_a_closed_pipe_on_windows_ends_quietly(on_windows, file, status, monkeypatch):
    def fail(arguments):
        raise OSError(errno.EINVAL, "Invalid argument", file)

    monkeypatch.setattr(files, "ON_WINDOWS", on_windows)
    monkeypatch.setattr(welcome, "welcome", fail)
    result = cli()
    assert result.status == status and bool(result.err) == (status == 2)


def test_a_file_name_never_reaches_the_terminal_as_control_codes():
    name = "a\x9b2J\u202e"
    results = [
        cli("new", f"{name}.bas"),
        cli("new", f"{name}.bas"),
        cli("convert", f"{name}.bas", "--name", "A", "-o", f"{name}.PTC"),
        cli(f"{name}.bas", "-S", entry=retrovm_basic),
    ]
    for result in results:
        assert "a\ufffd2J\ufffd" in result.out + result.err
        assert not {"\x9b", "\u202e"} & set(result.out + result.err)


def test_exec_prgname_does_not_run_the_neighbour_that_has_the_shortened_name():
    chapters = {"chapter10.bas": 'N=N+1:?"TEN";:IF N<2 THEN EXEC PRGNAME$:EXEC "CHAPTER1"'}
    assert run(chapters | {"chapter1.bas": '?"ONE"'})[0] == "TENTEN"


def test_a_backup_that_differs_is_a_tie():
    row, said = run({"main.bas": LOAD, "LV.PTC": mem("LV", "NEW"), "LV.BAK": mem("LV", "OLD")})
    assert row == "0" and "LV could mean LV.BAK or LV.PTC" in said
