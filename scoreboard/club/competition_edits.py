"""Makes the owner's changes to a competition, alike for the command and the pages.

A change that makes no sense raises `ValueError` with the reason, and changes nothing.
"""

import random
import secrets
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from scoreboard.club import competition_file, roster
from scoreboard.club.competition_file import DELETED, IMPORTED, SET_UP, Value
from scoreboard.model.competition import (
    LEAGUE,
    MEETINGS,
    MOST_COMPETITIONS,
    MOST_ENTRANTS,
    MOST_RESULTS,
    POINTS,
    ROUND_ROBIN,
    Competition,
    Format,
    Result,
)
from scoreboard.model.member import by_name, name_key, reference, split_reference
from scoreboard.model.wording import count
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.match_settings import BEST_OF, GAME, PLAY_ALL, TARGET
from scoreboard.snooker.rules import GAMES, LONGEST_NAME
from scoreboard.snooker.text import printable, read_name

_FIGURES = {
    "best_of": (BEST_OF._replace(least=1), "The number of frames"),
    "play_all": (PLAY_ALL._replace(least=1), "The number of frames"),
    "for_win": (POINTS, "The points for a win"),
    "for_draw": (POINTS, "The points for a draw"),
    "for_aggregate": (POINTS, "The points for the aggregate"),
    "meetings": (MEETINGS, "The number of meetings"),
    "target": (TARGET, "The target"),
}


def find(competitions: Sequence[Competition], name: str) -> Competition | None:
    key = name_key(printable(name))
    return next((one for one in competitions if name_key(one.name) == key), None)


def existing(competitions: Sequence[Competition], name: str) -> Competition:
    if (competition := find(competitions, name)) is None:
        raise ValueError(f"There is no competition called {name}")
    return competition


def changed_format(format: Format, typed: Mapping[str, str]) -> Format:
    """Sets each field of the format that has been typed, and keeps the rest."""
    if typed.get("best_of") or typed.get("play_all"):
        format = format._replace(best_of=0, play_all=0)
    for field, (kind, what) in _FIGURES.items():
        if typed.get(field):
            format = format._replace(**{field: kind.read(typed[field], what)})  # type: ignore[arg-type]
    if typed.get("game"):
        format = format._replace(game=GAME.read(typed["game"], "The game"))
    if typed.get("handicaps"):
        format = format._replace(handicaps=typed["handicaps"] == "yes")
    if format.best_of and format.best_of % 2 == 0:
        raise ValueError(f"A best of {format.best_of} could be drawn. Choose an odd number, or play them all")
    game = GAMES[format.game]
    if not game.is_snooker and not format.target:
        raise ValueError("Billiards needs a target, such as 150")
    if not game.is_snooker and format.handicaps:
        raise ValueError("The roster's handicaps are for snooker, so billiards is played without them")
    format = format._replace(target=0) if game.is_snooker else format
    return format._replace(best_of=game.best_of, play_all=0) if game.best_of else format


def drawn(data: Path, kind: str, names: Sequence[str], is_in_order: bool) -> tuple[str, ...]:
    """Returns the entrants in the order of the draw. A member is entered as the roster has him."""
    if not 2 <= len(names) <= MOST_ENTRANTS:
        raise ValueError(f"A competition has from 2 to {MOST_ENTRANTS} entrants, and this has {len(names):,}")
    identify = identifier(data, kind)
    typed_as: dict[str, str] = {}
    for name in names:
        if name_key(name) == "bye":
            raise ValueError(f"Leave {name} out of the entrants: the draw gives any byes by itself")
        if (key := name_key(identify(name))) in typed_as:
            raise ValueError(f"{typed_as[key]} and {name} are one entrant: keep one of them")
        typed_as[key] = name
    entrants = list(map(identify, names))
    if not is_in_order and kind != LEAGUE:
        random.shuffle(entrants)
    return tuple(entrants)


def entrant_finder(data: Path, competition: Competition) -> Callable[[str], str]:
    """Returns a function from a typed name to the entrant, which raises `UnreadableError` for a stranger."""
    identify = identifier(data, competition.kind)
    entrants = {name_key(identify(entrant)): entrant for entrant in competition.entrants}

    def entrant(typed: str) -> str:
        if not (name := read_name(typed)):
            raise UnreadableError("A name is missing")
        if (found := entrants.get(name_key(identify(name)))) is None:
            raise UnreadableError(f"{name} is not entered in {competition.name}")
        return found

    return entrant


def identifier(data: Path, kind: str) -> Callable[[str], str]:
    """Returns a function from any of a member's names, or an old reference to him, to today's reference."""
    members = () if kind == LEAGUE else (*roster.load_left(data), *roster.load_or_empty(data))
    named, by_id = by_name(members), {member.id: member for member in members if member.id}

    def identify(entrant: str) -> str:
        name, member_id = split_reference(entrant)
        member = by_id.get(member_id) or named.get(name_key(name))
        return reference(member.name, member.id) if member else name

    return identify


def set_up(data: Path, competition: Competition, imported: Sequence[Result] | None = None) -> None:
    """Saves a competition's draw and format. Its results stay, but `imported` replaces the last file."""
    entrants = len(competition.entrants)
    if not competition.name:
        raise ValueError("A competition needs a name")
    if competition.boxes > 1 and competition.kind != ROUND_ROBIN:
        raise ValueError("Only a round robin has boxes")
    if competition.boxes > entrants // 2:
        raise ValueError(f"{entrants} entrants make at most {count(entrants // 2, 'box', 'boxes')}")

    def change(competitions: Sequence[Competition]) -> dict[str, Value]:
        old = find(competitions, competition.name)
        if old is None and len(competition.name) > LONGEST_NAME:
            raise ValueError(f"A competition's name has at most {LONGEST_NAME} characters")
        if old is None and len(competitions) >= MOST_COMPETITIONS:
            raise ValueError(f"A board keeps at most {MOST_COMPETITIONS} competitions: delete an old one")
        parts: dict[str, Value] = {} if imported is None else {IMPORTED: tuple(imported)}
        # A set-up that is written again unchanged would outrank another board's change to it.
        bare = competition._replace(given=(), imported=())
        return parts if old and old._replace(given=(), imported=()) == bare else parts | {SET_UP: bare}

    competition_file.edit(data, competition.name, change)


def walkover(competition: Competition, winner: str, loser: str) -> Result:
    if competition.kind == LEAGUE:
        raise ValueError("For a walkover in a league, give the frames that the league awards as a result")
    if winner == loser:
        raise ValueError("A walkover needs two entrants")
    return Result(winner, loser, (0, 0), is_walkover=True)


def give(data: Path, name: str, result: Result, form_id: str = "") -> None:
    """Adds a walkover, or a result from elsewhere. If a form is sent twice, its id makes that one result."""
    result_id = f"result-{form_id or secrets.token_hex(6)}"

    def change(competitions: Sequence[Competition]) -> dict[str, Value]:
        competition = existing(competitions, name)
        if len(competition.given) >= MOST_RESULTS:
            raise ValueError(f"A competition takes at most {MOST_RESULTS:,} results")
        # A tie has one result, so the owner's last word on it takes the place of any before.
        earlier = [one for one in competition.given if one.pair == result.pair and competition.kind != LEAGUE]
        return {one.id: () for one in earlier} | {result_id: (result,)}

    competition_file.edit(data, name, change)


def take_back(data: Path, name: str, result_id: str) -> None:
    def change(competitions: Sequence[Competition]) -> dict[str, Value]:
        return {one.id: () for one in existing(competitions, name).given if one.id == result_id}

    competition_file.edit(data, name, change)


def delete(data: Path, name: str) -> None:
    """Deletes the draw and the results that the owner gave. The matches stay in the records."""

    def change(competitions: Sequence[Competition]) -> dict[str, Value]:
        existing(competitions, name)
        return {DELETED: ()}

    competition_file.edit(data, name, change)
