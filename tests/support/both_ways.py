"""Runs code in the hardware subset in CPython and in wasmtime, and asserts that they agree.

    both = BothWays(Sprites)
    both.memory.set(ADDRESS, 5)  # CPython's memory is the one that counts
    assert both.call("sprite_place", 3) == (10, 20)

A call that faults raises the Fault, as the device itself would. `outcome` returns it instead.
"""

import ctypes
import sys
from contextlib import contextmanager

import wasmtime

from retrovm.devices.base import Device
from retrovm.errors import Fault
from retrovm.memory import RAM_START, Memory
from retrovm.native.subset import Place, Translator

ENGINE = wasmtime.Engine()
PAGE = 1 << 16
FIRST_BASE = 4096  # It is not 0, so that an address that lacks its base is noticed.


class Wasm:
    """Functions as a module. The first Memory is placed as the machine's is, if it is as large."""

    def __init__(self, functions, memories=()):
        self.places = {}
        end = FIRST_BASE
        for memory in memories:
            is_main = not self.places and memory.size >= RAM_START
            self.places[memory] = Place(end, None if is_main else memory.size)
            end += memory.size
        translator = Translator(self.places, end)
        self.functions = {function: translator.add(function) for function in functions}
        names = {translated.name for translated in self.functions.values()}
        self.text = f"""(module
            (memory (export "memory") {translator.data_end // PAGE + 1})
            {translator.text()}
            {" ".join(f'(export "{name}" (func {name}))' for name in names)}
            (export "gave_up" (global $gave_up))
            (export "memory_size" (global $memory_size)))"""
        self.store = wasmtime.Store(ENGINE)
        instance = wasmtime.Instance(self.store, wasmtime.Module(ENGINE, self.text), [])
        self.exports = instance.exports(self.store)
        if memories:
            self.exports["memory_size"].set_value(self.store, memories[0].size)
        start = ctypes.addressof(self.exports["memory"].data_ptr(self.store).contents)
        self.view = memoryview((ctypes.c_ubyte * end).from_address(start)).cast("B")

    def run(self, function, *arguments):
        """The results as a flat list, or None if the function gave up."""
        translated = self.functions[function]
        results = self.exports[translated.name](self.store, *flatten(arguments))
        if self.exports["gave_up"].value(self.store):
            assert translated.can_give_up
            self.exports["gave_up"].set_value(self.store, 0)
            return None
        return flatten(results)

    def compare(self, function, *arguments):
        """Run it both ways from the same memory. Gives CPython's result, or its Fault."""
        call = f"{function.__name__}{arguments}"
        for memory, place in self.places.items():
            self.view[place.base : place.base + memory.size] = memory.view
        results = self.run(function, *arguments)
        if results is None:
            self._assert_same_memory(f"{call} changed memory before it gave up")
        with watching_for_host() as host_calls:
            try:
                expected = function(*arguments)
            except Fault as fault:
                expected = fault
        if host_calls or isinstance(expected, Fault):
            assert results is None, f"{call} should give up for {host_calls or expected!r}"
        else:
            assert results is not None, f"{call} gave up, but CPython gave {expected!r}"
            # Unlike ==, repr tells 1 from 1.0 and 0.0 from -0.0, and finds NaN equal to NaN.
            assert repr(results) == repr(flatten(expected)), f"{call}: {results} != {expected}"
            self._assert_same_memory(f"{call} left different memory")
        return expected

    def _assert_same_memory(self, complaint):
        for memory, place in self.places.items():
            in_python = bytes(memory.view)
            in_wasm = bytes(self.view[place.base : place.base + memory.size])
            if in_python != in_wasm:
                at = next(at for at in range(memory.size) if in_python[at] != in_wasm[at])
                raise AssertionError(
                    f"{complaint}: at {at:#x}, {in_python[at]} in CPython, {in_wasm[at]} in wasm"
                )


class BothWays:
    """A device whose services and hooks run both ways. `also` names further methods to translate.

    Give it a device, or a class of device to be made and powered on with a memory of its own.
    """

    def __init__(self, device, also=()):
        if isinstance(device, type):
            device = device(Memory(RAM_START + PAGE))
            device.power_on()
        self.device = device
        self.memory = device.memory
        names = [service.name for service in device.services()]
        methods = [getattr(device, name) for name in (*names, "begin_frame", "end_frame", *also)]
        self.wasm = Wasm(methods, memories_of(device))

    def outcome(self, name, *arguments):
        return self.wasm.compare(getattr(self.device, name), *arguments)

    def call(self, name, *arguments):
        outcome = self.outcome(name, *arguments)
        if isinstance(outcome, Fault):
            raise outcome
        return outcome


def memories_of(device):
    """The machine's memory, then any other that the device or one of its parts keeps."""
    found, owners = [device.memory], [device]
    for owner in owners:
        for thing in vars(owner).values():
            is_ours = type(thing).__module__.startswith("retrovm.") or isinstance(thing, Device)
            if isinstance(thing, Memory):
                if thing not in found:
                    found.append(thing)
            elif is_ours and hasattr(thing, "__dict__") and thing not in owners:
                owners.append(thing)
    return found


def flatten(value):
    if value is None:
        return []
    if isinstance(value, tuple | list):
        return [number for item in value for number in flatten(item)]
    return [value if isinstance(value, float) else int(value)]


ON_HOST = {}  # whether each code object that has run is that of an @on_host function


@contextmanager
def watching_for_host():
    """Collects the names of the @on_host functions that are called."""
    calls = []

    def on_call(frame, event, argument):
        code = frame.f_code
        if code not in ON_HOST:
            ON_HOST[code] = is_on_host(frame)
        if ON_HOST[code]:
            calls.append(code.co_name)

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield calls
    finally:
        sys.settrace(earlier)


def is_on_host(frame):
    first, *others = frame.f_code.co_qualname.split(".")
    function = frame.f_globals.get(first)
    for name in others:
        function = getattr(function, name, None)
    return hasattr(getattr(function, "fget", function), "is_on_host")
