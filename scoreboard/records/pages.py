"""Fills in the templates. Each page is one file with no script, so it can be mailed or printed alone.

Jinja2 escapes every value. It is slow to import, so only the download may import this module.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from scoreboard.model.wording import count
from scoreboard.records.site import INDEX, Stored, player_page
from scoreboard.records.summary import Summary
from scoreboard.snooker import Side

_PIECES_AT_A_TIME = 1000


def render(template: str, **values: object) -> bytes:
    # A busy player's page has thousands of rows, whose pieces would take far more memory than the page.
    stream, page = _environment.get_template(template).stream(values), BytesIO()
    stream.enable_buffering(_PIECES_AT_A_TIME)
    stream.dump(page, "utf-8")
    return page.getvalue()


def _date(stored: str | None, with_time: bool = False) -> str:
    if stored is None:
        return "Date unknown"
    day, time = stored[:10], stored[11:16]
    return f"{_day(day)}, {time}" if with_time and time else _day(day)


@lru_cache(maxsize=1024)
def _day(stored: str) -> str:
    day = datetime.fromisoformat(stored)
    return f"{day.day} {day:%b %Y}"


def _when(summary: Summary, with_time: bool = False) -> str:
    return _isolate(summary.date_text) if summary.date_text else _date(summary.date, with_time)


def _period(matches: Sequence[Stored]) -> str:
    days = [_date(one.order) for one in matches if one.order]
    return " to ".join(dict.fromkeys(days[:1] + days[-1:])) or _date(None)


def _duration(seconds: int) -> str:
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _game(summary: Summary) -> str:
    """Such as "American, best of 5"."""
    parts = [summary.game.title()]
    if summary.play_all:
        parts.append(count(summary.play_all, "frame"))
    elif summary.best_of > 1:
        parts.append(f"best of {summary.best_of}")
    elif summary.best_of:
        parts.append("one frame")
    if summary.aggregate:
        parts.append(f"aggregate {_score(summary.points)}")
    return ", ".join(parts)


def _remark(summary: Summary) -> str:
    """What must be said wherever the score is shown, or it would pass for a win."""
    state = "drawn" if summary.is_drawn else "" if summary.is_over else summary.status
    if summary.winner is not None and summary.won[summary.winner] <= summary.won[1 - summary.winner]:
        state = "decided on aggregate"
    return ", ".join(filter(None, (state, "" if summary.counts else "does not count"))).capitalize()


def _number(points: int) -> str:
    return str(points).replace("-", "−")


def _score(pair: Sequence[int]) -> str:
    a, b = pair
    return f"{a}–{b}" if min(pair) >= 0 else f"{_number(a)} to {_number(b)}"


def _isolate(text: str) -> str:
    """What <bdi> does, for a title or other place that can hold no markup."""
    return f"\u2068{text}\u2069"


@lru_cache(maxsize=256)
def _phrase(phrase: tuple[str, ...]) -> Markup:
    pieces = (
        Markup("<bdi>%s</bdi>") % piece if place % 2 else escape(piece) for place, piece in enumerate(phrase)
    )
    return Markup().join(pieces)


_environment = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_environment.filters.update(
    date=_date,
    duration=_duration,
    game=_game,
    isolate=_isolate,
    number=_number,
    period=_period,
    phrase=_phrase,
    player_page=player_page,
    remark=_remark,
    score=_score,
    when=_when,
)
_environment.globals.update(count=count, sides=tuple(Side), index=INDEX, zip=zip)
