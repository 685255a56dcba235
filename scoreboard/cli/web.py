"""`scoreboard web`: the pages for phones, beside a running board."""

import argparse
import getpass
import os
import sys
from pathlib import Path

from scoreboard.app import welcome
from scoreboard.app.errors import CommandError
from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.app.setup import find_config, read_settings
from scoreboard.cli.common import existing_data_of, settings_of
from scoreboard.cli.flags import add_data
from scoreboard.system.paths import UPKEEP
from scoreboard.web.network import listen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--set-pin", action="store_true", help="ask for a new owner's PIN, of digits, and stop"
    )


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = existing_data_of(arguments, settings)
    if arguments.set_pin:
        try:
            set_owner_pin(data, pin := _ask_pin())
        except ValueError as error:
            raise CommandError(str(error)) from None
        welcome.forget(data)
        if os.access(UPKEEP, os.W_OK) and data.resolve() == Path(read_settings(None).board.data).resolve():
            set_owner_pin(UPKEEP, pin)
        print("The PIN is set")
        return 0
    if not settings.web.enabled:
        raise CommandError("The pages are off. Set enabled = true under [web] in the config")
    with listen(settings.web.address, settings.web.port) as listener:
        # This loads aiohttp, an extra that setting the PIN does not need.
        from scoreboard.web.server import serve

        serve(listener, settings, data, find_config(arguments.config))
    return 0


def _ask_pin() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline(1000)
    pin = getpass.getpass("New PIN: ")
    if getpass.getpass("The same again: ") != pin:
        raise ValueError("Those were not the same, so the PIN is as it was")
    return pin
