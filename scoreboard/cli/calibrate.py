"""`scoreboard calibrate`: the board's guided calibration in a terminal, and a view of raw drops."""

import argparse
import os
from pathlib import Path

from scoreboard.app.calibration import guide, watch
from scoreboard.app.errors import CommandError
from scoreboard.cli.common import complain, data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club import calibration
from scoreboard.files.disk import BusyError, Lock
from scoreboard.referee.sensing.calibration import BallRolls


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--watch",
        nargs="?",
        const="",
        metavar="PORT",
        help="only print each drop's readings, from PORT (default: the config's), until Ctrl-C",
    )


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = data_of(arguments, settings)
    if arguments.watch is not None:
        watch(settings.pockets._replace(port=arguments.watch or settings.pockets.port), _load(data))
        return 0
    if settings.pockets.type != "nodes":
        raise CommandError(
            'Only colour sensors are calibrated. Set type = "nodes" under [pockets] in the config.'
        )
    try:
        lock = Lock(data)
    except BusyError:
        raise CommandError(
            "The board is running, so calibrate on its keys: press MENU, then NEXT until Calibrate pockets.\n"
            "Or stop it first, with `sudo systemctl stop scoreboard`."
        ) from None
    with lock:
        # It is better to hear of this now than after sixteen rolls.
        if not os.access(data, os.W_OK):
            raise CommandError(f"The calibration cannot be saved in {data}. Run this with sudo.")
        guide(settings.pockets, data, _load(data))
    return 0


def _load(data: Path) -> dict[int, BallRolls]:
    try:
        return calibration.load(data)
    except ValueError as error:
        complain(str(error))
        return {}
