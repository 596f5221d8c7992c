"""The files that go into a page. Every name is resolved here, so files.js only looks it up."""

from typing import Any, NamedTuple

from retrovm.devices import resources
from retrovm.devices.host import FileName
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.host.loadable import ART_KINDS, BadArt, LoadableFiles
from retrovm.host.program import Program
from retrovm.host.saves import MAX_SAVED_FILES
from retrovm.web import blobs


class Packed(NamedTuple):
    """What the desktop's host would answer on a first run."""

    art: dict[str, bytes]  # The tile banks and palettes of --assets, by resource.
    contents: dict[FileName, bytes]  # For a program, this is its package as a bundle.
    substitutes: dict[str, bytes]  # By resource, what a load gets if its file is missing.
    names: list[FileName]  # The program can list these.
    left_out: list[FileName]  # A name that the program works out could mean one of these.
    missing: list[FileName]  # It spells out these names, and no file answers to them.
    warnings: list[str]

    def to_json(self, can_save: bool) -> dict[str, Any]:
        """Contents are joined before they are compressed, and known by where they start and end."""
        data = bytearray()
        places: dict[bytes, list[int]] = {}

        def place(content: bytes) -> list[int]:
            if content not in places:
                places[content] = [len(data), len(data) + len(content)]
                data.extend(content)
            return places[content]

        index = {
            "art": place(resources.bundle(self.art)),
            "contents": {":".join(file): place(each) for file, each in self.contents.items()},
            "substitutes": {name: place(each) for name, each in self.substitutes.items()},
            "names": self.names,
            "canSave": can_save,
            "maxSaves": MAX_SAVED_FILES,
        }
        return index | {"data": blobs.pack(bytes(data))}


def pack(program: Program) -> Packed:
    """The files that the program names, and those of --with. None of its saves is among them."""
    warnings: list[str] = []
    originals, named = LoadableFiles(program.location, warnings.append), program.named_files
    extra_files = set(program.location.options.extra_files)
    spelt_out = {(each.kind, each.start) for each in named.loads if each.is_whole}
    needed = {file for file in spelt_out if not named.has_save_for(file)}

    contents = {}
    for file in sorted(originals.names):
        is_extra = not extra_files.isdisjoint(originals.paths_of(file))
        if not (named.names(named.loads, file) or (is_extra and named.loads)):
            continue
        try:
            if original := originals.read(*file):
                contents[file] = _content(original)
        except RetroError as error:
            if isinstance(error, BadArt) and file in needed:
                raise
            # Each picture is tried as every kind, so one of another size is no mistake by itself.
            if not isinstance(error, BadArt) or file in originals.listed | spelt_out:
                warnings.append(str(error))

    # A load of a missing file gets the part of the program's own package for that resource.
    may_miss = {each.kind for each in named.loads if (each.kind, each.start) not in contents}
    kinds = set(ART_KINDS) if "" in may_miss else may_miss.intersection(ART_KINDS)
    substitutes = {k: v for k, v in program.package.items() if ptc.kind_of(k) in kinds}
    replaced = set(map(ptc.kind_of, substitutes))
    not_carried = originals.listed - contents.keys() - spelt_out
    return Packed(
        art=originals.art(),
        contents=contents,
        substitutes=substitutes,
        names=sorted(originals.listed) if named.sees_names else [],
        left_out=sorted(f for f in not_carried if any(each.allows(f) for each in named.loads)),
        missing=sorted(file for file in needed - originals.names if file[0] not in replaced),
        warnings=list(dict.fromkeys(warnings)),
    )


def _content(file: ptc.File) -> bytes:
    if file.kind == "PRG":  # Loading a program brings its package, and never its text.
        return resources.bundle(ptc.unpack(file))
    return ptc.to_memory(file.kind, file.payload)
