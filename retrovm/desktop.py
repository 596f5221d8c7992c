"""The user's own computer as a machine's host."""

from datetime import datetime

from retrovm.host import Host


class Desktop(Host):
    def __init__(self, date: datetime | None = None) -> None:
        super().__init__()
        self._set_date = date

    def now(self) -> datetime:
        return self._set_date or datetime.now()
