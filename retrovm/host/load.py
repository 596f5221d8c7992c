"""`retrovm.load`: a machine for anything that the command runs."""

import os
from pathlib import Path
from typing import Any

from retrovm.devices.host import Host
from retrovm.errors import RetroError
from retrovm.host.desktop import host_for
from retrovm.host.location import OpenOptions
from retrovm.host.program import open_program
from retrovm.machine import Machine
from retrovm.replay.state import Snapshot


def load(
    name: str | Path,
    *,
    saves: str | Path | None = None,
    assets: str | Path | None = None,
    **options: Any,
) -> Machine:
    """It can load the files beside its program. Its date stands still, so that its runs repeat."""
    if "host" in options and (saves is not None or assets is not None):
        raise RetroError("a host brings its own files, so it cannot go with saves or assets")
    open_options = OpenOptions(
        saves=_folder("saves", saves),
        saves_in_memory=saves is None,
        assets=_folder("assets", assets),
        date=Host().now(),
    )
    program = open_program(name, open_options)
    options.setdefault("host", host_for(program, lambda _: None))
    start = program.start
    if not start:
        return Machine(program.rom, **options)

    for option in ("seed", "parameters", "clock"):
        if options.get(option) is not None:
            noun = "save state" if isinstance(start, Snapshot) else "recording"
            raise RetroError(f"{program.path}: a {noun} brings its own {option}")
    if isinstance(start, Snapshot):
        machine = Machine(program.rom, **options)
        machine.restore(start)
        return machine
    options |= {"seed": start.seed, "parameters": start.parameters, "clock": start.clock}
    machine = Machine(program.rom, **options)
    if start.state:
        machine.restore(start.state)
    machine.insert_tape(start.tape)
    return machine


def _folder(option: str, name: str | Path | None) -> Path | None:
    if name is None:
        return None
    if not isinstance(name, str | os.PathLike):
        raise RetroError(f"{option} must name a folder, not {name!r}")
    if os.path.isfile(name):  # noqa: PTH113 - never raises
        raise RetroError(f"{name}: {option} must name a folder, and this is a file")
    return Path(name)
