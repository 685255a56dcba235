"""The table of house settings, which an owner sets from the menu or a phone.

Each field of `House` is one row. The house file, the menu's page and the owner's form are built from the
rows, and the config takes the same values for the keys that it shares. A match's own settings have a
table in `snooker/match_settings.py`. Wiring is only in the config.
"""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, get_args

from scoreboard.model.seasons import FIRST_DAY, DayOfYear
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.match_settings import GAME, MISS, MISS_LIMIT, START
from scoreboard.snooker.rules import MissRule
from scoreboard.snooker.values import Choice, Kind, Number, Text, as_text


class Setting(NamedTuple):
    label: str
    kind: Kind | DayOfYear
    unset: str = ""
    """What having no value means, for a setting that may have none."""

    def show(self, value: Any) -> str:
        return self.unset if value is None else self.kind.show(value)


_AS_LAST = "As last played"
_AS_INSTALLED = "As installed"
_HANDICAPS = Choice({"net": "The difference", "both": "Both on the board"})
_BRIGHTNESS = Number(1, 100, unit="per cent", usual=60)


class House(NamedTuple):
    """The house settings, which override the config. `None` leaves one to it, or to the last match."""

    game: Annotated[str | None, Setting("Game", GAME, _AS_LAST)] = None
    miss: Annotated[MissRule | None, Setting("Miss", MISS, _AS_LAST)] = None
    miss_limit: Annotated[int | None, Setting("Miss limit", MISS_LIMIT, _AS_LAST)] = None
    handicaps: Annotated[str, Setting("Handicaps", _HANDICAPS)] = "net"
    """Either the higher handicap gets the difference, or each player starts on his own."""
    handicap_cap: Annotated[int, Setting("Handicap cap", START._replace(least=0, zero="none"))] = 0
    """The largest gap that handicaps may make between two starts."""
    brightness: Annotated[int | None, Setting("Brightness", _BRIGHTNESS, _AS_INSTALLED)] = None
    sound: Annotated[bool, Setting("Sound", Choice({True: "On", False: "Off"}))] = True
    name: Annotated[str | None, Setting("Table", Text(), _AS_INSTALLED)] = None
    """The table's name, which the download's folder and pages carry."""
    season: Annotated[str, Setting("Season starts", DayOfYear())] = FIRST_DAY
    advice: Annotated[bool, Setting("Camera's advice", Choice({False: "Off", True: "On"}))] = False
    """A board with a camera shows a snookered player the easiest way."""


HOUSE_SETTINGS: dict[str, Setting] = {key: get_args(row)[1] for key, row in House.__annotations__.items()}


def offered_settings(has_camera: bool) -> dict[str, Setting]:
    """Returns the rows that mean something on a board with a camera, or on one with none."""
    return {key: row for key, row in HOUSE_SETTINGS.items() if has_camera or key != "advice"}


def house_of(fields: Mapping[str, object]) -> House:
    """Reads the settings from JSON or a form, or raises `UnreadableError`. Unknown keys are passed over."""
    values: dict[str, Any] = {}
    for key, row in HOUSE_SETTINGS.items():
        given = fields.get(key)
        if not isinstance(given, str | int | None):
            raise UnreadableError(f"{row.label} is not a word or a number")
        if (text := as_text(given)) and (value := row.kind.read(text, row.label)) != "":
            values[key] = value
    return House(**values)
