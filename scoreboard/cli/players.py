"""`scoreboard players`: replaces the roster with a file's, and lists it."""

import argparse
import json
import time
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import complain, data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club import roster
from scoreboard.club.roster_file import LARGEST_WORKBOOK, read_file, summary
from scoreboard.club.roster_upload import roster_from
from scoreboard.files import disk
from scoreboard.link.client import ask, send
from scoreboard.model.inputs import RosterOffer, SetRoster
from scoreboard.model.member import Member, roster_changes
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.rules import DEFAULT_RATING


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="the new roster: a CSV or .xlsx file of names, ratings, handicaps and teams",
    )
    add_data(parser)
    parser.add_argument("--back", action="store_true", help="go back to the roster before the last change")
    parser.add_argument("--rejoin", action="store_true", help="take even the names that were forgotten")
    parser.add_argument("--json", action="store_true", help="list the roster as JSON")


def main(arguments: argparse.Namespace) -> int:
    data = data_of(arguments, settings_of(arguments))
    if arguments.back:
        if arguments.file:
            raise CommandError("Give a file or --back, and not both")
        _go_back(data)
    try:
        members = _update(arguments.file, data, arguments.rejoin) if arguments.file else roster.load(data)
    except UnreadableError as error:
        raise CommandError(f"{arguments.file}: {error}. The roster is unchanged") from None
    except ValueError as error:
        raise CommandError(str(error)) from None
    shown = [
        one._replace(rating=DEFAULT_RATING if one.rating is None else one.rating, handicap=one.handicap or 0)
        for one in members
    ]
    if arguments.json:
        print(json.dumps(list(map(_as_json, shown))))
    elif shown:
        print("Rating  Handicap  Name")
        for member in shown:
            print(f"{member.rating:>6}  {member.handicap:>8}  {_described(member)}")
    else:
        print("The roster is empty. Give a CSV or .xlsx file with the columns name, rating and handicap")
    return 0


def _as_json(member: Member) -> dict[str, object]:
    """Leaves out the id, which is the board's own affair, and the mark of one who is no junior."""
    fields = member._asdict()
    return {key: fields[key] for key in fields if key != "id" and (key != "junior" or member.junior)}


def _described(member: Member) -> str:
    team = f" ({member.team})" if member.team else ""
    was = f", was {'; '.join(member.was)}" if member.was else ""
    return member.name + team + was + (", junior" if member.junior else "")


def _go_back(data: Path) -> None:
    if not (members := roster.load_before(data)):
        raise CommandError(roster.NONE_BEFORE)
    changes = roster_changes(roster.load_or_empty(data), members)
    try:
        with disk.Lock(data), disk.as_owner_of(data):
            roster.save(data, members)
    except disk.BusyError as error:
        if (refusal := ask(data, SetRoster(time.monotonic(), members))) != "":
            raise CommandError(refusal or str(error)) from None
    except OSError as error:
        raise CommandError(f"{data}: {error.strerror}. The roster is unchanged") from None
    complain(f"Players: {changes.counts}. The same command again undoes this")


def _update(file: Path, data: Path, may_rejoin: bool) -> tuple[Member, ...]:
    with file.open("rb") as opened:
        reading = read_file(opened.read(LARGEST_WORKBOOK + 1))
    members, old = roster_from(reading, data, may_rejoin), roster.load_or_empty(data)
    if not members:
        raise UnreadableError("Everyone in it has been forgotten. To take them again, add --rejoin")
    changes = roster_changes(old, members)
    lines = [*changes.changed, *(f"Dropped {line}" for line in changes.dropped)]
    complain("\n".join([*summary.in_full(reading, old), *lines, f"Players: {changes.counts}"]))
    try:
        with disk.Lock(data):
            roster.save(data, members)
    except disk.BusyError as error:
        if roster.history(data)[-1:] != [roster.fingerprint(members)]:
            if not send(data, RosterOffer(time.monotonic(), members, summary.in_brief(reading, old))):
                raise CommandError(str(error)) from None
            complain("The board is running, so it has been offered this roster: confirm it on the keys")
    except OSError as error:
        raise CommandError(f"{data}: {error.strerror}. The roster is unchanged") from None
    return members
