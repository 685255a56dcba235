"""`scoreboard doctor`: a line for each part, and the fix for each that fails."""

import argparse
import shutil
import textwrap

from scoreboard.app.setup import find_config
from scoreboard.cli.flags import add_data
from scoreboard.snooker.text import printable
from scoreboard.system.bundle import installed_label
from scoreboard.system.doctor import examine
from scoreboard.system.doctor.log import recent_log
from scoreboard.system.install.machine import Machine
from scoreboard.system.paths import CURRENT

MARGIN = 19


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--report", action="store_true", help="add the recent log, and neither beep nor draw")


def main(arguments: argparse.Namespace) -> int:
    machine, config, failures = Machine(is_dry=True), find_config(arguments.config), 0
    for part, finding in examine(machine, config, arguments.data, tries_parts=not arguments.report):
        _say(f"{finding.verdict:<6}{part} ", finding.text)
        if finding.fix:
            _say("", finding.fix)
        failures += finding.verdict == "FAIL"
    print(f"\n{failures} to fix." if failures else "\nNothing to fix.")
    if arguments.report:
        print(
            f"\nVersion: {installed_label(CURRENT) or 'not from a bundle'}\n\n{recent_log(machine)}", end=""
        )
    return int(failures > 0)


def _say(heading: str, text: str) -> None:
    # Commands and paths stay whole, so that they can be copied.
    pieces = printable(text).split("`")
    pieces[1::2] = [piece.replace(" ", "\0") for piece in pieces[1::2]]
    lines = textwrap.fill(
        "`".join(pieces),
        max(60, shutil.get_terminal_size().columns),
        initial_indent=heading.ljust(MARGIN),
        subsequent_indent=" " * MARGIN,
        break_long_words=False,
        break_on_hyphens=False,
    ).replace("\0", " ")
    print(lines, flush=True)
