"""The prompt can be read on whatever a program leaves, and EDIT goes to a line."""

import numpy as np
import pytest

from retrovm.session.direct import editor

from support.prompt_user import User

WHITE_SPRITE = 'FOR I=0 TO 3:CHRSET "SPU0",I,"F"*64:NEXT:COLSET "SP",15,"FFFFFF"'
LOOKS = {
    "page": "GPRIO 0:GCLS 15",
    "backdrop": 'COLSET "BG",0,"FFFFFF"',
    "palette": 'FOR I=0 TO 255:COLSET "BG",I,"808080":NEXT',
    "font": 'FOR I=0 TO 127:CHRSET "BGF0",I,"F"*64:NEXT',
    "sprite": WHITE_SPRITE + ":SPSET 0,0,0,0,0,0:SPSCALE 0,200:SPOFS 0,0,24",
    "hidden": 'VISIBLE 0,0,0,0,0,0:PNLTYPE "OFF"',
    "paper": "COLOR 0,15",
} | {f"ink {ink}": f"GCLS 15:COLOR {ink}" for ink in range(16)}


def luminance(pixels):
    """As WCAG 2 defines it, with the 0.05 that its ratio adds."""
    light = pixels / 255
    linear = np.where(light <= 0.04045, light / 12.92, ((light + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722] + 0.05


def ok_cells(user):
    y = 8 * user.wait().index("OK")
    return user.direct.machine.pixels()[y : y + 8, :16]


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """The pixels of OK's letters, and the keyboard, before any program has run."""
    user = User(tmp_path_factory.mktemp("fresh"))
    user.wait()
    keyboard = user.direct.machine.pixels()[192:]
    user.type("A=1")
    return ok_cells(user).any(axis=2), keyboard


@pytest.mark.parametrize("look", LOOKS)
def test_the_prompt_is_legible_and_cont_puts_the_picture_back(tmp_path, fresh, look):
    letters, keyboard = fresh
    user = User(tmp_path, f'{LOOKS[look]}:PRINT "GAME"\nWAIT 9999')
    user.type("RUN", frames=20)
    before = user.direct.machine.pixels()
    user.press("select")
    light = luminance(ok_cells(user))
    assert light[letters].min() / light[~letters].max() >= 4.5
    assert np.array_equal(user.direct.machine.pixels()[192:], keyboard)
    user.type("CONT")
    assert np.array_equal(user.direct.machine.pixels(), before)


def test_what_is_drawn_at_the_prompt_keeps_its_colours(tmp_path):
    drawing = "GLINE 0,150,255,150,2:SPSET 0,64,0,0,0,0:SPOFS 0,99,160"
    user = User(tmp_path, f"{drawing}:WAIT 999")
    user.type("RUN")
    expected = user.direct.machine.pixels()[150:192]
    user = User(tmp_path)
    user.type(drawing)
    assert expected[0].any() and expected[10:].any()
    assert np.array_equal(user.direct.machine.pixels()[150:192], expected)


@pytest.fixture
def commands(monkeypatch):
    """Each command line with which an editor would have started."""
    started = []
    monkeypatch.setattr(editor.subprocess, "Popen", started.append)
    monkeypatch.setattr(editor.shutil, "which", lambda _: None)
    monkeypatch.setenv("VISUAL", "vim")
    return started


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("/usr/bin/nano", "/usr/bin/nano +2 FILE"),
        ("code --wait", "code --wait --goto FILE:2"),
        ("subl", "subl FILE:2"),
        ("kate", "kate --line 2 FILE"),
        ("unheard-of", "unheard-of FILE"),
    ],
)
def test_edit_opens_at_a_line_and_says_it(tmp_path, monkeypatch, commands, setting, expected):
    monkeypatch.setenv("VISUAL", setting)
    assert User(tmp_path, "A=1\nA=2").type("EDIT 2")[0].startswith("Editing game.bas, line 2;")
    file = str(tmp_path / "game.bas")
    assert commands == [[word.replace("FILE", file) for word in expected.split()]]


def test_plain_edit_goes_to_the_last_break_or_error_of_this_program(tmp_path, commands):
    user = User(tmp_path, "A=1\nSTOP\nA=1/0")
    for line in ("EDIT", "RUN", "EDIT", "CONT", "?1/0", "EDIT", 'LOAD "GAME"', "EDIT"):
        user.type(line)
    assert [command[1:-1] for command in commands] == [[], ["+2"], ["+3"], []]
    assert user.type("EDIT 4") == ["Out of range", "the program has no line 4", "OK"]


def test_plain_edit_takes_no_line_from_another_program(tmp_path, commands):
    (tmp_path / "other.bas").write_text("STOP")
    user = User(tmp_path, 'EXEC "OTHER"')
    assert "BREAK in 1" in user.type("RUN")
    user.type("EDIT")
    assert commands == [["vim", str(tmp_path / "game.bas")]]


@pytest.mark.parametrize("stop", ["STOP", "A=1/0"])
def test_a_line_of_another_program_comes_with_that_programs_name(tmp_path, stop):
    (tmp_path / "other.bas").write_text(stop)
    user = User(tmp_path, 'STOP\nEXEC "OTHER"')
    assert user.type("RUN") == ["BREAK in 1", "OK"]
    said = " ".join(user.type("CONT"))
    assert "Stopped in other.bas" in said and "LIST and EDIT still show GAME" in said
