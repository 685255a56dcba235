"""`scoreboard restore`: a board's matches, roster and calibration back from a download."""

import argparse
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import add_data, data_of, settings_of
from scoreboard.records.disk import BusyError
from scoreboard.records.download.restore import RestoreError, find_download, restore
from scoreboard.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the stick, or the board's folder on it")
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    data = data_of(arguments, settings_of(arguments))
    try:
        added, extended, present, remarks = restore(find_download(arguments.folder), data)
    except (RestoreError, BusyError) as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"{error.filename or data}: {error.strerror}") from None
    counts = [f"{count(added, 'match', 'matches')} restored"]
    if extended:
        counts.append(f"{extended} brought up to date")
    if present:
        counts.append(f"{present} already there")
    print(", ".join(counts), *remarks, sep="\n")
    return 0
