"""Settles a match's date: the board's own, or the one in its `Date` tag."""

import re
from contextlib import suppress
from datetime import datetime

_DAYS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %m %Y", "%m %d %Y")
_WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_TIME = r"[t ]\s*([01]?[0-9]|2[0-3]):([0-5][0-9])(:[0-9]{2})?$"


def settle_date(given: str, by_the_board: str | None) -> tuple[str | None, str]:
    """Returns the date as "2026-03-14 19:30" or "2026-03-14", and any tag that must be shown as it is.

    A tag outranks the board, since a sheet may be entered long after it was played.
    """
    if not given:
        return by_the_board, ""
    if (date := _read(given)) is None:
        return by_the_board, given
    return by_the_board if by_the_board and by_the_board.startswith(date) else date, ""


def _read(given: str) -> str | None:
    """Returns `None` unless the text can mean only one day, which 03/04/2026 cannot."""
    text, time = given.lower(), ""
    if found := re.search(_TIME, text):
        text, time = text[: found.start()], f" {found[1]:0>2}:{found[2]}"
    text = re.sub(rf"{_WEEKDAY}|(?<=[0-9])(st|nd|rd|th)\b", "", text)
    words = " ".join(re.findall(r"\w+", text))
    days = set()
    for form in _DAYS:
        with suppress(ValueError):
            days.add(datetime.strptime(words, form).date())
    return f"{days.pop()}{time}" if len(days) == 1 else None
