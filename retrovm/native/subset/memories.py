"""The methods of Memory and the fields of a Record, written out where they are used."""

import ast
import ctypes
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from retrovm.devices.base import Record
from retrovm.devices.screens import TILE_BYTES
from retrovm.memory import RAM_START, Memory
from retrovm.native.subset.code import Code
from retrovm.native.subset.operators import binary
from retrovm.native.subset.standalone import Standalone
from retrovm.native.subset.values import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    ONE,
    Number,
    Static,
    Tuple,
    Unsupported,
    Value,
    View,
    as_address,
    as_bool,
    as_float,
    as_int,
    constant_int,
)
from retrovm.picture import runs

CELL_BYTES = 4


class Place(NamedTuple):
    """Where a Memory lies inside the module's memory."""

    base: int
    size: int | None  # None stands for the global $memory_size, which is at least RAM_START.
    is_sparse: bool = False  # If so, the module must have the functions of native/sparse.wat.


class Access(NamedTuple):
    """How a field of a Record is read and written."""

    type: str
    load: str
    store: str


FIELD_ACCESS = {
    ctypes.c_int32: Access(INT, "i64.load32_s", "i64.store32"),
    ctypes.c_int16: Access(INT, "i64.load16_s", "i64.store16"),
    ctypes.c_double: Access(FLOAT, "f64.load", "f64.store"),
}


class Memories:
    def __init__(self, places: Mapping[Memory, Place], standalone: Standalone | None) -> None:
        self._standalone = standalone
        self._places = places
        self.methods: dict[object, Callable[..., Value]] = {
            Memory.check: self._check,
            Memory.get: partial(self._load, "i64.load32_s", 4),
            Memory.get_half: partial(self._load, "i64.load16_u", 2),
            Memory.get_byte: partial(self._load, "i64.load8_u", 1),
            Memory.set: partial(self._store, "i64.store32", 4),
            Memory.set_half: partial(self._store, "i64.store16", 2),
            Memory.set_byte: partial(self._store, "i64.store8", 1),
            Memory.get_cells: self._get_cells,
            Memory.set_cells: self._set_cells,
            Memory.fill: self._fill,
            Memory.copy_to: self._copy_to,
            Memory.equals: self._equals,
            runs.paint_tile: self._paint_tile,
            runs.paint_bytes: self._paint_bytes,
            runs.drop_alpha: self._drop_alpha,
            vars(Record)["size"].__func__: self._record_size,
            vars(Record)["at"].__func__: self._record_at,
        }

    def size(self, memory: Value) -> Value:
        size = self._place(memory).size
        if size is None:
            return Number(INT, "(i64.extend_i32_u (global.get $memory_size))")
        return Static(size)

    def get_field(self, code: Code, view: View, name: str) -> Value:
        access, operands = self._field(view, name)
        return code.compute(access.type, f"({access.load} {operands})")

    def set_field(self, code: Code, view: View, name: str, value: Value) -> None:
        access, operands = self._field(view, name)
        number = as_float(value) if access.type == FLOAT else as_int(value)
        code.emit(f"({access.store} {operands} {number})")

    def _field(self, view: View, name: str) -> tuple[Access, str]:
        for c_type, access in FIELD_ACCESS.items():
            if (name, c_type) in getattr(view.kind, "_fields_", ()):
                offset = getattr(view.kind, name).offset
                return access, self._operands(Static(view.memory), view.address, offset)
        raise Unsupported(f"{view.kind.__name__} has no cell called '{name}'")

    def _record_size(self, code: Code, kind: Static) -> Value:
        return Static(kind.value.size())

    def _record_at(
        self, code: Code, kind: Static, memory: Static, table: Value, index: Value
    ) -> Value:
        self._place(memory)
        offset = binary(code, ast.Mult, index, self._record_size(code, kind))
        address = binary(code, ast.Add, table, offset)
        return View(kind.value, memory.value, code.keep(Number(INT, as_int(address))))

    def _place(self, memory: Value) -> Place:
        is_memory = isinstance(memory, Static) and isinstance(memory.value, Memory)
        if isinstance(memory, Static) and is_memory and memory.value in self._places:
            return self._places[memory.value]
        raise Unsupported("this is not a Memory that has a place in the module")

    def _operands(self, memory: Value, address: Value, offset: int = 0) -> str:
        """The operands by which a load or a store finds an address."""
        if self._place(memory).is_sparse:
            pointer = f"(i32.add {self._pointer(memory, address)} (i32.const {offset}))"
            return f"(call $sparse.locate {pointer})"
        return f"offset={self._place(memory).base + offset} {as_address(address)}"

    def _helper(self, name: str, *memories: Value) -> str:
        """The function that does that to blocks of those memories."""
        is_sparse = any(self._place(memory).is_sparse for memory in memories)
        return f"$sparse.{name}" if is_sparse else f"$subset.{name}"

    def _pointer(self, memory: Value, address: Value) -> str:
        return f"(i32.add (i32.const {self._place(memory).base}) {as_address(address)})"

    def _check(self, code: Code, memory: Value, address: Value, length: Value) -> Value:
        """The comparisons are unsigned, so a negative number fails them as a huge one."""
        place, size = self._place(memory), self.size(memory)
        least_size = RAM_START if place.size is None else place.size
        start, count = constant_int(address), constant_int(length)
        note = self._standalone.note_bad_block(address, length) if self._standalone else ""
        if count is None or not 0 <= count <= least_size:
            code.give_up_if(f"(i64.gt_u {as_int(length)} {as_int(size)})", note)
        elif start is not None and 0 <= start <= least_size - count:
            return NONE
        last_start = binary(code, ast.Sub, size, length)
        code.give_up_if(f"(i64.gt_u {as_int(address)} {as_int(last_start)})", note)
        return NONE

    def _load(self, load: str, width: int, code: Code, memory: Value, address: Value) -> Value:
        self._check(code, memory, address, Static(width))
        return code.compute(INT, f"({load} {self._operands(memory, address)})")

    def _store(
        self, store: str, width: int, code: Code, memory: Value, address: Value, value: Value
    ) -> Value:
        self._check(code, memory, address, Static(width))
        code.emit(f"({store} {self._operands(memory, address)} {as_int(value)})")
        return NONE

    def _get_cells(self, code: Code, memory: Value, address: Value, count: Value) -> Value:
        cells = constant_int(count)
        if cells is None:
            raise Unsupported("the number of cells must be a constant")
        self._check(code, memory, address, Static(CELL_BYTES * cells))
        places = [self._operands(memory, address, CELL_BYTES * index) for index in range(cells)]
        return Tuple(tuple, tuple(code.compute(INT, f"(i64.load32_s {at})") for at in places))

    def _set_cells(self, code: Code, memory: Value, address: Value, values: Tuple) -> Value:
        self._check(code, memory, address, Static(CELL_BYTES * len(values.items)))
        for index, value in enumerate(values.items):
            operands = self._operands(memory, address, CELL_BYTES * index)
            code.emit(f"(i64.store32 {operands} {as_int(value)})")
        return NONE

    def _fill(self, code: Code, memory: Value, address: Value, length: Value, byte: Value) -> Value:
        self._check(code, memory, address, length)
        start = self._pointer(memory, address)
        helper = self._helper("fill", memory)
        code.emit(f"(call {helper} {start} {as_address(byte)} {as_address(length)})")
        return NONE

    def _copy_to(
        self, code: Code, memory: Value, address: Value, length: Value, other: Value, to: Value
    ) -> Value:
        self._check(code, memory, address, length)
        self._check(code, other, to, length)
        source, target = self._pointer(memory, address), self._pointer(other, to)
        helper = self._helper("copy", memory, other)
        code.emit(f"(call {helper} {target} {source} {as_address(length)})")
        return NONE

    def _equals(
        self, code: Code, memory: Value, address: Value, length: Value, other: Value, at: Value
    ) -> Value:
        self._check(code, memory, address, length)
        self._check(code, other, at, length)
        first, second = self._pointer(memory, address), self._pointer(other, at)
        helper = self._helper("equals", memory, other)
        if helper == "$subset.equals" and constant_int(length) == TILE_BYTES:
            # A picture asks this of thousands of tiles, and a call would cost more than the answer.
            halves = [
                f"(v128.xor (v128.load offset={n} {first}) (v128.load offset={n} {second}))"
                for n in (0, 16)
            ]
            return code.compute(BOOL, f"(i32.eqz (v128.any_true (v128.or {' '.join(halves)})))")
        return code.compute(BOOL, f"(call {helper} {first} {second} {as_address(length)})")

    # The functions of picture/runs.py

    def _block(self, code: Code, memory: Value, address: Value, count: Value, size: int) -> str:
        """A checked pointer to `count` items of that size."""
        if self._place(memory).is_sparse:
            raise Unsupported("a run of pixels cannot lie in a sparse memory")
        self._check(code, memory, address, code.keep(binary(code, ast.Mult, count, Static(size))))
        return self._pointer(memory, address)

    def _paint_tile(self, code: Code, *arguments: Value) -> Value:
        memory, tile, across, down, colours, palette, pixels, to = arguments
        source = self._block(code, memory, tile, ONE, TILE_BYTES)
        table = self._block(code, colours, palette, Static(16), runs.PIXEL_BYTES)
        reach = (runs.TILE - 1) * runs.ROW_BYTES + runs.TILE * runs.PIXEL_BYTES
        target = self._block(code, pixels, to, ONE, reach)
        flips = f"{as_bool(across)} {as_bool(down)}"
        code.emit(f"(call $runs.paint_tile {source} {flips} {table} {target})")
        return NONE

    def _paint_bytes(self, code: Code, *arguments: Value) -> Value:
        memory, values, groups, colours, palette, pixels, to, backdrop = arguments
        source = self._block(code, memory, values, groups, runs.GROUP)
        table = self._block(code, colours, palette, Static(256), runs.PIXEL_BYTES)
        target = self._block(code, pixels, to, groups, runs.GROUP * runs.PIXEL_BYTES)
        count, colour = as_address(groups), as_address(backdrop)
        code.emit(f"(call $runs.paint_bytes {source} {count} {table} {target} {colour})")
        return NONE

    def _drop_alpha(self, code: Code, *arguments: Value) -> Value:
        pixels, start, groups, rgb, to = arguments
        source = self._block(code, pixels, start, groups, runs.GROUP * runs.PIXEL_BYTES)
        target = self._block(code, rgb, to, groups, runs.GROUP * 3)
        code.emit(f"(call $runs.drop_alpha {source} {as_address(groups)} {target})")
        return NONE
