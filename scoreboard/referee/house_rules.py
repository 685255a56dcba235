"""The one owner of the house settings, and the match that they give to whoever walks up."""

from dataclasses import replace

from scoreboard.model.house import House
from scoreboard.model.storage import Club
from scoreboard.snooker import Rules
from scoreboard.snooker.rules import FULL_RACK, GAMES, INTERNATIONAL
from scoreboard.snooker.tags import may_have_miss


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
        """With the house's miss rule and limit. A game with a limit of its own keeps that, and its misses."""
        house = self.settings
        if not may_have_miss(rules):
            return rules
        has_own_limit = GAMES[rules.game].miss_limit > 0
        if house.miss is not None and not (has_own_limit and house.miss == "off"):
            rules = replace(rules, miss=house.miss)
        if house.miss_limit is not None and not has_own_limit:
            rules = replace(rules, miss_limit=house.miss_limit)
        return rules

    def with_game(self, rules: Rules, name: str) -> Rules:
        """The same match at that game. It keeps the settings that suit both games."""
        game, old = GAMES[name], GAMES[rules.game]
        if game is old:
            return rules
        kept = ["first_break", "starts", "names", "ratings", "notes"]
        if not game.frame_clock and not old.frame_clock:
            kept += ["best_of", "play_all", "aggregate", "shot_clock", "frame_clock"]
            kept += ["reds"] if game.reds == old.reds else []
        return replace(self.applied_to(game), **{field: getattr(rules, field) for field in kept})
