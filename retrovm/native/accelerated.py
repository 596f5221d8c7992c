"""Runs one object of the subset, such as the picture's composer, in a module of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from retrovm.native import backend, layout, prebuilt


def accelerate(unit: object, *names: str) -> list[Callable[..., Any]]:
    """Those methods as WebAssembly, or as they are where that cannot run.

    All of the unit's state must be in attributes that are a `Memory`. The module shares them.
    """
    # No digest covers the source of a class from outside the package.
    name = module_name(unit, names) if type(unit).__module__.startswith("retrovm.") else None
    chosen = backend.load()
    functions = chosen.functions(unit, names, name, partial(text, unit, names)) if chosen else None
    return functions or [getattr(unit, name) for name in names]


def module_name(unit: object, names: Sequence[str]) -> str:
    sizes = [memory.size for memory in layout.memories_of(unit)]
    return f"{type(unit).__name__}-{prebuilt.digest(*names, *sizes)}.wasm"


def text(unit: object, names: Sequence[str]) -> str:
    from retrovm.native.subset import Place, Translator

    places, data_start = layout.place_memories(layout.memories_of(unit), start=0)
    sized = {memory: Place(base, memory.size) for memory, base in places.items()}
    translator = Translator(sized, data_start)
    exports = [translator.export(name, getattr(unit, name)) for name in names]
    pages = translator.data_end // layout.PAGE_BYTES + 1
    return f"""(module (memory (export "memory") {pages} {pages})
        {translator.text()} {" ".join(exports)})"""
