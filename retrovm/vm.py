"""The interpreter. What it does is the definition of the machine's CPU."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import starmap
from typing import Literal, NamedTuple

from retrovm import charset, isa
from retrovm.errors import Fault
from retrovm.isa import BYTES_PER_CYCLE, CELL_MAX, CELL_MIN, quotient, wrap
from retrovm.memory import CELL, HALF, Memory

MASK = 0xFFFF_FFFF
MAX_CAUSE = 200

# Why `run` came back: the frame's deadline, `wait`, `halt`, a stop address, or the cycle limit.
Outcome = Literal["frame", "waited", "halted", "until", "cycles"]
Engine = Callable[[int, int], Outcome]  # anything that does what `Cpu.run` does


class Port(NamedTuple):
    """All that the CPU knows of a device's service."""

    name: str
    takes: int
    gives: int
    cycles: int
    call: Callable[..., int | tuple[int, ...] | None]


class Decoded(NamedTuple):
    mnemonic: str
    operand: int
    takes: int
    cycles: int

    @property
    def flow(self) -> isa.Flow:
        return isa.BY_MNEMONIC[self.mnemonic].flow


_STOP = ("stop", 0, 0, 0)
_FETCH = ("fetch", 0, 0, 0)


def next_random(state: int, n: int) -> tuple[int, int]:
    """One draw of the random generator: its next state, and a number below n."""
    state = (state + 0x9E37_79B9) & MASK
    z = ((state ^ (state >> 16)) * 0x85EB_CA6B) & MASK
    z = ((z ^ (z >> 13)) * 0xC2B2_AE35) & MASK
    return state, ((z ^ (z >> 16)) * n) >> 32


class DecodedProgram:
    """The instructions by address. A run reaches few of them, so each is decoded on demand."""

    def __init__(self, code: bytes, ports: Sequence[Port]) -> None:
        self._code, self._ports = code, ports
        self._decoded = cache(self._decode)

    def __len__(self) -> int:
        return len(self._code) // isa.ENCODING.size

    def __getitem__(self, address: int) -> Decoded:
        return self._decoded(*isa.ENCODING.unpack_from(self._code, address * isa.ENCODING.size))

    def __iter__(self) -> Iterator[Decoded]:
        return starmap(self._decoded, isa.ENCODING.iter_unpack(self._code))

    def _decode(self, opcode: int, operand: int) -> Decoded:
        row = isa.BY_OPCODE[opcode]
        extra = operand if row.operand == "cycles" else 0
        if row.operand == "service":
            extra = self._ports[operand].cycles
        return Decoded(row.mnemonic, operand, isa.arity(row.effect)[0], row.cycles + extra)


class Cpu:
    def __init__(
        self, code: bytes, targets: Sequence[int], memory: Memory, ports: Sequence[Port]
    ) -> None:
        self.memory = memory
        self.ports = ports
        self.targets = frozenset(targets)
        self.pc = 0
        self.stack: list[int] = []
        self.returns: list[int] = []
        self.cycles = 0
        self.random = 0
        self.stops: frozenset[int] = frozenset()

        self.program = DecodedProgram(code, ports)
        # The copy that runs holds plain tuples, which unpack faster, and has the stops put in.
        # An instruction is fetched into it when it is first reached.
        self._patched = [_FETCH] * len(self.program)

    def stop_at(self, addresses: frozenset[int]) -> None:
        """Make `run` come back before these instructions. The others are not slowed."""
        if addresses is self.stops:
            return
        for address in self.stops - addresses:
            self._patched[address] = _FETCH
        for address in addresses - self.stops:
            self._patched[address] = _STOP
        self.stops = addresses

    @property
    def is_stopped(self) -> bool:
        return self._patched[self.pc] is _STOP

    def step(self, deadline: int, engine: Engine) -> Outcome:
        """Run one instruction, even if there is a stop on it."""
        address = self.pc
        patch, self._patched[address] = self._patched[address], self.program[address]
        try:
            return engine(deadline, self.cycles + 1)
        finally:
            self._patched[address] = patch

    def run(self, deadline: int, limit: int) -> Outcome:
        """Run until the cycle count reaches `limit`, or a jump finds it at the frame's `deadline`.

        A Fault leaves the state as it was before the instruction that raised it.

        This is one long loop because a Python call per instruction would halve its speed. It
        branches first on how many cells an instruction takes, then by how common it is.
        """
        program, memory, view = self._patched, self.memory, self.memory.view
        stack, returns = self.stack, self.returns
        push, pop = stack.append, stack.pop
        read_cell, write_cell = CELL.unpack_from, CELL.pack_into
        size, full = memory.size, isa.STACK_CELLS
        pc = self.pc
        left = limit - self.cycles  # counting down keeps the numbers small, and so fast
        left_at_deadline = limit - deadline
        a = b = c = d = takes = cost = 0

        try:
            while left > 0:
                op, operand, takes, cost = program[pc]
                target = -1

                if takes == 0:
                    if op == "push":
                        if len(stack) == full:
                            raise Fault("Stack overflow")
                        push(operand)
                    elif op == "get":
                        if len(stack) == full:
                            raise Fault("Stack overflow")
                        push(read_cell(view, operand)[0])
                    elif op == "call":
                        self._note_return(pc + 1)
                        target = operand
                    elif op == "ret":
                        if not returns:
                            raise Fault("Return without a call")
                        target = returns.pop()
                    elif op == "jump":
                        target = operand
                    elif op == "spend":
                        pass
                    elif op == "pick":
                        self._copy_up(operand)
                    elif op == "sys":
                        self._serve(self.ports[operand])
                    elif op == "wait":
                        pc += 1
                        left -= cost
                        return "waited"
                    elif op == "halt":
                        left -= cost
                        return "halted"
                    elif op == "fetch":
                        program[pc] = self.program[pc][:]
                        continue
                    elif op == "stop":
                        return "until"
                    else:
                        raise NotImplementedError(op)

                elif takes == 1:
                    a = pop()
                    if op == "jz":
                        if not a:
                            target = operand
                    elif op == "set":
                        write_cell(view, operand, a)
                    elif op == "dup":
                        if len(stack) + 1 == full:
                            raise Fault("Stack overflow")
                        push(a)
                        push(a)
                    elif op == "jnz":
                        if a:
                            target = operand
                    elif op == "load":
                        if not 0 <= a <= size - 4:
                            memory.check(a, 4)
                        push(read_cell(view, a)[0])
                    elif op == "loadb":
                        if not 0 <= a < size:
                            memory.check(a, 1)
                        push(view[a])
                    elif op == "drop":
                        pass
                    elif op == "not":
                        push(0 if a else 1)
                    elif op == "neg":
                        push(wrap(-a))
                    elif op == "abs":
                        push(wrap(abs(a)))
                    elif op == "loadh":
                        memory.check(a, 2)
                        push(HALF.unpack_from(view, a)[0])
                    elif op == "rnd":
                        self.random, result = next_random(self.random, a)
                        push(result)
                    elif op == "setrnd":
                        self.random = a & 0xFFFF_FFFF
                    elif op == "jumpi" or op == "calli":
                        if a not in self.targets:
                            raise Fault(f"Bad jump to {a}")
                        if op == "calli":
                            self._note_return(pc + 1)
                        target = a
                    else:
                        raise NotImplementedError(op)

                elif takes == 2:
                    a = pop(-2)  # the deepest first, so that an underflow takes nothing
                    b = pop()
                    if op == "add":
                        result = a + b
                        push(result if CELL_MIN <= result <= CELL_MAX else wrap(result))
                    elif op == "swap":
                        push(b)
                        push(a)
                    elif op in BINARY:
                        result = BINARY[op](a, b)
                        push(result if CELL_MIN <= result <= CELL_MAX else wrap(result))
                    elif op in _CHECKED:
                        result = _CHECKED[op](a, b, operand)
                        if not CELL_MIN <= result <= CELL_MAX:
                            raise Fault("Overflow")
                        push(result)
                    elif op == "over":
                        if len(stack) + 2 == full:
                            raise Fault("Stack overflow")
                        stack += a, b, a
                    elif op == "store":
                        if not 0 <= b <= size - 4:
                            memory.check(b, 4)
                        write_cell(view, b, a)
                    elif op == "storeb":
                        if not 0 <= b < size:
                            memory.check(b, 1)
                        view[b] = a & 0xFF
                    elif op == "storeh":
                        memory.set_half(b, a)
                    elif op == "fail":
                        raise Fault(charset.decode(memory.read(a, min(b, MAX_CAUSE))))
                    else:
                        raise NotImplementedError(op)

                elif takes == 3:
                    a, b, c = pop(-3), pop(-2), pop()
                    if op == "rot":
                        stack += b, c, a
                    elif op == "copy":
                        memory.copy(a, b, c)
                        cost += b // BYTES_PER_CYCLE
                    elif op == "fill":
                        memory.fill(a, b, c)
                        cost += b // BYTES_PER_CYCLE
                    else:
                        raise NotImplementedError(op)

                else:
                    a, b, c, d = pop(-4), pop(-3), pop(-2), pop()
                    first, second = memory.read(a, b), memory.read(c, d)
                    if op == "compare":
                        push((first > second) - (first < second))
                    elif op == "find":
                        push(first.find(second))
                    else:
                        raise NotImplementedError(op)
                    cost += (b + d) // BYTES_PER_CYCLE

                left -= cost
                if target < 0:
                    pc += 1
                else:
                    pc = target
                    if left <= left_at_deadline:
                        return "frame"
            return "cycles"
        except IndexError:
            if len(stack) >= takes:
                raise
            raise Fault("Stack underflow") from None
        except Fault:
            stack += (a, b, c, d)[:takes]
            raise
        finally:
            self.pc, self.cycles = pc, limit - left

    def _note_return(self, address: int) -> None:
        if len(self.returns) == isa.RETURN_CELLS:
            raise Fault("Return stack overflow")
        self.returns.append(address)

    def _make_room(self, takes: int, gives: int) -> None:
        if len(self.stack) < takes:
            raise Fault("Stack underflow", f"it needs {takes}, but the stack has {len(self.stack)}")
        if len(self.stack) - takes + gives > isa.STACK_CELLS:
            raise Fault("Stack overflow", f"the stack holds only {isa.STACK_CELLS} cells")

    def _copy_up(self, depth: int) -> None:
        self._make_room(depth + 1, depth + 2)
        self.stack.append(self.stack[-1 - depth])

    def _serve(self, port: Port) -> None:
        self._make_room(port.takes, port.gives)
        base = len(self.stack) - port.takes
        self.stack[base:] = results(port.call(*self.stack[base:]))


def results(returned: int | tuple[int, ...] | None) -> list[int]:
    """What a service returned, as cells."""
    if returned is None:
        return []
    return [wrap(n) for n in returned] if isinstance(returned, tuple) else [wrap(returned)]


def _divide(a: int, b: int) -> int:
    if b == 0:
        raise Fault("Division by zero")
    return quotient(a, b)


# Two cells in, one out. The loop wraps the result to 32 bits.
BINARY: dict[str, Callable[[int, int], int]] = {
    "sub": int.__sub__,
    "mul": int.__mul__,
    "div": _divide,
    "mod": lambda a, b: a - b * _divide(a, b),
    "min": min,
    "max": max,
    "and": int.__and__,
    "or": int.__or__,
    "xor": int.__xor__,
    "shl": lambda a, b: a << (b & 31),
    "shr": lambda a, b: (a & MASK) >> (b & 31),
    "sar": lambda a, b: a >> (b & 31),
    "eq": lambda a, b: 1 if a == b else 0,
    "ne": lambda a, b: 1 if a != b else 0,
    "lt": lambda a, b: 1 if a < b else 0,
    "le": lambda a, b: 1 if a <= b else 0,
    "gt": lambda a, b: 1 if a > b else 0,
    "ge": lambda a, b: 1 if a >= b else 0,
    "ltu": lambda a, b: 1 if a & MASK < b & MASK else 0,
    "nip": lambda a, b: b,
}

# The same with the instruction's operand, and a fault where the result does not fit.
_CHECKED: dict[str, Callable[[int, int, int], int]] = {
    "addv": lambda a, b, _: a + b,
    "subv": lambda a, b, _: a - b,
    "mulv": lambda a, b, bits: (a * b) >> bits,
    "divv": lambda a, b, bits: _divide(a << bits, b),
}
