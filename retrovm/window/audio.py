"""The window's sound, which follows the session from one machine to the next.

It is slow to open, so that comes after the first picture. The mixer loads on another thread while
the program runs. Only a program that makes a sound before then waits for it, and so loses none.
"""

from threading import Thread
from typing import TYPE_CHECKING

from retrovm.devices import music
from retrovm.devices.sequencer import STOPPED, TRACKS
from retrovm.devices.sound import BEEP_COUNT
from retrovm.machine import Machine
from retrovm.memory import RAM_START, Memory
from retrovm.session.session import BaseSession

if TYPE_CHECKING:
    from retrovm.session.synth import Synth
    from retrovm.window.speaker import Speaker


class Audio:
    def __init__(self, session: BaseSession) -> None:
        self.is_muted = False
        # Only the first synthesizer is slow to make, so this one is made ahead and dropped.
        self._loader = Thread(target=_make_synth, args=[Memory(RAM_START)])
        self._speaker: Speaker | None = None
        self._synth: Synth | None = None
        self._machine = session.machine
        self._is_out_of_step = False
        self._at_start = Memory(RAM_START)  # The sound begins from this state of the devices.
        session.attach(self.follow)

    @property
    def is_open(self) -> bool:
        return self._synth is not None

    @property
    def is_available(self) -> bool:
        return self._synth is not None and self._synth.keeps_up

    def follow(self, machine: Machine) -> None:
        if not machine.carries_on_from(self._machine):
            machine.memory.copy_to(0, RAM_START, self._at_start, 0)
            self._synth = self._synth and _make_synth(self._at_start)
        if self._synth:
            self._synth.move_to(machine.memory)
        self._machine, self._is_out_of_step = machine, False

    def note_jump(self) -> None:
        """The machine has gone to another moment. All is silent until it plays on."""
        self._is_out_of_step = True

    def play_on(self) -> None:
        """Call it before frames run. After a jump, the sound begins from here."""
        if self._is_out_of_step:
            self.follow(self._machine)

    def go_on_opening(self) -> None:
        """Call it after each picture, until the sound is open."""
        if not self._speaker:
            # On the other thread, loading the driver's libraries would hold this one up in play.
            from retrovm.window.speaker import Speaker

            self._speaker = Speaker()
            self._loader.start()
        if self._has_sounded() or not self._loader.is_alive():
            self._loader.join()
            self._synth = _make_synth(self._at_start)
            self._synth.move_to(self._machine.memory)

    def play(self, ticks: int, paused: bool) -> None:
        """Sound keeps to real time, so it rings out after a halt and flows past a slow frame."""
        if self._speaker and self._synth and self._synth.keeps_up and not self._is_out_of_step:
            for _ in range(ticks):
                samples = self._synth.frame(paused)
                self._speaker.play(samples * 0 if self.is_muted else samples)

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()

    def _has_sounded(self) -> bool:
        memory = self._machine.memory
        return memory.get(BEEP_COUNT) != self._at_start.get(BEEP_COUNT) or any(
            music.track_at(memory, number).state != STOPPED for number in range(TRACKS)
        )


def _make_synth(memory: Memory) -> "Synth":
    from retrovm.session.synth import Synth

    return Synth(memory)
