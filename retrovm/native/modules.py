"""Compiles WebAssembly modules with wasmtime, and keeps them in the cache."""

import atexit
import io
import platform
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import wasmtime
from construct import VarInt

from retrovm.native import prebuilt
from retrovm.system import cache as disk_cache

Module = wasmtime.Module
Error = wasmtime.WasmtimeError


@atexit.register
def _free_nothing_more() -> None:
    """An object that outlived wasmtime's own module would print a traceback as Python exits."""
    for kind in (wasmtime.Engine, wasmtime.Module, wasmtime.Store):
        kind.__del__ = lambda _: None  # type: ignore[method-assign]


@cache
def engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # Its threads would upset a process that forks.
    return wasmtime.Engine(config)


def version() -> str:
    """What compiled code depends on. wasmtime itself refuses code of its other versions."""
    return f"{prebuilt.digest()} {platform.machine()}"


def compile_text(text: str) -> Module:
    """Safe on another thread."""
    return Module(engine(), text)


def assemble(text: str) -> bytes:
    """The binary form of a module, as a browser takes it, without the names of its parts."""
    binary = bytes(wasmtime.wat2wasm(text))
    start = len(b"\0asm\1\0\0\0")
    # The names are in a section of kind 0, which comes after all the others.
    while start < len(binary) and binary[start] != 0:
        length = io.BytesIO(binary[start + 1 : start + 6])
        start += 1 + VarInt.parse_stream(length) + length.tell()
    return binary[:start]


def deserialize(data: bytes) -> Module | None:
    with suppress(Error):
        return Module.deserialize(engine(), data)
    return None


def cached_module(name: str, text: Callable[[], str]) -> Module:
    """`text` is called only if no module of that name is cached or prebuilt. Safe on any thread."""
    key = f"{name} {platform.machine()}"
    data = disk_cache.read(key)
    module = deserialize(data) if data else None
    if not module:
        module = Module(engine(), prebuilt.read(name) or text())
        disk_cache.write(key, bytes(module.serialize()))
    return module


@cache
def hardware() -> Module:
    """Safe on another thread."""
    return cached_module(prebuilt.hardware_name(), _hardware_text)


def _hardware_text() -> str:
    from retrovm.native.hardware import text

    return text()
