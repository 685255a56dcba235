"""`scoreboard run`: the board on its hardware."""

import argparse
import signal

from scoreboard.app.service import Service
from scoreboard.cli.flags import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    service = Service(arguments.config, arguments.data)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: service.stop())
    service.run()
    return 0
