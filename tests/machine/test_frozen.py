"""What ROMs and states rely on never moves. The first release made the files that these read."""

import hashlib
import itertools
from dataclasses import replace

import freeze
import numpy as np
import pytest
from PIL import Image

from retrovm import Machine, Rom, charset
from retrovm.devices import screens
from retrovm.devices.registry import FIELDS
from retrovm.formats.states import STATE
from retrovm.host.saved_runs import SavedFile
from retrovm.input import CYCLES_BEFORE
from retrovm.machine import ENGINES
from retrovm.memory import RAM_START
from retrovm.session.capture import screenshot

from support import ROOT, cli

# For each release, how many lines the list had, and their digest.
RELEASES = {375: "c8763f13c53b14964216addc980ebfe38962c81e4b7f4a81620276bc0f702a8b"}

FOLDER = ROOT / "tests" / "stored" / "formats" / "devices"
ROM = FOLDER / "every-1.rom"  # from every.asm
RUN = "--seed 5 --press 3:a:40 --press 60:left:9 --touch 10:40,80:45 --touch 70:60,5 --type 65:HI"
DATE = ("--date", "2013-04-01T12:00")
TILES_WRITTEN = {"BGU0U": 2, "BGU1U": 1}  # how many the ROM writes, from the start of each bank


def test_nothing_that_is_frozen_has_changed():
    assert set(freeze.frozen()) - set(freeze.facts()) == set()


def test_all_that_is_new_is_frozen():
    assert set(freeze.facts()) - set(freeze.frozen()) == set(), "run tools/freeze.py"


@pytest.mark.parametrize(("length", "digest"), RELEASES.items())
def test_the_list_has_only_grown(length, digest):
    released = "".join(line + "\n" for line in freeze.frozen()[:length])
    assert hashlib.sha256(released.encode()).hexdigest() == digest


def test_no_two_places_overlap():
    places = sorted((f.value, f.value + f.size, f.name) for f in FIELDS if f.kind != "constant")
    assert [(a, b) for a, b in itertools.pairwise(places) if a[1] > b[0]] == []
    assert places[-1][1] <= RAM_START


def test_the_fixture_calls_every_released_service():
    released = freeze.frozen()[: min(RELEASES)]
    names = {line.split()[1] for line in released if line.startswith("service ")}
    assert set(Rom.from_bytes(ROM.read_bytes()).services) == names


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "start",
    [
        (*RUN.split(), *DATE),
        ("--load-state", FOLDER / "frame-30-1.state", *DATE),
        ("--replay", FOLDER / "whole-1.rec"),
    ],
    ids=["rom", "state", "recording"],
)
def test_every_device_ends_as_it_did(start, engine, tmp_path):
    outputs = ("--save-state", tmp_path / "end.state", "--screenshot", tmp_path / "end.png")
    result = cli(ROM, "--json", "--engine", engine, "--saves", tmp_path / "saves", *start, *outputs)
    assert result.json["status"] == "halted"
    assert all("end.state carries MEM:" in line for line in result.err.splitlines())

    rom = Rom.from_bytes(ROM.read_bytes())
    ended, released = (
        SavedFile(STATE, (tmp_path / "end.state").read_bytes(), "new").unpack(rom),
        SavedFile(STATE, (FOLDER / "end-1.state").read_bytes(), "old").unpack(rom),
    )
    with Image.open(tmp_path / "end.png") as now:
        assert np.array_equal(now, picture(rom, ended))
    if "--load-state" not in start:  # a state brings its own art
        ended = with_art_of(released, ended)
    memory = bytearray(ended.memory)
    memory[CYCLES_BEFORE : CYCLES_BEFORE + 4] = bytes(4)  # That release had no register there.
    assert replace(ended, memory=bytes(memory)) == released
    with Image.open(FOLDER / "end.png") as then:
        assert np.array_equal(picture(rom, ended), then)


def with_art_of(released, state):
    """Swap today's stand-ins for the released ones, where the ROM has left them alone."""
    memory = bytearray(state.memory)
    start, stock = screens.stock_contents()[1]
    for bank in screens.BANKS:
        if not bank.startswith("BGF"):
            first = screens.bank_address(bank) + 32 * TILES_WRITTEN.get(bank, 0)
            end = screens.bank_address(bank) + screens.BANK_BYTES
            assert memory[first:end] == stock[first - start : end - start]
            memory[first:end] = released.memory[first:end]
        elif bank[3] == "0":  # Of the font, only the four buttons have been redrawn.
            for button in "ⒶⒷⓍⓎ":
                first = screens.bank_address(bank) + 32 * charset.CODES[button]
                memory[first : first + 32] = released.memory[first : first + 32]
    return replace(state, memory=bytes(memory))


def picture(rom, state):
    machine = Machine(rom, engine="python")
    machine.restore(state)
    return screenshot(machine)
