"""Pictures of the screens, as files."""

import io
from pathlib import Path

from PIL import Image

from retrovm.files import write_whole
from retrovm.machine import Machine


def screenshot(machine: Machine, scale: int = 1) -> Image.Image:
    return Image.fromarray(machine.pixels().repeat(scale, axis=0).repeat(scale, axis=1))


def save_screenshot(machine: Machine, path: Path, scale: int = 1) -> None:
    buffer = io.BytesIO()
    screenshot(machine, scale).save(buffer, "PNG")
    write_whole(path, buffer.getvalue())
