"""The panel that can cover the lower screen."""

from retrovm.devices.base import Device, Layout, service

LAYOUT = Layout(0x1100)
KIND = LAYOUT.register("panel", "What covers the lower screen: one of the PANEL_ constants")
CLICKS = LAYOUT.register("key_clicks", "Whether its keys make a sound")
KEY = LAYOUT.register("panel_key", "The number of the key that goes down or repeats now, or 0")
FUNCTION_KEY = LAYOUT.register("function_key", "Likewise, function key 1-5")
ICON_PRESSED = LAYOUT.register("icon_pressed", "1 + the slot of the icon that is held, or 0")
ARROWS = LAYOUT.register("icon_arrows", "Whether the arrows for pages of icons are shown")
LAST_PAGE = LAYOUT.register("icon_last_page", "How far they go")
PAGE = LAYOUT.register("icon_page", "Where they are")
ICONS = LAYOUT.area("icons", 16, "A cell for each slot: 1 + the number of its icon, or 0")
OFF, PLAIN, LETTERS, SYMBOLS, KANA = (
    LAYOUT.constant(f"PANEL_{name}", number)
    for number, name in enumerate(["OFF", "PLAIN", "LETTERS", "SYMBOLS", "KANA"])
)


class Panel(Device):
    """Panel"""

    layout = LAYOUT

    @service("key text length --")
    def set_function_key(self, key: int, text: int, length: int) -> None:
        """What function key 1-5 types."""
