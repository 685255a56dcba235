"""`scoreboard amend`: puts a stored match right, whether or not the board is running."""

import argparse
import re
import time
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import complain, existing_data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club import roster
from scoreboard.club.calendar import Calendar
from scoreboard.files import disk
from scoreboard.journal.reader import Journal, JournalError, journal_path
from scoreboard.journal.store import MatchStore
from scoreboard.link.client import ask
from scoreboard.model.inputs import Amend, Amendment
from scoreboard.model.member import find_member, nearest_member
from scoreboard.model.storage import AmendmentError
from scoreboard.records.aliases import aliases_of
from scoreboard.records.match import read_match
from scoreboard.records.summary import Summary, summarise
from scoreboard.snooker import AMERICAN, Player, Side, UnreadableError
from scoreboard.snooker.text import printable, read_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help="the match's number, as on its page")
    parser.add_argument(
        "--player", action="append", default=[], metavar="SEAT=NAME", help="who played as A, B, A2 or B2"
    )
    parser.add_argument(
        "--winner", action="append", default=[], metavar="FRAME=SIDE", help="who won a frame, such as 2=B"
    )
    parser.add_argument("--counts", metavar="yes|no", help="whether the match is in the records")
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    data = existing_data_of(arguments, settings_of(arguments))
    try:
        number = _number(arguments.match, "MATCH is a match's number, such as 12")
        amendment = Amendment(
            _players(arguments.player), _winners(arguments.winner), _counts(arguments.counts)
        )
        _save(data, Amend(time.monotonic(), number, amendment))
    except AmendmentError as error:
        raise CommandError(f"{error}. Nothing was changed") from None
    summary = _summary(data, number)
    print(printable(f"Match {number} is amended{_result(summary) if summary else ''}"))
    members = roster.load_or_empty(data)
    for _, name in amendment.players:
        if name and members and not find_member(members, name):
            near = nearest_member(members, name)
            advice = f"If you meant {near.name}" if near else "If that is a slip"
            complain(f"{name} is not on the roster. {advice}, amend the match again")
    return 0


def _save(data: Path, amend: Amend) -> None:
    try:
        matches = MatchStore(data, AMERICAN, Calendar(data).date, amend.at)
    except disk.BusyError:
        if (refusal := ask(data, amend)) is None:
            raise CommandError(
                f"{data} is in use, and no board answers. Try again, as root or the board's user"
            ) from None
        if refusal:
            raise CommandError(refusal) from None
        return
    try:
        matches.amend(amend.match, amend.amendment, amend.at)
        if not matches.sync():
            raise CommandError(f"{data} cannot be written: it may be full, read-only or another user's")
    finally:
        matches.close()


def _summary(data: Path, number: int) -> Summary | None:
    try:
        match = read_match(number, Journal(journal_path(data, number)).load())
    except (JournalError, OSError):
        return None
    return aliases_of(data).join(summarise(match)) if match else None


def _result(summary: Summary) -> str:
    """Words the result, such as ": Ada 1-1 Ben, unfinished", so that a wrong number is seen at once."""
    (a, b), (won_a, won_b) = summary.sides, summary.won
    remark = "" if summary.counts else ". It does not count"
    if summary.practice:
        return f": {summary.practice} by {a}, best {summary.high_break_a}{remark}"
    state = "drawn" if summary.status == "finished" else summary.status
    if summary.winner is not None:
        state = f"won by {summary.sides[summary.winner]}"
    return f": {a} {won_a}-{won_b} {b}, {state}{remark}"


def _players(given: list[str]) -> tuple[tuple[Player, str], ...]:
    players: dict[Player, str] = {}
    for text in given:
        seat, equals, typed = text.partition("=")
        if not equals or (player := Player.__members__.get(seat.strip().upper())) is None:
            raise AmendmentError(
                f"--player is A, B, A2 or B2 and then a name, such as B=Ada, not {text[:40]!r}"
            )
        try:
            name = read_name(typed)
        except UnreadableError as error:
            raise AmendmentError(error.reason) from None
        if players.setdefault(player, name) != name:
            raise AmendmentError(f"Seat {player.name} is given two names")
    return tuple(players.items())


def _winners(given: list[str]) -> tuple[tuple[int, Side], ...]:
    usage = "--winner is a frame's number and then A or B, such as 2=B"
    winners: dict[int, Side] = {}
    for text in given:
        typed, _, letter = text.partition("=")
        if (side := Side.__members__.get(letter.strip().upper())) is None:
            raise AmendmentError(f"{usage}, not {text[:40]!r}")
        frame = _number(typed, usage)
        if winners.setdefault(frame, side) is not side:
            raise AmendmentError(f"Frame {frame} is given two winners")
    return tuple(winners.items())


def _counts(given: str | None) -> bool | None:
    if given is not None and given.lower() not in ("yes", "no"):
        raise AmendmentError(f"--counts is yes or no, not {given[:40]!r}")
    return None if given is None else given.lower() == "yes"


def _number(text: str, usage: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise AmendmentError(f"{usage}, not {text[:40]!r}")
    return int(text)
