"""Who is playing: from the roster or spelt out, with their ratings and handicaps."""

from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

from scoreboard.member import Member
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.menu.pages import PAGE, number, pick, spell
from scoreboard.referee.wording import short_name
from scoreboard.snooker import Player, Rules, Side
from scoreboard.snooker.miss import THRESHOLDS
from scoreboard.snooker.rules import DEFAULT_RATING
from scoreboard.snooker.tags import HIGHEST_RATING, HIGHEST_START, put

RANGE_LETTERS = 7
BAND_MIDDLE = 100


def _roster(desk: Desk) -> Sequence[Member]:
    try:
        return desk.club.roster()
    except (OSError, ValueError):
        desk.refuse("The roster cannot be read: load players.csv again")
        return ()


def choose_player(desk: Desk, rules: Rules, player: Player) -> Dialog[Rules]:
    roster = _roster(desk)
    title = f"Player {player.name}"
    way = (yield from pick(desk, title, ["From the roster", "Spell a name", "No name"])) if roster else 1
    member: Member | None = None
    if way == 0:
        member = yield from _find(
            desk, title, sorted(roster, key=lambda m: normalize("NFKD", m.name).casefold())
        )
    elif way == 1 and (name := (yield from spell(desk, title))) is not None:
        member = next((known for known in roster if known.name.casefold() == name.casefold()), Member(name))
    elif way == 2:
        member = Member("")
    if member is None:
        return rules
    rating = DEFAULT_RATING if member.rating is None else member.rating
    changed = replace(
        rules, names=put(rules.names, player, member.name), ratings=put(rules.ratings, player, rating)
    )
    return with_players(desk, rules, changed)


def _find(desk: Desk, title: str, members: Sequence[Member]) -> Dialog[Member | None]:
    """Narrows the list by a seventh at each press, so five presses find one of 5,000."""
    if len(members) <= 2 * PAGE:
        index = yield from pick(desk, title, [member.name for member in members])
        return None if index is None else members[index]
    size = max(PAGE, -(-len(members) // PAGE))
    groups = [members[at : at + size] for at in range(0, len(members), size)]
    labels = [f"{group[0].name[:RANGE_LETTERS]} to {group[-1].name[:RANGE_LETTERS]}" for group in groups]
    while (index := (yield from pick(desk, title, labels))) is not None:
        if member := (yield from _find(desk, title, groups[index])):
            return member
    return None


def with_players(desk: Desk, before: Rules, after: Rules) -> Rules:
    """Offers the new players' handicaps as the start, and withdraws a start that the old ones' made."""
    roster = {member.name: member.handicap or 0 for member in _roster(desk)}
    if starts := _handicap_starts(after, roster):
        return replace(after, starts=starts)
    return replace(after, starts=(0, 0)) if before.starts == _handicap_starts(before, roster) else after


def _handicap_starts(rules: Rules, handicaps: dict[str, int]) -> tuple[int, int] | None:
    """The higher handicap gets the difference. A pair's handicap is the mean of its two."""
    if not all(name in handicaps for name in rules.names):
        return None
    a, b = (sum(handicaps[name] for name in rules.names[side::2]) for side in Side)
    start = min(HIGHEST_START, abs(a - b) * len(Side) // len(rules.names))
    return (start, 0) if a > b else (0, start)


def rate(desk: Desk, rules: Rules, player: Player) -> Dialog[Rules]:
    low, middle, high = THRESHOLDS.values()
    bands = {
        f"Up to {low}": low,
        f"{low + 1}-{middle}": low + BAND_MIDDLE,
        f"{middle + 1}-{high}": middle + BAND_MIDDLE,
        f"Above {high}": high + BAND_MIDDLE,
    }
    title = f"{short_name(rules, player)}'s rating"
    rating = None
    index = yield from pick(desk, title, [*bands, "A number"])
    if index == len(bands):
        rating = yield from number(desk, title, rules.ratings[player], 0, HIGHEST_RATING, (1, 10, 100))
    elif index is not None:
        rating = list(bands.values())[index]
    return rules if rating is None else replace(rules, ratings=put(rules.ratings, player, rating))
