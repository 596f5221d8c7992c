"""The regions that have been translated for one ROM, and the making of the next."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING

from retrovm.native.inlining import Inliner
from retrovm.native.layout import Exit, Layout
from retrovm.native.regions import Region, Request
from retrovm.native.translator import Translation, translate
from retrovm.vm import Cpu

if TYPE_CHECKING:
    import wasmtime

    from retrovm.native.runtime import Runtime

MAX_SEEDS = 32
MAX_VARIANTS = 8
RARE_CALLS = 100  # the exits at one call, after which it no longer counts as rare


@dataclass
class Variant:
    """Breakpoints are translated into the code, so each set of them has regions of its own."""

    stops: frozenset[int]
    translations: list[Translation] = field(default_factory=list)
    heat: dict[int, float] = field(default_factory=dict)  # seconds interpreted, by address
    total_heat: float = 0
    missed: set[int] = field(default_factory=set)  # where native code tried to go


class Translated:
    def __init__(self, cpu: Cpu) -> None:
        self.entries: set[int] = set()
        self.touched: set[int] = set()
        self.is_spent = False  # wasmtime is absent, or there is no room for another region
        self.runtime: Runtime | None = None
        self.variant = Variant(cpu.stops)
        self._variants = {cpu.stops: self.variant}
        self._covered: set[int] = set()
        self._cpu, self._inliner = cpu, Inliner(cpu.program)
        self._layout = Layout(cpu.memory.size, len(cpu.program))
        self._slots = count(1)
        self._rare_calls: Counter[int] = Counter()
        self._worker: threading.Thread | None = None
        self._finished: list[tuple[Variant, Translation, wasmtime.Module]] = []

    def follow_stops(self) -> None:
        stops = self._cpu.stops
        if stops != self.variant.stops:
            self.variant = self._variants[stops] = self._variants.pop(stops, Variant(stops))
            if len(self._variants) > MAX_VARIANTS:
                del self._variants[next(iter(self._variants))]
            self._link()
        self.variant.stops = stops

    def note_exit(self, way_out: Exit | None) -> None:
        if way_out is None:
            self.variant.missed.add(self._cpu.pc)
        elif (site := way_out.rare_call) is not None:
            self._rare_calls[site] += 1
            if self._rare_calls[site] >= RARE_CALLS and not self._worker:
                self._inliner.note_common(site)
                translations = self.variant.translations
                translations[:] = (
                    t for t in translations if all(e.rare_call != site for e in t.exits)
                )
                self._link()

    def hot_address(self) -> int | None:
        """What to translate so that the present instruction runs natively, if anything will."""
        cpu = self._cpu
        if cpu.pc in self.variant.missed and cpu.pc not in self.entries:
            return cpu.pc
        address = cpu.pc
        for returning in reversed(cpu.returns[-8:]):
            if self._worker or not self._inliner.inlines(returning - 1):
                break
            address = returning - 1
        return next((a for a in (address, cpu.pc) if a not in self._covered), None)

    def grow(self, in_background: bool) -> None:
        """Translate a region around the hottest addresses."""
        variant = self.variant
        if self._worker:
            return
        seeds = sorted(variant.heat, key=lambda address: -variant.heat[address])[:MAX_SEEDS]
        # The routines that are running will return, and their callers are as hot as they.
        sites = [r for r in self._cpu.returns[-4:] if not self._inliner.inlines(r - 1)]
        entries = variant.missed.intersection(seeds).union(sites)
        request = Request(
            [*seeds, *sites], entries, set(self.entries), variant.stops, self._cpu.targets
        )
        variant.heat, variant.total_heat = {}, 0
        if in_background:
            self._worker = threading.Thread(target=self._translate, args=(variant, request))
            self._worker.start()
        else:
            self._translate(variant, request)
            self.collect()

    @property
    def has_news(self) -> bool:
        return self._worker is not None and not self._worker.is_alive()

    def collect(self) -> None:
        self._worker = None
        while self._finished:
            from retrovm.native.runtime import Runtime

            variant, translation, module = self._finished.pop()
            try:
                self.runtime = self.runtime or Runtime(self._cpu, self._layout)
            except Exception:  # wasmtime reserves gigabytes of addresses, which a host may refuse
                self.is_spent = True
                return
            self.runtime.load(translation, module)
            variant.translations.append(translation._replace(text=""))
            variant.heat, variant.total_heat = {}, 0
            self._link()

    def _translate(self, variant: Variant, request: Request) -> None:
        region = Region(self._inliner, request)
        if not region.nodes:
            return
        try:
            from retrovm.native import runtime
        except (ImportError, OSError, RuntimeError):
            self.is_spent = True
            return
        translation = translate(region, self._cpu.ports, self._layout, next(self._slots))
        self.is_spent = translation.slot == runtime.MAX_REGIONS - 1
        self._finished.append((variant, translation, runtime.compile_text(translation.text)))

    def _link(self) -> None:
        translations = self.variant.translations
        self.entries = set().union(*(t.labels for t in translations))
        self._covered = set().union(*(t.covered for t in translations))
        self.touched = set().union(*(t.touched for t in translations))
        if self.runtime:
            self.runtime.link(translations)
