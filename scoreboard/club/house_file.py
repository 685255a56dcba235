"""Loads and saves the house settings in the data folder."""

import time
from pathlib import Path

from scoreboard.club.calendar import Calendar
from scoreboard.config.settings import Settings
from scoreboard.files import checked_json, disk
from scoreboard.model.house import House, house_of
from scoreboard.model.seasons import Seasons

FILE = "house.json"
FORMAT = 1


def load(data: Path) -> House:
    """Returns the settings, or the defaults if there is no file. A damaged one raises `ValueError`."""
    try:
        return parse(disk.read_whole(data / FILE, checked_json.LARGEST))
    except FileNotFoundError:
        return House()


def parse(content: bytes) -> House:
    """Does what `load` does, for a file that has already been read."""
    try:
        stored = checked_json.parse(content)
        if stored["format"] == FORMAT:
            return house_of(stored["house"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("The house settings are damaged: set them again") from None
    raise ValueError("The house settings are from a later version")


def save(data: Path, house: House) -> None:
    disk.make_folder(data)
    checked_json.save(data / FILE, {"format": FORMAT, "house": house._asdict()})


def load_or_defaults(data: Path) -> House:
    """Returns the settings, or the defaults if the file cannot be used. The board reports that itself."""
    try:
        return load(data)
    except (ValueError, OSError):
        return House()


def seasons(data: Path, first_day: str = "") -> Seasons:
    """Returns the seasons that start on that day, or else on the house's."""
    first_day = first_day or load_or_defaults(data).season
    return Seasons.starting(first_day, Calendar(data).date(time.monotonic()))


def table_name(data: Path, settings: Settings) -> str:
    """Returns the table's name from the house settings, or else from the config."""
    return load_or_defaults(data).name or settings.board.name
