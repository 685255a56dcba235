"""`scoreboard stick`: the job that udev starts, as root, for a USB stick."""

import argparse
import logging
import os
import pwd
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club.house_file import table_name
from scoreboard.stick.config_copy import config_copy
from scoreboard.system.paths import USER
from scoreboard.system.stick import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("device", type=Path, metavar="DEVICE", help="the stick, such as /dev/sda1")
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    if os.geteuid() != 0:
        raise CommandError("Only root can mount a stick. For one that is mounted, use `scoreboard export`")
    try:
        user = pwd.getpwnam(USER)
    except KeyError:
        raise CommandError(f"There is no user {USER}: run `sudo scoreboard install` first") from None
    # The system's log should show the downloads that went well too.
    logging.getLogger("scoreboard.system.stick").setLevel(logging.INFO)
    data = data_of(arguments, settings).absolute()
    board, config = table_name(data, settings), config_copy(settings)
    return 0 if serve(arguments.device.resolve(), data, board, user.pw_uid, user.pw_gid, config) else 1
