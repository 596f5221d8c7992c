"""The window's sound, which follows the session from one machine to the next."""

from retrovm.machine import Machine
from retrovm.session.session import BaseSession
from retrovm.session.synth import Synth
from retrovm.window.speaker import Speaker


class Audio:
    def __init__(self, session: BaseSession) -> None:
        self.is_muted = False
        self._speaker = Speaker()
        self._machine = session.machine
        session.attach(self.follow)

    @property
    def is_available(self) -> bool:
        return self._synth.keeps_up

    def follow(self, machine: Machine) -> None:
        if not machine.carries_on_from(self._machine):
            self._synth = Synth(machine.memory)
        self._synth.move_to(machine.memory)
        self._machine = machine

    def play(self, ticks: int, paused: bool) -> None:
        """Sound keeps to real time, so it rings out after a halt and flows past a slow frame."""
        if self.is_available:
            for _ in range(ticks):
                samples = self._synth.frame(paused)
                self._speaker.play(samples * 0 if self.is_muted else samples)

    def close(self) -> None:
        self._speaker.close()
