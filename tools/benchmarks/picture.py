"""How long it takes to compose a frame."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import figure, print_heading, print_row
from retrovm import Machine, load
from retrovm.devices.screens import VIDEO
from retrovm.memory import RAM_START, Memory
from retrovm.native.accelerated import accelerate
from retrovm.picture.composer import Composer

# Every layer of both screens is full, the maps scroll, and all sprites move. Some turn, too.
BUSY = """
PNLTYPE "OFF"
FOR S=0 TO 1:BGPAGE S:GPAGE S
 FOR L=0 TO 1:BGOFS L,5000,3000,9000
  FOR I=0 TO 4095:BGPUT L,I,I/64,RND(65536):NEXT
 NEXT
 FOR I=0 TO 200:GLINE RND(256),0,RND(256),191,RND(256):NEXT
NEXT
FOR I=0 TO 766:COLOR RND(16),RND(16):?CHR$(RND(256));:PNLSTR I%32,I/32,"X":NEXT
FOR I=0 TO 99
 SPSET I,I*4,I%16,I%2,0,I%4:SPHOME I,8,8:SPANIM I,4,5
 SPOFS I,RND(256),RND(192):SPOFS I,RND(256),RND(192),9000
 IF I<TURNING THEN SPANGLE I,27000,9000:SPSCALE I,150
NEXT
@READY
WAIT 9000
"""


def picture() -> None:
    """Composing both screens, in WebAssembly and in plain Python."""
    print_heading("Scene", "wasmtime, ms", "Python, ms")
    scenes: dict[str, Callable[[], Machine]] = {
        "The maze, while it is carved": _maze,
        "Every layer full, and 100 moving sprites": partial(_busy, turning=0),
        "The same, with 32 of them turning": partial(_busy, turning=32),
    }
    for name, start in scenes.items():
        fast = _seconds_a_frame(start(), 200, is_accelerated=True)
        slow = _seconds_a_frame(start(), 5, is_accelerated=False)
        print_row([name, figure(fast * 1000), figure(slow * 1000)])


def _maze() -> Machine:
    machine = load("maze")
    machine.run(60)
    return machine


def _busy(turning: int) -> Machine:
    with TemporaryDirectory() as folder:
        program = Path(folder, "busy.bas")
        program.write_text(f"TURNING={turning}{BUSY}")
        machine = load(program)
        machine.run(until="READY")
    return machine


def _seconds_a_frame(machine: Machine, frames: int, is_accelerated: bool) -> float:
    """The median processor time to take a copy of video memory and bring the picture up to date."""
    composer = Composer(Memory(RAM_START))
    draw = accelerate(composer, "draw")[0] if is_accelerated else composer.draw
    times = []
    for _ in range(frames):
        machine.run(1)
        began = time.thread_time()
        machine.memory.copy_to(VIDEO.start, len(VIDEO), composer.memory, VIDEO.start)
        draw()
        times.append(time.thread_time() - began)
    return statistics.median(times)
