"""The interpreter beside py65, and the debugger's overhead."""

import statistics

from py65.devices.mpu6502 import MPU

from benchmarks.measuring import RUNS, figure, median, print_heading, print_row, seconds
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
    print_heading("Interpreter", "Millions of instructions a second")
    print_row(["retrovm, `--engine python`", figure(ours / 1e6)])
    print_row(["py65", figure(theirs / 1e6)])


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
    print_heading("Measure", "")
    overhead = f"{statistics.median(ratios):.2f}"
    print_row(["Time with history and an idle breakpoint, against a plain run", overhead])

    watched.frame(36_000 - watched.machine.frames)
    print_row(["History", f"{watched.history.size / 1e6:.0f} MB"])
    times = []
    for _ in range(20):
        times.append(seconds(lambda: watched.step(reverse=True)))
        watched.history.seek(watched.machine.cycles - 30 * rom.clock)
    taken = f"{statistics.median(times):.2f} s; the slowest {max(times):.2f} s"
    print_row(["`reverse-step` at 20 points in the last ten seconds", taken])
