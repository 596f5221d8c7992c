"""All the voices, in groups that are mixed together. Each song or recording has a group."""

from retrovm.devices.base import Record, with_fields
from retrovm.devices.mml import VIBRATO
from retrovm.memory import Memory
from retrovm.sound.arithmetic import power_of_two
from retrovm.sound.instruments import FRAME_SAMPLES
from retrovm.sound.records import Pair
from retrovm.sound.voice import NO_RECORDING, Voice
from retrovm.sound.waves import FULL_LEVEL, Wave, Waves

GROUP_VOICES = 40
MAX_RINGING = 16  # in a group; the rest of its voices are for those that are held or being cut
BENDS = 8  # that a voice remembers, which is more than one frame can bring
BLOCK = 21  # samples, through which pitch is steady and loudness is a straight line


@with_fields
class Bend(Record):
    """From an age on, a voice is so many semitones from its first note, and slides to a goal."""

    age: float
    semitones: float
    length: float
    goal: float

    def pitch(self, age: float) -> float:
        if age >= self.age + self.length:
            return self.goal
        return self.semitones + (self.goal - self.semitones) * (age - self.age) / self.length


# A slot holds a voice and then its bends. The mixes come before the slots.
SLOT_BYTES = Voice.size() + BENDS * Bend.size()
MIX_BYTES = FRAME_SAMPLES * Pair.size()
HEARD_MIX, RECORDED_MIX, SLOTS = 0, MIX_BYTES, 2 * MIX_BYTES


def voices_bytes(groups: int) -> int:
    return SLOTS + SLOT_BYTES * GROUP_VOICES * groups


def first_slot(group: int) -> int:
    return GROUP_VOICES * group


class Voices:
    def __init__(self, memory: Memory, waves: Waves) -> None:
        self._memory = memory
        self._waves = waves

    def at(self, slot: int) -> Voice:
        return Voice.at(self._memory, SLOTS + SLOT_BYTES * slot, 0)

    def pair(self, mix: int, time: int) -> Pair:
        return Pair.at(self._memory, mix, time)

    def clear_mix(self, mix: int) -> None:
        self._memory.fill(mix, MIX_BYTES, 0)

    def clear_group(self, group: int) -> None:
        self._memory.fill(SLOTS + SLOT_BYTES * first_slot(group), SLOT_BYTES * GROUP_VOICES, 0)

    def count_sounding(self, group: int) -> int:
        count = 0
        for slot in range(first_slot(group), first_slot(group + 1)):
            count += self.at(slot).is_sounding
        return count

    def free_slot(self, group: int) -> int:
        """If all are in use, the oldest voice that is not held makes way."""
        oldest = -1
        for slot in range(first_slot(group), first_slot(group + 1)):
            voice = self.at(slot)
            if voice.is_held:
                continue
            if not voice.is_sounding:
                return slot
            if oldest < 0 or voice.age > self.at(oldest).age:
                oldest = slot
        return oldest

    def cut_all(self, group: int) -> None:
        for slot in range(first_slot(group), first_slot(group + 1)):
            self.at(slot).cut()

    def cut_oldest(self, group: int) -> None:
        """Those that have too many younger ones, unless they are held."""
        for slot in range(first_slot(group), first_slot(group + 1)):
            voice = self.at(slot)
            if voice.is_sounding and not voice.is_held:
                younger = 0
                for other in range(first_slot(group), first_slot(group + 1)):
                    if self.at(other).is_sounding and self.at(other).age < voice.age:
                        younger += 1
                if younger >= MAX_RINGING:
                    voice.cut()

    def bend(self, slot: int, time: int, semitones: float, length: int, goal: float) -> None:
        """Change the pitch at a sample of this frame, and slide to the goal in `length` more."""
        voice = self.at(slot)
        bend = self._bend_at(slot, voice.bends)
        bend.age, bend.length = voice.age + time, float(length)
        bend.semitones, bend.goal = semitones, goal
        voice.bends += 1

    def last_position(self, slot: int) -> float:
        """The furthest place in its wave that it may read in this frame."""
        voice = self.at(slot)
        place, vibrato = voice.place, _vibrato(voice)
        for time in range(_first_sample(voice), FRAME_SAMPLES, BLOCK):
            place += BLOCK * self._step(slot, time, vibrato)
        return place + 1

    def play(self, group: int, mix: int, volume: float) -> None:
        """Add one frame of a group's voices to a mix."""
        for slot in range(first_slot(group), first_slot(group + 1)):
            voice = self.at(slot)
            if voice.is_sounding:
                wave = self._wave(voice)
                self._add_to_mix(slot, wave, mix, volume / FULL_LEVEL)
                if voice.place >= wave.end or voice.dies_in_this_frame():
                    voice.is_sounding = 0
                voice.place -= wave.size * int(voice.place / wave.size)
                voice.age += FRAME_SAMPLES

    def _wave(self, voice: Voice) -> Wave:
        if voice.recording != NO_RECORDING:
            return self._waves.recording(voice.recording)
        if voice.overtones == 0:
            return self._waves.noise()
        return self._waves.cycle(voice.instrument, voice.overtones)

    def _add_to_mix(self, slot: int, wave: Wave, mix: int, volume: float) -> None:
        voice = self.at(slot)
        left_goal, right_goal = voice.stereo_gains()
        left_goal, right_goal = volume * left_goal, volume * right_goal
        if voice.age <= 0:
            voice.left_gain, voice.right_gain = left_goal, right_goal
        place, vibrato = voice.place, _vibrato(voice)
        first = _first_sample(voice)
        left, right = _gains(voice, first, left_goal, right_goal)
        while first < FRAME_SAMPLES and place < wave.end:
            end = min(first + BLOCK, FRAME_SAMPLES)
            step = self._step(slot, first, vibrato)
            last_left, last_right = _gains(voice, end, left_goal, right_goal)
            left_rise = (last_left - left) / (end - first)
            right_rise = (last_right - right) / (end - first)
            for time in range(first, end):
                level = self._waves.read(wave, place)
                pair = self.pair(mix, time)
                pair.left += level * left
                pair.right += level * right
                place, left, right = place + step, left + left_rise, right + right_rise
            first = end
        voice.place, voice.left_gain, voice.right_gain = place, left_goal, right_goal

    def _step(self, slot: int, time: int, vibrato: float) -> float:
        """How fast a voice goes through its wave, in the block that starts then."""
        voice = self.at(slot)
        age = voice.age + time + BLOCK / 2
        semitones = vibrato
        for count in range(1, min(voice.bends, BENDS) + 1):
            bend = self._bend_at(slot, voice.bends - count)
            if bend.age <= age:
                semitones += bend.pitch(age)
                break
        return voice.step * power_of_two(semitones / 12)

    def _bend_at(self, slot: int, number: int) -> Bend:
        return Bend.at(self._memory, SLOTS + SLOT_BYTES * slot + Voice.size(), number % BENDS)


def _first_sample(voice: Voice) -> int:
    return int(max(-voice.age, 0.0))


def _vibrato(voice: Voice) -> float:
    """In semitones."""
    return voice.swing() / 128 if voice.modulation == VIBRATO else 0.0


def _gains(voice: Voice, time: int, left_goal: float, right_goal: float) -> tuple[float, float]:
    """A change of volume or pan is spread over the frame, so that it does not click."""
    share, loudness = time / FRAME_SAMPLES, voice.loudness(voice.age + time)
    left = voice.left_gain + (left_goal - voice.left_gain) * share
    right = voice.right_gain + (right_goal - voice.right_gain) * share
    return loudness * left, loudness * right
