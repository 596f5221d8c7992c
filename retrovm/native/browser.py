"""The `Backend` for Pyodide, which runs the prebuilt modules on the browser's own WebAssembly.

Python cannot see into another module's memory there. So each `Memory` is copied in before a call
and out after it, but for a sparse one, which is only ever used on one side or is a cache.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import js
from pyodide.ffi import to_js

from retrovm.devices.base import Device
from retrovm.devices.score import SparseMemory
from retrovm.memory import Memory
from retrovm.native import layout, prebuilt
from retrovm.native.base_runtime import NEVER, STATE_BYTES, BaseRuntime
from retrovm.rom import Rom
from retrovm.vm import Cpu


class BrowserInstance:
    def __init__(self, module: Any) -> None:
        self._exports = js.WebAssembly.Instance.new(module).exports
        self.bytes = js.Uint8Array.new(self._exports.memory.buffer)  # It never grows.

    def write(self, address: int, data: bytes | memoryview) -> None:
        self.bytes.subarray(address, address + len(data)).assign(data)

    def function(self, name: str, places: Mapping[Memory, int]) -> Callable[..., Any]:
        """It takes integers. The module has each Memory at that address."""
        function = getattr(self._exports, name)
        copies = [
            (memory, self.bytes.subarray(base, base + memory.size))
            for memory, base in places.items()
            if not isinstance(memory, SparseMemory)
        ]

        def call(*values: int) -> Any:
            for memory, copy in copies:
                copy.assign(memory.view)
            # Its parameters have 64 bits, which JavaScript's plain numbers cannot give.
            result = function.apply(None, to_js(values).map(js.BigInt))
            for memory, copy in copies:
                copy.assign_to(memory.view)
            return result

        return call


class SharedHardware(BrowserInstance):
    """All machines take turns in one instance, since each would take 150 MB until collected."""

    def __init__(self) -> None:
        super().__init__(_module(prebuilt.hardware_name()))
        self.tables: Mapping[int, bytes] = {}  # These are of the machine that ran last.
        self.caches: dict[int, memoryview] = {}  # Python's side of each sparse workspace.

    def clear_tables(self) -> None:
        for address, table in self.tables.items():
            self.bytes.fill(0, address, address + len(table))


class BrowserRuntime(BaseRuntime):
    """It is its own `Regions` too, and has none: the module's interpreter runs all the code."""

    jit_countdown = NEVER
    is_cached = False

    def __init__(self, cpu: Cpu, code: bytes, devices: Sequence[Device]) -> None:
        self._hardware = hardware = _hardware()
        state = Memory(STATE_BYTES)
        run = hardware.function("run", {cpu.memory: 0, state: layout.REGISTERS})
        super().__init__(cpu, code, devices, run, state.view)
        for workspace, base in layout.workspaces(devices)[0].items():
            if not isinstance(workspace, SparseMemory):
                self._tables[base] = bytes(workspace.view)
            elif base in hardware.caches:  # Here a sparse memory costs all of its size.
                workspace.view = hardware.caches[base]
            else:
                hardware.caches[base] = workspace.view

    def update(self, in_background: bool) -> None:
        if self._hardware.tables is not self._tables:
            self._hardware.clear_tables()
            self._hardware.tables = self._tables
            self._write_tables()
        self.set_stops(self._cpu.stops)

    def _write(self, address: int, data: bytes) -> None:
        self._hardware.write(address, data)


_hardware = cache(SharedHardware)


@cache
def _module(name: str) -> Any:
    binary = prebuilt.read(name)
    return js.WebAssembly.Module.new(to_js(binary)) if binary else None


def load_hardware() -> bool:
    return _module(prebuilt.hardware_name()) is not None


def start(
    cpu: Cpu, rom: Rom, devices: Sequence[Device], is_eager: bool
) -> tuple[BrowserRuntime, BrowserRuntime]:
    native = BrowserRuntime(cpu, rom.code, devices)
    return native, native


def functions(
    unit: object, names: Sequence[str], module_name: str | None, text: Callable[[], str]
) -> list[Callable[..., Any]] | None:
    module = _module(module_name) if module_name else None
    if module is None:
        return None
    instance = BrowserInstance(module)
    places = layout.place_memories(layout.memories_of(unit), start=0)[0]
    return [instance.function(name, places) for name in names]
