"""Turns a file that the user has dropped into a project's files."""

import os
import tempfile
from pathlib import Path

from retrovm.basic import sources
from retrovm.errors import RetroError, some_of
from retrovm.formats import listing, ptc, text, tidy
from retrovm.formats.file_types import FileType, type_of
from retrovm.host import catalogue, input_files, listings, zips
from workbench.project import MAX_BYTES, Files, Json, check_path, checked_files, without_folder

MAX_UNPACKED_BYTES = 64 << 20  # An archive has more than the project takes, such as QR codes.
TEXT_SUFFIXES = (".txt", ".md", ".inc")  # In a zip, a program may want even these byte for byte.


def unpack(name: str, data: bytes) -> Json:
    check_path(name)
    is_zip = name.lower().endswith(".zip")
    if len(data) > (limit := MAX_UNPACKED_BYTES if is_zip else MAX_BYTES):
        raise RetroError(f"{name}: too large; the limit is {limit >> 20} MiB")
    with tempfile.TemporaryDirectory(prefix="retrovm-") as scratch:
        root, dropped = Path(scratch).resolve(), _Dropped(() if is_zip else TEXT_SUFFIXES)
        path = root / Path(name).name
        path.write_bytes(data)
        try:
            if is_zip:
                dropped.add_zip(path)
            else:
                dropped.main = dropped.add(path, path.name)
        except RetroError as error:
            raise RetroError(without_folder(str(error), root)) from None
    notes = [without_folder(note, root) for note in dropped.notes]
    return {"files": checked_files(dropped.files), "main": dropped.main, "notes": notes}


class _Dropped:
    def __init__(self, text_suffixes: tuple[str, ...]) -> None:
        self._text_suffixes = text_suffixes
        self.files: Files = {}
        self.main: str | None = None
        self.notes: list[str] = []

    def add_zip(self, path: Path) -> None:
        """The folder takes the zip's own name, so that messages read as on the desktop."""
        moved = path.with_name(".unpacked")
        self.notes += (f"Skipped {fault}" for fault in zips.unpack(path, moved, MAX_UNPACKED_BYTES))
        for note in list(moved.rglob(zips.SKIPPED)):
            note.unlink()
        path.unlink()
        top = moved.rename(path)
        programs = catalogue.program_files(top)
        (top / catalogue.MAIN_NOTE).unlink(missing_ok=True)
        main = min(programs, key=lambda entry: _rank(entry, path.stem), default=None)
        everything = sorted(each for each in top.rglob("*") if each.is_file())
        if not everything:
            raise RetroError(f"{path}: the zip is empty")
        # An archive holds a handheld's files in several forms, and a program sees only one folder.
        taken = everything
        if main and input_files.peek(main.path).type is FileType.PTC:
            taken = [each for each in everything if each.parent == main.path.parent]
        folder = Path(os.path.commonpath([each.parent for each in taken]))
        if left_out := len(everything) - len(taken):
            self.notes.append(f"{left_out} files were left out, since they are not in {folder}")
        for each in taken:
            name = each.relative_to(folder).as_posix()
            try:
                program = self.add(each, name)
            except RetroError as error:
                self.notes.append(f"{error}; it is kept as it is")
                self.files[name], program = each.read_bytes(), name
            if main and each == main.path:
                self.main = program
        if others := [entry.name for entry in programs if entry is not main]:
            self.notes.append(f"{self.main} will run; the zip also has {some_of(others)}")

    def add(self, path: Path, name: str) -> str | None:
        """Gives the name that the file has in the project, if it is a program."""
        data = path.read_bytes()
        form = catalogue.form_of(input_files.peek(path))
        if form and type_of(data) is FileType.PTC:
            return self._add_program(path, name, ptc.parse(data, name, warn=self.notes.append))
        if form == "Listing":
            sources.check_size(name, len(text.decode(data, name).text), 0)  # Tidying is slow.
            # The compiler's own guesses, such as Shift-JIS's yen sign, need the bytes.
            self.files[name], notes = tidy.read(data, name)
            self.notes += notes
        elif form == "Assembly" or path.suffix.lower() in self._text_suffixes:
            decoded = text.decode(data, name)
            self.files[name] = "".join(f"{line}\n" for line in text.split_lines(decoded.text))
            if decoded.legacy_encoding:
                self.notes.append(f"{name}: reading the text as {decoded.legacy_encoding}")
        else:
            self.files[name] = _text_or_bytes(data)
        return name if form else None

    def _add_program(self, path: Path, name: str, file: ptc.File) -> str:
        """Its listing, with its package beside that, as `retrovm convert` writes them."""
        if any(other.name.lower() == f"{path.stem}.bas".lower() for other in path.parent.iterdir()):
            raise RetroError(f"{name} has a listing beside it")
        program, source = ptc.read_program(file), Path(name).with_suffix(".bas")
        self.files[source.as_posix()] = listing.to_text(program.lines)
        parts = listings.package_paths(source)
        for resource, payload in program.package.items():
            part = ptc.File(resource, ptc.kind_of(resource), payload)
            self.files[parts[resource].as_posix()] = ptc.to_sd(part)
        return source.as_posix()


def _rank(entry: catalogue.Entry, zip_name: str) -> tuple[bool, int, int]:
    """A program that is named as the zip is, or `main`, comes first; then outer, then larger."""
    is_named = entry.name.lower() in (zip_name.lower(), "main")
    return not is_named, len(entry.address.parts), -entry.path.stat().st_size


def _text_or_bytes(data: bytes) -> str | bytes:
    """A program may take in any file byte for byte, so this is text only where no byte changes."""
    try:
        decoded = data.decode()
    except UnicodeDecodeError:
        return data
    is_plain = decoded.replace("\n", "").replace("\t", "").isprintable()
    return decoded if is_plain else data
