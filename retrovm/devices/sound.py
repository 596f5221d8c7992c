"""Sound effects. The device only notes what to play; `retrovm.media.audio` makes the noise."""

from retrovm.devices.base import Device, Layout, service, within

EFFECTS = 70
VOICES = 16

LAYOUT = Layout(0x9_0000)
BEEP_COUNT = LAYOUT.register("beep_count", "How many effects have been started")
BEEPS = LAYOUT.area(
    "beep_ring", 16 * VOICES, "The last 16, at their count modulo 16: effect, pitch, volume, pan"
)
BEEPS_STOPPED = LAYOUT.register("beeps_stopped", "The count when the effects were last stopped")


class Sound(Device):
    """Sound"""

    layout = LAYOUT
    is_translated = True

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
