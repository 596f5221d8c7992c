"""`retrovm convert`: between listings, .PTC files, QR codes and pictures."""

import argparse
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from retrovm.cli.options import OptionParser, add_overwrite
from retrovm.cli.terminal import say, say_each
from retrovm.errors import RetroError, printable
from retrovm.formats import listing, ptc, ptc_pictures, qr, tidy
from retrovm.formats.file_types import MAX_IMAGE_BYTES, FileType
from retrovm.formats.ptc import File, ProgramBody
from retrovm.formats.text import split_lines
from retrovm.host import catalogue, input_files, listings, outputs, qr_images, unpacked
from retrovm.host.input_files import InputFile
from retrovm.host.outputs import Output, OutputKind
from retrovm.system import files

FORM_BY_SUFFIX = {".bas": "text", ".txt": "text", ".ptc": "ptc", ".png": "sheet"}
SUFFIX_BY_FORM = {"text": ".bas", "ptc": ".PTC", "sheet": ".png", "codes": "", "picture": ".png"}
VALID_NAME = re.compile("[A-Z][A-Z0-9_]{0,7}")
NAME_RULE = "a name is a letter and up to 7 more letters, digits or _"

EPILOG = """\
Inputs are told by their content: a listing, a .PTC file, QR images or a folder of them.
With --kind, they are PNG pictures.
The output is told by its name:
  .bas, .txt   a listing in UTF-8; packaged resources go beside it, as in game.SPU0U.PTC
  .PTC         an SD-card file
  .png         one sheet of QR codes; with --to picture, what a GRP, CHR or COL file shows
  a folder     one numbered image for each QR code, or what --to says"""

Made = dict[Path, bytes]


class Options(NamedTuple):
    inputs: list[Path]
    output: Path
    is_folder: bool
    to: str
    name: str | None
    kind: str | None
    palette: Path | None
    pack: bool
    force: bool
    overwrite: bool


class Found(NamedTuple):
    file: File
    paths: list[Path]  # It was read from these.
    has_shortened_name: bool = False


def convert(arguments: list[str]) -> int:
    options = _parse(arguments)
    files.check_name(options.output)
    read = list(_read_pictures(options) if options.kind else _read(options))
    inputs = [*map(unpacked.on_disk, options.inputs), *(p for each in read for p in each.paths)]
    inputs += [options.palette] if options.palette else []
    found = list({each.file: each for each in read}.values())
    palette = _read_palette(options)
    if len(found) > 1 and (options.name or not options.is_folder):
        names = ", ".join(f"{each.file.kind}:{each.file.name}" for each in found)
        advice = "--name is for one" if options.name else f"try -o FOLDER --to {options.to}"
        raise RetroError(f"there are {len(found)} files here ({names}); {advice}")
    contents: Made = {}
    planned: dict[str, Output] = {}
    report = []
    # The programs of a collection cannot be renamed one by one, so namesakes get numbers.
    has_collection = any(catalogue.is_collection(unpacked.inner_path(p)) for p in options.inputs)
    namesakes: Counter[str] = Counter()
    for file, _, has_shortened_name in found:
        file = file._replace(name=options.name or file.name)
        path, must_be_new = options.output, False
        if options.is_folder:
            stem = _stem(file)
            namesakes[stem.lower()] += 1
            if has_collection and namesakes[stem.lower()] > 1:
                stem += f"_{namesakes[stem.lower()]}"
            path /= stem + SUFFIX_BY_FORM[options.to]
            is_made_up = stem.removesuffix(f"-{file.kind}") != file.name
            # A picture is made to be edited, so an earlier one is no mere build.
            must_be_new = has_shortened_name or is_made_up or options.to == "picture"
        made = _render(file, path, options, palette)
        for each, content in made.items():
            # On Windows, macOS and an SD card, letter case does not tell two files apart.
            if str(each).lower() in planned:
                raise RetroError(f"{each}: two different inputs are called {file.name}")
            planned[str(each).lower()] = Output(each, _kind_of(content, options.to), must_be_new)
        contents |= made
        first, *others = made
        more = f" and {len(others)} more" if others else ""
        report.append(f"{file.kind}:{file.name} -> {first}{more}")
    if options.is_folder:
        try:
            options.output.mkdir(exist_ok=True)
        except (OSError, ValueError) as error:
            raise RetroError(f"{options.output}: cannot make it: {files.reason(error)}") from None
    outputs.check(list(planned.values()), inputs, options.overwrite)
    for path, content in contents.items():
        files.write_whole(path, content)
    print("\n".join(map(printable, report)))
    return 0


def _kind_of(content: bytes, form: str) -> str:
    if found := ptc.peek(content, ""):
        return outputs.ptc_kind(*found)
    return {"text": OutputKind.SOURCE, "picture": OutputKind.PICTURE}.get(form, OutputKind.QR_CODES)


def _parse(arguments: list[str]) -> Options:
    parser = OptionParser(
        "retrovm convert", "Convert Petit Computer programs and resources.", EPILOG
    )
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+")
    add("-o", "--output", metavar="OUTPUT", help="a new file needs no -o, if it comes last")
    add("--to", choices=list(SUFFIX_BY_FORM), help="what a folder gets; default: codes")
    add("--name", type=_name, help="the file's name on the handheld")
    add(
        "--kind",
        type=str.upper,
        choices=ptc_pictures.KINDS,
        help="the file to make of a PNG picture",
    )
    add("--palette", metavar="FILE", type=Path, help="a COL file with the colours of --to picture")
    add("--pack", action="store_true", help="package the resources that lie beside a listing")
    add("--force", action="store_true", help="accept a wrong .PTC header, or too long a listing")
    add_overwrite(parser)
    parsed = parser.parse_intermixed_args(arguments)
    inputs, name = parsed.inputs, parsed.output
    if name is None:
        *inputs, name = inputs
        if inputs and os.path.lexists(name):
            parser.error(f"{name} exists; if it is the output, put -o before it")
        if not inputs or not (_form(name) or _ends_as_folder(name)):
            parser.error("name the output with -o")
    is_folder = _ends_as_folder(name) or files.is_folder(name) or not Path(name).suffix
    form = "codes" if is_folder else _form(name)
    if not form:
        parser.error(f"{name}: an output ends in .bas, .txt, .PTC or .png, or is a folder")
    to = parsed.to or form
    if not is_folder and to != form and (to, form) != ("picture", "sheet"):
        parser.error(f"--to {to} does not fit {name}")
    if parsed.palette and to != "picture":
        parser.error("--palette is for --to picture")
    if parsed.pack and parsed.kind:
        parser.error("--pack is for a listing, and --kind is for a picture")
    settled: dict[str, Any] = {"inputs": list(map(Path, inputs)), "output": Path(name), "to": to}
    return Options(**vars(parsed) | settled, is_folder=is_folder)


def _name(text: str) -> str:
    if not VALID_NAME.fullmatch(text.upper()):
        raise argparse.ArgumentTypeError(f"'{text}' will not do: {NAME_RULE}")
    return text.upper()


def _form(name: str) -> str | None:
    """What the suffix of an output's name asks for."""
    return FORM_BY_SUFFIX.get(Path(name).suffix.lower())


def _ends_as_folder(name: str) -> bool:
    return name.endswith(("/", os.sep))


def _paths_in(named: Path) -> list[Path]:
    """The programs of a collection. A folder of QR codes stays whole, as does any other input."""
    path = unpacked.inner_path(named)
    if not catalogue.is_collection(path) or (
        unpacked.has_pictures(path) and qr_images.files_in([path])
    ):
        return [path]
    found = catalogue.search(path)
    say_each(found.warnings)
    entries = [entry for entry in found.entries if entry.form not in ("ROM", "Assembly")]
    return [entry.path for entry in entries or found.entries]


def _read(options: Options) -> Iterator[Found]:
    images: list[Path] = []
    has_listing = False
    for path in (path for named in options.inputs for path in _paths_in(named)):
        source, paths = input_files.read(path), [path]
        if source.may_hold_qr_codes:
            images.append(path)
            continue
        if source.type is FileType.PTC:
            file = ptc.parse(source.data, str(path), options.force, _note)
        else:
            has_listing = True
            lines = _read_listing(source, options.force)
            parts = listings.package_beside(path)
            paths += parts.values()
            program = ProgramBody(lines, _read_package(path, parts, options))
            file = ptc.program_file(ptc.name_for(str(path)), program)
        is_named = options.name or (source.type is FileType.PTC and source.data != file.body)
        if not (is_named or VALID_NAME.fullmatch(file.name) or options.to == "text"):
            raise RetroError(f"{path}: give it a name with --name; {NAME_RULE}")
        yield Found(file, paths, has_shortened_name=not is_named and file.name != path.stem.upper())
    if options.pack and not has_listing:
        raise RetroError("--pack is for a listing, and no input is one")
    if images:
        yield from _read_qr_codes(images)


def _read_qr_codes(images: list[Path]) -> list[Found]:
    try:
        scan = qr_images.read(images)
    except RetroError as error:
        if kinds := ptc_pictures.kinds_for(ptc_pictures.size_of(input_files.peek(images[0]).data)):
            raise RetroError(f"{error}\nIf it is a picture, add --kind {kinds[0]}") from None
        raise
    say_each(f"retrovm: skipped {stray}" for stray in scan.strays)
    paths = [
        p
        for each in images
        for p in (qr_images.images_in(each) if files.is_folder(each) else [each])
    ]
    return [Found(file, paths) for file in scan.found]


def _read_pictures(options: Options) -> Iterator[Found]:
    assert options.kind
    for path in options.inputs:
        data = files.read_bytes(unpacked.inner_path(path), MAX_IMAGE_BYTES)
        if ptc_pictures.holds_qr_codes(data):
            raise RetroError(f"{path}: it holds QR codes; leave out --kind to read them")
        payload = ptc_pictures.from_png(data, path, options.kind)
        name = options.name or ptc_pictures.name_of(path)
        if not VALID_NAME.fullmatch(name):
            raise RetroError(f"{path}: give it a name with --name; {NAME_RULE}")
        yield Found(File(name, options.kind, payload), [path])


def _read_palette(options: Options) -> bytes | None:
    if not (path := options.palette):
        return None
    file = ptc.parse(files.read_bytes(path), str(path), options.force, _note)
    if file.kind != "COL":
        raise RetroError(f"{path}: --palette needs a COL file, and this is {file.kind}")
    return file.payload


def _read_listing(source: InputFile, force: bool) -> list[bytes]:
    name = str(source.path)
    tidied = tidy.read(source.data, name, for_handheld=True)
    for note in tidied.notes:
        _note(note)
    if complaint := listing.pasted_numbers(split_lines(tidied.text), name):
        _note(f"{name}: {complaint.message}")
    lines = listing.from_text(tidied.text, name, force)
    if not tidied.text.strip():
        _note(f"{name}: the listing is empty, so the program will do nothing")
    return lines


def _note(message: str) -> None:
    say(f"retrovm: {printable(message)}")


def _read_package(path: Path, parts: dict[str, Path], options: Options) -> dict[str, bytes]:
    if not options.pack:
        if parts:
            say(f"retrovm: {path} has resources beside it; --pack would include them")
        return {}
    if not parts:
        raise RetroError(
            f"{path}: nothing to pack: no file such as {listings.package_paths(path)['SPU0U']}"
        )
    return listings.read_package(parts, _note, options.force)


def _stem(file: File) -> str:
    """A safe name in a folder. Files of different kinds may share a name."""
    name = re.sub("[^A-Za-z0-9_]", "_", file.name) or "_"
    return files.portable_name(name) if file.kind == "PRG" else f"{name}-{file.kind}"


def _render(file: File, path: Path, options: Options, palette: bytes | None) -> Made:
    if options.to == "picture":
        return {path: ptc_pictures.to_png(file, path, palette)}
    if options.to == "ptc":
        return {path: ptc.to_sd(file)}
    if options.to == "sheet":
        return {path: qr.to_sheet(file)}
    if options.to == "text":
        family = [path, *listings.package_paths(path).values()]
        made = _render_text(file, path, options.force)
    else:
        family = [path.with_name(f"{path.name}-{n + 1:03}.png") for n in range(qr.MAX_CODES)]
        made = dict(zip(family, qr.to_images(file), strict=False))
    # They would be read back as part of this file.
    if stale := [str(other) for other in family if other not in made and os.path.lexists(other)]:
        raise RetroError(f"left from another version; remove or rename: {', '.join(stale)}")
    return made


def _render_text(file: File, path: Path, force: bool) -> Made:
    if file.kind != "PRG":
        raise RetroError(
            f"{file.name} is a {file.kind} resource, which has no listing; "
            "convert it to .PTC or to QR codes"
        )
    program = ptc.read_program(file)
    kept = len(ptc.program_file(file.name, program).payload)
    if any(file.payload[kept:]) and not force:
        raise RetroError(f"{file.name} has stray data after its program; --force drops it")
    if ptc.name_for(str(path)) != file.name:
        say(f"retrovm: a listing holds no name; to convert it back, add --name {file.name}")
    parts = listings.package_paths(path)
    return {path: listing.to_text(program.lines).encode()} | {
        parts[resource]: ptc.to_sd(File(resource, ptc.kind_of(resource), payload))
        for resource, payload in program.package.items()
    }
