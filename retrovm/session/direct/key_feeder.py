"""Scripted typing, fed to the machine no faster than its queue of keys has room."""

from retrovm.input import KEYS_TAKEN, KEYS_TYPED, QUEUE_LENGTH, Controls
from retrovm.machine import Machine


class KeyFeeder:
    def __init__(self) -> None:
        self._waiting: list[int] = []
        self._fed_frame = -1

    def is_done(self, machine: Machine) -> bool:
        """Whether all planned input has come, and every key has been taken."""
        if machine.frames < machine.next_frame:
            return False  # A slice has ended within a frame, which may yet act on its keys.
        is_planned = any(hold.end > machine.next_frame for hold in machine.script.holds)
        return not (is_planned or self._waiting or _queued(machine))

    def feed(self, machine: Machine) -> None:
        """To be called before each frame. Keys that would not fit are put off to a later one."""
        frame, script = machine.next_frame, machine.script
        if machine.frames < frame or frame == self._fed_frame:
            return
        self._fed_frame = frame
        due = [hold for hold in script.holds if hold.start == frame and hold.controls.typed]
        if not due and not self._waiting:
            return
        keys = self._waiting + [key for hold in due for key in hold.controls.typed]
        room = QUEUE_LENGTH - _queued(machine)
        script.holds = [hold for hold in script.holds if hold not in due]
        script.add(frame, 1, Controls(typed=tuple(keys[:room])))
        self._waiting = keys[room:]


def _queued(machine: Machine) -> int:
    return machine.memory.get(KEYS_TYPED) - machine.memory.get(KEYS_TAKEN)
