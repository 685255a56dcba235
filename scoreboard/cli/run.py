"""`scoreboard run`: the board on its hardware."""

import argparse
import gc
import signal

from scoreboard.cli.common import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)


def main(arguments: argparse.Namespace) -> int:
    # Modules are never garbage. Searching them for it would slow the start, and later stall a key press.
    gc.disable()
    from scoreboard.app.service import Service

    gc.freeze()
    gc.enable()

    service = Service(arguments.config, arguments.data)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: service.stop())
    service.run()
    return 0
