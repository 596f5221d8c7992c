"""The panel that can cover the lower screen."""

from retrovm.devices.base import Device, Layout

LAYOUT = Layout(0x1100)
KIND = LAYOUT.register("panel", "What covers the lower screen: one of the PANEL_ constants")
CLICKS = LAYOUT.register("key_clicks", "Whether its keys make a sound")
OFF, PLAIN, LETTERS, SYMBOLS, KANA = (
    LAYOUT.constant(f"PANEL_{name}", number)
    for number, name in enumerate(["OFF", "PLAIN", "LETTERS", "SYMBOLS", "KANA"])
)


class Panel(Device):
    """Panel"""

    layout = LAYOUT
