"""Runs translated regions in wasmtime, over the same memory as the interpreter."""

import signal
import struct
import threading
import time
import weakref
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import cast

import wasmtime

from retrovm.common.errors import Fault
from retrovm.memory import CELL
from retrovm.native.layout import DONE, Exit, Layout
from retrovm.native.translator import Translation
from retrovm.vm import Cpu, results

MAX_REGIONS = 2000
MAX_SERVING_SECONDS = 0.01  # then the host gets a chance to answer the user
PAGE_BYTES = 65536
_REGISTERS = struct.Struct("<4iIi")  # as in Layout: left, sp, rp, pc, random, exit

# Goes from region to region without leaving native code.
_DRIVER = """(module
  (import "" "memory" (memory 1))
  (table (export "regions") {regions} funcref)
  (func (export "run") (local $pc i32) (local $entry i32)
    (local.set $pc (i32.load (i32.const {layout.pc})))
    (block $done (loop $next
      (local.set $entry (i32.load offset={layout.entries} (i32.shl (local.get $pc) (i32.const 2))))
      (br_if $done (i32.eqz (local.get $entry)))
      (local.set $pc (call_indirect (param i32) (result i32)
        (i32.and (local.get $entry) (i32.const 0xFFFF))
        (i32.shr_u (local.get $entry) (i32.const 16))))
      (br_if $next (i32.ge_s (local.get $pc) (i32.const 0)))))
    (i32.store (i32.const {layout.pc}) (local.get $pc))))"""


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # a region is one function, and threads upset fork
    return wasmtime.Engine(config)


def compile_text(text: str) -> wasmtime.Module:
    """Safe on another thread."""
    return wasmtime.Module(_engine(), text)


class Runtime:
    def __init__(self, cpu: Cpu, layout: Layout) -> None:
        self.services = self.service_cycles = 0  # of the latest run
        self._cpu, self._layout = cpu, layout
        self._store = store = wasmtime.Store(_engine())
        pages = -(-layout.end // PAGE_BYTES)
        self._memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(pages, pages)))
        driver = compile_text(_DRIVER.format(regions=MAX_REGIONS, layout=layout))
        exports = wasmtime.Instance(store, driver, [self._memory]).exports(store)
        self._regions = cast(wasmtime.Table, exports["regions"])
        self._run = cast(wasmtime.Func, exports["run"])
        # wasmtime keeps a callback for as long as its store, so this one must not keep the store.
        callback = partial(_call, weakref.WeakMethod(self._serve))
        self._serve_function = wasmtime.Func(store, wasmtime.FuncType([], []), callback)
        self._exits: dict[int, list[Exit]] = {}
        self._serve_until = 0.0
        self._raised: BaseException | None = None

        buffer = self._memory.get_buffer_ptr(store)
        vars(buffer)["owner"] = store  # so that no view can outlive what it shows
        self._view = view = memoryview(buffer).cast("B")
        view[: layout.memory_size] = cpu.memory.view
        for address in cpu.targets:
            view[layout.targets + address] = 1
        cpu.memory.view = view[: layout.memory_size]

    def load(self, translation: Translation, module: wasmtime.Module) -> None:
        instance = wasmtime.Instance(self._store, module, [self._memory, self._serve_function])
        self._regions.set(self._store, translation.slot, instance.exports(self._store)["run"])
        self._exits[translation.slot] = translation.exits

    def link(self, translations: Iterable[Translation]) -> None:
        """Make these the regions that can be entered."""
        layout = self._layout
        self._view[layout.entries : layout.targets] = bytes(layout.targets - layout.entries)
        for slot, _, labels, *_ in translations:
            for address, label in labels.items():
                CELL.pack_into(self._view, layout.entries + 4 * address, slot << 16 | label)

    def run(self, budget: int) -> Exit | None:
        """Spend fewer cycles than that. None if it came to an address that no region has."""
        # Python would raise KeyboardInterrupt inside wasmtime's callback, where it is lost.
        # Guarding against that is slow, so it is done only for code that has been calling back.
        is_exposed = (
            self.services > 0
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
            and threading.current_thread() is threading.main_thread()
        )
        if is_exposed:
            signal.signal(signal.SIGINT, self._note_interrupt)
        try:
            way_out = self._visit(budget)
        finally:
            if is_exposed:
                signal.signal(signal.SIGINT, signal.default_int_handler)
        if self._raised:
            raised, self._raised = self._raised, None
            raise raised
        return way_out

    def _visit(self, budget: int) -> Exit | None:
        cpu, layout, view = self._cpu, self._layout, self._view
        stack, returns = cpu.stack, cpu.returns
        sp, rp = layout.stack + 4 * len(stack), layout.returns + 4 * len(returns)
        _cells(len(stack)).pack_into(view, layout.stack, *stack)
        _cells(len(returns)).pack_into(view, layout.returns, *returns)
        _REGISTERS.pack_into(view, layout.registers, budget, sp, rp, cpu.pc, cpu.random, 0)
        self.services = self.service_cycles = 0
        self._serve_until = time.perf_counter() + MAX_SERVING_SECONDS
        self._run(self._store)

        left, sp, rp, cpu.pc, cpu.random, number = _REGISTERS.unpack_from(view, layout.registers)
        cpu.cycles += budget - left
        stack[:] = _cells((sp - layout.stack) // 4).unpack_from(view, layout.stack)
        returns[:] = _cells((rp - layout.returns) // 4).unpack_from(view, layout.returns)
        if cpu.pc >= 0:
            return None
        way_out: Exit = self._exits[number >> 16][number & 0xFFFF]
        cpu.pc = way_out.address
        cpu.cycles += way_out.cycles
        returns += way_out.returns
        del stack[len(stack) - way_out.taken :]
        if way_out.cells:
            unknown = iter(_cells(len(way_out.cells)).unpack_from(view, layout.cells))
            stack += (next(unknown) if cell is None else cell for cell in way_out.cells)
        return way_out

    def _serve(self) -> None:
        """A service that faults has changed nothing, so the interpreter can call it again."""
        layout, view = self._layout, self._view
        _, takes, gives, cycles, call = self._cpu.ports[CELL.unpack_from(view, layout.port)[0]]
        self.services += 1
        self.service_cycles += cycles
        try:
            if time.perf_counter() < self._serve_until:
                returned = call(*_cells(takes).unpack_from(view, layout.cells))
                if gives:
                    _cells(gives).pack_into(view, layout.cells, *results(returned))
                CELL.pack_into(view, layout.port, DONE)
        except Fault:
            pass
        except BaseException as error:  # raised once the registers are back
            self._raised = error

    def _note_interrupt(self, *_: object) -> None:
        self._raised = KeyboardInterrupt()


def _call(method: Callable[[], Callable[[], None] | None]) -> None:
    if alive := method():
        alive()


@cache
def _cells(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}i")
