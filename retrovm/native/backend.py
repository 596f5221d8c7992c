"""Chooses what runs WebAssembly here: wasmtime, or else the browser that Python itself runs in."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from retrovm.devices.base import Device
    from retrovm.native.base_runtime import BaseRuntime
    from retrovm.rom import Rom
    from retrovm.vm import Cpu

IS_BROWSER = sys.platform == "emscripten"


class Regions(Protocol):
    """See `translated.RegionSet`."""

    jit_countdown: int
    is_cached: bool

    def update(self, in_background: bool) -> None: ...


class Backend(Protocol):
    """What the modules `desktop` and `browser` have. None or False: the host has refused."""

    def load_hardware(self) -> bool:
        """The slow part of `start`. Safe on another thread."""

    def start(
        self, cpu: "Cpu", rom: "Rom", devices: "Sequence[Device]", is_eager: bool
    ) -> "tuple[BaseRuntime, Regions] | None": ...

    def functions(
        self, unit: object, names: Sequence[str], module_name: str | None, text: Callable[[], str]
    ) -> list[Callable[..., Any]] | None:
        """A unit's methods, in a module of its own. One without a name is not kept."""


def load() -> Backend | None:
    if IS_BROWSER:
        from retrovm.native import browser

        return browser
    try:
        from retrovm.native import desktop
    except (ImportError, OSError, RuntimeError):
        return None
    return desktop
