"""The table of a match's settings. The tags, New match and the phone's form are built from it.

It belongs beside the house's table in `model/house.py`, but sheets are read by this package alone.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from scoreboard.snooker.rules import FULL_RACK, GAMES, Rules, as_practice
from scoreboard.snooker.table import Player, Side
from scoreboard.snooker.values import Choice, Kind, Number, Text

T = TypeVar("T")

GAME = Choice({game: game.title() for game in GAMES})
BEST_OF = Number(0, 999)
PLAY_ALL = Number(0, 99)
START = Number(-999, 999)
RATING = Number(0, 9999)
MISS = Choice({"rated": "By rating", "called": "Called by referee", "off": "No miss rule"})
MISS_LIMIT = Number(0, 99, zero="none", usual=3)
TARGET = Number(0, 9999, zero="none")


class MatchSetting(NamedTuple):
    """One row of the table, which joins a tag to a field of `Rules`."""

    tag: str
    field: str
    kind: Kind
    place: int | None = None
    """The index, where the field holds a value for each side or player."""
    label: str = ""
    """A row with a label gets an item in New match and a field on the form. The rest are laid out by hand."""
    applies: Callable[[Rules], bool] = lambda rules: True
    """Whether it means anything in this match. If not, its tag is not written."""
    is_fixed: Callable[[Rules], bool] = lambda rules: False
    """Whether the game settles it, so that players are not asked."""
    since: int = 1
    """The first journal format in which the tag is a setting. In an earlier one it is a note."""
    conflicts: tuple[str, ...] = ()
    """Beside any of these tags it stays a note, so they are left out when it is written."""

    def is_offered(self, rules: Rules) -> bool:
        return self.applies(rules) and not self.is_fixed(rules)

    def label_in(self, rules: Rules) -> str:
        return f"{rules.unit.title()} clock" if self.field == "frame_clock" else self.label

    def value_in(self, rules: Rules) -> Any:
        value = getattr(rules, self.field)
        return value if self.place is None else value[self.place]

    def set_in(self, rules: Rules, value: Any) -> Rules:
        if self.field == "practice":
            return as_practice(rules, value)
        if self.place is not None:
            value = put(getattr(rules, self.field), self.place, value)
        return replace(rules, **{self.field: value})


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Returns the tuple with one item changed."""
    return (*items[:index], item, *items[index + 1 :])


def may_have_miss(rules: Rules) -> bool:
    return rules.counts_balls and GAMES[rules.game].miss != "off"


def is_match(rules: Rules) -> bool:
    return not rules.practice


def is_timed_game(rules: Rules) -> bool:
    return GAMES[rules.game].frame_clock > 0


def has_own_table(rules: Rules) -> bool:
    """Says whether the game has its own reds or clocks, as Six-Red and the Shoot Out do."""
    return GAMES[rules.game].reds != FULL_RACK or is_timed_game(rules)


def _for_player(prefix: str, field: str, kind: Kind, player: Player) -> MatchSetting:
    return MatchSetting(
        prefix + player.name, field, kind, player, applies=lambda rules: player in rules.players
    )


_ROWS = (
    *(_for_player("", "names", Text(), player) for player in Player),
    MatchSetting("BestOf", "best_of", BEST_OF),
    MatchSetting("Break", "first_break", Choice({side: side.name for side in Side})),
    MatchSetting(
        "Reds",
        "reds",
        Number(1, FULL_RACK),
        label="Reds",
        applies=lambda rules: rules.counts_balls,
        is_fixed=has_own_table,
    ),
    *(MatchSetting(f"Start{side.name}", "starts", START, side) for side in Side),
    MatchSetting("Miss", "miss", MISS, label="Miss", applies=may_have_miss),
    MatchSetting(
        "MissLimit",
        "miss_limit",
        MISS_LIMIT,
        label="Miss limit",
        applies=may_have_miss,
        is_fixed=lambda rules: rules.miss == "off" or GAMES[rules.game].miss_limit > 0,
    ),
    MatchSetting(
        "ColourAfterLastRed",
        "colour_after_last_red",
        Choice({True: "Any colour", False: "The yellow"}),
        label="After last red",
        applies=lambda rules: rules.game == "american" and rules.counts_balls,
    ),
    *(_for_player("Rating", "ratings", RATING, player) for player in Player),
    MatchSetting("PlayAll", "play_all", PLAY_ALL, since=2, conflicts=("BestOf",)),
    MatchSetting(
        "Aggregate",
        "aggregate",
        Choice({True: "Yes", False: "No"}),
        applies=lambda rules: rules.counts_balls,
        since=2,
        conflicts=("BestOf",),
    ),
    MatchSetting(
        "Target",
        "target",
        TARGET,
        label="Target",
        applies=lambda rules: is_match(rules) and not rules.is_snooker,
        since=3,
    ),
    MatchSetting(
        "ShotClock",
        "shot_clock",
        Number(0, 999, unit="seconds", zero="none"),
        label="Shot clock",
        applies=is_match,
        is_fixed=is_timed_game,
        since=2,
    ),
    MatchSetting(
        "FrameClock",
        "frame_clock",
        Number(0, 999, unit="minutes", zero="none"),
        label="Frame clock",
        applies=is_match,
        is_fixed=is_timed_game,
        since=2,
    ),
    MatchSetting("Fixture", "fixture", Text(is_name=False), since=2),
    *(MatchSetting(f"Team{side.name}", "teams", Text(), side, since=2) for side in Side),
    # It comes last because it clears the settings of a match. A sheet with these tags is of a match.
    MatchSetting(
        "Practice",
        "practice",
        Text(),
        since=3,
        conflicts=("B", "A2", "B2", "BestOf", "PlayAll", "Break", "StartA", "StartB", "Fixture"),
    ),
)
MATCH_SETTINGS = {row.tag: row for row in _ROWS}


def labelled_settings() -> list[MatchSetting]:
    return [row for row in MATCH_SETTINGS.values() if row.label]
