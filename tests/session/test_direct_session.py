"""Direct mode, typed without a window."""

import pytest

from retrovm.errors import RetroError
from retrovm.host.program import open_program
from retrovm.session.direct.session import DirectSession
from retrovm.session.session import Session
from retrovm.system import cache
from retrovm.window.hotkey_files import HotkeyFiles

from support.prompt_user import User

GAME = """SCORE=0:DIM T$(2):T$(1)="ONE"
@LOOP
SCORE=SCORE+1:VSYNC 1
IF SCORE<1000 THEN @LOOP
PRINT T$(1);SCORE
PRINT 1/0
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_whole_direct_session(tmp_path, engine):
    (tmp_path / "game.bas").write_text(GAME)
    user = User(tmp_path, engine=engine)
    assert user.type("FOR I=1 TO 10:S=S+I:NEXT:PRINT S;I")[-2:] == ["5511", "OK"]
    assert user.type('LOAD "GAME"', "RUN", frames=10) == []
    assert user.press("select")[-2:] == ["BREAK in 3", "OK"]
    assert user.type("?SCORE>5,T$(1),S") == ["1   ONE 55", "OK"]
    assert user.type('SCORE=2000:T$(1)="TWO"', "CONT")[-4:] == [
        "RUN",
        "TWO2000",
        "Division by zero (6)",
        "OK",
    ]
    assert user.type("?ERR,ERL") == ["15  6", "OK"]
    assert user.type("CONT") == ["Can't continue", "OK"]
    assert user.type('SAVE "COPY":NEW:LOAD "COPY"', "LIST 2-3") == [
        "2 @LOOP",
        "3 SCORE=SCORE+1:VSYNC 1",
        "OK",
    ]


def test_stop_keeps_loops_gosubs_and_data_and_run_keeps_variables(tmp_path):
    program = "FOR I=1 TO 2:GOSUB @A:NEXT:END\n@A\nREAD D:STOP:?D+PEN:RETURN\nDATA 10,20"
    user = User(tmp_path, program)
    assert user.type("PEN=1:RUN") == ["BREAK in 3", "OK"]
    assert user.type("FOR J=1 TO 2:NEXT:CONT") == ["11", "BREAK in 3", "OK"]
    assert user.type("X=1/0", "CONT") == ["21", "OK"]
    assert user.type("CONT") == ["Can't continue", "OK"]


def test_arrays_outlast_lines_without_them_and_clear_reaches_every_variable(tmp_path):
    user = User(tmp_path, "CLEAR")
    assert user.type('DIM A(2,3):A(1,2)=7:B$(4)="X":C=1', "D=2", "?A(1,2);B$(4);C")[0] == "7X1"
    assert user.type("RUN", 'DIM A(1):?C;B$(4);"."') == ["0.", "OK"]


def test_a_break_in_input_keeps_the_half_typed_answer(tmp_path):
    user = User(tmp_path, 'INPUT "NAME";N$\nPRINT N$;K')
    user.direct.machine.type("RUN\nAB")
    user.wait()
    assert user.press("select")[-2:] == ["BREAK in 1", "OK"]
    assert user.type("K=4:CONT", "C") == ["READY", "RUN", "NAME?", "ABC", "ABC4", "OK"]


def test_a_break_never_falls_inside_a_statement(tmp_path):
    user = User(tmp_path, '@A\nA$="X"*50:A$=A$+"Y"+A$+"Z":GOTO @A')
    user.type("RUN", frames=1)
    user.press("select")
    assert user.type("?LEN(A$)")[0] in ("50", "102")


def test_select_breaks_a_typed_loop(tmp_path):
    user = User(tmp_path)
    user.type("FOR I=0 TO 1 STEP 0:WAIT 1:NEXT")
    assert user.press("select")[-2:] == ["BREAK", "OK"]


def test_errors_say_why(tmp_path):
    user = User(tmp_path, "A=1\nGOTO @B")
    assert user.type("RUN") == ["Undefined label (2)", "there is no @B", "OK"]
    assert user.type("GOSUB @A") == ["Syntax error", "GOSUB works only in a program", "OK"]
    assert user.type('LOAD "NONE":?RESULT') == ["There is no program NONE", "0", "OK"]


def test_goto_enters_the_program(tmp_path):
    user = User(tmp_path, "GOSUB @W:?3:END\n@W\nWAIT 999\n@B\nREAD D:?D:RETURN\nDATA 8")
    assert user.type("GOTO @B")[:2] == ["8", "RETURN without GOSUB (5)"]
    user.type("RUN")
    user.press("select")
    assert user.type("GOTO @B") == ["8", "3", "OK"]


def test_an_earlier_line_is_recalled_and_edited(tmp_path):
    user = User(tmp_path)
    user.type("?12", "?5")
    for button in ("up", "up", "left"):
        user.press(button)
    assert user.type("\b3+")[-3:] == ["?3+2", "5", "OK"]


def test_more_is_typed_ahead_than_the_queue_holds(tmp_path):
    line = ":".join(["A=A+1"] * 30)
    assert User(tmp_path).type(line, line, "?A", frames=6) == ["60", "OK"]


def test_the_prompt_shows_through_a_game_and_cont_puts_its_look_back(tmp_path):
    user = User(tmp_path, 'VISIBLE 0,0,1,1,1,1:COLOR 5:PNLTYPE "OFF":STOP:WAIT 99')

    def look():
        return [user.direct.machine[name] for name in ("visible", "plain_text", "panel")]

    user.type("RUN")
    assert look() == [63, 1, 2]
    user.type("CONT")
    assert look() == [60, 0, 0]


def test_the_picture_and_the_music_last(tmp_path):
    user = User(tmp_path)
    assert user.type('GPSET 3,4,9:BGMPLAY "C1"', "?GSPOIT(3,4);BGMCHK()") == ["91", "OK"]


def test_an_ordinary_run_is_taken_over(tmp_path):
    user = User(tmp_path, "A=4:STOP:PRINT A")
    session = Session(open_program(tmp_path / "game.bas", user.options), user.settings)
    assert session.advance() == "halted"
    user.direct = DirectSession.after(session)
    assert user.wait() == ["BREAK in 1", "OK"]
    assert user.type("A=A*2:CONT") == ["8", "OK"]


@pytest.mark.parametrize("hotkey", ["save_state", "load_state", "next_slot", "previous_slot"])
def test_the_hotkeys_for_states_say_that_there_are_none(tmp_path, monkeypatch, hotkey):
    monkeypatch.chdir(tmp_path)
    files = HotkeyFiles(User(tmp_path).direct)
    with pytest.raises(RetroError, match="there are none in direct mode"):
        getattr(files, hotkey)()
    assert files.slot == 1
    assert not list(tmp_path.glob("*.state"))


def test_a_long_typed_loop_leaves_no_translation_on_the_disk(tmp_path, monkeypatch):
    written = []
    monkeypatch.setattr(cache, "write", lambda key, data: written.append(key))
    user = User(tmp_path, engine="native")
    user.type("FOR I=0 TO 1 STEP 0:NEXT", frames=1)
    while not user.direct.machine.native.region_cycles and user.direct.machine.frames < 5000:
        user.wait(10)
    assert user.direct.machine.native.region_cycles
    assert not [key for key in written if key.startswith(("region", "BASIC"))]


def test_the_touch_keyboard_runs_the_program(tmp_path):
    user = User(tmp_path, "?7")
    user.wait()
    for x, y in [(215, 8), (240, 130)]:  # These are the function key RUN, and Enter.
        user.direct.machine.touch(x, y)
        rows = user.wait()
    assert rows == ["READY", "RUN", "7", "OK"]


def test_the_prompt_is_not_idle_while_a_slice_has_cut_a_frame_short(tmp_path, monkeypatch):
    monkeypatch.setattr("retrovm.session.pacing.MIN_CYCLES", 50)
    monkeypatch.setattr("retrovm.session.pacing.MAX_GROWTH", 1)
    user = User(tmp_path)
    user.wait()
    user.direct.machine.type("?6*7\n")
    while not user.direct.is_idle:
        user.direct.advance()
    assert user.direct.machine.text().split()[-2:] == ["42", "OK"]
