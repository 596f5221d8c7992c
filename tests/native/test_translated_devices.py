"""Each service and hook does the same in CPython and in WebAssembly, whatever it is given."""

from functools import cache
from random import Random

import pytest

from retrovm.devices import resources, screens
from retrovm.devices.registry import TRANSLATED
from retrovm.errors import Fault
from retrovm.isa import CELL_MAX, CELL_MIN
from retrovm.memory import Memory

from support.both_ways import BothWays
from support.device_calls import ARGUMENTS, MEMORY_SIZE, REGISTERS, random_call

DEVICES = {device.__name__: device for device in TRANSLATED}
CALLS = 60
# CPython takes these a pixel at a time.
FEWER_CALLS = {"Graphics.paint": 10, "Graphics.fill_box": 20, "Graphics.copy_box": 30}


@cache
def translated(name):
    also = ("sample", "enqueue") if name == "Input" else ()
    return BothWays(DEVICES[name](Memory(MEMORY_SIZE)), also)


def powered_on(name):
    both = translated(name)
    both.memory.fill(0, MEMORY_SIZE, 0)
    screens.Display(both.memory).power_on()
    both.device.power_on()
    return both


def test_no_service_of_these_devices_is_left_out():
    names = {f"{name}.{service.name}" for name in REGISTERS for service in DEVICES[name].services()}
    assert names <= set(ARGUMENTS)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_random_calls(name):
    device, method = name.split(".")
    both, random = powered_on(device), Random(name)
    outcomes = []
    for _ in range(FEWER_CALLS.get(name, CALLS)):
        arguments, blocks = random_call(random, name)
        for address, block in blocks.items():
            both.memory.write(address, block)
        outcomes.append(both.outcome(method, *arguments))
    assert not all(isinstance(outcome, Fault) for outcome in outcomes)


@pytest.mark.parametrize(
    ("service", "arguments"),
    [
        ("line", (CELL_MIN, CELL_MIN, CELL_MAX, CELL_MAX, 1)),
        ("line", (CELL_MAX, CELL_MIN + 99, CELL_MIN, CELL_MAX, 1)),
        ("arc", (CELL_MIN + 99, 50, CELL_MAX, 1, -1, 1)),
        ("arc", (-1518500200, -1518500200, CELL_MAX, 1, 45, 46)),
    ],
)
def test_the_largest_shapes_cross_the_page(service, arguments):
    both = powered_on("Graphics")
    before = bytes(both.memory.view)
    both.call(service, *arguments)
    assert bytes(both.memory.view) != before


def test_only_the_first_look_at_the_clock_needs_the_host():
    both = powered_on("Calendar")
    assert both.call("date_and_time") == (2013, 4, 1, 12, 0, 0)
    both.call("date_and_time")  # This brings the host's answer into the module's memory.
    assert both.wasm.run(both.device.date_and_time) == [2013, 4, 1, 12, 0, 0]


@pytest.mark.parametrize("own_art", [0, 1])
def test_restore_puts_back_just_its_range(own_art):
    both = powered_on("Resources")
    stock = both.memory.read(screens.TILES, 100)
    both.memory.fill(screens.TILES, 100, 7)
    both.memory.set(resources.OWN_ART, own_art)
    both.call("restore", screens.TILES + 1, 98)
    assert both.memory.read(screens.TILES, 100) == b"\7" + stock[1:99] + b"\7"
