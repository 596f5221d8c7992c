"""What a run loads before it shows anything, and how the sound follows."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from retrovm import assemble
from retrovm.host.program import Program
from retrovm.session.session import Session, Settings
from retrovm.session.synth import Synth
from retrovm.window.audio import Audio

from support import ROOT
from support.screens import MAZE

NEVER_NEEDED = {
    *["bs4", "prompt_toolkit", "pygls", "tqdm", "zxingcpp"],
    *["retrovm.assembler", "retrovm.basic", "retrovm.debugger", "retrovm.session.direct"],
    *["retrovm.session.synth", "retrovm.sound", "retrovm.web"],
}
HEADLESS = """
import sys
from retrovm.cli.main import retrovm

assert retrovm() == 0
print(*sys.modules, file=sys.stderr)
"""
AT_FIRST_PICTURE = """
import gc, os, sys
from retrovm.cli.main import retrovm
from retrovm.window.console import Console

def draw(console, draw=Console._draw):
    draw(console)
    print(console.playback.session.machine.frames, gc.isenabled(), *sys.modules, flush=True)
    os._exit(0)

Console._draw = draw
retrovm()
"""


def test_a_headless_run_imports_only_what_it_needs():
    command = [sys.executable, "-c", HEADLESS, MAZE, "--headless", "--until", "done"]
    result = subprocess.run(command, cwd=ROOT, text=True, capture_output=True, check=True)
    loaded = set(result.stderr.split())
    assert "retrovm.machine" in loaded
    assert loaded & (NEVER_NEEDED | {"numpy", "PIL", "pyglet", "retrovm.picture"}) == set()


def test_the_first_picture_follows_a_frame_and_imports_only_what_it_needs(launch):
    status, output, errors = launch("-c", AT_FIRST_PICTURE, MAZE, "--seed", 1).finish()
    assert (status, errors) == (0, "")
    frame, is_collecting, *loaded = output.split()
    assert int(frame) >= 1 and is_collecting == "True"
    assert "pyglet.window" in loaded
    unwanted = NEVER_NEEDED | {"pyglet.image", "pyglet.media", "retrovm.window.viewers"}
    assert set(loaded) & unwanted == set()


@pytest.mark.parametrize("opening", ["5 0 127 64 sys beep", "0 3 127 sys play_song"])
def test_a_sound_of_the_first_frame_is_heard_from_its_start(tmp_path, monkeypatch, opening):
    heard = []
    speaker = SimpleNamespace(play=heard.append)
    monkeypatch.setitem(
        sys.modules, "retrovm.window.speaker", SimpleNamespace(Speaker=lambda: speaker)
    )
    rom = assemble(f"{opening}\nloop: wait jump loop")
    session = Session(Program.of_rom(rom, tmp_path / "a.asm"), Settings(seed=1))
    audio, from_power_on, wanted = Audio(session), Synth(session.machine.memory), []
    for frame in range(30):
        session.advance(1)
        wanted.append(from_power_on.frame())
        audio.play(1, paused=False)
        if frame == 0:
            audio.go_on_opening()
    assert np.any(wanted)
    assert np.array_equal(heard, wanted[:-1])
