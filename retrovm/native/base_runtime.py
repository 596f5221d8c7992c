"""How Python and the hardware module talk through its memory, wherever that module runs."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache

from retrovm import isa
from retrovm.devices.base import Device
from retrovm.native import conditions, layout
from retrovm.native.layout import CHANGE_FORMAT, PORT_NUMBERS, REGISTER_FORMAT, Registers
from retrovm.replay.tape import Plan
from retrovm.vm import Cpu

NEVER = 2**62
# The state is the part of the module's memory that has the registers and both stacks.
STATE_BYTES = layout.PORTS - layout.REGISTERS
_STACK, _RETURNS = layout.STACK - layout.REGISTERS, layout.RETURNS - layout.REGISTERS


class BaseRuntime(ABC):
    def __init__(
        self,
        cpu: Cpu,
        code: bytes,
        devices: Sequence[Device],
        run: Callable[[], object],
        state: memoryview,
    ) -> None:
        """`devices` are the machine's translated ones, and `run` is the module's function."""
        self._cpu, self._code, self._run, self._state = cpu, code, run, state
        # A plain Python device may have taken over a service's name.
        ports = bytes(
            PORT_NUMBERS.get(port.name, 0) if getattr(port.call, "__self__", None) in devices else 0
            for port in cpu.ports[: layout.CODE - layout.PORTS]
        )
        self.translated_ports = frozenset(index for index, number in enumerate(ports) if number)
        targets = bytearray(max(cpu.targets, default=-1) + 1)
        for address in cpu.targets:
            targets[address] = 1
        self._tables = {layout.PORTS: ports, layout.CODE: code, layout.TARGETS: bytes(targets)}

    @abstractmethod
    def _write(self, address: int, data: bytes) -> None:
        """Into the module's memory."""

    def _write_tables(self) -> None:
        """Give the module the ROM, as yet with no plan, stops or conditions."""
        for address, table in self._tables.items():
            self._write(address, table)
        self._plan: Plan | None = None
        self._stops: frozenset[int] = frozenset()
        self._conditions: conditions.Conditions | None = None

    def run(self, registers: Registers) -> tuple[Registers, KeyboardInterrupt | None]:
        """The CPU's stacks go in with the registers, and come back.

        Python notices a Ctrl-C as the module returns. It is handed on, to be raised once the
        machine is whole again.
        """
        state, stack, returns = self._state, self._cpu.stack, self._cpu.returns
        _cells(len(stack)).pack_into(state, _STACK, *stack)
        _cells(len(returns)).pack_into(state, _RETURNS, *returns)
        REGISTER_FORMAT.pack_into(state, 0, *registers)
        interrupt = None
        try:
            self._run()
        except KeyboardInterrupt as error:
            interrupt = error
        after = Registers._make(REGISTER_FORMAT.unpack_from(state))
        stack[:] = _cells((after.sp - layout.STACK) // 4).unpack_from(state, _STACK)
        returns[:] = _cells((after.rp - layout.RETURNS) // 4).unpack_from(state, _RETURNS)
        return after, interrupt

    def set_plan(self, plan: Plan) -> None:
        if plan is self._plan:
            return
        self._plan, table = plan, b""
        for frame, (buttons, touch, _) in plan.changes:
            x, y = touch or (0, 0)
            table += CHANGE_FORMAT.pack(frame, buttons, bool(touch), x, y, 0)
        self._write(layout.PLAN, table + CHANGE_FORMAT.pack(NEVER, 0, 0, 0, 0, 0))

    def set_stops(self, stops: frozenset[int]) -> None:
        if stops is self._stops:
            return
        for address in self._stops ^ stops:
            offset = address * isa.ENCODING.size
            opcode = layout.STOP_OPCODE if address in stops else self._code[offset]
            self._write(layout.CODE + offset, bytes([opcode]))
        self._stops = stops

    def set_conditions(self, wanted: conditions.Conditions) -> None:
        if wanted != self._conditions:
            self._write(layout.CONDITIONS, conditions.encode(wanted, self._code))
            self._conditions = wanted


@cache
def _cells(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}i")
