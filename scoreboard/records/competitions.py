"""Turns the matches that have a competition's name as their `Event` into results, and says how it stands.

A competition is the whole club's. So it counts what this board has heard of the other tables' matches,
and a board's own pages agree with those in `All tables`.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scoreboard.club import competition_file, house_file
from scoreboard.model.competition import LEAGUE, Competition, EventMatch, Format, OnOffer, Result
from scoreboard.model.member import name_key, split_reference
from scoreboard.model.scores import sides_of_teams
from scoreboard.model.standings import Standing, standing_of
from scoreboard.records.aliases import Aliases, aliases_of
from scoreboard.records.event_matches import ByEvent, matches_by_event
from scoreboard.records.index import Index, with_index
from scoreboard.records.parallel import OnProgress
from scoreboard.records.summary import PARTNERS

MOST_TIES_ON_OFFER = 343
"""Three presses find one of these. Where more are open, the menu asks for the two entrants."""


class Worked(NamedTuple):
    """A competition as it stands.

    The first two fields have a key in place of each name, so that all of a player's spellings are one.
    """

    competition: Competition
    standing: Standing
    names: dict[str, str]
    """The name to show for each key."""


def work_out(competition: Competition, by_event: ByEvent, aliases: Aliases, in_full: bool = False) -> Worked:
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
    matches = _matches_of(competition, by_event)
    played = _nights(matches, competition.entrants) if is_league else _ties(matches, competition.format)
    return Worked(keyed, standing_of(keyed, [result.renamed(key_of) for result in played]), names)


def _matches_of(competition: Competition, by_event: ByEvent) -> list[EventMatch]:
    earlier = set(competition.earlier)
    return [match for match in by_event.get(name_key(competition.name), []) if match.id not in earlier]


def _ties(matches: list[EventMatch], format: Format) -> Iterator[Result]:
    """Yields each match that is over. An open-ended one is, once it has the competition's frames."""
    for match in matches:
        has_frames = (sum if format.play_all else max)(match.frames) >= format.frames_to_win
        if match.status == "finished" or (match.status == "open-ended" and has_frames):
            result = _result(match, PARTNERS.join(match.side_a), PARTNERS.join(match.side_b))
            if match.is_walkover and result.winner:
                winner, loser = result[:2] if result.winner == result.home else result[1::-1]
                result = result._replace(home=winner, away=loser, is_walkover=True)
            yield result._replace(on_aggregate=match.on_aggregate)


def _nights(matches: list[EventMatch], teams: Sequence[str]) -> Iterator[Result]:
    """Adds up each team night's matches, as its card does. A night counts from its first finished frame."""
    nights: dict[object, Result] = {}
    entered = {name_key(team): team for team in teams}

    def team_named(side: Sequence[str], otherwise: str) -> str:
        """A match with no teams may have a team's name in a player's place."""
        return entered.get(name_key(split_reference(side[0])[0]), otherwise)

    for match in matches:
        home_team = match.team_a or team_named(match.side_a, "Home")
        one = _result(match, home_team, match.team_b or team_named(match.side_b, "Away"))
        key = match.fixture or match.identity
        if night := nights.get(key):
            home, away = sides_of_teams((night.home, night.away), (one.home, one.away))
            frames = night.frames[0] + one.frames[home], night.frames[1] + one.frames[away]
            points = night.aggregate[0] + one.aggregate[home], night.aggregate[1] + one.aggregate[away]
            one = night._replace(frames=frames, aggregate=points)
        nights[key] = one
    return (night for night in nights.values() if any(night.frames) or any(night.aggregate))


def _result(match: EventMatch, home: str, away: str) -> Result:
    return Result(home, away, match.frames, match.aggregate, match=(match.board, match.number))


def read_matches(data: Path, on_progress: OnProgress | None = None) -> ByEvent:
    """Brings the index up to date, and returns each event's matches."""

    def job(index: Index) -> ByEvent:
        index.verify()
        index.refresh(on_progress=on_progress)
        return matches_by_event(index.db, data)

    return with_index(data, job)


def read_standings(
    data: Path, competitions: Sequence[Competition], on_progress: OnProgress | None = None
) -> Iterator[Worked]:
    """Yields how each of these competitions stands, with names in full."""
    by_event, aliases = read_matches(data, on_progress), aliases_of(data)
    return (work_out(competition, by_event, aliases, in_full=True) for competition in competitions)


def earlier_matches(data: Path, name: str) -> tuple[str, ...]:
    """Returns the ids of the matches that a new competition of this name must not count.

    Ties may be played before the competition is made, so it takes this season's matches, unless they were
    those of a competition that has been deleted. Ids are kept, and not a date, since a board may have none.
    """
    matches = read_matches(data).get(name_key(name), [])
    seasons = house_file.seasons(data)
    if seasons.present is not None and not competition_file.was_deleted(data, name):
        matches = [match for match in matches if seasons.of(match.date or None) != seasons.present]
    return tuple(match.id for match in matches)


def is_of_a_past_season(data: Path, competition: Competition) -> bool:
    """Says whether the competition has dated matches, and all of them are from before this season."""
    seasons = house_file.seasons(data)
    played = {seasons.of(match.date or None) for match in _matches_of(competition, read_matches(data))}
    latest = max((season for season in played if season is not None), default=None)
    return latest is not None and seasons.present is not None and latest < seasons.present


def on_offer(data: Path, on_progress: OnProgress | None = None) -> tuple[OnOffer, ...]:
    """Lists the competitions that are not over, latest first. The menu asks for this, off the loop."""
    offers = []
    for competition, standing, names in read_standings(data, competition_file.load(data), on_progress):
        if not standing.is_over:
            ties = tuple((names[a], names[b]) for a, b in standing.open_ties)
            named = competition._replace(given=(), imported=()).renamed(names.__getitem__)
            offers.append(OnOffer(named, ties if len(ties) <= MOST_TIES_ON_OFFER else ()))
    return tuple(offers)
