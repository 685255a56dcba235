"""Fills in a new match from the roster and the house settings, alike for the keys and the phone's form."""

from collections.abc import Sequence
from dataclasses import replace

from scoreboard.model.house import House
from scoreboard.model.member import Member, by_name, name_key
from scoreboard.snooker import Rules, Side
from scoreboard.snooker.match_settings import START, is_timed_game, may_have_miss
from scoreboard.snooker.rules import GAMES

THREE_NAMES = "Three names would be two against one. Give two, or four for doubles"


def members_named(names: Sequence[str], roster: Sequence[Member]) -> list[Member]:
    """Finds each name on the roster, even a former one. A stranger gets a member with only that name."""
    known = by_name(roster)
    return [known.get(name_key(name), Member(name)) for name in names]


def uses_roster(rules: Rules) -> bool:
    """Tells whether the roster's handicaps and ratings apply. Billiards and practice leave them alone."""
    return rules.is_snooker and not rules.practice


def with_roster_ratings(rules: Rules, roster: Sequence[Member]) -> Rules:
    """Gives each player his rating from the roster, if it has one. Ratings are for snooker matches."""
    if not uses_roster(rules):
        return rules
    ratings = list(rules.ratings)
    for player, member in enumerate(members_named(rules.names, roster)):
        if member.rating is not None:
            ratings[player] = member.rating
    return replace(rules, ratings=tuple(ratings))


def starts_from_roster(
    names: Sequence[str], roster: Sequence[Member], house: House
) -> tuple[int, int] | None:
    """Works out the two sides' starts, or returns `None` unless every player's handicap is known.

    The names are in the order of `Player`. A pair's handicap is the mean of its two.
    """
    handicaps = [one.handicap for one in members_named(names, roster) if one.handicap is not None]
    if len(handicaps) < len(names):
        return None
    a, b = (sum(handicaps[side::2]) / len(handicaps[side::2]) for side in Side)
    gap = min(int(abs(a - b)), house.handicap_cap or START.most)
    lower = int(min(a, b)) if house.handicaps == "both" else 0
    return (lower + gap, lower) if a > b else (lower, lower + gap)


def with_house_rules(rules: Rules, house: House) -> Rules:
    """Applies the house's miss rule and limit. A game with a limit of its own keeps that, and its misses."""
    if not may_have_miss(rules):
        return rules
    has_own_limit = GAMES[rules.game].miss_limit > 0
    if house.miss is not None and not (has_own_limit and house.miss == "off"):
        rules = replace(rules, miss=house.miss)
    if house.miss_limit is not None and not has_own_limit:
        rules = replace(rules, miss_limit=house.miss_limit)
    return rules


def with_game(rules: Rules, name: str, house: House) -> Rules:
    """Changes a match's game, and keeps the settings that suit both games."""
    game, old = GAMES[name], GAMES[rules.game]
    if game is old:
        return rules
    kept = ["first_break", "names", "notes"]
    is_alike = game.is_snooker == old.is_snooker
    kept += ["starts", "ratings"] if is_alike else []
    if is_alike and not is_timed_game(game) and not is_timed_game(old):
        kept += ["best_of", "play_all", "aggregate", "shot_clock", "frame_clock"]
        kept += ["reds"] if game.reds == old.reds else []
    return replace(with_house_rules(game, house), **{field: getattr(rules, field) for field in kept})
