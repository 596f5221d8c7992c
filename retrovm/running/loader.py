"""From whatever the user names to a ROM, and to the state or recording that it starts from."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from retrovm.common import files
from retrovm.common.errors import RetroError, Warn, suggestion
from retrovm.core.state import Snapshot
from retrovm.machine import Machine
from retrovm.rom import FORMAT, Rom
from retrovm.running import saving
from retrovm.running.desktop import Visitor
from retrovm.running.saving import Recording, SavedFile

HEAD_BYTES = 16


class Program(NamedTuple):
    rom: Rom
    origin: (
        Path  # the file that the ROM came from, which decides what it may read and where it saves
    )


class SavedRun(NamedTuple):
    """A state or a recording, with the program that runs it."""

    program: Program
    state: Snapshot | None
    replay: Recording | None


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
        alike = " or ".join(f"'{other}'" for other in beside if other.stem == path.name)
        meant = f"; did you mean {alike}?" if alike else ""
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
    if format := saving.format_of(path):
        inputs.append(path)
        return _program_of(SavedFile.read(format, path), None).rom
    if _is_rom(path):
        inputs.append(path)
        return Rom.from_bytes(files.read_bytes(path), str(path))

    from retrovm.basic import sources

    if sources.is_basic(path, files.read_head(path, HEAD_BYTES)):
        from retrovm.basic import build

        return build.rom(sources.read([path], inputs), warn, strict)

    from retrovm.asm import assemble

    return assemble(path, inputs=inputs)


def open_saved(file: SavedFile, beside: Program | None = None) -> SavedRun:
    """It runs on the program `beside` it if that is unchanged, and else on its own ROM."""
    program = beside if beside and file.suits(beside.rom) else _program_of(file, beside)
    content = file.unpack(program.rom)
    if isinstance(content, Snapshot):
        return SavedRun(program, content, None)
    return SavedRun(program, None, content)


def first_release_build(file: SavedFile, source: Path) -> Rom | None:
    """The ROM that a version 1 file names, if the first release built it from that source."""
    if file.rom or _is_rom(source) or saving.format_of(source):
        return None

    from retrovm.running import first_release

    return first_release.build(source, file.title, file.identity)


def load(name: str | Path, **options: Any) -> Machine:
    """A machine for anything that `retrovm` runs. It can load the files beside its program."""
    path = locate(name)
    options.setdefault("host", Visitor(path))
    if format := saving.format_of(path):
        return _load_saved(SavedFile.read(format, path), options)
    return Machine(load_rom(path), **options)


def _load_saved(file: SavedFile, options: dict[str, Any]) -> Machine:
    for option in ("seed", "parameters", "clock"):
        if options.get(option) is not None:
            raise RetroError(f"{file.name}: a {file.format.noun} brings its own {option}")
    program, state, replay = open_saved(file)
    if replay:
        options |= {"seed": replay.seed, "parameters": replay.parameters, "clock": replay.clock}
        state = replay.state
    machine = Machine(program.rom, **options)
    if state:
        machine.restore(state)
    if replay:
        machine.insert_tape(replay.tape)
    return machine


def _is_rom(path: Path) -> bool:
    return (
        files.read_head(path, HEAD_BYTES).startswith(FORMAT.magic) or path.suffix.lower() == ".rom"
    )


def _program_of(file: SavedFile, beside: Program | None) -> Program:
    """The ROM that a file holds, or else the one that it names."""
    if file.rom:
        return Program(file.rom, Path(file.name))

    from retrovm.running import first_release

    for name, rom in first_release.bundled_roms().items():
        if file.suits(rom):
            return Program(rom, bundled_roms().get(name, Path(file.name)))
    if beside and (built := first_release_build(file, beside.origin)):
        return Program(built, beside.origin)

    noun = file.format.noun
    if not beside:
        option = "--load-state" if file.format is saving.STATE else "--replay"
        raise RetroError(
            f"{file.name}: this {noun} is from retrovm 0.1, and does not hold its ROM; "
            f"name its program, and then {option} {file.name}"
        )
    which = (
        "another build of this one" if file.title == beside.rom.title else f"'{file.title[:80]}'"
    )
    which = f": {which}" if file.title else ""
    raise RetroError(
        f"{file.name}: this {noun} belongs to another ROM{which}. It is from retrovm 0.1, "
        "and needs that ROM, or its source as it was then"
    )
