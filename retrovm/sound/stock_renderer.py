"""Records the built-in effects and drums from their MML, just ahead of the voices that play them.

Recording one whole would hold up the frame in which it is first heard. An effect may use drums,
but a drum uses only instruments.
"""

from retrovm.devices.sequencer import TRACKS
from retrovm.sound.instruments import FRAME_SAMPLES
from retrovm.sound.players import SongPlayers
from retrovm.sound.stock import PEAKS
from retrovm.sound.voice import NO_RECORDING
from retrovm.sound.voices import RECORDED_MIX, Voices, first_slot
from retrovm.sound.waves import Waves


class StockRenderer:
    def __init__(self, players: SongPlayers, voices: Voices, waves: Waves) -> None:
        self._players = players
        self._voices = voices
        self._waves = waves

    def record_effects(self, group: int) -> None:
        """As much as a group of effects will play in this frame."""
        for slot in range(first_slot(group), first_slot(group + 1)):
            recording = self._voices.at(slot).recording
            while self._needs_more(slot):
                self._advance(recording)
                self.record_drums(TRACKS + recording)
                self._record_frame(recording)

    def record_drums(self, group: int) -> None:
        """As much as a player's voices will play in this frame."""
        for slot in range(first_slot(group), first_slot(group + 1)):
            recording = self._voices.at(slot).recording
            while self._needs_more(slot):
                self._advance(recording)
                self._record_frame(recording)

    def _needs_more(self, slot: int) -> bool:
        voice = self._voices.at(slot)
        if not voice.is_sounding or voice.recording == NO_RECORDING:
            return False
        length = self._waves.recording(voice.recording).end
        if length > 0 and self._players.is_over(TRACKS + voice.recording):
            return False
        return length <= self._voices.last_position(slot)

    def _advance(self, recording: int) -> None:
        if self._waves.recording(recording).end == 0:
            self._players.start(TRACKS + recording, 127)
        self._players.advance(TRACKS + recording)

    def _record_frame(self, recording: int) -> None:
        self._voices.clear_mix(RECORDED_MIX)
        self._voices.play(TRACKS + recording, RECORDED_MIX, 1 / PEAKS[recording])
        for time in range(FRAME_SAMPLES):
            self._waves.append(recording, self._voices.pair(RECORDED_MIX, time).left)
