"""The house settings, as the data folder keeps them."""

from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from scoreboard.config.settings import Settings
from scoreboard.files import checked_json, disk
from scoreboard.model.house import House
from scoreboard.snooker.rules import GAMES, MissRule
from scoreboard.snooker.tags import HIGHEST_MISS_LIMIT, HIGHEST_START
from scoreboard.snooker.text import read_name

FILE = "house.json"
FORMAT = 1

_VALUES: dict[str, Any] = {
    "game": GAMES,
    "miss": get_args(MissRule),
    "miss_limit": range(HIGHEST_MISS_LIMIT + 1),
    "handicaps": ("net", "both"),
    "handicap_cap": range(HIGHEST_START + 1),
    "brightness": range(1, 101),
    "sound": (True, False),
}


def load(data: Path) -> House:
    """The defaults if nothing has been set. A file that cannot be used raises `ValueError`."""
    try:
        stored = checked_json.load(data / FILE)
        if stored["format"] == FORMAT:
            return house_of(stored["house"])
    except FileNotFoundError:
        return House()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("The house settings are damaged: set them again") from None
    raise ValueError("The house settings are from a later version")


def save(data: Path, house: House) -> None:
    disk.make_folder(data)
    checked_json.save(data / FILE, {"format": FORMAT, "house": house._asdict()})


def house_of(fields: dict[str, Any]) -> House:
    """Settings from JSON or a form. Unknown names are passed over, and a bad value raises `ValueError`."""
    given = {name: value for name, value in fields.items() if name in House._fields and value is not None}
    for name, value in given.items():
        is_name = name == "name" and isinstance(value, str) and value and value == read_name(value)
        if not is_name and (not isinstance(value, str | int) or value not in _VALUES.get(name, ())):
            raise ValueError(f"The {name.replace('_', ' ')} cannot be {str(value)[:20]!r}")
    return House(**given)


def table_name(data: Path, settings: Settings) -> str:
    """The name from the menu, or else the config's."""
    with suppress(ValueError, OSError):
        return load(data).name or settings.board.name
    return settings.board.name
