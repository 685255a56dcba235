"""The next match's settings, kept in case the menu closes before it starts."""

from scoreboard.model.storage import Matches
from scoreboard.snooker import Rules


class Draft:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._kept: dict[str, Rules] = {}

    @property
    def rules(self) -> Rules | None:
        """Gives the settings that were kept, or `None` once another match has begun."""
        return self._kept.get(self._matches.match_id)

    def keep(self, rules: Rules) -> None:
        self._kept = {self._matches.match_id: rules}

    def drop(self) -> None:
        self._kept = {}
