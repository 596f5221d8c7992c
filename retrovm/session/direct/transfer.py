"""What lasts from one ROM of direct mode to the next: the devices, and BASIC's state by name."""

from dataclasses import replace

from retrovm.basic import values
from retrovm.machine import Machine
from retrovm.memory import RAM_START, Memory
from retrovm.replay.state import Snapshot
from retrovm.rom import Rom
from retrovm.symbols import Symbol

CELL = values.CELL_BYTES
# The runtime's own state that is shared, and its sizes. The rest belongs to one ROM: its loops,
# its GOSUBs and its place in the DATA.
RUNTIME_BYTES = {
    "cursor_x": CELL,
    "cursor_y": CELL,
    "pen": CELL,
    "tab_step": CELL,
    "brush": CELL,
    "drawing_pages": 2 * CELL,
    "file_result": CELL,
    "vsync.last": CELL,
    "heap_used": CELL,
    "pool_used": CELL,
    "free_slot": CELL,
}
VARIABLE_BYTES = {
    "fixed": CELL,
    "string": CELL + values.MAX_STRING,
    "numbers": values.ARRAY_BYTES,
    "strings": values.ARRAY_BYTES,
}


class BasicLayout:
    """Where a ROM of BASIC keeps things. A program's PEN is not the runtime's `pen`."""

    def __init__(self, rom: Rom) -> None:
        symbols = rom.map.symbols
        self.variables = [symbol for symbol in symbols if symbol.kind in VARIABLE_BYTES]
        self.runtime = {s.name: s.value for s in symbols if s.kind not in VARIABLE_BYTES}
        kinds = {symbol.kind for symbol in self.variables}
        # The compiler leaves out the heap and the pool of strings where nothing uses them.
        self.has_pool = "strings" in kinds
        self.has_heap = self.has_pool or "numbers" in kinds


class SharedVariables:
    """Every variable of direct mode. A ROM has room only for those that it names."""

    def __init__(self) -> None:
        self._runtime: dict[str, bytes] = {}
        self._values: dict[str, bytes] = {}
        self._arrays: dict[str, values.ArrayHeader] = {}  # Their addresses count from the heap's.
        self._heap = self._pool = b""

    def clear(self) -> None:
        self._values.clear()
        self._arrays.clear()
        self._heap = self._pool = b""

    def take_from(self, memory: Memory, layout: BasicLayout) -> None:
        places = layout.runtime
        for name, size in RUNTIME_BYTES.items():
            if name in places:  # A typed line has only the parts of the runtime that it needs.
                self._runtime[name] = memory.read(places[name], size)
        for symbol in layout.variables:
            if not _is_array(symbol):
                self._values[symbol.name] = memory.read(symbol.value, VARIABLE_BYTES[symbol.kind])
                continue
            header = values.ArrayHeader(*memory.get_cells(symbol.value, values.ARRAY_BYTES // CELL))
            if header.elements:
                offset = header.elements - places["heap"]
                self._arrays[symbol.name] = header._replace(elements=offset)
        if layout.has_heap:
            self._heap = memory.read(places["heap"], CELL * memory.get(places["heap_used"]))
        if layout.has_pool:
            size = values.MAX_STRING * memory.get(places["pool_used"])
            self._pool = memory.read(places[values.POOL_SYMBOL], size)

    def give_to(self, memory: Memory, layout: BasicLayout) -> None:
        places = layout.runtime
        for name, content in self._runtime.items():
            if name in places:
                memory.write(places[name], content)
        for symbol in layout.variables:
            memory.fill(symbol.value, VARIABLE_BYTES[symbol.kind], 0)
            if content := self._values.get(symbol.name, b""):
                memory.write(symbol.value, content)
            elif header := self._arrays.get(symbol.name):
                address = places["heap"] + header.elements
                memory.set_cells(symbol.value, *header._replace(elements=address))
        if layout.has_heap:
            memory.write(places["heap"], self._heap)
        if layout.has_pool:
            memory.write(places[values.POOL_SYMBOL], self._pool)


def _is_array(symbol: Symbol) -> bool:
    return symbol.name.endswith(values.ARRAY_SUFFIX)


def transfer_machine(old: Machine, new: Machine, paused: Snapshot | None) -> None:
    """Give a new machine the old one's devices, time, planned input and random generator.

    `paused` is where the new machine's ROM was when it last ran, if it is to go on from there.
    """
    now, own = old.snapshot(), paused or new.snapshot()
    state = replace(
        now,
        rom=own.rom,
        pc=own.pc,
        stack=own.stack,
        returns=own.returns,
        memory=now.memory[:RAM_START] + own.memory[RAM_START:],
        ending=None,
        stop_reported=False,
    )
    new.restore(state)
    new.set_player(old.player)
