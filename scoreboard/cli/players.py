"""`scoreboard players`: replaces the roster with a file's, and lists it."""

import argparse
import json
import time
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import add_data, complain, data_of, read_typed_file, settings_of
from scoreboard.devices.mailbox import send
from scoreboard.inputs import RosterOffer
from scoreboard.member import Member
from scoreboard.records import disk, roster
from scoreboard.records.roster_csv import read_roster
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.rules import DEFAULT_RATING


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="the new roster: a CSV of name, rating and handicap",
    )
    add_data(parser)
    parser.add_argument("--json", action="store_true", help="list the roster as JSON")


def main(arguments: argparse.Namespace) -> int:
    data = data_of(arguments, settings_of(arguments))
    try:
        members = _update(arguments.file, data) if arguments.file else roster.load(data)
    except UnreadableError as error:
        raise CommandError(f"{arguments.file}: {error}. The roster is unchanged") from None
    except ValueError as error:
        raise CommandError(str(error)) from None
    rows = [
        (name, DEFAULT_RATING if rating is None else rating, handicap or 0)
        for name, rating, handicap, *_ in members
    ]
    if arguments.json:
        print(json.dumps([dict(zip(Member._fields[:3], row, strict=True)) for row in rows]))
    elif rows:
        for name, rating, handicap in [("Name", "Rating", "Handicap"), *rows]:
            print(f"{rating:>6}  {handicap:>8}  {name}")
    else:
        print("The roster is empty. Give a CSV file with the columns name, rating and handicap")
    return 0


def _update(file: Path, data: Path) -> tuple[Member, ...]:
    members = read_roster(read_typed_file(file))
    try:
        with disk.Lock(data):
            roster.save(data, members)
    except disk.BusyError as error:
        if roster.history(data)[-1:] != [roster.fingerprint(members)]:
            if not send(data, RosterOffer(time.monotonic(), members)):
                raise CommandError(str(error)) from None
            complain("The board is running, so it has been offered this roster: confirm it on the keys")
    except OSError as error:
        raise CommandError(f"{data}: {error.strerror}. The roster is unchanged") from None
    return members
