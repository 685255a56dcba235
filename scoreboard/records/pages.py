"""Fills in the templates. Each page is one file with no script, so it can be mailed or printed alone.

Jinja2 escapes every value. It is slow to import, so the board's own process never imports this module.
"""

from binascii import crc32
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from scoreboard.model.member import alphabetical
from scoreboard.model.wording import count
from scoreboard.records.paths import FRONT_PAGE, ladder_page, player_page, season_page
from scoreboard.records.summary import PARTNERS, Summary
from scoreboard.snooker import Side

_TEMPLATES = Path(__file__).with_name("templates")
_MATCH_TEMPLATES = (
    "match.html",
    "session.html",
    "visit.html",
    "chart.html",
    "parts.html",
    "page.html",
    "style.css",
)
_PIECES_AT_A_TIME = 1000


def render(template: str, **values: object) -> Iterator[bytes]:
    """Yields a page a piece at a time, because a busy player's has thousands of rows."""
    pieces = _environment.get_template(template).generate(values)
    while text := "".join(islice(pieces, _PIECES_AT_A_TIME)):
        yield text.encode()


def compile_match_templates() -> None:
    """Compiles them once in this process, so that its forks need not each do so."""
    for name in _MATCH_TEMPLATES:
        _environment.get_template(name)


@cache
def match_design() -> int:
    """Returns a checksum of the templates that make a match's page."""
    return crc32(b"".join((_TEMPLATES / name).read_bytes() for name in _MATCH_TEMPLATES))


def _date(stored: str | None, with_time: bool = False) -> str:
    if stored is None:
        return "Date unknown"
    day = _day(stored[:10])
    return f"{day}, {stored[11:16]}" if with_time and stored[11:] else day


@lru_cache(maxsize=4096)
def _day(stored: str) -> str:
    day = datetime.fromisoformat(stored)
    return f"{day.day} {day:%b %Y}"


def when(row: Any, with_time: bool = False) -> str:
    """Words the date of any row that has a `date` and a `date_text`."""
    return _isolate(row.date_text) if row.date_text else _date(row.date, with_time)


def _period(dates: Sequence[str]) -> str:
    return " to ".join(dict.fromkeys(map(_date, dates))) or _date(None)


def _duration(seconds: int) -> str:
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _game(summary: Summary) -> str:
    """Words a match's format, such as "American, best of 5"."""
    parts = [summary.game.title()]
    unit = "frame" if summary.is_snooker else "game"
    if summary.play_all:
        parts.append(count(summary.play_all, unit))
    elif summary.best_of > 1:
        parts.append(f"best of {summary.best_of}")
    elif summary.best_of:
        parts.append(f"one {unit}")
    if summary.aggregate:
        parts.append(f"aggregate {_score((summary.points_a, summary.points_b))}")
    return ", ".join(parts)


@cache
def remark(on_result: str, counts: bool) -> str:
    """Words what must be said wherever a score is shown, or it would pass for a win."""
    return ", ".join(filter(None, (on_result, "" if counts else "does not count"))).capitalize()


def _partners(names: str) -> list[str]:
    """Splits a side's names, and puts them in alphabetical order."""
    return sorted(names.split(PARTNERS), key=alphabetical)


def _number(points: int) -> str:
    return str(points).replace("-", "−")


def _signed(change: int) -> str:
    return f"+{change}" if change > 0 else _number(change)


def _score(pair: Sequence[int]) -> str:
    a, b = pair
    return f"{a}–{b}" if a >= 0 and b >= 0 else f"{_number(a)} to {_number(b)}"


def _isolate(text: str) -> str:
    """Does what <bdi> does, for a title or other place that can hold no markup."""
    return f"\u2068{text}\u2069"


@lru_cache(maxsize=1024)
def _linked(name: str, shown: str, root: str) -> Markup:
    """Draws a player's name as a link to his page. A player with no name has no page."""
    text = Markup('<a href="%s%s">%s</a>') % (root, player_page(name), shown or name) if name else shown
    # A name in <bdi> cannot reorder its neighbours, even if it reads from right to left.
    return Markup("<bdi>%s</bdi>") % text


@lru_cache(maxsize=256)
def _phrase(phrase: tuple[str, ...]) -> Markup:
    pieces = (
        Markup("<bdi>%s</bdi>") % piece if place % 2 else escape(piece) for place, piece in enumerate(phrase)
    )
    return Markup().join(pieces)


@lru_cache(maxsize=4096)
def _marks(marks: Sequence[object]) -> Markup:
    """Draws what happened in a visit. Most visits are like many others, so each is drawn only once."""
    return Markup(_environment.get_template("visit.html").render(marks=marks))


_environment = Environment(
    loader=FileSystemLoader(_TEMPLATES),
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
    ladder_page=ladder_page,
    linked=_linked,
    marks=_marks,
    number=_number,
    partners=_partners,
    period=_period,
    phrase=_phrase,
    player_page=player_page,
    remark=lambda summary: remark(summary.remark, summary.counts),
    score=_score,
    season_page=season_page,
    signed=_signed,
    when=when,
)
_environment.globals.update(count=count, sides=tuple(Side), index=FRONT_PAGE, zip=zip)
