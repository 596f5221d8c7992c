"""Copies the source and art of a bundled ROM into a folder of the user's."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from retrovm.errors import RetroError
from retrovm.host.loadable import LoadableFiles
from retrovm.host.location import bundled_roms
from retrovm.host.program import Program, open_program
from retrovm.system import files


def copy_bundled(rom: str, folder: Path) -> list[Path]:
    """Make that folder, whole or not at all. Gives its files, with the main source first.

    The main source is named after the folder. The others keep their places, so no text changes.
    """
    bundled = bundled_roms()
    if rom.lower() not in bundled:
        raise RetroError(f"there is no bundled ROM '{rom}'; there are {', '.join(bundled)}")
    files.check_name(folder)
    if os.path.lexists(folder):
        raise RetroError(f"{folder}: this exists already; choose another name")
    files.check_writable(folder)

    source = bundled[rom.lower()].with_suffix(".asm")
    paths = files_read(open_program(source))
    contents = {path: files.read_bytes(source.parent / path) for path in paths}
    main, main_text = Path(f"{folder.name}.asm"), contents.pop(Path(source.name))
    # Some systems do not tell names apart by their case.
    if any(str(path).casefold() == main.name.casefold() for path in contents):
        raise RetroError(f"{source.stem} includes a file called {main}; choose another name")
    contents = {main: main_text} | contents
    _write_folder(folder, contents)
    return [folder / path for path in contents]


def files_read(program: Program) -> list[Path]:
    """Relative to its folder. The assembler also lists the library, and where it only looked."""
    source = program.path
    originals, named = LoadableFiles(program.location, lambda _: None), program.named_files
    art = originals.art_behind(name for name in originals.names if named.names(named.loads, name))
    paths = dict.fromkeys(Path(os.path.normpath(path)) for path in [*program.sources, *art])
    own = (path for path in paths if path.is_relative_to(source.parent) and path.is_file())
    return [path.relative_to(source.parent) for path in own]


def _write_folder(folder: Path, contents: dict[Path, bytes]) -> None:
    try:
        with TemporaryDirectory(prefix=".retrovm-", dir=folder.parent) as scratch:
            partial = Path(scratch, "copy")  # The scratch folder itself is closed to other users.
            for path, content in contents.items():
                (partial / path).parent.mkdir(parents=True, exist_ok=True)
                files.replace(partial / path, content)
            partial.rename(folder)
    except (OSError, ValueError) as error:
        raise RetroError(f"{folder}: cannot write it: {files.reason(error)}") from None
