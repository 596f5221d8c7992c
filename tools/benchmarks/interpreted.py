"""The interpreter and the start of a process, beside py65; and the debugger's overhead."""

import statistics
import subprocess
import sys

from py65.devices.mpu6502 import MPU

from benchmarks.measuring import RUNS, median, seconds
from retrovm import Debugger, Machine, assemble, load


def count_instructions(machine: Machine, label: str) -> int:
    goal, count = machine.rom.map.label(label), 0
    while machine.cpu.pc != goal:
        machine.step()
        count += 1
    return count


def interpreter() -> None:
    """Instructions a second: the maze ROM, and a 6502 summing a table in py65."""
    instructions = count_instructions(load("maze", seed=1, engine="python"), "done")
    machines = [load("maze", seed=1, engine="python") for _ in range(RUNS)]
    ours = instructions / median(lambda: machines.pop().run(until="done"))

    cpu, steps = MPU(), 500_000
    # loop: CLC; ADC $0300,X; STA $10; INX; BNE loop; JMP loop
    cpu.memory[:12] = [0x18, 0x7D, 0x00, 0x03, 0x85, 0x10, 0xE8, 0xD0, 0xF7, 0x4C, 0x00, 0x00]

    def run_py65() -> None:
        step = cpu.step
        for _ in range(steps):
            step()

    theirs = steps / median(run_py65)
    print(f"interpreter  {ours / 1e6:.1f} million instructions a second")
    print(f"py65         {theirs / 1e6:.1f} million; ratio {ours / theirs:.1f}")


def start_up() -> None:
    """A whole process that runs one frame, beside one that only imports py65."""

    def process(*arguments: str) -> float:
        command = [sys.executable, *arguments]
        return median(lambda: subprocess.run(command, check=True, capture_output=True), 9)

    ours = process("-m", "retrovm", "maze", "--headless", "--frames", "1")
    theirs = process("-c", "import py65.monitor")
    print(f"one frame    {ours:.3f} s")
    print(f"py65         {theirs:.3f} s; ratio {ours / theirs:.1f}")


# It never waits, and scatters writes over 2 MB of RAM: 3 MB of memory with the hardware.
BUSY = """
.buffer heap, 0x200000
main: 1000 rnd  0x7FFFF rnd 4 mul heap add  store
      20 begin  1 sub  dup not until drop  jump main
unused: halt
"""


def debugger() -> None:
    """Ten minutes of a busy ROM under the debugger, on the interpreter."""
    rom = assemble(BUSY)
    plain, watched = Machine(rom, engine="python"), Debugger(Machine(rom, engine="python"))
    watched.add_breakpoint("unused")
    ratios = [
        seconds(lambda: watched.frame(120)) / seconds(lambda: plain.run(120)) for _ in range(RUNS)
    ]
    print(f"with history and an idle breakpoint: {statistics.median(ratios):.2f} of the time")

    watched.frame(36_000 - watched.machine.frames)
    print(f"history      {watched.history.size / 1e6:.0f} MB")
    times = []
    for _ in range(20):
        times.append(seconds(lambda: watched.step(reverse=True)))
        watched.history.seek(watched.machine.cycles - 30 * rom.clock)
    print(f"reverse step {statistics.median(times):.3f} s, at most {max(times):.3f} s")
