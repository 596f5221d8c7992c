"""From whatever the user names to a ROM."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from retrovm import files
from retrovm.errors import RetroError, suggestion
from retrovm.machine import Machine
from retrovm.rom import FORMAT, Rom
from retrovm.running.desktop import Visitor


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
        raise RetroError(f"{path}: no such file{suggestion(str(name), bundled)}")
    return path


def load_rom(
    path: Path,
    inputs: list[Path] | None = None,
    warn: Callable[[str], None] = lambda _: None,
    strict: bool = False,
) -> Rom:
    """`inputs` collects the files that are read, even when a build fails."""
    inputs = [] if inputs is None else inputs
    data = b"" if os.path.isdir(path) else files.read_bytes(path)  # noqa: PTH112 - never raises
    if data.startswith(FORMAT.magic) or path.suffix.lower() == ".rom":
        inputs.append(path)
        return Rom.from_bytes(data, str(path))

    from retrovm.basic import sources

    if sources.is_basic(path, data):
        from retrovm.basic import build

        return build.rom(sources.read([path], inputs), warn, strict)

    from retrovm.asm import assemble

    return assemble(files.decode_text(data, str(path)), path=path, inputs=inputs)


def load(name: str | Path, **options: Any) -> Machine:
    """A machine for anything that `retrovm` runs. It can load the files beside its program."""
    path = locate(name)
    options.setdefault("host", Visitor(path))
    return Machine(load_rom(path), **options)
