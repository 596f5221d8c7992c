"""One machine's instance of the hardware module in wasmtime."""

import ctypes
import struct
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, cast

import wasmtime
from wasmtime import _ffi

from retrovm.devices.base import Device
from retrovm.devices.score import SparseMemory
from retrovm.memory import CELL, Memory
from retrovm.native import layout, modules
from retrovm.native.base_runtime import STATE_BYTES, BaseRuntime
from retrovm.native.layout import COUNTS_FORMAT
from retrovm.native.modules import Module
from retrovm.native.profile import Counts, Profile
from retrovm.vm import Cpu


class Instance:
    """A module that imports nothing, running in a store of its own."""

    def __init__(self, module: Module) -> None:
        self._store = store = wasmtime.Store(modules.engine())
        self._exports = wasmtime.Instance(store, module, []).exports(store)
        buffer = cast(wasmtime.Memory, self._exports["memory"]).get_buffer_ptr(store)
        vars(buffer)["owner"] = store  # so that no view can outlive what it shows
        self._view = memoryview(buffer).cast("B")

    def function(self, name: str) -> Callable[..., Any]:
        function = cast(wasmtime.Func, self._exports[name])
        kind = function.type(self._store)
        if kind.params or list(map(str, kind.results)) not in ([], ["i64"]):
            return partial(function, self._store)
        return _direct_call(self._store, function, len(kind.results))

    def take_in(self, places: Mapping[Memory, int]) -> None:
        """Move each Memory to that address of the module's own."""
        for memory, base in places.items():
            # A sparse one is a cache with much room, which may as well start empty again.
            if not isinstance(memory, SparseMemory):
                self._view[base : base + memory.size] = memory.view
            memory.view = self._view[base : base + memory.size]


class Runtime(Instance, BaseRuntime):
    def __init__(self, cpu: Cpu, code: bytes, devices: Sequence[Device]) -> None:
        """The machine's memory moves into the module's."""
        Instance.__init__(self, modules.hardware())
        state = self._view[layout.REGISTERS : layout.REGISTERS + STATE_BYTES]
        BaseRuntime.__init__(self, cpu, code, devices, self.function("run"), state)
        self._entries: set[int] = set()
        self._write_tables()
        self.take_in({cpu.memory: 0} | layout.workspaces(devices)[0])

    def _write(self, address: int, data: bytes) -> None:
        self._view[address : address + len(data)] = data

    # Regions

    def load(self, slot: int, module: Module) -> None:
        store = self._store
        imports = [self._exports[str(wanted.name)] for wanted in module.imports]
        function = wasmtime.Instance(store, module, imports).exports(store)["run"]
        cast(wasmtime.Table, self._exports["regions"]).set(store, slot, function)

    def link(self, slot: int, labels: Mapping[int, int]) -> None:
        """Enter that region at those addresses."""
        for address, label in labels.items():
            CELL.pack_into(self._view, layout.ENTRIES + 4 * address, slot << 16 | label)
        self._entries.update(labels)

    def unlink_all(self) -> None:
        for address in self._entries:
            CELL.pack_into(self._view, layout.ENTRIES + 4 * address, 0)
        self._entries = set()

    @property
    def entries(self) -> frozenset[int]:
        return frozenset(self._entries)

    def is_missed(self, address: int) -> bool:
        return bool(self._view[layout.MISSED + address])

    def take_profile(self) -> Profile:
        """What has been interpreted since this was last asked."""
        view, counts = self._view, {}
        (length,) = CELL.unpack_from(view, layout.COUNTED_LENGTH)
        for address in struct.unpack_from(f"<{length}i", view, layout.COUNTED):
            place = layout.COUNTS + COUNTS_FORMAT.size * address
            counts[address] = Counts._make(COUNTS_FORMAT.unpack_from(view, place))
            COUNTS_FORMAT.pack_into(view, place, 0, 0, 0)
        CELL.pack_into(view, layout.COUNTED_LENGTH, 0)
        return Profile(counts)


def _direct_call(
    store: wasmtime.Store, function: wasmtime.Func, result_count: int
) -> Callable[[], int | None]:
    """For a function that takes nothing, and gives an int or nothing.

    `Func.__call__` looks up the types anew each time, which takes longer than most frames do.
    The C function's argument types are not declared, since ctypes would check them each time.
    """
    enter = _ffi.dll["wasmtime_func_call"]
    enter.restype = ctypes.c_void_p
    result, trap = _ffi.wasmtime_val_t(), ctypes.c_void_p()
    takes = ctypes.byref(function._func), None, ctypes.c_size_t(0)
    arguments = *takes, ctypes.byref(result), ctypes.c_size_t(result_count), ctypes.byref(trap)

    def call() -> int | None:
        trap.value = None
        if error := enter(store._context(), *arguments):
            kind = ctypes.POINTER(_ffi.wasmtime_error_t)
            raise wasmtime.WasmtimeError._from_ptr(ctypes.cast(error, kind))
        if trap:
            raise wasmtime.Trap._from_ptr(ctypes.cast(trap, ctypes.POINTER(_ffi.wasm_trap_t)))
        return result.of.i64 if result_count else None

    return call
