"""Sound effects. The device only notes what to play; `retrovm.sound` makes the noise.

Where it differs from the handheld:
- The 70 effects are our own, so their sounds and lengths differ.
"""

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

    @service(
        "effect pitch volume pan --",
        arguments={
            "effect": "0-69",
            "pitch": "-8192 to 8192, where 4096 is an octave up",
            "volume": "0-127",
            "pan": "0 (left) to 127 (right), where 64 is the middle",
        },
    )
    def beep(self, effect: int, pitch: int, volume: int, pan: int) -> None:
        """Start a sound effect."""
        within(effect, 0, EFFECTS - 1, name="effect")
        within(pitch, -8192, 8192, name="pitch")
        within(volume, 0, 127, name="volume")
        within(pan, 0, 127, name="pan")
        count = self.memory.get(BEEP_COUNT)
        self.memory.set_cells(BEEPS + 16 * (count % VOICES), effect, pitch, volume, pan)
        self.memory.set(BEEP_COUNT, count + 1)
