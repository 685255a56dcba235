"""Asks for a setting's value, on the kind of page that suits it."""

from typing import Any

from scoreboard.menu.pages import one_of, pick, spell
from scoreboard.model.seasons import MONTHS, DayOfYear, days_in
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.numbers import ask_number
from scoreboard.snooker.values import Choice, Kind, Number


def ask_value(ctx: Context, title: str, kind: Kind | DayOfYear, value: Any, unset: str = "") -> Dialog[Any]:
    """Asks for a new value. With `unset`, the label for having none, the answer may be `None`."""
    if isinstance(kind, Choice):
        options = [*kind.labels.items(), (None, unset)] if unset else list(kind.labels.items())
        return (yield from one_of(ctx, title, options))
    if isinstance(kind, Number):
        if unset and (yield from pick(ctx, title, ["A number", unset])) == 1:
            return None
        hints = [kind.unit, f"0 for {kind.zero}" if kind.zero and not kind.unit else ""]
        title = ", ".join(filter(None, [title, *hints]))
        return (yield from ask_in_range(ctx, title, kind, kind.usual if value is None else value))
    if isinstance(kind, DayOfYear):
        month = yield from one_of(ctx, f"{title} in", list(MONTHS.items()))
        day = yield from ask_number(ctx, f"Day of {MONTHS[month]}", 1, 1, days_in(month))
        return f"{day} {MONTHS[month]}"
    text = yield from spell(ctx, title)
    return None if unset and not text else text


def ask_in_range(ctx: Context, title: str, kind: Number, value: int) -> Dialog[int]:
    return ask_number(ctx, title, value, kind.least, kind.most)
