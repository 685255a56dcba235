"""The one owner of the house settings, and the match that they give to whoever walks up."""

from dataclasses import replace

from scoreboard.house import House
from scoreboard.snooker import Rules
from scoreboard.snooker.rules import FULL_RACK, GAMES, INTERNATIONAL
from scoreboard.snooker.tags import may_have_miss
from scoreboard.storage import Club


class HouseRules:
    def __init__(self, club: Club) -> None:
        self._club = club
        self.settings, self.trouble = House(), ""
        try:
            self.settings = club.house()
        except ValueError as error:
            self.trouble = str(error)
        except OSError:
            self.trouble = "The house settings cannot be read"

    def change(self, house: House) -> None:
        self._club.set_house(house)
        self.settings, self.trouble = house, ""

    def walk_up(self, last: Rules) -> Rules:
        """A match with no names. What the house has not settled is as it was in the last match."""
        # Strangers expect a full rack and no clocks, whatever was played before them.
        is_usual = GAMES[last.game].reds == FULL_RACK and not GAMES[last.game].frame_clock
        game = self.settings.game or (last.game if is_usual else INTERNATIONAL.game)
        if game != last.game:
            return self.applied_to(GAMES[game])
        kept = ("miss", "miss_limit", "colour_after_last_red")
        return self.applied_to(replace(GAMES[game], **{field: getattr(last, field) for field in kept}))

    def applied_to(self, rules: Rules) -> Rules:
        """With the house's miss rule and limit, if the game has misses and sets no limit of its own."""
        house = self.settings
        if may_have_miss(rules) and house.miss is not None:
            rules = replace(rules, miss=house.miss)
        if may_have_miss(rules) and house.miss_limit is not None and not GAMES[rules.game].miss_limit:
            rules = replace(rules, miss_limit=house.miss_limit)
        return rules
