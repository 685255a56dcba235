"""The `scoreboard` command.

Each command is a module with `add_arguments(parser)` and `main(arguments) -> int`. Only the one that
was asked for is imported, so that the board starts quickly.
"""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import complain

COMMANDS = {
    "run": "run the board on its hardware",
    "sim": "run the board in a terminal, with no hardware",
    "replay": "score match sheets",
    "export": "write the matches as web pages, spreadsheets and sheets",
    "restore": "rebuild a board's data from an export",
    "amend": "put a stored match right: its players, a frame's winner, or whether it counts",
    "check": "verify the journals",
    "players": "update or list the roster",
    "forget": "erase a member's names for good, and keep the matches",
    "ladder": "list the ratings that the players have earned",
    "competition": "make a knockout, a round robin or a league, and show how it stands",
    "calibrate": "teach the pockets the colours of the balls",
    "look": "read the table from pictures, clips or layouts, and find the way to a ball",
    "doctor": "check each part, and say how to fix what fails",
    "web": "serve the pages for phones, beside a running board",
    "prepare": "make a freshly flashed card install the board by itself",
    "bundle": "write this version as one file, with which a board upgrades",
    "camera": "watch the table, beside a running board",
    "install": "install the board as a service",
    "stick": "download to a USB stick (udev runs this)",
    "upkeep": "install, upgrade or restore a board that has no shell (systemd runs this)",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="scoreboard", description="A snooker scoreboard.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    chosen = [name for name in COMMANDS if name in words[:1]]
    for name in chosen or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], description=COMMANDS[name])
        if chosen:
            module = importlib.import_module(f"scoreboard.cli.{name}")
            module.add_arguments(command)
    arguments = parser.parse_args(words or ["--help"])
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show is no reason to stop.
        sys.stdout.reconfigure(errors="replace")
    logging.basicConfig(format="scoreboard: %(message)s")
    try:
        return int(module.main(arguments))
    except CommandError as error:
        complain(str(error))
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; Python must not flush to it on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 1
