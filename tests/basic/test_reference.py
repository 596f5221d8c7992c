"""Programs written from the handheld's per-command pages, with what each must show."""

import pytest

from support import basic, stored_cases

FRAMES = 600


def differences(case):
    """How a run of the case differs from what the case expects."""
    machine = basic(case["source"])
    machine.type(case.get("type", ""), after=3)
    machine.run(FRAMES)
    found = []
    error = (machine.error or "").split(" at ")[0]
    if error.lower() != (case["error"] or "").lower():
        found.append(f"the error is {error!r}")
    if "screen" in case and machine.text() != case["screen"]:
        found.append(f"the screen is {machine.text()!r}")
    if "lit" in case or "dark" in case:
        pixels = machine.pixels()
        found += [f"{x},{y} is dark" for x, y in case.get("lit", []) if not pixels[y, x].any()]
        found += [f"{x},{y} is lit" for x, y in case.get("dark", []) if pixels[y, x].any()]
    return found


@pytest.mark.parametrize("case", stored_cases("reference"), ids=lambda case: case["name"])
def test_every_case(case):
    assert differences(case) == []
