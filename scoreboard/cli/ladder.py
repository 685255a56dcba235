"""`scoreboard ladder`: lists the ratings that the players have earned."""

import argparse
import json

from scoreboard.cli.common import complain, existing_data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.model.wording import count
from scoreboard.records.ladder_store import read_ladder
from scoreboard.snooker.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--json", action="store_true", help="list the ladder as JSON")
    parser.add_argument(
        "--this-table",
        action="store_true",
        help="use only this board's matches, even if a stick has brought the ladder of several tables",
    )


def main(arguments: argparse.Namespace) -> int:
    ladder = read_ladder(existing_data_of(arguments, settings_of(arguments)), arguments.this_table)
    if ladder.tables:
        complain(f"This is the ladder of {ladder.source}. For this board's own, add --this-table")
    if ladder.damaged:
        damaged = count(ladder.damaged, "match is", "matches are")
        complain(f"{damaged} damaged, so frames may be missing: run scoreboard check")
    if arguments.json:
        print(json.dumps([one._asdict() for one in ladder.players]))
    elif ladder.players:
        print("Place  Rating  Frames  Name")
        for place, one in enumerate(ladder.players, 1):
            print(f"{place:>5}  {one.rating:>6}  {one.frames:>6}  {printable(one.name)}")
    else:
        print("The ladder is empty. It counts finished singles frames between named players")
    return 0
