"""Holds the house settings while the board runs, and sets up the game for players who walk up."""

from dataclasses import replace

from scoreboard.model.house import House
from scoreboard.model.match_setup import with_game, with_house_rules
from scoreboard.model.storage import Club
from scoreboard.snooker import Rules
from scoreboard.snooker.match_settings import has_own_table
from scoreboard.snooker.rules import GAMES, INTERNATIONAL


class HouseRules:
    def __init__(self, club: Club, installed_game: str = "") -> None:
        self._club = club
        self._installed_game = installed_game
        self.settings, self.trouble = House(), ""
        self.changed_in: str | None = None
        """The id of the casual match that was on the board when the game or the miss rule last changed."""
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
        """Sets up a match with no names. What the house has not settled is as in the last match."""
        # Strangers expect a full rack and no clocks, unless the table was installed for another game.
        if not last.counts_balls:
            last = GAMES[last.game if last.is_snooker else self._installed_game or INTERNATIONAL.game]
        is_usual = last.game == self._installed_game or not has_own_table(last)
        game = self.settings.game or (last.game if is_usual else INTERNATIONAL.game)
        if game != last.game:
            return self.applied_to(GAMES[game])
        kept = ("miss", "miss_limit", "colour_after_last_red")
        return self.applied_to(replace(GAMES[game], **{field: getattr(last, field) for field in kept}))

    def is_casual(self, rules: Rules) -> bool:
        """Says whether a match is the game that strangers would get, whoever is playing it."""
        usual, fields = self.walk_up(rules), ("game", "best_of", "play_all", "fixture", "practice")
        return all(getattr(rules, field) == getattr(usual, field) for field in fields)

    def with_all_settled(self, rules: Rules) -> Rules:
        """Gives a match the house's game and miss rule, where it has settled them."""
        return self.applied_to(self.with_game(rules, self.settings.game or rules.game))

    def applied_to(self, rules: Rules) -> Rules:
        return with_house_rules(rules, self.settings)

    def with_game(self, rules: Rules, game: str) -> Rules:
        return with_game(rules, game, self.settings)
