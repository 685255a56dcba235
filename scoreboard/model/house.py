"""What an owner can set from the menu or a phone. Wiring stays in the config."""

from typing import Literal, NamedTuple

from scoreboard.snooker.rules import MissRule


class House(NamedTuple):
    """These lie over the config. What is `None` is left to the config, or to the game's own rule."""

    name: str | None = None
    """The table's name, which the download's folder and pages carry."""
    game: str | None = None
    miss: MissRule | None = None
    miss_limit: int | None = None
    handicaps: Literal["net", "both"] = "net"
    """Either the higher handicap gets the difference, or each player starts on his own."""
    handicap_cap: int = 0
    """The largest gap that handicaps may make between two starts. 0 is no cap."""
    brightness: int | None = None
    """Per cent, for every panel."""
    sound: bool = True
