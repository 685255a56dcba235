"""Divides the calendar into seasons. A season goes by the year in which it starts."""

import re
from calendar import month_name, monthrange
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from scoreboard.snooker import UnreadableError

MONTHS = {number: month_name[number] for number in range(1, 13)}
FIRST_DAY = "1 August"

_COMMON_YEAR = 2001
"""A season cannot start on 29 February, so days are checked against a year that has none."""


class DayOfYear:
    """The kind of setting whose value is a day and a month, written as "1 August"."""

    def read(self, text: str, what: str) -> str:
        if (day := _read_day(text)) is None:
            raise UnreadableError(
                f"{what} on a day that every year has, such as {FIRST_DAY}, not {text[:20]!r}"
            )
        return f"{day.day} {MONTHS[day.month]}"

    def show(self, value: str) -> str:
        return value


def days_in(month: int) -> int:
    return monthrange(_COMMON_YEAR, month)[1]


def _read_day(text: str) -> date | None:
    """Needs the month as a word, because 1/8 is a different day in Britain and in America."""
    words = [word for word in re.findall(r"[0-9]+|[a-z]{3,}", text[:40].lower()) if word != "the"]
    with suppress(ValueError, OverflowError):
        day, word = sorted(words)
        [month] = (number for number, name in MONTHS.items() if name.lower().startswith(word))
        return date(_COMMON_YEAR, month, int(day))
    return None


class Seasons(NamedTuple):
    """A club's seasons. `None` in place of a season stands for all time."""

    first_day: str = "08-01"
    """The month and the day, as a stored date has them."""
    present: int | None = None
    """Today's season, if the board knows the date."""

    @classmethod
    def starting(cls, first_day: str, today: datetime | None) -> "Seasons":
        """Takes the first day as the house setting has it."""
        seasons = cls(f"{_read_day(first_day):%m-%d}")
        return seasons._replace(present=seasons.of(today.isoformat()) if today else None)

    def of(self, day: str | None) -> int | None:
        """Returns the season of a stored date. A match with no date is in all time alone."""
        if day is None:
            return None
        year = int(day[:4])
        return year if day[5:10] >= self.first_day else year - 1

    def name(self, season: int | None) -> str:
        if season is None:
            return "All time"
        return str(season) if self.first_day == "01-01" else f"{season}–{(season + 1) % 100:02}"
