"""An object of the subset gives the same results with wasmtime and without."""

import sys

import retrovm.native
from retrovm.memory import Memory
from retrovm.native.accelerated import accelerate


class Adder:
    def __init__(self):
        self.total = Memory(4)
        self.total.set(0, 40)

    def add(self, n: int) -> int:
        self.total.set(0, self.total.get(0) + n)
        return self.total.get(0)


def test_the_module_and_python_share_the_memory():
    adder = Adder()
    (add,) = accelerate(adder, "add")
    assert add != adder.add
    assert add(2) == 42 and adder.total.get(0) == 42
    assert adder.add(1) == 43 and add(0) == 43


def test_without_wasmtime_the_methods_run_as_they_are(monkeypatch):
    monkeypatch.delattr(retrovm.native, "desktop", raising=False)
    monkeypatch.setitem(sys.modules, "retrovm.native.desktop", None)
    adder = Adder()
    assert accelerate(adder, "add") == [adder.add]
