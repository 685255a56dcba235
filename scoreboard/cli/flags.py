"""The flags that several commands have."""

import argparse
from pathlib import Path

from scoreboard.system.paths import CONFIG


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help=f"the settings (default: {CONFIG}, if it exists)",
    )


def add_data(parser: argparse.ArgumentParser) -> None:
    """Adds --data, and the --config that supplies its default."""
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the board's data folder (default: the config's)"
    )
    add_config(parser)
