"""Random ROMs, and a run of one on both engines that insists on the same result."""

from collections.abc import Callable, Sequence
from random import Random

from retrovm import Machine, Rom, isa
from retrovm.devices.registry import SERVICES
from retrovm.memory import RAM_START

RAM = 256
EDGES = [
    0,
    1,
    -1,
    2,
    31,
    32,
    4096,
    65535,
    isa.CELL_MAX,
    isa.CELL_MIN,
    RAM_START + RAM,
    RAM_START + RAM - 3,
]
VALUES = ["Stack", "Arithmetic", "Arithmetic that faults on overflow", "Bits", "Comparison"]
CALCULATIONS = [row for group in VALUES for row in isa.GROUPS[group]]


class _Writer:
    """Mostly sensible code, so that it runs for a while, with a share of wild instructions."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.code: list[tuple[str, int]] = []
        self.routines: list[int] = []
        self.services = tuple(random.sample(sorted(SERVICES), 3))
        self.wildness = random.choice([0, 0.01, 0.05, 0.5])

    def put(self, *instructions: str | int | tuple[str, int]) -> None:
        for item in instructions:
            if isinstance(item, int):
                self.code.append(("push", item))
            elif isinstance(item, str):
                self.code.append((item, 0))
            else:
                self.code.append(item)

    def address(self) -> int:
        return RAM_START + self.random.randrange(RAM - 64)

    def operand(self, kind: str) -> int:
        random = self.random
        if kind == "value":
            is_edge = random.random() < 0.05 + self.wildness
            return random.choice(EDGES) if is_edge else random.randint(1, 300)
        choices: dict[str, Sequence[int]] = {
            "depth": [0, 1, 2, 2, 60 if random.random() < self.wildness else 0],
            "bits": [0, 12, 12, 31],
            "cycles": [1, 50, 3000],
            "address": [self.address()],
            "label": range(len(self.code) + 20),
            "service": range(len(self.services)),
        }
        return random.choice(choices.get(kind, [0]))

    def value(self, limit: int | None = None) -> None:
        if self.random.random() < 0.5:
            self.put(self.operand("value") if limit is None else self.random.randrange(limit))
        elif limit:
            self.put(("get", self.address()), limit - 1, "and")
        else:
            self.put(("get", self.address()), 1, "or")

    def pointer(self) -> None:
        self.value(128)
        self.put(RAM_START, "add")

    def body(self, nesting: int) -> None:
        """It works on the top three cells, and leaves as many as it found."""
        for _ in range(self.random.randint(1, 6)):
            self.statement(nesting)

    def statement(self, nesting: int) -> None:
        """A kind that is listed twice is twice as likely."""
        kinds: list[Callable[[], None]] = [
            *[self.calculation] * 4,
            self.variable,
            self.store_and_load,
            self.block_operation,
            *[self.call] * 2,
            self.delay,
            self.service,
        ]
        if nesting:
            kinds += [
                lambda: self.branch_over(lambda: self.statement(0)),
                lambda: self.branch_over(lambda: self.body(nesting - 1)),
                lambda: self.loop(nesting),
            ]
        write = self.random.choice(kinds)
        if self.random.random() < self.wildness:
            write = self.any_instruction
        write()

    def any_instruction(self) -> None:
        row = self.random.choice(list(isa.BY_MNEMONIC.values()))
        self.put((row.mnemonic, self.operand(row.operand)))

    def calculation(self) -> None:
        row = self.random.choice(CALCULATIONS)
        if row.mnemonic.endswith("v") and self.random.random() < 0.9:
            self.put(1023, "mod")  # A small number seldom overflows.
        self.value(64 if row.mnemonic == "mulv" else None)
        takes, gives = isa.arity(row.effect)
        self.put((row.mnemonic, self.operand(row.operand)), *["xor"] * (1 + gives - takes))

    def variable(self) -> None:
        self.put("dup", ("set", self.address()), "rot", self.random.choice(["rnd", "swap"]))

    def store_and_load(self) -> None:
        self.put("over")
        self.pointer()
        self.put(self.random.choice(["store", "storeh", "storeb"]))
        self.pointer()
        self.put(self.random.choice(["load", "loadh", "loadb"]), "add")

    def block_operation(self) -> None:
        row = self.random.choice(isa.GROUPS["Blocks"])
        takes, gives = isa.arity(row.effect)
        for place in range(takes):
            if place % 2:
                self.value(self.random.choice([2, 4, 64]))
            else:
                self.pointer()
        self.put(row.mnemonic, *["add"] * gives)

    def call(self) -> None:
        if not self.routines:
            return
        routine = self.random.choice(self.routines)
        if self.random.random() < 0.7:
            self.put(("call", routine))
        else:
            self.put(routine, "calli")

    def delay(self) -> None:
        self.put("wait" if self.random.random() < 0.25 else ("spend", self.operand("cycles")))

    def service(self) -> None:
        if self.random.random() < 0.3:
            port = self.operand("service")
            takes, gives = isa.arity(SERVICES[self.services[port]].effect)
            self.put(*[1] * takes, ("sys", port), *["add"] * gives)

    def branch_over(self, write_skipped_code: Callable[[], None]) -> None:
        self.put("dup", self.random.choice([1, 4, 15]), "and", "jz")
        branch = len(self.code) - 1
        write_skipped_code()
        self.code[branch] = (self.random.choice(["jz", "jz", "jnz"]), len(self.code))

    def loop(self, nesting: int) -> None:
        """It goes round up to four times. Each depth of nesting has a counter of its own."""
        start, counter = len(self.code), RAM_START + RAM - 4 * nesting
        self.body(nesting - 1)
        self.put(("get", counter), 1, "add", "dup", ("set", counter), 3, "and", ("jnz", start))


def random_rom(random: Random) -> Rom:
    writer = _Writer(random)
    for _ in range(random.randrange(5)):
        start = len(writer.code)
        writer.body(random.randrange(3))
        if random.random() < 0.3:  # One time in four, it calls itself or an earlier routine.
            writer.put(4, "rnd", "not", ("jz", len(writer.code) + 5))
            writer.put(("call", random.choice([start, *writer.routines])))
        writer.put("ret")
        writer.routines.append(start)
    entry = len(writer.code)
    writer.put(3, 5, 7)
    writer.body(3)
    writer.body(2)
    # Some programs fill a stack on the way round.
    endings: list[list[tuple[str, int]]] = [[("jump", entry + 3)]] * 4
    endings += [[("jump", entry)], [("call", entry + 3)], [("push", entry + 3), ("jumpi", 0)]]
    writer.put(*random.choice(endings), *["dup"] * 20, "halt")
    return Rom(
        isa.encode(writer.code),
        random.randbytes(RAM),
        memory_size=RAM_START + RAM,
        entry=entry,
        targets=(*writer.routines, entry + 3),
        services=writer.services,
    )


def compare_engines(rom: Rom, random: Random, clock: int, turns: int) -> Machine:
    """Runs both in the same random pieces, with breakpoints and buttons. Gives the native one."""
    seed = random.getrandbits(32)
    machines = [Machine(rom, seed=seed, clock=clock, engine=name) for name in ("python", "native")]
    stops = frozenset(random.sample(range(rom.length), random.choice([0, 0, 0, 1])))
    for _ in range(turns):
        frames, cycles = random.randint(1, 9), random.randrange(1, 3 * clock + 2)
        if random.random() < 0.2:
            button = random.choice(["a", "x", "right", "down"])
            for machine in machines:
                machine.press(button)
        statuses = [machine.run(frames, until=stops, cycles=cycles) for machine in machines]
        states = [(machine.snapshot(), machine.error) for machine in machines]
        if statuses[0] != statuses[1] or states[0] != states[1]:
            raise AssertionError(f"the engines differ: {statuses}\n{states[0]}\n{states[1]}")
        if machines[0].ending:
            break
    return machines[1]
