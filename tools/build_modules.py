"""Builds the portable WebAssembly modules, so that a first run need not write them."""

import argparse
import sys
from pathlib import Path

from retrovm.memory import RAM_START, Memory
from retrovm.native import accelerated, hardware, prebuilt
from retrovm.native.pictures import RgbComposer
from retrovm.sound.mixer import Mixer
from retrovm.system import files


def build() -> dict[str, bytes]:
    """Each file's content, by its name. Nothing is compiled to machine code, or cached."""
    try:
        from retrovm.native.modules import assemble
    except (ImportError, OSError, RuntimeError) as error:
        print(f"No modules are built, since wasmtime cannot be loaded: {error}", file=sys.stderr)
        return {}
    from retrovm.web import module as page_module

    contents = {
        prebuilt.hardware_name(): assemble(hardware.text()),
        prebuilt.page_name(): page_module.build(),
    }
    for unit, names in [
        (RgbComposer(Memory(RAM_START)), ["draw", "draw_rgb"]),
        (Mixer(Memory(RAM_START)), ["frame", "is_silent"]),
    ]:
        contents[accelerated.module_name(unit, names)] = assemble(accelerated.text(unit, names))
    return contents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, help="an empty folder, in place of the package's own")
    into = parser.parse_args().into
    contents = build()
    for stale in [] if into else files.children(prebuilt.FOLDER):
        stale.unlink()
    folder = into or prebuilt.FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        files.replace(folder / name, content)
        print(f"Wrote {folder / name}")


if __name__ == "__main__":
    main()
