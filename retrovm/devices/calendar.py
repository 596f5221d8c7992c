"""The date and time. The host is asked once; from then on, time passes with the frames."""

from datetime import datetime, timedelta

from retrovm.devices.base import Device, Layout, clamp, service
from retrovm.input import FRAME

EPOCH = datetime(2000, 1, 1)
DAY = 24 * 60 * 60

LAYOUT = Layout(0x800)
KNOWN = LAYOUT.register("calendar_set", "Whether the host has been asked")
START = LAYOUT.area("calendar_start", 8, "Two cells: the day from 2000 and the second of frame 0")


class Calendar(Device):
    """Calendar"""

    layout = LAYOUT

    @service("-- year month day hour minute second")
    def date_and_time(self) -> tuple[int, ...]:
        """The host's local time, as it would be if every frame took a sixtieth of a second."""
        elapsed = self.memory.get(FRAME) % 2**32 // 60
        if not self.memory.get(KNOWN):
            answer = self.ask(lambda host: _pack(host.now()))
            now = int.from_bytes(answer[:5], "little", signed=True)
            self.memory.set_cells(KNOWN, 1, *divmod(now - elapsed, DAY))
        days, seconds = self.memory.get_cells(START, 2)
        moment = EPOCH + timedelta(clamp(days, -700_000, 2_800_000), seconds % DAY + elapsed)
        return moment.timetuple()[:6]


def _pack(moment: datetime) -> bytes:
    return int((moment - EPOCH).total_seconds()).to_bytes(5, "little", signed=True)
