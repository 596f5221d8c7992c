"""The Code view without a display: its moves, its breakpoints and its picture."""

import sys
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image, ImageColor

from retrovm import assemble, load
from retrovm.debugger.code_view import code_view
from retrovm.debugger.debugger import Debugger
from retrovm.host.program import Program
from retrovm.input import BUTTON_BITS
from retrovm.session.session import Session, Settings
from retrovm.symbols import SourceMap
from retrovm.window import keymap
from retrovm.window.audio import Audio
from retrovm.window.code import buttons, style
from retrovm.window.code.calls import changed_variables
from retrovm.window.code.control import NO_PROGRAM, CodeControl
from retrovm.window.code.stack import kept_cells
from retrovm.window.code.tab import CodeTab
from retrovm.window.hotkeys import CODE_HOTKEYS
from retrovm.window.layout import Rect
from retrovm.window.places import HostKey
from retrovm.window.playback import Playback
from retrovm.window.runner import TICK_SECONDS, FrameRunner
from retrovm.window.theme import LIT
from retrovm.window.viewers.view import CORAL

from support import ROOT, prompt_user

TALL, WIDE = (592, 460), (1200, 250)
BOUNCE = (ROOT / "examples" / "bounce.asm").read_text(encoding="utf-8")
SUMS = """.var total, presses
main:
    2 3 plus  total add set total
    pressed BUTTON_A and if  presses 1 add set presses  endif
    wait  jump main
plus: ( a b -- sum )
    add ret
"""
PERIOD = HostKey(60, "period", "period")


class User:
    """Takes the window's turns as the console does, on a clock of its own."""

    def __init__(self, session, size=TALL):
        self.now, self.size, self.on_jump = 0.0, size, Mock()
        session.keep_history()
        self.playback = Playback(session, keymap.parse("", ""))
        self.playback.direct = None if isinstance(session, Session) else session
        self.playback.runner = FrameRunner(session, lambda: self.now)
        self.control = CodeControl(self.playback, self.on_jump, lambda: self.now)
        self.tab = CodeTab(self.control, self.playback.key_label)
        self.tab.is_shown = True
        self.picture()

    @property
    def machine(self):
        return self.playback.session.machine

    @property
    def word(self):
        self.picture()
        source, line, column, length = self.tab.view.calls[self.tab.selected_call].word
        return self.machine.rom.map.lines(source)[line - 1][column - 1 :][:length]

    @property
    def line(self):
        self.picture()
        return self.tab.view.calls[0].word.line

    def turns(self, count=1):
        playback = self.playback
        for _ in range(count):
            self.now += TICK_SECONDS * 1.0001
            self.machine.set_player(playback.latch.sample)
            self.control.before_frames()
            playback.runner.speed = 0 if playback.paused or self.control.is_moving else 1
            self.control.after_frames(playback.runner.run())

    def press(self, *names):
        for name in names:
            self.control.press(name)
            self.turns()

    def tap_a(self):
        self.playback.latch.hold("test", BUTTON_BITS["a"])
        self.playback.latch.hold("test", 0)

    def picture(self):
        return np.asarray(self.tab.draw(self.size, None))

    def shows(self, colour, part):
        picture, box = self.picture(), getattr(self.tab.layout, part)
        pixels = picture[box.y : box.y + box.height, box.x : box.x + box.width]
        return bool((pixels == ImageColor.getrgb(colour)).all(axis=2).any())

    def click_row(self, part, row):
        self.picture()
        box = getattr(self.tab.layout, part)
        self.tab.click(box.x + 40, box.y + 21 + style.ROW * row)

    def click_line(self, line):
        self.picture()
        self.click_row("source", line - 1 - self.tab.source.first_row)


def program(source, name="game.asm"):
    return Program.of_rom(assemble(source), ROOT / name)


def user_of(source, size=TALL, **settings):
    return User(Session(program(source), Settings(seed=1, **settings)), size)


@pytest.mark.parametrize("size", [TALL, WIDE, (592, 220)], ids=str)
def test_a_click_on_the_missing_wall_lands_on_the_line_that_erased_it(size):
    user = user_of(BOUNCE, size)
    user.turns(12)
    assert user.tab.click_screen(11 * 8 + 4, 4)
    user.turns(5)
    assert (user.line, user.word, user.playback.paused) == (17, "storeb", True)
    assert user.control.message == "This word changes top[11,0] from 225 '●' to 32 ' '"
    assert [(call.routine, call.word.line) for call in user.tab.view.calls] == [
        ("plot", 17),
        ("loop", 10),
    ]
    assert ("x", "11") in [variable[:2] for variable in user.tab.view.variables]
    assert user.shows(LIT, "source")


def test_words_go_forward_and_back_and_the_stack_shows_what_moved():
    user = user_of(SUMS)
    seen = []
    for name in ["word"] * 4 + ["word_back"] * 4:
        user.press(name)
        seen.append((user.word, user.machine.stack))
    forward = [("3", [2]), ("plus", [2, 3]), ("add", [2, 3]), ("ret", [5])]
    assert seen == [*forward, *forward[-2::-1], ("2", [])]

    moved = []
    for _ in range(4):
        user.press("word")
        user.picture()
        user.turns(30)
        moved.append((user.shows(style.GREEN, "stack"), user.shows(CORAL, "stack")))
    assert moved == [(True, False), (True, False), (False, False), (True, True)]


@pytest.mark.parametrize(
    ("words", "kept"),
    [("0 16 and", 1), ("1 1 mul", 1), ("4 5 abs", 2), ("4 4 dup", 3), ("4 4 own", 3)],
)
def test_a_cell_that_gives_way_to_an_equal_one_is_popped_and_pushed(words, kept):
    user = user_of(f"main: 9 {words} halt\nown: ( a b -- n ) add ret")
    user.press("word", "word", "word")
    for name in ("word", "word_back"):
        user.press(name)
        user.picture()
        assert kept_cells(user.tab.before, user.tab.view) == kept
        if kept < 3:
            user.turns(30)
            assert user.shows(style.GREEN, "stack") and user.shows(CORAL, "stack")


def test_a_name_that_does_not_fit_ends_in_dots():
    def written(text, width):
        image = Image.new("RGB", (200, 8))
        style.write_close(image, Rect(0, 0, width, 8), text, LIT)
        return image

    room = written("trail_le..", 200).getbbox()[2]
    assert written("trail_length_so_far", room) == written("trail_le..", 200)


def test_the_buttons_step_by_lines_and_frames():
    user = user_of(SUMS)

    def click(name):
        row = user.tab.layout.buttons
        user.tab.click(*buttons.BOXES[name].moved(row.x, row.y).centre)
        user.turns()
        return user.line, user.machine.frames

    assert buttons.BOXES.keys() == {*CODE_HOTKEYS, "pause"}
    assert [click("over"), click("line_back"), click("line")] == [(4, 0), (7, 0), (4, 0)]
    assert [click("frame"), click("frame"), click("frame_back")] == [(5, 1), (5, 2), (5, 1)]
    changed = changed_variables(user.tab.before, user.tab.view, 0)
    assert [variable[:2] for variable in changed] == [("total", "5")]


def test_a_changed_variable_is_brought_into_sight_and_not_taken_for_its_namesake():
    names = ", ".join(f"v{number}" for number in range(50))
    user = user_of(f".var y = 5, {names}\nmain: .var .y\n  1 drop\n  9 set v49\n  halt")
    user.press("line")
    assert not user.shows(style.GREEN, "variables")
    user.press("line")
    assert user.shows(style.GREEN, "variables")


def test_a_click_on_a_call_shows_its_word():
    user = user_of(SUMS)
    user.press("line")
    user.click_row("calls", 1)
    assert user.word == "plus"


def test_slow_motion_keeps_its_pace_until_the_pause_key():
    user = user_of("main: " + "1 drop\n" * 20 + "jump main")
    user.press("slow_motion")
    user.turns(100)  # At two words a second, the fourth begins after a second and a half.
    assert (user.line, user.word) == (3, "1")
    user.press("pause")
    user.turns(100)
    assert (user.line, user.word, user.control.slow_speed) == (3, "1", 0)


def test_a_held_key_repeats_after_a_while():
    user = user_of("main: " + "1 drop\n" * 50 + "jump main")
    user.press(user.playback.keyboard.press(PERIOD).name)
    user.turns(15)
    assert user.line == 1
    user.turns(45)
    user.playback.keyboard.release(PERIOD.code)
    line = user.line
    user.turns(30)
    assert user.line == line > 3


def test_a_step_key_types_unless_the_machine_is_stopped():
    keyboard = user_of(SUMS).playback.keyboard
    keyboard.rom_wants_text = True
    assert keyboard.press(PERIOD) is None
    keyboard.release(PERIOD.code)
    keyboard.is_machine_stopped = True
    assert keyboard.press(PERIOD).name == "word"


def test_a_breakpoint_stops_the_game_each_time_but_only_while_it_is_shown():
    user = user_of(SUMS)
    user.turns(3)
    user.click_line(7)
    assert user.shows(style.RED, "source")
    for frame in (3, 4):
        user.turns(5)
        assert (user.line, user.machine.frames, user.playback.paused) == (7, frame, True)
        user.control.press("pause")
    user.tab.is_shown = False
    user.turns(5)
    assert user.machine.frames == 9
    user.tab.is_shown = True
    user.click_line(7)
    user.turns(5)
    assert user.machine.frames == 14


def test_breakpoints_outlive_a_reset_and_a_new_build_but_not_another_program():
    user = user_of(SUMS)
    session = user.playback.session
    user.click_line(3)
    for restart, line in [(session.reset, 3), (lambda: session.reload(program("\n" + SUMS)), 4)]:
        restart()
        user.playback.note_restart()
        user.turns(5)
        assert (user.line, user.machine.frames, user.playback.paused) == (line, 0, True)
    session.open(program(SUMS, "other.asm"), Settings(seed=1))
    user.playback.note_restart()
    user.turns(5)
    assert user.machine.frames == 5


@pytest.mark.parametrize(("is_new_input", "presses"), [(False, 2), (True, 1)])
def test_playing_on_replays_the_input_until_there_is_new_input(is_new_input, presses):
    user = user_of(SUMS, recording=True)
    for _ in range(2):
        user.turns(3)
        user.tap_a()
    user.turns(3)
    user.press(*["frame_back"] * 8)
    assert (user.machine["presses"], user.on_jump.call_count) == (0, 8)
    if is_new_input:
        user.tap_a()
    user.press("pause")
    user.turns(20)
    assert user.machine["presses"] == presses

    recording = user.playback.session.recording("frames")
    again = Session(program(SUMS), Settings(seed=1, replay=recording, ends_with_replay=True))
    while not again.advance():
        pass
    assert again.machine.snapshot().memory == user.machine.snapshot().memory


@pytest.mark.parametrize("look", [["word_back"], ["frame_back"] * 6 + ["word"]])
def test_a_look_at_the_past_does_not_cut_a_recorded_fault_off(look):
    source = "main: wait  pressed BUTTON_A and if  1 0 div drop  endif  jump main"
    user = user_of(source, recording=True)
    user.turns(9)
    user.tap_a()
    user.turns(3)
    fault = "fault", user.machine.frames, user.machine.cycles
    user.press(*look)
    assert not user.machine.ending

    recording = user.playback.session.recording("frames")
    again = Session(program(source), Settings(seed=1, replay=recording, ends_with_replay=True))
    while not (status := again.advance()):
        pass
    assert (status, again.machine.frames, again.machine.cycles) == fault


def test_a_recording_ends_where_a_rewind_dropped_the_future():
    user = user_of(SUMS, recording=True)
    user.turns(20)
    user.press("frame_back")
    assert user.playback.session.recording("frames").frames == 20
    user.playback.session.rewind(9)
    assert user.playback.session.recording("frames").frames == 10


def test_no_sound_of_another_moment_is_played_after_going_back(monkeypatch):
    speaker = Mock()
    stand_in = SimpleNamespace(Speaker=lambda: speaker)
    monkeypatch.setitem(sys.modules, "retrovm.window.speaker", stand_in)
    user = user_of("main: 0 0 127 64 sys beep\nloop: wait jump loop")
    audio = Audio(user.playback.session)
    user.on_jump.side_effect = audio.note_jump

    def is_heard():
        speaker.reset_mock()
        audio.play(2, paused=False)
        return any(call.args[0].any() for call in speaker.play.call_args_list)

    user.turns(5)
    audio.go_on_opening()
    assert is_heard()
    user.press("frame_back")
    assert not is_heard()
    audio.play_on()
    assert not is_heard() and speaker.play.called


def test_going_back_after_a_replay_of_input_does_not_start_it_again():
    user = user_of(SUMS, is_watched=True)
    user.turns(10)
    user.playback.session.reload(program("\n" + SUMS))
    user.playback.session.replay_input()
    user.turns(1)
    user.press("frame_back", "frame_back")
    user.turns(3)
    assert user.machine.frames == 8


@pytest.mark.parametrize(
    ("settings", "status"), [({"until": "plus"}, "until"), ({"frames": 2}, "frames")]
)
def test_steps_end_the_run_where_playing_would(settings, status):
    user = user_of(SUMS, **settings)
    user.press("word", "word_back")
    assert user.playback.runner.finished is None
    user.press(*["frame"] * settings.get("frames", 1))
    assert user.playback.runner.finished == status


def test_a_breakpoint_does_not_end_a_run_that_has_until():
    user = user_of(SUMS + "never: halt", until="never")
    user.click_line(7)
    user.turns(3)
    assert (user.line, user.playback.runner.finished) == (7, None)


def test_the_pause_key_interrupts_a_move_that_never_ends():
    user = user_of("main:\n    spin\n    halt\nspin: wait jump spin")
    user.press("over")
    user.turns(9)
    assert user.control.is_busy and user.machine.frames == 11  # It keeps to real time.
    user.press("pause")
    assert (user.control.is_busy, user.control.message) == (False, "Interrupted")


def test_it_steps_back_from_a_fault():
    user = user_of("main: 7 0 div halt")
    user.turns(2)
    assert user.word == "div" and user.shows(CORAL, "status")
    user.press("word_back")
    assert (user.word, user.machine.ending, user.machine.stack) == ("0", None, [7])


def test_the_touch_screen_is_touched_unless_the_machine_is_stopped():
    user = user_of(SUMS)
    assert not user.tab.click_screen(5, 200)
    user.press("pause")
    assert user.tab.click_screen(5, 200)
    user.turns(3)
    assert user.control.is_error and user.shows(CORAL, "status") and user.playback.paused


def test_it_only_looks_while_another_debugger_is_in_charge():
    user = user_of(SUMS)
    user.playback.runner.debugger_runs_frames = user.playback.paused = True
    user.press("word")
    assert "in charge" in user.control.message and user.machine.cycles == 0
    user.machine.step()
    assert user.tab.has_changed() and user.word == "3"


def test_a_playing_game_is_drawn_only_a_few_times_a_second():
    user, pictures = user_of(SUMS), 0
    for _ in range(60):
        user.turns()
        if user.tab.has_changed():
            pictures += 1
            assert not user.shows(LIT, "source")
    assert 2 <= pictures <= 4


def test_the_source_follows_the_word_down_and_along_but_can_be_scrolled():
    far = "\t" * 30 + "7 " * 40 + "halt"
    user = user_of("main: jump far" + "\n" * 200 + f"far: {far}" + "\n" * 99 + "halt")
    user.turns(1)
    assert user.word == "halt" and user.shows(LIT, "source")
    box = user.tab.layout.source
    text = user.picture()[box.y : box.y + box.height, box.x + 45 : box.x + box.width]
    assert (text == ImageColor.getrgb(LIT)).all(axis=2).sum() > 200
    user.tab.scroll(*box.centre, -60)
    user.turns(60)
    assert not user.shows(LIT, "source")


def test_another_file_can_be_chosen_and_given_a_breakpoint():
    user = user_of(BOUNCE)
    lines = user.machine.rom.map.lines(1)
    user.click_row("source", -1)
    user.click_row("source", 1)
    user.click_line(1)
    assert user.control.message == "there is no code at library/console.asm:1"
    line = 1 + next(n for n, text in enumerate(lines) if text.startswith("cell:"))
    user.tab.scroll(*user.tab.layout.source.centre, line - 3)
    user.click_line(line)
    user.turns(3)
    assert user.playback.paused and user.machine.cpu.pc == user.machine.rom.map.label("cell")


def test_a_rom_without_source_steps_by_instructions():
    rom = assemble("main: 1 2 add halt")
    session = Session(
        Program.of_rom(replace(rom, map=SourceMap()), ROOT / "bare.rom"), Settings(seed=1)
    )
    user = User(session)
    user.press("word", "word")
    user.click_row("source", 0)
    assert (user.machine.stack, user.tab.view.instruction) == ([1, 2], "add")


def test_a_macros_word_is_shown_though_it_is_written_far_away():
    user = user_of(".macro twice\n  dup add\n.endmacro" + "\n" * 99 + "main: 4 twice halt")
    user.press("word", "word")
    assert user.word == "twice" and user.machine.stack == [4, 4]
    heading = user.picture()[user.tab.layout.source.y + 2]
    marked = (heading == ImageColor.getrgb(LIT)).all(axis=1).sum()
    assert marked // 8 == len("add")


# BASIC, from its prompt


def at_prompt(folder, listing):
    user = User(prompt_user.User(folder, listing).direct)
    user.turns(3)
    return user


def enter(user, line):
    user.machine.type(line + "\n")
    user.turns(20)


def test_a_program_is_stepped_from_the_prompt_and_keeps_its_breakpoints(tmp_path):
    user = at_prompt(tmp_path, "A=1:B=2\nC=3\n")
    user.press("word")
    assert user.control.message == NO_PROGRAM and not user.playback.paused
    enter(user, "RUN")
    user.click_line(2)
    enter(user, "RUN")
    assert user.word == "C=3" and user.playback.paused
    user.press("word_back")
    assert user.word == "B=2"
    user.press("pause")
    user.turns(3)
    user.press("pause")
    user.turns(9)
    assert user.playback.direct.is_at_prompt


def test_an_error_waits_to_be_looked_into_before_the_prompt_comes(tmp_path):
    user = at_prompt(tmp_path, "A=0\nB=1/A\n")
    enter(user, "RUN")
    assert user.word == "B=1/A" and "Division by zero" in user.tab.view.error
    user.press("pause")
    user.turns(9)
    assert "Division by zero (2)" in user.machine.text()


def test_a_step_over_a_command_that_the_prompt_obeys_does_not_skip_it(tmp_path):
    user = at_prompt(tmp_path, "VSYNC 60\nCLEAR\nA=1\n")
    enter(user, "Z=5")
    enter(user, "RUN")
    user.press("line")
    user.turns(60)
    assert user.word == "CLEAR"
    user.press("line")
    assert user.word == "A=1"
    user.press("pause")
    enter(user, "?Z+100")
    assert "?Z+100\n100" in user.machine.text()


def test_going_over_a_save_again_does_not_write_it_again(tmp_path):
    user = at_prompt(tmp_path, 'VSYNC 30\nMEM$="A":SAVE "MEM:SCORE"\n@L:VSYNC 1:GOTO @L\n')
    enter(user, "RUN")
    user.turns(40)
    [save] = (tmp_path / "saves").rglob("*SCORE*")
    save.unlink()
    frames = user.machine.frames
    user.press(*["frame_back"] * 50, "pause")
    user.turns(60)
    assert user.machine.frames > frames and not save.exists()


def test_the_walk_through_the_maze_in_the_manual():
    machine = load("maze", seed=1)
    debugger = Debugger(machine)
    debugger.toggle_breakpoint(0, machine.rom.map.lines(0).index("maze: ( -- finished )") + 1)
    debugger.resume(3)
    start = machine.cycles
    assert machine.read("trail", machine["trail_length"]) == b"RD"
    debugger.word()
    assert [(cell.name, cell.value) for cell in code_view(debugger).stack] == [("start_x", 17)]
    tops, words = set(), 1
    while (words := words + 1) and debugger.word().reason == "step":
        view = code_view(debugger)
        tops.update((view.calls[0].routine, cell.name) for cell in view.stack[-1:])
    assert {("path", "direction"), ("choice", "flag")} <= tops
    assert (machine.read("trail", machine["trail_length"]), machine["y"]) == (b"RDD", 3)
    debugger.word(words, reverse=True)
    assert (machine.cycles, machine["y"]) == (start, 1)
