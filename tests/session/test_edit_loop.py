"""Input that is replayed on a new build, and the meter."""

from datetime import datetime
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import ImageColor

from retrovm import RetroError, assemble
from retrovm.devices.host import Host
from retrovm.host.program import Program
from retrovm.session.session import Session, Settings
from retrovm.window.layout import BODY, LAYOUTS
from retrovm.window.meter import ALARM, Meter, Reading

from support import boot, cli
from support.screens import COUNTER, shows

# Each press of A adds to a score that is loaded at the start, and saves it.
GAME = """
.var score, luck, second
main:
    1000000 rnd set luck
    sys date_and_time set second  drop drop drop drop drop
    "MEM:SCORE" sys load_file if  mem_text loadb set score  endif
again:
    pressed BUTTON_A and if
        score STEP add set score
        score mem_text storeb  1 set mem_length  "MEM:SCORE" sys save_file drop
    endif
    wait  jump again
"""


def game(step):
    return Program.of_rom(assemble(GAME.replace("STEP", str(step))), Path("game.asm"))


def play(session, presses):
    for _ in range(presses):
        session.machine.press("a", after=3)
        session.machine.run(10)


def replay(session):
    session.replay_input()
    while session.is_catching_up:
        session.catch_up()
    return session.machine


@pytest.fixture
def host():
    return Mock(wraps=Host())


@pytest.fixture
def session(host, monkeypatch):
    monkeypatch.setattr("retrovm.session.session.host_for", lambda *_: host)
    settings = Settings(seed=7, is_watched=True)
    session = Session(game(1), settings)
    session.keep_history()
    return session


@pytest.mark.parametrize("saved", [None, 50])
def test_a_new_build_comes_back_to_the_same_moment(session, host, saved):
    if saved:
        host.write("MEM", "SCORE", bytes([saved]))
    start = saved or 0
    play(session, 3)
    luck = session.machine["luck"]
    host.now.return_value = datetime(2020, 1, 1, 1, 1, 33)
    host.write.reset_mock()
    for step in (2, 5):
        session.reload(game(step))
        machine = replay(session)
        assert (machine.frames, machine["luck"], machine["second"]) == (30, luck, 0)
        assert machine["score"] == start + 3 * step
    host.write.assert_not_called()
    play(session, 1)
    assert host.read("MEM", "SCORE") == bytes([start + 20])


def test_the_input_outlives_a_second_save_and_a_build_that_faults(session):
    play(session, 3)
    session.reload(game(2))
    session.machine.run(4)
    session.reload(game("1 0 div"))
    assert replay(session).ending == "fault"
    session.reload(game(4))
    assert replay(session)["score"] == 12


def test_input_that_was_rewound_is_not_replayed(session, host):
    play(session, 3)
    session.reload(game(2))
    replay(session)
    session.rewind(20)
    play(session, 1)
    assert host.read("MEM", "SCORE") == bytes([4])
    session.reload(game(3))
    assert (replay(session).frames, session.machine["score"]) == (20, 6)


def test_a_run_from_a_state_has_no_input_to_replay(session):
    play(session, 1)
    session.resume(session.machine.snapshot())
    session.reload(game(2))
    with pytest.raises(RetroError, match="no input to replay"):
        session.replay_input()


def test_a_recording_is_tried_on_a_changed_program(tmp_path):
    source, recording, saves = tmp_path / "a.bas", tmp_path / "a.rec", tmp_path / "saves"
    program = '@A\nIF BTRIG() THEN ?"OLD";RND(9999):SAVE "MEM:A"\nVSYNC 1:GOTO @A'
    source.write_text(program)
    presses = ("--press", "5:a", "--press", "9:b", "--frames", 20)
    old = cli(source, "--headless", *presses, "--record", recording).out
    source.write_text(program.replace("OLD", "NEW"))
    tried = cli(source, "--headless", "--replay-input", recording, "--saves", saves)
    assert old.count("OLD") == 2
    assert tried == (0, old.replace("OLD", "NEW"), "")
    assert not list(saves.glob("*.PTC"))
    assert cli(source, "--json", "--replay-input", recording).json["frames"] == 20
    assert cli(source, "--headless", "--replay", recording).out == old


def test_input_that_cannot_be_tried_is_refused(tmp_path):
    state, plain, late = (tmp_path / name for name in ("a.state", "a.rec", "b.rec"))
    cli("maze", "--json", "--frames", 2, "--save-state", state, "--record", plain)
    cli("maze", "--json", "--frames", 2, "--load-state", state, "--record", late)
    for options, cause in [
        ((late,), "begins from a state"),
        ((state,), "recording"),
        ((plain, "--replay", plain), "needs a program"),
        ((plain, "--press", "1:a"), "scripted input"),
        ((plain, "--record", plain), "a.rec"),
    ]:
        result = cli("maze", "--json", "--replay-input", *options)
        assert result.status == 2 and cause in result.err


@pytest.mark.parametrize("option", ["--watch", "--keep-place"])
def test_the_window_replays(launch, tmp_path, option):
    source = tmp_path / "count.asm"
    source.write_text(COUNTER)
    app = launch("-m", "retrovm", "count.asm", option, "--seed", 1).opened()
    for digit in (1, 2):
        app.xdotool("key", "z")
        shows(app, digit)
    source.write_text(COUNTER.replace("count 1 add", "count 3 add"))
    if option == "--watch":
        shows(app, 0)
        app.xdotool("key", "Home")
    shows(app, 6)


# The meter


@pytest.mark.parametrize("engine", ["python", "native"])
def test_the_meter_misses_no_frame(engine):
    machine = boot(
        """main: spend 3450
            frame 20 eq if  spend 5000  endif
            frame 50 eq if  spend 7000  endif
            wait  jump main""",
        clock=10_000,
        engine=engine,
    )
    meter, readings = Meter(machine), []
    for frames in (15, 15, 15, 7, 59, 10):
        machine.run(frames)
        readings.append(meter.reading)
    over = Reading(100, is_overrun=True)
    assert readings == [Reading(35), Reading(85), Reading(35), over, over, Reading(35)]


@pytest.mark.parametrize("before", ["", "wait wait"])
def test_a_long_computation_has_no_frame_to_miss(before):
    source = f"main: {before} busy: frame 90 lt jnz busy  idle: wait  jump idle"
    machine = boot(source, clock=10_000)
    meter, readings = Meter(machine), []
    for _ in range(150):
        machine.run(1)
        readings.append(meter.reading)
    assert readings[80] == Reading(100)
    assert not any(reading.is_overrun for reading in readings)


@pytest.mark.parametrize("layout", [layout for pair in LAYOUTS.values() for layout in pair])
def test_the_meter_covers_no_screen_or_button(layout):
    taken = np.zeros((layout.height, layout.width), bool)
    for x, y, width, height in [layout.top, layout.bottom, *dict(layout.buttons).values()]:
        taken[y : y + height, x : x + width] = True
    x, y, width, height = layout.meter
    assert (~taken[y : y + height, x : x + width]).sum() == width * height


def test_an_overrun_shows_though_the_screens_stand_still(launch, tmp_path):
    (tmp_path / "a.asm").write_text(
        "main: buttons if  200  work: 1 sub  dup jnz work  drop  endif  wait  jump main"
    )
    app = launch("-m", "retrovm", "a.asm", "--clock", 1000).opened()

    def is_red():
        return tuple(app.pixels()[2 * BODY.meter.y, 2 * BODY.meter.x]) == ImageColor.getrgb(ALARM)

    assert not is_red()
    app.xdotool("keydown", "z")
    app.wait(is_red)
    app.xdotool("keyup", "z")
    app.wait(lambda: not is_red())


def test_going_back_into_a_long_computation_misses_no_frame():
    machine = boot("main: frame 90 lt jnz main  idle: wait  jump idle", clock=10_000)
    meter = Meter(machine)
    machine.run(80)
    computing = machine.snapshot()
    machine.run(30)
    machine.restore(computing)
    machine.run(30)
    assert not meter.reading.is_overrun


def test_the_meter_has_a_reading_after_frames_that_it_did_not_see():
    machine = boot("main: spend 3450  wait  jump main", clock=10_000)
    meter = Meter(machine)
    with machine.unobserved():
        machine.run(40)
    meter.note_unseen_frames()
    assert meter.reading == Reading(35)
