"""`scoreboard competition`: makes a knockout, a round robin or a league, and shows how it stands."""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import complain, data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club import competition_edits as edits
from scoreboard.club import competition_file, house_file
from scoreboard.club.competition_lists import read_players, read_results, read_teams
from scoreboard.club.roster_file import LARGEST_WORKBOOK
from scoreboard.club.roster_file.summary import MOST_LISTED
from scoreboard.model.competition import BOXES, KIND, LEAGUE, Competition, Format, Result, in_words
from scoreboard.model.standings import Tie, round_names
from scoreboard.model.wording import count
from scoreboard.records.competitions import Worked, earlier_matches, is_of_a_past_season, read_standings
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import printable

Read = TypeVar("Read")

_IN_A_ROW = ("played", "won", "drawn", "lost", "points")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="the competition. With none, they are listed")
    kinds = parser.add_mutually_exclusive_group()
    for kind, label in KIND.labels.items():
        words = f"make it a {label.lower()} of the {'teams' if kind == LEAGUE else 'players'} in this file"
        kinds.add_argument(f"--{kind}", dest=kind, type=Path, metavar="FILE", help=words)
    kinds.add_argument("--delete", action="store_true", help="delete it. Its matches stay in the records")
    add("--in-order", action="store_true", help="take the file's order for the draw, and not a random one")
    add("--boxes", metavar="N", help="split a round robin into this many boxes")
    add("--game", metavar="GAME", help="such as international or six-red (default: the house's)")
    lengths = parser.add_mutually_exclusive_group()
    lengths.add_argument("--best-of", metavar="N", help="the frames in a match (default: 1)")
    lengths.add_argument("--play-all", metavar="N", help="play exactly this many frames in a match")
    add("--target", metavar="N", help="the score that wins a game of billiards")
    add("--handicaps", action=argparse.BooleanOptionalAction, help="give the roster's starts (default: no)")
    add("--points", nargs=3, metavar=("WIN", "DRAW", "AGGREGATE"), help="default: a point for each frame")
    add("--meetings", metavar="N", help="how often two teams meet, so that a league can end with a champion")
    add("--results", type=Path, metavar="FILE", help="results from elsewhere, in place of the last such file")
    add("--walkover", nargs=2, metavar=("WINNER", "LOSER"), help="give a tie without play")
    add(
        "--count-earlier", action="store_true", help="count the matches that had this name before it was made"
    )
    add_data(parser)
    add("--json", action="store_true", help="print the rounds, the table and the champion as JSON")


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = data_of(arguments, settings)
    try:
        if arguments.name is None:
            return _list(arguments, data)
        name = printable(arguments.name)
        if arguments.delete:
            edits.delete(data, name)
            complain(f"{name} is deleted. Its matches stay in the records")
            return 0
        _change(arguments, data, name, house_file.load_or_defaults(data).game or settings.board.game)
        [worked] = read_standings(data, [edits.existing(competition_file.load(data), name)])
    except ValueError as error:
        raise CommandError(str(error)) from None
    for result, reason in worked.standing.left_out:
        complain(f"Not counted: {_result_line(result, worked.names)}. {reason}")
    if repeats := worked.standing.repeats:
        complain(f"{count(repeats, 'result was', 'results were')} given twice, and counted once")
    print(json.dumps(_as_json(worked)) if arguments.json else "\n".join(_as_text(worked)))
    return 0


def _list(arguments: argparse.Namespace, data: Path) -> int:
    for flag, value in vars(arguments).items():
        if value and flag not in ("data", "config", "json"):
            raise CommandError("Give the competition's name first")
    competitions = competition_file.load(data)
    if arguments.json:
        print(json.dumps([{"name": one.name, "kind": one.kind} for one in competitions]))
    else:
        lines = [f"{one.name}: {in_words(one)}" for one in competitions]
        print(
            "\n".join(lines)
            or "There are no competitions. Make one with --knockout, --round-robin or --league"
        )
    return 0


def _change(arguments: argparse.Namespace, data: Path, name: str, house_game: str) -> None:
    """Makes whatever changes the flags ask for. All is read and checked before anything is saved."""
    old = edits.find(competition_file.load_or_empty(data), name)
    if kind := next((kind for kind in KIND.labels if getattr(arguments, kind)), None):
        if old and is_of_a_past_season(data, old):
            raise ValueError(
                f"{old.name} was played in an earlier season. Give the new one another name, or --delete the"
                f" old one first. To carry on with the old one, leave out --{kind}"
            )
        start = old or Competition(name, kind, (), Format(house_game), earlier=earlier_matches(data, name))
        new = _with_entrants(arguments, data, start, kind)
    else:
        new = edits.existing(competition_file.load(data), name)
    typed = {key: vars(arguments)[key] for key in ("game", "best_of", "play_all", "meetings", "target")}
    typed |= zip(("for_win", "for_draw", "for_aggregate"), arguments.points or (), strict=False)
    typed["handicaps"] = {True: "yes", False: "no"}.get(arguments.handicaps)
    boxes = BOXES.read(arguments.boxes, "The number of boxes") if arguments.boxes else new.boxes
    new = new._replace(format=edits.changed_format(new.format, typed), boxes=boxes)
    if arguments.count_earlier:
        new = new._replace(earlier=())
    if old and _would_spoil(data, old, new):
        raise ValueError(f"{old.name} has results, so its draw stands. Use another name, or --delete it")

    entrant = edits.entrant_finder(data, new)
    results = _read(arguments.results, partial(read_results, entrant=entrant)) if arguments.results else None
    walkover = edits.walkover(new, *map(entrant, arguments.walkover)) if arguments.walkover else None
    if new != old or results is not None:
        edits.set_up(data, new, results)
    if walkover:
        edits.give(data, name, walkover)
    if new.earlier and not old:
        earlier = count(len(new.earlier), "earlier match", "earlier matches")
        complain(f"Not counted: {earlier} under this name. If that is wrong, add --count-earlier")


def _with_entrants(arguments: argparse.Namespace, data: Path, old: Competition, kind: str) -> Competition:
    names = _read(getattr(arguments, kind), read_teams if kind == LEAGUE else read_players)
    entrants = edits.drawn(data, kind, names, arguments.in_order)
    # The same command again must not make a new draw.
    is_same = set(entrants) == set(map(edits.identifier(data, kind), old.entrants))
    if kind == old.kind and is_same and not arguments.in_order:
        return old
    return old._replace(kind=kind, entrants=entrants, boxes=old.boxes if kind == old.kind else 1)


def _would_spoil(data: Path, old: Competition, new: Competition) -> bool:
    """Says whether a new draw would leave out a result that counts in the old one."""
    if (old.kind, old.entrants, old.boxes) == (new.kind, new.entrants, new.boxes):
        return False
    # An import that is no longer wanted can be replaced, so it holds nothing up.
    before, after = read_standings(data, [old._replace(imported=()), new._replace(imported=())])
    return len(after.standing.counted) < len(before.standing.counted)


def _read(file: Path, read: Callable[[bytes], tuple[Read, list[str]]]) -> Read:
    with file.open("rb") as opened:
        try:
            found, notes = read(opened.read(LARGEST_WORKBOOK + 1))
        except UnreadableError as error:
            raise CommandError(f"{file}: {error}. Nothing is changed") from None
    more = [f"And {len(notes) - MOST_LISTED:,} more like that"] if len(notes) > MOST_LISTED else []
    complain("\n".join([*notes[:MOST_LISTED], *more]))
    return found


def _as_json(worked: Worked) -> dict[str, Any]:
    competition, standing, names = worked

    def name(key: str | None) -> str | None:
        return None if key is None else names[key]

    table = []
    for box, rows in enumerate(standing.tables, 1):
        for row in rows:
            figures = {field: getattr(row, field) for field in _IN_A_ROW}
            table.append(
                {"name": names[row.name], **figures, **({"box": box} if competition.boxes > 1 else {})}
            )
    rounds = [
        [{"a": name(tie.a), "b": name(tie.b), "winner": name(tie.winner)} for tie in ties]
        for ties in standing.rounds
    ]
    return {"rounds": rounds, "table": table, "champion": name(standing.champion)}


def _as_text(worked: Worked) -> Iterator[str]:
    competition, standing, names = worked
    yield f"{competition.name}: {in_words(competition)}"
    for box, rows in enumerate(standing.tables, 1):
        yield f"\nBox {box}" if competition.boxes > 1 else ""
        yield "Place  Played  Won  Drawn  Lost  Points  Name"
        for place, (key, played, won, drawn, lost, points, *_) in enumerate(rows, 1):
            yield f"{place:>5}  {played:>6}  {won:>3}  {drawn:>5}  {lost:>4}  {points:>6}  {names[key]}"
    if not standing.tables:
        for title, ties in zip(round_names(len(standing.rounds)), standing.rounds, strict=True):
            yield f"\n{title}"
            yield from (f"  {_tie_line(tie, names)}" for tie in ties)
    if standing.champion:
        yield f"\nChampion: {names[standing.champion]}"


def _tie_line(tie: Tie, names: dict[str, str]) -> str:
    a, b = (names[key] if key else "?" for key in (tie.a, tie.b))
    return _result_line(tie.result, names) if tie.result else f"{a} has a bye" if tie.is_bye else f"{a} v {b}"


def _result_line(result: Result, names: dict[str, str]) -> str:
    score = "has a walkover against" if result.is_walkover else "{}-{}".format(*result.frames)
    return f"{names[result.home] or 'No name'} {score} {names[result.away] or 'No name'}"
