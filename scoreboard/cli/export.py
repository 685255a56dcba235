"""`scoreboard export`: the download, into any folder."""

import argparse
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import add_data, complain, existing_data_of, settings_of
from scoreboard.records.download.destination import find_destination
from scoreboard.records.download.export import export
from scoreboard.records.download.folder import Folder
from scoreboard.snooker.text import printable
from scoreboard.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to", type=Path, required=True, metavar="DIR", help="where to put the folder named after the board"
    )
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data, board = existing_data_of(arguments, settings), settings.board.name
    arguments.to.mkdir(parents=True, exist_ok=True)
    with Folder.at(arguments.to) as stick:
        name = find_destination(stick, board, data)
        try:
            outcome = export(data, stick, name, board)
        except OSError as error:
            raise CommandError(f"{arguments.to / name}: {error.strerror}") from None
    for problem in outcome.problems:
        complain(problem)
    done = f"{count(outcome.matches, 'match', 'matches')}, {count(outcome.changed, 'file')} written"
    print(printable(f"{done}. Open {arguments.to / name / outcome.page}"))
    return 0
