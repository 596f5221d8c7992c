"""Songs being heard. A player steps through its own copy of a track, and so can keep its own time.

Players 0-7 follow the machine's tracks, and one more for each recording plays its built-in
MML. A player's number is also that of its group of voices.
"""

from retrovm.devices import music
from retrovm.devices.base import clamp
from retrovm.devices.mml import PLAIN
from retrovm.devices.score import CHANNELS, NO_LINK, SLIDE, Command, command_at, find_commands
from retrovm.devices.sequencer import (
    PLAYING,
    STOPPED,
    TRACKS,
    VARIABLES,
    Channel,
    Sequencer,
    Track,
    units_a_frame,
)
from retrovm.memory import Memory
from retrovm.sound import stock
from retrovm.sound.arithmetic import power_of_two
from retrovm.sound.instruments import (
    FRAME_SAMPLES,
    RATE,
    STEADY,
    Envelope,
    Instruments,
    envelope,
    seven_bits,
)
from retrovm.sound.voice import Voice
from retrovm.sound.voices import Voices, first_slot
from retrovm.sound.waves import CYCLE

PLAYERS = TRACKS + stock.RECORDINGS
DRUM_KITS = (128, 129)
SECOND_KIT_STEP = 1.25  # the same drums, higher and tighter
DRUM_LEVEL = 2.0
TOP_HERTZ = 11_000  # overtones stop short of it, so that none folds back as a false note
NOISE_LEVELS = 16  # in each cycle of a note, so that low notes rumble
NO_SLOT = -1

CHANNELS_BYTES = CHANNELS * Channel.size()
VARIABLES_BYTES = 4 * VARIABLES
NOW = 0  # the sample of the frame at which notes are changing
TRACK_TABLE = NOW + 4
CHANNEL_TABLE = TRACK_TABLE + Track.size() * PLAYERS
VARIABLE_TABLE = CHANNEL_TABLE + CHANNELS_BYTES * PLAYERS
PLAYERS_BYTES = VARIABLE_TABLE + VARIABLES_BYTES * PLAYERS


class SongPlayers(Sequencer):
    def __init__(
        self,
        scores: Memory,
        stock_scores: Memory,
        memory: Memory,
        instruments: Instruments,
        voices: Voices,
    ) -> None:
        super().__init__(scores, memory, TRACK_TABLE, CHANNEL_TABLE, VARIABLE_TABLE)
        self._stock_scores = stock_scores
        self._instruments = instruments
        self._voices = voices

    def is_over(self, number: int) -> bool:
        return self.track_at(number).state != PLAYING and self._voices.count_sounding(number) == 0

    def start(self, number: int, volume: int) -> None:
        self._voices.clear_group(number)
        self.begin(number, volume)

    def resume(self, machine: Memory, number: int) -> None:
        """Go on from where the machine's track is, with the notes that it is holding."""
        self._voices.clear_group(number)
        self._copy(machine, music.TRACK_TABLE, TRACK_TABLE, Track.size(), number)
        self._copy(machine, music.CHANNEL_TABLE, CHANNEL_TABLE, CHANNELS_BYTES, number)
        self._copy(machine, music.VARIABLE_TABLE, VARIABLE_TABLE, VARIABLES_BYTES, number)
        self.on_time(0.0)
        for index in range(CHANNELS * number, CHANNELS * (number + 1)):
            if self.channel_at(index).instrument not in DRUM_KITS:
                self.on_note(index, NO_LINK)

    def copy_edits(self, machine: Memory, number: int) -> None:
        """Take over from the machine's track what the ROM can change in mid-song."""
        original, track = music.track_at(machine, number), self.track_at(number)
        track.edits, track.volume = original.edits, original.volume
        track.fade_frames, track.fade_left = original.fade_frames, original.fade_left
        self._copy(machine, music.VARIABLE_TABLE, VARIABLE_TABLE, VARIABLES_BYTES, number)

    def advance(self, number: int) -> None:
        """Start and end the voices of its next frame."""
        track = self.track_at(number)
        if track.state != STOPPED:
            self.pass_frame(number)
        if track.state == STOPPED:
            self._voices.cut_all(number)
        else:
            self._voices.cut_oldest(number)

    def volume(self, number: int) -> float:
        track = self.track_at(number)
        level = seven_bits(track.volume) / 127
        if track.fade_frames > 0:
            level *= clamp(track.fade_left, 0, track.fade_frames) / track.fade_frames
        return level

    def find_commands(self, index: int) -> tuple[int, int]:
        number, channel = divmod(index, CHANNELS)
        if number < TRACKS:
            return find_commands(self.scores, number, channel)
        return stock.find_commands(self._stock_scores, number - TRACKS, channel)

    def command_at(self, index: int, commands: int, place: int) -> Command:
        if index // CHANNELS < TRACKS:
            return command_at(self.scores, commands, place)
        return command_at(self._stock_scores, commands, place)

    def on_time(self, share: float) -> None:
        self.memory.set(NOW, round(share * FRAME_SAMPLES))

    def on_note(self, index: int, link: int) -> None:
        channel = self.channel_at(index)
        note, instrument = min(channel.note, 127), channel.instrument & 255
        slot = self._held_slot(index)
        if slot != NO_SLOT:
            voice = self._voices.at(slot)
            if not (note >= 0 and channel.is_tied and voice.instrument == instrument):
                self._note_off(voice, channel)
                slot = NO_SLOT
        if note < 0:
            return
        goal, slide_samples = note, 0
        if link == SLIDE:
            goal = self.next_note(index)
            units = units_a_frame(self.track_at(index // CHANNELS))
            slide_samples = FRAME_SAMPLES * channel.wait // units
        if slot == NO_SLOT:
            slot = self._start_voice(index, note, instrument, max(goal - note, 0))
        voice = self._voices.at(slot)
        _follow_settings(voice, channel)
        shift = clamp(channel.detune, -128, 127) / 64 - voice.first_note
        self._voices.bend(slot, self.memory.get(NOW), note + shift, slide_samples, goal + shift)

    def _copy(self, machine: Memory, table: int, own_table: int, size: int, number: int) -> None:
        machine.copy_to(table + size * number, size, self.memory, own_table + size * number)

    def _held_slot(self, index: int) -> int:
        number = index // CHANNELS
        for slot in range(first_slot(number), first_slot(number + 1)):
            voice = self._voices.at(slot)
            if voice.is_held and voice.owner == index:
                return slot
        return NO_SLOT

    def _note_off(self, voice: Voice, channel: Channel) -> None:
        """A drum rings out, unless the song has given it an envelope."""
        voice.is_held = 0
        if voice.instrument not in DRUM_KITS or channel.has_envelope:
            voice.note_off(self.memory.get(NOW))

    def _start_voice(self, index: int, note: int, number: int, rise: int) -> int:
        """Start a voice for a note that may `rise` by so many semitones, and give its slot."""
        slot = self._voices.free_slot(index // CHANNELS)
        voice, channel = self._voices.at(slot), self.channel_at(index)
        if number in DRUM_KITS:
            voice.begin(self.memory.get(NOW), _chosen_envelope(channel, STEADY))
            voice.recording = stock.drum(note)
            voice.step = 1.0 if number == DRUM_KITS[0] else SECOND_KIT_STEP
        else:
            instrument = self._instruments.describe(number)
            voice.begin(self.memory.get(NOW), _chosen_envelope(channel, instrument.envelope))
            hertz = 440 * power_of_two((note + instrument.transpose - 69) / 12)
            audible = max(1, int(TOP_HERTZ / hertz / power_of_two(rise / 12)))
            voice.overtones = min(audible, instrument.overtones)
            voice.step = hertz * (CYCLE if voice.overtones else NOISE_LEVELS) / RATE
        voice.is_held, voice.owner, voice.first_note, voice.instrument = 1, index, note, number
        return slot


def _chosen_envelope(channel: Channel, instruments_own: Envelope) -> Envelope:
    if channel.has_envelope:
        return envelope(channel.attack, channel.decay, channel.sustain, channel.release)
    return instruments_own


def _follow_settings(voice: Voice, channel: Channel) -> None:
    strength = seven_bits(channel.velocity) * seven_bits(channel.volume) / 127**2
    voice.level = strength * strength
    if voice.instrument in DRUM_KITS:
        voice.level *= DRUM_LEVEL
    voice.pan = channel.pan
    voice.modulation = channel.modulation if channel.modulates else PLAIN
    amount = seven_bits(channel.depth) * seven_bits(channel.reach)
    voice.amount = min(amount, 128 * 24)  # two octaves of vibrato
    voice.hertz, voice.delay = 0.375 * seven_bits(channel.speed), seven_bits(channel.delay) / 192
