"""The front page, and the longer lists behind it that keep it short however much is played."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scoreboard.records.reports.pages import render
from scoreboard.records.reports.standings import Listed, Standings

SHORT_LIST = 12


class Archive(NamedTuple):
    """A page that lists a group of matches."""

    page: str
    first: int
    last: int
    since: str | None

    @property
    def title(self) -> str:
        return f"Matches {self.first}–{self.last}"


def has_long_lists(standings: Standings) -> bool:
    return max(len(standings.players), len(standings.rivals)) > SHORT_LIST


def index_page(
    board: str, standings: Standings, archives: Sequence[Archive], files: Iterable[str], records: str
) -> bytes:
    """`files` are the spreadsheets' paths, and `records` is that of `records_page`, if there is one."""
    players = sorted(standings.players.values(), key=lambda one: (-one.frames_won, one.frames_lost))
    rivals = sorted(standings.rivals.values(), key=lambda one: one.frames_won + one.frames_lost, reverse=True)
    return render(
        "index.html",
        board=board,
        standings=standings,
        players=players[:SHORT_LIST],
        rivals=rivals[:SHORT_LIST],
        archives=archives,
        files=files,
        records=records,
    )


def records_page(board: str, standings: Standings, index: str) -> bytes:
    players = [standings.players[name] for name in sorted(standings.players)]
    rivals = [standings.rivals[names] for names in sorted(standings.rivals)]
    return render("records.html", board=board, index=index, players=players, rivals=rivals)


def archive_page(board: str, archive: Archive, matches: Sequence[Listed], index: str) -> bytes:
    return render("archive.html", board=board, index=index, archive=archive, matches=matches)
