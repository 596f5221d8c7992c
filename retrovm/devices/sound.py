"""Sound, as a ROM sees it. The device only notes what to play; `retrovm.audio` makes the noise."""

from retrovm.devices.base import Device, Layout, service, within

EFFECTS = 70
VOICES = 16

LAYOUT = Layout(0x9_0000)
BEEP_COUNT = LAYOUT.register("beep_count", "How many effects have been started")
BEEPS = LAYOUT.area(
    "beep_ring", 16 * VOICES, "The last 16, at their count modulo 16: effect, pitch, volume, pan"
)


class Sound(Device):
    """Sound"""

    layout = LAYOUT

    @service("effect pitch volume pan --")
    def beep(self, effect: int, pitch: int, volume: int, pan: int) -> None:
        """Start effect 0-69. Pitch is ±8192, 4096 an octave; volume and pan are 0-127."""
        within(effect, 0, EFFECTS - 1)
        within(pitch, -8192, 8192)
        within(volume, 0, 127)
        within(pan, 0, 127)
        count = self.memory.get(BEEP_COUNT)
        self.memory.set_cells(BEEPS + 16 * (count % VOICES), effect, pitch, volume, pan)
        self.memory.set(BEEP_COUNT, count + 1)

    @service("track song volume --")
    def play_song(self, *arguments: int) -> None:
        """To come."""

    @service("track text length --")
    def play_text(self, *arguments: int) -> None:
        """To come."""

    @service("--")
    def stop_sound(self, *arguments: int) -> None:
        """To come."""

    @service("track fade_frames --")
    def stop_track(self, *arguments: int) -> None:
        """To come."""

    @service("track volume --")
    def set_track_volume(self, *arguments: int) -> None:
        """To come."""

    @service("song text length --")
    def define_song(self, *arguments: int) -> None:
        """To come."""

    @service("song --")
    def forget_song(self, *arguments: int) -> None:
        """To come."""

    @service("track n value --")
    def set_song_variable(self, *arguments: int) -> None:
        """To come."""

    @service("track n -- value")
    def song_variable(self, *arguments: int) -> int:
        """To come."""
        return 0

    @service("track -- flag")
    def is_playing(self, *arguments: int) -> int:
        """To come."""
        return 0

    @service("number key attack decay sustain release digits length --")
    def define_instrument(self, *arguments: int) -> None:
        """To come."""
