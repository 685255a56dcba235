"""What the camera saw before a failure to hit, which the journal keeps with the ruling."""

from typing import Any, NamedTuple

from scoreboard.geometry.aiming import Path
from scoreboard.geometry.layout import Layout, whole
from scoreboard.geometry.table import Table
from scoreboard.geometry.ways import Spread
from scoreboard.snooker.miss import Route

MOST_PLACES = 6
"""A route has its start, up to four cushions and the hit."""


class Evidence(NamedTuple):
    layout: Layout
    way: Route
    route: Path
    easiest: Route
    hardest: Route
    """The way could really be anything from `easiest` to `hardest`, given a picture's error."""
    is_ruling: bool = False
    """The board ruled from this, and nobody was asked."""

    @property
    def is_full_ball(self) -> bool | None:
        """Says whether a full ball was on, or `None` if that is too close to call."""
        return self.hardest is Route.FULL_BALL or (None if self.easiest is Route.FULL_BALL else False)

    @property
    def sure_way(self) -> Route:
        """Gives the way to rule by.

        A full ball can cost the frame, so a doubtful one counts as part of a ball.
        """
        return max(self.way, Route.PART_BALL) if self.is_full_ball is None else self.way

    def settles(self, rating: int) -> bool:
        return Spread(self.easiest, self.hardest, None).settles(rating)

    def to_json(self) -> dict[str, Any]:
        route, ways = [whole(place) for place in self.route], [self.easiest, self.hardest]
        return self.layout.to_json() | {
            "way": self.way,
            "route": route,
            "ways": ways,
            "ruled": self.is_ruling,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Evidence":
        """Reads the evidence back.

        It raises `ValueError`, `TypeError` or `KeyError` for what `to_json` cannot have written.
        """
        layout, route = Layout.from_json(fields), tuple((x, y) for x, y in fields["route"])
        check_route(route, layout.table)
        easiest, hardest = map(Route, fields["ways"])
        return cls(layout, Route(fields["way"]), route, easiest, hardest, fields["ruled"] is True)


def check_route(route: Path, table: Table) -> None:
    """Raises `ValueError` unless the route could be drawn on this table."""
    if len(route) > MOST_PLACES or not all(abs(x) < table.width and abs(y) < table.length for x, y in route):
        raise ValueError("The route is not on the table")
