"""The regions that have been translated for one ROM: on disk, in the runtime, and the next one."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from retrovm.common import cache
from retrovm.native import runtime
from retrovm.native.background import Job
from retrovm.native.layout import MAX_REGIONS
from retrovm.native.profile import Profile
from retrovm.native.runtime import Module, Runtime
from retrovm.vm import Cpu

# A region takes as long to translate as some ten million instructions take to interpret. The first
# few are translated long before that, since they are kept on disk for every later run.
PATIENCE_GROWTH = 1.15
MAX_PATIENCE = 10_000_000
MAX_VARIANTS = 8


class CompiledRegion(NamedTuple):
    labels: dict[int, int]  # by the address of each entry
    module: Module

    def to_bytes(self) -> bytes:
        labels = json.dumps(list(self.labels.items()))
        return labels.encode() + b"\n" + bytes(self.module.serialize())

    @classmethod
    def from_bytes(cls, data: bytes) -> "CompiledRegion | None":
        labels, _, code = data.partition(b"\n")
        module = runtime.deserialize(code)
        return cls(dict(json.loads(labels)), module) if module else None


@dataclass
class Variant:
    """Breakpoints are translated into the code, so each set of them has regions of its own."""

    stops: frozenset[int]
    labels: dict[int, dict[int, int]] = field(default_factory=dict)  # of each region, by its slot


class RegionSet:
    def __init__(self, cpu: Cpu, identity: bytes, native: Runtime, patience: int) -> None:
        self.patience = patience  # instructions to interpret before the next region is translated
        self._first_patience = patience
        self._cpu, self._runtime = cpu, native
        self._key = f"region {runtime.version()} {identity.hex()} {sorted(native.translated_ports)}"
        self._used_slots = 0
        self._variants: dict[frozenset[int], Variant] = {}
        self._variant: Variant | None = None
        self._job: tuple[Variant, Job[CompiledRegion | None]] | None = None

    def update(self, in_background: bool) -> None:
        """Get ready to run: follow the CPU's stops, and translate whatever has become hot."""
        variant = self._variant
        if not variant or variant.stops != self._cpu.stops:
            variant = self._variant = self._switch_to(self._cpu.stops)
        if self.patience < 0:
            self._renew_patience()
            profile = self._runtime.take_profile()
            if not self._job and self._has_room:
                work = partial(self._translate, variant, profile, self._runtime.entries)
                self._job = variant, Job(work, in_background)
        if self._job and self._job[1].is_done:
            (owner, job), self._job = self._job, None
            self._runtime.take_profile()  # Most of it is of code that is now translated.
            if (region := job.result()) and self._has_room:
                self._add(owner, region)
            self._renew_patience()

    def _renew_patience(self) -> None:
        regions = len(self._variant.labels) if self._variant else 0
        self.patience = min(MAX_PATIENCE, int(self._first_patience * PATIENCE_GROWTH**regions))

    @property
    def _has_room(self) -> bool:
        return self._used_slots + 1 < MAX_REGIONS

    def _switch_to(self, stops: frozenset[int]) -> Variant:
        self._runtime.set_stops(stops)
        self._runtime.unlink_all()
        variant = self._variant = self._variants.pop(stops, None) or Variant(stops)
        self._variants[stops] = variant
        if len(self._variants) > MAX_VARIANTS:
            del self._variants[next(iter(self._variants))]
        for slot, labels in variant.labels.items():
            self._runtime.link(slot, labels)
        if not variant.labels:
            self._load_from_disk(variant)
            self._renew_patience()
        return variant

    def _load_from_disk(self, variant: Variant) -> None:
        while self._has_room and (data := cache.read(self._next_key(variant))):
            region = CompiledRegion.from_bytes(data)
            if not region:
                return
            self._add(variant, region)

    def _next_key(self, variant: Variant) -> str:
        return f"{self._key} {sorted(variant.stops)} {len(variant.labels)}"

    def _add(self, variant: Variant, region: CompiledRegion) -> None:
        self._used_slots += 1
        self._runtime.load(self._used_slots, region.module)
        variant.labels[self._used_slots] = region.labels
        if variant is self._variant:
            self._runtime.link(self._used_slots, region.labels)

    def _translate(
        self, variant: Variant, profile: Profile, entries: frozenset[int]
    ) -> CompiledRegion | None:
        """This may run on another thread. A run that finds its regions on disk never gets here."""
        from retrovm.native.inlining import Inliner
        from retrovm.native.regions import Region, Request
        from retrovm.native.translator import translate

        cpu, inliner = self._cpu, Inliner(self._cpu.program, profile)
        seeds = inliner.hottest(entries)
        missed = [address for address in seeds if self._runtime.is_missed(address)]
        region = Region(inliner, Request(seeds, missed, entries, variant.stops, cpu.targets))
        if not region.nodes:
            return None
        text, labels = translate(region, cpu, self._runtime.translated_ports)
        compiled = CompiledRegion(labels, runtime.compile_text(text))
        cache.write(self._next_key(variant), compiled.to_bytes())
        return compiled
