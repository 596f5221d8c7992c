"""Saves screenshots under names that nothing has yet."""

import itertools
from pathlib import Path

from retrovm.capture import save_screenshot
from retrovm.errors import RetroError
from retrovm.files import reason
from retrovm.machine import Machine


def save_numbered(machine: Machine, stem: Path) -> Path:
    path = _claim(stem)
    try:
        save_screenshot(machine, path)
    except RetroError:
        path.unlink(missing_ok=True)
        raise
    return path


def _claim(stem: Path) -> Path:
    """Creating the file is the only test that another window cannot slip past."""
    numbers = itertools.count(1)
    while True:
        path = Path(f"{stem}-{next(numbers):03}.png")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise RetroError(f"{path}: cannot write it: {reason(error)}") from None
        return path
