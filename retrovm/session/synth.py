"""Runs the mixer for a machine, as WebAssembly if it can."""

from typing import TYPE_CHECKING, TypeAlias

from retrovm.devices import music
from retrovm.devices.sequencer import STOPPED, TRACKS
from retrovm.devices.sound import BEEP_COUNT
from retrovm.memory import RAM_START, Memory
from retrovm.native.accelerated import accelerate
from retrovm.sound.instruments import FRAME_SAMPLES
from retrovm.sound.mixer import Mixer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Samples: TypeAlias = "NDArray[np.int16]"


class Synth:
    """Listens to a machine's memory, from the moment that it is made. See `Mixer` for its pace."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._copy = Memory(RAM_START)
        self._refresh()
        self._mixer = Mixer(self._copy)
        self._mix, self._is_silent = accelerate(self._mixer, "frame", "is_silent")

    @property
    def keeps_up(self) -> bool:
        """Whether it makes sound as fast as it is heard, which takes wasmtime."""
        return self._mix != self._mixer.frame

    @property
    def is_silent(self) -> bool:
        return bool(self._is_silent())

    def move_to(self, memory: Memory) -> None:
        """Listen to another machine, which has taken over this one's devices. The sound goes on."""
        self._memory = memory

    def frame(self, paused: bool = False) -> Samples:
        """The next 735 pairs of samples, left and right. A pause holds the music, not effects."""
        import numpy as np  # A browser has none.

        return np.frombuffer(self.frame_bytes(paused), "<i2").reshape(FRAME_SAMPLES, 2).copy()

    def frame_bytes(self, paused: bool = False) -> bytes:
        """Like `frame`, with each sample as two bytes, the low one first."""
        self._refresh()
        self._mix(int(paused))
        return bytes(self._mixer.samples.view)

    def _refresh(self) -> None:
        """Copy what the mixer reads: the tables of both sound devices, and the tracks' MML."""
        self._memory.copy_to(BEEP_COUNT, music.STORE - BEEP_COUNT, self._copy, BEEP_COUNT)
        for number in range(TRACKS):
            if music.track_at(self._copy, number).state != STOPPED:
                address, length = music.find_text(self._copy, number)
                self._memory.copy_to(address, length, self._copy, address)
