"""Fills in the templates. Each page is one file with no script, so it can be mailed or printed alone.

Jinja2 escapes every value. It is slow to import, so only the download may import this module.
"""

from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from scoreboard.records.reports.summary import Summary
from scoreboard.snooker import Side
from scoreboard.wording import count


def render(template: str, **values: object) -> bytes:
    return _environment.get_template(template).render(values).encode()


def _date(stored: str | None, with_time: bool = False) -> str:
    if stored is None:
        return "Date unknown"
    day = datetime.fromisoformat(stored)
    return f"{day.day} {day:%b %Y, %H:%M}" if with_time else f"{day.day} {day:%b %Y}"


def _duration(seconds: int) -> str:
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _game(summary: Summary) -> str:
    """Such as "American, best of 5, unfinished"."""
    parts = [summary.game.title()]
    if summary.best_of:
        parts.append(f"best of {summary.best_of}")
    if summary.status == "unfinished":
        parts.append("unfinished")
    return ", ".join(parts)


def _score(pair: tuple[int, int]) -> str:
    return f"{pair[0]}–{pair[1]}"


_environment = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_environment.filters.update(date=_date, duration=_duration, game=_game, score=_score)
_environment.globals.update(count=count, sides=tuple(Side))
