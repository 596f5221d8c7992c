"""One machine's instance of the hardware module in wasmtime."""

import ctypes
import mmap
import struct
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, cast

import wasmtime
from wasmtime import _ffi

from retrovm import isa
from retrovm.devices.base import Device
from retrovm.memory import CELL, Memory
from retrovm.native import conditions, layout, modules
from retrovm.native.layout import (
    CHANGE_FORMAT,
    COUNTS_FORMAT,
    PORT_NUMBERS,
    REGISTER_FORMAT,
    Registers,
)
from retrovm.native.modules import Module
from retrovm.native.profile import Counts, Profile
from retrovm.replay.tape import Plan
from retrovm.vm import Cpu

NEVER = 2**62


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
            # A mapped one is a cache with much room, which may as well start empty again.
            if not isinstance(memory.view.obj, mmap.mmap):
                self._view[base : base + memory.size] = memory.view
            memory.view = self._view[base : base + memory.size]


class Runtime(Instance):
    def __init__(self, cpu: Cpu, code: bytes, devices: Sequence[Device]) -> None:
        """`devices` are the machine's translated ones. Its memory moves into the module's."""
        super().__init__(modules.hardware())
        self._cpu, self._code = cpu, code
        self._run = self.function("run")
        self._plan: Plan | None = None
        self._stops: frozenset[int] = frozenset()
        self._conditions: conditions.Conditions | None = None
        self._entries: set[int] = set()

        self._view[layout.CODE : layout.CODE + len(code)] = code
        for address in cpu.targets:
            self._view[layout.TARGETS + address] = 1
        self.translated_ports = self._connect(devices)
        self.take_in({cpu.memory: 0} | layout.workspaces(devices)[0])

    def _connect(self, devices: Sequence[Device]) -> frozenset[int]:
        """Tell the interpreter which of the ROM's services it has. Gives their numbers."""
        connected = set()
        for index, port in enumerate(self._cpu.ports[: layout.CODE - layout.PORTS]):
            # A plain Python device may have taken over a service's name.
            if port.name in PORT_NUMBERS and getattr(port.call, "__self__", None) in devices:
                self._view[layout.PORTS + index] = PORT_NUMBERS[port.name]
                connected.add(index)
        return frozenset(connected)

    # Running

    def run(self, registers: Registers) -> tuple[Registers, KeyboardInterrupt | None]:
        """The CPU's stacks go in with the registers, and come back.

        Python notices a Ctrl-C as the module returns. It is handed on, to be raised once the
        machine is whole again.
        """
        view, stack, returns = self._view, self._cpu.stack, self._cpu.returns
        _cells(len(stack)).pack_into(view, layout.STACK, *stack)
        _cells(len(returns)).pack_into(view, layout.RETURNS, *returns)
        REGISTER_FORMAT.pack_into(view, layout.REGISTERS, *registers)
        interrupt = None
        try:
            self._run()
        except KeyboardInterrupt as error:
            interrupt = error
        after = Registers._make(REGISTER_FORMAT.unpack_from(view, layout.REGISTERS))
        stack[:] = _cells((after.sp - layout.STACK) // 4).unpack_from(view, layout.STACK)
        returns[:] = _cells((after.rp - layout.RETURNS) // 4).unpack_from(view, layout.RETURNS)
        return after, interrupt

    def set_plan(self, plan: Plan) -> None:
        if plan is self._plan:
            return
        self._plan, address = plan, layout.PLAN
        for frame, (buttons, touch, _) in plan.changes:
            x, y = touch or (0, 0)
            CHANGE_FORMAT.pack_into(self._view, address, frame, buttons, bool(touch), x, y, 0)
            address += CHANGE_FORMAT.size
        CHANGE_FORMAT.pack_into(self._view, address, NEVER, 0, 0, 0, 0, 0)

    def set_stops(self, stops: frozenset[int]) -> None:
        for address in self._stops ^ stops:
            offset = address * isa.ENCODING.size
            opcode = layout.STOP_OPCODE if address in stops else self._code[offset]
            self._view[layout.CODE + offset] = opcode
        self._stops = stops

    def set_conditions(self, wanted: conditions.Conditions) -> None:
        if wanted != self._conditions:
            table = conditions.encode(wanted, self._code)
            self._view[layout.CONDITIONS : layout.CONDITIONS + len(table)] = table
            self._conditions = wanted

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


@cache
def _cells(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}i")
