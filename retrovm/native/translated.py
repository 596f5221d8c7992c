"""The regions that have been translated for one ROM: on disk, in the runtime, and the next one."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from retrovm.native import modules
from retrovm.native.background import Job
from retrovm.native.layout import MAX_REGIONS
from retrovm.native.modules import Module
from retrovm.native.profile import Profile
from retrovm.native.runtime import Runtime
from retrovm.system import cache
from retrovm.vm import Cpu

# Instructions that are interpreted before the first region is translated.
JIT_THRESHOLD, EAGER_JIT_THRESHOLD = 50_000, 2000
# A region takes as long to translate as some ten million instructions take to interpret. A ROM's
# first run waits that long for each, since it may be the only run before the next edit. A ROM that
# is run again gets its first few much sooner, since they are kept on disk for every later run.
JIT_THRESHOLD_GROWTH = 1.15
MAX_JIT_THRESHOLD = 10_000_000
MAX_VARIANTS = 8


class CompiledRegion(NamedTuple):
    """One without a module has been withdrawn, and keeps only the guesses that were wrong."""

    labels: dict[int, int]  # by the address of each entry
    guesses: dict[int, int]  # see `Region.guesses`
    module: Module | None

    def to_bytes(self) -> bytes:
        tables = json.dumps([list(self.labels.items()), list(self.guesses.items())])
        return tables.encode() + b"\n" + (bytes(self.module.serialize()) if self.module else b"")

    @classmethod
    def from_bytes(cls, data: bytes) -> "CompiledRegion | None":
        """None if another version of wasmtime compiled it."""
        tables, _, code = data.partition(b"\n")
        labels, guesses = json.loads(tables)
        module = modules.deserialize(code) if code else None
        return None if code and not module else cls(dict(labels), dict(guesses), module)


@dataclass(eq=False)
class Variant:
    """Breakpoints are translated into the code, so each set of them has regions of its own."""

    stops: frozenset[int]
    regions: list[CompiledRegion] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)  # of each, in the runtime's table

    @property
    def wrong_guesses(self) -> set[int]:
        return {site for region in self.regions if not region.module for site in region.guesses}


class RegionSet:
    def __init__(self, cpu: Cpu, identity: bytes, native: Runtime, is_eager: bool) -> None:
        jit_threshold = EAGER_JIT_THRESHOLD if is_eager else JIT_THRESHOLD
        self.jit_countdown = jit_threshold  # instructions to interpret before the next region
        self._jit_threshold = jit_threshold
        self._is_eager = is_eager
        self._cpu, self._runtime = cpu, native
        self._name = f"{modules.version()} {identity.hex()} {sorted(native.translated_ports)}"
        self.is_cached = True  # Whether new translations are written to the disk.
        self._used_slots = 0
        self._variants: dict[frozenset[int], Variant] = {}
        self._variant: Variant | None = None
        self._job: tuple[Variant, Job[CompiledRegion | None]] | None = None

    def update(self, in_background: bool) -> None:
        """Get ready to run: follow the CPU's stops, and translate whatever has become hot."""
        variant = self._variant
        if not variant:
            self._note_run(in_background)
        if not variant or variant.stops != self._cpu.stops:
            variant = self._switch_to(self._cpu.stops)
        if self.jit_countdown < 0:
            self._restart_countdown(variant)
            profile = self._runtime.take_profile()
            is_free = not self._job and self._has_room
            if is_free and not self._withdraw_wrong(variant, profile, in_background):
                work = partial(self._translate, variant, profile, self._runtime.entries)
                self._job = variant, Job(work, in_background)
        if self._job and self._job[1].is_done:
            (owner, job), self._job = self._job, None
            self._runtime.take_profile()  # Most of it is of code that is now translated.
            if (region := job.result()) and self._has_room:
                self._add(owner, region)
            self._restart_countdown(variant)

    def _note_run(self, in_background: bool) -> None:
        """Leave a mark on disk, by which the ROM's next run knows that it is not the first."""
        key = f"has run {self._name}"
        if not self._is_eager and cache.read(key) is None:
            self._jit_threshold = MAX_JIT_THRESHOLD
            Job(partial(self._keep, key, b""), in_background)

    def _restart_countdown(self, variant: Variant) -> None:
        growth = JIT_THRESHOLD_GROWTH ** len(variant.regions)
        self.jit_countdown = min(MAX_JIT_THRESHOLD, int(self._jit_threshold * growth))

    @property
    def _has_room(self) -> bool:
        return self._used_slots + 1 < MAX_REGIONS

    def _switch_to(self, stops: frozenset[int]) -> Variant:
        variant = self._variant = self._variants.pop(stops, None) or Variant(stops)
        self._variants[stops] = variant
        if len(self._variants) > MAX_VARIANTS:
            del self._variants[next(iter(self._variants))]
        self._runtime.set_stops(stops)
        self._link_again(variant)
        if not variant.regions:
            self._load_from_disk(variant)
            self._restart_countdown(variant)
        return variant

    def _link_again(self, variant: Variant) -> None:
        self._runtime.unlink_all()
        for slot, region in zip(variant.slots, variant.regions, strict=True):
            self._runtime.link(slot, region.labels)

    def _load_from_disk(self, variant: Variant) -> None:
        while self._has_room and (data := cache.read(self._key(variant, len(variant.regions)))):
            region = CompiledRegion.from_bytes(data)
            if not region:
                return
            self._add(variant, region)

    def _key(self, variant: Variant, index: int) -> str:
        return f"region {self._name} {sorted(variant.stops)} {index}"

    def _add(self, variant: Variant, region: CompiledRegion) -> None:
        self._used_slots += 1
        variant.regions.append(region)
        variant.slots.append(self._used_slots)
        if region.module:
            self._runtime.load(self._used_slots, region.module)
        if variant is self._variant:
            self._runtime.link(self._used_slots, region.labels)

    def _withdraw_wrong(self, variant: Variant, profile: Profile, in_background: bool) -> bool:
        """A region that keeps leaving at a wrong guess is dropped, to be translated afresh."""
        has_withdrawn = False
        for index, region in enumerate(variant.regions):
            guesses = region.guesses.items()
            wrong = {site: target for site, target in guesses if profile.refutes(site, target)}
            if region.module and wrong:
                variant.regions[index] = CompiledRegion({}, wrong, None)
                entry = self._key(variant, index), variant.regions[index].to_bytes()
                Job(partial(self._keep, *entry), in_background)  # A write waits for the disk.
                has_withdrawn = True
        if has_withdrawn:
            self._link_again(variant)
        return has_withdrawn

    def _translate(
        self, variant: Variant, profile: Profile, entries: frozenset[int]
    ) -> CompiledRegion | None:
        """This may run on another thread. A run that finds its regions on disk never gets here."""
        from retrovm.native.inlining import Inliner
        from retrovm.native.regions import Region, Request
        from retrovm.native.translator import translate

        cpu, inliner = self._cpu, Inliner(self._cpu.program, profile, variant.wrong_guesses)
        seeds = inliner.hottest(entries)
        missed = [address for address in seeds if self._runtime.is_missed(address)]
        region = Region(inliner, Request(seeds, missed, entries, variant.stops, cpu.targets))
        if not region.nodes:
            return None
        text, labels = translate(region, cpu, self._runtime.translated_ports)
        try:
            compiled = CompiledRegion(labels, region.guesses(), modules.compile_text(text))
        except modules.Error:  # It is past a limit of wasmtime's, so the interpreter keeps it.
            compiled = CompiledRegion({}, {}, None)
        self._keep(self._key(variant, len(variant.regions)), compiled.to_bytes())
        return compiled

    def _keep(self, key: str, data: bytes) -> None:
        if self.is_cached:
            cache.write(key, data)
