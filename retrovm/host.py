"""What a machine may ask of the world outside. Every answer can be recorded and played back."""

from datetime import datetime


class Host:
    """The host of a machine that is shut off from the world. Its clock is always the same."""

    def __init__(self, date: datetime = datetime(2013, 4, 1, 12)) -> None:
        self._date = date

    def now(self) -> datetime:
        return self._date
