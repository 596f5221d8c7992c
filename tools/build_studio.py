"""Writes what the Studio needs of the Python package. `npm run build` in studio/ runs this."""

import argparse
import json
import sysconfig
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import build_modules
import highlighting

from retrovm.host.location import bundled_roms
from retrovm.host.program import Program, open_program
from retrovm.host.rom_copy import files_read
from retrovm.web import document, exporter

ROOT = Path(__file__).resolve().parent.parent
DESKTOP_ONLY = ("__main__.py", "cli", "dap", "host/first-release.zip", "native/built", "window")
LIBRARIES = ("beautifulsoup4", "construct", "pypng", "soupsieve", "typing_extensions")
TEXT_SUFFIXES = (".asm", ".bas", ".tmx", ".tsx", ".txt")


def programs() -> Iterator[tuple[str, Path]]:
    """The group and the main source of each program that the Studio's menus offer."""
    for rom in bundled_roms().values():
        yield "rom", rom.with_suffix(".asm")
    for path in sorted((ROOT / "examples").iterdir()):
        for main in sorted(path.glob(f"{path.name}.*")) if path.is_dir() else [path]:
            if main.suffix in (".asm", ".bas"):
                yield "example", main
    for path in sorted(ROOT.glob("lessons/*.asm")):
        yield "lesson", path


def examples() -> dict[str, bytes]:
    """See studio/src/examples.ts."""
    contents, index = {}, []
    for group, main in programs():
        program = open_program(main)
        paths = files_read(program)
        for path in paths:
            contents[f"examples/{main.stem}/{path.as_posix()}"] = (main.parent / path).read_bytes()
        files = [{"path": p.as_posix(), "isText": p.suffix in TEXT_SUFFIXES} for p in paths]
        entry = {"name": main.stem, "title": _title(program), "group": group, "main": main.name}
        index.append(entry | {"files": files})
    return contents | {"examples/index.json": _json(index)}


def _title(program: Program) -> str:
    """A BASIC program's own title is only its file's name in capitals."""
    title = "" if program.listings else program.rom.title
    return title or program.path.stem.capitalize()


def prebuilt_maze() -> dict[str, object]:
    """See studio/src/handheld/prebuilt.ts."""
    source = bundled_roms()["maze"].with_suffix(".asm")
    game = exporter.prepare(open_program(source)).to_json()
    return game | {"source": source.read_bytes().decode()}


def package() -> dict[str, bytes]:
    """All that Python imports or reads in the browser."""
    left_out = [ROOT / "retrovm" / name for name in DESKTOP_ONLY]
    contents = {
        path.relative_to(base).as_posix(): path.read_bytes()
        for base, pattern in [(ROOT, "retrovm/**/*"), (ROOT / "studio" / "python", "**/*.py")]
        for path in base.glob(pattern)
        if path.is_file() and "__pycache__" not in path.parts
        if not any(map(path.is_relative_to, left_out))
    }
    for name, content in build_modules.build().items():
        contents[f"retrovm/native/built/{name}"] = content
    for library in LIBRARIES:
        for file in metadata.files(library) or ():
            if file.suffix == ".py" and ".." not in file.parts:
                contents[file.as_posix()] = file.read_binary()
    return contents


def licences() -> dict[str, bytes]:
    """Vite adds those of the JavaScript that it bundles."""
    paths = {
        "retrovm": ROOT / "LICENSE",
        "pyodide": ROOT / "studio" / "build" / "pyodide.txt",
        "python": Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
    }
    contents = {f"licences/{name}.txt": path.read_bytes() for name, path in paths.items()}
    for library in LIBRARIES:
        files = metadata.files(library) or ()
        texts = [file.read_binary() for file in files if file.name.upper().startswith("LICEN")]
        contents[f"licences/{library}.txt"] = b"\n".join(texts)
    return contents


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("into", type=Path, help="an empty folder")
    into = parser.parse_args().into
    data = {
        "words.json": _json(highlighting.studio_words()),
        "maze.json": _json(prebuilt_maze()),
        "font.json": _json(document.font_data()),
    }
    for name, content in (data | examples() | licences()).items():
        (into / name).parent.mkdir(parents=True, exist_ok=True)
        (into / name).write_bytes(content)
    (into / "python").mkdir()
    with zipfile.ZipFile(into / "python" / "package.zip", "w") as archive:
        for name, content in package().items():
            archive.writestr(name, content)


if __name__ == "__main__":
    main()
