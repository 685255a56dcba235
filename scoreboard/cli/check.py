"""`scoreboard check`: verifies the data folder, and exits 1 on damage."""

import argparse

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import existing_data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.journal.check import check, is_data_folder
from scoreboard.journal.reader import journal_numbers
from scoreboard.model.wording import count
from scoreboard.snooker.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    data = existing_data_of(arguments, settings_of(arguments))
    if not is_data_folder(data):
        raise CommandError(
            f"{data} is not a data folder, or nothing is stored in it yet: give the board's with --data"
        )
    faults = 0
    for finding in check(data):
        print(printable(finding.text))
        faults += finding.is_damage
    journals = count(len(journal_numbers(data)), "journal")
    print(f"{journals} checked: {count(faults, 'fault') if faults else 'no damage'}")
    return 1 if faults else 0
