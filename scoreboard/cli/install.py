"""`scoreboard install`: the board as a service."""

import argparse
import os
from pathlib import Path

from scoreboard.app import paired_phones
from scoreboard.app.errors import CommandError
from scoreboard.app.owner_pin import copy_pin, ensure_pin, set_owner_pin
from scoreboard.system import paths
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.system.install.steps import install, uninstall


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help=f"the settings to copy to {paths.CONFIG}, if it is absent"
    )
    parser.add_argument("--wheels", type=Path, metavar="DIR", help="install from these, with no network")
    pages = parser.add_mutually_exclusive_group()
    pages.add_argument("--web", action="store_true", help="turn on the pages for phones")
    pages.add_argument("--no-web", action="store_true", help="turn them off, with any hotspot")
    pages.add_argument(
        "--hotspot", type=str.upper, metavar="COUNTRY", help="turn them on, with a Wi-Fi network of their own"
    )
    parser.add_argument("--camera", action=argparse.BooleanOptionalAction, help="turn the camera on, or off")
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")
    parser.add_argument("--uninstall", action="store_true", help="remove all but the config and the matches")


def main(arguments: argparse.Namespace) -> int:
    wants_pages = arguments.web or arguments.hotspot is not None
    # With no flag for the pages, they stay as the config has them.
    pages = wants_pages if wants_pages or arguments.no_web else None
    if arguments.uninstall and (arguments.config or arguments.wheels):
        raise CommandError("--uninstall takes neither --config nor --wheels.")
    if arguments.uninstall and pages is not None:
        raise CommandError("--uninstall removes the pages for phones too, and takes no flag for them.")
    if arguments.uninstall and arguments.camera is not None:
        raise CommandError("--uninstall removes the camera too, and takes no flag for it.")
    if os.geteuid() and not arguments.dry_run:
        raise CommandError("This changes the system, so run it with sudo. --dry-run lists the changes.")
    # The board's user must be able to read what root installs.
    os.umask(0o022)
    machine = Machine(arguments.dry_run)
    try:
        if arguments.uninstall:
            uninstall(machine)
        else:
            settings = install(
                machine, arguments.config, arguments.wheels, pages, arguments.hotspot, arguments.camera
            )
            if not machine.is_dry:
                _give_pin(machine.at(Path(settings.board.data)), machine.at(paths.UPKEEP))
    except InstallError as error:
        raise CommandError(str(error)) from None
    return 0


def _give_pin(data: Path, roots_own: Path) -> None:
    """Sees that there is a PIN. Root keeps a copy that the board cannot change, by which it allows upkeep."""
    had_pin = bool(paired_phones.pin_salt(data))
    if pin := ensure_pin(data):
        print(f"The owner's PIN is {pin}. Write it down. To change it: sudo scoreboard web --set-pin")
        if had_pin:
            print("The PIN that you had before works too, if it is all digits.")
        else:
            set_owner_pin(roots_own, pin)
    copy_pin(data, roots_own)
