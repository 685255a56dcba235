"""Draws the ladder's list, and a page for each player with his chart, recent frames and fair starts."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, groupby
from math import ceil, floor
from typing import NamedTuple

from markupsafe import Markup

from scoreboard.records.book import Book, File
from scoreboard.records.ladder import (
    NEW_FRAMES,
    RATING_PER_POINT,
    RECENT_FRAMES,
    Career,
    fair_start,
    has_frames,
    rate,
)
from scoreboard.records.pages import render
from scoreboard.records.paths import ladder_page

PAGE = "ladder.html"
MOST_OPPONENTS = 500
"""A larger club's pages list only the nearest, or together they would grow with the square of its size."""
MOST_POINTS = 200
MOST_LINES = 5


class RatingChart(NamedTuple):
    height: int
    grid: list[tuple[int, str]]
    """Each level line's rating, and how far down the chart it is."""
    path: str


def ladder_list(book: Book) -> Iterator[File]:
    if has_frames(book):
        yield File(PAGE, partial(_list_page, book))


def career_pages(book: Book) -> Iterator[File]:
    careers, _ = rate(book)
    # Every name is on every page, so each is escaped only once.
    names = [Markup("<bdi>%s</bdi>") % career.name for career in careers]
    for place, career in enumerate(careers):
        yield File(ladder_page(career.name), partial(_career_page, book, careers, names, place))


def _list_page(book: Book) -> Iterator[bytes]:
    careers, last_date = rate(book)
    return render(
        PAGE,
        book=book,
        root="",
        careers=careers,
        recent_frames=RECENT_FRAMES,
        last_date=last_date,
        new_frames=NEW_FRAMES,
        per_point=RATING_PER_POINT,
    )


def _career_page(book: Book, careers: list[Career], names: list[Markup], place: int) -> Iterator[bytes]:
    career = careers[place]
    first = max(0, min(place - MOST_OPPONENTS // 2, len(careers) - 1 - MOST_OPPONENTS))
    others = [other for other in range(len(careers))[first : first + MOST_OPPONENTS + 1] if other != place]
    starts = [
        (start, Markup(", ".join(names[other] for other in group)))
        for start, group in groupby(others, lambda other: fair_start(career, careers[other]))
    ]
    return render(
        "ladder_player.html",
        book=book,
        root="../",
        career=career,
        place=place + 1,
        players=len(careers),
        listed=len(others),
        chart=rating_chart(career.ratings),
        starts=starts,
        per_point=RATING_PER_POINT,
    )


def rating_chart(ratings: Sequence[float]) -> RatingChart:
    """Lays out a chart whose path has a unit across for each frame, and a unit down for each point."""
    lowest, highest = min(ratings), max(ratings)
    round_numbers = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
    step = next(step for step in round_numbers if highest - lowest <= step * MOST_LINES)
    bottom = floor(lowest / step) * step
    top = max(ceil(highest / step) * step, bottom + step)
    grid = [(level, f"{100 * (top - level) / (top - bottom):.1f}%") for level in range(bottom, top + 1, step)]
    frames = len(ratings) - 1
    shown = [*range(0, frames, ceil(frames / MOST_POINTS)), frames]
    return RatingChart(top - bottom, grid, "M" + " ".join(f"{x} {top - ratings[x]:.1f}" for x in shown))
