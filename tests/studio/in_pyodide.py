"""Runs under Pyodide, and prints what test_engine.py compares with the desktop."""

import json
from hashlib import sha256

import js

from retrovm import Machine
from retrovm.host.program import open_program
from retrovm.session.synth import Synth

maze_rom, firefly_rom = (open_program(f"/roms/{name}.rom").rom for name in ("maze", "firefly"))
found = {}

maze, firefly = Machine(maze_rom, seed=1), Machine(firefly_rom, seed=1)
firefly.avoid_pauses()
for _ in range(30):
    maze.run(until="dig")
    firefly.run(1)
found["share of module"] = firefly.native.module_cycles / firefly.cycles
found["after turns"] = [[m.cycles, sha256(m.memory.view).hexdigest()] for m in (maze, firefly)]

firefly = Machine(firefly_rom, seed=1)
synth, sound = Synth(firefly.memory), b""
for _ in range(60):
    firefly.run(1)
    sound += synth.frame_bytes()
found["sound"] = [synth.keeps_up, sha256(sound).hexdigest()]

instances, heap_bytes = js.instances, js.heapBytes()
machines = [Machine(firefly_rom) for _ in range(40)]
for machine in machines:
    machine.run(2)
    machine.step()
found["instances for 40 machines"] = js.instances - instances
found["megabytes for 40 machines"] = (js.heapBytes() - heap_bytes) >> 20

print(json.dumps(found))
