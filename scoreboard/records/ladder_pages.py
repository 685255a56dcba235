"""The ladder in the download: its list, and a page for each player with his chart and his fair starts."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, groupby
from math import ceil, floor
from typing import NamedTuple

from markupsafe import Markup

from scoreboard.records.ladder import NEW_FRAMES, RATING_PER_POINT, Career, Ladder, fair_start
from scoreboard.records.pages import render
from scoreboard.records.site import PLAYERS, File, Listed, Site, player_page

FOLDER = "ladder"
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


class LadderPages:
    """A fold."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._ladder = Ladder()

    def add(self, listed: Listed) -> None:
        self._ladder.add(listed.summary)

    def files(self) -> Iterator[File]:
        site, careers = self._site, self._ladder.careers()
        if not careers:
            return
        yield File(PAGE, partial(self._list_page, careers), "Ladder")
        # Every name is on every page, so each is escaped only once.
        names = [Markup("<bdi>%s</bdi>") % career.name for career in careers]
        source = site.source(site.matches)
        for place, career in enumerate(careers):
            yield File(_path(career), partial(self._player_page, careers, names, place), source=source)

    def _list_page(self, careers: list[Career]) -> bytes:
        return render(
            PAGE,
            site=self._site,
            root="",
            rows=[(career, _path(career)) for career in careers],
            last_date=self._ladder.last_date,
            new_frames=NEW_FRAMES,
            per_point=RATING_PER_POINT,
        )

    def _player_page(self, careers: list[Career], names: list[Markup], place: int) -> bytes:
        career = careers[place]
        first = max(0, min(place - MOST_OPPONENTS // 2, len(careers) - 1 - MOST_OPPONENTS))
        others = [
            other for other in range(len(careers))[first : first + MOST_OPPONENTS + 1] if other != place
        ]
        starts = [
            (start, Markup(", ".join(names[other] for other in group)))
            for start, group in groupby(others, lambda other: fair_start(career, careers[other]))
        ]
        return render(
            "ladder_player.html",
            site=self._site,
            root="../",
            career=career,
            place=place + 1,
            players=len(careers),
            listed=len(others),
            chart=rating_chart(career.ratings),
            starts=starts,
            per_point=RATING_PER_POINT,
        )


def _path(career: Career) -> str:
    return FOLDER + player_page(career.name).removeprefix(PLAYERS)


def rating_chart(ratings: Sequence[float]) -> RatingChart:
    """The path has a unit across for each frame, and a unit down for each point of rating."""
    lowest, highest = min(ratings), max(ratings)
    round_numbers = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
    step = next(step for step in round_numbers if highest - lowest <= step * MOST_LINES)
    bottom = floor(lowest / step) * step
    top = max(ceil(highest / step) * step, bottom + step)
    grid = [(level, f"{100 * (top - level) / (top - bottom):.1f}%") for level in range(bottom, top + 1, step)]
    frames = len(ratings) - 1
    shown = [*range(0, frames, ceil(frames / MOST_POINTS)), frames]
    return RatingChart(top - bottom, grid, "M" + " ".join(f"{x} {top - ratings[x]:.1f}" for x in shown))
