"""`scoreboard export`: the download, into any folder."""

import argparse
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.app.setup import find_config
from scoreboard.cli.common import complain, existing_data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club.house_file import table_name
from scoreboard.link.client import has_unsaved_play
from scoreboard.model.wording import count
from scoreboard.snooker.text import printable
from scoreboard.stick.config_copy import config_copy
from scoreboard.stick.destination import find_destination
from scoreboard.stick.export import export
from scoreboard.stick.folder import Folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to", type=Path, required=True, metavar="DIR", help="where to put the folder named after the board"
    )
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = existing_data_of(arguments, settings)
    board = table_name(data, settings)
    config = config_copy(settings) if find_config(arguments.config) else b""
    arguments.to.mkdir(parents=True, exist_ok=True)
    with Folder.at(arguments.to) as stick:
        name = find_destination(stick, board, data)
        try:
            exported = export(
                data, stick, name, board, config=config, has_unsaved_play=has_unsaved_play(data)
            )
        except OSError as error:
            raise CommandError(f"{arguments.to / name}: {error.strerror}") from None
    for problem in exported.problems:
        complain(problem)
    for names in exported.to_forget:
        complain(
            f"Another table has forgotten {names[0]}. To do so here, run `scoreboard forget` with that name"
        )
    done = f"{count(exported.matches, 'match', 'matches')}, {count(exported.changed, 'file')} written"
    print(printable(f"{done}. Open {arguments.to / exported.folder / exported.page}"))
    if exported.club_page:
        print(printable(f"For the whole club, open {arguments.to / exported.club_page}"))
    return 0
