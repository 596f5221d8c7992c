"""All that retrovm knows of what its earlier releases stored.

Release 0.1 kept saves in the user's data folder, by the program's name. Release 0.2 kept them
beside the program, or else in the data folder by the program's folder. They are copied once into
today's save folders, and the originals are left.

The states and recordings of release 0.1 name their ROM and do not hold it, so it is built again
by that release's own code. tools/freeze_first_release.py makes the archive of that code.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from retrovm.errors import RetroError
from retrovm.host import saves
from retrovm.host.location import Location
from retrovm.host.saves import MARK, SaveFolder, SaveRoot
from retrovm.rom import Rom
from retrovm.system import files

ARCHIVE = Path(__file__).with_name("first-release.zip")
_PROGRAM_SUFFIXES = (*saves.PROGRAM_SUFFIXES, ".txt")
_SAMPLE_BYTES = 1 << 16


def take_over_saves(location: Location) -> Iterator[tuple[Path, Path]]:
    """Gives each file and its copy. Neighbours get theirs too, since one may be an installer."""
    if location.options.saves or location.is_bundled:
        return
    root, data = SaveRoot.of(location.folder), saves.data_folder()
    old_roots = [root.folder / saves.FOLDER_NAME, *_stand_ins(root.folder, data)]
    old_roots = [old / part for old in old_roots for part in _old_parts(root.inner)]
    if location.stranger:
        places = [old / f"{_old_name(location.name)}.run" for old in old_roots]
        places += [data / "roms" / location.stranger.hex() / "saves"] if data else []
        yield from _take_over(_unmarked(places), saves.save_folder_of(location))
        return

    first_release = [data / "saves"] if data else []
    old_folders = [path for old in first_release + old_roots for path in files.children(old)]
    by_name: dict[str, list[Path]] = {}
    for folder in _unmarked(old_folders):
        by_name.setdefault(folder.name, []).append(folder)
    if not by_name:
        return
    old_names = {name: _old_names(name) for name in _programs_beside(location)}
    # A program that is gone has left its saves under its own name.
    owners = {folder.name for folder in old_folders if folder.parent not in first_release}
    old_names |= {owner: [owner] for owner in owners.difference(*old_names.values())}
    for name, spellings in old_names.items():
        if places := [place for old in spellings for place in by_name.get(old, [])]:
            yield from _take_over(
                sorted(places, key=old_folders.index), root.save_folder(saves.folder_name(name))
            )


def earlier_page_id(location: Location) -> str:
    """The id that release 0.2 gave to this program's page."""
    digest = hashlib.sha256(os.fsencode(os.path.realpath(location.folder))).hexdigest()
    return f"{_old_name(location.name)}-{digest[:8]}".lstrip("-")


def first_release_rom(identity: bytes, title: str, source: Path | None) -> Rom | None:
    """The ROM with that identity, if release 0.1 bundled it or builds it from that source."""
    import subprocess
    import sys
    import tempfile
    import zipfile

    with zipfile.ZipFile(ARCHIVE) as archive:
        names = [name for name in archive.namelist() if name.endswith(".rom")]
        for rom in (Rom.from_bytes(archive.read(name)) for name in names):
            if rom.identity == identity:
                return rom
        if not source:
            return None
        # The title is a stranger's text, and is of use only if it could be a BASIC program's name.
        name = title if re.fullmatch("[A-Z0-9_]{1,8}", title) else "-"
        try:
            with tempfile.TemporaryDirectory(
                prefix="retrovm-", ignore_cleanup_errors=True
            ) as folder:
                archive.extractall(folder)
                output = Path(folder, "built.rom")
                # The old package has the same name as this one, so it needs a process of its own.
                # Python puts a folder that it runs at the front of the import path.
                arguments = [folder, str(source), name, identity.hex(), str(output)]
                subprocess.run(
                    [sys.executable, "-B", *arguments], input=b"", capture_output=True, check=False
                )
                return Rom.from_bytes(output.read_bytes()) if output.exists() else None
        except OSError as error:
            cause = files.reason(error)
            raise RetroError(f"{source}: cannot build it as retrovm 0.1 did: {cause}") from None


def _take_over(places: list[Path], target: SaveFolder) -> Iterator[tuple[Path, Path]]:
    """A file in a later place hid those in earlier ones, and so did a mark of its deletion."""
    old_files = [path for place in places for path in files.children(place) if _is_plain(path)]
    latest = {path.name.replace(".deleted", ".PTC"): path for path in old_files}
    mark = target.find(MARK)
    taken = set(files.read_bytes(mark).split()) if mark else set()
    seen = set(taken)
    for path in old_files:
        if path.parent in target.places:
            continue
        content = files.read_bytes(path)
        digest = hashlib.sha256(os.fsencode(path.name) + content).hexdigest().encode()
        seen.add(digest)
        if digest in taken or latest.get(path.name) != path:
            continue
        if present := target.find(path.name):
            if (
                saves.modified(present) >= saves.modified(path)
                or files.read_bytes(present) == content
            ):
                continue
            target.set_aside(present)
        copy = target.write(path.name, content)
        with suppress(OSError):  # Among neighbours' saves, the newest counts.
            os.utime(copy, ns=(saves.modified(path),) * 2)
        yield path, copy
    if seen != taken:
        target.write(MARK, b"\n".join(sorted(seen)))


def _unmarked(folders: list[Path]) -> list[Path]:
    return [folder for folder in folders if not os.path.lexists(folder / MARK)]


def _is_plain(path: Path) -> bool:
    """A link that came with a download could lead to any of the user's files."""
    is_linked = saves.FOLDER_NAME in path.parts and Path(os.path.realpath(path)) != path
    return os.path.isfile(path) and not is_linked  # noqa: PTH113 - unlike Path's, never raises


def _programs_beside(location: Location) -> set[str]:
    paths = files.children(location.folder)
    names = {path.stem for path in paths if path.suffix.lower() in _PROGRAM_SUFFIXES}
    names.update(file.header_name for file in location.in_images_beside() if file.kind == "PRG")
    return {location.name, *names}


def _old_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name.lower())


def _old_names(name: str) -> list[str]:
    names = [_old_name(spelling) for spelling in _spellings(name)]
    return list(dict.fromkeys([*names, *map(files.portable_name, names)]))


def _spellings(name: str) -> Iterator[str]:
    """Release 0.2 kept a zip's names as a Mac wrote them, and guessed at their encoding."""
    yield from (name, unicodedata.normalize("NFD", name))
    for encoding in ("utf-8", "cp932"):
        with suppress(UnicodeError):
            yield name.encode("cp437").decode(encoding)


def _old_parts(inner: Path) -> list[Path]:
    """Where release 0.2 put the save folders of a folder in a zip."""
    if not inner.parts:
        return [inner]
    zip_name, *steps = inner.parts
    parts = []
    for path in dict.fromkeys(_spellings(Path(*steps).as_posix())):
        digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
        label = _old_name("-".join(Path(path).parts))[-40:] or "top"
        parts.append(Path(zip_name, f"{label}-{digest}"))
    return parts


def _stand_ins(folder: Path, data: Path | None) -> list[Path]:
    """Where release 0.2 kept a folder's saves if it was read-only, or if RETROVM_HOME was set.

    It knew a folder that had moved by a random word in it, or else by a digest of its files."""
    if not data:
        return []
    word = files.read_head(folder / "retrovm-saves.id", 32).hex().encode()
    unmoved = data / "folders" / saves.path_digest(folder, word)
    if files.is_folder(unmoved):
        return [unmoved]
    fingerprints = {}
    for other in files.children(data / "folders"):
        fingerprint, _, origin = files.read_head(other / "origin.txt", _SAMPLE_BYTES).partition(
            b"\n"
        )
        if origin and (word or not os.path.lexists(origin)):
            fingerprints[other] = fingerprint
    wanted = word or (_digest_of_files(folder) if fingerprints else b"")
    return [other for other, fingerprint in fingerprints.items() if fingerprint == wanted]


def _digest_of_files(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in files.children(folder):
        if sample := files.read_head(path, _SAMPLE_BYTES):
            digest.update(os.fsencode(path.name) + b"\0" + sample)
    return digest.hexdigest().encode()
