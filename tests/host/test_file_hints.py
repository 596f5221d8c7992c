"""Likely mistakes are told once, and change nothing that a program sees."""

import pytest
from PIL import Image

from retrovm import load
from retrovm.host.desktop import ReadOnlyHost
from retrovm.host.program import open_program

from support import cli


def hints(folder, source):
    (folder / "game.bas").write_text(f"{source}\n{source}\n")
    told = cli(folder / "game.bas", "--json").err.splitlines()
    return [line for line in told if line.startswith("retrovm:")]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_save_without_a_resource_is_explained_and_asks_no_question(tmp_path, engine):
    path, said = tmp_path / "hop.asm", []
    path.write_text('"HOP" sys save_file  "hop" sys save_file  halt')
    machine = load(path, engine=engine)
    machine.host = ReadOnlyHost(open_program(path), said.append)
    (tmp_path / "idle.asm").write_text("halt")
    idle = load(tmp_path / "idle.asm")
    idle.run(2)
    machine.run(2)
    assert (machine.stack, machine.host_requests) == ([0, 0], idle.host_requests)
    assert len(said) == 1 and '"MEM:HOP"' in said[0]


def test_a_missing_page_is_told_with_the_nearest_name_and_a_missing_save_is_not(tmp_path):
    Image.new("RGB", (256, 192)).save(tmp_path / "panel.png")
    assert hints(tmp_path, 'LOAD "GRP0:PANLE",0:LOAD "MEM:BEST",0') == [
        "retrovm: there is no GRP file called PANLE; did you mean 'PANEL'?"
    ]


@pytest.mark.parametrize(
    ("file", "size", "bank", "count"),
    [
        ("frog.png", (32, 16), "SPU0", 1),
        ("frog.png", (32, 16), "BGU0", 0),
        ("frog.png", (16, 32), "SPU0", 0),
        ("frog.png", (256, 64), "SPU0", 0),
        ("frog.32x16.png", (32, 16), "SPU0", 0),
    ],
)
def test_an_uncut_sheet_of_sprites_gets_a_hint(tmp_path, file, size, bank, count):
    Image.new("RGB", size).save(tmp_path / file)
    told = hints(tmp_path, f'LOAD "{bank}:FROG",0')
    assert ["name it frog.16x16.png" in line for line in told] == [True] * count


@pytest.mark.parametrize(
    ("line", "count"), [("@INIT:L=3", 1), ("@MENU LOAD OR SAVE", 0), ("@A:'comment", 0)]
)
def test_a_statement_after_a_label_gets_a_warning_and_a_remark_does_not(tmp_path, line, count):
    (tmp_path / "game.bas").write_text(f"{line}\nPRINT L")
    result = cli(tmp_path / "game.bas", "--headless", "--seed", 1)
    assert result.out.split()[0] == "0"
    assert result.err.count("is ignored; put it on a line of its own") == count
    assert bool(result.err) == bool(count)
