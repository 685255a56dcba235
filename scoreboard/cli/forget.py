"""`scoreboard forget`: erases a member's names for good, whether or not the board is running."""

import argparse
import time
from contextlib import suppress
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import complain, existing_data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.club import forgotten
from scoreboard.files import disk
from scoreboard.journal.erasing import erase, who_is
from scoreboard.link.client import ask, board_status
from scoreboard.model.inputs import Forget
from scoreboard.model.storage import NobodyError
from scoreboard.model.wording import listed
from scoreboard.snooker.text import printable

LONGEST_WAIT = 1800.0
"""In seconds. A small Pi takes minutes over many years' matches."""
LOOK = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="any of the member's names")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    data, name = existing_data_of(arguments, settings_of(arguments)), printable(arguments.name)
    try:
        names = who_is(data, name)
    except (NobodyError, ValueError) as error:
        raise CommandError(f"{error}. Nothing was changed") from None
    if not arguments.yes and not _is_confirmed(names):
        raise CommandError("Nothing was changed. To forget without being asked, add --yes")
    if not _forget_here(data, name):
        _forget_on_board(data, name)
    label = next(one.label for one in reversed(forgotten.load(data)) if one.has_name(name))
    print(f"Forgotten. Their matches are under {label}.")
    print("Download to each of the club's sticks, and take one to every other table.")
    return 0


def _is_confirmed(names: tuple[str, ...]) -> bool:
    print(f"This erases {listed(names)} for good. Their matches stay, under another name.")
    with suppress(EOFError):
        return input("Forget them? Type yes or no: ").strip().lower() in ("y", "yes")
    return False


def _forget_here(data: Path, name: str) -> bool:
    """Returns `False` if a board is running, which must do it instead."""
    try:
        lock = disk.Lock(data)
    except disk.BusyError:
        return False
    with lock, disk.as_owner_of(data):
        forgotten.decide(data, [name])
        gives_up_at = time.monotonic() + LONGEST_WAIT
        while time.monotonic() < gives_up_at:
            with suppress(disk.BusyError):
                erase(data)
                return True
            time.sleep(LOOK)
    raise CommandError("A download is still using the index. Run this again when it has finished")


def _forget_on_board(data: Path, name: str) -> None:
    if (refusal := ask(data, Forget(time.monotonic(), (name,)))) is None:
        raise CommandError(f"{data} is in use, and no board answers. Try again, as root or the board's user")
    if refusal:
        raise CommandError(refusal)
    complain("The board is running, and is erasing the names")
    gives_up_at = time.monotonic() + LONGEST_WAIT
    while not all(one.is_done for one in forgotten.load(data)):
        if time.monotonic() > gives_up_at or not board_status(data).get("is_saved"):
            raise CommandError("The board has not finished. It will when it is running and can save")
        time.sleep(LOOK)
