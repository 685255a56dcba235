"""`scoreboard bundle`: this version as one file, with which a board upgrades."""

import argparse
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.system.bundle import SUFFIX, BundleError
from scoreboard.system.laptop.wheels import MACHINE, PYTHON, make_bundle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=f"the file to write, ending in {SUFFIX}")
    parser.add_argument(
        "--python", default=PYTHON, help=f"the board's Python: {PYTHON}, or 3.11 for Bookworm"
    )
    parser.add_argument("--machine", default=MACHINE, help=f"the board's processor (default: {MACHINE})")


def main(arguments: argparse.Namespace) -> int:
    file = arguments.file
    if file.suffix != SUFFIX:
        raise CommandError(f"A board looks for a name that ends in {SUFFIX}, such as scoreboard{SUFFIX}")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        label = make_bundle(file, arguments.python, arguments.machine)
    except BundleError as error:
        raise CommandError(f"{file} {error}") from None
    print(f"{file} is version {label}, {file.stat().st_size // 10**6} MB.")
    print("Copy it to a USB stick, or upload it on the owner's pages.")
    return 0
