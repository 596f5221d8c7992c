"""Mishaps at the prompt are told on the console, and lose no text."""

import shlex
import sys

from support.prompt_user import User


def test_a_line_that_lost_keys_is_not_run(tmp_path):
    user = User(tmp_path)
    user.direct.machine.type("A=1" + " " * 200)
    user.wait()
    assert "String too long" in user.type(" " * 52 + "+5")
    assert user.type("?A") == ["0", "OK"]


def test_a_line_that_is_just_full_is_run(tmp_path):
    user = User(tmp_path)
    user.direct.machine.type("A=1" + " " * 200)
    user.wait()
    user.type(" " * 50 + "+5")
    assert user.type("?A") == ["6", "OK"]


def test_the_text_outlasts_its_file(tmp_path):
    user = User(tmp_path, "PRINT 42\n")
    (tmp_path / "game.bas").unlink()
    rows = user.type("LIST")
    assert rows[0] == "1 PRINT 42"
    assert rows[1].startswith("game.bas is gone")
    assert user.type('SAVE "KEPT":NEW:LOAD "KEPT"', "RUN") == ["42", "OK"]


def test_a_failed_editor_is_told_on_the_console(tmp_path, monkeypatch):
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", "exit(3)"]))
    user = User(tmp_path, "PRINT 42\n")
    user.direct.waits_for_editor = True
    assert "the editor failed with status 3;" in user.type("EDIT")
    assert user.type("RUN") == ["42", "OK"]


def test_a_failed_save_is_told_on_the_console(tmp_path):
    user = User(tmp_path)
    assert user.type('SAVE "EMPTY"')[0].startswith("EMPTY was not saved")
    assert user.type("?RESULT") == ["0", "OK"]
