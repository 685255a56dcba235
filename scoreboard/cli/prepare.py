"""`scoreboard prepare`: a freshly flashed card that installs the board by itself."""

import argparse
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.config.load import DEFAULT_CONFIG, ConfigError
from scoreboard.system import card, countries
from scoreboard.system.bundle import BundleError
from scoreboard.system.laptop.prepare import CardError, prepare


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="the card's boot partition, called bootfs"
    )
    parser.add_argument("--config", type=Path, metavar="FILE", help="the settings of your build")
    parser.add_argument("--bundle", type=Path, metavar="FILE", help="use this bundle, and need no internet")
    parser.add_argument("--web", action="store_true", help="turn on the pages for phones")
    parser.add_argument(
        "--hotspot", type=str.upper, metavar="COUNTRY", help="turn them on, with a Wi-Fi network of their own"
    )


def main(arguments: argparse.Namespace) -> int:
    folder, country = arguments.folder, arguments.hotspot
    if country is not None and (problem := countries.problem_with(country)):
        raise CommandError(problem)
    # A card that is prepared again keeps the settings that it has.
    config = arguments.config or (folder / card.CONFIG if (folder / card.CONFIG).exists() else DEFAULT_CONFIG)
    try:
        settings = prepare(folder, config, arguments.bundle, arguments.web or bool(country), country)
    except (CardError, ConfigError) as error:
        raise CommandError(str(error)) from None
    except BundleError as error:
        raise CommandError(f"{arguments.bundle or 'The bundle'} {error}") from None
    except OSError as error:
        raise CommandError(f"The card is not ready. {error.filename or folder}: {error.strerror}") from None
    print("The card is ready. Eject it, put it in the Pi, and switch on.")
    if settings.numpad.enabled:
        print("A numpad's library comes from the internet, so give the Pi a network for this first boot.")
    print("The screen stays dark while it installs. It then shows the owner's PIN: write that down.")
    print(f"If it is still dark after 20 minutes, put the card back in here and read {card.REPORT}.")
    return 0
