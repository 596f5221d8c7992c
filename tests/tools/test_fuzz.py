"""A quick, seeded share of tools/fuzz.py."""

import fuzz
import pytest

from retrovm import Rom


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_no_input_gives_a_traceback_or_a_hang(name):
    count = {"engines": 20, "state": 150, "basic": 200}.get(name, 400)
    assert list(fuzz.fuzz(name, range(count))) == []


def test_the_fuzzer_gets_behind_the_checksum_and_notices_a_crash(monkeypatch):
    monkeypatch.setattr(Rom, "_check_code", lambda rom: None)
    assert any("KeyError" in report for _, report in fuzz.fuzz("rom", range(400)))
