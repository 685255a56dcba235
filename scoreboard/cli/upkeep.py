"""`scoreboard upkeep`: the jobs that systemd runs, as root, for a board that has no shell."""

import argparse
import os
import sys

from scoreboard.app.errors import CommandError
from scoreboard.system.install.machine import Machine
from scoreboard.upkeep.boot import at_boot
from scoreboard.upkeep.first_boot import first_boot
from scoreboard.upkeep.requests import serve

REPORTED = 3
"""The status after a failure that has been explained. The hook in `vendor-data` explains status 1 itself."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", choices=("first-boot", "boot", "request"))


def main(arguments: argparse.Namespace) -> int:
    if os.geteuid():
        raise CommandError("This changes the system, so only root can run it.")
    os.umask(0o022)
    machine = Machine(is_dry=False)
    if arguments.job == "request":
        is_done = serve(machine, sys.stdin.buffer)
    else:
        is_done = first_boot(machine) if arguments.job == "first-boot" else at_boot(machine)
    return 0 if is_done else REPORTED
