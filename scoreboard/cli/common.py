"""What the commands share: finding what their flags name, and reporting errors."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.app.setup import read_settings
from scoreboard.config.settings import Settings
from scoreboard.snooker import SnookerError
from scoreboard.snooker.text import LARGEST_FILE, printable


def complain(text: str) -> None:
    for line in text.splitlines():
        print(f"scoreboard: {printable(line)}", file=sys.stderr)


def settings_of(arguments: argparse.Namespace) -> Settings:
    return read_settings(arguments.config)


def data_of(arguments: argparse.Namespace, settings: Settings) -> Path:
    """Finds the data folder. A download or a stick is refused, since it would pass for an empty board."""
    data = Path(arguments.data or settings.board.data)
    if arguments.data and _is_download_or_stick(data):
        raise CommandError(f"{data} is a download or a stick: give the board's data folder with --data")
    return data


def _is_download_or_stick(folder: Path) -> bool:
    # The names are spelt out because `prepare` loads this module on Windows, where journal/ cannot load.
    with suppress(OSError):
        holds_downloads = any(folder.glob("*/.scoreboard"))
        # A board may have been downloaded into its own data folder.
        return (folder / ".scoreboard").is_dir() or (holds_downloads and not (folder / "matches").is_dir())
    return False


def existing_data_of(arguments: argparse.Namespace, settings: Settings) -> Path:
    """Finds the data folder and insists that it exists, so that a typing slip is not an empty board."""
    data = data_of(arguments, settings)
    if not data.is_dir():
        raise CommandError(f"There is no data folder at {data}: give the board's with --data")
    return data


def read_typed_file(path: Path) -> bytes:
    """Reads a sheet, script or roster. It stops just past the largest size, which `decode` refuses."""
    with path.open("rb") as file:
        return file.read(LARGEST_FILE + 1)


def refusal(error: SnookerError) -> dict[str, str | int | None]:
    """Describes a refused sheet or script, as --json prints it."""
    return {"error": error.reason, "line": error.line, "token": error.token}
