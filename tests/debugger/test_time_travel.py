"""Every way of getting to a moment gives the same machine."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrovm import Debugger, Machine, assemble
from retrovm.formats import states
from retrovm.host import saved_runs
from retrovm.host.program import Program
from retrovm.host.saved_runs import SavedFile
from retrovm.input import BUTTON_NAMES, Controls
from retrovm.replay.script import Hold, pressing
from retrovm.session import history
from retrovm.session.session import Session, Settings

# Its path depends on buttons, edges, the stylus and random draws. It sometimes waits, and
# sometimes overshoots by several frames.
ROM = assemble("""
.var sum
.buffer heap, 40000
main: buttons pressed 3 mul add  released add  touch_x add  sum add  7 rnd add  set sum
      sum  9999 rnd 4 mul heap add  store
      sum 3 and if  mix  else  wait  endif
      sum 31 and not if  spend 900  endif
      jump main
mix:  sum 5 mod  begin  dup while  1 sub  repeat  drop ret
""")

holds = st.lists(
    st.builds(
        lambda start, length, controls: Hold(start, start + length, controls),
        st.integers(0, 20),
        st.integers(1, 9),
        st.sampled_from(BUTTON_NAMES).map(pressing)
        | st.builds(lambda x: Controls(touch=(x, 9), typed=(x,)), st.integers(0, 255)),
    ),
    max_size=6,
)
runs = st.builds(
    lambda seed, clock, holds: Settings(seed, clock=clock, holds=holds, recording=True),
    st.integers(0, 2**32 - 1),
    st.integers(20, 400),
    holds,
)
steps = st.integers(1, 600)


@pytest.fixture(autouse=True)
def crowded_history(monkeypatch):
    """So that these short runs make checkpoints, and thin them."""
    monkeypatch.setattr(history, "CHECKPOINT_SECONDS", 0.0002)
    monkeypatch.setattr(history, "SLOWDOWN", 1000)
    monkeypatch.setattr(history, "MAX_CHECKPOINTS", 5)


def boot(settings):
    return Session(Program.of_rom(ROM, Path()), settings).machine


def stepped(settings, count):
    machine = boot(settings)
    machine.step(count)
    return machine.snapshot()


@given(runs, steps)
def test_running_equals_stepping(settings, count):
    expected, machine = stepped(settings, count), boot(settings)
    machine.run(cycles=expected.cycles)
    assert machine.snapshot() == expected


@given(runs, steps, steps)
def test_back_and_forward(settings, count, back):
    debugger = Debugger(boot(settings))
    debugger.stepi(count + back)
    debugger.stepi(back, reverse=True)
    assert debugger.machine.snapshot() == stepped(settings, count)
    debugger.stepi(back)
    assert debugger.machine.snapshot() == stepped(settings, count + back)


@given(runs, steps, steps)
def test_a_state_file_from_mid_frame(settings, first, then):
    settings.holds.append(Hold(0, 500, pressing("a")))
    data = saved_runs.state_to_bytes(stepped(settings, first), ROM)
    machine = Machine(ROM)
    machine.restore(SavedFile(states.STATE, data, "state").unpack(ROM))
    machine.step(then)
    assert machine.snapshot() == stepped(settings, first + then)


@given(runs, steps, st.lists(st.integers(0, 4095), min_size=1))
def test_a_replay_of_live_play(settings, count, played):
    settings.holds = []
    session = Session(Program.of_rom(ROM, Path()), settings)
    session.machine.player = lambda: Controls(played[session.machine.frames % len(played)])
    session.machine.step(count)
    data = saved_runs.recording_to_bytes(session.recording("frames"), ROM)

    recording = SavedFile(states.RECORDING, data, "recording").unpack(ROM)
    replay = Session(
        Program.of_rom(ROM, Path()), Settings(0, replay=recording, ends_with_replay=True)
    )
    while not replay.advance():
        pass
    assert replay.machine.snapshot() == session.machine.snapshot()


@given(runs, st.integers(2, 40), st.integers(1, 40))
def test_rewinding(settings, frames, back):
    session, expected = Session(Program.of_rom(ROM, Path()), settings), boot(settings)
    past = session.keep_history()
    while session.machine.frames < frames:
        session.advance(1)
    past.rewind(back)
    expected.run(max(0, frames - back))
    assert session.machine.snapshot() == expected.snapshot()


@given(runs, steps, steps)
def test_an_edit_stays_part_of_the_past(settings, before, after):
    expected, debugger = boot(settings), Debugger(boot(settings))
    expected.step(before)
    expected["sum"] = 77
    expected.press("b", 2)
    expected.step(after)

    debugger.stepi(before + 50)
    debugger.press("x", 30)  # this future is dropped
    debugger.stepi(200)
    debugger.stepi(250, reverse=True)
    debugger.assign("sum", "77")
    debugger.press("b", 2)
    debugger.stepi(after)
    assert debugger.machine.snapshot() == expected.snapshot()
    debugger.restart()
    debugger.stepi(before + after)
    assert debugger.machine.snapshot() == expected.snapshot()


def test_history_keeps_to_its_size_and_loses_no_moment(monkeypatch):
    monkeypatch.setattr(history, "MAX_CHECKPOINTS", 1000)
    monkeypatch.setattr(history, "MAX_BYTES", 3 << 20)
    rom = assemble(".buffer heap, 400000\nmain: heap 400000 256 rnd fill  wait  jump main")
    debugger, expected = Debugger(Machine(rom)), Machine(rom)
    for _ in range(100):
        debugger.frame(6)
    assert 2 << 20 < debugger.history.size <= 3 << 20
    expected.run(cycles=1_000_000)
    debugger.history.seek(1_000_000)
    assert debugger.machine.snapshot() == expected.snapshot()
