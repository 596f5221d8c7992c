"""The date and time. The host is asked once; from then on, time passes with the frames.

Where it differs from the handheld:
- It has a real clock. This one runs fast or slow with the machine, and stands still in a pause.
"""

from datetime import datetime

from retrovm.devices.base import Device, Layout, clamp, on_host, service
from retrovm.input import FRAME

EPOCH = datetime(2000, 1, 1)
DAY = 24 * 60 * 60
FIRST_DAY, LAST_DAY = -700_000, 2_800_000  # These keep the year within four digits.
MONTH_LENGTHS = (31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31, 29)  # from March

LAYOUT = Layout(0x800)
KNOWN = LAYOUT.register("calendar_set", "Whether the host has been asked")
START = LAYOUT.area("calendar_start", 8, "Two cells: the day from 2000 and the second of frame 0")


class Calendar(Device):
    """Calendar"""

    layout = LAYOUT
    is_translated = True

    @service("-- year month day hour minute second")
    def date_and_time(self) -> tuple[int, int, int, int, int, int]:
        """The host's local time, as it would be if every frame took a sixtieth of a second."""
        elapsed = self.memory.get(FRAME) % 2**32 // 60
        if not self.memory.get(KNOWN):
            self.memory.set_cells(KNOWN, 1, *divmod(self._seconds_now() - elapsed, DAY))
        start_day, start_second = self.memory.get_cells(START, 2)
        days, second = divmod(start_second % DAY + elapsed, DAY)
        year, month, day = _date(clamp(start_day, FIRST_DAY, LAST_DAY) + days)
        return year, month, day, second // 3600, second // 60 % 60, second % 60

    @on_host
    def _seconds_now(self) -> int:
        """The host's local time, from the start of 2000."""
        answer = self.link.ask(lambda host: _pack(host.now()))
        return int.from_bytes(answer[:5], "little", signed=True)


def _date(days: int) -> tuple[int, int, int]:
    """The year, month and day that many days after 1 January 2000."""
    # Counted from 1 March, a leap day is the last of its year, of its four years and of its 400.
    eras, day = divmod(days - 31 - 29, 400 * 365 + 97)
    centuries = min(day // (100 * 365 + 24), 3)
    leap_cycles, day = divmod(day - centuries * (100 * 365 + 24), 4 * 365 + 1)
    years = min(day // 365, 3)
    day -= years * 365
    year = 2000 + 400 * eras + 100 * centuries + 4 * leap_cycles + years
    month = 3
    while day >= MONTH_LENGTHS[month - 3]:
        day -= MONTH_LENGTHS[month - 3]
        month += 1
    if month > 12:
        return year + 1, month - 12, day + 1
    return year, month, day + 1


def _pack(moment: datetime) -> bytes:
    return int((moment - EPOCH).total_seconds()).to_bytes(5, "little", signed=True)
