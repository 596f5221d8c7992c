"""From whatever the user names to a ROM."""

import os
from pathlib import Path
from typing import Any

from retrovm import files
from retrovm.errors import RetroError, Warn, suggestion
from retrovm.machine import Machine
from retrovm.rom import FORMAT, Rom
from retrovm.running import saving
from retrovm.running.desktop import Visitor

HEAD_BYTES = 16


def bundled_roms() -> dict[str, Path]:
    package = Path(__file__).parent.parent
    # A wheel carries the folder inside the package; a checkout has it alongside.
    folder = package / "roms" if (package / "roms").is_dir() else package.parent / "roms"
    return {path.stem: path for path in sorted(folder.glob("*.rom"))}


def locate(name: str | Path) -> Path:
    """The file of that name, or else the bundled ROM."""
    path, bundled = Path(name), bundled_roms()
    if str(name).lower() in bundled and not os.path.isfile(path):  # noqa: PTH113 - never raises
        return bundled[str(name).lower()]
    if not os.path.lexists(path):
        beside = files.children(path.parent)
        known = [*bundled, *map(str, beside)]
        meant = next(
            (f"; did you mean '{other}'?" for other in beside if other.stem == path.name), ""
        )
        raise RetroError(f"{path}: no such file{meant or suggestion(str(name), known)}")
    return path


def load_rom(
    path: Path,
    inputs: list[Path] | None = None,
    warn: Warn = lambda _: None,
    strict: bool = False,
) -> Rom:
    """`inputs` collects the files that are read, even when a build fails."""
    inputs = [] if inputs is None else inputs
    head = files.read_head(path, HEAD_BYTES)
    if head.startswith(FORMAT.magic) or path.suffix.lower() == ".rom":
        inputs.append(path)
        return Rom.from_bytes(files.read_bytes(path), str(path))
    for format, option in ((saving.STATE, "--load-state"), (saving.RECORDING, "--replay")):
        if head.startswith(format.magic):
            raise RetroError(
                f"{path}: this is a {format.noun}; name its program, and then {option} {path}"
            )

    from retrovm.basic import sources

    if sources.is_basic(path, head):
        from retrovm.basic import build

        return build.rom(sources.read([path], inputs), warn, strict)

    from retrovm.asm import assemble

    return assemble(path, inputs=inputs)


def load(name: str | Path, **options: Any) -> Machine:
    """A machine for anything that `retrovm` runs. It can load the files beside its program."""
    path = locate(name)
    options.setdefault("host", Visitor(path))
    return Machine(load_rom(path), **options)
