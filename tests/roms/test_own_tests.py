"""Each file of the library and each bundled ROM has `.test`s, and they pass."""

from pathlib import Path

import pytest

from retrovm.asm import assemble_tests
from retrovm.assembler.libraries import ASSEMBLY_LIBRARY

from support import ROOT, cli

SOURCES = sorted([*ASSEMBLY_LIBRARY.glob("*.asm"), *(ROOT / "roms").glob("*.asm")])


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_it_has_tests_that_pass(source):
    result = cli("test", source)
    assert result.status == 0, result.out + result.err
    # Those of another ROM or library file that it includes do not count.
    tested = {Path(case.file) for case in assemble_tests(source).cases}
    assert any(path == source or source.with_suffix("") in path.parents for path in tested)
