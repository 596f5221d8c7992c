"""A hundred sprites for each screen."""

from retrovm.devices.base import Device, Layout

LAYOUT = Layout(0x4000)
SCREEN = LAYOUT.register("sprite_screen", "The screen that the services work on")


class Sprites(Device):
    """Sprites"""

    layout = LAYOUT
