"""`scoreboard restore`: a board's matches and settings back from a download."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club.house_file import table_name
from scoreboard.files.disk import BusyError
from scoreboard.model.wording import count
from scoreboard.snooker.text import printable
from scoreboard.stick import config_copy
from scoreboard.stick.backup import RestoreError, find_backup, unpack
from scoreboard.stick.restoring import restore
from scoreboard.system.paths import CONFIG


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="the stick, the board's folder on it, or the zip"
    )
    parser.add_argument("--as-own", action="store_true", help="take another table's matches as this board's")
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = data_of(arguments, settings)
    board = table_name(data, settings)
    try:
        with TemporaryDirectory(prefix="scoreboard-") as unpacked:
            if is_zip := arguments.folder.is_file():
                unpack(arguments.folder, Path(unpacked))
            backup = find_backup(Path(unpacked) if is_zip else arguments.folder)
            added, extended, present, remarks = restore(backup, data, board, arguments.as_own)
    except BusyError as error:
        raise CommandError(str(error)) from None
    except RestoreError as error:
        raise CommandError(str(error).replace(unpacked, str(arguments.folder))) from None
    except OSError as error:
        raise CommandError(f"{error.filename or data}: {error.strerror}") from None
    counts = [f"{count(added, 'match', 'matches')} restored"]
    if extended:
        counts.append(f"{extended} brought up to date")
    if present:
        counts.append(f"{present} already there")
    if (name := table_name(data, settings)) != board:
        remarks.append(f'This board is now called "{name}"')
    if config := backup.files.get(config_copy.FILE):
        remarks.append(
            f"That board's config is {config}. To use it, copy it to {arguments.config or CONFIG} "
            "and run `sudo scoreboard install`"
        )
    remarks = [printable(remark.replace(unpacked, str(arguments.folder))) for remark in remarks]
    print(", ".join(counts), *remarks, sep="\n")
    return 0
