"""`retrovm convert`."""

import random
from pathlib import Path

import pytest

from retrovm.formats import ptc
from retrovm.formats.ptc import File, ProgramBody

from support import cli

EVERY_CODE = [bytes(range(13)), b"", b"  ", *(bytes(range(n, n + 22)) for n in range(14, 256, 22))]
PACKAGE = {"SPU7U": random.Random(1).randbytes(1000).ljust(8192), "MEM": bytes(516)}
GAME = ptc.to_sd(ptc.program_file("GAME", ProgramBody(EVERY_CODE, PACKAGE)))
COLOURS = ptc.to_sd(File("GAME", "COL", bytes(range(256)) * 2))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.PTC").write_bytes(GAME)
    Path("colours.PTC").write_bytes(COLOURS)
    Path("hello.bas").write_text("END\n")


def convert(command):
    result = cli("convert", *command.split())
    assert result.status == 0, result.err
    return result


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(command, status=2):
    before = everything()
    result = cli("convert", *command.split())
    assert (result.status, everything()) == (status, before)
    return result.err


def load(path):
    return ptc.parse(Path(path).read_bytes(), path)


@pytest.mark.parametrize("middle", ["sheet.png", "codes/", "copy.ptc"])
@pytest.mark.parametrize("source", ["game.PTC", "colours.PTC"])
def test_there_and_back(source, middle):
    convert(f"{source} {middle}")
    convert(f"{middle} -o back.PTC")
    assert Path("back.PTC").read_bytes() == Path(source).read_bytes()


def test_a_packaged_program_survives_as_text():
    assert convert("game.PTC game.bas").out == "PRG:GAME -> game.bas and 2 more\n"
    assert Path("game.bas").read_bytes().decode().startswith("␀ⒶⒷ▤♟♝Ж☺☻⇥★☞Ⓛ\n\n  \n")
    assert load("game.SPU7U.PTC").payload == PACKAGE["SPU7U"]
    convert("game.bas --pack back.PTC")
    assert Path("back.PTC").read_bytes() == GAME
    assert "--pack" in convert("game.bas plain.PTC").err
    assert ptc.read_program(load("plain.PTC")) == (EVERY_CODE, {})
    assert "input" in refusal("game.bas -o game.MEM.PTC")
    Path("game.COL0U.PTC").write_bytes(GAME)
    assert "COL0U needs a COL file" in refusal("game.bas --pack wrong.PTC")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_as_people_save_it(encoding, newline):
    Path("my-long-name.png").write_bytes(f'\t?"█¥"{newline}GOTO\xa0@a'.encode(encoding))
    convert("my-long-name.png out.PTC")
    assert load("out.PTC").name == "MY_LONG_"
    assert ptc.read_program(load("out.PTC")).lines == [b' ?"\x97\\"', b"GOTO @a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"A" * 99 + b"\n" + b"A" * 100, "2:100: error: this line has 100 characters"),
        (b"\n" * 10000, "10000:1: error: a handheld holds at most 9999 lines"),
        ('END\n?"café'.encode(), "2:6: error: the console has no 'é'"),
        ('?"↵"'.encode(), "1:3: error: this character would end the line"),
    ],
    ids=["wide", "long", "accent", "return"],
)
def test_text_that_a_handheld_cannot_hold(text, message):
    Path("bad.bas").write_bytes(text)
    assert refusal("bad.bas out.PTC", status=1).startswith(f"bad.bas:{message}")


def test_a_refusal_names_the_legacy_encoding_that_was_read():
    Path("bad.bas").write_bytes(b'?"caf\xe9')
    message = refusal("bad.bas out.PTC", status=1)
    assert "as Windows-1252" in message and "1:6: error: the console has no 'é'" in message


def test_force_passes_the_limits():
    Path("big.bas").write_text(("A" * 99 + "\n") * 6000)
    assert "600000 characters" in refusal("big.bas out.PTC")
    Path("big.bas").write_text(("A" * 100 + "\n") * 10000)
    convert("big.bas out.PTC --force")
    assert ptc.read_program(load("out.PTC")).lines == [b"A" * 100] * 10000


def test_force_mends_a_header():
    Path("bad.PTC").write_bytes(GAME[:8] + b"\3" + GAME[9:])
    assert "--force" in refusal("bad.PTC good.PTC")
    convert("--force bad.PTC -o good.PTC")
    assert Path("good.PTC").read_bytes() == GAME


def test_stray_data_is_not_dropped_in_silence():
    Path("RAW").write_bytes(GAME[36:] + b"more")
    assert "stray data" in refusal("RAW raw.bas")


def test_names():
    Path("2048.bas").write_text("END")
    assert "--name" in refusal("2048.bas out.PTC")
    convert("2048.bas out.PTC --name tiles")
    assert load("out.PTC").name == "TILES"
    assert "--name TILES" in convert("out.PTC other.txt").err


def test_several_files_go_to_a_folder():
    convert("game.PTC colours.PTC -o codes")
    names = ["GAME-001.png", "GAME-002.png", "GAME-003.png", "GAME-COL-001.png"]
    assert sorted(path.name for path in Path("codes").iterdir()) == names
    convert("codes -o card --to ptc")
    card = {path.name: path.read_bytes() for path in Path("card").iterdir()}
    assert card == {"GAME.PTC": GAME, "GAME-COL.PTC": COLOURS}
    assert "this is an input" in refusal("codes -o codes")
    assert "GAME-002.png" in refusal("hello.bas --name GAME -o codes")
    Path("codes/GAME-002.png").unlink()
    assert "GAME: QR code 2 of 3 is missing" in refusal("codes out.PTC")


def test_a_name_stays_inside_the_folder():
    Path("odd.PTC").write_bytes(ptc.to_sd(File("../A", "COL", bytes(512))))
    convert("odd.PTC out/ --to ptc")
    assert [path.name for path in Path("out").iterdir()] == ["___A-COL.PTC"]


def test_two_different_files_with_one_name():
    Path("game.txt").write_text("END")
    assert "two different inputs" in refusal("game.PTC game.txt out/ --to ptc")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("hello.bas", "name the output"),
        ("hello.bas other", "name the output"),
        ("hello.bas game.PTC", "game.PTC exists"),
        ("hello.bas -o hello.bas", "this is an input"),
        ("hello.bas -o out.jpg", "an output ends in"),
        ("hello.bas out.png --to ptc", "does not fit"),
        ("hello.bas nowhere/out.PTC", "there is no folder"),
        ("hello.bas -o game.PTC/", "cannot make it"),
        ("hello.bas out.PTC --name TOO_LONG_", "will not do"),
        ("hello.bas out.PTC --pack", "nothing to pack"),
        ("game.PTC out.png --pack", "is for a listing"),
        ("absent.bas out.PTC", "cannot read it"),
        ("colours.PTC out.bas", "has no listing"),
        ("game.PTC colours.PTC out.png", "PRG:GAME, COL:GAME"),
        ("game.PTC colours.PTC out/ --name X", "--name is for one"),
    ],
)
def test_refusals(command, message):
    assert message in refusal(command)
