"""Each module of the first release is still found, and the main ones keep all their names."""

import importlib
import importlib.util

import pytest

import retrovm

from support import ROOT

LINES = (ROOT / "tests" / "formats" / "released-imports.txt").read_text().splitlines()
NAMES = {module: names for module, *names in map(str.split, LINES)}


@pytest.mark.parametrize("module", NAMES)
def test_import(module):
    if module.startswith("retrovm.window."):  # importing some of these needs a display
        assert importlib.util.find_spec(module)
    else:
        imported = importlib.import_module(module)
        assert [name for name in NAMES[module] if not hasattr(imported, name)] == []


def test_an_old_name_gives_the_same_module():
    from retrovm.errors import RetroError
    from retrovm.ptc import formats

    from retrovm import charset
    from retrovm.basic.ptc import formats as moved_formats

    assert (RetroError, formats) == (retrovm.RetroError, moved_formats)
    assert charset.encode("A") == b"A"
