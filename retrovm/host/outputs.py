"""Decides, before any work is done, whether an output may be written.

An output replaces only an earlier file of its own kind, and never a source or a file that the
program can load. `--overwrite` lifts that, except for an input.
"""

import os
import re
import zlib
from collections.abc import Collection, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from retrovm.errors import RetroError, printable
from retrovm.formats import ptc
from retrovm.formats.file_types import MAX_IMAGE_BYTES, FileType, type_of
from retrovm.host.loadable import LoadableFiles
from retrovm.host.program import Program
from retrovm.system import files

PAGE_IN_ZIP = "index.html"
_HEAD_BYTES = 1024


class OutputKind(StrEnum):
    ROM = "a ROM"
    STATE = "a save state"
    RECORDING = "a recording"
    PICTURE = "a picture"
    QR_CODES = "a picture of QR codes"
    GIF = "a GIF"
    WAV = "a WAV file"
    PAGE = "an exported page"
    ZIPPED_PAGE = "an exported zip"
    CODE_LISTING = "a listing of a ROM's code"
    SOURCE = "a source"


_TYPES = {
    FileType.ROM: OutputKind.ROM,
    FileType.STATE: OutputKind.STATE,
    FileType.RECORDING: OutputKind.RECORDING,
}
_SIGNATURES = {
    OutputKind.PICTURE: rb"\x89PNG",
    OutputKind.GIF: rb"GIF8",
    OutputKind.WAV: rb"RIFF.{4}WAVE",
    # Every release's page has this policy and this colour at its start.
    OutputKind.PAGE: rb"<!doctype html>.*'unsafe-eval' data: blob:.*content=.#14161d",
    OutputKind.CODE_LISTING: rb"address  bytes +cycles  instruction",
}


class Output(NamedTuple):
    path: Path
    kind: str  # This is an OutputKind, or what `ptc_kind` gives.
    must_be_new: bool = False  # Its name is one that retrovm made up, and that others may share.


def ptc_kind(kind: str, name: str) -> str:
    """A file with another name in its header is no earlier version of this one."""
    return f"the Petit Computer file {kind}:{printable(name)}"


def check(
    outputs: Sequence[Output],
    inputs: Collection[Path],
    overwrite: bool,
    program: Program | None = None,
) -> None:
    """Raises RetroError for the first output that would destroy something or go nowhere."""
    taken: set[str] = set()
    for output in outputs:
        path = output.path
        files.check_name(path)
        if os.path.realpath(path) in taken:
            raise RetroError(f"{path}: named for two outputs")
        taken.add(os.path.realpath(path))
        if files.is_folder(path):
            raise RetroError(f"{path}: cannot write it: it is a folder")
        if os.path.isfile(path):  # noqa: PTH113 - never raises
            if any(files.is_same_file(path, source) for source in inputs):
                raise RetroError(f"{path}: this is an input; choose another name for the output")
            if not overwrite and (cause := _cause_to_keep(output, program)):
                raise RetroError(f"{path}: {cause}; choose another name, or add --overwrite")
        files.check_writable(path)


def _cause_to_keep(output: Output, program: Program | None) -> str | None:
    if output.path.stat().st_size == 0:
        return None
    kind = _kind_of(output.path)
    if output.must_be_new or output.kind == OutputKind.SOURCE:
        return "this file exists already"
    if kind != output.kind:
        return f"this is {kind}, and not {output.kind}" if kind else f"this is not {output.kind}"
    if program and any(files.is_same_file(output.path, each) for each in _loadable(program)):
        return "the program can load this file"
    return None


def _kind_of(path: Path) -> str | None:
    from retrovm.formats import ptc_pictures  # Most runs replace no file.

    head = files.read_head(path, _HEAD_BYTES)
    if found := ptc.peek(head, str(path)):
        return ptc_kind(*found)
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            is_picture = kind is OutputKind.PICTURE
            has_codes = is_picture and ptc_pictures.holds_qr_codes(
                files.read_head(path, MAX_IMAGE_BYTES)
            )
            return OutputKind.QR_CODES if has_codes else kind
    if head.startswith(b"PK") and _holds_only_a_page(path):
        return OutputKind.ZIPPED_PAGE
    return _TYPES.get(type_of(head))


def _holds_only_a_page(path: Path) -> bool:
    """A zip to which the author has added files is theirs, and no longer an output."""
    import zipfile  # Most runs have no use for it.

    try:
        with zipfile.ZipFile(path) as archive:
            members = [(each.filename, each.compress_type) for each in archive.infolist()]
            if members != [(PAGE_IN_ZIP, zipfile.ZIP_DEFLATED)]:
                return False
            with archive.open(PAGE_IN_ZIP) as page:
                head = page.read(_HEAD_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError):
        return False
    return re.match(_SIGNATURES[OutputKind.PAGE], head, re.DOTALL) is not None


def _loadable(program: Program) -> list[Path]:
    """Those that it names, and all that FILES would list."""
    originals, named = LoadableFiles(program.location, lambda _: None), program.named_files
    names = originals.listed | {name for name in originals.names if named.names(named.loads, name)}
    assets = program.location.options.assets
    paths = [path for name in names for path in originals.paths_of(name)]
    paths += originals.art_behind(name for name in names if name[0] == "MAP")
    return paths + (files.children(assets) if assets else [])
