"""`scoreboard install`: the board as a service."""

import argparse
import os
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.system import paths
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.system.install.steps import install, uninstall


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help=f"the settings to copy to {paths.CONFIG}, if it is absent"
    )
    parser.add_argument("--wheels", type=Path, metavar="DIR", help="install from these, with no network")
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")
    parser.add_argument("--uninstall", action="store_true", help="remove all but the config and the matches")


def main(arguments: argparse.Namespace) -> int:
    if arguments.uninstall and (arguments.config or arguments.wheels):
        raise CommandError("--uninstall takes neither --config nor --wheels.")
    if os.geteuid() and not arguments.dry_run:
        raise CommandError("This changes the system, so run it with sudo. --dry-run lists the changes.")
    # The board's user must be able to read what root installs.
    os.umask(0o022)
    machine = Machine(arguments.dry_run)
    try:
        if arguments.uninstall:
            uninstall(machine)
        else:
            install(machine, arguments.config, arguments.wheels)
    except InstallError as error:
        raise CommandError(str(error)) from None
    return 0
