"""Finds each competition's results in the index, by the `Event` tag, and works out how it stands.

A competition is the whole club's. So these queries look beyond the book at hand, to every board whose
journals the index has from the last stick, and a board's own pages agree with those in `All tables`.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.club import competition_file
from scoreboard.model.competition import LEAGUE, Competition, Format, OnOffer, Result
from scoreboard.model.member import name_key
from scoreboard.model.night_names import night_keys
from scoreboard.model.scores import sides_of_teams
from scoreboard.model.standings import Standing, standing_of
from scoreboard.model.typed_results import WALKOVER
from scoreboard.records.aliases import Aliases, aliases_of
from scoreboard.records.book import Book
from scoreboard.records.index import Index, with_index
from scoreboard.records.parallel import OnProgress
from scoreboard.records.summary import PARTNERS

MOST_TIES_ON_OFFER = 343
"""Three presses find one of these. Where more are open, the menu asks for the two entrants."""

# Of the copies of a match, that with the most play is used. The order of play names no board, because a
# board does not know itself by the name that the others have for it.
_MATCHES = """
    WITH copy AS (
        SELECT id, identity, row_number() OVER (
            PARTITION BY identity ORDER BY calls DESC, amendments DESC, lines DESC, board
        ) AS place
        FROM journal WHERE identity IN (
            SELECT identity FROM match JOIN journal USING (id)
            WHERE event != '' OR fixture != ''
        )
    )
    SELECT match.*, board_name,
        (SELECT total(score_a) FROM frame WHERE frame.id = match.id AND is_finished) AS aggregate_a,
        (SELECT total(score_b) FROM frame WHERE frame.id = match.id AND is_finished) AS aggregate_b
    FROM copy JOIN match USING (id) LEFT JOIN covered USING (board)
    WHERE place = 1 AND counts AND practice = '' ORDER BY date IS NULL, date, number, identity
"""


class Worked(NamedTuple):
    """A competition as it stands. In the first two fields, each entrant is a key of `names`."""

    competition: Competition
    standing: Standing
    names: dict[str, str]
    """The name to show for each entrant, and for anyone else who is in a result."""


def matches_by_event(book: Book) -> dict[str, list[Any]]:
    """Returns each event's matches in the order of play, by the `name_key` of its name."""
    rows = list(book.rows(_MATCHES))
    keys = night_keys((one.board, one.fixture, (one.team_a, one.team_b)) for one in rows)
    # From here on, all the matches of one night have the same `fixture`.
    matches = [one._replace(fixture=keys[one.fixture]) for one in rows]
    # A second table may join a league's night by Team night, which does not know the event.
    of_night = {one.fixture: one.event for one in reversed(matches) if one.fixture and one.event}
    by_event: dict[str, list[Any]] = {}
    for match in matches:
        event = match.event or of_night.get(match.fixture, "")
        by_event.setdefault(name_key(event), []).append(match)
    return by_event


def work_out(
    competition: Competition, by_event: dict[str, list[Any]], aliases: Aliases, in_full: bool = False
) -> Worked:
    """Works out how a competition stands. Unless `in_full` is set, a junior is named by his initials."""
    shown = aliases.current if in_full else aliases.today
    names: dict[str, str] = {}
    is_league = competition.kind == LEAGUE

    @cache
    def key_of(name: str) -> str:
        key = name_key(name) if is_league else aliases.side_key(name)
        names.setdefault(key, name if is_league else " & ".join(map(shown, name.split(PARTNERS))))
        return key

    keyed = competition.renamed(key_of)
    matches = by_event.get(name_key(competition.name), [])
    played = _nights(matches) if is_league else _ties(matches, competition.format)
    return Worked(keyed, standing_of(keyed, [result.renamed(key_of) for result in played]), names)


def _ties(matches: list[Any], format: Format) -> Iterator[Result]:
    """Yields each match that is over. An open-ended one is, once it has the competition's frames."""
    for match in matches:
        frames = match.frames_a, match.frames_b
        has_frames = (sum(frames) if format.play_all else max(frames)) >= format.frames_to_win
        if match.status == "finished" or (match.status == "open-ended" and has_frames):
            result = _result(match, match.names_a, match.names_b)
            if match.typed == WALKOVER and result.winner:
                winner, loser = result[:2] if result.winner == result.home else result[1::-1]
                result = result._replace(home=winner, away=loser, is_walkover=True)
            yield result._replace(on_aggregate=bool(match.aggregate))


def _nights(matches: list[Any]) -> Iterator[Result]:
    """Adds up each team night's matches, as its card does. A night counts from its first finished frame."""
    nights: dict[object, Result] = {}
    for match in matches:
        one = _result(match, match.team_a or "Home", match.team_b or "Away")
        key = match.fixture or match.id
        if night := nights.get(key):
            home, away = sides_of_teams((night.home, night.away), (one.home, one.away))
            frames = night.frames[0] + one.frames[home], night.frames[1] + one.frames[away]
            points = night.aggregate[0] + one.aggregate[home], night.aggregate[1] + one.aggregate[away]
            one = night._replace(frames=frames, aggregate=points)
        nights[key] = one
    return (night for night in nights.values() if any(night.frames) or any(night.aggregate))


def _result(match: Any, home: str, away: str) -> Result:
    page = None if match.board_name is None else (match.board_name, match.number)
    aggregate = int(match.aggregate_a), int(match.aggregate_b)
    return Result(home, away, (match.frames_a, match.frames_b), aggregate, match=page)


def read_standings(
    data: Path, competitions: Sequence[Competition], on_progress: OnProgress | None = None
) -> Iterator[Worked]:
    """Brings the index up to date, and yields how each of these competitions stands, with names in full."""
    aliases = aliases_of(data)

    def job(index: Index) -> dict[str, list[Any]]:
        index.verify()
        index.refresh(on_progress=on_progress)
        return matches_by_event(Book(index.db, "", aliases))

    by_event = with_index(data, job)
    return (work_out(competition, by_event, aliases, in_full=True) for competition in competitions)


def on_offer(data: Path, on_progress: OnProgress | None = None) -> tuple[OnOffer, ...]:
    """Lists the competitions that are not over, latest first. The menu asks for this, off the loop."""
    offers = []
    for competition, standing, names in read_standings(data, competition_file.load(data), on_progress):
        if not standing.is_over:
            ties = tuple((names[a], names[b]) for a, b in standing.open_ties)
            named = competition._replace(given=(), imported=()).renamed(names.__getitem__)
            offers.append(OnOffer(named, ties if len(ties) <= MOST_TIES_ON_OFFER else ()))
    return tuple(offers)
