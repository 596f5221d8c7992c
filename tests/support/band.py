"""Plays music without a machine, and measures what is heard."""

import numpy as np

from retrovm.devices.music import Music
from retrovm.memory import RAM_START, Memory
from retrovm.session.synth import Synth

RATE = 44100


class Band:
    """The device and the synthesizer, without a CPU."""

    def __init__(self, text=None):
        self.memory = Memory(RAM_START + 65536)
        self.music, self.synth = Music(self.memory), Synth(self.memory)
        if text is not None:
            self.music.play_text(0, *self.text(text))

    def text(self, text):
        self.memory.write(RAM_START, text.encode())
        return RAM_START, len(text)

    def run(self, frames):
        for _ in range(frames):
            self.music.end_frame()

    def hear(self, frames=60, speed=1, paused=False):
        parts = [self.run(speed) or self.synth.frame(paused) for _ in range(frames)]
        return np.concatenate(parts).astype(float)

    def frames_left(self, limit=1000):
        return next((n for n in range(limit) if not self.music.is_playing(0) or self.run(1)), None)


def pitch(samples):
    """The strongest frequency, as a note number."""
    samples = samples if samples.ndim == 1 else samples[:, 0]
    hertz = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 4 * RATE)).argmax() / 4
    return 69 + 12 * np.log2(hertz / 440)
