"""Streams the synthesizer to the sound card, if there is one."""

from contextlib import suppress

from pyglet import media
from pyglet.media.codecs import AudioData, AudioFormat, StreamingSource
from pyglet.media.drivers.base import AbstractAudioPlayer
from pyglet.media.drivers.silent.adaptation import SilentDriver

from retrovm.session.synth import Samples
from retrovm.sound.instruments import FRAME_SAMPLES, RATE
from retrovm.window.backlog import Backlog

# pyglet buffers at least 32 KiB, which is 186 ms at our rate. Sending each sample twice, at twice
# the rate, halves that delay.
REPEAT = 2
# This many frames of sound are kept in hand, so that music plays on through a slow frame.
SLOW_FRAMES = 4
FOREVER_SECONDS = 1e9
FORMAT = AudioFormat(channels=2, sample_size=16, sample_rate=RATE * REPEAT)
FRAME_BYTES = FRAME_SAMPLES * REPEAT * FORMAT.bytes_per_frame


class _Stream(StreamingSource):
    def __init__(self) -> None:
        self.audio_format = FORMAT  # type: ignore[assignment]
        self.backlog = Backlog(cushion=SLOW_FRAMES * FRAME_BYTES, limit=15 * FRAME_BYTES)

    def is_precise(self) -> bool:
        return True

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0) -> AudioData:
        return AudioData(self.backlog.take(num_bytes), num_bytes)


class Speaker:
    def __init__(self) -> None:
        self._stream = _Stream()
        self._player = media.Player()
        driver = media.get_audio_driver()  # type: ignore[no-untyped-call]
        if not isinstance(driver, SilentDriver):
            AbstractAudioPlayer.audio_buffer_length = 0  # pyglet then takes its minimum.
            # pyglet would keep the sound in step with the wall clock, and after a suspension ask
            # for all that it missed in one piece. The backlog keeps it in step with the machine.
            AbstractAudioPlayer.audio_desync_time_critical = FOREVER_SECONDS
            AbstractAudioPlayer.audio_desync_time_minor = FOREVER_SECONDS
            with suppress(Exception):  # Each driver has its own errors, and silence will do.
                self._player.queue(self._stream)
                self._player.play()

    def play(self, samples: Samples) -> None:
        if self._player.playing:
            self._stream.backlog.put(samples.repeat(REPEAT, axis=0).tobytes())

    def close(self) -> None:
        with suppress(Exception):  # The sound server may have gone away.
            self._player.delete()
