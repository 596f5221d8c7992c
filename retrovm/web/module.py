"""The page's WebAssembly module: the hardware, the picture and the sound, for any ROM."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from retrovm.devices.base import hooks
from retrovm.devices.registry import TRANSLATED
from retrovm.devices.resources import Resources
from retrovm.errors import bad_address_detail, bad_address_name
from retrovm.faults import RuntimeChecks, bad_argument_detail
from retrovm.input import Input
from retrovm.memory import RAM_START, Memory
from retrovm.native import hardware, layout, modules
from retrovm.native.subset import Place, Standalone, Translator
from retrovm.picture.composer import Composer
from retrovm.sound.mixer import Mixer
from retrovm.web import blobs
from retrovm.web.image import image_of

# A larger workspace is sparse: a page has only the parts of it that get used.
LARGEST_WHOLE_WORKSPACE = 4 << 20


class PageModule(NamedTuple):
    """It goes into a page as JSON."""

    code: str  # packed by `blobs`
    image: str  # what its own tables hold at the start; see `image_of`
    texts: str  # the templates of faults, as packed JSON; see `subset.texts`
    pixels: int  # the address of the picture
    samples: int  # the address of a frame of sound


def build() -> bytes:
    """A `PageModule`, as JSON."""
    memory = Memory(RAM_START)
    devices = [device(memory) for device in TRANSLATED]
    composer, mixer = Composer(memory), Mixer(memory)
    workspaces = layout.further_memories([*devices, composer, mixer])
    whole = [workspace for workspace in workspaces if workspace.size <= LARGEST_WHOLE_WORKSPACE]
    bases, data_start = layout.place_memories(whole, layout.WEB_WORKSPACES)
    sparse_bases, _ = layout.place_memories(
        (w for w in workspaces if w not in bases), layout.SPARSE
    )
    places = {workspace: Place(base, workspace.size) for workspace, base in bases.items()}
    places |= {w: Place(base, w.size, is_sparse=True) for w, base in sparse_bases.items()}
    standalone = Standalone()
    translator = Translator(
        places | {memory: Place(layout.WEB.memory, None)}, data_start, standalone
    )

    (resources,) = (device for device in devices if isinstance(device, Resources))
    exported: dict[str, Callable[..., object]] = {
        "sample": Input(memory).sample,
        "enqueue": Input(memory).enqueue,
        "restore_stock": resources.restore_stock,
        "draw": composer.draw,
        "mix": mixer.frame,
        "bad_address_name": bad_address_name,
        "bad_address_detail": bad_address_detail,
        "bad_argument_detail": bad_argument_detail,
        **RuntimeChecks(memory).by_routine(),
    }
    extras = [translator.export(name, method) for name, method in exported.items()]
    starts = [f"call {translator.add(hook).name}" for hook in hooks(devices, "start")]
    extras.append(f"(func $start_devices {' '.join(starts)})")
    extras.append(Path(__file__).with_name("page.wat").read_text(encoding="utf-8"))
    extras.append(Path(layout.__file__).with_name("sparse.wat").read_text(encoding="utf-8"))
    code = modules.assemble(hardware.module_text(translator, devices, extras))
    assert translator.data_end <= layout.WEB.memory, "layout.WEB_WORKSPACE_BYTES is too small"
    module = PageModule(
        code=blobs.pack(code),
        image=image_of({base: workspace.view for workspace, base in bases.items()}),
        texts=blobs.pack(json.dumps(list(standalone.texts.templates)).encode()),
        pixels=bases[composer.pixels],
        samples=bases[mixer.samples],
    )
    return json.dumps(module._asdict()).encode()
