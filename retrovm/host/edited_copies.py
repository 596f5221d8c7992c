"""The copies of a program that EDIT and SAVE leave in its save folder."""

import itertools
from contextlib import suppress
from pathlib import Path

from retrovm.basic.sources import Listing
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.host import file_index, input_files, listings, saves
from retrovm.host.location import Location
from retrovm.host.saves import SaveFolder
from retrovm.system import files


def of_edit(folder: SaveFolder, program: str) -> tuple[Path | None, str]:
    """The latest copy that EDIT made, and the name for the next."""
    stem = files.portable_name(ptc.name_for(f"{program}.bas") or "UNTITLED")
    latest, name, numbers = None, f"{stem}.bas", itertools.count(2)
    while earlier := folder.find(name):
        latest, name = earlier, f"{stem}-{next(numbers)}.bas"
    return latest, name


def notice(location: Location, original: Path | None, taken: Path, listing: Listing) -> str:
    """Which form of a program was taken, if it has another with other text."""
    folder = saves.save_folder_of(location)
    names = dict.fromkeys([file_index.disk_name(original or taken), listing.name])
    forms = [original, of_edit(folder, listing.name)[0]]
    forms += (folder.find(saves.file_name("PRG", name)) for name in names)
    others = [path for path in forms if path and path != taken and _differs(path, listing)]
    if not others:
        return ""

    def described(path: Path) -> str:
        return f'{"the original" if path == original else "your edited copy"} "{path.name}"'

    return f"Took {described(taken)}, not {' or '.join(map(described, others))}"


def _differs(path: Path, listing: Listing) -> bool:
    with suppress(RetroError):  # A file that cannot be read is no choice.
        return listings.read(input_files.read(path)).lines != listing.lines
    return False
